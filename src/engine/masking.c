#include "engine/masking.h"

#include "base/path.h"

// Assertions cut, wrap and escape long values, so any stretch of this length counts as the secret.
enum { PIECE_LENGTH = 12, SHORTEST_CREDENTIAL = 8 };

static bool is_credential(const Variable *variable) {
    static const char *const WORDS[] = {"token", "secret", "pass", "key", "credential"};
    Str value = variable->value;
    if (value.len < SHORTEST_CREDENTIAL || path_is_absolute(value)) return false;
    for (size_t at = 0; at < variable->name.len; at++) {
        for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
            if (str_starts_in_any_case(str_skip(variable->name, at), str_from(WORDS[i])))
                return true;
        }
    }
    return str_contains(value, S("://")) && str_contains(value, S("@"));
}

// A failure can show a variable that no module names: a library reads it, or a test compares them
// all. Paths and short values are left, as messages hold those for other reasons.
static bool is_always_hidden(const Variable *variable) {
    // These only repeat package.json.
    if (str_starts_with(variable->name, S("npm_package_")) ||
        str_starts_with(variable->name, S("npm_lifecycle_")))
        return false;
    return is_credential(variable) ||
           (variable->value.len >= PIECE_LENGTH && !path_is_absolute(variable->value));
}

Mask mask_new(Arena *out, VariableList variables, StrList values) {
    Mask mask = {0};
    for (size_t i = 0; i < variables.count; i++) {
        Variable *variable = &variables.items[i];
        Str value = variable->value;
        if (!strlist_contains(values, value) && !is_always_hidden(variable)) continue;
        array_push(out, &mask.variables, *variable);
        bool is_secret = variable->is_secret || is_credential(variable);
        for (size_t at = 0; is_secret && at + PIECE_LENGTH <= value.len; at++)
            map_put(out, &mask.pieces, str_slice(value, at, at + PIECE_LENGTH), variable);
    }
    return mask;
}

static void cover(const Variable **owners, size_t start, size_t length, const Variable *variable) {
    for (size_t i = start; i < start + length; i++) owners[i] = variable;
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

Str mask_apply(Arena *out, const Mask *mask, Str text) {
    if (mask->variables.count == 0) return text;
    ScopedArena scratch = {0};
    const Variable **owners = arena_new_array(&scratch, const Variable *, text.len + 1);
    bool has_value = false;
    for (size_t at = 0; mask->pieces.count > 0 && at + PIECE_LENGTH <= text.len; at++) {
        const Variable *variable = map_get(&mask->pieces, str_slice(text, at, at + PIECE_LENGTH));
        if (variable) cover(owners, at, PIECE_LENGTH, variable);
        has_value |= variable != NULL;
    }
    for (size_t i = 0; i < mask->variables.count; i++) {
        const Variable *variable = &mask->variables.items[i];
        for (size_t at = 0; (at = str_find(text, variable->value, at)) != STR_NOT_FOUND; at++) {
            cover(owners, at, variable->value.len, variable);
            has_value = true;
        }
    }
    if (!has_value) return text;
    StrBuf masked = {.arena = out};
    for (size_t at = 0, end; at < text.len; at = end) {
        const Variable *owner = owners[at];
        for (end = at + 1; end < text.len && continues_character(text.ptr[end]); end++) {
            if (owners[end]) owner = owners[end];
        }
        if (!owner)
            strbuf_add(&masked, str_slice(text, at, end));
        else if (at == 0 || owners[at - 1] != owner)
            strbuf_format(&masked, "${%.*s}", STR_ARG(owner->name));
    }
    return strbuf_str(&masked);
}
