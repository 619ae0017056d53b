#include "server/symbols.h"

#include "base/display.h"
#include "base/regex.h"
#include "base/utf8.h"
#include "server/documents.h"
#include "server/folders.h"
#include "server/tree.h"
#include "server/wire.h"

enum { SYMBOL_NAMESPACE = 3, SYMBOL_FUNCTION = 12, MOST_FOUND = 1000 };

Str symbol_name(Arena *out, const TestNode *node) {
    if (utf8_trim(node->title).len == 0) return S("(no title)");
    StrBuf name = {.arena = out};
    display_add(&name, node->title);
    return strbuf_str(&name);
}

typedef struct {
    JsonWriter *json;
    Arena *scratch;
    Encoding encoding;
    Str uri;
    const Regex *query; // NULL for every node
    size_t room;
} Lister;

static void open_symbol(const Lister *lister, const TestNode *node) {
    json_open_object(lister->json, NULL);
    json_write_string(lister->json, "name", symbol_name(lister->scratch, node));
    json_write_number(lister->json, "kind",
                      node->kind == KIND_SUITE ? SYMBOL_NAMESPACE : SYMBOL_FUNCTION);
}

// It must lie inside the node's range, which the row of a table that is made earlier does not.
static Range selection_of(const TestNode *node) {
    Range range = node->range;
    Range row = node->row;
    bool starts_inside =
        row.line > range.line || (row.line == range.line && row.column >= range.column);
    bool ends_inside = row.end_line < range.end_line ||
                       (row.end_line == range.end_line && row.end_column <= range.end_column);
    if (row.line && starts_inside && ends_inside) return row;
    range.end_line = range.line;
    range.end_column = range.column;
    range.utf16_end_column = range.utf16_column;
    return range;
}

static void write_tree(const Lister *lister, const char *key, TestList nodes) {
    json_open_array(lister->json, key);
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        open_symbol(lister, node);
        write_tree_range(lister->json, "range", node->range, lister->encoding);
        write_tree_range(lister->json, "selectionRange", selection_of(node), lister->encoding);
        if (node->children.count > 0) write_tree(lister, "children", node->children);
        json_close_object(lister->json);
    }
    json_close_array(lister->json);
}

static void write_flat(Lister *lister, TestList nodes, Str container) {
    for (size_t i = 0; i < nodes.count && lister->room > 0; i++) {
        const TestNode *node = nodes.items[i];
        Str titles = symbol_name(lister->scratch, node);
        if (container.len > 0)
            titles =
                str_format(lister->scratch, "%.*s > %.*s", STR_ARG(container), STR_ARG(titles));
        if (!lister->query || regex_test(lister->query, titles) == REGEX_MATCH) {
            lister->room--;
            open_symbol(lister, node);
            if (container.len > 0) json_write_string(lister->json, "containerName", container);
            json_open_object(lister->json, "location");
            json_write_string(lister->json, "uri", lister->uri);
            write_tree_range(lister->json, "range", node->range, lister->encoding);
            json_close_object(lister->json);
            json_close_object(lister->json);
        }
        write_flat(lister, node->children, titles);
    }
}

void handle_document_symbol(Request *request) {
    const Client *client = &server_of(request)->client;
    Lister lister = {request->result, request->arena, client->encoding, param_document(request),
                     .room = SIZE_MAX};
    const TestFile *file = documents_tests(request->server, request->arena, lister.uri);
    TestList tests = file ? file->tests : (TestList){0};
    if (client->has_symbol_trees) {
        write_tree(&lister, NULL, tests);
        return;
    }
    json_open_array(lister.json, NULL);
    write_flat(&lister, tests, S(""));
    json_close_array(lister.json);
}

static const Regex *compile_query(Arena *out, Str query) {
    StrBuf pattern = {.arena = out};
    strbuf_add_byte(&pattern, '^');
    while (query.len > 0) {
        strbuf_add(&pattern, S("(?=.*?"));
        regex_add_literal(&pattern, str_cut(&query, ' '));
        strbuf_add_byte(&pattern, ')');
    }
    return regex_compile(out, strbuf_str(&pattern), S("is")).regex;
}

static void answer_query(Server *server, JsonWriter *result, Arena *arena, Str query) {
    ScopedArena scratch = {0};
    Lister lister = {result, &scratch, server->client.encoding,
                     .query = compile_query(arena, query), .room = MOST_FOUND};
    TestFileList files = tree_files(server, arena);
    json_open_array(result, NULL);
    for (size_t i = 0; lister.query && i < files.count && lister.room > 0; i++) {
        lister.uri = folders_uri(server, &scratch, files.items[i]->path);
        write_flat(&lister, files.items[i]->tests, S(""));
        arena_reset(&scratch);
    }
    json_close_array(result);
}

void handle_workspace_symbol(Request *request) {
    Str query = param_string(request, request->params, "query");
    if (!request->code) tree_await_scan(request, answer_query, query);
}
