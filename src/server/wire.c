#include "server/wire.h"

#include "base/path.h"
#include "os/text.h"
#include "server/folders.h"
#include "server/uri.h"

Str spelling_uri(const Spelling *spelling, Arena *out, Str path) {
    for (Str target = path; spelling->uris && path_is_absolute(target) && !path_is_root(target);
         target = path_parent(target)) {
        const Str *uri = map_get(spelling->uris, target);
        if (!uri) continue;
        return str_eq(target, path) ? *uri : uri_child(out, *uri, path_relative(out, target, path));
    }
    return spelling->server ? folders_uri(spelling->server, out, path) : uri_from_path(out, path);
}

static void write_text_position(JsonWriter *json, const char *key, TextPosition position) {
    json_open_object(json, key);
    json_write_number(json, "line", position.line);
    json_write_number(json, "character", position.character);
    json_close_object(json);
}

void write_range(JsonWriter *json, const char *key, TextPosition start, TextPosition end) {
    json_open_object(json, key);
    write_text_position(json, "start", start);
    write_text_position(json, "end", end);
    json_close_object(json);
}

static TextPosition counted_from_0(uint32_t line, uint32_t column) {
    return (TextPosition){line - (line > 0), column - (column > 0)};
}

TextPosition range_start(Range range, Encoding encoding) {
    return counted_from_0(range.line,
                          encoding == ENCODING_UTF8 ? range.column : range.utf16_column);
}

void write_tree_range(JsonWriter *json, const char *key, Range range, Encoding encoding) {
    uint32_t end_column = encoding == ENCODING_UTF8 ? range.end_column : range.utf16_end_column;
    write_range(json, key, range_start(range, encoding),
                counted_from_0(range.end_line, end_column));
}

static Encoding encoding_of(const Wire *wire) {
    const Server *server = ((const Spelling *)wire->context)->server;
    return server ? server->client.encoding : ENCODING_UTF16;
}

static void write_file(const Wire *wire, Str path) {
    if (path_is_absolute(path))
        json_write_string(wire->json, "uri", spelling_uri(wire->context, wire->scratch, path));
    else
        json_write_string(wire->json, "file", path);
}

// Runtimes count UTF-16 units, so bytes need the file's text.
static TextPosition in_bytes(const Host *host, Str path, TextPosition position) {
    ScopedArena scratch = {0};
    Str text = host_read_text(host, &scratch, path).text;
    TextPosition converted =
        text_position(text, text_offset(text, position, ENCODING_UTF16), ENCODING_UTF8);
    return converted.line == position.line ? converted : position;
}

static void write_position(const Wire *wire, Location where) {
    TextPosition position = counted_from_0(where.line, where.column);
    if (encoding_of(wire) == ENCODING_UTF8 && position.character > 0 &&
        path_is_absolute(where.path))
        position =
            in_bytes(((const Spelling *)wire->context)->server->system->host, where.path, position);
    write_range(wire->json, "range", position, position);
}

void write_run_location(const Wire *wire, Location where) {
    write_file(wire, where.path);
    write_position(wire, where);
}

static void write_extent(const Wire *wire, const TestNode *node) {
    write_tree_range(wire->json, "range", node->range, encoding_of(wire));
    if (node->row.line) write_tree_range(wire->json, "rowRange", node->row, encoding_of(wire));
}

Wire lsp_wire(JsonWriter *json, Arena *scratch, const Spelling *spelling) {
    return (Wire){json, scratch, spelling, write_file, write_position, write_extent};
}

static void write_problems(const Wire *wire, const TestFile *file, Str uri) {
    JsonWriter *json = wire->json;
    json_open_array(json, "problems");
    for (size_t i = 0; i < file->problems.count; i++) {
        Error problem = file->problems.items[i];
        Str path = problem.where.path;
        bool is_elsewhere = path_is_absolute(path) && !str_eq(path, file->path);
        json_open_object(json, NULL);
        json_write_string(json, "message", problem.message);
        json_write_string(json, "uri",
                          is_elsewhere ? spelling_uri(wire->context, wire->scratch, path) : uri);
        write_position(wire, (Location){.line = problem.where.line});
        json_close_object(json);
    }
    json_close_array(json);
}

void write_test_file(const Server *server, JsonWriter *json, Arena *scratch, const TestFile *file,
                     Str uri) {
    Spelling spelling = {.server = server};
    Wire wire = lsp_wire(json, scratch, &spelling);
    const ServerFolder *folder = folders_around(server, file->path);
    json_open_object(json, NULL);
    json_write_string(json, "uri", uri);
    if (folder) json_write_string(json, "folder", folder->uri);
    json_write_string(json, "framework", str_from(file->project->framework->name));
    json_write_string(json, "frameworkLabel", str_from(file->project->framework->label));
    if (file->is_observed) json_write_boolean(json, "observed", true);
    wire_nodes(&wire, "tests", file->tests);
    if (file->problems.count > 0) write_problems(&wire, file, uri);
    json_close_object(json);
}
