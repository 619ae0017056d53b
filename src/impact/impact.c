#include "impact/impact.h"

#include "base/path.h"
#include "eval/source.h"
#include "syntax/outline.h"

static Str changed_among(StrList changed, Str path) {
    for (size_t i = 0; i < changed.count; i++) {
        if (path_is_inside(path, changed.items[i])) return changed.items[i];
    }
    return S("");
}

static Str reached_change(Arena *scratch, Sources *sources, StrList changed, Str test) {
    StrList queue = {0};
    Map seen = {0};
    array_push(scratch, &queue, test);
    for (size_t at = 0; at < queue.count; at++) {
        Str path = queue.items[at];
        if (changed_among(changed, path).len) return changed_among(changed, path);
        Str text = sources->host->read_file(sources->host, scratch, path).text;
        StrList imports = outline_scan(scratch, text, DIALECT_TYPESCRIPT).imports;
        for (size_t i = 0; i < imports.count; i++) {
            const Resolution *found = sources_resolve(sources, path, imports.items[i]);
            for (size_t j = 0; !found->path.len && j < found->tried.count; j++) {
                if (strlist_contains(changed, found->tried.items[j])) return found->tried.items[j];
            }
            if (!found->path.len || str_contains(found->path, S("/node_modules/"))) continue;
            if (!map_get(&seen, found->path)) array_push(scratch, &queue, found->path);
            map_put(scratch, &seen, found->path, &queue);
        }
    }
    return S("");
}

Impact impact_of(Arena *out, ImpactQuery query) {
    Impact impact = {0};
    Arena scratch = {0};
    Sources *sources = sources_new(query.host, PARSE_ON_DEMAND);
    for (size_t i = 0; i < query.files.count; i++) {
        const TestFile *file = query.files.items[i];
        Str changed = str_copy(out, reached_change(&scratch, sources, query.changed, file->path));
        arena_reset(&scratch);
        if (!changed.len) continue;
        Str name = path_relative(out, workspace_root(query.workspace), changed);
        Str reason =
            str_eq(changed, file->path) ? S("it changed") : str_concat(out, S("imports "), name);
        array_push(out, &impact.affected, (Affected){file, changed, reason, false});
    }
    sources_delete(sources);
    arena_free(&scratch);
    return impact;
}
