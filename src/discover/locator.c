// A title is looked for among the file's strings and keys. Where it stands several times, the
// titles of its suites choose; if a doubt remains, the test gets no place of its own.
#include "discover/locator.h"

#include "discover/collector.h"
#include "tree/id.h"
#include "tree/test_index.h"

// A node of the syntax tree, with the way up from it.
typedef struct Site Site;
struct Site {
    const Node *node;
    const Site *outer;
};

// A string or key, and the list item, property or call that it names.
typedef struct {
    Str text;
    const Site *site;
    const Site *named;
    bool is_first; // no other string comes before it in there
} Label;

typedef Array(const Label *) LabelList;

// The nodes of one suite. A table can give it tens of thousands, too many to search for each test.
typedef struct {
    Map by_title; // a TestList for each known title
    TestList dynamic;
} Siblings;

typedef struct {
    Arena *arena;
    Source *source;
    Map labels;   // a LabelList for each comparable text
    Map siblings; // the Siblings of each list of nodes, by the list's address
    const Node *latest_named;
} Locator;

// Libraries trim and indent a case for its title, and escape its control characters.
static Str comparable(Arena *out, Str text) {
    StrBuf kept = {.arena = out};
    for (size_t at = 0; at < text.len; at++) {
        Str rest = str_skip(text, at);
        if (str_starts_with(rest, S("\\u000")) || str_starts_with(rest, S("\\u001")))
            at += strlen("u0000");
        else if ((unsigned char)text.ptr[at] > ' ')
            strbuf_add_byte(&kept, text.ptr[at]);
    }
    return strbuf_str(&kept);
}

// Adds the text of a string, also one in pieces: 'a' + 'b', or ['a', 'b'].join('\n').
static bool add_text(StrBuf *text, const Node *node) {
    if (node->kind == NODE_STRING) strbuf_add(text, node->text);
    if (node->kind == NODE_CALL) {
        const Node *callee = node_child(node, FIELD_CALLEE);
        node = callee && callee->kind == NODE_MEMBER ? node_child(callee, FIELD_OBJECT) : NULL;
        if (!node || node->kind != NODE_ARRAY || !node->first) return false;
    } else if (node->kind != NODE_TEMPLATE && node->kind != NODE_BINARY) {
        return node->kind == NODE_STRING;
    }
    for (const Node *part = node->first; part; part = part->next) {
        if (part->field != FIELD_OPERATOR && !add_text(text, part)) return false;
    }
    return true;
}

static bool is_load(const Node *call) {
    const Node *callee = node_child(call, FIELD_CALLEE);
    return callee && (callee->kind == NODE_IMPORT_KEYWORD || str_is(callee->text, "require"));
}

// The list item around a string; failing that, the call that has it as an argument.
static const Site *named_by_string(const Site *string) {
    for (const Site *at = string; at->outer && at->node->kind != NODE_BLOCK; at = at->outer) {
        if (at->outer->node->kind == NODE_ARRAY) return at;
    }
    const Site *arguments = string->outer;
    bool is_argument = arguments->node->field == FIELD_ARGUMENTS && arguments->outer;
    return is_argument && !is_load(arguments->outer->node) ? arguments->outer : NULL;
}

static void add_label(Locator *locator, Str text, const Site *site, const Site *named) {
    Arena *arena = locator->arena;
    if (!named) return;
    Label *label = arena_new(arena, Label);
    *label = (Label){text, site, named, named->node != locator->latest_named};
    if (site->node->field != FIELD_KEY) locator->latest_named = named->node;
    Str key = comparable(arena, text);
    LabelList *list = map_get(&locator->labels, key);
    if (!list) map_put(arena, &locator->labels, key, list = arena_new(arena, LabelList));
    if (list->count == 0 || array_last(list)->named != named) array_push(arena, list, label);
}

static bool holds_cases(const Node *pair) {
    const Node *value = node_child(pair, FIELD_VALUE);
    return value && (value->kind == NODE_ARRAY || value->kind == NODE_OBJECT ||
                     value->kind == NODE_CALL || node_is_function(value));
}

static void collect_labels(Locator *locator, const Site *outer) {
    const Node *parent = outer->node;
    for (const Node *node = document_statements(locator->source->document, parent); node;
         node = node->next) {
        Site *site = arena_new(locator->arena, Site);
        *site = (Site){node, outer};
        StrBuf text = {.arena = locator->arena};
        if (node->field == FIELD_KEY && parent->kind == NODE_PAIR) {
            if (holds_cases(parent)) add_label(locator, node->text, site, outer);
        } else if (add_text(&text, node)) {
            add_label(locator, strbuf_str(&text), site, named_by_string(site));
        } else {
            collect_labels(locator, site);
        }
    }
}

// The property with this key, or the call with this argument, around a site.
static const Site *suite_around(const Site *site, Str title) {
    for (; site; site = site->outer) {
        const Node *key = site->node->kind == NODE_PAIR ? node_child(site->node, FIELD_KEY) : NULL;
        if (key && str_eq(key->text, title)) return site;
        const Node *arguments = node_child(site->node, FIELD_ARGUMENTS);
        for (const Node *word = arguments ? arguments->first : NULL; word; word = word->next) {
            if (word->kind == NODE_STRING && str_eq(word->text, title)) return site;
        }
    }
    return NULL;
}

typedef enum { IS_IN_SUITE, IS_FIRST, IS_EXACT } Preference;

