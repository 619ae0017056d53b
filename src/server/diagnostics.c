#include "server/diagnostics.h"

#include "base/path.h"
#include "base/utf8.h"
#include "os/text.h"
#include "run/names.h"
#include "server/documents.h"
#include "server/folders.h"
#include "server/text.h"
#include "tree/catalog.h"

enum { LSP_ERROR = 1, MOST_TEXT = 4000, MOST_MARKS = 500, MOST_FINDINGS = 20 };

typedef struct {
    size_t offset; // in the text of its MarkedFile
    Str message;
    Str related; // as JSON; empty for none
} Finding;

// What one test left in one project; or, with an empty key, the file outside its tests.
typedef struct {
    Arena arena;
    size_t run;
    Str listed_id; // empty if it was not in the tree
    Array(Finding) findings;
} Mark;

typedef struct {
    Table marks;
    Arena text_arena;
    Str text;
    Arena uri_arena;
    Str run_uri;
    Str published_uri; // empty while the client shows nothing
    uint64_t published_digest;
    bool is_touched;
} MarkedFile;

static void touch(Server *server, MarkedFile *file) {
    file->is_touched = true;
    server_flush_soon(server);
}

void diagnostics_touch(Server *server, Str path) {
    MarkedFile *file = table_get(&server->marked_files, path);
    if (file) touch(server, file);
}

void diagnostics_touch_all(Server *server, Arena *scratch) {
    RecordList files = table_records(scratch, &server->marked_files);
    for (size_t i = 0; i < files.count; i++) touch(server, files.items[i]);
}

static void remove_mark(MarkedFile *file, Mark *mark) {
    arena_free(&mark->arena);
    table_remove(&file->marks, mark);
}

static void remove_marks_before(MarkedFile *file, Arena *scratch, size_t run) {
    RecordList marks = table_records(scratch, &file->marks);
    for (size_t i = 0; i < marks.count; i++) {
        if (((Mark *)marks.items[i])->run < run) remove_mark(file, marks.items[i]);
    }
}

static void remove_file(Server *server, Arena *scratch, MarkedFile *file) {
    remove_marks_before(file, scratch, SIZE_MAX);
    table_free(&file->marks);
    arena_free(&file->text_arena);
    arena_free(&file->uri_arena);
    table_remove(&server->marked_files, file);
}

static void set_uris(MarkedFile *file, Str run_uri, Str published_uri) {
    Arena old = file->uri_arena;
    file->uri_arena = (Arena){0};
    file->run_uri = str_copy(&file->uri_arena, run_uri);
    file->published_uri = str_copy(&file->uri_arena, published_uri);
    arena_free(&old);
}

// Moves the findings to the text as the client has it now.
static void follow_text(Server *server, Arena *scratch, MarkedFile *file) {
    const Host *host = overlay_host(server->overlay);
    FileResult now = host_read_text(host, scratch, table_key(file));
    if (now.error.code) remove_marks_before(file, scratch, SIZE_MAX);
    Str text = now.text;
    if (str_eq(text, file->text)) return;
    RecordList marks = table_records(scratch, &file->marks);
    DiffLineList diff = marks.count ? diff_lines(scratch, file->text, text) : (DiffLineList){0};
    for (size_t i = 0; i < marks.count; i++) {
        Mark *mark = marks.items[i];
        for (size_t j = 0; j < mark->findings.count; j++) {
            Finding *finding = &mark->findings.items[j];
            finding->offset = text_change_follow(diff, text, finding->offset);
        }
    }
    arena_reset(&file->text_arena);
    file->text = str_copy(&file->text_arena, text);
}

static Location place_in_file(const Event *event, const Failure *failure) {
    if (str_eq(failure->where.path, event->path) && failure->where.line) return failure->where;
    for (size_t i = 0; i < failure->stack.count; i++) {
        if (str_eq(failure->stack.items[i].where.path, event->path))
            return failure->stack.items[i].where;
    }
    return (Location){event->path, event->line, 0};
}

static size_t offset_now(const MarkedFile *file, Arena *scratch, const RunFile *source,
                         Location place) {
    Str saved = source->text;
    if (!saved.ptr)
        saved = host_read_text(source->spelling->server->system->host, scratch, source->path).text;
    TextPosition position = {place.line - (place.line > 0), place.column - (place.column > 0)};
    size_t offset = text_skip_blanks(saved, text_offset(saved, position, ENCODING_UTF16));
    if (str_eq(saved, file->text)) return offset;
    return text_change_follow(diff_lines(scratch, saved, file->text), file->text, offset);
}

static void add_cut(StrBuf *message, const char *label, Str text) {
    size_t end = utf8_floor(text, MOST_TEXT);
    strbuf_add_c(message, label);
    strbuf_add(message, str_slice(text, 0, end));
    if (end < text.len) strbuf_add(message, S("…"));
}

