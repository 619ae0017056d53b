#include "plan/exclusion.h"

#include "base/path.h"

typedef struct {
    Map ids;
    Array(StrList) titles;
} ExcludedTests;

Exclusions exclusions_new(Arena *out, PickList picks) {
    Exclusions exclusions = {0};
    for (size_t i = 0; i < picks.count; i++) {
        Pick *pick = &picks.items[i];
        TestId id;
        if (!test_id_parse(out, pick->id, &id)) {
            if (pick->id.len == 0) map_put(out, &exclusions.paths, pick->path, pick);
            continue;
        }
        ExcludedTests *tests = map_get(&exclusions.tests, pick->path);
        if (!tests) tests = arena_new(out, ExcludedTests);
        map_put(out, &exclusions.tests, pick->path, tests);
        map_put(out, &tests->ids, pick->id, pick);
        array_push(out, &tests->titles, id.titles);
    }
    return exclusions;
}

// The folder of the globs, and those around it, have no name for a glob to match.
static bool fits_glob(const Exclusions *exclusions, Str path) {
    if (exclusions->globs.count == 0 || path_is_inside(exclusions->folder, path)) return false;
    Arena scratch = {0};
    Str relative = path_relative(&scratch, exclusions->folder, path);
    bool fits = false;
    for (size_t i = 0; !fits && i < exclusions->globs.count; i++)
        fits = glob_matches(exclusions->globs.items[i], relative);
    arena_free(&scratch);
    return fits;
}

bool exclusions_have_path(const Exclusions *exclusions, Str path) {
    for (; !map_get(&exclusions->paths, path) && !fits_glob(exclusions, path);
         path = path_parent(path)) {
        if (path_is_root(path)) return false;
    }
    return true;
}

static bool excludes_node(const ExcludedTests *tests, const TestNode *node) {
    while (node && !map_get(&tests->ids, node->id)) node = node->parent;
    return node != NULL;
}

// A subtest cannot be left out of its parent, so only suites are looked into.
static bool holds_excluded(const ExcludedTests *tests, TestList nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        if (map_get(&tests->ids, node->id)) return true;
        if (node->kind == KIND_SUITE && holds_excluded(tests, node->children)) return true;
    }
    return false;
}

typedef struct {
    Arena *out;
    PickList picks;
    Str path;
    const ExcludedTests *tests; // NULL if the file has none
} ExclusionFilter;

static void keep(ExclusionFilter *filter, Str id) {
    array_push(filter->out, &filter->picks, (Pick){.path = filter->path, .id = id});
}

static void filter_node(ExclusionFilter *filter, const TestNode *node) {
    if (excludes_node(filter->tests, node)) return;
    if (node->kind != KIND_SUITE || !holds_excluded(filter->tests, node->children)) {
        keep(filter, node->id);
        return;
    }
    for (size_t i = 0; i < node->children.count; i++) filter_node(filter, node->children.items[i]);
}

static void filter_file(ExclusionFilter *filter, const FileSelection *selection) {
    for (size_t i = 0; i < selection->branches.count; i++) {
        const Branch *branch = &selection->branches.items[i];
        if (filter->tests && branch->node)
            filter_node(filter, branch->node);
        else if (!filter->tests || !map_get(&filter->tests->ids, branch->id))
            keep(filter, branch->id);
    }
    if (selection->branches.count > 0) return;
    TestList nodes = selection->file->tests;
    bool is_split = filter->tests && holds_excluded(filter->tests, nodes);
    if (!is_split) keep(filter, S(""));
    for (size_t i = 0; is_split && i < nodes.count; i++) filter_node(filter, nodes.items[i]);
}

SelectionResult selection_without(Arena *out, SelectionRequest request,
                                  const Exclusions *exclusions) {
    SelectionResult whole = selection_new(out, request);
    if (exclusions->paths.count + exclusions->tests.count + exclusions->globs.count == 0)
        return whole;
    ExclusionFilter filter = {.out = out};
    for (size_t i = 0; i < whole.selection.files.count; i++) {
        const FileSelection *file = whole.selection.files.items[i];
        filter.path = file->file->path;
        filter.tests = map_get(&exclusions->tests, filter.path);
        if (!exclusions_have_path(exclusions, filter.path)) filter_file(&filter, file);
    }
    request.picks = filter.picks;
    Selection rest =
        filter.picks.count > 0 ? selection_new(out, request).selection : (Selection){0};
    return (SelectionResult){rest, whole.errors};
}

static bool is_below(StrList titles, StrList outer) {
    for (size_t i = 0; i < outer.count; i++) {
        if (i + 1 >= titles.count || !str_eq(titles.items[i], outer.items[i])) return false;
    }
    return true;
}

static bool excludes_unlisted(const ExcludedTests *tests, Str id) {
    Arena scratch = {0};
    TestId parsed;
    bool is_id = test_id_parse(&scratch, id, &parsed);
    bool is_excluded = map_get(&tests->ids, id) != NULL;
    for (size_t i = 0; is_id && !is_excluded && i < tests->titles.count; i++)
        is_excluded = is_below(parsed.titles, tests->titles.items[i]);
    arena_free(&scratch);
    return is_excluded;
}

bool exclusions_hide(const Exclusions *exclusions, Str path, Str id, const TestNode *node) {
    const ExcludedTests *tests = map_get(&exclusions->tests, path);
    return tests && (node ? excludes_node(tests, node) : excludes_unlisted(tests, id));
}
