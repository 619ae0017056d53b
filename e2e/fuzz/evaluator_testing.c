// Discovery on any text ends within its budget, and gives each node an id of its own.
// The input is a test file; what follows a form feed is the module "./helper".
#include "discover/file.h"
#include "os/host_testing.h"
#include "targets.h"

#include <assert.h>

static void check_ids(Arena *arena, Map *seen, TestList nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        assert(!map_get(seen, nodes.items[i]->id));
        map_put(arena, seen, nodes.items[i]->id, nodes.items[i]);
        check_ids(arena, seen, nodes.items[i]->children);
    }
}

static const Framework *framework_for(Str input) {
    size_t count = 1;
    while (frameworks[count]) count++;
    const Framework *framework = frameworks[input.len % count];
    return framework->runner ? framework : frameworks[0];
}

bool fuzz_evaluator(Arena *arena, Str input) {
    Project project = {.framework = framework_for(input)};
    const char *test = str_to_c(arena, str_cut(&input, '\f'));
    const char *files[] = {"/w/a.test.ts", test, "/w/helper.ts", str_to_c(arena, input), NULL};
    Sources *sources = sources_new(host_in_memory(arena, files), PARSE_ON_DEMAND);
    // With the whole budget, each endless loop takes seconds, and mutations make many.
    sources->budget_halvings = 9;
    Arena scratch = {0};
    Source *source = source_read(sources, &scratch, S("/w/a.test.ts"));
    const TestFile *file = discover_tests(arena, &scratch, sources, source,
                                          (Assignment){.project = &project}, S("a.test.ts"), NULL);
    sources_delete(sources);
    arena_free(&scratch);
    check_ids(arena, &(Map){0}, file->tests);
    return true;
}