static Str describe(Arena *out, const Event *event, const Failure *failure) {
    StrBuf message = {.arena = out};
    add_cut(&message, "", str_trim(failure->message));
    if (message.len == 0) strbuf_add(&message, S("The test failed."));
    // Many messages have the values already, under some label of their own.
    Str said = strbuf_str(&message);
    if (failure->has_values &&
        !(str_contains(said, S("xpected:")) && str_contains(said, failure->expected) &&
          str_contains(said, failure->actual))) {
        add_cut(&message, "\n\nExpected: ", failure->expected);
        add_cut(&message, "\nActual: ", failure->actual);
    }
    if (event->titles.count > 0)
        add_cut(&message, "\n\nin ", str_join(out, event->titles, S(" > ")));
    if (event->project.len > 0) strbuf_format(&message, " (%.*s)", STR_ARG(event->project));
    return strbuf_str(&message);
}

// The innermost place in the project's own code.
static Location assertion_of(const Failure *failure) {
    for (size_t i = 0; i < failure->stack.count; i++) {
        Location where = failure->stack.items[i].where;
        if (path_is_absolute(where.path) && !str_contains(where.path, S("/node_modules/")))
            return where;
    }
    return failure->where;
}

static Str related_information(Arena *out, const RunFile *source, Location where) {
    if (!path_is_absolute(where.path) || str_eq(where.path, source->path)) return S("");
    Wire wire = lsp_wire(object_begin(out), out, source->spelling);
    json_open_object(wire.json, "location");
    write_run_location(&wire, where);
    json_close_object(wire.json);
    json_write_string(wire.json, "message", S("It failed here."));
    return object_end(wire.json);
}

static void add_finding(Server *server, Arena *scratch, const RunFile *source, const Event *event,
                        const Failure *failure, Str key, bool is_listed) {
    MarkedFile *file = table_add(&server->marked_files, source->path, sizeof(MarkedFile));
    if (table_count(&file->marks) >= MOST_MARKS) return;
    follow_text(server, scratch, file);
    set_uris(file, spelling_uri(source->spelling, scratch, source->path), file->published_uri);
    Mark *mark = table_add(&file->marks, key, sizeof(Mark));
    if (mark->findings.count >= MOST_FINDINGS) return;
    mark->run = source->run;
    if (is_listed) mark->listed_id = str_copy(&mark->arena, event->id);
    Finding finding = {
        offset_now(file, scratch, source, place_in_file(event, failure)),
        str_copy(&mark->arena, describe(scratch, event, failure)),
        str_copy(&mark->arena, related_information(scratch, source, assertion_of(failure)))};
    array_push(&mark->arena, &mark->findings, finding);
    touch(server, file);
}

static void drop_older_mark(Server *server, const RunFile *source, Str key) {
    MarkedFile *file = table_get(&server->marked_files, source->path);
    Mark *mark = file ? table_get(&file->marks, key) : NULL;
    if (!mark || mark->run == source->run) return;
    remove_mark(file, mark);
    touch(server, file);
}

// Tests that never ran because of one error would each repeat it.
static bool is_worth_marking(const Server *server, const Event *event, const Failure *failure) {
    if (event->status != STATUS_ERRORED) return true;
    const MarkedFile *file = table_get(&server->marked_files, event->path);
    return failure->where.path.len > 0 && !(file && table_get(&file->marks, S("")));
}

void diagnostics_take_event(Server *server, Arena *scratch, const RunFile *file, const Event *event,
                            bool is_listed) {
    bool is_verdict = event->kind == EVENT_RESULT && event->status != STATUS_CANCELLED;
    if (!is_verdict && event->kind != EVENT_ERROR) return;
    drop_older_mark(server, file, S(""));
    if (!is_verdict) {
        Failure failure = event->failures.count > 0 ? event->failures.items[0] : (Failure){0};
        failure.message = event->text;
        add_finding(server, scratch, file, event, &failure, S(""), false);
        return;
    }
    Str key = str_format(scratch, "%.*s\n%.*s", STR_ARG(event->id), STR_ARG(event->project));
    drop_older_mark(server, file, key);
    if (event->status == STATUS_FAILED && event->failures.count == 0)
        add_finding(server, scratch, file, event, &(Failure){0}, key, is_listed);
    for (size_t i = 0; status_is_failure(event->status) && i < event->failures.count; i++) {
        if (is_worth_marking(server, event, &event->failures.items[i]))
            add_finding(server, scratch, file, event, &event->failures.items[i], key, is_listed);
    }
}

