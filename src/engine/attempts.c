#include "engine/attempts.h"

#include "base/path.h"
#include "run/attachments.h"
#include "run/failure.h"
#include "run/names.h"

typedef struct {
    size_t open_tests;
    bool owes_end; // its EVENT_FILE_END waits for those
} FileAttempts;

typedef struct {
    Event result; // its first failure, or else its first result
    FileAttempts *file;
    unsigned round; // of its last attempt
    unsigned runs;
    unsigned failed_runs;
    bool is_open; // the front end has not had its result
} TestAttempts;

struct Attempts {
    Arena *arena;
    EngineRun *run;
    Control control;
    Tally front_end;
    unsigned round;
    size_t failures;
    Map tests; // TestAttempts, by project and id
    Array(TestAttempts *) in_order;
    Map files; // FileAttempts, by path
    Map said;  // the errors and notices so far
};

Attempts *attempts_new(Arena *arena, EngineRun *run, EventSink front_end) {
    Control control = run->request.control;
    if (!control.bail && !control.retries && control.repeats < 2 && !control.fails_on_flaky &&
        run->request.options.timeout_seconds <= 0)
        return NULL;
    return arena_copy(arena, (Attempts){arena, run, control, .front_end.sink = front_end});
}

unsigned attempts_round(const Attempts *attempts) {
    return attempts ? attempts->round : 0;
}

static Str key_of(Arena *out, const Event *event) {
    return str_format(out, "%.*s\n%.*s\n%.*s", STR_ARG(event->path), STR_ARG(event->project),
                      STR_ARG(event->id));
}

static TestAttempts *find_test(const Attempts *attempts, const Event *event) {
    ScopedArena scratch = {0};
    return map_get(&attempts->tests, key_of(&scratch, event));
}

static bool is_repeating(const Attempts *attempts) {
    return attempts->control.repeats > 1;
}

static bool is_last_round(const Attempts *attempts) {
    unsigned last =
        is_repeating(attempts) ? attempts->control.repeats - 1 : attempts->control.retries;
    return attempts->round >= last || attempts->run->is_cancelled;
}

bool attempts_amend(const Attempts *attempts, Event *event) {
    if (!attempts) return true;
    if (event->kind != EVENT_RESULT)
        return event->kind != EVENT_ERROR || !attempts->run->has_bailed;
    if (attempts->run->has_bailed) {
        event->status = STATUS_CANCELLED;
        event->is_flaky = false;
        event->failures = (FailureList){0};
    }
    const TestAttempts *test = attempts->round > 0 ? find_test(attempts, event) : NULL;
    event->is_flaky |= test && test->failed_runs > 0 && event->status == STATUS_PASSED;
    return true;
}

static Event result_copy(Arena *out, const Event *event) {
    Event copy = *event;
    copy.id = str_copy(out, event->id);
    copy.path = str_copy(out, event->path);
    copy.project = str_copy(out, event->project);
    copy.titles = (StrList){0};
    strlist_add_copies(out, &copy.titles, event->titles);
    copy.failures = (FailureList){0};
    for (size_t i = 0; i < event->failures.count; i++)
        array_push(out, &copy.failures, failure_copy(out, &event->failures.items[i]));
    copy.attachments = attachments_copy(out, event->attachments);
    return copy;
}

static void count_failure(Attempts *attempts) {
    EngineRun *run = attempts->run;
    if (++attempts->failures != attempts->control.bail || run->is_cancelled) return;
    run->has_bailed = true;
    engine_cancel(run);
}

static void emit_result(Attempts *attempts, Event result) {
    Failure flaky = {S("It failed, and passed only on a retry."),
                     .where = {result.path, result.line, 0}};
    if (attempts->control.fails_on_flaky && result.is_flaky && result.status == STATUS_PASSED) {
        result.status = STATUS_FAILED;
        result.failures = (FailureList){&flaky, 1, 1};
    }
    tally_emit(&attempts->front_end, result);
    // A repeated test has been counted at its first failure, and a suite's failure is its tests'.
    if (status_is_failure(result.status) && !result.is_from_subtests && !result.failed_runs)
        count_failure(attempts);
}

static void close_test(Attempts *attempts, TestAttempts *test) {
    Event result = test->result;
    if (is_repeating(attempts)) {
        result.runs = test->runs;
        result.failed_runs = test->failed_runs;
        result.is_flaky |= test->failed_runs > 0 && test->failed_runs < test->runs;
    }
    test->is_open = false;
    test->file->open_tests--;
    emit_result(attempts, result);
}

static TestAttempts *add_test(Attempts *attempts, const Event *event) {
    Arena *arena = attempts->arena;
    ScopedArena scratch = {0};
    TestAttempts *test =
        map_add(arena, &attempts->tests, key_of(&scratch, event), sizeof(TestAttempts));
    test->result = result_copy(arena, event);
    test->file = map_add(arena, &attempts->files, event->path, sizeof(FileAttempts));
    test->file->open_tests++;
    test->is_open = true;
    array_push(arena, &attempts->in_order, test);
    return test;
}

