#include "cli/json_tree.h"

#include "base/json.h"
#include "base/path.h"
#include "cli/names.h"

static void write_nodes(JsonWriter *json, const char *key, TestList nodes);

static void write_node(JsonWriter *json, const TestNode *node) {
    json_open_object(json, NULL);
    json_write_string(json, "id", node->id);
    json_write_string(json, "kind", node->kind == KIND_SUITE ? S("suite") : S("test"));
    json_write_string(json, "title", node->title);
    json_write_number(json, "line", node->range.line);
    json_write_number(json, "column", node->range.utf16_column);
    json_write_number(json, "endLine", node->range.end_line);
    if (node->row.line) json_write_number(json, "rowLine", node->row.line);
    if (node->mode != MODE_NORMAL) json_write_string(json, "mode", str_from(mode_name(node->mode)));
    if (node->is_dynamic) json_write_boolean(json, "dynamic", true);
    if (node->is_conditional) json_write_boolean(json, "conditional", true);
    if (node->kind == KIND_SUITE || node->children.count > 0)
        write_nodes(json, "children", node->children);
    json_close_object(json);
}

static void write_nodes(JsonWriter *json, const char *key, TestList nodes) {
    json_open_array(json, key);
    for (size_t i = 0; i < nodes.count; i++) write_node(json, nodes.items[i]);
    json_close_array(json);
}

static void write_problems(JsonWriter *json, Arena *scratch, Str cwd, Str path,
                           ErrorList problems) {
    for (size_t i = 0; i < problems.count; i++) {
        Location where = problems.items[i].where;
        json_open_object(json, NULL);
        json_write_string(json, "message", problems.items[i].message);
        if (where.path.len > 0 && !str_eq(where.path, path))
            json_write_string(json, "file", path_relative(scratch, cwd, where.path));
        json_write_number(json, "line", where.line ? where.line : 1);
        json_close_object(json);
    }
}

void json_add_file(StrBuf *out, Arena *scratch, Str cwd, const TestFile *file) {
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_write_string(&json, "file", path_relative(scratch, cwd, file->path));
    json_write_string(&json, "framework", str_from(file->project->framework->name));
    write_nodes(&json, "tests", file->tests);
    if (file->problems.count > 0 || file->project->problems.count > 0) {
        json_open_array(&json, "problems");
        write_problems(&json, scratch, cwd, file->path, file->problems);
        write_problems(&json, scratch, cwd, file->path, file->project->problems);
        json_close_array(&json);
    }
    json_close_object(&json);
    strbuf_add_byte(out, '\n');
}
