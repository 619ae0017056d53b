#include "plan/path_part.h"

#include "base/path.h"

bool path_has_part(Str path, Str base, Str text) {
    ScopedArena scratch = {0};
    Str relative = path_relative(&scratch, base, path);
    for (size_t at = 0; at < relative.len; at++) {
        if (str_starts_in_any_case(str_skip(relative, at), text)) return true;
    }
    return false;
}

bool path_parts_match(PathPartList parts, Str base, Str path) {
    for (size_t i = 0; i < parts.count; i++) {
        PathPart part = parts.items[i];
        if (path_is_inside(path, part.folder) && path_has_part(path, base, part.text)) return true;
    }
    return false;
}

PathPartList path_parts_copy(Arena *out, PathPartList parts) {
    PathPartList copy = {0};
    for (size_t i = 0; i < parts.count; i++) {
        PathPart part = parts.items[i];
        array_push(out, &copy, (PathPart){str_copy(out, part.folder), str_copy(out, part.text)});
    }
    return copy;
}
