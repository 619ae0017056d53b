#include "engine/diagnosis.h"

#include "engine/narrowing.h"
#include "run/failure.h"
#include "run/names.h"

#include <stdlib.h>

enum { USUAL_RUNS = 10, FIRST_RUNS = 4, CONFIRMING_RUNS = 2, MOST_NARROWING_RUNS = 100 };

// One run, and what it has shown.
typedef struct {
    SuspectList others; // the tests that ran, in their order, without the one that is examined
    size_t before;      // how many of them came before it
    size_t results;
    bool has_failed;
    bool has_passed;
    bool is_alone; // only that test was picked
} Trial;

typedef void Stage(Diagnosis *diagnosis);

struct Diagnosis {
    Arena arena;
    Engine *engine;
    RunRequest request;
    DiagnosisListener listener;
    unsigned most_runs;
    EngineRun *run;
    Stage *on_end; // of that run
    Trial trial;
    Finding finding;
    bool fails_alone;
    unsigned stage_runs;
    SuspectList suspects;
    Trial reproducing; // the last one in which they had their effect
    Narrowing narrowing;
};

static Suspect suspect_of(Arena *out, const Event *event) {
    Suspect suspect = {str_copy(out, event->path), str_copy(out, event->id), .line = event->line};
    strlist_add_copies(out, &suspect.titles, event->titles);
    return suspect;
}

static void take_result(Diagnosis *diagnosis, const Event *event) {
    Arena *arena = &diagnosis->arena;
    Finding *finding = &diagnosis->finding;
    Trial *trial = &diagnosis->trial;
    bool has_failed = status_is_failure(event->status);
    if ((!has_failed && event->status != STATUS_PASSED) ||
        (event->is_from_subtests && has_failed && !str_eq(event->id, finding->test.id)))
        return;
    trial->results++;
    if (!finding->test.id.len && has_failed) finding->test = suspect_of(arena, event);
    if (!str_eq(event->id, finding->test.id)) {
        array_push(arena, &trial->others, suspect_of(arena, event));
        return;
    }
    trial->before = trial->others.count;
    trial->has_failed |= has_failed;
    trial->has_passed |= !has_failed;
    if (finding->failures.count == 0 && event->failures.count > 0)
        array_push(arena, &finding->failures, failure_copy(arena, &event->failures.items[0]));
}

static void finish(Diagnosis *diagnosis, FindingKind kind) {
    diagnosis->finding.kind = kind;
    diagnosis->finding.catalog = &diagnosis->run->plan.catalog;
    diagnosis->listener.on_done(diagnosis->listener.context, &diagnosis->finding);
    arena_free(&diagnosis->arena);
    free(diagnosis);
}

static void give_up(Diagnosis *diagnosis, Str reason) {
    ErrorList *errors = &diagnosis->finding.errors;
    errors->count = 0;
    array_push(&diagnosis->arena, errors, (Error){ERROR_SETUP, .message = reason});
    finish(diagnosis, FINDING_NONE);
}

// A run without the test must not count as one that it has passed.
static bool is_lost(const Diagnosis *diagnosis) {
    const Trial *trial = &diagnosis->trial;
    return trial->is_alone && !trial->has_failed && !trial->has_passed;
}

static void on_event(void *context, const Event *event) {
    Diagnosis *diagnosis = context;
    Finding *finding = &diagnosis->finding;
    if (event->kind == EVENT_RESULT) take_result(diagnosis, event);
    if (event->kind == EVENT_ERROR && finding->errors.count == 0)
        array_push(&diagnosis->arena, &finding->errors,
                   error_copy(&diagnosis->arena,
                              (Error){ERROR_SETUP, event->text, .where = event->where}));
    if (event->kind != EVENT_END) return;
    finding->is_cancelled = diagnosis->run->is_cancelled;
    if (finding->is_cancelled)
        finish(diagnosis, FINDING_NONE);
    else if (is_lost(diagnosis))
        give_up(diagnosis, S("The test did not run when it was picked alone. Its title may differ "
                             "from run to run, or it may need an earlier test to declare it."));
    else
        diagnosis->on_end(diagnosis);
}

static void start_trial(Diagnosis *diagnosis, const RunRequest *request, Stage *on_end) {
    diagnosis->trial = (Trial){0};
    diagnosis->on_end = on_end;
    diagnosis->stage_runs++;
    diagnosis->run = engine_run(diagnosis->engine, request, (EventSink){diagnosis, on_event});
}

