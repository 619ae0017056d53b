// Turns the orders of a watch into runs.
#include "engine/active_run.h"

static void pick_new_matches(Arena *out, Scope *scope, DueList files) {
    for (size_t i = 0; i < files.count; i++) {
        Str path = files.items[i].path;
        if (path_parts_match(scope->parts, scope->folder, path) && !picks_cover(scope->picks, path))
            array_push(out, &scope->picks, (Pick){.path = str_copy(out, path), .is_matched = true});
    }
}

static void start_run(void *context, const WatchOrder *order) {
    Engine *engine = context;
    for (size_t i = 0; i < engine->watched.scopes.count; i++)
        pick_new_matches(&engine->watch_arena, &engine->watched.scopes.items[i], order->files);
    RunRequest request = engine->watched;
    request.failed_only = order->kind == ORDER_FAILED;
    request.options.update_snapshots = order->kind == ORDER_UPDATE_SNAPSHOTS;
    engine->watched.changed_only = false; // it is for the first run
    engine->watch_run = active_run_start(engine, &request, order, (EventSink){0});
}

void engine_watch_cancel(Engine *engine) {
    if (engine->watch_run) engine_cancel(&engine->watch_run->shared);
}

static void cancel_run(void *engine) {
    engine_watch_cancel(engine);
}

static void on_notice(void *context, Str message) {
    WatchListener listener = ((Engine *)context)->watch_settings.listener;
    listener.on_notice(listener.context, message);
}

static void on_status(void *context) {
    WatchListener listener = ((Engine *)context)->watch_settings.listener;
    if (listener.on_status) listener.on_status(listener.context);
}

void engine_watch_stop(Engine *engine) {
    if (!engine->watch) return;
    engine_watch_cancel(engine);
    watch_close(engine->watch);
    engine->watch = NULL;
    engine->watch_run = NULL;
    arena_free(&engine->watch_arena);
    table_free(&engine->watch_steps);
}

void engine_watch(Engine *engine, const RunRequest *request, WatchSettings settings) {
    engine_watch_stop(engine);
    Arena *arena = &engine->watch_arena;
    engine->watched = request_copy(arena, request);
    engine->watch_settings = settings;
    WatchArea *areas = arena_new_array(arena, WatchArea, request->scopes.count);
    for (size_t i = 0; i < request->scopes.count; i++) {
        const Scope *scope = &request->scopes.items[i];
        areas[i] = (WatchArea){scope->folder, .settings = scope->settings, .parts = scope->parts,
                               .skips_steps = request->skips_steps,
                               .extra_args = request->options.extra_args};
        for (size_t j = 0; j < scope->picks.count; j++)
            array_push(arena, &areas[i].paths, scope->picks.items[j].path);
    }
    engine->watch = watch_new(
        &(WatchOptions){.system = engine->system,
                        .loop = engine->loop,
                        .pool = engine->pool,
                        .areas = areas,
                        .area_count = request->scopes.count,
                        .skips_first_run = settings.skips_first_run,
                        .own_file = settings.own_file,
                        .observer = {engine, start_run, cancel_run, on_notice, on_status}});
    engine_update_hold(engine);
}

static bool have_same_folders(const RunRequest *a, const RunRequest *b) {
    bool are_same = a->scopes.count == b->scopes.count;
    for (size_t i = 0; are_same && i < a->scopes.count; i++)
        are_same = str_eq(a->scopes.items[i].folder, b->scopes.items[i].folder) &&
                   str_eq(a->scopes.items[i].settings, b->scopes.items[i].settings);
    return are_same;
}

void engine_watch_update(Engine *engine, const RunRequest *request) {
    if (have_same_folders(&engine->watched, request)) {
        arena_reset(&engine->watch_arena);
        engine->watched = request_copy(&engine->watch_arena, request);
        return;
    }
    bool is_paused = watch_status(engine->watch).is_paused;
    engine->watch_settings.skips_first_run = false;
    engine_watch(engine, request, engine->watch_settings);
    watch_pause(engine->watch, is_paused);
}
