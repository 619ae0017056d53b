// The scheduler: starts invocations as slots become free.
#include "run/run.h"

#include "framework/held.h"
#include "os/temporary.h"
#include "run/job.h"

// An invocation that has a process for each file. They take turns, as the files do in one process:
// tests may count on having a port or a database to themselves.
typedef struct {
    Invocation whole;
    TemporaryFolder folder;
} TaskSeries;

typedef struct {
    Run *run;
    Invocation invocation; // in a series, the files that are left; the job runs the first
    TaskSeries *series;    // NULL outside one
    unsigned slots;
    Job *job; // NULL before it starts and after it ends
} Task;

struct Run {
    Arena arena;
    uv_loop_t *loop;
    const Plan *plan;
    Tally tally;
    uv_timer_t turn; // all scheduling happens in its callback
    uint64_t start_ns;
    Array(Task *) tasks;
    size_t next_task;
    size_t next_obstacle;
    unsigned slots;
    unsigned used_slots;
    unsigned cancels_asked;
    unsigned cancels_done;
    StrList coverage_notices; // each is said once
    RunGroup *group;          // may be NULL
    Run *next_in_group;
};

static void take_turn(uv_timer_t *timer);

static void ask_for_turn(Run *run) {
    if (!uv_is_closing((uv_handle_t *)&run->turn)) uv_timer_start(&run->turn, take_turn, 0, 0);
}

static void wake_group(const RunGroup *group) {
    for (Run *run = group->runs; run; run = run->next_in_group) ask_for_turn(run);
}

static Run **place_in_group(RunGroup *group, const Run *run) {
    Run **place = &group->runs;
    while (*place != run) place = &(*place)->next_in_group;
    return place;
}

static bool group_is_full(const RunGroup *group) {
    return group && (group->is_paused || group->processes >= group->most_processes);
}

// A framework gives each file to one worker, so it cannot use more slots than it has files.
static void add_task(Run *run, Invocation invocation, TaskSeries *series) {
    Task *task = arena_new(&run->arena, Task);
    size_t files = series || invocation.files.count == 0 ? 1 : invocation.files.count;
    *task = (Task){.run = run,
                   .series = series,
                   .invocation = invocation,
                   .slots = files < run->slots ? (unsigned)files : run->slots};
    array_push(&run->arena, &run->tasks, task);
}

static bool is_bound(const Run *run, const FileSelection *file) {
    return map_get(&run->plan->options.bound_files, file->file->path) != NULL;
}

static FileSelectionList bound_last(Run *run, FileSelectionList files) {
    FileSelectionList sorted = {0};
    for (size_t i = 0; i < files.count; i++) {
        if (!is_bound(run, files.items[i])) array_push(&run->arena, &sorted, files.items[i]);
    }
    for (size_t i = 0; i < files.count; i++) {
        if (is_bound(run, files.items[i])) array_push(&run->arena, &sorted, files.items[i]);
    }
    return sorted;
}

// How many of the files that are left in a series its next process runs.
static size_t next_count(const Run *run, FileSelectionList files) {
    return is_bound(run, files.items[0]) ? files.count : 1;
}

static void add_invocation(Run *run, Invocation invocation) {
    TaskSeries *series = NULL;
    if (!invocation.searcher && plan_runs_in_series(&run->plan->options, invocation.project)) {
        series = arena_new(&run->arena, TaskSeries);
        invocation.files = bound_last(run, invocation.files);
        series->whole = invocation;
    }
    add_task(run, invocation, series);
}

// The rest of a series keeps its place in the queue, which is `place`.
static void continue_series(Run *run, const Task *task, size_t place) {
    if (!task->series) return;
    Invocation rest = task->invocation;
    size_t done = next_count(run, rest.files);
    rest.files = (FileSelectionList){rest.files.items + done, rest.files.count - done, 0};
    rest.waits = false;
    if (rest.files.count == 0) {
        temporary_folder_remove(task->series->folder);
        return;
    }
    add_task(run, rest, task->series);
    Task *next = array_last(&run->tasks);
    for (size_t i = run->tasks.count - 1; i > place; i--)
        run->tasks.items[i] = run->tasks.items[i - 1];
    run->tasks.items[place] = next;
}

static void on_job_done(void *context, Retries retries) {
    Task *task = context;
    Run *run = task->run;
    task->job = NULL;
    run->used_slots -= task->slots;
    for (size_t i = 0; i < COUNT_OF(retries.groups); i++) {
        Invocation again = task->invocation;
        again.files = (FileSelectionList){0};
        again.waits = false;
        again.is_untested |= retries.is_untested;
        again.is_whole = retries.is_whole;
        again.searcher = retries.searches && i == 0 ? again.searcher : NULL;
        again.only_searches &= again.searcher != NULL;
        for (size_t j = 0; j < retries.groups[i].count; j++) {
            array_push(&run->arena, &again.files, retries.groups[i].items[j]);
        }
        if (again.files.count > 0 && retries.are_found)
            add_invocation(run, again);
        else if (again.files.count > 0 || again.searcher)
            add_task(run, again, NULL);
    }
    continue_series(run, task, run->next_task);
    if (run->group) {
        run->group->processes--;
        wake_group(run->group);
    }
    // Last, so that a run that waits comes before this one's next process.
    ask_for_turn(run);
}

static void settle_without_process(Run *run, const Task *task, ProcessEnd end) {
    Ledger *ledger = ledger_new(&run->tally, run->plan, &task->invocation, S(""));
    ledger_close(ledger, &run->arena, end);
    if (task->series) temporary_folder_remove(task->series->folder);
}

