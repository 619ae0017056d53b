#include "server/continuous.h"

#include "server/planning.h"
#include "server/targets.h"
#include "watch/watch.h"

#include <stdlib.h>

struct Continuous {
    Server *server;
    Arena arena;
    const Json *selection;
    bool is_from_command;
    Watch *watch;
    uint64_t areas_digest;
    ServerRun *run; // NULL between runs
    WatchStatus told;
};

static Str status_json(Arena *out, const Continuous *continuous) {
    WatchStatus status = continuous ? watch_status(continuous->watch) : (WatchStatus){0};
    const char *state = "idle";
    if (!status.is_ready) state = "starting";
    if (status.is_running) state = "running";
    if (status.is_paused) state = "paused";
    JsonWriter *json = object_begin(out);
    json_write_string(json, "state", str_from(continuous ? state : "off"));
    json_write_number(json, "due", status.is_running ? 0 : (double)status.due_files);
    return object_end(json);
}

static void send_status(Server *server) {
    Arena scratch = {0};
    rpc_notify(server, "jtr/watchChanged", status_json(&scratch, server->continuous));
    arena_free(&scratch);
}

static bool client_knows_watching(const Continuous *continuous) {
    return !continuous->is_from_command || continuous->server->client.wants_run_events;
}

static void on_status(void *context) {
    Continuous *continuous = context;
    WatchStatus now = watch_status(continuous->watch);
    WatchStatus told = continuous->told;
    continuous->told = now;
    bool differs = now.is_ready != told.is_ready || now.is_paused != told.is_paused ||
                   now.is_running != told.is_running ||
                   (!now.is_running && now.due_files != told.due_files);
    if (differs && client_knows_watching(continuous)) send_status(continuous->server);
}

static void start_run(void *context, const WatchOrder *order) {
    Continuous *continuous = context;
    Arena scratch = {0};
    Request request = {.server = continuous->server, .arena = &scratch};
    continuous->run =
        runs_start_automatic(&request, continuous->selection, order, continuous->is_from_command);
    if (!continuous->run) watch_run_ended(continuous->watch);
    arena_free(&scratch);
}

static void cancel_run(void *context) {
    runs_cancel(((Continuous *)context)->run);
}

static void on_notice(void *context, Str message) {
    rpc_show(((Continuous *)context)->server, MESSAGE_WARNING, message);
}

typedef struct {
    Array(WatchArea) list; // borrowed from the planning
    uint64_t digest;
} Areas;

static Areas areas_of(Planning *planning) {
    Areas areas = {0};
    for (size_t i = 0; i < planning->parts.count; i++) {
        const PlanPart *part = planning->parts.items[i];
        WatchArea area = {part->folder, part->settings, {0}};
        for (size_t j = 0; j < part->picks.count; j++)
            array_push(&planning->arena, &area.paths, part->picks.items[j].path);
        array_push(&planning->arena, &areas.list, area);
        areas.digest = (areas.digest * 31 + str_hash(area.folder)) * 31 + str_hash(area.settings);
    }
    return areas;
}

static void close_watch(Continuous *continuous) {
    if (continuous->run) runs_cancel(continuous->run);
    continuous->run = NULL;
    watch_close(continuous->watch);
}

static void open_watch(Continuous *continuous, Areas areas, bool runs_now) {
    Server *server = continuous->server;
    continuous->areas_digest = areas.digest;
    continuous->watch = watch_new(
        &(WatchOptions){.system = server->system,
                        .loop = server->loop,
                        .pool = server->pool,
                        .areas = areas.list.items,
                        .area_count = areas.list.count,
                        .skips_first_run = !runs_now,
                        .observer = {continuous, start_run, cancel_run, on_notice, on_status}});
    watch_set_runs_all(continuous->watch, server->settings.runs_all_on_save);
    watch_hold(continuous->watch, runs_have_users(server));
}

static void drop(Server *server) {
    Continuous *continuous = server->continuous;
    if (!continuous) return;
    server->continuous = NULL;
    close_watch(continuous);
    arena_free(&continuous->arena);
    free(continuous);
}

void continuous_stop(Server *server) {
    bool is_told = server->continuous && client_knows_watching(server->continuous);
    drop(server);
    if (is_told) send_status(server);
}

