#include "server/runs.h"

#include "base/utf8.h"
#include "front/coverage_collector.h"
#include "front/failed.h"
#include "plan/outline.h"
#include "server/continuous.h"
#include "server/diagnostics.h"
#include "server/documents.h"
#include "server/planning.h"
#include "server/run_coverage.h"
#include "server/run_feed.h"
#include "server/stored_coverage.h"
#include "server/targets.h"

enum { MOST_SHOWN_ERROR = 600 };

// The run of one workspace folder's plan.
typedef struct {
    ServerRun *owner;
    PlanPart *plan;
    Run *run; // NULL once it has ended
    Catalog catalog;
    FailedLog log;
    CoverageCollector *collector; // NULL without coverage
    size_t setup_errors;
} RunPart;

struct ServerRun {
    Server *server;
    Arena arena;
    Arena scratch;
    size_t number;
    uint64_t start_ns;
    Planning *planning;
    Deferred *request; // NULL for a command
    RunFeed feed;
    RunCoverage *coverage;
    Progress progress;
    Array(RunPart *) parts;
    size_t open_parts;
    Map files; // RunFile, by path
    RunTotals totals;
    size_t expected;
    size_t settled;
    size_t reported; // as progress
    Str first_error;
    bool is_cancelled;
    bool tells_user;  // how it went
    bool holds_watch; // no automatic run starts meanwhile
    bool skips_edits; // a picked file has unsaved changes
};

static void take_event(ServerRun *run, const Event *event, Catalog *catalog, bool is_setup_error) {
    if (event->kind == EVENT_RESULT) {
        run->totals.by_status[event->status]++;
        run->settled++;
    }
    if (event->kind == EVENT_ERROR && run->totals.errors++ == 0)
        run->first_error = str_copy(
            &run->arena, str_slice(event->text, 0, utf8_floor(event->text, MOST_SHOWN_ERROR)));
    if (event->inspector.len) rpc_show(run->server, MESSAGE_INFO, event->text);
    run_feed_add(&run->feed, &run->scratch, event, catalog, is_setup_error);
    const RunFile *file = map_get(&run->files, event->path);
    if (file && !is_setup_error)
        diagnostics_take_event(run->server, &run->scratch, file, event,
                               catalog && catalog_node(catalog, event->path, event->id));
    arena_reset(&run->scratch);
}

static void tell_user(ServerRun *run, const Event *end, Str summary) {
    const size_t *counts = run->totals.by_status;
    bool is_bad = run->totals.errors + counts[STATUS_FAILED] + counts[STATUS_ERRORED] > 0;
    Str text =
        str_format(&run->scratch, "%.*s (%.1f s)%s%.*s", STR_ARG(summary), end->duration_ms / 1000,
                   run->first_error.len > 0 ? ": " : "", STR_ARG(run->first_error));
    if (run->settled == 0 && run->first_error.len > 0) text = run->first_error;
    if (run->skips_edits)
        text = str_concat(&run->scratch, text, S(" Unsaved changes do not run, so save first."));
    rpc_show(run->server, is_bad ? MESSAGE_ERROR : MESSAGE_INFO, text);
}

static bool is_automatic(const ServerRun *run) {
    return run->planning->order.kind != ORDER_NONE;
}

static void release(ServerRun *run) {
    run->holds_watch = false;
    continuous_run_ended(run->server, run);
    planning_delete(run->planning);
    arena_free(&run->scratch);
    arena_free(&run->arena);
    table_remove(&run->server->runs, run);
}

static void finish(ServerRun *run) {
    Server *server = run->server;
    Event end = {.kind = EVENT_END,
                 .totals = run->totals,
                 .duration_ms = (double)(uv_hrtime() - run->start_ns) / 1e6};
    Str covered = run_coverage_end(run->coverage, &run->feed, &run->scratch);
    run_feed_add(&run->feed, &run->scratch, &end, NULL, false);
    run_feed_flush(&run->feed);
    // So that whoever learns of the end has the diagnostics.
    if (server->phase == PHASE_SERVING) diagnostics_flush(server, &run->scratch);
    Str summary = str_concat(&run->scratch, totals_summary(&run->scratch, &run->totals), covered);
    progress_end(server, &run->progress, summary);
    if (run->request)
        deferred_answer(run->request, run_feed_json(&run->feed, &run->scratch, &end));
    else if (run->tells_user && server->phase == PHASE_SERVING)
        tell_user(run, &end, summary);
    release(run);
}

static void say_all(ServerRun *run, EventKind kind, ErrorList errors) {
    for (size_t i = 0; i < errors.count; i++) {
        Error error = errors.items[i];
        bool is_of_file = host_system.kind_of(&host_system, error.where.path) == FILE_REGULAR;
        Event event = {
            .kind = kind, .path = is_of_file ? error.where.path : S(""), .text = error.message};
        take_event(run, &event, NULL, kind == EVENT_ERROR);
    }
}

static void on_collected(void *context, const CollectedCoverage *result) {
    ServerRun *run = context;
    if (!run->is_cancelled) {
        say_all(run, EVENT_NOTICE, result->problems);
        run_coverage_add(&run->coverage, result->coverage);
    }
    stored_coverage_reload(run->server);
    if (--run->open_parts == 0) finish(run);
}

