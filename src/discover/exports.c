// Tests that a file does not declare with calls, but exports as an object.
#include "discover/collector.h"

#include "eval/reflect.h"

enum { DEEPEST = 32, MOST_NODES = 50 * 1000 };

static void place_test(Collector *collector, TestNode *node, Value function) {
    Definition definition = eval_definition(function);
    if (definition.source != collector->source) return;
    node->range = range_of(collector->source, definition.node);
    // An object has no place of its own, so a suite spans its tests.
    for (TestNode *outer = node->parent; outer; outer = outer->parent)
        range_extend(&outer->range, node->range);
}

static void add_members(Collector *collector, TestNode *parent, Value object, int depth) {
    const char *const *hooks = collector->assignment.project->framework->api->exported_hooks;
    ValueList keys = eval_keys(collector->eval, object);
    for (size_t i = 0; i < keys.count && collector->node_count < MOST_NODES; i++) {
        Value key = keys.items[i];
        if (key.kind != VALUE_STRING) continue;
        Value value = eval_get(collector->eval, object, key.string);
        bool is_suite = value_is(value, OBJECT_PLAIN);
        if (!is_suite && (str_is_any(key.string, hooks) ||
                          (!value_is_callable(value) && value.kind != VALUE_UNKNOWN)))
            continue;
        TestNode *node = arena_new(collector->out, TestNode);
        *node = (TestNode){
            .kind = is_suite ? KIND_SUITE : KIND_TEST,
            .title = str_copy(collector->out, key.string),
            .is_conditional = key.presence != PRESENT || value.kind == VALUE_UNKNOWN ||
                              (parent && parent->is_conditional),
            .parent = parent,
        };
        array_push(collector->out, parent ? &parent->children : &collector->tests, node);
        collector->node_count++;
        place_test(collector, node, value);
        if (is_suite && depth < DEEPEST) add_members(collector, node, value, depth + 1);
        if (!node->range.line) node->range = (Range){1, 1, 1, 1, 1, 1};
        node->declared = (Location){collector->path, node->range.line, node->range.column};
    }
}

void declare_exports(Collector *collector, Value exports) {
    if (value_is(exports, OBJECT_PLAIN)) add_members(collector, NULL, exports, 0);
}
