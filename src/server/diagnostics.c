#include "server/diagnostics.h"

#include "base/path.h"
#include "base/utf8.h"
#include "os/digest.h"
#include "os/text.h"
#include "run/names.h"
#include "server/documents.h"
#include "server/folders.h"
#include "server/text.h"
#include "server/wire.h"

#include <inttypes.h>

enum { LSP_ERROR = 1, LSP_WARNING = 2, MOST_TEXT = 4000, MOST_SHOWN = 500 };

typedef struct {
    size_t offset; // in the text of its MarkedFile
    Str message;
    Str related; // the items of a JSON array; empty for none
    bool is_stale;
} Finding;

// What one failure has left in one file.
typedef struct {
    Arena arena;
    Finding finding;
} Mark;

typedef struct {
    Str path;
    Str key;
} MarkPlace;

typedef Array(MarkPlace) MarkPlaceList;

// The marks that one slot of the record has made.
typedef struct {
    Arena arena;
    MarkPlaceList places;
} Owner;

typedef struct {
    Table marks;
    Arena text_arena;
    Str text;
    Arena uri_arena;
    Str run_uri;       // empty if no run of this server has spelled it
    Str published_uri; // empty while the client shows nothing
    uint64_t published_digest;
    bool is_touched;
    bool is_gone;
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

static void remove_file(Server *server, Arena *scratch, MarkedFile *file) {
    RecordList marks = table_records(scratch, &file->marks);
    for (size_t i = 0; i < marks.count; i++) remove_mark(file, marks.items[i]);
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
    Str text = now.text;
    file->is_gone = now.error.code != ERROR_NONE;
    if (file->is_gone || str_eq(text, file->text)) return;
    RecordList marks = table_records(scratch, &file->marks);
    DiffLineList diff = marks.count ? diff_lines(scratch, file->text, text) : (DiffLineList){0};
    for (size_t i = 0; i < marks.count; i++) {
        Finding *finding = &((Mark *)marks.items[i])->finding;
        finding->offset = text_change_follow(diff, text, finding->offset);
    }
    arena_reset(&file->text_arena);
    file->text = str_copy(&file->text_arena, text);
}

static Location place_in_file(Str path, const Verdict *verdict, const Failure *failure) {
    if (str_eq(failure->where.path, path) && failure->where.line) return failure->where;
    for (size_t i = 0; i < failure->stack.count; i++) {
        if (str_eq(failure->stack.items[i].where.path, path)) return failure->stack.items[i].where;
    }
    return (Location){path, verdict->line, 0};
}

static size_t offset_in(Str text, Location place) {
    TextPosition position = {place.line - (place.line > 0), place.column - (place.column > 0)};
    return text_skip_blanks(text, text_offset(text, position, ENCODING_UTF16));
}

static void add_cut(StrBuf *message, const char *label, Str text) {
    size_t end = utf8_floor(text, MOST_TEXT);
    strbuf_add_c(message, label);
    strbuf_add(message, str_slice(text, 0, end));
    if (end < text.len) strbuf_add(message, S("…"));
}

static StrBuf describe(Arena *out, const Failure *failure) {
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
    return message;
}

static bool is_own_code(Location where) {
    return path_is_absolute(where.path) && !path_is_installed(where.path);
}

// The innermost place in the project's own code.
static Location assertion_of(const Failure *failure) {
    for (size_t i = 0; i < failure->stack.count; i++) {
        if (is_own_code(failure->stack.items[i].where)) return failure->stack.items[i].where;
    }
    return failure->where;
}

static Str related_item(const Server *server, Arena *out, Location where, Str message) {
    Spelling spelling = {.server = server};
    Wire wire = lsp_wire(object_begin(out), out, &spelling);
    json_open_object(wire.json, "location");
    write_run_location(&wire, where);
    json_close_object(wire.json);
    json_write_string(wire.json, "message", message);
    return object_end(wire.json);
}

// A file as it is saved, and the way from there to the client's text.
typedef struct {
    uint64_t digest;
    Str text;
    DiffLineList diff; // empty if the two are the same
} SavedFile;

// One replacement of an owner's marks.
typedef struct {
    Server *server;
    Arena *scratch;
    const ShownVerdicts *shown;
    Str uri;
    Owner *owner;
    Map saved; // SavedFile, by path
    Map kept;  // the addresses of the marks
} Marker;

static const SavedFile *saved_file(Marker *marker, MarkedFile *file) {
    Arena *scratch = marker->scratch;
    Str path = table_key(file);
    SavedFile *saved = map_get(&marker->saved, path);
    if (saved) return saved;
    follow_text(marker->server, scratch, file);
    saved = map_add(scratch, &marker->saved, path, sizeof(SavedFile));
    saved->digest = file_digest(path, UINT64_MAX);
    saved->text = host_read_text(marker->server->system->host, scratch, path).text;
    if (!str_eq(saved->text, file->text))
        saved->diff = diff_lines(scratch, saved->text, file->text);
    return saved;
}

// Where the text that ran is gone, a failure keeps its distance from the start of its test.
static size_t offset_now(Marker *marker, MarkedFile *file, const Verdict *verdict, Location place) {
    const SavedFile *saved = saved_file(marker, file);
    const CatalogFile *tree = marker->shown->tree;
    const TestNode *node = tree ? map_get(&tree->nodes, verdict->id) : NULL;
    if (node && verdict->line && saved->digest != verdict->text) {
        int64_t line = (int64_t)place.line + node->range.line - verdict->line;
        place.line = line > 0 ? (uint32_t)line : 1;
        return offset_in(file->text, place);
    }
    size_t offset = offset_in(saved->text, place);
    return saved->diff.count ? text_change_follow(saved->diff, file->text, offset) : offset;
}

static Str address_of(Mark *const *mark) {
    return (Str){(const char *)mark, sizeof(Mark *)};
}

// Returns the mark if it is new. One that is there already keeps its place in the text.
static Mark *claim_mark(Marker *marker, MarkedFile *file, const Verdict *verdict, size_t index) {
    Arena *arena = &marker->owner->arena;
    Str key =
        str_format(arena, "%.*s\n%" PRId64 "\n%.*s\n%.*s\n%zu", STR_ARG(table_key(marker->owner)),
                   verdict->run, STR_ARG(verdict->id), STR_ARG(verdict->project), index);
    Mark *mark = table_get(&file->marks, key);
    bool is_new = !mark;
    if (is_new) mark = table_add(&file->marks, key, sizeof(Mark));
    mark->finding.is_stale = footings_are_stale(marker->shown->footings, verdict->run);
    (void)map_add(marker->scratch, &marker->kept, address_of(&mark), 1);
    array_push(arena, &marker->owner->places, (MarkPlace){str_copy(arena, table_key(file)), key});
    touch(marker->server, file);
    return is_new ? mark : NULL;
}

static void add_finding(Marker *marker, const Verdict *verdict, size_t index, Location place,
                        Str message, Str related) {
    MarkedFile *file = table_add(&marker->server->marked_files, place.path, sizeof(MarkedFile));
    if (str_eq(place.path, marker->shown->verdicts.path) && !str_eq(marker->uri, file->run_uri))
        set_uris(file, marker->uri, file->published_uri);
    (void)saved_file(marker, file);
    Mark *mark = claim_mark(marker, file, verdict, index);
    if (!mark) return;
    mark->finding.offset = offset_now(marker, file, verdict, place);
    mark->finding.message = str_copy(&mark->arena, message);
    mark->finding.related = str_copy(&mark->arena, related);
}

// Editors show these as links: to the failing line in another file, and to the attachments.
static Str related_information(const Marker *marker, const Verdict *verdict, Location where) {
    Arena *out = marker->scratch;
    StrList items = {0};
    if (path_is_absolute(where.path) && !str_eq(where.path, marker->shown->verdicts.path))
        array_push(out, &items, related_item(marker->server, out, where, S("It failed here.")));
    for (size_t i = 0; i < verdict->attachments.count; i++) {
        TestAttachment file = verdict->attachments.items[i];
        if (file.path.len == 0) continue;
        Str message = file.viewer.len
                          ? str_format(out, "%.*s: %.*s", STR_ARG(file.name), STR_ARG(file.viewer))
                          : file.name;
        array_push(out, &items,
                   related_item(marker->server, out, (Location){file.path, 1, 1}, message));
    }
    return str_join(out, items, S(","));
}

static void mark_failure(Marker *marker, const Verdict *verdict, const Failure *failure,
                         size_t index) {
    Arena *scratch = marker->scratch;
    Str path = marker->shown->verdicts.path;
    StrBuf message = describe(scratch, failure);
    add_cut(&message, "\n\nin ", str_join(scratch, verdict->titles, S(" > ")));
    if (failure->step.len > 0) add_cut(&message, " > ", failure->step);
    if (verdict->project.len > 0) strbuf_format(&message, " (%.*s)", STR_ARG(verdict->project));
    add_finding(marker, verdict, index, place_in_file(path, verdict, failure), strbuf_str(&message),
                related_information(marker, verdict, assertion_of(failure)));
}

// An error in a module is marked there too, in words that are the same for all its importers.
static void mark_error(Marker *marker, const Verdict *error, size_t index) {
    Arena *scratch = marker->scratch;
    Str path = marker->shown->verdicts.path;
    const Failure *failure = &error->failures.items[0];
    Location origin = failure->where;
    if (!is_own_code(origin) || str_eq(origin.path, path)) origin = assertion_of(failure);
    bool is_elsewhere = is_own_code(origin) && origin.line && !str_eq(origin.path, path);
    Str name = path_relative(scratch, marker->shown->root, is_elsewhere ? origin.path : path);
    StrBuf message = describe(scratch, failure);
    strbuf_format(&message, "\n\nin %.*s", STR_ARG(name));
    if (is_elsewhere) {
        strbuf_format(&message, ":%u", origin.line);
        add_finding(marker, error, index, origin, strbuf_str(&message), S(""));
    } else {
        for (size_t i = 0; i < error->titles.count; i++)
            add_cut(&message, " > ", error->titles.items[i]);
        if (error->project.len > 0) strbuf_format(&message, " (%.*s)", STR_ARG(error->project));
    }
    add_finding(marker, error, index, place_in_file(path, error, failure), strbuf_str(&message),
                related_information(marker, error, origin));
}

static void mark_test(Marker *marker, const Verdict *verdict) {
    if (verdict->status == STATUS_FAILED && verdict->failures.count == 0)
        mark_failure(marker, verdict, &(Failure){0}, 0);
    for (size_t i = 0; status_is_failure(verdict->status) && i < verdict->failures.count; i++) {
        const Failure *failure = &verdict->failures.items[i];
        // Tests that never ran because of one error would each repeat it.
        if (verdict->status == STATUS_FAILED ||
            (failure->where.path.len > 0 && marker->shown->verdicts.errors.count == 0))
            mark_failure(marker, verdict, failure, i);
    }
}

void diagnostics_replace(Server *server, Arena *scratch, Str owner, const ShownVerdicts *shown,
                         Str uri) {
    Marker marker = {server, scratch, shown, uri,
                     .owner = table_add(&server->mark_owners, owner, sizeof(Owner))};
    Owner before = *marker.owner;
    *marker.owner = (Owner){0};
    const FileVerdicts *verdicts = &shown->verdicts;
    for (size_t i = 0; i < verdicts->errors.count; i++) {
        if (verdicts->errors.items[i].failures.count > 0)
            mark_error(&marker, &verdicts->errors.items[i], i);
    }
    for (size_t i = 0; i < verdicts->tests.count; i++)
        mark_test(&marker, &verdicts->tests.items[i]);
    for (size_t i = 0; i < shown->problems.count; i++) {
        const Verdict *problem = &shown->problems.items[i];
        const Failure *failure = &problem->failures.items[0];
        StrBuf message = describe(scratch, failure);
        if (is_own_code(failure->where) && failure->where.line)
            add_finding(&marker, problem, i, failure->where, strbuf_str(&message), S(""));
    }
    for (size_t i = 0; i < before.places.count; i++) {
        MarkedFile *file = table_get(&server->marked_files, before.places.items[i].path);
        Mark *mark = table_get(&file->marks, before.places.items[i].key);
        if (!mark || map_get(&marker.kept, address_of(&mark))) continue;
        remove_mark(file, mark);
        touch(server, file);
    }
    arena_free(&before.arena);
    if (marker.owner->places.count > 0) return;
    arena_free(&marker.owner->arena);
    table_remove(&server->mark_owners, marker.owner);
}

typedef Array(Finding) FindingList;

static int compare_findings(const void *a, const void *b) {
    const Finding *left = a;
    const Finding *right = b;
    if (left->offset != right->offset) return left->offset < right->offset ? -1 : 1;
    int order = str_compare(left->message, right->message);
    return order ? order : left->is_stale - right->is_stale;
}

// Of findings that differ only in their staleness, a fresh one is shown.
static FindingList visible_findings(const Server *server, Arena *out, const MarkedFile *file) {
    FindingList all = {0};
    if (!server->settings.has_diagnostics || file->is_gone) return all;
    RecordList marks = table_records(out, &file->marks);
    for (size_t i = 0; i < marks.count; i++)
        array_push(out, &all, ((Mark *)marks.items[i])->finding);
    array_sort(all, compare_findings);
    FindingList findings = {0};
    for (size_t i = 0; i < all.count && findings.count < MOST_SHOWN; i++) {
        if (i == 0 || all.items[i].offset != all.items[i - 1].offset ||
            !str_eq(all.items[i].message, all.items[i - 1].message))
            array_push(out, &findings, all.items[i]);
    }
    return findings;
}

static void write_finding(JsonWriter *json, Str text, const Client *client, Finding finding) {
    Encoding encoding = client->encoding;
    json_open_object(json, NULL);
    write_range(json, "range", text_position(text, finding.offset, encoding),
                text_position(text, text_line_end(text, finding.offset), encoding));
    json_write_number(json, "severity", finding.is_stale ? LSP_WARNING : LSP_ERROR);
    json_write_string(json, "source", S("jtr"));
    json_write_string(
        json, "message",
        str_concat(json->out->arena, finding.is_stale ? S("(stale) ") : S(""), finding.message));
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
    file->is_touched = false;
    const OpenDocument *document = documents_find(server, table_key(file));
    Str uri = document ? document->uri : file->run_uri;
    if (uri.len == 0) uri = folders_uri(server, scratch, table_key(file));
    if (findings.count == 0) uri = S("");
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
    RecordList owners = table_records(&scratch, &server->mark_owners);
    for (size_t i = 0; i < owners.count; i++) arena_free(&((Owner *)owners.items[i])->arena);
    table_free(&server->mark_owners);
}