static RunRequest request_for(Diagnosis *diagnosis, SuspectList picked) {
    RunRequest request = {.options = diagnosis->request.options,
                          .skips_steps = diagnosis->request.skips_steps,
                          .is_further_run = true};
    Scope asked = diagnosis->request.scopes
                      .items[request_scope_of(&diagnosis->request, diagnosis->finding.test.path)];
    Scope scope = {asked.folder, .settings = asked.settings};
    for (size_t i = 0; i < picked.count; i++)
        array_push(&diagnosis->arena, &scope.picks,
                   (Pick){picked.items[i].path, .id = picked.items[i].id});
    array_push(&diagnosis->arena, &request.scopes, scope);
    return request;
}

static void run_with(Diagnosis *diagnosis, SuspectList others, Stage *on_end) {
    others.capacity = others.count;
    array_push(&diagnosis->arena, &others, diagnosis->finding.test);
    RunRequest request = request_for(diagnosis, others);
    start_trial(diagnosis, &request, on_end);
    diagnosis->trial.is_alone = others.count == 1;
}

static void begin_stage(Diagnosis *diagnosis, Str text) {
    diagnosis->stage_runs = 0;
    diagnosis->listener.on_stage(diagnosis->listener.context, text);
}

// Whether the other tests have changed its verdict.
static bool differs(Diagnosis *diagnosis) {
    const Trial *trial = &diagnosis->trial;
    bool is_different =
        diagnosis->fails_alone ? trial->has_passed && !trial->has_failed : trial->has_failed;
    if (is_different) diagnosis->reproducing = *trial;
    return is_different;
}

static void count_run_alone(Diagnosis *diagnosis) {
    diagnosis->finding.runs++;
    diagnosis->finding.failed_runs += diagnosis->trial.has_failed;
}

static bool is_steady(const Finding *finding) {
    return finding->failed_runs == 0 || finding->failed_runs == finding->runs;
}

static void on_last_run_alone(Diagnosis *diagnosis) {
    const Finding *finding = &diagnosis->finding;
    count_run_alone(diagnosis);
    if (finding->runs < diagnosis->most_runs)
        run_with(diagnosis, (SuspectList){0}, on_last_run_alone);
    else if (!is_steady(finding))
        finish(diagnosis, FINDING_FLAKY);
    else if (diagnosis->fails_alone)
        finish(diagnosis, FINDING_FAILS_ALONE);
    else
        finish(diagnosis, finding->failures.count > 0 ? FINDING_UNEXPLAINED : FINDING_PASSES);
}

static void count_runs_alone(Diagnosis *diagnosis) {
    diagnosis->finding.others.count = 0;
    begin_stage(diagnosis, S("Running it alone some more times"));
    run_with(diagnosis, (SuspectList){0}, on_last_run_alone);
}

static void on_confirming_run(Diagnosis *diagnosis) {
    if (!differs(diagnosis))
        count_runs_alone(diagnosis);
    else if (diagnosis->stage_runs <= CONFIRMING_RUNS)
        run_with(diagnosis, diagnosis->finding.others, on_confirming_run);
    else
        finish(diagnosis, diagnosis->fails_alone ? FINDING_WITHOUT : FINDING_AFTER);
}

// A test that starts to fail for good, or fails by chance, would otherwise blame the others.
static void on_control_run(Diagnosis *diagnosis) {
    count_run_alone(diagnosis);
    if (is_steady(&diagnosis->finding))
        run_with(diagnosis, diagnosis->finding.others, on_confirming_run);
    else
        count_runs_alone(diagnosis);
}

static void confirm(Diagnosis *diagnosis) {
    begin_stage(diagnosis, S("Confirming"));
    run_with(diagnosis, (SuspectList){0}, on_control_run);
}

static SuspectList suspects_at(Diagnosis *diagnosis, PositionList positions) {
    SuspectList picked = {0};
    for (size_t i = 0; i < positions.count; i++)
        array_push(&diagnosis->arena, &picked, diagnosis->suspects.items[positions.items[i]]);
    return picked;
}

// If any test of that file will do, the cause is what the file does as it loads, or in its hooks.
static void on_run_with_sibling(Diagnosis *diagnosis) {
    Suspect *culprit = diagnosis->finding.others.items;
    if (differs(diagnosis)) *culprit = (Suspect){.path = culprit->path};
    confirm(diagnosis);
}

