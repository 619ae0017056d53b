// Takes a process's frames.
#include "base/path.h"
#include "os/cache.h"
#include "plan/request.h"
#include "run/attachments.h"
#include "run/failure.h"
#include "run/ledger_state.h"

static Entry *add_entry(Ledger *ledger, const FileSelection *file) {
    Entry *entry = arena_new(&ledger->arena, Entry);
    entry->file = file;
    entry->calls.arena = &ledger->arena;
    entry->found_ids = arena_new_array(&ledger->arena, bool, file->branches.count + 1);
    array_push(&ledger->arena, &ledger->entries, entry);
    array_push(&ledger->arena, &ledger->invocation.files, file);
    map_put(&ledger->arena, &ledger->by_path, file->file->path, entry);
    return entry;
}

Ledger *ledger_new(Tally *tally, const Plan *plan, const Invocation *invocation, Str reporters) {
    Arena arena = {0};
    Ledger *ledger = arena_new(&arena, Ledger);
    ProcessUsage *usage = usage_new(tally, invocation->project);
    tally = &usage->tally;
    *ledger = (Ledger){.arena = arena,
                       .usage = usage,
                       .tally = tally,
                       .system = plan->system,
                       .selection = plan->selection,
                       .project = invocation->project,
                       .reporters = reporters,
                       .invocation = *invocation,
                       .collects = plan->options.collect_only,
                       .has_predicted_files = invocation->files.count > 0};
    ledger->invocation.files = (FileSelectionList){0};
    ledger->measurements =
        (Measurements){.arena = &ledger->arena, .tally = tally, .project = invocation->project};
    for (size_t i = 0; i < invocation->files.count; i++)
        add_entry(ledger, invocation->files.items[i]);
    return ledger;
}

void ledger_expect_questions(Ledger *ledger, const RunnerRequest *request) {
    ledger->request = request;
}

void ledger_expect_coverage(Ledger *ledger, const Plan *plan, const Invocation *series) {
    measurements_expect(&ledger->measurements, plan, series);
}

const char *ledger_label(const Ledger *ledger) {
    return ledger->project->framework->label;
}

Pass *ledger_open_pass(Ledger *ledger, Entry *entry, Str project) {
    for (size_t i = 0; i < entry->passes.count; i++) {
        if (str_eq(entry->passes.items[i]->project, project)) return entry->passes.items[i];
    }
    Pass *pass = arena_new(&ledger->arena, Pass);
    pass->project = str_copy(&ledger->arena, project);
    // Front ends tell the runs of one test apart by their projects' names.
    if (entry->file->is_repeat)
        project = str_trim(str_concat(&ledger->arena, project, S(" again")));
    pass->verdicts = verdicts_new(ledger->tally, ledger->selection, entry->file, project);
    if (ledger->collects) verdicts_forget_listing(pass->verdicts);
    array_push(&ledger->arena, &entry->passes, pass);
    return pass;
}

void ledger_close_pass(Ledger *ledger, Entry *entry, Pass *pass, Ending ending, Str cause) {
    if (verdicts_have_failure(pass->verdicts)) ledger->has_failure = true;
    bool is_sound =
        ending == ENDING_NORMAL && !pass->was_cut_short && !verdicts_have_error(pass->verdicts);
    const size_t *errored = &ledger->tally->totals.by_status[STATUS_ERRORED];
    size_t errored_before = *errored;
    verdicts_close(pass->verdicts, ending, cause, entry->found_ids);
    pass->verdicts = NULL;
    measurements_end_file(&ledger->measurements, entry->file, pass->project,
                          is_sound && *errored == errored_before);
}

// A decoded frame. `pass` is NULL unless it is about a requested file that has not ended.
typedef struct {
    const Json *json;
    Str path;
    Entry *entry;
    Pass *pass;
} Frame;

static Str text_of(Frame frame, const char *key) {
    return json_string(json_get(frame.json, key));
}

static StrList titles_of(Ledger *ledger, Frame frame) {
    const Json *list = json_get(frame.json, "titles");
    StrList titles = {0};
    for (size_t i = 0; list && i < list->count; i++) {
        array_push(&ledger->scratch, &titles, json_string(&list->items[i]));
    }
    return titles;
}

