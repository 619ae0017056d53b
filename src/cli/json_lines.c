#include "cli/json_lines.h"

#include "base/path.h"
#include "wire/coverage.h"

static void write_file(const Wire *wire, Str path) {
    Str cwd = *(const Str *)wire->context;
    json_write_string(wire->json, "file",
                      path_is_absolute(path) ? path_relative(wire->scratch, cwd, path) : path);
}

static void write_position(const Wire *wire, Location where) {
    json_write_number(wire->json, "line", where.line);
    if (where.column) json_write_number(wire->json, "column", where.column);
}

static void write_extent(const Wire *wire, const TestNode *node) {
    json_write_number(wire->json, "line", node->range.line);
    json_write_number(wire->json, "column", node->range.utf16_column);
    json_write_number(wire->json, "endLine", node->range.end_line);
    if (node->row.line) json_write_number(wire->json, "rowLine", node->row.line);
}

// Opens the line's object, which end_line closes.
static Wire begin_line(StrBuf *out, Arena *scratch, const Str *cwd) {
    JsonWriter *json = arena_copy(scratch, (JsonWriter){.out = out});
    json_open_object(json, NULL);
    return (Wire){json, scratch, cwd, write_file, write_position, write_extent};
}

static void end_line(JsonWriter *json) {
    json_close_object(json);
    strbuf_add_byte(json->out, '\n');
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
    Wire wire = begin_line(out, scratch, &cwd);
    json_write_string(wire.json, "file", path_relative(scratch, cwd, file->path));
    json_write_string(wire.json, "framework", str_from(file->project->framework->name));
    if (file->is_observed) json_write_boolean(wire.json, "observed", true);
    wire_nodes(&wire, "tests", file->tests);
    if (file->problems.count > 0 || file->project->problems.count > 0) {
        json_open_array(wire.json, "problems");
        write_problems(wire.json, scratch, cwd, file->path, file->problems);
        write_problems(wire.json, scratch, cwd, file->path, file->project->problems);
        json_close_array(wire.json);
    }
    end_line(wire.json);
}

void json_add_event(StrBuf *out, Arena *scratch, Str cwd, const Event *event) {
    if (!wire_has_event(event)) return;
    Wire wire = begin_line(out, scratch, &cwd);
    wire_event_members(&wire, event);
    end_line(wire.json);
}

void json_add_coverage(StrBuf *out, Arena *scratch, Str cwd, Coverage coverage) {
    Wire wire = begin_line(out, scratch, &cwd);
    wire_coverage_members(&wire, coverage, true);
    end_line(wire.json);
}

void json_write_problems(JsonWriter *json, Arena *scratch, Str cwd, ErrorList problems) {
    json_open_array(json, "problems");
    for (size_t i = 0; i < problems.count; i++) {
        Error problem = problems.items[i];
        json_open_object(json, NULL);
        json_write_string(json, "message", problem.message);
        if (path_is_absolute(problem.where.path))
            json_write_string(json, "file", path_relative(scratch, cwd, problem.where.path));
        if (problem.where.line) json_write_number(json, "line", problem.where.line);
        json_close_object(json);
    }
    json_close_array(json);
}
