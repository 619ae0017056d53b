// What a call of a test or suite function adds to the tree.
#include "discover/collector.h"

enum { MOST_NODES = 50 * 1000, MOST_TITLE_BYTES = 16 << 20, DEEPEST = NESTING_LIMIT };

// A callback that is still to be evaluated.
struct Pending {
    TestNode *node;
    Value body;
    ValueList arguments;
    Condition condition;
};

// The arguments of a declaring call, by role.
typedef struct {
    Eval *eval;
    const Declarer *declarer;
    Str title;
    Value body;
    TestMode mode;
    bool may_be_skipped;
    RowTitle row;
    Value options;
} Declaration;

static void read_options(Declaration *declaration, Value options) {
    const TestApi *api = declaration->declarer->framework->api;
    const struct {
        const char *name;
        TestMode mode;
    } keys[] = {{"only", MODE_ONLY},
                {"todo", MODE_TODO},
                {api->skip_option ? api->skip_option : "skip", MODE_SKIP}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        Truth truth = value_truth(eval_get(declaration->eval, options, str_from(keys[i].name)));
        if (truth == TRUTH_UNKNOWN) eval_note_doubt(declaration->eval);
        if (truth == TRUTH_YES) declaration->mode = keys[i].mode;
        if (keys[i].mode == MODE_SKIP && truth == TRUTH_UNKNOWN) declaration->may_be_skipped = true;
    }
}

static Str title_of(Eval *eval, const TestApi *api, Value argument) {
    const Collector *collector = eval_context(eval);
    if (argument.kind == VALUE_STRING && !api->title) return argument.string;
    if (argument.kind != VALUE_UNKNOWN && api->title)
        return api->title(eval, collector->assignment.version, argument);
    if (value_is_callable(argument)) argument = eval_get(eval, argument, S("name"));
    const Frame *frame = eval_frame(eval);
    const Node *arguments = frame ? node_child(frame->node, FIELD_ARGUMENTS) : NULL;
    return eval_text_of(eval, argument, frame ? frame->source : NULL,
                        arguments ? arguments->first : NULL);
}

static Str title_from_options(Eval *eval, const TestApi *api, Value options, Value body) {
    Value name =
        options.kind == VALUE_OBJECT ? eval_get(eval, options, S("name")) : value_undefined();
    if (name.kind == VALUE_UNDEFINED && body.kind != VALUE_UNDEFINED)
        name = eval_get(eval, body, S("name"));
    return value_truth(name) == TRUTH_NO ? str_from(api->untitled) : eval_text(eval, name);
}

// False if the call declares nothing.
static bool read_arguments(Declaration *declaration, const Call *call) {
    Eval *eval = declaration->eval;
    const TestApi *api = declaration->declarer->framework->api;
    Value first = call_argument(eval, call, 0);
    if (api->suites_may_be_untitled && declaration->declarer->role == ROLE_SUITE &&
        value_is_callable(first)) {
        declaration->title = S("");
        declaration->body = first;
        return true;
    }
    bool has_title =
        !api->title_is_optional || (first.kind != VALUE_OBJECT && value_truth(first) != TRUTH_NO);
    Value options = value_undefined();
    for (size_t i = has_title; i < call->arguments.count && i < 4; i++) {
        Value argument = call_argument(eval, call, i);
        bool is_better = value_is_callable(argument) ||
                         (argument.kind == VALUE_UNKNOWN && !value_is_callable(declaration->body));
        if (value_is(argument, OBJECT_PLAIN))
            options = argument;
        else if (is_better)
            declaration->body = argument;
    }
    declaration->options = options;
    if (options.kind == VALUE_OBJECT && api->takes_options) read_options(declaration, options);
    if (declaration->body.kind == VALUE_UNDEFINED && options.kind == VALUE_OBJECT &&
        api->title_is_optional) {
        declaration->body = eval_get(eval, options, S("fn"));
    }
    bool is_text =
        first.kind == VALUE_STRING || (first.kind == VALUE_UNKNOWN && first.unknown->text.len);
    if (api->needs_body && !value_is_callable(declaration->body) &&
        (!is_text || declaration->body.kind != VALUE_UNKNOWN))
        return false;
    if (call->arguments.count == 0 && !api->title_is_optional) return false;
    if (declaration->body.kind == VALUE_UNDEFINED && declaration->mode == MODE_NORMAL)
        declaration->mode = api->mode_without_body;
    if (api->title_of_call) {
        const Collector *collector = eval_context(eval);
        first = api->title_of_call(eval, collector->assignment.version, call->arguments);
    }
    declaration->title = has_title ? title_of(eval, api, first)
                                   : title_from_options(eval, api, options, declaration->body);
    return true;
}

