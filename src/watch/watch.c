// The loop's side: it collects what the system names, sends one inspection at a time to a worker,
// and does what the policy makes of the answer.
#include "watch/watch.h"

#include "base/path.h"
#include "os/files.h"
#include "os/watch.h"
#include "watch/inspection.h"
#include "watch/installs.h"

#include <math.h>
#include <stdlib.h>

enum { RECHECKS_AT_ONCE = 32, POLL_MS = 1000, INSTALL_QUIET_MS = 700, STRAGGLERS_MS = 100 };

struct Watch {
    Work work;
    WatchOptions options;
    WatchedFiles watched; // the worker's during an inspection
    Inspection inspection;
    bool is_inspecting;
    bool is_ready;
    bool runs_all;
    bool is_closed;

    FolderWatch *folders;
    Table hints;              // of Hint, by path
    Table rechecks;           // the same, for folders
    Table installs;           // the same, for node_modules folders in which an install goes on
    uint64_t installs_end_ms; // unless more is heard of them
    Table unwatched;          // the folders that are to be polled next
    Table partial;            // the folders whose watches miss changes
    uint64_t next_poll_ms;
    bool lacks_watches;
    bool has_warned;
    RunPaths paths;     // since the last inspection
    bool has_run_ended; // likewise

    Settling settling;
    Policy policy;
    uint64_t run_began_ms;      // of the latest order
    uint64_t stragglers_end_ms; // see awaits_stragglers
    RunHistory history;
    uint64_t source_edits;
    uv_timer_t timer;
    bool timer_is_closed;
    Arena scratch;
};

static void take_turn(uv_timer_t *timer);

static void wake_in(Watch *watch, uint64_t delay_ms) {
    uv_timer_t *timer = &watch->timer;
    if (!uv_is_active((uv_handle_t *)timer) || uv_timer_get_due_in(timer) > delay_ms)
        uv_timer_start(timer, take_turn, delay_ms, 0);
}

static double calendar_ms(void) {
    return (double)files_now() / 1e6;
}

static uint64_t current_run(const Watch *watch) {
    const RunSpan *latest = watch->history.spans;
    return isinf(latest->ended_ms) ? latest->number : 0;
}

static void update_span(Watch *watch) {
    RunSpan *spans = watch->history.spans;
    bool tests_run = watch->policy.running || watch->policy.is_held;
    if (!tests_run && current_run(watch)) {
        spans[0].ended_ms = calendar_ms();
        watch->has_run_ended = true;
    }
    if (!tests_run || current_run(watch)) return;
    memmove(spans + 1, spans, sizeof(watch->history) - sizeof(RunSpan));
    spans[0] = (RunSpan){spans[1].number + 1, calendar_ms(), .ended_ms = INFINITY};
}

static Hint *note_hint(Watch *watch, Table *hints, Str path) {
    Hint *hint = table_add(hints, path, sizeof(Hint));
    hint->run = current_run(watch);
    hint->is_prepared = isinf(watch->history.spans[0].steps_ended_ms);
    return hint;
}

static Hint *add_hint(Watch *watch, Str path) {
    Hint *hint = note_hint(watch, &watch->hints, path);
    watch->settling.is_one_save = table_count(&watch->hints) == 1 && path_extension(path).len > 0;
    settling_hear(&watch->settling, uv_now(watch->options.loop));
    wake_in(watch, settling_wait_ms(&watch->settling, uv_now(watch->options.loop)));
    return hint;
}

// An install may make the folder anew, and it is watched at once so that the end is not missed.
static void hear_install(Watch *watch, Str folder) {
    (void)note_hint(watch, &watch->installs, folder);
    if (!folder_watch_has(watch->folders, folder)) (void)folder_watch_add(watch->folders, folder);
    watch->installs_end_ms = uv_now(watch->options.loop) + INSTALL_QUIET_MS;
    wake_in(watch, INSTALL_QUIET_MS);
}

static void finish_installs(Watch *watch, uint64_t now) {
    if (table_count(&watch->installs) == 0) return;
    if (now < watch->installs_end_ms) {
        wake_in(watch, watch->installs_end_ms - now);
        return;
    }
    RecordList hints = table_records(&watch->scratch, &watch->installs);
    for (size_t i = 0; i < hints.count; i++)
        *(Hint *)table_add(&watch->hints, table_key(hints.items[i]), sizeof(Hint)) =
            *(Hint *)hints.items[i];
    table_free(&watch->installs);
}

static void on_disk_change(void *context, Str path) {
    Watch *watch = context;
    Str installed = path.len ? install_folder_of(path) : S("");
    if (installed.len)
        hear_install(watch, installed);
    else if (path.len == 0 || !str_eq(path, watch->options.own_file))
        (void)add_hint(watch, path);
}

static void add_recheck(Watch *watch, Str folder) {
    Hint *hint = table_add(&watch->rechecks, folder, sizeof(Hint));
    hint->is_recheck = true;
}

static void tell_listener(Watch *watch, Str message) {
    watch->options.observer.on_notice(watch->options.observer.context, message);
}