static int64_t count_of(Frame frame, const char *key, int64_t fallback) {
    double number = json_number(json_get(frame.json, key), -1);
    return number >= 0 && number <= INT32_MAX ? (int64_t)number : fallback;
}

static ReportedTest reported_test_of(Ledger *ledger, Frame frame) {
    return (ReportedTest){.key = text_of(frame, "key"),
                          .titles = titles_of(ledger, frame),
                          .line = (uint32_t)count_of(frame, "line", 0),
                          .twin = count_of(frame, "twin", -1)};
}

static TestStatus status_of(Frame frame) {
    static const char *const names[] = {[STATUS_PASSED] = "passed",
                                        [STATUS_FAILED] = "failed",
                                        [STATUS_ERRORED] = "errored",
                                        [STATUS_SKIPPED] = "skipped",
                                        [STATUS_TODO] = "todo"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (str_is(text_of(frame, "status"), names[i])) return (TestStatus)i;
    }
    return STATUS_ERRORED;
}

static Failure failure_of(Ledger *ledger, Frame frame, const Json *error) {
    FailurePlaces places = {frame.path, ledger->project->launch.cwd, ledger->reporters,
                            ledger->system->host, !str_is(text_of(frame, "type"), "result")};
    return failure_from_json(&ledger->scratch, error, places);
}

// The entry of a file that the framework names, which may be a new one; NULL if it is not this
// process's to run. `path` becomes real and absolute where that is needed to tell.
static Entry *find_entry(Ledger *ledger, Str *path, bool may_claim) {
    *path = path_resolve(&ledger->scratch, ledger->project->launch.cwd, *path);
    Entry *entry = map_get(&ledger->by_path, *path);
    if (entry) return entry;
    const Host *host = ledger->system->host;
    Str real = host->real_path(host, &ledger->scratch, *path);
    if (!real.len) return NULL;
    *path = real;
    entry = map_get(&ledger->by_path, real);
    if (entry || !may_claim || !ledger->invocation.searcher) return entry;
    const FileSearch *search = ledger->selection->search;
    const FileSelection *file = search->claim(search->context, ledger->invocation.searcher, real);
    if (!file) return NULL;
    measurements_add_file(&ledger->measurements, file);
    return add_entry(ledger, file);
}

// The request is replaced first, because workers read it as soon as the answer is there.
static void answer(Ledger *ledger, Str path, StrList chosen) {
    Arena *scratch = &ledger->scratch;
    StrBuf text = {.arena = scratch};
    json_write_strings(&(JsonWriter){.out = &text}, NULL, chosen);
    const Reporting *reporting = ledger->request->reporting;
    Str request = request_json(scratch, ledger->selection, &ledger->invocation, ledger->request);
    Str name = path_name(path_normalize(scratch, path));
    if (!cache_write(reporting->request, request) ||
        !cache_write(path_child(scratch, reporting->folder, name), strbuf_str(&text)))
        ledger_add_fault(ledger, S("a list of files that jtr could not answer on a full disk"));
}

static void on_found(Ledger *ledger, Frame frame) {
    const Json *files = json_get(frame.json, "files");
    StrList chosen = {0};
    ledger->has_searched = true;
    for (size_t i = 0; files && i < files->count; i++) {
        Str path = json_string(&files->items[i]);
        Entry *entry = find_entry(ledger, &path, true);
        array_push(&ledger->arena, &ledger->found, str_copy(&ledger->arena, path));
        ledger->invocation.is_whole &= entry != NULL;
        if (!entry) continue;
        entry->is_found = true;
        if (ledger->invocation.only_searches) continue;
        ledger->has_chosen = true;
        array_push(&ledger->scratch, &chosen, json_string(&files->items[i]));
    }
    if (ledger->request && text_of(frame, "answer").len)
        answer(ledger, text_of(frame, "answer"), chosen);
}

