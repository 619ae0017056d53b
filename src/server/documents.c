#include "server/documents.h"

#include "server/changes.h"
#include "server/diagnostics.h"
#include "server/folders.h"
#include "server/stored_coverage.h"
#include "server/uri.h"
#include "server/verdicts.h"
#include "server/watching.h"

// One other than `except` that is open for the path, the one in the overlay if there is one.
static OpenDocument *find_twin(const Server *server, Str path, const OpenDocument *except) {
    ScopedArena scratch = {0};
    RecordList all = table_records(&scratch, &server->documents);
    OpenDocument *found = NULL;
    for (size_t i = 0; i < all.count; i++) {
        OpenDocument *document = all.items[i];
        if (document == except || !str_eq(document->path, path)) continue;
        if (!found || document->is_in_overlay) found = document;
    }
    return found;
}

const OpenDocument *documents_find(const Server *server, Str path) {
    return find_twin(server, path, NULL);
}

static void set_overlay(Server *server, Arena *scratch, Str path, Str text) {
    overlay_set(server->overlay, path, text);
    changes_in_buffer(server, scratch, path);
    diagnostics_touch(server, path);
    stored_coverage_touch(server, path);
    verdicts_touch_input(server, path);
}

static void put_in_overlay(Server *server, Arena *scratch, OpenDocument *document) {
    OpenDocument *twin =
        document->is_in_overlay ? NULL : find_twin(server, document->path, document);
    if (twin) twin->is_in_overlay = false;
    document->is_in_overlay = true;
    set_overlay(server, scratch, document->path, document->text);
}

static OpenDocument *document_at(const Server *server, Arena *scratch, Str uri) {
    return table_get(&server->documents, uri_to_path(scratch, uri));
}

const TestFile *documents_tests(Server *server, Arena *scratch, Str uri) {
    OpenDocument *document = document_at(server, scratch, uri);
    Str path = document ? document->path : real_path_of_uri(server, scratch, uri);
    if (path.len == 0) return NULL;
    LiveIndex *index = folders_home(server, scratch, path)->index;
    const TestFile *file = live_index_read(index, path);
    // Swapping a helper's text would have the client ask for all lenses again, without end.
    if (!file || !document || document->is_in_overlay) return file;
    put_in_overlay(server, scratch, document);
    return live_index_read(index, path);
}

Str param_document(Request *request) {
    return param_string(
        request, param_required(request, request->params, "textDocument", JSON_OBJECT), "uri");
}

static void replace(OpenDocument *document, size_t start, size_t end, Str inserted) {
    Str parts[] = {str_slice(document->text, 0, start), inserted, str_skip(document->text, end)};
    Arena fresh = {0};
    document->text = str_join(&fresh, (StrList){parts, COUNT_OF(parts), 0}, S(""));
    arena_free(&document->text_arena);
    document->text_arena = fresh;
}

static void remove_document(Server *server, OpenDocument *document) {
    arena_free(&document->text_arena);
    arena_free(&document->arena);
    table_remove(&server->documents, document);
}

static void close_document(Server *server, Arena *scratch, OpenDocument *document) {
    Str path = str_copy(scratch, document->path);
    remove_document(server, document);
    OpenDocument *twin = find_twin(server, path, NULL);
    if (twin) {
        put_in_overlay(server, scratch, twin);
        return;
    }
    set_overlay(server, scratch, path, (Str){0});
    live_index_set_open(folders_home(server, scratch, path)->index, path, false);
}

static void take_version(OpenDocument *document, const Request *request) {
    const Json *version = json_at(request->params, "textDocument.version");
    document->has_version = version && version->kind == JSON_NUMBER;
    document->version = json_number(version, 0);
}

void handle_did_open(Request *request) {
    Server *server = request->server;
    Arena *scratch = request->arena;
    Str uri = param_document(request);
    Str text = param_string(request, json_get(request->params, "textDocument"), "text");
    Str name = uri_to_path(scratch, uri);
    if (request->code || name.len == 0) return;
    OpenDocument *document = table_get(&server->documents, name);
    if (document) close_document(server, scratch, document);
    document = table_add(&server->documents, name, sizeof(OpenDocument));
    document->uri = str_copy(&document->arena, uri);
    document->path = str_copy(&document->arena, real_path_of_uri(server, scratch, uri));
    replace(document, 0, 0, text);
    take_version(document, request);
    live_index_set_open(folders_home(server, scratch, document->path)->index, document->path, true);
    put_in_overlay(server, scratch, document);
}

typedef struct {
    TextPosition start;
    TextPosition end;
    Str text;
} RangeEdit;

// A change without a range replaces the whole text.
static RangeEdit read_edit(Request *request, const Json *change) {
    const Json *range = param_optional(request, change, "range", JSON_OBJECT);
    RangeEdit edit = {.end.line = UINT32_MAX, .text = param_string(request, change, "text")};
    if (!range) return edit;
    edit.start = param_position(request, range, "start");
    edit.end = param_position(request, range, "end");
    return edit;
}

static void apply_edit(OpenDocument *document, RangeEdit edit, Encoding encoding) {
    size_t start = text_offset(document->text, edit.start, encoding);
    size_t end = text_offset(document->text, edit.end, encoding);
    replace(document, start < end ? start : end, start < end ? end : start, edit.text);
}

void handle_did_change(Request *request) {
    Server *server = request->server;
    Str uri = param_document(request);
    const Json *changes = param_required(request, request->params, "contentChanges", JSON_ARRAY);
    Array(RangeEdit) edits = {0};
    for (size_t i = 0; changes && i < changes->count; i++)
        array_push(request->arena, &edits, read_edit(request, &changes->items[i]));
    OpenDocument *document = document_at(server, request->arena, uri);
    if (request->code || !document) return;
    for (size_t i = 0; i < edits.count; i++)
        apply_edit(document, edits.items[i], server->client.encoding);
    take_version(document, request);
    put_in_overlay(server, request->arena, document);
}

void handle_did_save(Request *request) {
    watching_saved(request->server,
                   real_path_of_uri(request->server, request->arena, param_document(request)));
    changes_on_disk(request->server, request->arena, param_document(request));
}

void handle_did_close(Request *request) {
    OpenDocument *document = document_at(request->server, request->arena, param_document(request));
    if (document) close_document(request->server, request->arena, document);
}

void documents_free(Server *server) {
    ScopedArena scratch = {0};
    RecordList all = table_records(&scratch, &server->documents);
    for (size_t i = 0; i < all.count; i++) remove_document(server, all.items[i]);
    table_free(&server->documents);
}
