#include "run/warm.h"

#include "base/json.h"
#include "run/resident.h"
#include "run/warm_rules.h"

#include <stdlib.h>

enum { MOST_RUNNERS = 4, IDLE_MS = 5 * 60 * 1000 };

struct WarmRunner {
    Arena arena;
    WarmPool *pool;
    WarmRunner *next;
    const Runner *framework;
    WarmFit fit;
    ProcessOptions command; // without callbacks
    Str last_request;       // if its framework can stand by
    uint64_t idle_ms;
    Resident *resident;
    Lease *lease; // NULL while it rests
    uv_timer_t idle_limit;
    bool is_ending;
    const char *end_reason; // NULL unless jtr ends it, and has something to say about that
};

struct Lease {
    Arena *arena;
    uv_loop_t *loop;
    LeaseOptions options;
    WarmFit fit;
    WarmRunner *runner; // either this,
    Process *process;   // or this
    bool is_paused;
    bool is_stopping;
};

// What the last runner of a family of commands has left.
typedef struct {
    Arena arena;
    Str reason; // for its end; empty once it has been said
    Str notes;
} History;

static History *history_of(WarmPool *pool, Str family) {
    return table_add(&pool->histories, family, sizeof(History));
}

static void remember(WarmPool *pool, Str family, Str reason, Str notes) {
    if (!pool->is_on) return;
    History *history = history_of(pool, family);
    History next = {0};
    next.reason = str_copy(&next.arena, reason);
    next.notes = str_copy(&next.arena, notes.len ? notes : history->notes);
    arena_free(&history->arena);
    *history = next;
}

static void forget_histories(WarmPool *pool) {
    ScopedArena scratch = {0};
    RecordList histories = table_records(&scratch, &pool->histories);
    for (size_t i = 0; i < histories.count; i++)
        arena_free(&((History *)histories.items[i])->arena);
    table_free(&pool->histories);
}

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

static void end_runner(WarmRunner *runner, const char *reason) {
    runner->is_ending = true;
    runner->end_reason = reason;
    resident_stop(runner->resident);
}

static void trim(const WarmPool *pool) {
    size_t resting = 0;
    for (WarmRunner *runner = pool->runners; runner; runner = runner->next) {
        if (is_resting(runner) && (!pool->is_on || ++resting > MOST_RUNNERS))
            end_runner(runner, "its runner made room for those of other projects");
    }
}

void warm_pool_switch(WarmPool *pool, bool is_on) {
    pool->is_on = is_on;
    trim(pool);
    if (!is_on) forget_histories(pool);
}

static void on_idle_limit(uv_timer_t *timer) {
    if (is_resting(timer->data)) end_runner(timer->data, "its runner was idle for too long");
}

static uint64_t idle_limit_ms(const Host *host) {
    Arena scratch = {0};
    Str text = host->variable(host, &scratch, S("JTR_WARM_IDLE_MS"));
    uint64_t limit = strtoull(str_to_c(&scratch, text), NULL, 10);
    arena_free(&scratch);
    return limit ? limit : IDLE_MS;
}

static void begin_rest(WarmRunner *runner) {
    uv_timer_start(&runner->idle_limit, on_idle_limit, runner->idle_ms, 0);
    trim(runner->pool);
}

static void on_output(void *context, Str bytes, bool is_stderr) {
    const ProcessOptions *job = &((WarmRunner *)context)->lease->options.process;
    job->on_output(job->context, bytes, is_stderr);
}

static void on_frames(void *context, Str bytes) {
    ChannelReader job = ((WarmRunner *)context)->lease->options.frames;
    job.on_bytes(job.context, bytes);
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
    begin_rest(runner);
    end_lease(lease, (ProcessExit){.code = code});
    if (*lease->options.lacks_hook && is_resting(runner))
        end_runner(runner, "this version lacks one of jtr's hooks");
}

static void on_closed(uv_handle_t *timer) {
    Arena arena = ((WarmRunner *)timer->data)->arena;
    arena_free(&arena);
}

static void on_runner_exit(void *context, ProcessExit exit, Farewell farewell);

// Without a lease it starts a standby. Returns NULL if there can be no runner.
static WarmRunner *start_runner(uv_loop_t *loop, const WarmRunner *model, Lease *lease,
                                Str script) {
    Arena first = {0};
    WarmRunner *runner = arena_new(&first, WarmRunner);
    *runner = (WarmRunner){first, model->pool, .framework = model->framework,
                           .idle_ms = model->idle_ms, .lease = lease};
    Arena *arena = &runner->arena;
    runner->fit.key = str_copy(arena, model->fit.key);
    runner->fit.family = str_copy(arena, model->fit.family);
    runner->last_request = str_copy(arena, model->last_request);
    runner->command.cwd = str_copy(arena, model->command.cwd);
    runner->command.environment = model->command.environment;
    strlist_add_copies(arena, &runner->command.argv, model->command.argv);
    strlist_add_copies(arena, &runner->command.variables, model->command.variables);
    strlist_add_copies(arena, &runner->command.path_folders, model->command.path_folders);
    runner->resident = resident_start(
        loop, &(ResidentOptions){runner->command,
                                 script,
                                 history_of(runner->pool, runner->fit.family)->notes,
                                 lease ? S("") : runner->last_request,
                                 {runner, on_output, on_frames, on_rest, on_runner_exit}});
    if (!runner->resident) {
        Arena all = runner->arena;
        arena_free(&all);
        return NULL;
    }
    uv_timer_init(loop, &runner->idle_limit);
    runner->idle_limit.data = runner;
    list_first(runner);
    if (!lease) begin_rest(runner);
    return runner;
}