// Keeps the labels that meet the preference, unless none does.
static LabelList prefer(Arena *out, LabelList labels, Preference preference, Str title) {
    LabelList kept = {0};
    for (size_t i = 0; labels.count > 1 && i < labels.count; i++) {
        const Label *label = labels.items[i];
        bool meets = preference == IS_FIRST   ? label->is_first
                     : preference == IS_EXACT ? str_eq(label->text, title)
                                              : suite_around(label->named->outer, title) != NULL;
        if (meets) array_push(out, &kept, label);
    }
    return kept.count > 0 ? kept : labels;
}

// The places that can be meant by the last of the titles.
static LabelList labels_for(const Locator *locator, StrList titles) {
    Arena *arena = locator->arena;
    Str title = array_last(&titles);
    const LabelList *all = map_get(&locator->labels, comparable(arena, title));
    LabelList labels = all ? *all : (LabelList){0};
    for (size_t i = 0; i + 1 < titles.count; i++)
        labels = prefer(arena, labels, IS_IN_SUITE, titles.items[i]);
    return prefer(arena, prefer(arena, labels, IS_EXACT, title), IS_FIRST, title);
}

// Tests with the same titles come in the order of their cases, if there is a case for each.
static const Label *find_label(const Locator *locator, TestId id, uint32_t twin_count) {
    LabelList labels = labels_for(locator, id.titles);
    if (labels.count == 1) return labels.items[0];
    return labels.count == twin_count && id.twin < labels.count ? labels.items[id.twin] : NULL;
}

static TestList nodes_that_may_fit(Locator *locator, const TestList *nodes, Str title) {
    Arena *arena = locator->arena;
    Str key = {(const char *)&nodes->items, sizeof nodes->items};
    Siblings *siblings = map_get(&locator->siblings, key);
    if (!siblings) {
        siblings = arena_new(arena, Siblings);
        map_put(arena, &locator->siblings, str_copy(arena, key), siblings);
        for (size_t i = 0; i < nodes->count; i++) {
            TestNode *node = nodes->items[i];
            TestList *list = node->title_pieces.count > 1
                                 ? &siblings->dynamic
                                 : map_get(&siblings->by_title, node->title);
            if (!list)
                map_put(arena, &siblings->by_title, node->title, list = arena_new(arena, TestList));
            array_push(arena, list, node);
        }
    }
    const TestList *same = map_get(&siblings->by_title, title);
    if (!same) return siblings->dynamic;
    TestList both = {0};
    array_append(arena, &both, *same);
    array_append(arena, &both, siblings->dynamic);
    return both;
}

// The predicted node that declared a title. A dynamic one must be around the reported line.
static const TestNode *find_model(TestList nodes, Str title, uint32_t line, bool is_outer) {
    const TestNode *model = NULL;
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        if (!test_title_fits(node, title) || (!is_outer && node->kind == KIND_SUITE)) continue;
        if (node_spans_line(node, line)) return node;
        if (!model && !node->is_dynamic && is_outer) model = node;
    }
    return model;
}

// A string in the body of a listed test, or in the call that declares it, names no other test.
static bool is_in_listed_test(TestList nodes, uint32_t line) {
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        if (node->kind == KIND_TEST ? node_spans_line(node, line)
                                    : is_in_listed_test(node->children, line))
            return true;
    }
    return false;
}

static Range range_of_site(const Locator *locator, const TestFile *file, const Site *site,
                           uint32_t reported_line) {
    if (!site) return (Range){0};
    Range range = range_of(locator->source, site->node);
    bool is_reported = range.line <= reported_line && reported_line <= range.end_line;
    return is_reported || !is_in_listed_test(file->tests, range.line) ? range : (Range){0};
}

static void locate(Locator *locator, const TestFile *file, ObservedTest *test, TestId id,
                   uint32_t twin_count) {
    const Label *own = find_label(locator, id, twin_count);
    TestList nodes = file->tests;
    test->ranges.count = 0;
    for (size_t depth = 1; depth <= id.titles.count; depth++) {
        Str title = id.titles.items[depth - 1];
        bool is_outer = depth < id.titles.count;
        const TestNode *model =
            find_model(nodes_that_may_fit(locator, &nodes, title), title, test->line, is_outer);
        nodes = model ? model->children : (TestList){0};
        const Site *site = own ? own->named : NULL;
        if (is_outer) site = suite_around(site, title);
        if (is_outer && !site && !model) {
            const Label *label =
                find_label(locator, (TestId){.titles = {id.titles.items, depth, depth}}, 1);
            site = label ? label->named : NULL;
        }
        Range range = model ? model->range : range_of_site(locator, file, site, test->line);
        if (!is_outer && !range.line) range = (Range){test->line, 1, test->line, 1, 1, 1};
        array_push(locator->arena, &test->ranges, range);
    }
}

void locate_tests(Arena *out, Source *source, const TestFile *file, ObservedTestList tests) {
    Locator locator = {.arena = out, .source = source};
    Site top = {.node = source->document ? &source->document->root : NULL};
    if (top.node) collect_labels(&locator, &top);
    TestId *ids = arena_new_array(out, TestId, tests.count);
    uint32_t **twin_counts = arena_new_array(out, uint32_t *, tests.count);
    Map by_titles = {0};
    for (size_t i = 0; i < tests.count; i++) {
        (void)test_id_parse(out, tests.items[i].id, &ids[i]);
        Str key = test_index_key(out, KIND_TEST, ids[i].titles);
        twin_counts[i] = map_get(&by_titles, key);
        if (!twin_counts[i])
            map_put(out, &by_titles, key, twin_counts[i] = arena_new(out, uint32_t));
        ++*twin_counts[i];
    }
    for (size_t i = 0; i < tests.count; i++)
        locate(&locator, file, &tests.items[i], ids[i], *twin_counts[i]);
}
