#include "server/tree.h"

#include "server/documents.h"
#include "server/folders.h"
#include "server/wire.h"
#include "tree/test_index.h"

#include <stdlib.h>

enum { PIECE_SIZE = 128 << 10, PIECES_AT_ONCE = 8 };

// What the client holds for a file.
typedef struct {
    uint64_t digest;
    char uri[];
} SentFile;

typedef struct {
    Server *server;
    Deferred *request;
    ScanAnswer answer;
    size_t argument_length;
    char argument[];
} Waiter;

void tree_touch(Server *server, Str path) {
    if (!server->has_tree_subscriber) return;
    table_add_key(&server->unsent_files, path);
    server_flush_soon(server);
}

void tree_show_scan(Server *server) {
    if (!server->scan_progress.token[0] && table_count(&server->folders) > 0)
        progress_begin(server, &server->scan_progress,
                       (ProgressOptions){.title = "Finding tests", .is_unasked = true});
    server_flush_soon(server);
}

static int compare_files(const void *a, const void *b) {
    return str_compare((*(const TestFile *const *)a)->path, (*(const TestFile *const *)b)->path);
}

TestFileList tree_files(const Server *server, Arena *out) {
    ServerFolderList folders = folders_list(server, out, true);
    TestFileList all = {0};
    for (size_t i = 0; i < folders.count; i++) {
        TestFileList files = live_index_files(out, folders.items[i]->index);
        array_append(out, &all, files);
    }
    if (all.count > 1) qsort((void *)all.items, all.count, sizeof(TestFile *), compare_files);
    return all;
}

typedef struct {
    Arena arena;
    Arena scratch;
    StrList changed; // as JSON
    StrList removed;
    size_t size;
} Piece;

static void add_to_piece(Piece *piece, StrList *list, Str text) {
    array_push(&piece->arena, list, str_copy(&piece->arena, text));
    piece->size += text.len;
}

static void add_difference(Server *server, Piece *piece, Str path) {
    const TestFile *file = folders_tests(server, path);
    Str uri = file ? folders_uri(server, &piece->scratch, path) : S("");
    StrBuf text = {.arena = &piece->scratch};
    if (file) write_test_file(server, &(JsonWriter){.out = &text}, &piece->scratch, file, uri);
    uint64_t digest = str_hash(strbuf_str(&text));
    SentFile *sent = table_get(&server->sent_files, path);
    if (sent && file && sent->digest == digest) return;
    if (sent && !str_is(uri, sent->uri)) add_to_piece(piece, &piece->removed, str_from(sent->uri));
    if (sent) table_remove(&server->sent_files, sent);
    if (!file) return;
    add_to_piece(piece, &piece->changed, strbuf_str(&text));
    sent = table_add(&server->sent_files, path, sizeof(SentFile) + uri.len + 1);
    sent->digest = digest;
    memcpy(sent->uri, uri.ptr, uri.len);
}

static void send_piece(Server *server, Piece *piece) {
    JsonWriter *json = object_begin(&piece->arena);
    json_open_array(json, "changed");
    for (size_t i = 0; i < piece->changed.count; i++)
        json_write_raw(json, NULL, piece->changed.items[i]);
    json_close_array(json);
    json_write_strings(json, "removed", piece->removed);
    if (piece->size > 0) rpc_notify(&server->rpc, "jtr/treeChanged", object_end(json));
    arena_free(&piece->arena);
    arena_free(&piece->scratch);
}

static void send_differences(Server *server, Arena *scratch) {
    RecordList unsent = table_records(scratch, &server->unsent_files);
    size_t next = 0;
    for (int i = 0; i < PIECES_AT_ONCE && next < unsent.count && !server_is_congested(server);
         i++) {
        Piece piece = {0};
        for (; next < unsent.count && piece.size < PIECE_SIZE; next++) {
            add_difference(server, &piece, table_key(unsent.items[next]));
            table_remove(&server->unsent_files, unsent.items[next]);
            arena_reset(&piece.scratch);
        }
        send_piece(server, &piece);
    }
    if (next < unsent.count) server_flush_soon(server);
}