static void on_declared(Ledger *ledger, Frame frame) {
    ReportedTest reported = reported_test_of(ledger, frame);
    if (frame.pass && reported.titles.count > 0)
        verdicts_declare(frame.pass->verdicts, reported,
                         json_is_true(json_get(frame.json, "suite")));
}

static void on_start(Ledger *ledger, Frame frame) {
    ReportedTest reported = reported_test_of(ledger, frame);
    if (frame.pass && !ledger->collects && reported.titles.count > 0)
        verdicts_start(frame.pass->verdicts, reported);
}

bool ledger_is_optional(const Ledger *ledger) {
    const Searcher *searcher = ledger->invocation.searcher;
    return searcher && !searcher->is_required && ledger->entries.count == 0;
}

void ledger_note_failed_search(Ledger *ledger, Str cause) {
    Str text = str_format(&ledger->scratch, "Could not look for more test files in %.*s. %.*s",
                          STR_ARG(ledger->project->launch.cwd), STR_ARG(cause));
    if (!ledger->has_searched && !ledger->has_failure)
        tally_emit(ledger->tally, (Event){.kind = EVENT_NOTICE, .text = text});
    ledger->has_failure = true;
}

// An error that belongs to no running file of the request.
static void report_error(Ledger *ledger, Frame frame, Failure failure) {
    if (ledger_is_optional(ledger) && ledger->unasked_tests == 0) {
        ledger_note_failed_search(ledger, failure.message);
        return;
    }
    ledger->has_failure = true;
    if (!frame.entry && !ledger->general_error.len)
        ledger->general_error = str_copy(&ledger->arena, failure.message);
    tally_emit(ledger->tally, (Event){.kind = EVENT_ERROR,
                                      .path = frame.path,
                                      .text = failure.message,
                                      .failures = {&failure, 1, 1}});
}

// A test in a file that was not requested gets no result, but its failure still fails the run.
static void on_unasked_result(Ledger *ledger, Frame frame, TestStatus status) {
    if (status == STATUS_SKIPPED || status == STATUS_TODO) return;
    if (ledger->unasked_tests++ == 0) ledger->unasked_path = str_copy(&ledger->arena, frame.path);
    if (status == STATUS_PASSED) return;
    const Json *errors = json_get(frame.json, "errors");
    Failure failure =
        errors && errors->count ? failure_of(ledger, frame, errors->items) : (Failure){0};
    Str name = str_join(&ledger->scratch, titles_of(ledger, frame), S(" > "));
    failure.message = str_format(&ledger->scratch,
                                 "The test \"%.*s\" was not picked, but it ran and failed. %.*s",
                                 STR_ARG(name), STR_ARG(failure.message));
    report_error(ledger, frame, failure);
}

static void on_filter(Ledger *ledger, Frame frame) {
    (void)frame;
    ledger->has_filter = true;
}

static void pass_on_filter(const Ledger *ledger, Frame frame) {
    const char *flags = ledger->project->framework->runner->filter_flags;
    if (frame.pass && (ledger->has_filter ||
                       (ledger->request && arguments_have(ledger->request->launch->args, flags))))
        verdicts_note_filter(frame.pass->verdicts);
}

static void on_result(Ledger *ledger, Frame frame) {
    if (ledger->collects) return;
    Outcome outcome = {.status = status_of(frame),
                       .duration_ms = json_number(json_get(frame.json, "durationMs"), 0),
                       .is_flaky = json_is_true(json_get(frame.json, "flaky")),
                       .is_from_subtests = json_is_true(json_get(frame.json, "fromSubtests")),
                       .is_serial = json_is_true(json_get(frame.json, "serial"))};
    ledger->failed_tests += outcome.status == STATUS_FAILED && !outcome.is_from_subtests;
    if (!frame.entry) on_unasked_result(ledger, frame, outcome.status);
    ReportedTest reported = reported_test_of(ledger, frame);
    if (!frame.pass || reported.titles.count == 0) return;
    frame.pass->was_cut_short |= outcome.status == STATUS_ERRORED;
    if (outcome.status == STATUS_SKIPPED) pass_on_filter(ledger, frame);
    const Json *errors = json_get(frame.json, "errors");
    for (size_t i = 0; errors && i < errors->count; i++) {
        array_push(&ledger->scratch, &outcome.failures,
                   failure_of(ledger, frame, &errors->items[i]));
    }
    outcome.attachments =
        attachments_from_json(&ledger->scratch, json_get(frame.json, "attachments"), ledger->system,
                              ledger->project->launch.cwd);
    const MatchedTest *test = verdicts_result(frame.pass->verdicts, reported, outcome);
    if (ledger->measurements.is_wanted)
        call_frames_add_result(&frame.entry->calls, text_of(frame, "project"), reported, test,
                               outcome.status);
}

