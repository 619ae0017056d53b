#include "eval/specifier_map.h"

const Json *specifier_map_find(const Json *map, Str name, Str *star, Str *rest) {
    const Json *best = json_get_str(map, name);
    if (best || !map || map->kind != JSON_OBJECT) return best;
    size_t best_length = 0;
    for (size_t i = 0; i < map->count; i++) {
        Str suffix = map->items[i].key;
        Str prefix = str_cut(&suffix, '*');
        bool has_star = prefix.len < map->items[i].key.len;
        if ((!has_star && (!rest || !str_ends_with(prefix, S("/")))) ||
            name.len < prefix.len + suffix.len || !str_starts_with(name, prefix) ||
            !str_ends_with(name, suffix))
            continue;
        size_t length = (prefix.len << 16) + suffix.len;
        if (best && length <= best_length) continue;
        best = &map->items[i];
        best_length = length;
        *star = str_slice(name, prefix.len, name.len - suffix.len);
        if (rest) *rest = has_star ? S("") : *star;
    }
    return best;
}
