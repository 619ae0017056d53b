#include "run/ledger.h"

#include "base/display.h"
#include "base/path.h"
#include "os/cache.h"
#include "plan/request.h"
#include "run/failure.h"
#include "run/measurements.h"
#include "run/verdicts.h"

// One project's run of a file.
typedef struct {
    Str project;
    Verdicts *verdicts; // NULL once it has ended
    bool was_cut_short;
} Pass;

typedef struct {
    const FileSelection *file;
    Array(Pass *) passes;
    bool *found_ids;
    bool is_found; // a `found` frame has named it
} Entry;

struct Ledger {
    Arena arena;
    Arena scratch; // for one frame
    Tally *tally;
    const System *system;
    const Selection *selection;
    const Project *project;
    Str reporters;
    Invocation invocation;        // its files grow with the entries
    const RunnerRequest *request; // NULL without a process
    bool collects;
    bool has_predicted_files;
    bool has_searched; // a `found` frame has come
    bool has_chosen;   // and one of its files is this process's to run
    StrList found;     // all of its files
    Array(Entry *) entries;
    Map by_path;
    StrList missing_hooks;
    size_t unasked_tests; // how many ran in files that were not requested
    Str unasked_path;     // the first of those files
    Measurements measurements;
    Str general_error; // the first that concerned no one file, or why the run stopped early
    bool has_begun;    // some file has
    bool has_ended;
    bool was_aborted;
    bool wants_restart; // a hook is missing, and a command for an untested version can do without
    bool has_failure;   // something was reported that explains a failing exit code
    bool has_fault;
};

static Entry *add_entry(Ledger *ledger, const FileSelection *file) {
    Entry *entry = arena_new(&ledger->arena, Entry);
    entry->file = file;
    entry->found_ids = arena_new_array(&ledger->arena, bool, file->branches.count + 1);
    array_push(&ledger->arena, &ledger->entries, entry);
    array_push(&ledger->arena, &ledger->invocation.files, file);
    map_put(&ledger->arena, &ledger->by_path, file->file->path, entry);
    return entry;
}

