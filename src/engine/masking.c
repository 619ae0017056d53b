#include "engine/masking.h"

// Assertions cut, wrap and escape long values, so any stretch of this length counts as the secret.
enum { PIECE_LENGTH = 12 };

Mask mask_new(Arena *out, VariableList variables, StrList values) {
    Mask mask = {0};
    for (size_t i = 0; i < variables.count; i++) {
        Variable *variable = &variables.items[i];
        Str value = variable->value;
        if (!strlist_contains(values, value)) continue;
        array_push(out, &mask.variables, *variable);
        for (size_t at = 0; variable->is_secret && at + PIECE_LENGTH <= value.len; at++)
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