static void note_missing_coverage(Run *run, const Project *project) {
    Str notice = plan_coverage_notice(&run->arena, run->plan, project);
    if (!notice.len || strlist_contains(run->coverage_notices, notice)) return;
    array_push(&run->arena, &run->coverage_notices, notice);
    const Launch *launch = &project->launch;
    Event event = {.kind = EVENT_NOTICE, .text = notice, .folder = launch->add_folder};
    if (project->framework->runner->measuring.is_supported)
        event.install = str_format(&run->arena, "%.*s %.*s", STR_ARG(launch->add_command),
                                   STR_ARG(launch->coverage.tool));
    tally_emit(&run->tally, event);
}

static void enter_series(Run *run, TaskSeries *series, JobOptions *options) {
    if (!series->folder.path.len) series->folder = temporary_folder_make(&run->arena);
    options->whole = &series->whole;
    size_t count = next_count(run, options->invocation.files);
    options->series = (Series){series->folder.path, options->invocation.files.count == count};
    options->invocation.files.count = count;
}

// False if the task has to wait.
static bool begin(Run *run, Task *task) {
    Error problem = task->invocation.problem;
    if (run->cancels_asked || problem.code) {
        settle_without_process(run, task,
                               (ProcessEnd){.is_cancelled = run->cancels_asked > 0,
                                            .never_started = true,
                                            .how = problem.message});
        return true;
    }
    if (task->invocation.waits && run->used_slots > 0) return false;
    if (run->used_slots + task->slots > run->slots || group_is_full(run->group)) return false;
    note_missing_coverage(run, task->invocation.project);
    JobOptions options = {.loop = run->loop,
                          .tally = &run->tally,
                          .plan = run->plan,
                          .invocation = task->invocation,
                          .whole = &task->invocation,
                          .workers = run->plan->options.jobs ? task->slots : 0,
                          .warm = run->group ? &run->group->warm : NULL,
                          .context = task,
                          .on_done = on_job_done};
    if (task->series) enter_series(run, task->series, &options);
    task->job = job_start(&options);
    if (!task->job) continue_series(run, task, run->next_task + 1);
    if (task->job) run->used_slots += task->slots;
    if (task->job && run->group) run->group->processes++;
    return true;
}

static void on_closed(uv_handle_t *timer) {
    Run *run = timer->data;
    if (run->group) *place_in_group(run->group, run) = run->next_in_group;
    double elapsed_ms = (double)(uv_hrtime() - run->start_ns) / 1e6;
    tally_emit(&run->tally, (Event){.kind = EVENT_END, .duration_ms = elapsed_ms});
    Arena arena = run->arena;
    arena_free(&arena);
}

static void report_obstacles(Run *run) {
    for (; run->next_obstacle < run->plan->obstacles.count; run->next_obstacle++) {
        Error obstacle = run->plan->obstacles.items[run->next_obstacle];
        Str path = obstacle.where.path;
        tally_emit(&run->tally,
                   (Event){.kind = EVENT_ERROR, .path = path, .text = obstacle.message});
        tally_emit(&run->tally, (Event){.kind = EVENT_FILE_END, .path = path});
    }
}

static void take_turn(uv_timer_t *timer) {
    Run *run = timer->data;
    report_obstacles(run);
    for (; run->cancels_done < run->cancels_asked; run->cancels_done++) {
        for (size_t i = 0; i < run->next_task; i++) {
            Job *job = run->tasks.items[i]->job;
            // A framework that stops by itself gets to tear down, unless the user insists.
            if (job && (run->cancels_done > 0 || !job_is_bailing(job))) job_cancel(job);
        }
    }
    while (run->next_task < run->tasks.count && begin(run, run->tasks.items[run->next_task])) {
        run->next_task++;
    }
    bool is_over = run->used_slots == 0 && run->next_task == run->tasks.count;
    if (is_over) uv_close((uv_handle_t *)timer, on_closed);
}

Run *run_start(uv_loop_t *loop, const Plan *plan, EventSink sink) {
    Arena arena = {0};
    Run *run = arena_new(&arena, Run);
    *run = (Run){.arena = arena,
                 .loop = loop,
                 .plan = plan,
                 .tally = {.sink = sink},
                 .start_ns = uv_hrtime(),
                 .slots = plan->options.jobs ? plan->options.jobs : uv_available_parallelism()};
    for (size_t i = 0; i < plan->invocations.count; i++)
        add_invocation(run, plan->invocations.items[i]);
    uv_timer_init(loop, &run->turn);
    run->turn.data = run;
    ask_for_turn(run);
    return run;
}

void run_cancel(Run *run) {
    run->cancels_asked++;
    ask_for_turn(run);
}

Run *run_group_start(RunGroup *group, uv_loop_t *loop, const Plan *plan, EventSink sink) {
    Run *run = run_start(loop, plan, sink);
    run->group = group;
    *place_in_group(group, NULL) = run;
    return run;
}

void run_group_set_limit(RunGroup *group, unsigned most_processes) {
    group->most_processes = most_processes;
    wake_group(group);
}

void run_group_pause(RunGroup *group, bool is_paused) {
    if (group->is_paused == is_paused) return;
    group->is_paused = is_paused;
    for (Run *run = group->runs; run; run = run->next_in_group) {
        for (size_t i = 0; i < run->next_task; i++) {
            if (run->tasks.items[i]->job) job_pause(run->tasks.items[i]->job, is_paused);
        }
    }
    if (!is_paused) wake_group(group);
}
