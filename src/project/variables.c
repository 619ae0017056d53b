#include "project/variables.h"

#include "base/shell.h"
#include "os/text.h"

#include <ctype.h>

Environment environment_new(Arena *out, const Host *host) {
    Secrets *secrets = arena_new(out, Secrets);
    secrets->arena = out;
    return (Environment){host, .secrets = secrets};
}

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

// A secret variable is also noted as a step, which is made of its name, `sign` and `source`.
static void set(Arena *out, Environment *environment, Variable variable, char sign, Str source) {
    VariableList added = {0};
    for (size_t i = 0; i < environment->added.count; i++) {
        if (!str_eq(environment->added.items[i].name, variable.name))
            array_push(out, &added, environment->added.items[i]);
    }
    if (!variable.value.ptr) variable.value = S("");
    variable.is_implied = false;
    array_push(out, &added, variable);
    environment->added = added;
    if (!variable.is_secret) return;
    environment->steps.capacity = environment->steps.count; // a copy may share the items
    array_push(out, &environment->steps,
               str_format(out, "%.*s%c%.*s", STR_ARG(variable.name), sign, STR_ARG(source)));
}

void environment_set(Arena *out, Environment *environment, Variable variable) {
    Str masked = secrets_mask(environment->secrets, variable.value);
    variable.is_secret = masked.ptr != variable.value.ptr;
    set(out, environment, variable, '=', masked);
}

Str environment_resolve(Arena *out, const Environment *environment, Str text) {
    StrBuf resolved = {.arena = out};
    for (Str name; text.len;) {
        strbuf_add(&resolved, reference_cut(&text, &name));
        if (name.len) strbuf_add(&resolved, environment_get(out, environment, name).value);
    }
    return strbuf_str(&resolved);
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

static void expand_all(TrackedText *out, const Environment *environment, Str text) {
    while (text.len) {
        size_t length = environment_expand(out, environment, text);
        if (!length) {
            length = str_starts_with(text, S("\\$")) ? 2 : 1;
            tracked_add(out, str_slice(text, length - 1, length));
        }
        text = str_skip(text, length);
    }
}

size_t environment_expand(TrackedText *out, const Environment *environment, Str text) {
    if (!str_starts_with(text, S("$"))) return 0;
    bool is_braced = str_starts_with(text, S("${"));
    Str rest = str_skip(text, is_braced ? 2 : 1);
    Str name = str_slice(rest, 0, variable_name_length(rest));
    size_t end = is_braced ? closing_brace(rest) : name.len;
    if (!name.len || end == STR_NOT_FOUND) return 0;
    Variable variable = environment_get(out->text.arena, environment, name);
    Str operation = str_slice(rest, name.len, end);
    bool has_colon = str_starts_with(operation, S(":"));
    bool is_set = has_colon ? variable.value.len > 0 : variable.value.ptr != NULL;
    Str sign = str_slice(operation, has_colon, has_colon + 1);
    bool has_default = str_is(sign, "-") || str_is(sign, "=");
    if (operation.len && !has_default && !str_is(sign, "+")) return 0;
    if (operation.len && is_set != has_default) {
        expand_all(out, environment, str_skip(operation, has_colon + 1));
    } else {
        tracked_add(out, variable.value);
    }
    return end + (is_braced ? 3 : 1);
}

static Str expand_value(Arena *out, const Environment *environment, Str value) {
    TrackedText expanded = {environment->secrets, .text.arena = out};
    expand_all(&expanded, environment, value);
    return strbuf_str(&expanded.text);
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

bool environment_load(Arena *out, Environment *environment, EnvFile file) {
    FileResult read = host_read_text(environment->host, out, file.path);
    if (read.error.code) return false;
    Environment before = *environment;
    for (Str rest = with_plain_line_ends(out, read.text); rest.len;) {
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
        if (file.only.len && !str_eq(key, file.only)) continue;
        if (!(file.flags & ENV_FILE_OVERRIDES) && environment_get(out, &before, key).value.ptr)
            continue;
        bool expands = file.flags & ENV_FILE_EXPANDS;
        value = secrets_keep(environment->secrets, key,
                             expands ? expand_value(out, environment, value) : value);
        set(out, environment, (Variable){key, value, .is_secret = true, .origin = file.origin},
            expands ? '+' : '@', file.masked_path);
    }
    return true;
}