static void start(Request *request, const Json *selection, bool is_from_command) {
    Server *server = request->server;
    const Json *runs_now = param_optional(request, selection, "runNow", JSON_BOOLEAN);
    if (json_is_true(json_get(selection, "failed")) ||
        json_is_true(json_get(selection, "updateSnapshots")))
        request_fail(request, RPC_INVALID_PARAMS,
                     "\"failed\" and \"updateSnapshots\" are for single runs");
    Planning *planning = planning_new(request, selection);
    if (!planning) return;
    if (planning->parts.count == 0) {
        Str why = planning->errors.count > 0 ? planning->errors.items[0].message
                                             : S("Open a folder, or name a file.");
        request_fail(request, RPC_FAILED, "%.*s", STR_ARG(why));
        planning_delete(planning);
        return;
    }
    drop(server);
    Continuous *continuous = server->continuous = heap_alloc(sizeof(Continuous));
    *continuous = (Continuous){.server = server, .is_from_command = is_from_command};
    Str text = selection ? selection_with_ids(request, selection) : S("{}");
    text = str_copy(&continuous->arena, text);
    continuous->selection = json_parse(&continuous->arena, text, JSON_STRICT).root;
    open_watch(continuous, areas_of(planning), !runs_now || runs_now->boolean);
    planning_delete(planning);
    if (client_knows_watching(continuous)) send_status(server);
}

void continuous_start_for_user(Request *request, const Json *selection) {
    start(request, selection, true);
}

void continuous_pause(Server *server, bool is_paused) {
    if (server->continuous) watch_pause(server->continuous->watch, is_paused);
}

void continuous_configure(Server *server, Arena *scratch) {
    Continuous *continuous = server->continuous;
    if (!continuous) return;
    watch_set_runs_all(continuous->watch, server->settings.runs_all_on_save);
    Planning *planning =
        planning_new(&(Request){.server = server, .arena = scratch}, continuous->selection);
    if (!planning) return;
    Areas areas = areas_of(planning);
    if (areas.list.count == 0) {
        continuous_stop(server);
    } else if (areas.digest != continuous->areas_digest) {
        bool is_paused = watch_status(continuous->watch).is_paused;
        close_watch(continuous);
        open_watch(continuous, areas, true);
        watch_pause(continuous->watch, is_paused);
    }
    planning_delete(planning);
}

void continuous_saved(Server *server, Str path) {
    if (server->continuous && path.len > 0) watch_saved(server->continuous->watch, path);
}

static Watch *watch_behind(const Server *server, const ServerRun *run) {
    const Continuous *continuous = server->continuous;
    return continuous && continuous->run == run ? continuous->watch : NULL;
}

static void update_hold(Server *server) {
    if (server->continuous) watch_hold(server->continuous->watch, runs_have_users(server));
}

void continuous_run_began(Server *server) {
    update_hold(server);
}

void continuous_run_updates_snapshots(Server *server) {
    if (server->continuous) watch_expect_snapshots(server->continuous->watch);
}

void continuous_run_planned(Server *server, const ServerRun *run, const Selection *selection) {
    Watch *watch = watch_behind(server, run);
    if (watch) watch_run_planned(watch, selection);
}

void continuous_run_event(Server *server, const ServerRun *run, const Event *event) {
    Watch *watch = watch_behind(server, run);
    if (watch) watch_run_event(watch, event);
}

void continuous_run_cancelled(Server *server, const ServerRun *run) {
    Watch *watch = watch_behind(server, run);
    if (watch) watch_run_cancelled(watch);
}

void continuous_run_ended(Server *server, const ServerRun *run) {
    Watch *watch = watch_behind(server, run);
    if (watch) {
        server->continuous->run = NULL;
        watch_run_ended(watch);
    }
    update_hold(server);
}

static void answer_with_status(Request *request) {
    json_write_raw(request->result, NULL, status_json(request->arena, request->server->continuous));
}

void handle_start_watch(Request *request) {
    start(request, request->params, false);
    answer_with_status(request);
}

void handle_stop_watch(Request *request) {
    continuous_stop(request->server);
    answer_with_status(request);
}

void handle_pause_watch(Request *request) {
    continuous_pause(request->server, true);
    answer_with_status(request);
}

void handle_resume_watch(Request *request) {
    continuous_pause(request->server, false);
    answer_with_status(request);
}

void handle_cancel_watch_run(Request *request) {
    const Continuous *continuous = request->server->continuous;
    if (continuous && continuous->run) runs_cancel(continuous->run);
}