static void add_attempt(Attempts *attempts, TestAttempts *test, const Event *event) {
    bool has_failed = status_is_failure(event->status);
    bool has_run = has_failed || event->status == STATUS_PASSED;
    test->round = attempts->round;
    test->runs += has_run;
    test->failed_runs += has_failed;
    if (has_run && !status_is_failure(test->result.status) && test->result.status != event->status)
        test->result = result_copy(attempts->arena, event);
    test->result.is_flaky |= event->is_flaky;
    bool is_mended = !is_repeating(attempts) && test->failed_runs && event->status == STATUS_PASSED;
    if (is_mended && !attempts->control.fails_on_flaky) {
        test->result.status = STATUS_PASSED;
        test->result.failures = (FailureList){0};
    }
    if (is_repeating(attempts) && has_failed && test->failed_runs == 1) count_failure(attempts);
    // A test that could not run has no verdict that a retry could change.
    bool is_settled =
        !is_repeating(attempts) && (is_mended || test->result.status != STATUS_FAILED);
    if (is_settled || is_last_round(attempts)) {
        close_test(attempts, test);
        return;
    }
    Event attempt = *event;
    attempt.kind = EVENT_ATTEMPT;
    tally_emit(&attempts->front_end, attempt);
}

// A retry also runs the tests around a failed subtest, and whole files where it cannot select.
static bool is_wanted(const Attempts *attempts, const TestAttempts *test) {
    return attempts->round == 0 || is_repeating(attempts) || (test && test->is_open);
}

// A script may run a test twice, and a file that another one's timeout has stopped runs again.
static void take_second_result(Attempts *attempts, const TestAttempts *test, const Event *event) {
    bool is_news = status_is_failure(event->status) && !test->failed_runs;
    if (is_news || (attempts->run->request.options.timeout_seconds <= 0 && !test->is_open))
        emit_result(attempts, *event);
}

static void take_result(Attempts *attempts, const Event *event) {
    TestAttempts *test = find_test(attempts, event);
    if (!is_wanted(attempts, test)) return;
    if (test && (!test->is_open || (test->round == attempts->round && !is_repeating(attempts))))
        take_second_result(attempts, test, event);
    else
        add_attempt(attempts, test ? test : add_test(attempts, event), event);
}

static void take_file_end(Attempts *attempts, const Event *event) {
    FileAttempts *file =
        map_add(attempts->arena, &attempts->files, event->path, sizeof(FileAttempts));
    file->owes_end = file->open_tests > 0;
    if (!file->owes_end) tally_emit(&attempts->front_end, *event);
}

// A test that has an id only for one run may not be found again, and then keeps its failure.
static void take_remark(Attempts *attempts, const Event *event) {
    bool is_new = map_add_key(attempts->arena, &attempts->said,
                              str_concat(attempts->arena, event->path, event->text));
    bool is_about_retry =
        !is_repeating(attempts) && (event->is_setup_error || event->kind == EVENT_NOTICE);
    if (attempts->round > 0 && (!is_new || is_about_retry)) return;
    tally_emit(&attempts->front_end, *event);
}

static void take_end(Attempts *attempts, const Event *event) {
    attempts->control.bail = 0;
    for (size_t i = 0; i < attempts->in_order.count; i++) {
        TestAttempts *test = attempts->in_order.items[i];
        if (test->is_open) close_test(attempts, test);
        if (test->file->owes_end && test->file->open_tests == 0)
            take_file_end(attempts, &(Event){.kind = EVENT_FILE_END, .path = test->result.path});
    }
    tally_emit(&attempts->front_end, *event);
}

static void on_event(void *context, const Event *event) {
    Attempts *attempts = context;
    switch (event->kind) {
    case EVENT_RESULT: take_result(attempts, event); return;
    case EVENT_FILE_END: take_file_end(attempts, event); return;
    case EVENT_ERROR:
    case EVENT_NOTICE: take_remark(attempts, event); return;
    case EVENT_END: take_end(attempts, event); return;
    case EVENT_PICKED:
    case EVENT_QUEUED:
        if (attempts->round > 0) return;
        break;
    default:
        if (event->id.len && !is_wanted(attempts, find_test(attempts, event))) return;
    }
    tally_emit(&attempts->front_end, *event);
}

EventSink attempts_sink(Attempts *attempts) {
    return (EventSink){attempts, on_event};
}

static void pick_open_tests(const Attempts *attempts, RunRequest *request) {
    const RunPlan *plan = &attempts->run->plan;
    RunRequest asked = *request;
    *request = (RunRequest){
        .control = asked.control, .options = asked.options, .skips_steps = asked.skips_steps};
    for (size_t i = 0; i < plan->scopes.count; i++) {
        Scope scope = {asked.scopes.items[i].folder, .settings = asked.scopes.items[i].settings};
        for (size_t j = 0; j < attempts->in_order.count; j++) {
            const TestAttempts *test = attempts->in_order.items[j];
            if (test->is_open &&
                path_is_inside(test->result.path, plan->scopes.items[i]->search.root))
                array_push(attempts->arena, &scope.picks,
                           (Pick){test->result.path, .id = test->result.id});
        }
        if (scope.picks.count > 0) array_push(attempts->arena, &request->scopes, scope);
    }
}

bool attempts_begin_round(Attempts *attempts) {
    bool has_open_test = false;
    for (size_t i = 0; attempts && i < attempts->in_order.count; i++)
        has_open_test |= attempts->in_order.items[i]->is_open;
    if (!has_open_test || is_last_round(attempts)) return false;
    attempts->round++;
    RunRequest *request = &attempts->run->request;
    request->options.coverage = false;
    // What has failed changes with each round.
    if (!is_repeating(attempts) || request->failed_only) pick_open_tests(attempts, request);
    return true;
}
