#include "watch/run_paths.h"

#include "base/path.h"
#include "watch/names.h"

// Tests can make up new names for ever, and only the latest runs' are asked about.
enum { MOST_WRITTEN = 100000 };

static void add_own(Table *table, StrList paths) {
    for (size_t i = 0; i < paths.count; i++) {
        if (!str_contains(paths.items[i], S("/node_modules/")))
            table_add_key(table, paths.items[i]);
    }
}

static void add_owner(RunPaths *paths, const ProcessUsage *process, const Usage *owner,
                      uint64_t run) {
    const UseKind uses[] = {USE_MODULE, USE_READ, USE_PROBED, USE_ABSENT};
    ScopedArena scratch = {0};
    UsageList all = usage_with_parts(&scratch, process, owner);
    for (size_t i = 0; i < all.count; i++) {
        const StrList *names = all.items[i]->names;
        for (size_t j = 0; j < COUNT_OF(uses); j++) add_own(&paths->used, names[uses[j]]);
        add_own(&paths->listed, names[USE_LISTED]);
        for (size_t j = 0; j < names[USE_WRITTEN].count; j++)
            *(uint64_t *)table_add(&paths->written, names[USE_WRITTEN].items[j], sizeof run) = run;
    }
}

bool run_paths_add(RunPaths *paths, const ProcessUsage *usage, uint64_t run) {
    bool is_complete = usage_gap(usage, NULL).len == 0;
    add_owner(paths, usage, &usage->shared, run);
    for (size_t i = 0; i < usage->files.count; i++) {
        is_complete &= usage_gap(usage, usage->files.items[i]).len == 0;
        add_owner(paths, usage, &usage->files.items[i]->usage, run);
    }
    return is_complete;
}

static StrList take_new(Table *table, Arena *out, const Table *more) {
    StrList keys = table_keys(out, more);
    StrList fresh = {0};
    for (size_t i = 0; i < keys.count; i++) {
        if (!table_get(table, keys.items[i])) array_push(out, &fresh, keys.items[i]);
        table_add_key(table, keys.items[i]);
    }
    return fresh;
}

StrList run_paths_take(RunPaths *paths, Arena *out, const RunPaths *more) {
    if (table_count(&paths->written) > MOST_WRITTEN) table_free(&paths->written);
    RecordList written = table_records(out, &more->written);
    for (size_t i = 0; i < written.count; i++)
        *(uint64_t *)table_add(&paths->written, table_key(written.items[i]), sizeof(uint64_t)) =
            *(uint64_t *)written.items[i];
    StrList folders = take_new(&paths->listed, out, &more->listed);
    StrList files = take_new(&paths->used, out, &more->used);
    for (size_t i = 0; i < files.count; i++) array_push(out, &folders, path_parent(files.items[i]));
    return folders;
}

bool run_paths_has_used(const RunPaths *paths, Str path) {
    return table_get(&paths->used, path) ||
           (table_get(&paths->listed, path_parent(path)) && !name_is_litter(path));
}

bool run_paths_has_written(const RunPaths *paths, Str path, uint64_t run) {
    for (; run && !path_is_root(path); path = path_parent(path)) {
        const uint64_t *written_in = table_get(&paths->written, path);
        if (written_in && *written_in == run) return true;
    }
    return false;
}

void run_paths_free(RunPaths *paths) {
    table_free(&paths->used);
    table_free(&paths->listed);
    table_free(&paths->written);
}
