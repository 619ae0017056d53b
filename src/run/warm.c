#include "run/warm.h"

#include "base/json.h"
#include "base/path.h"
#include "framework/updating.h"
#include "run/resident.h"

#include <stdlib.h>

enum { MOST_RUNNERS = 4, IDLE_MS = 5 * 60 * 1000 };

struct WarmRunner {
    Arena arena;
    WarmPool *pool;
    WarmRunner *next;
    Str key;
    Str cwd;
    Resident *resident;
    Lease *lease; // NULL while it rests
    uv_timer_t idle_limit;
    bool is_ending;
};

struct Lease {
    Arena *arena;
    uv_loop_t *loop;
    LeaseOptions options;
    Str key;
    WarmRunner *runner; // either this,
    Process *process;   // or this
    bool is_paused;
    bool is_stopping;
};

static void unlist(WarmRunner *runner) {
    WarmRunner **place = &runner->pool->runners;
    while (*place != runner) place = &(*place)->next;
    *place = runner->next;
}

static void list_first(WarmRunner *runner) {
    runner->next = runner->pool->runners;
    runner->pool->runners = runner;
}

static bool is_resting(const WarmRunner *runner) {
    return !runner->lease && !runner->is_ending;
}

static void end_runner(WarmRunner *runner) {
    runner->is_ending = true;
    resident_stop(runner->resident);
}

static void trim(const WarmPool *pool) {
    size_t resting = 0;
    for (WarmRunner *runner = pool->runners; runner; runner = runner->next) {
        if (is_resting(runner) && (!pool->is_on || ++resting > MOST_RUNNERS)) end_runner(runner);
    }
}

void warm_pool_switch(WarmPool *pool, bool is_on) {
    pool->is_on = is_on;
    trim(pool);
}

static void on_idle_limit(uv_timer_t *timer) {
    if (is_resting(timer->data)) end_runner(timer->data);
}

static uint64_t idle_limit_ms(const Host *host) {
    Arena scratch = {0};
    Str text = host->variable(host, &scratch, S("JTR_WARM_IDLE_MS"));
    uint64_t limit = strtoull(str_to_c(&scratch, text), NULL, 10);
    arena_free(&scratch);
    return limit ? limit : IDLE_MS;
}

static void on_output(void *context, Str bytes, bool is_stderr) {
    const ProcessOptions *job = &((WarmRunner *)context)->lease->options.process;
    job->on_output(job->context, bytes, is_stderr);
}

static void end_lease(const Lease *lease, ProcessExit exit) {
    lease->options.process.on_exit(lease->options.process.context, exit);
}

static void on_rest(void *context, int64_t code) {
    WarmRunner *runner = context;
    const Lease *lease = runner->lease;
    runner->lease = NULL;
    unlist(runner);
    list_first(runner);
    uv_timer_start(&runner->idle_limit, on_idle_limit, idle_limit_ms(lease->options.request->host),
                   0);
    trim(runner->pool);
    end_lease(lease, (ProcessExit){.code = code});
    if (*lease->options.lacks_hook && is_resting(runner)) end_runner(runner);
}

static void on_closed(uv_handle_t *timer) {
    Arena arena = ((WarmRunner *)timer->data)->arena;
    arena_free(&arena);
}

static void start_afresh(Lease *lease);

static void on_runner_exit(void *context, ProcessExit exit, bool was_running) {
    WarmRunner *runner = context;
    Lease *lease = runner->lease;
    unlist(runner);
    uv_close((uv_handle_t *)&runner->idle_limit, on_closed);
    if (!lease) return;
    if (was_running || lease->is_stopping) {
        end_lease(lease, exit);
        return;
    }
    start_afresh(lease);
    if (lease->is_paused) lease_pause(lease, true);
}

