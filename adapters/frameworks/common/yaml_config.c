#include "frameworks/common/yaml_config.h"

#include "os/text.h"

#include <yaml.h>

// Aliases can make a document circular, or far larger than its text.
enum { DEEPEST = 8, MOST_NODES = 100 * 1000 };

typedef struct {
    ConfigReader *reader;
    yaml_document_t document;
    size_t node_count;
} Conversion;

static Value convert_scalar(Conversion *conversion, const yaml_node_t *node) {
    Str text = {(const char *)node->data.scalar.value, node->data.scalar.length};
    if (node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE) {
        if (str_is_any(text, (const char *const[]){"true", "True", "TRUE", NULL}))
            return value_boolean(true);
        if (str_is_any(text, (const char *const[]){"false", "False", "FALSE", NULL}))
            return value_boolean(false);
        if (str_is_any(text, (const char *const[]){"", "~", "null", "Null", "NULL", NULL}))
            return value_null();
    }
    return value_string(str_copy(conversion->reader->scratch, text));
}

static Value convert(Conversion *conversion, int index, int depth) {
    Eval *eval = conversion->reader->eval;
    const yaml_node_t *node = yaml_document_get_node(&conversion->document, index);
    if (!node || depth > DEEPEST || conversion->node_count++ > MOST_NODES) return value_undefined();
    if (node->type == YAML_SCALAR_NODE) return convert_scalar(conversion, node);
    if (node->type == YAML_SEQUENCE_NODE) {
        ValueList items = {0};
        for (const yaml_node_item_t *item = node->data.sequence.items.start;
             item < node->data.sequence.items.top; item++)
            array_push(conversion->reader->scratch, &items, convert(conversion, *item, depth + 1));
        return eval_new_array(eval, items);
    }
    Value object = eval_new_object(eval);
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        Value key = convert(conversion, pair->key, depth + 1);
        if (key.kind == VALUE_STRING)
            eval_set(eval, object, key.string, convert(conversion, pair->value, depth + 1));
    }
    return object;
}

Value yaml_config_load(ConfigReader *reader, Str path) {
    FileResult file = host_read_text(reader->host, reader->scratch, path);
    yaml_parser_t parser;
    if (file.error.code || !yaml_parser_initialize(&parser)) {
        config_problem(reader, ERROR_IO, (Location){.path = path}, file.error.message);
        return value_undefined();
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)file.text.ptr, file.text.len);
    Conversion conversion = {.reader = reader};
    Value config = value_undefined();
    if (yaml_parser_load(&parser, &conversion.document)) {
        config = convert(&conversion, 1, 0);
        yaml_document_delete(&conversion.document);
    } else {
        Location where = {path, (uint32_t)parser.problem_mark.line + 1,
                          (uint32_t)parser.problem_mark.column + 1};
        config_problem(
            reader, ERROR_SYNTAX, where,
            str_concat(reader->scratch, S("this is not YAML: "), str_from(parser.problem)));
    }
    yaml_parser_delete(&parser);
    return config;
}