// A folder was listed before it was watched, so it is listed once more.
static void watch_folder(Watch *watch, Str folder) {
    if (table_get(&watch->partial, folder)) {
        table_add_key(&watch->unwatched, folder);
        return;
    }
    if (folder_watch_has(watch->folders, folder)) return;
    Watching watching = folder_watch_add(watch->folders, folder);
    watch->lacks_watches |= watching == WATCHING_IS_SPENT;
    if (watching == WATCHING_IS_PARTIAL) table_add_key(&watch->partial, folder);
    if (watching != WATCHING_WORKS) table_add_key(&watch->unwatched, folder);
    if (folder_watch_has(watch->folders, folder)) add_recheck(watch, folder);
}

// Those that still exist come back through watch_folder.
static void poll_unwatched(Watch *watch, uint64_t now) {
    if (table_count(&watch->unwatched) == 0) return;
    if (watch->is_inspecting || table_count(&watch->rechecks) > 0) {
        watch->next_poll_ms = now + POLL_MS;
    } else if (now < watch->next_poll_ms) {
        wake_in(watch, watch->next_poll_ms - now);
    } else {
        RecordList folders = table_records(&watch->scratch, &watch->unwatched);
        for (size_t i = 0; i < folders.count; i++) add_recheck(watch, table_key(folders.items[i]));
        table_free(&watch->unwatched);
    }
}

static void run_inspection(Work *work) {
    Watch *watch = (Watch *)work;
    inspection_carry_out(&watch->inspection, &watch->watched);
}

static void free_if_unused(Watch *watch) {
    if (watch->is_inspecting || !watch->timer_is_closed) return;
    watched_files_free(&watch->watched);
    policy_free(&watch->policy);
    table_free(&watch->hints);
    table_free(&watch->rechecks);
    table_free(&watch->unwatched);
    table_free(&watch->partial);
    table_free(&watch->installs);
    run_paths_free(&watch->paths);
    run_paths_free(&watch->inspection.paths);
    arena_free(&watch->inspection.arena);
    arena_free(&watch->scratch);
    free(watch);
}

static void take_answer(Watch *watch, Inspection *inspection) {
    watch->source_edits += inspection->has_source_edit;
    bool has_due = policy_due_count(&watch->policy) > policy_postponed_count(&watch->policy);
    if (inspection->due.count > 0 && !has_due)
        watch->stragglers_end_ms = uv_now(watch->options.loop) + STRAGGLERS_MS;
    for (size_t i = 0; i < inspection->folders.count; i++)
        watch_folder(watch, inspection->folders.items[i]);
    for (size_t i = 0; i < inspection->gone.count; i++)
        policy_forget(&watch->policy, inspection->gone.items[i]);
    for (size_t i = 0; i < inspection->due.count; i++)
        policy_add_due(&watch->policy, inspection->due.items[i], inspection->cancels);
    for (size_t i = 0; i < inspection->notices.count; i++)
        tell_listener(watch, inspection->notices.items[i]);
    if (!watch->lacks_watches || watch->has_warned) return;
    watch->has_warned = true;
    tell_listener(watch,
                  S("The system has no watches left, so some folders are polled, which is slower. "
                    "Raise its limit (on Linux, fs.inotify.max_user_watches), or have git ignore "
                    "big folders."));
}

static void on_inspected(Work *work) {
    Watch *watch = (Watch *)work;
    watch->is_inspecting = false;
    if (watch->is_closed) {
        free_if_unused(watch);
        return;
    }
    take_answer(watch, &watch->inspection);
    arena_free(&watch->inspection.arena);
    watch->is_ready = true;
    wake_in(watch, 0);
}

static void move_hints(Watch *watch, Table *table, size_t most) {
    Inspection *inspection = &watch->inspection;
    RecordList records = table_records(&watch->scratch, table);
    for (size_t i = 0; i < records.count && i < most; i++) {
        Hint hint = *(Hint *)records.items[i];
        hint.path = str_copy(&inspection->arena, table_key(records.items[i]));
        array_push(&inspection->arena, &inspection->hints, hint);
        table_remove(table, records.items[i]);
    }
    if (table_count(table) == 0) table_free(table);
}

// A save does not wait for the rechecks of a big workspace, nor is it looked at half done.
static void send_inspection(Watch *watch, uint64_t now) {
    uint64_t wait_ms = settling_wait_ms(&watch->settling, now);
    if (wait_ms > 0) wake_in(watch, wait_ms);
    bool has_hints = table_count(&watch->hints) > 0;
    if (watch->is_inspecting || wait_ms > 0) return;
    bool is_urgent = has_hints || !watch->is_ready || watch->has_run_ended;
    if (!is_urgent && table_count(&watch->rechecks) == 0) return;
    watch->inspection = (Inspection){
        .history = watch->history, .paths = watch->paths, .picks_all = watch->runs_all};
    watch->paths = (RunPaths){0};
    watch->has_run_ended = false;
    watch->settling = (Settling){0};
    if (has_hints)
        move_hints(watch, &watch->hints, SIZE_MAX);
    else
        move_hints(watch, &watch->rechecks, RECHECKS_AT_ONCE);
    watch->is_inspecting = true;
    work_pool_submit(watch->options.pool, &watch->work, is_urgent);
}