static void answer_waiter(Server *server, Arena *scratch, Waiter *waiter) {
    StrBuf result = {.arena = scratch};
    waiter->answer(server, &(JsonWriter){.out = &result}, scratch,
                   (Str){waiter->argument, waiter->argument_length});
    deferred_answer(waiter->request, strbuf_str(&result));
    table_remove(&server->scan_waiters, waiter);
}

void tree_flush(Server *server, Arena *scratch) {
    send_differences(server, scratch);
    if (table_count(&server->unsent_files) > 0 || !folders_are_settled(server, scratch)) return;
    progress_end(server, &server->scan_progress, S(""));
    RecordList waiters = table_records(scratch, &server->scan_waiters);
    for (size_t i = 0; i < waiters.count; i++) answer_waiter(server, scratch, waiters.items[i]);
}

static void cancel_waiter(void *context) {
    Waiter *waiter = context;
    deferred_cancelled(waiter->request);
    table_remove(&waiter->server->scan_waiters, waiter);
}

void tree_await_scan(Request *request, ScanAnswer answer, Str argument) {
    Server *server = request->server;
    Waiter *waiter = table_add(&server->scan_waiters, request->id, sizeof(Waiter) + argument.len);
    *waiter = (Waiter){server, request_defer(request, cancel_waiter, waiter), answer, argument.len};
    if (argument.len > 0) memcpy(waiter->argument, argument.ptr, argument.len);
    ServerFolderList folders = folders_list(server, request->arena, true);
    for (size_t i = 0; i < folders.count; i++) live_index_hurry(folders.items[i]->index);
    server_flush_soon(server);
}

static void answer_tree(Server *server, JsonWriter *result, Arena *scratch, Str argument) {
    (void)scratch;
    (void)argument;
    json_open_object(result, NULL);
    json_write_number(result, "files", (double)table_count(&server->sent_files));
    json_close_object(result);
}

void handle_tree(Request *request) {
    Server *server = request->server;
    Arena *scratch = request->arena;
    bool refreshes =
        json_is_true(param_optional(request, request->params, "refresh", JSON_BOOLEAN));
    if (request->code) return;
    server->has_tree_subscriber = true;
    RecordList sent = table_records(scratch, &server->sent_files);
    for (size_t i = 0; i < sent.count; i++) ((SentFile *)sent.items[i])->digest = 0;
    TestFileList files = tree_files(server, scratch);
    for (size_t i = 0; i < files.count; i++) tree_touch(server, files.items[i]->path);
    ServerFolderList folders = folders_list(server, scratch, true);
    for (size_t i = 0; refreshes && i < folders.count; i++)
        live_index_refresh(folders.items[i]->index);
    if (refreshes) tree_show_scan(server);
    tree_await_scan(request, answer_tree, S(""));
}

void handle_file(Request *request) {
    Str uri = param_string(request, request->params, "uri");
    const TestFile *file = documents_tests(request->server, request->arena, uri);
    if (file) write_test_file(request->server, request->result, request->arena, file, uri);
}

void handle_tests_at(Request *request) {
    Str uri = param_string(request, request->params, "uri");
    TextPosition position = param_position(request, request->params, "position");
    if (request->code) return;
    const TestFile *file = documents_tests(request->server, request->arena, uri);
    TestList nodes = file ? tests_at_line(request->arena, file, position.line + 1) : (TestList){0};
    Spelling spelling = {.server = request->server};
    Wire wire = lsp_wire(request->result, request->arena, &spelling);
    json_open_array(wire.json, NULL);
    for (size_t i = 0; i < nodes.count; i++) {
        json_open_object(wire.json, NULL);
        wire_node_members(&wire, nodes.items[i]);
        json_close_object(wire.json);
    }
    json_close_array(wire.json);
}