static void end_part(RunPart *part) {
    ServerRun *run = part->owner;
    const Selection *selection = &part->plan->selection;
    part->run = NULL;
    failed_log_save(&part->log, &part->plan->failed, selection, !run->is_cancelled);
    for (size_t i = 0; !run->is_cancelled && i < selection->files.count; i++) {
        const FileSelection *file = selection->files.items[i];
        if (file->branches.count == 0 && !selection->name_regex)
            diagnostics_drop_older(run->server, &run->scratch,
                                   map_get(&run->files, file->file->path));
    }
    if (part->collector)
        coverage_collector_finish(part->collector, on_collected, run);
    else if (--run->open_parts == 0)
        finish(run);
}

static bool is_hidden(RunPart *part, Str path, Str id) {
    const Exclusions *exclusions = &part->plan->exclusions;
    return exclusions->tests.count > 0 &&
           exclusions_hide(exclusions, path, id, catalog_node(&part->catalog, path, id));
}

static void on_event(void *context, const Event *event) {
    RunPart *part = context;
    bool is_setup_error = event->totals.setup_errors > part->setup_errors;
    part->setup_errors = event->totals.setup_errors;
    failed_log_event(&part->log, event);
    continuous_run_event(part->owner->server, part->owner, event);
    if (part->collector) coverage_collector_event(part->collector, event);
    if (event->kind == EVENT_END)
        end_part(part);
    else if (!is_hidden(part, event->path, event->id))
        take_event(part->owner, event, &part->catalog, is_setup_error);
}

static void queue_file(RunPart *part, const FileSelection *file) {
    ServerRun *run = part->owner;
    Arena *scratch = &run->scratch;
    Str path = file->file->path;
    TestList nodes = outline_nodes(scratch, file->file);
    StrList ids = {0};
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        if (node->kind == KIND_TEST && selection_covers(file, node) &&
            selection_name_fits_node(&part->plan->selection, scratch, node) &&
            !is_hidden(part, path, node->id))
            array_push(scratch, &ids, node->id);
    }
    run->expected += ids.count;
    run_feed_queue(&run->feed, scratch, path, ids);
    arena_reset(scratch);
}

static bool differs(const OpenDocument *document, Str saved) {
    return !str_eq(str_without_bom(saved),
                   str_without_bom((Str){document->text, document->length}));
}

// A lens can name a test that the saved file does not have yet.
static void note_empty_part(ServerRun *run, const PlanPart *plan) {
    for (size_t i = 0; i < plan->picks.count && !run->skips_edits; i++) {
        Str path = plan->picks.items[i].path;
        const OpenDocument *document = documents_find(run->server, path);
        run->skips_edits =
            document &&
            differs(document, host_system.read_file(&host_system, &run->scratch, path).text);
        arena_reset(&run->scratch);
    }
}

static void note_file(ServerRun *run, Str path) {
    RunFile *file = arena_new(&run->arena, RunFile);
    *file = (RunFile){.run = run->number, .path = path, .spelling = &run->feed.spelling};
    map_put(&run->arena, &run->files, path, file);
    const OpenDocument *document = documents_find(run->server, path);
    if (!document) return;
    file->text = host_system.read_file(&host_system, &run->arena, path).text;
    if (!differs(document, file->text)) return;
    run->skips_edits = true;
    Str text =
        str_format(&run->arena, "%.*s has unsaved changes. The saved file runs.", STR_ARG(path));
    take_event(run, &(Event){.kind = EVENT_NOTICE, .path = path, .text = text}, NULL, false);
}

static void start_part(ServerRun *run, PlanPart *plan) {
    RunPart *part = arena_new(&run->arena, RunPart);
    *part = (RunPart){.owner = run,
                      .plan = plan,
                      .catalog = catalog_new(&run->arena, plan->search.files),
                      .log = {.arena = &run->arena, .catalog = &part->catalog}};
    for (size_t i = 0; i < plan->selection.files.count; i++) {
        queue_file(part, plan->selection.files.items[i]);
        note_file(run, plan->selection.files.items[i]->file->path);
    }
    if (plan->plan.options.coverage) {
        CoverageStore store =
            coverage_store_of(&run->arena, run->server->system, plan->search.root);
        part->collector =
            coverage_collector_new(&store, plan->search.workspace, &plan->plan, run->server->pool);
    }
    if (plan->plan.options.update_snapshots) continuous_run_updates_snapshots(run->server);
    array_push(&run->arena, &run->parts, part);
    run->open_parts++;
    part->run = run_group_start(&run->server->run_group, run->server->loop, &plan->plan,
                                (EventSink){part, on_event});
    if (run->is_cancelled) run_cancel(part->run);
}