static void try_sibling(Diagnosis *diagnosis) {
    SuspectList culprits = diagnosis->finding.others;
    bool is_elsewhere = culprits.count == 1 && culprits.items[0].id.len &&
                        !str_eq(culprits.items[0].path, diagnosis->finding.test.path);
    for (size_t i = 0; is_elsewhere && i < diagnosis->suspects.count; i++) {
        Suspect *other = &diagnosis->suspects.items[i];
        if (!str_eq(other->path, culprits.items[0].path) || str_eq(other->id, culprits.items[0].id))
            continue;
        run_with(diagnosis, (SuspectList){other, 1, 1}, on_run_with_sibling);
        return;
    }
    confirm(diagnosis);
}

static void suspect_tests(Diagnosis *diagnosis);

static void narrow(Diagnosis *diagnosis);

static void on_narrowing_run(Diagnosis *diagnosis) {
    narrowing_take(&diagnosis->narrowing, differs(diagnosis));
    narrow(diagnosis);
}

static void narrow(Diagnosis *diagnosis) {
    Narrowing *narrowing = &diagnosis->narrowing;
    Finding *finding = &diagnosis->finding;
    finding->is_fewest = narrowing_is_done(narrowing);
    finding->others = suspects_at(diagnosis, narrowing->kept);
    if (!finding->is_fewest && diagnosis->stage_runs < MOST_NARROWING_RUNS)
        run_with(diagnosis, suspects_at(diagnosis, narrowing_trial(narrowing)), on_narrowing_run);
    else if (diagnosis->suspects.items[0].id.len)
        try_sibling(diagnosis);
    else
        suspect_tests(diagnosis);
}

static void begin_narrowing(Diagnosis *diagnosis, const char *noun) {
    size_t count = diagnosis->suspects.count;
    if (count > 1)
        begin_stage(diagnosis, str_format(&diagnosis->arena, "Narrowing down %zu %s", count, noun));
    diagnosis->narrowing = narrowing_new(&diagnosis->arena, count);
    narrow(diagnosis);
}

// A later test can matter too, as when tests overlap in time.
static void on_run_with_earlier_tests(Diagnosis *diagnosis) {
    if (!differs(diagnosis)) diagnosis->suspects = diagnosis->reproducing.others;
    begin_narrowing(diagnosis, "tests");
}

static void suspect_tests(Diagnosis *diagnosis) {
    Trial trial = diagnosis->reproducing;
    diagnosis->suspects = trial.others;
    if (trial.others.count == 0 && diagnosis->finding.others.count > 0) {
        confirm(diagnosis);
    } else if (trial.others.count == 0) {
        count_runs_alone(diagnosis);
    } else if (trial.before == 0 || trial.before == trial.others.count) {
        begin_narrowing(diagnosis, "tests");
    } else {
        diagnosis->suspects.count = trial.before;
        run_with(diagnosis, diagnosis->suspects, on_run_with_earlier_tests);
    }
}

static void on_project_run(Diagnosis *diagnosis) {
    if (differs(diagnosis))
        begin_narrowing(diagnosis, "files");
    else
        count_runs_alone(diagnosis);
}

static void on_project_planned(Diagnosis *diagnosis) {
    const RunPlan *plan = &diagnosis->run->plan;
    Str path = diagnosis->finding.test.path;
    TestFileList files =
        plan->scopes.count ? plan->scopes.items[0]->search.files : (TestFileList){0};
    const Project *project = NULL;
    for (size_t i = 0; i < files.count; i++) {
        if (str_eq(files.items[i]->path, path)) project = files.items[i]->project;
    }
    diagnosis->suspects = (SuspectList){0};
    for (size_t i = 0; i < files.count; i++) {
        if (files.items[i]->project == project && !str_eq(files.items[i]->path, path))
            array_push(&diagnosis->arena, &diagnosis->suspects,
                       (Suspect){.path = str_copy(&diagnosis->arena, files.items[i]->path)});
    }
    size_t count = diagnosis->suspects.count;
    if (count == 0) {
        count_runs_alone(diagnosis);
        return;
    }
    begin_stage(diagnosis,
                str_format(&diagnosis->arena, "Running it with the %zu other file%s of its project",
                           count, count == 1 ? "" : "s"));
    run_with(diagnosis, diagnosis->suspects, on_project_run);
}

