// The tags that a framework lets a test or a file have.
#include "discover/collector.h"

void tags_from_options(Collector *collector, const TestApi *api, TestNode *node, Value options) {
    if (!api->tag_option || options.kind != VALUE_OBJECT) return;
    Value tags = eval_get(collector->eval, options, str_from(api->tag_option));
    ValueList items =
        value_is(tags, OBJECT_ARRAY) ? eval_items(collector->eval, tags) : (ValueList){&tags, 1, 1};
    for (size_t i = 0; i < items.count; i++) {
        Value tag = eval_force(collector->eval, items.items[i]);
        if (tag.kind == VALUE_STRING || tag.kind == VALUE_UNKNOWN)
            array_push(collector->out, &node->tags,
                       tag.kind == VALUE_STRING ? str_copy(collector->out, tag.string) : S(""));
    }
}

void tags_from_pragmas(Collector *collector) {
    Str pragma = str_from(collector->assignment.project->framework->api->tag_pragma);
    Str text = collector->source->text;
    for (size_t at = 0; pragma.len && (at = str_find(text, pragma, at)) != STR_NOT_FOUND; at++) {
        Str rest = str_skip(text, at + pragma.len);
        Str line = str_trim(str_cut(&rest, '\n'));
        Str tag = str_copy(collector->out, str_cut(&line, ' '));
        for (size_t i = 0; tag.len && i < collector->tests.count; i++)
            array_push(collector->out, &collector->tests.items[i]->tags, tag);
    }
}
