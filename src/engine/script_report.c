// Turns the end of a script into its own test's result, an error or a note.
#include "engine/changes.h"
#include "engine/problems.h"
#include "engine/script_state.h"
#include "engine/verdict_inputs.h"
#include "engine/verdict_log.h"
#include "tree/id.h"

Str script_describe_end(const ScriptRun *script, const char *remark) {
    StepEnd end = script->end;
    return str_format(&script->run->arena, "`%.*s` in %.*s %.*s%s.%s%.*s",
                      STR_ARG(script->planned->script->step.line),
                      STR_ARG(script->planned->script->origin), STR_ARG(end.how), remark,
                      end.output.len ? "\n" : "", STR_ARG(end.output));
}

// A tool for coverage around the framework may have thresholds, which a part of the tests misses.
static bool has_own_failure(const ScriptRun *script) {
    bool is_measured = false;
    bool may_hide_scripts = false;
    const PlannedScript *planned = script->planned;
    for (size_t i = 0; i < script->captures.count; i++) {
        Capture capture = script->captures.items[i];
        is_measured |= observed_is_measured(capture.command);
        may_hide_scripts |= planned->has_script_tests && is_in_other_package(script, capture);
    }
    bool is_explained = script->has_failed && script->captures.count > 0 && !may_hide_scripts;
    bool may_miss_thresholds = is_measured && !planned->is_whole && !names_own_test(script) &&
                               !(planned->takes_packages &&
                                 (planned->has_script_tests || count_missing(script, false) > 0));
    return script->end.has_failed && !is_explained && !script->was_stopped && !may_miss_thresholds;
}

// A script whose frameworks' tests stand for it loses its own verdict, as it has no `result`.
static void record_result(ScriptRun *script, const Event *result) {
    const FileSelection *test = script->planned->test;
    if (!test) return;
    const EngineRun *run = &script->run->shared;
    Selection selection = {.files = {&test, 1, 1}};
    VerdictLog *log = verdict_log_new((LoggedRun){&script->scope->verdicts, &script->scope->search,
                                                  &selection, .run = run->stamp});
    if (result) verdict_log_event(log, result);
    verdict_log_add_basis(log, test->file->path, BASIS_PART,
                          verdict_inputs_of_script(&script->run->arena, &script->scope->verdicts,
                                                   test->file->path,
                                                   script->planned->script->step.line, run->stamp));
    verdict_log_close(log, !run->is_cancelled);
}

void script_report_problem(ScriptRun *script, Event error) {
    const Script *line = script->planned->script;
    problem_record(&script->scope->verdicts, script->run->shared.stamp, line->folder,
                   (Error){.message = error.text},
                   step_command(&script->run->arena, &line->step).env);
    error.kind = EVENT_ERROR;
    tally_emit(&script->run->tally, error);
}

// The tests of the frameworks that it has started stand for the script, unless they do not explain
// its failure.
static void report_own_test(ScriptRun *script) {
    ActiveRun *run = script->run;
    Arena *arena = &run->arena;
    Str title = script->planned->script->name;
    Event result = {.kind = EVENT_RESULT,
                    .path = manifest_of(script),
                    .titles = {&title, 1, 1},
                    .duration_ms = script->end.duration_ms};
    result.id = test_id_format(
        arena, (TestId){path_relative(arena, script->scope->search.root, result.path),
                        .titles = result.titles});
    if (script->planned->test)
        result.line = script->planned->test->file->tests.items[0]->range.line;
    bool is_own = script->captures.count == 0 || has_own_failure(script);
    if (run->shared.is_cancelled) {
        result.status = STATUS_CANCELLED;
    } else if (has_own_failure(script) || (script->has_failed && names_own_test(script))) {
        result.status = STATUS_FAILED;
        Str message = str_format(arena, "`%.*s` %.*s.", STR_ARG(script->planned->script->step.line),
                                 STR_ARG(script->end.how));
        array_push(arena, &result.failures,
                   (Failure){message, .where = {result.path, .line = result.line}});
    }
    record_result(script, is_own || names_own_test(script) ? &result : NULL);
    if (!is_own && !names_own_test(script)) return;
    if (!selection_name_fits(&script->scope->selection, arena, result.titles)) {
        Str text = str_format(
            arena, "All of %.*s ran, but it started no framework whose tests could match the name.",
            STR_ARG(script->planned->script->origin));
        tally_emit(&run->tally, (Event){.kind = EVENT_NOTICE, .text = text});
        return;
    }
    Event event = result;
    event.kind = EVENT_QUEUED;
    event.ids = (StrList){&result.id, 1, 1};
    event.failures = (FailureList){0};
    tally_emit(&run->tally, event);
    event.kind = EVENT_STARTED;
    tally_emit(&run->tally, event);
    if (script->end.output.len)
        tally_emit(&run->tally, (Event){EVENT_OUTPUT, result.id, result.path,
                                        .text = str_concat(arena, script->end.output, S("\n"))});
    tally_emit(&run->tally, result);
    tally_emit(&run->tally, (Event){.kind = EVENT_FILE_END, .path = result.path});
}

static void report_missing_files(ScriptRun *script) {
    ActiveRun *run = script->run;
    const PlannedScript *planned = script->planned;
    size_t missing = count_missing(script, false);
    // Only an inner run has the variables that tell which files a change affects.
    if (missing == 0 || run->shared.request.shard.count > 1 ||
        (request_names_changes(&run->shared.request) && !script->end.has_failed &&
         count_missing(script, true) == 0))
        return;
    Str message = str_format(&run->arena, "Left out %zu test file%s, which %.*s did not run.",
                             missing, missing == 1 ? "" : "s", STR_ARG(planned->script->origin));
    bool is_error = count_missing(script, true) > 0 && !script->has_failed;
    tally_emit(&run->tally, (Event){.kind = is_error ? EVENT_ERROR : EVENT_NOTICE,
                                    .text = message,
                                    .is_setup_error = is_error});
}

// A "test" script is tried for any change, which may then reach none of the files that it has.
static void report_no_effect(ScriptRun *script) {
    ActiveRun *run = script->run;
    if (!request_names_changes(&run->shared.request) || script->ran.count > 0 ||
        script->end.has_failed || script->captures.count + script->planned->files.count == 0)
        return;
    run->may_be_empty = true;
    Str text = str_format(&run->arena, "None of the tests of %.*s is affected.",
                          STR_ARG(script->planned->script->origin));
    tally_emit(&run->tally, (Event){.kind = EVENT_NOTICE, .text = text});
}

void script_report_end(ScriptRun *script) {
    ActiveRun *run = script->run;
    bool is_test = script->planned->script->is_test;
    if (is_test) report_own_test(script);
    if (!run->shared.is_cancelled && !is_test && has_own_failure(script)) {
        Str text = script_describe_end(
            script, script->captures.count ? "" : " before it started its tests");
        script_report_problem(script, (Event){.text = text});
    } else if (!run->shared.is_cancelled) {
        report_missing_files(script);
        run->may_be_empty |= script->planned->is_whole && script->captures.count == 0;
        report_no_effect(script);
    }
}
