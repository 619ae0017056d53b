// Tests that a tool derives from a file's syntax.
#include "discover/collector.h"

#include "framework/syntax_reader.h"

static void add_nodes(Collector *collector, TestNode *parent, DerivedList tests) {
    for (size_t i = 0; i < tests.count; i++) {
        DerivedTest test = tests.items[i];
        TestNode *node = arena_new(collector->out, TestNode);
        *node = (TestNode){.kind = test.children.count > 0 ? KIND_SUITE : KIND_TEST,
                           .mode = test.mode,
                           .title = str_copy(collector->out, test.title),
                           .range = range_of(collector->source, test.node),
                           .parent = parent};
        node->declared = (Location){collector->path, node->range.line, node->range.column};
        array_push(collector->out, parent ? &parent->children : &collector->tests, node);
        add_nodes(collector, node, test.children);
    }
}

void declare_derived(Collector *collector) {
    const SyntaxReader *reader = collector->assignment.syntax_reader;
    Document *document = collector->source->document;
    if (document)
        add_nodes(collector, NULL, reader->read(eval_arena(collector->eval), reader, document));
}