void diagnostics_drop_older(Server *server, Arena *scratch, const RunFile *file) {
    MarkedFile *marked = table_get(&server->marked_files, file->path);
    if (!marked) return;
    remove_marks_before(marked, scratch, file->run);
    touch(server, marked);
}

void diagnostics_drop_homeless(Server *server, Arena *scratch) {
    RecordList files = table_records(scratch, &server->marked_files);
    for (size_t i = 0; i < files.count; i++) {
        Str path = table_key(files.items[i]);
        if (!folders_around(server, path) && !documents_find(server, path))
            remove_marks_before(files.items[i], scratch, SIZE_MAX);
        touch(server, files.items[i]);
    }
}

typedef Array(Finding) FindingList;

static int compare_findings(const void *a, const void *b) {
    const Finding *left = a;
    const Finding *right = b;
    if (left->offset != right->offset) return left->offset < right->offset ? -1 : 1;
    return str_compare(left->message, right->message);
}

// A test that is missing from the tree keeps its mark unseen, as it may only be half retyped.
static FindingList visible_findings(const Server *server, Arena *out, const MarkedFile *file) {
    FindingList findings = {0};
    if (!server->settings.has_diagnostics) return findings;
    // Read now, because the tree can be behind the run.
    const ServerFolder *home = folders_known_home(server, table_key(file));
    const TestFile *tests = home ? live_index_read(home->index, table_key(file)) : NULL;
    Catalog catalog = catalog_new(out, (TestFileList){&tests, tests ? 1 : 0, 1});
    RecordList marks = table_records(out, &file->marks);
    for (size_t i = 0; i < marks.count; i++) {
        const Mark *mark = marks.items[i];
        if (home && mark->listed_id.len > 0 &&
            !catalog_node(&catalog, table_key(file), mark->listed_id))
            continue;
        array_append(out, &findings, mark->findings);
    }
    array_sort(findings, compare_findings);
    return findings;
}

static void write_finding(JsonWriter *json, Str text, const Client *client, Finding finding) {
    Encoding encoding = client->encoding;
    json_open_object(json, NULL);
    write_range(json, "range", text_position(text, finding.offset, encoding),
                text_position(text, text_line_end(text, finding.offset), encoding));
    json_write_number(json, "severity", LSP_ERROR);
    json_write_string(json, "source", S("jtr"));
    json_write_string(json, "message", finding.message);
    if (finding.related.len > 0 && client->shows_related_information) {
        json_open_array(json, "relatedInformation");
        json_write_raw(json, NULL, finding.related);
        json_close_array(json);
    }
    json_close_object(json);
}

static Str params_for(const Server *server, Arena *out, Str uri, const OpenDocument *document,
                      Str text, FindingList findings) {
    JsonWriter *json = object_begin(out);
    json_write_string(json, "uri", uri);
    // Such a client drops what is for another version, so each edit has them sent again.
    if (document && document->has_version && server->client.checks_diagnostic_versions)
        json_write_number(json, "version", document->version);
    json_open_array(json, "diagnostics");
    for (size_t i = 0; i < findings.count; i++)
        write_finding(json, text, &server->client, findings.items[i]);
    json_close_array(json);
    return object_end(json);
}

static void publish(Server *server, Arena *scratch, MarkedFile *file) {
    static const char method[] = "textDocument/publishDiagnostics";
    follow_text(server, scratch, file);
    FindingList findings = visible_findings(server, scratch, file);
    file->is_touched = false; // only now, as reading the file touches it
    const OpenDocument *document = documents_find(server, table_key(file));
    Str uri = findings.count == 0 ? S("") : document ? document->uri : file->run_uri;
    if (file->published_uri.len > 0 && !str_eq(uri, file->published_uri))
        rpc_notify(&server->rpc, method,
                   params_for(server, scratch, file->published_uri, NULL, S(""), (FindingList){0}));
    Str params = params_for(server, scratch, uri, document, file->text, findings);
    if (findings.count > 0 && str_hash(params) != file->published_digest)
        rpc_notify(&server->rpc, method, params);
    file->published_digest = str_hash(params);
    set_uris(file, file->run_uri, uri);
    if (table_count(&file->marks) == 0) remove_file(server, scratch, file);
}

void diagnostics_flush(Server *server, Arena *scratch) {
    RecordList files = table_records(scratch, &server->marked_files);
    for (size_t i = 0; i < files.count && !server_is_congested(server); i++) {
        MarkedFile *file = files.items[i];
        ScopedArena own = {0};
        if (file->is_touched) publish(server, &own, file);
    }
}

void diagnostics_free(Server *server) {
    ScopedArena scratch = {0};
    RecordList files = table_records(&scratch, &server->marked_files);
    for (size_t i = 0; i < files.count; i++) remove_file(server, &scratch, files.items[i]);
    table_free(&server->marked_files);
}
