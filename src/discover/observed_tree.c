#include "discover/observed_tree.h"

#include "discover/file.h"
#include "discover/packing.h"
#include "tree/id.h"
#include "tree/test_index.h"

typedef struct {
    Arena *out;
    Arena scratch;
    TestFile *file;
    Map nodes;    // by id
    Map observed; // the ids of the observed tests
    TestList dynamic;
} Merger;

static TestList copy_nodes(Merger *merger, TestList nodes, TestNode *parent) {
    TestList copies = {0};
    for (size_t i = 0; i < nodes.count; i++) {
        TestNode *copy = arena_new(merger->out, TestNode);
        *copy = *nodes.items[i];
        copy->parent = parent;
        copy->children = copy_nodes(merger, copy->children, copy);
        map_put(&merger->scratch, &merger->nodes, copy->id, copy);
        if (copy->is_dynamic) array_push(&merger->scratch, &merger->dynamic, copy);
        array_push(merger->out, &copies, copy);
    }
    return copies;
}

// Of the nodes with these titles, the one around the line, or else the first.
static TestNode *find_twin(Merger *merger, TestId id, uint32_t line) {
    TestNode *first = NULL;
    for (id.twin = 0;; id.twin++) {
        TestNode *node = map_get(&merger->nodes, test_id_format(&merger->scratch, id));
        if (!node) return first;
        if (node_spans_line(node, line)) return node;
        if (!first) first = node;
    }
}

static void insert_by_line(Arena *out, TestList *siblings, TestNode *node) {
    array_push(out, siblings, node);
    for (size_t at = siblings->count - 1; node->range.line && at > 0; at--) {
        if (siblings->items[at - 1]->range.line <= node->range.line) return;
        siblings->items[at] = siblings->items[at - 1];
        siblings->items[at - 1] = node;
    }
}

static TestNode *add_node(Merger *merger, TestNode *parent, TestId id, Range range) {
    TestNode *node = arena_new(merger->out, TestNode);
    *node = (TestNode){.kind = id.kind,
                       .id = test_id_format(merger->out, id),
                       .title = str_copy(merger->out, array_last(&id.titles)),
                       .is_observed = true,
                       .range = range,
                       .parent = parent};
    for (size_t i = 0; i < merger->dynamic.count; i++) {
        TestNode *model = merger->dynamic.items[i];
        if (model->range.line != range.line || model->range.column != range.column) continue;
        model->has_instances = true;
        node->mode = model->mode;
    }
    insert_by_line(merger->out, parent ? &parent->children : &merger->file->tests, node);
    map_put(&merger->scratch, &merger->nodes, node->id, node);
    return node;
}

// The node for the first titles of a test: a suite, unless only a test has them.
static TestNode *outer_node(Merger *merger, TestNode *parent, TestId id, Range range,
                            uint32_t line) {
    id.kind = KIND_SUITE;
    id.twin = 0;
    TestNode *node = find_twin(merger, id, line);
    const TestApi *api = merger->file->project->framework->api;
    if (!node && (api->subtest_method || api->tests_nest)) {
        id.kind = KIND_TEST;
        node = find_twin(merger, id, line);
        if (!map_get(&merger->observed, test_id_format(&merger->scratch, id))) id.kind = KIND_SUITE;
    }
    if (node && !node->range.line) node->range = range;
    return node ? node : add_node(merger, parent, id, range);
}

static void add_test(Merger *merger, const ObservedTest *test) {
    TestId id;
    if (map_get(&merger->nodes, test->id) || !test_id_parse(&merger->scratch, test->id, &id) ||
        id.titles.count != test->ranges.count)
        return;
    Range own = array_last(&test->ranges);
    TestNode *parent = NULL;
    TestId outer = id;
    for (outer.titles.count = 1; outer.titles.count < id.titles.count; outer.titles.count++)
        parent =
            outer_node(merger, parent, outer, test->ranges.items[outer.titles.count - 1], own.line);
    add_node(merger, parent, id, own);
}

// A node whose place is not known shares that of its parent, as one that a helper declares does.
static void fill_ranges(TestList nodes, Range outer) {
    for (size_t i = 0; i < nodes.count; i++) {
        TestNode *node = nodes.items[i];
        if (!node->range.line && node->is_observed) node->range = outer;
        fill_ranges(node->children, node->range);
    }
}

// Drops the problem that says that only a run can show the tests. Returns the line that it names.
static uint32_t drop_lack_of_tests(Arena *out, TestFile *file) {
    ErrorList kept = {0};
    uint32_t line = 1;
    for (size_t i = 0; i < file->problems.count; i++) {
        Error problem = file->problems.items[i];
        if (!str_is(problem.message, ONLY_A_RUN_SHOWS_TESTS))
            array_push(out, &kept, problem);
        else if (str_eq(problem.where.path, file->path) && problem.where.line)
            line = problem.where.line;
    }
    file->problems = kept;
    return line;
}

const TestFile *observed_tree_add(Arena *out, const Observations *store, const Host *host,
                                  const TestFile *file) {
    Merger merger = {.out = out};
    ObservedTestList tests = observed_tests_of(&merger.scratch, store, host, file);
    if (tests.count > 0) {
        TestFile *predicted = arena_new(out, TestFile);
        *predicted = *unpack_tree(out, file);
        merger.file = arena_new(out, TestFile);
        *merger.file = *predicted;
        merger.file->tests = copy_nodes(&merger, predicted->tests, NULL);
        for (size_t i = 0; i < tests.count; i++)
            map_add_key(&merger.scratch, &merger.observed, tests.items[i].id);
        for (size_t i = 0; i < tests.count; i++) add_test(&merger, &tests.items[i]);
        uint32_t line = drop_lack_of_tests(out, merger.file);
        fill_ranges(merger.file->tests, (Range){line, 1, line, 1, 1, 1});
        predicted->with_observed = merger.file;
        file = predicted;
    }
    arena_free(&merger.scratch);
    return file;
}