// NULL if there can be none.
static WarmRunner *start_runner(Lease *lease) {
    const LeaseOptions *options = &lease->options;
    Arena arena = {0};
    WarmRunner *runner = arena_new(&arena, WarmRunner);
    *runner = (WarmRunner){.pool = options->pool,
                           .key = str_copy(&arena, lease->key),
                           .cwd = str_copy(&arena, options->process.cwd),
                           .lease = lease};
    runner->arena = arena;
    Str script = runner_reporter(lease->arena, options->request, options->runner->warm_script);
    runner->resident =
        resident_start(lease->loop, &options->process, script,
                       (ResidentListener){runner, on_output, on_rest, on_runner_exit});
    if (!runner->resident) {
        arena_free(&arena);
        return NULL;
    }
    uv_timer_init(lease->loop, &runner->idle_limit);
    runner->idle_limit.data = runner;
    list_first(runner);
    return runner;
}

static void start_afresh(Lease *lease) {
    lease->runner = lease->key.len ? start_runner(lease) : NULL;
    if (!lease->runner) lease->process = process_start(lease->loop, &lease->options.process);
}

// A wrapper around the framework reads files of its own, which the runner would know nothing of.
static bool may_stay(const LeaseOptions *options) {
    const RunnerRequest *request = options->request;
    const Launch *launch = request->launch;
    if (version_is_below(launch->version, options->runner->warm_since, 0)) return false;
    return options->runner->warm_script && !launch->starts_cold && !launch->is_wrapped &&
           !request->is_untested && !request->debug.is_on && !request->coverage &&
           !runner_updates_snapshots(options->runner, request);
}

static void add_to_key(StrBuf *key, StrList parts) {
    for (size_t i = 0; i < parts.count; i++) {
        Str part = parts.items[i];
        if (!str_starts_with(part, S("JTR_CHANNEL=")) && !str_starts_with(part, S("JTR_REQUEST=")))
            json_add_string(key, part);
    }
    strbuf_add_byte(key, '\n');
}

// Equal for commands that can share a runner; empty for one that needs its job's folder.
static Str key_of(Arena *out, const LeaseOptions *options) {
    StrBuf key = {.arena = out};
    add_to_key(&key, options->process.argv);
    add_to_key(&key, options->process.environment);
    add_to_key(&key, options->process.variables);
    add_to_key(&key, options->process.path_folders);
    strbuf_add(&key, options->process.cwd);
    Str folder = path_name(options->request->reporting->folder);
    return str_contains(strbuf_str(&key), folder) ? S("") : strbuf_str(&key);
}

static void reuse(Lease *lease, WarmRunner *runner) {
    const Reporting *reporting = lease->options.request->reporting;
    StrBuf order = {.arena = lease->arena};
    JsonWriter json = {.out = &order};
    json_open_object(&json, NULL);
    json_write_string(&json, "channel", reporting->channel);
    json_write_string(&json, "request", reporting->request);
    json_close_object(&json);
    lease->runner = runner;
    runner->lease = lease;
    uv_timer_stop(&runner->idle_limit);
    resident_ask(runner->resident, strbuf_str(&order));
}

Lease *lease_start(Arena *arena, uv_loop_t *loop, const LeaseOptions *options) {
    Lease *lease = arena_new(arena, Lease);
    *lease = (Lease){.arena = arena, .loop = loop, .options = *options};
    const WarmPool *pool = options->pool;
    if (pool && pool->is_on && may_stay(options)) lease->key = key_of(arena, options);
    for (WarmRunner *runner = pool ? pool->runners : NULL; runner; runner = runner->next) {
        if (!is_resting(runner) || !str_eq(runner->cwd, options->process.cwd)) continue;
        if (options->request->launch->starts_cold) end_runner(runner);
        if (!str_eq(runner->key, lease->key)) continue;
        reuse(lease, runner);
        return lease;
    }
    start_afresh(lease);
    return lease;
}

void lease_stop(Lease *lease) {
    lease->is_stopping = true;
    if (lease->runner)
        resident_stop(lease->runner->resident);
    else
        process_stop(lease->process);
}

void lease_pause(Lease *lease, bool is_paused) {
    lease->is_paused = is_paused;
    if (lease->runner)
        resident_pause(lease->runner->resident, is_paused);
    else
        process_pause(lease->process, is_paused);
}