// A hole shows as `${code}`, or as it is when it is a table's placeholder.
static void set_title(Arena *out, TestNode *node, Str text) {
    if (!text.len || !memchr(text.ptr, HOLE_OPEN, text.len)) {
        node->title = str_copy(out, text);
        if (node->is_dynamic) array_push(out, &node->title_pieces, node->title);
        return;
    }
    node->is_dynamic = true;
    StrBuf title = {.arena = out};
    for (bool has_more = true; has_more;) {
        has_more = text.len && memchr(text.ptr, HOLE_OPEN, text.len);
        Str piece = str_copy(out, str_cut(&text, HOLE_OPEN));
        Str code = str_cut(&text, HOLE_CLOSE);
        array_push(out, &node->title_pieces, piece);
        strbuf_add(&title, piece);
        if (code.len > 1 && (code.ptr[0] == '%' || code.ptr[0] == '$'))
            strbuf_add(&title, code);
        else if (has_more)
            strbuf_format(&title, "${%.*s}", STR_ARG(code));
    }
    node->title = strbuf_str(&title);
}

// Whether a dynamic suite is inside one from the same call: recursion over something unknown.
static bool repeats_itself(const TestNode *node) {
    for (const TestNode *outer = node->parent; node->is_dynamic && outer; outer = outer->parent) {
        if (outer->is_dynamic && outer->declared.line == node->declared.line &&
            outer->declared.column == node->declared.column) {
            return true;
        }
    }
    return false;
}

static void run_callback(Collector *collector, const Pending *pending);

static void run_callbacks(Collector *collector, const PendingList *list) {
    for (size_t i = 0; i < list->count; i++) run_callback(collector, list->items[i]);
}

// Tests that only a run will show: the callback comes from somewhere that cannot be read.
static void add_unknown_children(Collector *collector, TestNode *suite) {
    TestNode *node = arena_new(collector->out, TestNode);
    *node = (TestNode){KIND_TEST,
                       suite->mode,
                       .is_conditional = true,
                       .range = suite->range,
                       .declared = suite->declared,
                       .parent = suite};
    set_title(collector->out, node, (Str){(char[]){HOLE_OPEN, '.', '.', '.', HOLE_CLOSE}, 5});
    array_push(collector->out, &suite->children, node);
}

static void run_callback(Collector *collector, const Pending *pending) {
    Collector outer = *collector;
    PendingList suites = {0};
    TestNode *node = pending->node;
    collector->parent = node;
    collector->parent_frame = eval_frame(collector->eval);
    collector->suites = &suites;
    eval_callback(collector->eval, pending->body, pending->arguments, pending->condition,
                  node->kind == KIND_TEST ? CALLBACK_AFTER_SETUP : CALLBACK_NOW);
    run_callbacks(collector, &suites);
    if (pending->body.kind == VALUE_UNKNOWN && node->children.count == 0)
        add_unknown_children(collector, node);
    collector->parent = outer.parent;
    collector->parent_frame = outer.parent_frame;
    collector->suites = outer.suites;
}

static void schedule_callback(Collector *collector, const Declaration *declaration,
                              TestNode *node) {
    Eval *eval = declaration->eval;
    const Declarer *declarer = declaration->declarer;
    const TestApi *api = declarer->framework->api;
    bool is_suite = node->kind == KIND_SUITE;
    if (declaration->body.kind == VALUE_UNDEFINED || repeats_itself(node) ||
        node_depth(node) >= DEEPEST)
        return;
    if (node->mode == MODE_SKIP && (!is_suite || api->skipped_suites_are_empty)) return;
    if (!is_suite && !(api->subtest_method && eval_may_declare(eval, declaration->body))) return;
    Pending *pending = arena_new(eval_arena(eval), Pending);
    *pending = (Pending){node, declaration->body, .condition = eval_condition(eval)};
    if (!is_suite)
        array_push(eval_arena(eval), &pending->arguments,
                   context_new(eval, declarer->framework, node));
    else if (node->is_row)
        pending->arguments = row_arguments(eval, declarer, &declaration->row);
    else
        array_push(eval_arena(eval), &pending->arguments,
                   suite_argument(eval, declarer->framework));
    if ((declaration->may_be_skipped || declarer->may_be_skipped) &&
        (!is_suite || api->skipped_suites_are_empty)) {
        pending->condition = eval_inner_condition(eval);
    }
    if (!is_suite)
        array_push(eval_arena(eval), &collector->bodies, pending);
    else if (api->suites_run_later)
        array_push(eval_arena(eval), collector->suites, pending);
    else
        run_callback(collector, pending);
}

static bool is_flat_suite(const Declaration *declaration) {
    const Declarer *declarer = declaration->declarer;
    return declarer->framework->api->suites_may_be_flat && declarer->role == ROLE_SUITE &&
           declaration->body.kind == VALUE_UNDEFINED && declarer->mode != MODE_SKIP;
}

