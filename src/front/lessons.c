#include "front/lessons.h"

#include "front/failed_store.h"

void lessons_add(Arena *out, ImpactQuery *query, const System *system) {
    Str root = workspace_root(query->workspace);
    CoverageStore *store = arena_new(out, CoverageStore);
    *store = coverage_store_of(out, system, root);
    query->store = store;
    FailedStore failures = failed_store_of(out, system, root);
    FailedList failed = failed_store_read(out, &failures);
    for (size_t i = 0; i < failed.count; i++)
        map_put(out, &query->failed, failed.items[i].path, store);
}
