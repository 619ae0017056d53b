#include "server/runs.h"

#include "base/path.h"
#include "base/utf8.h"
#include "os/text.h"
#include "server/documents.h"
#include "server/folders.h"
#include "server/run_calls.h"
#include "server/run_coverage.h"
#include "server/run_feed.h"
#include "server/selection.h"
#include "server/stored_coverage.h"
#include "server/verdicts.h"

enum { MOST_SHOWN_ERROR = 600 };

typedef struct {
    Server *server;
    Arena arena;
    Arena scratch;
    EngineRun *run;
    Deferred *request; // NULL for a command
    Map uris;
    RunFeed feed;
    Progress progress;
    Map queued;      // the paths, as a set
    RunCalls *calls; // NULL until some have come, and once the coverage is reported
    RunTotals totals;
    size_t settled;
    size_t reported; // as progress
    Str first_error;
    Str covered;      // a few words on the coverage
    bool tells_user;  // how it went
    bool skips_edits; // a picked file has unsaved changes
} ServerRun;

static void tell_user(ServerRun *run, const Event *end, Str summary) {
    const size_t *counts = run->totals.by_status;
    bool is_bad = run->totals.errors + counts[STATUS_FAILED] + counts[STATUS_ERRORED] > 0;
    Str text =
        str_format(&run->scratch, "%.*s (%.1f s)%s%.*s", STR_ARG(summary), end->duration_ms / 1000,
                   run->first_error.len > 0 ? ": " : "", STR_ARG(run->first_error));
    if (run->settled == 0 && run->first_error.len > 0) text = run->first_error;
    const RunPlan *plan = &run->run->plan;
    if (!is_bad && plan->catalog.files.count == 0 && plan->emptiness.message.len)
        text = plan->emptiness.message;
    if (run->skips_edits)
        text = str_concat(&run->scratch, text, S(" Unsaved changes do not run, so save first."));
    lsp_show(run->server, is_bad ? MESSAGE_ERROR : MESSAGE_INFO, text);
}

static bool note_unsaved(ServerRun *run, Str path) {
    if (!documents_find(run->server, path)) return false;
    bool differs =
        !str_eq(host_read_text(run->server->system->host, &run->scratch, path).text,
                host_read_text(overlay_host(run->server->overlay), &run->scratch, path).text);
    run->skips_edits |= differs;
    return differs;
}

// A lens can name a test that the saved file does not have yet.
static void note_unsaved_picks(ServerRun *run, const Scope *scope, const Selection *selection) {
    for (size_t i = 0; selection->files.count == 0 && i < scope->picks.count && !run->skips_edits;
         i++)
        (void)note_unsaved(run, scope->picks.items[i].path);
}

static void finish(ServerRun *run, const Event *end) {
    Server *server = run->server;
    const EngineRun *ended = run->run;
    for (size_t i = 0; i < ended->plan.scopes.count; i++)
        note_unsaved_picks(run, &ended->request.scopes.items[i],
                           &ended->plan.scopes.items[i]->selection);
    for (size_t i = 0; i < ended->request.related.count; i++)
        (void)note_unsaved(run, ended->request.related.items[i].path);
    if (ended->request.options.coverage) stored_coverage_reload(server);
    run_calls_delete(run->calls);
    folders_follow_observations(server);
    run_feed_flush(&run->feed);
    Str summary =
        str_concat(&run->scratch, totals_summary(&run->scratch, &run->totals), run->covered);
    progress_end(server, &run->progress, summary);
    if (run->request)
        deferred_answer(run->request, run_feed_json(&run->feed, &run->scratch, end));
    else if (run->tells_user && !(ended->order && ended->is_cancelled) &&
             server->phase == PHASE_SERVING)
        tell_user(run, end, summary);
    arena_free(&run->scratch);
    arena_free(&run->arena);
    table_remove(&server->runs, run);
}

static void note_file(ServerRun *run, Str path) {
    if (map_get(&run->queued, path)) return;
    map_add_key(&run->arena, &run->queued, str_copy(&run->arena, path));
    if (!note_unsaved(run, path)) return;
    Str text =
        str_format(&run->scratch, "%.*s has unsaved changes. The saved file runs.", STR_ARG(path));
    run_feed_add(&run->feed, &run->scratch,
                 &(Event){.kind = EVENT_NOTICE, .path = path, .text = text}, NULL);
}

// A message box has no place in the code, so its text names the file.
static Str describe_error(ServerRun *run, const Event *error) {
    Str text = str_slice(error->text, 0, utf8_floor(error->text, MOST_SHOWN_ERROR));
    Str path = error->path;
    Str rest = text;
    if (!path_is_absolute(path) || str_contains(str_cut(&rest, '\n'), path_name(path)))
        return str_copy(&run->arena, text);
    const ServerFolder *folder = folders_around(run->server, path);
    if (folder && path.len > folder->path.len)
        path = path_relative(&run->scratch, folder->path, path);
    return str_format(&run->arena, "%.*s: %.*s", STR_ARG(path), STR_ARG(text));
}

