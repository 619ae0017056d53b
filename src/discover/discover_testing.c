#include "discover/discover_testing.h"

#include "base/check_testing.h"
#include "discover/file.h"
#include "eval/source.h"
#include "os/host_testing.h"
#include "os/thread.h"

typedef struct {
    StrBuf tree;
    StrBuf places;
} Rendering;

static void render(Rendering *rendering, TestList tests, int depth) {
    static const char *const modes[] = {"", " [skip]", " [only]", " [todo]"};
    for (size_t i = 0; i < tests.count; i++) {
        const TestNode *node = tests.items[i];
        strbuf_format(&rendering->tree, "%*s%.*s%s%s%s%s\n", depth * 2, "", STR_ARG(node->title),
                      node->kind == KIND_SUITE ? ":" : "", modes[node->mode],
                      node->is_dynamic ? " [dynamic]" : "",
                      node->is_conditional ? " [conditional]" : "");
        strbuf_format(&rendering->places, "%u:%u-%u:%u %u %u %u\n", node->range.line,
                      node->range.column, node->range.end_line, node->range.end_column,
                      node->row.line, node->caller.line, node->arguments_line);
        render(rendering, node->children, depth + 1);
    }
}

typedef struct {
    Arena *out;
    const Host *host;
    Str path;
    Project project;
    Rendering renderings[2];
} Check;

static void discover_both_ways(void *context, size_t worker) {
    Check *check = context;
    (void)worker;
    for (ParseMode mode = PARSE_ON_DEMAND; mode <= PARSE_FULLY; mode++) {
        Arena scratch = {0};
        Sources *sources = sources_new(check->host, mode);
        Source *source = source_read(sources, &scratch, check->path);
        const TestFile *file =
            discover_tests(check->out, &scratch, sources, source,
                           (Assignment){.project = &check->project}, check->path, NULL);
        sources_delete(sources);
        arena_free(&scratch);
        Rendering *rendering = &check->renderings[mode];
        *rendering = (Rendering){{.arena = check->out}, {.arena = check->out}};
        render(rendering, file->tests, 0);
        for (size_t i = 0; i < file->problems.count; i++)
            strbuf_format(&rendering->tree, "! %u\n", file->problems.items[i].where.line);
    }
}

Str discovered_tree(Arena *out, const char *framework, const char *const *files) {
    Check check = {out, host_in_memory(out, files), .path = str_from(files[0])};
    for (const Framework *const *known = frameworks; *known; known++) {
        if (strcmp((*known)->name, framework) == 0) check.project.framework = *known;
    }
    assert_non_null(check.project.framework);
    // A worker has the stack that discovery has in the product.
    os_run_workers(1, discover_both_ways, &check);
    const Rendering *fast = &check.renderings[PARSE_ON_DEMAND];
    const Rendering *full = &check.renderings[PARSE_FULLY];
    assert_string_equal(strbuf_str(&fast->tree).ptr, strbuf_str(&full->tree).ptr);
    assert_string_equal(strbuf_str(&fast->places).ptr, strbuf_str(&full->places).ptr);
    return strbuf_str(&fast->tree);
}

void check_tree(const char *framework, const char *const *files, const char *expected) {
    Arena arena = {0};
    assert_string_equal(discovered_tree(&arena, framework, files).ptr, expected);
    arena_free(&arena);
}
