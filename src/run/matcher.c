#include "run/matcher.h"

#include "tree/test_index.h"

struct Matcher {
    Arena *arena;
    const Selection *selection;
    const FileSelection *file;
    TestIndex index;
    TestList wildcards; // the tests whose titles are unknown until a run
    Map by_key;
    Map arrivals;  // from test_index_key to how many such tests were seen
    Map taken;     // the ids that were given out
    Map mistitled; // ids of nodes at whose place a run declared tests with other titles
    MatchedList seen;
    bool *found_ids; // one for each branch
};

Matcher *matcher_new(Arena *arena, const Selection *selection, const FileSelection *file) {
    Matcher *matcher = arena_new(arena, Matcher);
    *matcher = (Matcher){.arena = arena,
                         .selection = selection,
                         .file = file,
                         .index = test_index_new(arena, file->file),
                         .found_ids = arena_new_array(arena, bool, file->branches.count + 1)};
    for (size_t i = 0; i < matcher->index.nodes.count; i++) {
        TestNode *node = matcher->index.nodes.items[i];
        if (node->kind == KIND_TEST && node_has_wildcard(node)) {
            array_push(arena, &matcher->wildcards, node);
        }
    }
    return matcher;
}

static bool is_free(const Matcher *matcher, const TestNode *node) {
    return !node_has_wildcard(node) && !map_get(&matcher->taken, node->id);
}

static bool fits_titles(const TestNode *node, StrList titles) {
    size_t depth = titles.count;
    for (; node && depth > 0; node = node->parent, depth--) {
        if (!test_title_fits(node, titles.items[depth - 1])) return false;
    }
    return !node && depth == 0;
}

// The dynamic node that declared the test, judging by its titles and, if given, its line.
static const TestNode *find_origin(const Matcher *matcher, StrList titles, uint32_t line) {
    for (size_t i = 0; i < matcher->wildcards.count; i++) {
        const TestNode *node = matcher->wildcards.items[i];
        if ((!line || node_spans_line(node, line)) && fits_titles(node, titles)) return node;
    }
    return NULL;
}

// The first free twin around the line, or anywhere if the line is 0; but `preferred` if it is one.
static const TestNode *choose_twin(const Matcher *matcher, TestList twins, uint32_t line,
                                   int64_t preferred) {
    if (preferred >= 0 && (size_t)preferred < twins.count) {
        const TestNode *node = twins.items[preferred];
        if (is_free(matcher, node) && (!line || node_spans_line(node, line))) return node;
    }
    for (size_t i = 0; i < twins.count; i++) {
        const TestNode *node = twins.items[i];
        if ((!line || node_spans_line(node, line)) && is_free(matcher, node)) return node;
    }
    return NULL;
}

// A conditional node may be the body of a loop, which declares it any number of times.
static const TestNode *find_repeatable(TestList twins, uint32_t line) {
    for (size_t i = 0; line && i < twins.count; i++) {
        const TestNode *node = twins.items[i];
        if (node->is_conditional && node_spans_line(node, line)) return node;
    }
    return NULL;
}

static const TestNode *match_by_titles(const Matcher *matcher, TestList twins,
                                       ReportedTest reported) {
    if (reported.line) {
        const TestNode *here = choose_twin(matcher, twins, reported.line, reported.twin);
        if (here || find_origin(matcher, reported.titles, reported.line)) return here;
        if (find_repeatable(twins, reported.line)) return NULL;
    }
    if (reported.twin >= (int64_t)twins.count) return NULL;
    return choose_twin(matcher, twins, 0, reported.twin);
}