static void on_file_run(Diagnosis *diagnosis) {
    const CatalogFile *file =
        catalog_file(&diagnosis->run->plan.catalog, diagnosis->finding.test.path);
    const Trial *trial = &diagnosis->trial;
    if (trial->results == 1 && trial->others.count == 0) count_run_alone(diagnosis);
    if (differs(diagnosis)) {
        suspect_tests(diagnosis);
    } else if (diagnosis->fails_alone) {
        finish(diagnosis, FINDING_FAILS_ALONE);
    } else if (!file) {
        count_runs_alone(diagnosis);
    } else {
        Suspect folder = {.path = file->file->project->launch.cwd};
        RunRequest request = request_for(diagnosis, (SuspectList){&folder, 1, 1});
        request.only_plans = true;
        start_trial(diagnosis, &request, on_project_planned);
    }
}

static void on_run_alone(Diagnosis *diagnosis) {
    const Finding *finding = &diagnosis->finding;
    count_run_alone(diagnosis);
    diagnosis->fails_alone = finding->failed_runs > 0;
    if (!is_steady(finding)) {
        count_runs_alone(diagnosis);
    } else if (finding->runs < size_min(FIRST_RUNS, diagnosis->most_runs)) {
        run_with(diagnosis, (SuspectList){0}, on_run_alone);
    } else {
        begin_stage(diagnosis, S("Running it with the rest of its file"));
        Suspect file = {.path = finding->test.path};
        run_with(diagnosis, (SuspectList){&file, 1, 1}, on_file_run);
    }
}

static bool is_within(Suspect inner, Suspect outer) {
    bool is_same = str_eq(inner.path, outer.path) && inner.titles.count > outer.titles.count;
    for (size_t i = 0; is_same && i < outer.titles.count; i++)
        is_same = str_eq(inner.titles.items[i], outer.titles.items[i]);
    return is_same || str_eq(inner.id, outer.id);
}

// One test has several results if it has subtests, or if several projects run it.
static bool are_one_test(SuspectList tests) {
    for (size_t i = 0; i < tests.count; i++) {
        if (!is_within(tests.items[i], array_last(&tests))) return false;
    }
    return tests.count > 0;
}

static void on_first_run(Diagnosis *diagnosis) {
    Finding *finding = &diagnosis->finding;
    const Trial *trial = &diagnosis->trial;
    bool has_failure = finding->test.id.len > 0;
    bool is_alone = has_failure ? trial->results == 1 : are_one_test(trial->others);
    if (is_alone && !has_failure) finding->test = array_last(&trial->others);
    if (trial->results == 0 && finding->errors.count > 0) {
        finish(diagnosis, FINDING_NONE);
    } else if (trial->results == 0) {
        give_up(diagnosis, S("No test ran, as all that were picked are skipped."));
    } else if (!has_failure && finding->errors.count > 0) {
        give_up(diagnosis,
                str_concat(&diagnosis->arena,
                           S("No test failed, but there is an error outside of tests:\n"),
                           finding->errors.items[0].message));
    } else if (is_alone) {
        begin_stage(diagnosis, S("Running it alone"));
        on_run_alone(diagnosis);
    } else if (has_failure) {
        Str titles = str_join(&diagnosis->arena, finding->test.titles, S(" › "));
        begin_stage(diagnosis, str_format(&diagnosis->arena, "Running \"%s\" alone", titles.ptr));
        run_with(diagnosis, (SuspectList){0}, on_run_alone);
    } else if (diagnosis->stage_runs < diagnosis->most_runs) {
        start_trial(diagnosis, &diagnosis->request, on_first_run);
    } else {
        finding->runs = diagnosis->stage_runs;
        finish(diagnosis, FINDING_PASSES);
    }
}

Diagnosis *diagnosis_start(Engine *engine, const RunRequest *request, DiagnosisListener listener) {
    Diagnosis *diagnosis = heap_alloc(sizeof(Diagnosis));
    diagnosis->engine = engine;
    diagnosis->listener = listener;
    diagnosis->finding.timeout_seconds = request->options.timeout_seconds;
    diagnosis->most_runs = request->control.repeats ? request->control.repeats : USUAL_RUNS;
    diagnosis->request = request_copy(&diagnosis->arena, request);
    diagnosis->request.control = (Control){0};
    diagnosis->request.reuses_passes = false;
    diagnosis->request.options.coverage = diagnosis->request.options.update_snapshots = false;
    // Files that take turns in one process have one order.
    diagnosis->request.options.jobs = 1;
    start_trial(diagnosis, &diagnosis->request, on_first_run);
    return diagnosis;
}

void diagnosis_cancel(Diagnosis *diagnosis) {
    engine_cancel(diagnosis->run);
}
