// Where in the test file a declaration is.
#include "discover/collector.h"

Range range_of(Source *source, const Node *node) {
    Lines *lines = document_lines(source->document);
    Position start = lines_position(lines, node->start);
    Position end = lines_position(lines, node->end);
    Range range = {start.line, start.column, end.line, end.column, 0, 0};
    range.utf16_column = lines_utf16_column(lines, start);
    range.utf16_end_column = lines_utf16_column(lines, end);
    return range;
}

void range_extend(Range *range, Range later) {
    if (!range->line) *range = later;
    if (later.end_line < range->end_line) return;
    if (later.end_line == range->end_line && later.end_column < range->end_column) return;
    range->end_line = later.end_line;
    range->end_column = later.end_column;
    range->utf16_end_column = later.utf16_end_column;
}

static bool encloses(const Node *outer, const Node *inner) {
    return outer->start <= inner->start && inner->end <= outer->end;
}

void place_node(Collector *collector, TestNode *node) {
    const Frame *frame = eval_frame(collector->eval);
    if (node->parent) node->range = node->parent->range;
    if (!frame) return;
    node->declared = source_location(frame->source, frame->node->start);
    node->declared.path = frame->source == collector->source
                              ? collector->path
                              : str_copy(collector->out, frame->source->path);
    const Node *arguments = node_child(frame->node, FIELD_ARGUMENTS);
    node->arguments_line =
        arguments ? source_location(frame->source, arguments->start).line : node->declared.line;

    const Node *innermost = NULL;
    const Node *caller = NULL;
    for (; frame && frame != collector->parent_frame; frame = frame->outer) {
        if (frame->source != collector->source) continue;
        if (!innermost)
            innermost = frame->node;
        else if (!encloses(frame->node, innermost))
            caller = frame->node;
    }
    if (innermost) node->range = range_of(collector->source, innermost);
    if (caller) node->caller = range_of(collector->source, caller);
}