// For titles that the tree does not have. Where several nodes share the line, nothing says which
// of them was meant: the test gets a new id, and they are not missed later.
static const TestNode *match_by_location(Matcher *matcher, ReportedTest reported) {
    if (!reported.line || find_origin(matcher, reported.titles, reported.line)) return NULL;
    const TestNode *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < matcher->index.nodes.count; i++) {
        TestNode *node = matcher->index.nodes.items[i];
        if (node->range.line != reported.line && node->arguments_line != reported.line) continue;
        if (node->kind != KIND_TEST || !node_spans_line(node, reported.line)) continue;
        if (node_is_subtest(node) && node_depth(node) != reported.titles.count) continue;
        if (node->children.count > 0 && node_depth(node) < reported.titles.count) continue;
        map_put(matcher->arena, &matcher->mistitled, node->id, node);
        found = node;
        count++;
    }
    return count == 1 && is_free(matcher, found) && !node_is_subtest(found) ? found : NULL;
}

static bool branch_has_stranger(const Matcher *matcher, const Branch *branch,
                                ReportedTest reported) {
    if (!title_path_leads_to(branch->titles, reported.titles)) return false;
    bool is_itself = branch->titles.count == reported.titles.count;
    if (!branch->node)
        return !is_itself || (branch->kind == KIND_TEST && branch->twin == reported.twin);
    if (!branch->has_wildcard) return !is_itself;
    if (is_itself && branch->kind == KIND_SUITE) return false;
    const TestNode *origin =
        reported.line ? find_origin(matcher, reported.titles, reported.line) : NULL;
    return !origin || selection_covers(matcher->file, origin);
}

// `node` is NULL for a test that is not in the tree; it may then be one more turn of `repeated`.
static bool is_in_a_pick(Matcher *matcher, const TestNode *node, const TestNode *repeated,
                         ReportedTest reported) {
    const FileSelection *file = matcher->file;
    if (file->branches.count == 0 || (node && selection_covers(file, node))) return true;
    bool is_picked = false;
    for (size_t i = 0; i < file->branches.count; i++) {
        const Branch *branch = &file->branches.items[i];
        if (node && (branch->node || branch->titles.count == reported.titles.count)) continue;
        bool is_its_turn = repeated && branch->node == repeated && branch->is_by_line;
        if (is_its_turn || branch_has_stranger(matcher, branch, reported))
            is_picked = matcher->found_ids[i] = true;
    }
    for (size_t i = 0; i < file->lines.count && !node && !repeated && !is_picked; i++) {
        is_picked = file->lines.items[i] == reported.line;
    }
    return is_picked;
}

// A subtest also fits when a test around it does.
static bool fits_name(Matcher *matcher, StrList titles) {
    if (!matcher->selection->name_regex) return true;
    Arena scratch = {0};
    bool fits = false;
    for (; titles.count > 0 && !fits; titles.count--) {
        Str key = test_index_key(&scratch, KIND_TEST, titles);
        if (map_get(&matcher->arrivals, key) || test_index_twins(&matcher->index, key).count > 0) {
            fits = selection_name_fits(matcher->selection, &scratch, titles);
        }
    }
    arena_free(&scratch);
    return fits;
}

static size_t count_arrival(Matcher *matcher, Str key) {
    size_t *count = map_get(&matcher->arrivals, key);
    if (!count) {
        count = arena_new(matcher->arena, size_t);
        map_put(matcher->arena, &matcher->arrivals, key, count);
    }
    return (*count)++;
}

// Numbered after the twins in the tree, so that it can never be mistaken for one of them.
static Str make_id(Matcher *matcher, ReportedTest reported, size_t listed) {
    TestId id = {.file = matcher->file->id_path,
                 .titles = reported.titles,
                 .kind = KIND_TEST,
                 .twin = (uint32_t)(listed + (size_t)reported.twin)};
    for (;; id.twin++) {
        Str text = test_id_format(matcher->arena, id);
        if (!map_get(&matcher->taken, text)) return text;
    }
}