static void on_event(void *context, const Event *reported) {
    ServerRun *run = context;
    const Host *host = run->server->system->host;
    Catalog *catalog = &run->run->plan.catalog;
    Event event = *reported;
    // A client can attach a message only to a file.
    if (event.where.path.len > 0 && host->kind_of(host, event.path) != FILE_REGULAR)
        event.path = S("");
    run->totals = event.totals;
    run->settled += event.kind == EVENT_RESULT;
    if (event.kind == EVENT_ERROR && event.totals.errors == 1)
        run->first_error = describe_error(run, &event);
    if (event.inspector.len) lsp_show(run->server, MESSAGE_INFO, event.text);
    if (event.install.len && !run->request && run->tells_user)
        lsp_show(run->server, MESSAGE_WARNING, event.text);
    // Whoever learns of the end must already have the verdicts and the diagnostics.
    if (event.kind == EVENT_END) {
        run_feed_flush(&run->feed);
        verdicts_take_end(run->server, run->run);
    }
    run_feed_add(&run->feed, &run->scratch, &event, catalog);
    if ((event.kind == EVENT_RESULT || event.kind == EVENT_ERROR) && !event.is_setup_error &&
        event.path.len)
        verdicts_take_written(run->server, run->run, run->feed.run_id, event.path,
                              spelling_uri(&run->feed.spelling, &run->scratch, event.path));
    if (event.kind == EVENT_QUEUED) note_file(run, event.path);
    if (event.kind == EVENT_CALLS && run->feed.run_id.len > 0) {
        if (!run->calls) run->calls = run_calls_new(host);
        run_calls_add(run->calls, &event);
    }
    if (event.kind == EVENT_MEASURED) {
        run->covered = run_coverage_report(&run->feed, &run->arena, run->run->coverage, run->calls);
        run->calls = NULL;
    }
    arena_reset(&run->scratch);
    if (event.kind == EVENT_END) finish(run, &event);
}

static ServerRun *add_run(Server *server, const char *prefix, const Map *uris) {
    Arena arena = {0};
    size_t number = ++server->run_count;
    ServerRun *run = table_add(&server->runs, str_format(&arena, "\"%s:%zu\"", prefix, number),
                               sizeof(ServerRun));
    *run = (ServerRun){server, arena, .feed = {.server = server, .spelling = {server, &run->uris}}};
    run->uris = selection_copy_uris(&run->arena, uris);
    return run;
}

static void cancel(void *run) {
    engine_cancel(((ServerRun *)run)->run);
}

// `run_id` is the client's; NULL for a command.
static void start(Request *request, const Json *selection, const Json *run_id, DebugMode debug) {
    Server *server = request->server;
    ClientSelection read = selection_read(request, selection);
    if (request->code) return;
    read.request.options.debug = debug;
    arena_reset(&server->last_run_arena);
    server->last_run = str_copy(&server->last_run_arena, selection_with_ids(request, selection));

    ServerRun *run = add_run(server, "jtr", &read.uris);
    run->tells_user = true;
    if (run_id) {
        run->feed.run_id = json_to_text(&run->arena, run_id);
        run->request = request_defer(request, cancel, run);
    } else if (server->client.wants_run_events) {
        run->feed.run_id = table_key(run);
    }
    // A command is answered at once, and that ends the life of the client's token.
    const Json *token = run_id ? json_get(request->params, "workDoneToken") : NULL;
    progress_begin(server, &run->progress,
                   (ProgressOptions){"Running tests", token, !run_id, true});
    run->run = engine_run(&server->engine, &read.request, (EventSink){run, on_event});
}

void runs_start_for_user(Request *request, const Json *selection) {
    start(request, selection, NULL, (DebugMode){0});
}

void runs_start_debugging(Request *request, const Json *selection) {
    start(request, selection, NULL, (DebugMode){.is_on = true});
}

EventSink runs_follow_automatic(Server *server, EngineRun *run, const Map *uris,
                                bool is_from_command) {
    ServerRun *shown = add_run(server, "jtr:watch", uris);
    shown->run = run;
    shown->tells_user = is_from_command;
    if (!is_from_command || server->client.wants_run_events) shown->feed.run_id = table_key(shown);
    if (is_from_command)
        progress_begin(server, &shown->progress,
                       (ProgressOptions){"Running tests", NULL, true, true});
    return (EventSink){shown, on_event};
}

void handle_run(Request *request) {
    const Json *run_id = json_get(request->params, "runId");
    if (run_id && (run_id->kind == JSON_STRING || run_id->kind == JSON_NUMBER))
        start(request, request->params, run_id, (DebugMode){0});
    else
        request_fail(request, RPC_INVALID_PARAMS, "\"runId\" must be a string or a number");
}

void handle_progress_cancel(Request *request) {
    Server *server = request->server;
    Str token = json_to_text(request->arena, json_get(request->params, "token"));
    // The scan goes on unseen, as all else needs it.
    if (str_is(token, server->scan_progress.token))
        progress_end(server, &server->scan_progress, S(""));
    RecordList runs = table_records(request->arena, &server->runs);
    for (size_t i = 0; i < runs.count; i++) {
        ServerRun *run = runs.items[i];
        if (str_is(token, run->progress.token)) cancel(run);
    }
}

void runs_flush(Server *server, Arena *scratch) {
    RecordList runs = table_records(scratch, &server->runs);
    for (size_t i = 0; i < runs.count; i++) {
        ServerRun *run = runs.items[i];
        run_feed_flush(&run->feed);
        if (run->reported == run->settled) continue;
        run->reported = run->settled;
        size_t expected = run->run->plan.test_count;
        double share = run->settled < expected ? (double)run->settled / (double)expected : 1;
        progress_report(server, &run->progress, totals_summary(scratch, &run->totals), share * 100);
    }
}