Ledger *ledger_new(Tally *tally, const Plan *plan, const Invocation *invocation, Str reporters) {
    Arena arena = {0};
    Ledger *ledger = arena_new(&arena, Ledger);
    *ledger = (Ledger){.arena = arena,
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

static const char *label(const Ledger *ledger) {
    return ledger->project->framework->label;
}

static Pass *open_pass(Ledger *ledger, Entry *entry, Str project) {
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

static void close_pass(Ledger *ledger, Entry *entry, Pass *pass, Ending ending, Str cause) {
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
    FailurePlaces places = {frame.path, ledger->project->launch.cwd, ledger->reporters};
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
    if (!cache_write(reporting->request, request) ||
        !cache_write(path_child(scratch, reporting->folder, path_name(path)), strbuf_str(&text)))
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

// The process was started only in case it finds a file, `npm test` does not depend on it, and it
// has found none to run.
static bool is_optional(const Ledger *ledger) {
    const Searcher *searcher = ledger->invocation.searcher;
    return searcher && !searcher->is_required && ledger->entries.count == 0;
}

static void note_failed_search(Ledger *ledger, Str cause) {
    Str text = str_format(&ledger->scratch, "Could not look for more test files in %.*s. %.*s",
                          STR_ARG(ledger->project->launch.cwd), STR_ARG(cause));
    if (!ledger->has_searched && !ledger->has_failure)
        tally_emit(ledger->tally, (Event){.kind = EVENT_NOTICE, .text = text});
    ledger->has_failure = true;
}

// An error that belongs to no running file of the request.
static void report_error(Ledger *ledger, Frame frame, Failure failure) {
    if (is_optional(ledger) && ledger->unasked_tests == 0) {
        note_failed_search(ledger, failure.message);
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

static void on_result(Ledger *ledger, Frame frame) {
    if (ledger->collects) return;
    Outcome outcome = {.status = status_of(frame),
                       .duration_ms = json_number(json_get(frame.json, "durationMs"), 0),
                       .is_flaky = json_is_true(json_get(frame.json, "flaky")),
                       .is_from_subtests = json_is_true(json_get(frame.json, "fromSubtests"))};
    if (!frame.entry) on_unasked_result(ledger, frame, outcome.status);
    ReportedTest reported = reported_test_of(ledger, frame);
    if (!frame.pass || reported.titles.count == 0) return;
    frame.pass->was_cut_short |= outcome.status == STATUS_ERRORED;
    const Json *errors = json_get(frame.json, "errors");
    for (size_t i = 0; errors && i < errors->count; i++) {
        array_push(&ledger->scratch, &outcome.failures,
                   failure_of(ledger, frame, &errors->items[i]));
    }
    verdicts_result(frame.pass->verdicts, reported, outcome);
}

static void on_omit(Ledger *ledger, Frame frame) {
    ReportedTest reported = reported_test_of(ledger, frame);
    if (frame.pass && reported.titles.count > 0) verdicts_omit(frame.pass->verdicts, reported);
}

static void on_suite(Ledger *ledger, Frame frame) {
    TestStatus status = status_of(frame);
    if (frame.pass && (status == STATUS_SKIPPED || status == STATUS_TODO)) {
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
    tally_emit(ledger->tally,
               (Event){.kind = EVENT_NOTICE, .path = frame.path, .text = text_of(frame, "text")});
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
    Str text =
        debugging_advice(&ledger->scratch, &ledger->project->framework->runner->debugging, url);
    tally_emit(ledger->tally, (Event){.kind = EVENT_NOTICE, .text = text, .inspector = url});
}

static void on_file_end(Ledger *ledger, Frame frame) {
    if (!frame.pass) return;
    if (json_is_true(json_get(frame.json, "unlisted")))
        verdicts_forget_listing(frame.pass->verdicts);
    const Json *error = json_get(frame.json, "error");
    Failure failure = error ? failure_of(ledger, frame, error) : (Failure){0};
    frame.pass->was_cut_short |= error != NULL;
    if (error && !verdicts_have_failure(frame.pass->verdicts))
        verdicts_error(frame.pass->verdicts, (StrList){0}, failure);
    Str cause = error ? failure.message
                      : str_format(&ledger->scratch,
                                   "%s ran the file but never reported this test.", label(ledger));
    close_pass(ledger, frame.entry, frame.pass, ENDING_NORMAL, cause);
}

static void on_coverage(Ledger *ledger, Frame frame) {
    measurements_add_frame(&ledger->measurements, frame.entry ? frame.entry->file : NULL,
                           frame.json);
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
    {"found", on_found},       {"declared", on_declared},
};

// Any frame about a file, also one of type "file" that says nothing else, shows that it has begun.
static Frame locate(Ledger *ledger, const Json *json) {
    Frame frame = {.json = json};
    if (text_of(frame, "file").len == 0) return frame;
    bool is_late = json_is_true(json_get(json, "late"));
    frame.path = text_of(frame, "file");
    frame.entry =
        find_entry(ledger, &frame.path,
                   !is_late && ledger->project->framework->runner->finding == FINDS_AND_RUNS);
    if (!frame.entry) return frame;
    frame.path = frame.entry->file->file->path;
    if (is_late) return frame;
    ledger->has_begun = true;
    Pass *pass = open_pass(ledger, frame.entry, text_of(frame, "project"));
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
    Str text = str_format(&ledger->arena, "%s sent %.*s, so results may be missing.", label(ledger),
                          STR_ARG(problem));
    tally_emit(ledger->tally, (Event){.kind = EVENT_ERROR, .text = text});
}

bool ledger_has_ended(const Ledger *ledger) {
    return ledger->has_ended;
}

bool ledger_lacks_hook(const Ledger *ledger) {
    return ledger->missing_hooks.count > 0;
}

// The process's last output, as the end of a sentence about it.
static Str quoted_output(Ledger *ledger, ProcessEnd end) {
    Str output = str_trim(display_without_colours(&ledger->scratch, end.last_output));
    return output.len ? str_concat(&ledger->scratch, S(":\n\n"), output) : S(".");
}

static Str explain(Ledger *ledger, ProcessEnd end, const char *when) {
    if (end.never_started) return end.how;
    Str rest = quoted_output(ledger, end);
    return str_format(&ledger->scratch, "%s %.*s %s%.*s", label(ledger), STR_ARG(end.how), when,
                      STR_ARG(rest));
}

// Settles the files that were still running. Returns whether there were any.
static bool close_open_passes(Ledger *ledger, ProcessEnd end) {
    Failure failure = {.message = explain(ledger, end, "before this file had finished")};
    bool found = false;
    for (size_t i = 0; i < ledger->entries.count; i++) {
        Entry *entry = ledger->entries.items[i];
        for (size_t j = 0; j < entry->passes.count; j++) {
            Pass *pass = entry->passes.items[j];
            if (!pass->verdicts) continue;
            found = true;
            if (!end.is_cancelled && !verdicts_have_error(pass->verdicts)) {
                verdicts_error(pass->verdicts, (StrList){0}, failure);
            }
            close_pass(ledger, entry, pass, end.is_cancelled ? ENDING_CANCELLED : ENDING_BROKEN,
                       failure.message);
        }
    }
    return found;
}

// Whether the framework's own search or rules have left the file out.
static bool is_left_out(const Ledger *ledger, const Entry *entry) {
    return ledger->has_searched && !entry->is_found && entry->passes.count == 0;
}

static Retries choose_retries(const Ledger *ledger, Arena *out, ProcessEnd end) {
    Retries retries = {.is_untested = ledger->wants_restart && !ledger->has_begun};
    if (end.is_cancelled || end.never_started) return retries;
    retries.searches = retries.is_untested && ledger->invocation.searcher;
    retries.are_found =
        ledger->invocation.only_searches && ledger->has_searched && !retries.searches;
    retries.is_whole = (retries.searches || retries.are_found) && ledger->invocation.is_whole;
    bool was_stopped = ledger->project->framework->runner->stops_at_broken_file && end.has_failed;
    bool was_cut_short = !ledger->has_ended || ledger->was_aborted || was_stopped;
    // Each retry has fewer files than the process before it, so the retries come to an end.
    bool splits = !ledger->has_begun && was_stopped && ledger->entries.count > 1 &&
                  !retries.are_found && !retries.searches;
    if (!splits && !retries.is_untested && !retries.are_found &&
        !(ledger->has_begun && was_cut_short))
        return retries;
    for (size_t i = 0; i < ledger->entries.count; i++) {
        const Entry *entry = ledger->entries.items[i];
        size_t group = splits && i >= ledger->entries.count / 2 ? 1 : 0;
        if (entry->passes.count == 0 && (retries.searches || !is_left_out(ledger, entry)))
            array_push(out, &retries.groups[group], entry->file);
    }
    return retries;
}

// A framework that has nothing to run fails. That counts only where `npm test` fails with it.
static bool may_run_nothing(const Ledger *ledger) {
    const Searcher *searcher = ledger->invocation.searcher;
    if (!ledger->has_searched || ledger->has_chosen || ledger->has_begun) return false;
    return ledger->found.count > 0 || !searcher || !searcher->is_required || !searcher->is_whole;
}

// Says what was wrong with the process as a whole. Returns the cause for the files it never began,
// or nothing if it simply left them out.
static Str report_process_end(Ledger *ledger, ProcessEnd end) {
    if (ledger->general_error.len && !ledger->has_begun) return ledger->general_error;
    bool found_nothing = ledger->has_searched && ledger->found.count == 0 && !ledger->has_begun;
    bool is_clean =
        (ledger->has_ended || found_nothing) && (!end.has_failed || ledger->has_failure);
    if (is_clean || may_run_nothing(ledger)) return ledger->general_error;
    if (is_optional(ledger)) {
        note_failed_search(ledger, explain(ledger, end, "before it ran any test"));
        return S("");
    }
    Event event = {.kind = EVENT_ERROR};
    if (ledger->has_begun) {
        event.text = explain(
            ledger, end, ledger->has_ended ? "although no test failed" : "before its run was over");
        tally_emit(ledger->tally, event);
        return event.text;
    }
    event.text = explain(ledger, end, "before it ran any test");
    if (ledger->entries.count == 1 && !end.never_started &&
        ledger->project->framework->runner->stops_at_broken_file) {
        event.path = ledger->entries.items[0]->file->file->path;
        tally_emit(ledger->tally, event);
    } else {
        tally_setup_error(ledger->tally, event);
    }
    return event.text;
}

static void close_unbegun(Ledger *ledger, ProcessEnd end, Str cause, bool will_retry) {
    Failure left_out = {.message = str_format(&ledger->scratch,
                                              "%s did not run this file. Its configuration or "
                                              "arguments leave the file out, or it stopped early.",
                                              label(ledger))};
    bool has_no_cause = !end.is_cancelled && cause.len == 0;
    for (size_t i = 0; i < ledger->entries.count; i++) {
        Entry *entry = ledger->entries.items[i];
        const FileSelection *file = entry->file;
        bool is_refused = is_left_out(ledger, entry);
        if (entry->passes.count > 0 || (will_retry && !is_refused)) continue;
        // A framework that stops at a failure may not have come to the file.
        is_refused |= has_no_cause && !(entry->is_found && end.has_failed);
        if (is_refused && !file->is_named) continue;
        if (is_refused && file->doubt.len) {
            Str path = file->file->path;
            tally_setup_error(ledger->tally,
                              (Event){.path = path, .where.path = path, .text = file->doubt});
            continue;
        }
        Pass *pass = open_pass(ledger, entry, S(""));
        if (is_refused || has_no_cause) verdicts_error(pass->verdicts, (StrList){0}, left_out);
        close_pass(ledger, entry, pass, end.is_cancelled ? ENDING_CANCELLED : ENDING_BROKEN, cause);
    }
}

// Without a `found` frame, the files that began are all that is known of the search.
static void report_search(Ledger *ledger, ProcessEnd end) {
    if (!ledger->invocation.searcher || end.is_cancelled) return;
    bool has_seen_all = ledger->has_ended && !ledger->was_aborted && ledger->has_begun;
    if (!ledger->has_searched && !has_seen_all) return;
    for (size_t i = 0; i < ledger->entries.count; i++) {
        const Entry *entry = ledger->entries.items[i];
        if (!entry->is_found && entry->passes.count > 0)
            array_push(&ledger->arena, &ledger->found, entry->file->file->path);
    }
    tally_emit(ledger->tally, (Event){.kind = EVENT_FOUND,
                                      .searcher = ledger->invocation.searcher,
                                      .paths = ledger->found});
}

static void report_lost_ids(Ledger *ledger, const Entry *entry) {
    if (ledger->selection->ids_may_be_gone) return;
    for (size_t i = 0; entry->passes.count > 0 && i < entry->file->branches.count; i++) {
        const Branch *branch = &entry->file->branches.items[i];
        if (branch->node || branch->may_be_gone || entry->found_ids[i] ||
            ledger->selection->name_regex)
            continue;
        Str text = str_format(&ledger->scratch,
                              "No test has the id %.*s. `jtr list --json` shows today's ids.",
                              STR_ARG(branch->id));
        tally_setup_error(ledger->tally, (Event){.path = entry->file->file->path, .text = text});
    }
}

Retries ledger_close(Ledger *ledger, Arena *out, ProcessEnd end) {
    Retries retries = choose_retries(ledger, out, end);
    bool is_explained = close_open_passes(ledger, end);
    bool will_retry = retries.groups[0].count + retries.groups[1].count > 0 || retries.searches;
    Str cause = {0};
    if (!end.is_cancelled && !is_explained &&
        !(will_retry && (ledger->has_failure || !ledger->has_begun))) {
        cause = report_process_end(ledger, end);
    }
    if (!retries.searches) {
        report_search(ledger, end);
        close_unbegun(ledger, end, cause, will_retry);
    }
    for (size_t i = 0; i < ledger->entries.count; i++)
        report_lost_ids(ledger, ledger->entries.items[i]);
    if (ledger->unasked_tests > 0) {
        Str path =
            path_relative(&ledger->scratch, ledger->project->launch.cwd, ledger->unasked_path);
        Str text = str_format(&ledger->scratch,
                              "%s also ran %zu %s of files that were not picked, such as %.*s. "
                              "Only failures of those are reported.",
                              label(ledger), ledger->unasked_tests,
                              ledger->unasked_tests == 1 ? "test" : "tests", STR_ARG(path));
        tally_emit(ledger->tally, (Event){.kind = EVENT_NOTICE, .text = text});
    }
    measurements_close(&ledger->measurements);
    arena_free(&ledger->scratch);
    Arena arena = ledger->arena;
    arena_free(&arena);
    return retries;
}