static MatchedTest *add_test(Matcher *matcher, ReportedTest reported) {
    Arena *arena = matcher->arena;
    MatchedTest *test = arena_new(arena, MatchedTest);
    for (size_t i = 0; i < reported.titles.count; i++) {
        array_push(arena, &test->titles, str_copy(arena, reported.titles.items[i]));
    }
    Str key = test_index_key(arena, KIND_TEST, reported.titles);
    TestList twins = test_index_twins(&matcher->index, key);
    size_t earlier = count_arrival(matcher, key);
    const TestNode *node = twins.count > 0 ? match_by_titles(matcher, twins, reported)
                                           : match_by_location(matcher, reported);
    if (reported.twin < 0) reported.twin = (int64_t)earlier;
    test->id = node ? node->id : make_id(matcher, reported, twins.count);
    test->line = node ? node->range.line : reported.line;
    if (!test->line) {
        const TestNode *origin = find_origin(matcher, reported.titles, 0);
        if (origin) test->line = origin->range.line;
    }
    test->node = node;
    const TestNode *repeated = node ? NULL : find_repeatable(twins, reported.line);
    test->is_picked =
        is_in_a_pick(matcher, node, repeated, reported) && fits_name(matcher, test->titles);
    map_put(arena, &matcher->taken, test->id, test);
    array_push(arena, &matcher->seen, test);
    return test;
}

MatchedTest *matcher_identify(Matcher *matcher, ReportedTest reported) {
    Arena *arena = matcher->arena;
    Str key = reported.key;
    if (key.len == 0) {
        key = str_concat(arena, str_format(arena, "%lld", (long long)reported.twin),
                         test_index_key(arena, KIND_TEST, reported.titles));
    }
    MatchedTest *test = matcher_find(matcher, key);
    // With nothing but titles to go by, a report after a result is about the next twin.
    bool is_next_twin = test && test->has_result && reported.key.len == 0 && reported.twin < 0;
    if (test && !is_next_twin) return test;
    test = add_test(matcher, reported);
    map_put(arena, &matcher->by_key, str_copy(arena, key), test);
    return test;
}

MatchedTest *matcher_find(const Matcher *matcher, Str key) {
    return map_get(&matcher->by_key, key);
}

MatchedList matcher_seen(const Matcher *matcher) {
    return matcher->seen;
}

TestList matcher_unseen(Matcher *matcher) {
    TestList unseen = {0};
    for (size_t i = 0; i < matcher->index.nodes.count; i++) {
        TestNode *node = matcher->index.nodes.items[i];
        if (node->kind != KIND_TEST || map_get(&matcher->taken, node->id)) continue;
        if (map_get(&matcher->mistitled, node->id) || !selection_covers(matcher->file, node))
            continue;
        if (selection_name_fits_node(matcher->selection, matcher->arena, node)) {
            array_push(matcher->arena, &unseen, node);
        }
    }
    return unseen;
}

bool matcher_found_id(const Matcher *matcher, size_t index) {
    return matcher->found_ids[index];
}

// Titles alone would take a twin of the parent, or a test named like a suite, for the parent.
static bool is_around(const MatchedTest *test, const TestNode *node) {
    for (node = node->parent; node; node = node->parent) {
        if (node->kind != KIND_TEST) continue;
        if (test->node ? test->node == node : fits_titles(node, test->titles)) return true;
    }
    return false;
}

static bool is_around_branch(const MatchedTest *test, const Branch *branch) {
    if (branch->node) return is_around(test, branch->node);
    TitlePath path = branch->titles;
    if (path.count <= test->titles.count) return false;
    path.count = test->titles.count;
    return title_path_leads_to(path, test->titles);
}

bool matcher_is_parent_of_pick(Matcher *matcher, const MatchedTest *test) {
    for (size_t i = 0; i < matcher->file->branches.count; i++) {
        if (is_around_branch(test, &matcher->file->branches.items[i])) return true;
    }
    if (!matcher->selection->name_regex) return false;
    for (size_t i = 0; i < matcher->index.nodes.count; i++) {
        const TestNode *node = matcher->index.nodes.items[i];
        if (!is_around(test, node) || !selection_covers(matcher->file, node)) continue;
        if (node_has_wildcard(node)) return true;
        if (selection_name_fits_node(matcher->selection, matcher->arena, node)) return true;
    }
    return false;
}