// Changes that came while a save was inspected join its run, as when an editor saves all files.
static bool awaits_stragglers(Watch *watch, uint64_t now) {
    bool has_hints = table_count(&watch->hints) > 0 ||
                     (watch->is_inspecting && watch->inspection.hints.count > 0 &&
                      !watch->inspection.hints.items[0].is_recheck);
    if (!has_hints || now >= watch->stragglers_end_ms) return false;
    wake_in(watch, watch->stragglers_end_ms - now);
    return true;
}

static void take_turn(uv_timer_t *timer) {
    Watch *watch = timer->data;
    const WatchObserver *observer = &watch->options.observer;
    uint64_t now = uv_now(timer->loop);
    WatchOrder order = {0};
    if (watch->is_ready && !awaits_stragglers(watch, now))
        order = policy_take_order(&watch->policy, &watch->scratch);
    order.source_edits = watch->source_edits;
    update_span(watch);
    if (order.kind == ORDER_UPDATE_SNAPSHOTS) watch_expect_snapshots(watch);
    if (order.kind) watch->run_began_ms = now;
    if (order.kind) observer->start_run(observer->context, &order);
    if (watch->is_closed) return;
    uint64_t grace_ms = policy_grace_ms(&watch->policy, now - watch->run_began_ms);
    if (grace_ms > 0)
        wake_in(watch, grace_ms);
    else if (policy_take_cancel(&watch->policy))
        observer->cancel_run(observer->context);
    if (watch->is_closed) return;
    finish_installs(watch, now);
    poll_unwatched(watch, now);
    send_inspection(watch, now);
    arena_reset(&watch->scratch);
    observer->on_status(observer->context);
}

Watch *watch_new(const WatchOptions *options) {
    Watch *watch = heap_alloc(sizeof(Watch));
    *watch =
        (Watch){.work = {.run = run_inspection, .done = on_inspected},
                .options = *options,
                .watched = watched_files_new(options->system, options->areas, options->area_count),
                .folders = folder_watch_new(options->loop, on_disk_change, watch)};
    if (!options->skips_first_run) policy_ask(&watch->policy, ORDER_FIRST);
    uv_timer_init(options->loop, &watch->timer);
    watch->timer.data = watch;
    wake_in(watch, 0);
    return watch;
}

static void on_timer_closed(uv_handle_t *timer) {
    Watch *watch = timer->data;
    watch->timer_is_closed = true;
    free_if_unused(watch);
}

void watch_close(Watch *watch) {
    watch->is_closed = true;
    folder_watch_close(watch->folders);
    uv_close((uv_handle_t *)&watch->timer, on_timer_closed);
}

void watch_set_runs_all(Watch *watch, bool runs_all) {
    watch->runs_all = runs_all;
}

void watch_ask(Watch *watch, OrderKind kind) {
    policy_ask(&watch->policy, kind);
    wake_in(watch, 0);
}

void watch_pause(Watch *watch, bool is_paused) {
    policy_pause(&watch->policy, is_paused);
    wake_in(watch, 0);
}

void watch_hold(Watch *watch, bool is_held) {
    watch->policy.is_held = is_held;
    update_span(watch);
    wake_in(watch, 0);
}

void watch_expect_snapshots(Watch *watch) {
    if (current_run(watch)) watch->history.spans[0].updates_snapshots = true;
}

void watch_set_preparing(Watch *watch, bool is_preparing) {
    RunSpan *span = watch->history.spans;
    if (is_preparing && span->steps_began_ms == 0) span->steps_began_ms = calendar_ms();
    span->steps_ended_ms = is_preparing ? INFINITY : calendar_ms();
}

void watch_saved(Watch *watch, Str path) {
    if (watch->is_ready) add_hint(watch, path)->is_saved = true;
}

void watch_run_planned(Watch *watch, const Selection *selection, StrList postponed) {
    for (size_t i = 0; i < postponed.count; i++) {
        DueFile file = {postponed.items[i], S("it has not run yet"), .is_postponed = true};
        policy_add_due(&watch->policy, file, false);
    }
    for (size_t i = 0; i < selection->files.count; i++)
        policy_run_includes(&watch->policy, selection->files.items[i]->file->path);
}

void watch_run_event(Watch *watch, const Event *event) {
    if (event->kind != EVENT_USAGE) {
        policy_run_event(&watch->policy, event);
        return;
    }
    RunSpan *span = watch->history.spans;
    span->has_recordings = true;
    span->has_gap |= !run_paths_add(&watch->paths, event->usage, span->number);
}

void watch_run_cancelled(Watch *watch) {
    policy_run_cancelled(&watch->policy);
}

void watch_run_ended(Watch *watch) {
    policy_run_ended(&watch->policy);
    update_span(watch);
    wake_in(watch, 0);
}

WatchStatus watch_status(const Watch *watch) {
    return (WatchStatus){watch->is_ready, watch->policy.is_paused,
                         watch->policy.running != ORDER_NONE, policy_due_count(&watch->policy),
                         policy_postponed_count(&watch->policy)};
}
