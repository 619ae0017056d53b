#include "eval/name_map.h"

static NameMatch by_pattern(NameMapKind kind, const Json *map, Str name) {
    NameMatch best = {0};
    size_t best_prefix = 0;
    for (size_t i = 0; i < map->count; i++) {
        const Json *member = &map->items[i];
        Str suffix = member->key;
        Str prefix = str_cut(&suffix, '*');
        bool is_package = kind == NAME_MAP_PACKAGE;
        if (prefix.len == member->key.len || str_contains(suffix, S("*")) ||
            name.len < prefix.len + is_package + suffix.len || !str_starts_with(name, prefix) ||
            !str_ends_with(name, suffix))
            continue;
        if (best.target && prefix.len < best_prefix) continue;
        if (best.target && prefix.len == best_prefix &&
            (!is_package || member->key.len <= best.target->key.len))
            continue;
        best = (NameMatch){member, .star = str_slice(name, prefix.len, name.len - suffix.len)};
        best_prefix = prefix.len;
    }
    return best;
}

static NameMatch by_folder(const Json *map, Str name) {
    NameMatch best = {0};
    for (size_t i = 0; i < map->count; i++) {
        Str key = map->items[i].key;
        if (str_ends_with(key, S("/")) && str_starts_with(name, key) &&
            (!best.target || key.len > best.target->key.len))
            best = (NameMatch){&map->items[i], .rest = str_skip(name, key.len)};
    }
    return best;
}

NameMatch name_map_find(NameMapKind kind, const Json *map, Str name) {
    NameMatch match = {.target = json_get_str(map, name)};
    if (match.target || !map || map->kind != JSON_OBJECT) return match;
    if (kind != NAME_MAP_IMPORTS) match = by_pattern(kind, map, name);
    return match.target || kind == NAME_MAP_PATHS ? match : by_folder(map, name);
}

Str name_match_expand(Arena *out, NameMatch match, Str text) {
    if (match.star.ptr) text = str_replace(out, text, S("*"), match.star);
    return match.rest.len ? str_concat(out, text, match.rest) : text;
}
