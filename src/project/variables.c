#include "project/variables.h"

#include "os/text.h"

#include <ctype.h>

Variable environment_get(Arena *out, const Environment *environment, Str name) {
    VariableList lists[] = {environment->added, environment->implied};
    for (const VariableList *list = lists; list < lists + COUNT_OF(lists); list++) {
        for (size_t i = 0; i < list->count; i++) {
            if (str_eq(list->items[i].name, name)) return list->items[i];
        }
    }
    return (Variable){.name = name,
                      .value = environment->host->variable(environment->host, out, name)};
}

void environment_set(Arena *out, Environment *environment, Variable variable) {
    VariableList added = {0};
    for (size_t i = 0; i < environment->added.count; i++) {
        if (!str_eq(environment->added.items[i].name, variable.name))
            array_push(out, &added, environment->added.items[i]);
    }
    if (!variable.value.ptr) variable.value = S("");
    variable.is_implied = false;
    array_push(out, &added, variable);
    environment->added = added;
}

size_t variable_name_length(Str text) {
    size_t length = 0;
    if (text.len && isdigit((unsigned char)text.ptr[0])) return 0;
    while (length < text.len &&
           (isalnum((unsigned char)text.ptr[length]) || text.ptr[length] == '_'))
        length++;
    return length;
}

enum { DEEPEST_EXPANSION = 16 };

static size_t closing_brace(Str text) {
    int depth = 1;
    for (size_t at = 0; at < text.len && depth <= DEEPEST_EXPANSION; at++) {
        depth += (text.ptr[at] == '{') - (text.ptr[at] == '}');
        if (depth == 0) return at;
    }
    return STR_NOT_FOUND;
}

static void expand_all(StrBuf *out, const Environment *environment, Str text, bool *is_secret) {
    while (text.len) {
        size_t length = environment_expand(out, environment, text, is_secret);
        if (!length) {
            length = str_starts_with(text, S("\\$")) ? 2 : 1;
            strbuf_add_byte(out, text.ptr[length - 1]);
        }
        text = str_skip(text, length);
    }
}

size_t environment_expand(StrBuf *out, const Environment *environment, Str text, bool *is_secret) {
    if (!str_starts_with(text, S("$"))) return 0;
    bool is_braced = str_starts_with(text, S("${"));
    Str rest = str_skip(text, is_braced ? 2 : 1);
    Str name = str_slice(rest, 0, variable_name_length(rest));
    size_t end = is_braced ? closing_brace(rest) : name.len;
    if (!name.len || end == STR_NOT_FOUND) return 0;
    Variable variable = environment_get(out->arena, environment, name);
    Str operation = str_slice(rest, name.len, end);
    bool has_colon = str_starts_with(operation, S(":"));
    bool is_set = has_colon ? variable.value.len > 0 : variable.value.ptr != NULL;
    Str sign = str_slice(operation, has_colon, has_colon + 1);
    bool has_default = str_is(sign, "-") || str_is(sign, "=");
    if (operation.len && !has_default && !str_is(sign, "+")) return 0;
    if (operation.len && is_set != has_default) {
        expand_all(out, environment, str_skip(operation, has_colon + 1), is_secret);
    } else {
        strbuf_add(out, variable.value);
        *is_secret |= variable.is_secret;
    }
    return end + (is_braced ? 3 : 1);
}

static Str expand_value(Arena *out, const Environment *environment, Str value) {
    StrBuf expanded = {.arena = out};
    expand_all(&expanded, environment, value, &(bool){true});
    return strbuf_str(&expanded);
}

static size_t closing_quote(Str text) {
    if (!text.len || !text.ptr[0] || !strchr("\"'`", text.ptr[0])) return STR_NOT_FOUND;
    for (size_t at = 1; at < text.len; at++) {
        if (text.ptr[at] == text.ptr[0] && text.ptr[at - 1] != '\\') return at;
    }
    return STR_NOT_FOUND;
}

// Takes one value from `rest`, up to and including the end of its last line.
static Str take_value(Arena *out, Str *rest) {
    while (str_starts_with(*rest, S(" ")) || str_starts_with(*rest, S("\t")))
        *rest = str_skip(*rest, 1);
    size_t end = closing_quote(*rest);
    if (end == STR_NOT_FOUND) {
        Str line = str_cut(rest, '\n');
        return str_trim(str_cut(&line, '#'));
    }
    StrBuf value = {.arena = out};
    for (size_t at = 1; at < end; at++) {
        Str here = str_slice(*rest, at, end);
        bool is_escape = rest->ptr[0] == '"' &&
                         (str_starts_with(here, S("\\n")) || str_starts_with(here, S("\\r")));
        if (is_escape) {
            strbuf_add_byte(&value, rest->ptr[++at] == 'n' ? '\n' : '\r');
        } else {
            strbuf_add_byte(&value, here.ptr[0]);
        }
    }
    *rest = str_skip(*rest, end);
    str_cut(rest, '\n');
    return strbuf_str(&value);
}

static Str with_plain_line_ends(Arena *out, Str text) {
    StrBuf plain = {.arena = out};
    while (text.len) {
        strbuf_add(&plain, str_cut(&text, '\r'));
        if (!str_starts_with(text, S("\n"))) strbuf_add_byte(&plain, '\n');
    }
    return strbuf_str(&plain);
}

static bool is_key(Str key) {
    for (size_t i = 0; i < key.len; i++) {
        char byte = key.ptr[i];
        if (!isalnum((unsigned char)byte) && byte != '_' && byte != '.' && byte != '-')
            return false;
    }
    return key.len > 0;
}

bool environment_load(Arena *out, Environment *environment, Str path, Str origin, unsigned flags) {
    FileResult file = host_read_text(environment->host, out, path);
    if (file.error.code) return false;
    Environment before = *environment;
    for (Str rest = with_plain_line_ends(out, file.text); rest.len;) {
        Str after_line = rest;
        Str line = str_cut(&after_line, '\n');
        size_t separator = str_find(line, S("="), 0);
        if (separator == STR_NOT_FOUND) separator = str_find(line, S(": "), 0);
        Str key = str_trim(str_slice(line, 0, separator));
        if (str_starts_with(key, S("export "))) key = str_trim(str_skip(key, 7));
        if (separator == STR_NOT_FOUND || !is_key(key)) {
            rest = after_line;
            continue;
        }
        rest = str_skip(rest, separator + 1);
        Str value = take_value(out, &rest);
        if (!(flags & ENV_FILE_OVERRIDES) && environment_get(out, &before, key).value.ptr) continue;
        if (flags & ENV_FILE_EXPANDS) value = expand_value(out, environment, value);
        environment_set(out, environment,
                        (Variable){key, value, .is_secret = true, .origin = origin});
    }
    return true;
}