// False if there is nothing to run or to say.
static bool announce_automatic(ServerRun *run) {
    Planning *planning = run->planning;
    Map files = {0};
    for (size_t i = 0; i < planning->parts.count; i++) {
        const Selection *selection = &planning->parts.items[i]->selection;
        continuous_run_planned(run->server, run, selection);
        for (size_t j = 0; j < selection->files.count; j++)
            map_put(&run->arena, &files, selection->files.items[j]->file->path, run);
    }
    if (run->is_cancelled || files.count + planning->errors.count == 0) return false;
    if (run->tells_user)
        progress_begin(run->server, &run->progress,
                       (ProgressOptions){"Running tests", NULL, true, true});
    for (size_t i = 0; i < planning->order.files.count; i++) {
        DueFile due = planning->order.files.items[i];
        if (map_get(&files, due.path))
            run_feed_picked(&run->feed, &run->scratch, due.path, due.reason);
    }
    return true;
}

static void on_planned(Planning *planning) {
    ServerRun *run = planning->context;
    if (is_automatic(run) && !announce_automatic(run)) {
        release(run);
        return;
    }
    say_all(run, EVENT_NOTICE, planning->notes);
    say_all(run, EVENT_ERROR, planning->errors);
    for (size_t i = 0; i < planning->parts.count; i++) {
        if (planning->parts.items[i]->selection.files.count > 0)
            start_part(run, planning->parts.items[i]);
        else
            note_empty_part(run, planning->parts.items[i]);
    }
    if (run->open_parts == 0) finish(run);
}

static void cancel(void *context) {
    ServerRun *run = context;
    run->is_cancelled = true;
    if (is_automatic(run)) run->tells_user = false;
    continuous_run_cancelled(run->server, run);
    for (size_t i = 0; i < run->parts.count; i++) {
        if (run->parts.items[i]->run) run_cancel(run->parts.items[i]->run);
    }
}

static ServerRun *add_run(Request *request, Planning *planning, const char *prefix) {
    Server *server = request->server;
    size_t number = ++server->run_count;
    Str own_id = str_format(request->arena, "\"%s:%zu\"", prefix, number);
    ServerRun *run = table_add(&server->runs, own_id, sizeof(ServerRun));
    *run = (ServerRun){.server = server,
                       .number = number,
                       .start_ns = uv_hrtime(),
                       .planning = planning,
                       .feed = {.server = server, .spelling = {server, &planning->uris}}};
    return run;
}

// `run_id` is the client's; NULL for a command.
static void start(Request *request, const Json *selection, const Json *run_id, DebugMode debug) {
    Server *server = request->server;
    Planning *planning = planning_new(request, selection);
    if (!planning) return;
    planning->options.debug = debug;
    arena_reset(&server->last_run_arena);
    server->last_run = str_copy(&server->last_run_arena, selection_with_ids(request, selection));

    ServerRun *run = add_run(request, planning, "jtr");
    run->tells_user = true;
    run->holds_watch = !debug.is_on;
    continuous_run_began(server);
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
    planning_start(planning, on_planned, run);
}

void runs_start_for_user(Request *request, const Json *selection) {
    start(request, selection, NULL, (DebugMode){0});
}

void runs_start_debugging(Request *request, const Json *selection) {
    start(request, selection, NULL, (DebugMode){.is_on = true});
}

ServerRun *runs_start_automatic(Request *request, const Json *selection, const WatchOrder *order,
                                bool is_from_command) {
    Planning *planning = planning_new(request, selection);
    if (!planning) return NULL;
    planning->order = watch_order_copy(&planning->arena, order);
    ServerRun *run = add_run(request, planning, "jtr:watch");
    run->tells_user = is_from_command;
    if (!is_from_command || request->server->client.wants_run_events)
        run->feed.run_id = table_key(run);
    planning_start(planning, on_planned, run);
    return run;
}

bool runs_have_users(const Server *server) {
    Arena scratch = {0};
    RecordList runs = table_records(&scratch, &server->runs);
    bool has_one = false;
    for (size_t i = 0; i < runs.count; i++) has_one |= ((ServerRun *)runs.items[i])->holds_watch;
    arena_free(&scratch);
    return has_one;
}

void runs_cancel(ServerRun *run) {
    cancel(run);
}

void handle_run(Request *request) {
    const Json *run_id = json_get(request->params, "runId");
    if (run_id && (run_id->kind == JSON_STRING || run_id->kind == JSON_NUMBER))
        start(request, request->params, run_id, (DebugMode){0});
    else
        request_fail(request, RPC_INVALID_PARAMS, "\"runId\" must be a string or a number");
}

void runs_cancel_all(Server *server) {
    Arena scratch = {0};
    RecordList runs = table_records(&scratch, &server->runs);
    for (size_t i = 0; i < runs.count; i++) cancel(runs.items[i]);
    arena_free(&scratch);
}

void handle_progress_cancel(Request *request) {
    Str token = json_to_text(request->arena, json_get(request->params, "token"));
    // The scan goes on unseen, as all else needs it.
    if (str_is(token, request->server->scan_progress.token))
        progress_end(request->server, &request->server->scan_progress, S(""));
    RecordList runs = table_records(request->arena, &request->server->runs);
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
        double share =
            run->settled < run->expected ? (double)run->settled / (double)run->expected : 1;
        progress_report(server, &run->progress, totals_summary(scratch, &run->totals), share * 100);
    }
}