static TestNode *parent_for(Collector *collector, const Declaration *declaration) {
    if (declaration->declarer->owner) return declaration->declarer->owner;
    return collector->parent || is_flat_suite(declaration) ? collector->parent
                                                           : collector->flat_suite;
}

// A flat suite's range grows with each of its tests.
static void follow_flat_suite(Collector *collector, const Declaration *declaration,
                              TestNode *node) {
    if (is_flat_suite(declaration)) {
        collector->flat_suite = node;
    } else if (node->parent && node->parent == collector->flat_suite) {
        range_extend(&node->parent->range, node->range);
    }
}

static void add_node(Eval *eval, void *context) {
    const Declaration *declaration = context;
    const Declarer *declarer = declaration->declarer;
    Collector *collector = eval_context(eval);
    Condition condition = eval_condition(eval);
    if (condition.is_trial || collector->node_count >= (size_t)MOST_NODES * 2 ||
        collector->title_bytes >= (size_t)MOST_TITLE_BYTES * 2)
        return;
    TestNode *parent = parent_for(collector, declaration);
    TestNode *node = arena_new(collector->out, TestNode);
    *node = (TestNode){
        .kind = declarer->role == ROLE_SUITE ? KIND_SUITE : KIND_TEST,
        .mode = declaration->mode,
        .is_conditional = condition.since > 0 || (parent && parent->is_conditional),
        .is_row = declarer->table_modifier != NULL,
        .parent = parent,
    };
    bool inherits_mode = parent && (parent->mode == MODE_SKIP || parent->mode == MODE_TODO);
    if (inherits_mode && node->mode != MODE_SKIP && node->mode != MODE_TODO)
        node->mode = parent->mode;
    Str title = declaration->title;
    if (node->is_row) {
        const RowTitle *row = &declaration->row;
        node->is_dynamic = row->table.items[row->index].presence == PRESENT_MANY;
        if (row->index < declarer->rows.count) node->row = declarer->rows.items[row->index];
        title = declarer->framework->api->row_title(eval, row);
    }
    set_title(collector->out, node, title);
    eval_note_declaration(eval);
    bool is_undecided = condition.since > 0 && condition.since != collector->guess_since;
    if (node->is_dynamic || is_undecided || declarer->may_be_skipped ||
        (node->kind == KIND_SUITE && declaration->body.kind == VALUE_UNKNOWN))
        eval_note_doubt(eval);
    tags_from_options(collector, declarer->framework->api, node, declaration->options);
    place_node(collector, node);
    follow_flat_suite(collector, declaration, node);
    array_push(collector->out, parent ? &parent->children : &collector->tests, node);
    // An id holds all the titles above it.
    for (const TestNode *above = node; above; above = above->parent)
        collector->title_bytes += above->title.len;
    if (++collector->node_count >= MOST_NODES || collector->title_bytes >= MOST_TITLE_BYTES)
        eval_spend_budget(eval);
    schedule_callback(collector, declaration, node);
}

static void add_rows(Eval *eval, Declaration *declaration) {
    const Declarer *declarer = declaration->declarer;
    const Collector *collector = eval_context(eval);
    RowTitle *row = &declaration->row;
    *row = (RowTitle){
        .version = collector->assignment.version,
        .title = declaration->title,
        .table = declarer->table,
        .value_width = collector->assignment.title_value_width,
        .index_known = !declarer->is_shuffled,
        .is_tagged = declarer->is_tagged,
        .is_for = declarer->table_modifier->effect == MODIFIER_FOR,
    };
    classify_rows(row);
    for (; row->index < row->table.count; row->index++) {
        if (collector->node_count >= MOST_NODES || collector->title_bytes >= MOST_TITLE_BYTES) {
            row->table = eval_items(eval, eval_unknown(eval));
            row->index = 0;
            row->index_known = false;
        }
        eval_under(eval, row->table.items[row->index].presence, add_node, declaration);
    }
}

void declare(Eval *eval, const Declarer *declarer, const Call *call) {
    const Collector *collector = eval_context(eval);
    bool is_in_test = !declarer->owner && collector->parent && collector->parent->kind == KIND_TEST;
    if (is_in_test && !declarer->framework->api->tests_nest) return;
    Declaration declaration = {eval, declarer, .mode = declarer->mode};
    if (!read_arguments(&declaration, call)) return;
    if (declarer->table_modifier && declarer->framework->api->row_title)
        add_rows(eval, &declaration);
    else if (!declarer->table_modifier)
        add_node(eval, &declaration);
}

void collect(Collector *collector) {
    PendingList suites = {0};
    collector->suites = &suites;
    ModuleResult module = eval_source(collector->eval, collector->source);
    if (collector->assignment.project->exports_are_tests) declare_exports(collector, module.main);
    run_callbacks(collector, &suites);
    run_callbacks(collector, &collector->bodies);
    collector->suites = NULL;
    tags_from_pragmas(collector);
}