static void on_omit(Ledger *ledger, Frame frame) {
    ReportedTest reported = reported_test_of(ledger, frame);
    if (frame.pass && reported.titles.count > 0) verdicts_omit(frame.pass->verdicts, reported);
}

static void on_suite(Ledger *ledger, Frame frame) {
    TestStatus status = status_of(frame);
    if (frame.pass && (status == STATUS_SKIPPED || status == STATUS_TODO)) {
        pass_on_filter(ledger, frame);
        verdicts_skip_suite(frame.pass->verdicts, titles_of(ledger, frame), status);
    }
}

static void on_output(Ledger *ledger, Frame frame) {
    Str text = text_of(frame, "text");
    if (frame.pass) {
        verdicts_output(frame.pass->verdicts, text_of(frame, "key"), text);
    } else {
        tally_emit(ledger->tally, (Event){.kind = EVENT_OUTPUT, .path = frame.path, .text = text});
    }
}

static void on_error(Ledger *ledger, Frame frame) {
    Failure failure = failure_of(ledger, frame, json_get(frame.json, "error"));
    if (frame.pass)
        verdicts_error(frame.pass->verdicts, titles_of(ledger, frame), failure);
    else
        report_error(ledger, frame, failure);
}

static void on_notice(Ledger *ledger, Frame frame) {
    tally_emit(ledger->tally, (Event){.kind = EVENT_NOTICE,
                                      .path = frame.path,
                                      .text = text_of(frame, "text"),
                                      .install = text_of(frame, "install"),
                                      .folder = ledger->project->launch.add_folder});
}

// Each of a framework's workers reports the same hook, so only the first report is shown.
static void on_hook(Ledger *ledger, Frame frame) {
    Str name = text_of(frame, "name");
    if (json_is_true(json_get(frame.json, "held")) || strlist_contains(ledger->missing_hooks, name))
        return;
    array_push(&ledger->arena, &ledger->missing_hooks, str_copy(&ledger->arena, name));
    ledger->wants_restart |= json_is_true(json_get(frame.json, "restart"));
    if (text_of(frame, "notice").len)
        tally_emit(ledger->tally, (Event){.kind = EVENT_NOTICE, .text = text_of(frame, "notice")});
    if (!text_of(frame, "error").len) return;
    ledger->has_failure = true;
    ledger->general_error = str_copy(&ledger->arena, text_of(frame, "error"));
    tally_setup_error(ledger->tally, (Event){.text = ledger->general_error});
}

static void on_debugger(Ledger *ledger, Frame frame) {
    Str url = text_of(frame, "url");
    const Debugging *debugging = &ledger->project->framework->runner->debugging;
    tally_emit(ledger->tally, (Event){.kind = EVENT_NOTICE,
                                      .text = debugging_advice(&ledger->scratch, debugging, url),
                                      .inspector = url,
                                      .debugger_type = debugging->type});
}

static void on_file_end(Ledger *ledger, Frame frame) {
    if (!frame.pass) return;
    if (json_is_true(json_get(frame.json, "unlisted")))
        verdicts_forget_listing(frame.pass->verdicts);
    if (json_is_true(json_get(frame.json, "sharesModules")))
        verdicts_share_modules(frame.pass->verdicts, ledger->invocation.files);
    const Json *error = json_get(frame.json, "error");
    Failure failure = error ? failure_of(ledger, frame, error) : (Failure){0};
    frame.pass->was_cut_short |= error || json_is_true(json_get(frame.json, "narrowed"));
    if (error && !verdicts_have_failure(frame.pass->verdicts))
        verdicts_error(frame.pass->verdicts, (StrList){0}, failure);
    Str cause = error
                    ? failure.message
                    : str_format(&ledger->scratch, "%s ran the file but never reported this test.",
                                 ledger_label(ledger));
    ledger_close_pass(ledger, frame.entry, frame.pass, ENDING_NORMAL, cause);
}