static void say_cold(const Lease *lease, Str cause) {
    if (cause.len) lease->options.on_cold(lease->options.process.context, cause);
}

static WarmRunner *start_first_run(Lease *lease) {
    const LeaseOptions *options = &lease->options;
    const RunnerRequest *request = options->request;
    const Host *host = request->host;
    History *history = history_of(options->pool, lease->fit.family);
    say_cold(lease, history->reason);
    history->reason = S("");
    WarmRunner model = {.pool = options->pool,
                        .framework = options->runner,
                        .fit = lease->fit,
                        .command = options->process,
                        .idle_ms = idle_limit_ms(host)};
    Str script = {0};
    if (options->runner->can_stand_by)
        model.last_request = host->read_file(host, lease->arena, request->reporting->request).text;
    else
        script = runner_reporter(lease->arena, request, options->runner->warm_script);
    return start_runner(lease->loop, &model, lease, script);
}

static void start_afresh(Lease *lease) {
    bool may_stay = lease->fit.key.len > 0 && lease->options.pool->is_on;
    lease->runner = may_stay ? start_first_run(lease) : NULL;
    if (!lease->runner) lease->process = process_start(lease->loop, &lease->options.process);
}

static bool has_sibling(const WarmRunner *runner) {
    for (const WarmRunner *other = runner->pool->runners; other; other = other->next) {
        if (!other->is_ending && str_eq(other->fit.family, runner->fit.family)) return true;
    }
    return false;
}

// A standby that ends with new notes has found a package that the next one will leave out.
static bool needs_successor(const WarmRunner *runner, Farewell farewell) {
    if (!runner->framework->can_stand_by || !runner->pool->is_on || runner->is_ending ||
        has_sibling(runner))
        return false;
    if (runner->lease) return farewell.was_running && !runner->lease->is_stopping;
    return farewell.notes.len > history_of(runner->pool, runner->fit.family)->notes.len;
}

static Str reason_for_end(const WarmRunner *runner, Farewell farewell) {
    if (runner->lease && runner->lease->is_stopping) return S("the last run was cancelled");
    if (runner->is_ending) return runner->end_reason ? str_from(runner->end_reason) : S("");
    return farewell.reason.len ? farewell.reason : S("its last process has ended");
}

static void on_runner_exit(void *context, ProcessExit exit, Farewell farewell) {
    WarmRunner *runner = context;
    Lease *lease = runner->lease;
    unlist(runner);
    uv_close((uv_handle_t *)&runner->idle_limit, on_closed);
    bool is_succeeded = needs_successor(runner, farewell);
    remember(runner->pool, runner->fit.family,
             is_succeeded ? S("") : reason_for_end(runner, farewell), farewell.notes);
    if (lease && (farewell.was_running || lease->is_stopping)) {
        end_lease(lease, exit);
    } else if (lease) {
        start_afresh(lease);
        if (lease->is_paused) lease_pause(lease, true);
    }
    if (is_succeeded && runner->pool->is_on)
        (void)start_runner(runner->idle_limit.loop, runner, NULL, S(""));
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

// Why a runner of the job's folder and framework cannot serve it; NULL if it can.
static const char *find_mismatch(const Lease *lease, const WarmRunner *runner) {
    if (!str_eq(runner->fit.family, lease->fit.family))
        return "its command or its variables are not those of the last run";
    if (runner->lease) return "its runner is busy";
    if (!str_eq(runner->fit.key, lease->fit.key)) return "the last run had other test files";
    return resident_is_starting(runner->resident) ? "the last run has only just ended" : NULL;
}

Lease *lease_start(Arena *arena, uv_loop_t *loop, const LeaseOptions *options) {
    Lease *lease = arena_new(arena, Lease);
    *lease = (Lease){arena, loop, *options, .fit = warm_fit_of(arena, options)};
    WarmPool *pool = options->pool;
    Str cause = lease->fit.obstacle;
    for (WarmRunner *runner = pool ? pool->runners : NULL; runner; runner = runner->next) {
        if (runner->is_ending || !str_eq(runner->command.cwd, options->process.cwd)) continue;
        if (is_resting(runner) && options->request->launch->starts_cold) end_runner(runner, NULL);
        if (!lease->fit.key.len || runner->framework != options->runner) continue;
        const char *mismatch = find_mismatch(lease, runner);
        if (!mismatch) {
            reuse(lease, runner);
            return lease;
        }
        bool is_kin = str_eq(runner->fit.family, lease->fit.family);
        if (is_kin || (is_resting(runner) && !cause.len)) cause = str_from(mismatch);
        if (is_kin && is_resting(runner) && options->runner->can_stand_by) end_runner(runner, NULL);
    }
    if (!lease->fit.key.len || !history_of(pool, lease->fit.family)->reason.len)
        say_cold(lease, cause);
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
