#include "engine/attempts.h"

#include "project/attaching.h"
#include "run/attachments.h"
#include "run/failure.h"
#include "run/names.h"

typedef struct {
    size_t open_tests;
    bool owes_end; // its EVENT_FILE_END waits for those
    PickList serial_tests;
} FileAttempts;

typedef struct {
    Event result; // its first failure, or else its first result
    FileAttempts *file;
    unsigned first_round;
    unsigned round;  // of its last attempt
    unsigned copies; // its results in its first round; two configs may both run it
    unsigned runs;
    unsigned failed_runs;
    unsigned round_passes;
    bool has_failed_in_round;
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
    const RunRequest *request = &run->request;
    Control control = request->control;
    bool is_needed = control.bail || control.retries || control.repeats > 1 ||
                     control.fails_on_flaky || request->options.timeout_seconds > 0;
    // A script goes on by the verdict of an inner run, so the retries must come before that.
    if (request->inner.outer) {
        const ObservedCommand *command = request->inner.command;
        is_needed = control.retries && !(command && observed_is_held(command));
        control.bail = 0;
    }
    if (!is_needed) return NULL;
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

Event attempts_judge(const Attempts *attempts, const Event *event) {
    Event judged = *event;
    if (!attempts || !attempts->control.fails_on_flaky || event->kind != EVENT_RESULT ||
        !event->is_flaky || event->status != STATUS_PASSED)
        return judged;
    const TestAttempts *test = find_test(attempts, event);
    judged.status = STATUS_FAILED;
    judged.failures = test ? test->result.failures : (FailureList){0};
    if (judged.failures.count > 0) return judged;
    array_push(attempts->arena, &judged.failures,
               (Failure){S("It failed, and passed only on a retry."),
                         .where = {event->path, event->line, 0}});
    return judged;
}

static void emit_result(Attempts *attempts, const Event *event) {
    Event result = attempts_judge(attempts, event);
    tally_emit(&attempts->front_end, result);
    // A repeated test has been counted at its first failure, and a suite's failure is its tests'.
    if (status_is_failure(result.status) && !result.is_from_subtests && !result.failed_runs)
        count_failure(attempts);
}

static void close_test(Attempts *attempts, TestAttempts *test) {
    Event result = test->result;
    result.is_final = true;
    if (is_repeating(attempts)) {
        result.runs = test->runs;
        result.failed_runs = test->failed_runs;
        result.is_flaky |= test->failed_runs > 0 && test->failed_runs < test->runs;
    }
    test->is_open = false;
    test->file->open_tests--;
    emit_result(attempts, &result);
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
    test->first_round = attempts->round;
    array_push(arena, &attempts->in_order, test);
    if (event->is_serial)
        array_push(arena, &test->file->serial_tests,
                   (Pick){test->result.path, .id = test->result.id});
    return test;
}

static bool has_passed_retry(const Attempts *attempts, const TestAttempts *test) {
    return !is_repeating(attempts) && test->failed_runs > 0 && test->round_passes > 0 &&
           !test->has_failed_in_round;
}

static void close_mended_test(Attempts *attempts, TestAttempts *test) {
    test->result.is_flaky = true;
    if (!attempts->control.fails_on_flaky) {
        test->result.status = STATUS_PASSED;
        test->result.failures = (FailureList){0};
    }
    close_test(attempts, test);
}

static void count_attempt(Attempts *attempts, TestAttempts *test, const Event *event) {
    bool has_failed = status_is_failure(event->status);
    bool has_passed = event->status == STATUS_PASSED;
    if (test->round != attempts->round) {
        test->round = attempts->round;
        test->round_passes = 0;
        test->has_failed_in_round = false;
    }
    test->copies += attempts->round == test->first_round;
    test->runs += has_failed || has_passed;
    test->failed_runs += has_failed;
    test->round_passes += has_passed;
    test->has_failed_in_round |= has_failed;
    if ((has_failed || has_passed) && !status_is_failure(test->result.status) &&
        test->result.status != event->status)
        test->result = result_copy(attempts->arena, event);
    if (!is_repeating(attempts)) return;
    test->result.is_flaky |= event->is_flaky;
    if (has_failed && test->failed_runs == 1) count_failure(attempts);
}

// A test that could not run has no verdict that a retry could change.
static bool will_run_again(const Attempts *attempts, const TestAttempts *test, const Event *event) {
    if (is_repeating(attempts)) return !is_last_round(attempts);
    if (has_passed_retry(attempts, test)) return true; // in its other copies
    bool is_held_back = event->is_serial && event->status == STATUS_SKIPPED;
    return !is_last_round(attempts) && !event->is_final &&
           (test->result.status == STATUS_FAILED || is_held_back);
}

static void add_attempt(Attempts *attempts, TestAttempts *test, const Event *event) {
    count_attempt(attempts, test, event);
    if (has_passed_retry(attempts, test) && test->round_passes >= test->copies) {
        close_mended_test(attempts, test);
    } else if (will_run_again(attempts, test, event)) {
        Event attempt = *event;
        attempt.kind = EVENT_ATTEMPT;
        tally_emit(&attempts->front_end, attempt);
    } else {
        close_test(attempts, test);
    }
}

// A retry also runs the tests around a failed subtest, and whole files where it cannot select. It
// may reach tests that a failure had kept from being declared.
static bool is_wanted(const Attempts *attempts, const TestAttempts *test) {
    return attempts->round == 0 || is_repeating(attempts) || !test || test->is_open ||
           test->first_round == attempts->round;
}

// A script may run a test twice, and a file that another one's timeout has stopped runs again.
static void take_second_result(Attempts *attempts, const TestAttempts *test, const Event *event) {
    bool is_news = status_is_failure(event->status) && !status_is_failure(test->result.status);
    if (is_news || attempts->run->request.options.timeout_seconds <= 0)
        emit_result(attempts, event);
}

static void take_result(Attempts *attempts, const Event *event) {
    TestAttempts *test = find_test(attempts, event);
    if (!is_wanted(attempts, test)) return;
    if (test && !test->is_open)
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

static void close_open_tests(Attempts *attempts) {
    for (size_t i = 0; i < attempts->in_order.count; i++) {
        TestAttempts *test = attempts->in_order.items[i];
        if (test->is_open) close_test(attempts, test);
        if (test->file->owes_end && test->file->open_tests == 0)
            take_file_end(attempts, &(Event){.kind = EVENT_FILE_END, .path = test->result.path});
    }
}

static void take_end(Attempts *attempts, const Event *event) {
    attempts->control.bail = 0;
    close_open_tests(attempts);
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
    RunRequest asked = *request;
    *request = (RunRequest){.control = asked.control,
                            .options = asked.options,
                            .inner = asked.inner,
                            .skips_steps = asked.skips_steps};
    for (size_t i = 0; i < asked.scopes.count; i++) {
        Scope scope = {asked.scopes.items[i].folder, .settings = asked.scopes.items[i].settings};
        ScopedArena scratch = {0};
        Map serial_files = {0};
        for (size_t j = 0; j < attempts->in_order.count; j++) {
            const TestAttempts *test = attempts->in_order.items[j];
            const Event *result = &test->result;
            if (!test->is_open || request_scope_of(&asked, result->path) != i) continue;
            if (!result->is_serial)
                array_push(attempts->arena, &scope.picks, (Pick){result->path, .id = result->id});
            else if (map_add_key(&scratch, &serial_files, result->path))
                array_append(attempts->arena, &scope.picks, test->file->serial_tests);
        }
        if (scope.picks.count > 0) array_push(attempts->arena, &request->scopes, scope);
    }
}

static bool has_open_test(const Attempts *attempts) {
    for (size_t i = 0; i < attempts->in_order.count; i++) {
        if (attempts->in_order.items[i]->is_open) return true;
    }
    return false;
}

bool attempts_begin_round(Attempts *attempts, bool has_scripts_left) {
    if (!attempts || (has_scripts_left && (attempts->round > 0 || is_repeating(attempts))))
        return false;
    // A test has fewer copies than were counted if a timeout made its file start again.
    for (size_t i = 0; i < attempts->in_order.count; i++) {
        TestAttempts *test = attempts->in_order.items[i];
        if (test->is_open && has_passed_retry(attempts, test)) close_mended_test(attempts, test);
    }
    if (!has_open_test(attempts) || is_last_round(attempts)) return false;
    attempts->round++;
    RunRequest *request = &attempts->run->request;
    request->options.coverage = false;
    // What has failed changes with each round.
    if (!is_repeating(attempts) || request->failed_only) pick_open_tests(attempts, request);
    request->is_further_run = true;
    return true;
}

void attempts_end_rounds(Attempts *attempts) {
    close_open_tests(attempts);
    attempts->round = 0;
}

const RunTotals *attempts_totals(const Attempts *attempts) {
    return attempts && !is_repeating(attempts) ? &attempts->front_end.totals : NULL;
}