static void on_coverage(Ledger *ledger, Frame frame) {
    measurements_add_frame(&ledger->measurements, frame.entry ? frame.entry->file : NULL,
                           frame.json);
}

static void on_calls(Ledger *ledger, Frame frame) {
    if (frame.entry && ledger->measurements.is_wanted)
        call_frames_add(&frame.entry->calls, text_of(frame, "project"),
                        reported_test_of(ledger, frame), frame.json);
}

static void on_inputs(Ledger *ledger, Frame frame) {
    if (frame.entry || !frame.path.len) usage_add_frame(ledger->usage, frame.path, frame.json);
}

static void on_end(Ledger *ledger, Frame frame) {
    ledger->has_ended = true;
    ledger->was_aborted = json_is_true(json_get(frame.json, "aborted"));
    if (!ledger->general_error.len)
        ledger->general_error = str_copy(&ledger->arena, text_of(frame, "cause"));
}

static const struct {
    const char *type;
    void (*handle)(Ledger *ledger, Frame frame);
} HANDLERS[] = {
    {"start", on_start},       {"result", on_result},     {"suite", on_suite},
    {"output", on_output},     {"error", on_error},       {"notice", on_notice},
    {"fileEnd", on_file_end},  {"end", on_end},           {"omit", on_omit},
    {"debugger", on_debugger}, {"coverage", on_coverage}, {"hook", on_hook},
    {"found", on_found},       {"declared", on_declared}, {"calls", on_calls},
    {"inputs", on_inputs},     {"filter", on_filter},
};

// Any frame about a file, also one of type "file" that says nothing else, shows that it has begun.
static Frame locate(Ledger *ledger, const Json *json) {
    Frame frame = {.json = json};
    if (text_of(frame, "file").len == 0) return frame;
    bool is_late = json_is_true(json_get(json, "late")) || str_is(text_of(frame, "type"), "inputs");
    frame.path = text_of(frame, "file");
    frame.entry =
        find_entry(ledger, &frame.path,
                   !is_late && ledger->project->framework->runner->finding == FINDS_AND_RUNS);
    if (!frame.entry) return frame;
    frame.path = frame.entry->file->file->path;
    if (is_late) return frame;
    ledger->has_begun = true;
    Pass *pass = ledger_open_pass(ledger, frame.entry, text_of(frame, "project"));
    if (pass->verdicts) frame.pass = pass;
    return frame;
}

void ledger_add_frame(Ledger *ledger, Str json) {
    JsonResult parsed = json_parse(&ledger->scratch, json, JSON_STRICT);
    if (parsed.root) {
        Frame frame = locate(ledger, parsed.root);
        for (size_t i = 0; i < COUNT_OF(HANDLERS); i++) {
            if (str_is(text_of(frame, "type"), HANDLERS[i].type)) HANDLERS[i].handle(ledger, frame);
        }
    } else {
        ledger_add_fault(ledger, S("a report that is not JSON"));
    }
    arena_reset(&ledger->scratch);
}

void ledger_add_fault(Ledger *ledger, Str problem) {
    if (ledger->has_fault) return;
    ledger->has_fault = true;
    Str text = str_format(&ledger->arena, "%s sent %.*s, so results may be missing.",
                          ledger_label(ledger), STR_ARG(problem));
    tally_emit(ledger->tally, (Event){.kind = EVENT_ERROR, .text = text});
}

bool ledger_has_ended(const Ledger *ledger) {
    return ledger->has_ended;
}

bool ledger_lacks_hook(const Ledger *ledger) {
    return ledger->missing_hooks.count > 0;
}

size_t ledger_failed_tests(const Ledger *ledger) {
    return ledger->failed_tests;
}
