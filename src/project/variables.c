#include "project/variables.h"

#include <ctype.h>

Variable environment_get(Arena *out, const Environment *environment, Str name) {
    for (size_t i = 0; i < environment->added.count; i++) {
        if (str_eq(environment->added.items[i].name, name)) return environment->added.items[i];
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

size_t environment_expand(StrBuf *out, const Environment *environment, Str text, bool *is_secret) {
    if (!str_starts_with(text, S("$"))) return 0;
    bool is_braced = str_starts_with(text, S("${"));
    Str rest = str_skip(text, is_braced ? 2 : 1);
    Str name = str_slice(rest, 0, variable_name_length(rest));
    size_t end = is_braced ? str_find(rest, S("}"), 0) : name.len;
    if (!name.len || end == STR_NOT_FOUND) return 0;
    Variable variable = environment_get(out->arena, environment, name);
    Str fallback = str_slice(rest, name.len, end);
    if (str_starts_with(fallback, S(":-")) || str_starts_with(fallback, S(":="))) {
        if (!variable.value.len) variable.value = str_skip(fallback, 2);
    } else if (str_starts_with(fallback, S("-"))) {
        if (!variable.value.ptr) variable.value = str_skip(fallback, 1);
    } else if (fallback.len) {
        return 0;
    }
    strbuf_add(out, variable.value);
    *is_secret |= variable.is_secret;
    return end + (is_braced ? 3 : 1);
}

static Str expand_value(Arena *out, const Environment *environment, Str value) {
    StrBuf expanded = {.arena = out};
    bool is_secret = true;
    while (value.len) {
        size_t length = environment_expand(&expanded, environment, value, &is_secret);
        if (!length) {
            length = str_starts_with(value, S("\\$")) ? 2 : 1;
            strbuf_add_byte(&expanded, value.ptr[length - 1]);
        }
        value = str_skip(value, length);
    }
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
    FileResult file = environment->host->read_file(environment->host, out, path);
    if (file.error.code) return false;
    Environment before = *environment;
    for (Str rest = with_plain_line_ends(out, str_without_bom(file.text)); rest.len;) {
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
