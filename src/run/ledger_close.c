// Settles what a process has left unreported when it ends, and decides what is tried again.
#include "base/display.h"
#include "base/path.h"
#include "framework/held.h"
#include "run/ledger_state.h"
#include "run/load_error.h"

// The process's last output, as the end of a sentence about it.
static Str quoted_output(Ledger *ledger, ProcessEnd end) {
    Str output = str_trim(display_without_colours(&ledger->scratch, end.last_output));
    return output.len ? str_concat(&ledger->scratch, S(":\n\n"), output) : S(".");
}

static Str explain(Ledger *ledger, ProcessEnd end, const char *when) {
    if (end.never_started) return end.how;
    Str rest = quoted_output(ledger, end);
    return str_format(&ledger->scratch, "%s %.*s %s%.*s", ledger_label(ledger), STR_ARG(end.how),
                      when, STR_ARG(rest));
}

// The place that a process has printed for a config or a module that does not compile.
static Location syntax_place(Ledger *ledger, Str text) {
    LoadError error = {
        .host = ledger->system->host, .cwd = ledger->project->launch.cwd, .text = text};
    Location place = load_error_syntax_place(&ledger->scratch, error);
    bool is_foreign = str_contains(place.path, S("/node_modules/")) ||
                      (ledger->reporters.len && path_is_inside(place.path, ledger->reporters));
    return place.line && !is_foreign ? place : (Location){0};
}

// Settles the files that were still running. Returns whether there were any.
static bool close_open_passes(Ledger *ledger, ProcessEnd end) {
    Failure failure = {.message = explain(ledger, end, "before this file had finished")};
    failure.where = syntax_place(ledger, failure.message);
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
            ledger_close_pass(ledger, entry, pass,
                              end.is_cancelled ? ENDING_CANCELLED : ENDING_BROKEN, failure.message);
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
    if (launch_is_held(&ledger->project->launch)) return (Retries){0};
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

// A framework has one exit code for failed tests and for too little coverage.
static void report_shortfall(Ledger *ledger, ProcessEnd end) {
    static const char *const signs[] = {"not meet", "not met", "exceed", NULL};
    if (!ledger->request || !ledger->request->may_retry || !end.has_failed ||
        ledger->failed_tests == 0 || ledger->general_error.len)
        return;
    StrList lines = {0};
    for (Str rest = display_without_colours(&ledger->scratch, end.last_output); rest.len > 0;) {
        Str line = str_cut(&rest, '\n');
        if (str_contains(line, S("threshold")) && str_contains_any(line, signs))
            array_push(&ledger->scratch, &lines, line);
    }
    Event event = {.kind = EVENT_ERROR, .text = str_join(&ledger->scratch, lines, S("\n"))};
    if (lines.count > 0) tally_emit(ledger->tally, event);
}

// Says what was wrong with the process as a whole. Returns the cause for the files it never began,
// or nothing if it simply left them out.
static Str report_process_end(Ledger *ledger, ProcessEnd end) {
    if (ledger->general_error.len && !ledger->has_begun) return ledger->general_error;
    report_shortfall(ledger, end);
    bool found_nothing = ledger->has_searched && ledger->found.count == 0 && !ledger->has_begun;
    bool is_clean =
        (ledger->has_ended || found_nothing) && (!end.has_failed || ledger->has_failure);
    if (is_clean || may_run_nothing(ledger)) return ledger->general_error;
    if (ledger_is_optional(ledger)) {
        ledger_note_failed_search(ledger, explain(ledger, end, "before it ran any test"));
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
    Failure failure = {.message = event.text, .where = syntax_place(ledger, event.text)};
    if (failure.where.line) event.failures = (FailureList){&failure, 1, 1};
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
                                              ledger_label(ledger))};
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
        Pass *pass = ledger_open_pass(ledger, entry, S(""));
        if (is_refused || has_no_cause) verdicts_error(pass->verdicts, (StrList){0}, left_out);
        ledger_close_pass(ledger, entry, pass, end.is_cancelled ? ENDING_CANCELLED : ENDING_BROKEN,
                          cause);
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
    bool is_explained = close_open_passes(ledger, end) || ledger->has_timed_out;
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
    for (size_t i = 0; i < ledger->entries.count; i++) {
        Entry *entry = ledger->entries.items[i];
        report_lost_ids(ledger, entry);
        call_frames_emit(&entry->calls, ledger->tally, entry->file->file->path);
    }
    if (ledger->unasked_tests > 0) {
        Str path =
            path_relative(&ledger->scratch, ledger->project->launch.cwd, ledger->unasked_path);
        Str text = str_format(&ledger->scratch,
                              "%s also ran %zu %s of files that were not picked, such as %.*s. "
                              "Only failures of those are reported.",
                              ledger_label(ledger), ledger->unasked_tests,
                              ledger->unasked_tests == 1 ? "test" : "tests", STR_ARG(path));
        tally_emit(ledger->tally, (Event){.kind = EVENT_NOTICE, .text = text});
    }
    measurements_close(&ledger->measurements);
    usage_close(ledger->usage, ledger->selection, &ledger->invocation,
                end.is_cancelled || ledger->has_timed_out);
    arena_free(&ledger->scratch);
    Arena arena = ledger->arena;
    arena_free(&arena);
    return retries;
}
