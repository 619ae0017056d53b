// The tables of .each and .for.
#include "discover/collector.h"

static StrList headings_of(Eval *eval, Value strings) {
    Str line = eval_text(eval, eval_get(eval, strings, S("0")));
    StrList headings = {0};
    while (line.len) array_push(eval_arena(eval), &headings, str_trim(str_cut(&line, '|')));
    return headings;
}

static void add_row_range(Eval *eval, Declarer *declarer, const Node *first, const Node *last) {
    const Collector *collector = eval_context(eval);
    if (!first || !last || eval_frame(eval)->source != collector->source) return;
    Node span = {.start = first->start, .end = last->end};
    array_push(eval_arena(eval), &declarer->rows, range_of(collector->source, &span));
}

// In a template's nodes, text and cells take turns.
static const Node *next_cell(const Node *cell) {
    return cell && cell->next ? cell->next->next : NULL;
}

static void read_tagged_table(Eval *eval, Declarer *declarer, const Call *call,
                              const Node *template) {
    StrList headings = headings_of(eval, call_argument(eval, call, 0));
    const Node *cell = template && template->kind == NODE_TEMPLATE ? template->first->next : NULL;
    declarer->is_tagged = true;
    for (size_t at = 1; headings.count && at + headings.count <= call->arguments.count;) {
        Value row = eval_new_object(eval);
        const Node *first = cell;
        const Node *last = cell;
        for (size_t i = 0; i < headings.count; i++, cell = next_cell(cell)) {
            eval_set(eval, row, headings.items[i], call->arguments.items[at++]);
            last = cell;
        }
        array_push(eval_arena(eval), &declarer->table, row);
        add_row_range(eval, declarer, first, last);
    }
}

static void read_row_ranges(Eval *eval, Declarer *declarer, const Node *array) {
    if (!array || array->kind != NODE_ARRAY) return;
    for (const Node *row = array->first; row && row->kind != NODE_SPREAD; row = row->next) {
        add_row_range(eval, declarer, row, row);
    }
}

void read_table(Eval *eval, Declarer *declarer, const Call *call) {
    Value table = call_argument(eval, call, 0);
    const Node *arguments =
        eval_frame(eval) ? node_child(eval_frame(eval)->node, FIELD_ARGUMENTS) : NULL;
    if (value_is(table, OBJECT_ARRAY) && eval_get(eval, table, S("raw")).kind == VALUE_OBJECT) {
        read_tagged_table(eval, declarer, call, arguments);
        return;
    }
    declarer->table = eval_items(eval, table);
    declarer->is_shuffled = value_is(table, OBJECT_ARRAY) && table.object->is_inexact;
    if (arguments) read_row_ranges(eval, declarer, arguments->first);
}

void classify_rows(RowTitle *row) {
    row->all_arrays = row->all_objects = true;
    for (size_t i = 0; i < row->table.count; i++) {
        Value value = row->table.items[i];
        if (value.kind == VALUE_UNKNOWN) continue;
        row->all_arrays &= value_is(value, OBJECT_ARRAY);
        row->all_objects &= value.kind == VALUE_OBJECT && !value_is_callable(value);
    }
}

ValueList row_arguments(Eval *eval, const Declarer *declarer, const RowTitle *row) {
    Value value = row->table.items[row->index];
    value.presence = PRESENT;
    if (!row->is_for && row->all_arrays && !declarer->is_tagged) return eval_items(eval, value);
    ValueList arguments = {0};
    array_push(eval_arena(eval), &arguments, value);
    return arguments;
}
