#include "run/verdicts.h"

#include "run/failure.h"
#include "tree/test_index.h"

#include <uv.h>

// What became of a suite or the whole file, for the tests in it that are never reported.
typedef struct {
    StrList titles;
    TestStatus status;
    Failure failure;
} Scope;

struct Verdicts {
    Arena arena;
    Tally *tally;
    const FileSelection *file;
    Str project;
    Matcher *matcher;
    Array(Scope) scopes;
    Map error_messages;
    FileSelectionList sharers; // see verdicts_share_modules
    size_t unpicked_runs;
    bool has_failure;
    bool has_error;
    bool ignores_listing;
    bool has_filter;
};

Verdicts *verdicts_new(Tally *tally, const Selection *selection, const FileSelection *file,
                       Str project) {
    Arena arena = {0};
    Verdicts *verdicts = arena_new(&arena, Verdicts);
    *verdicts = (Verdicts){.arena = arena, .tally = tally, .file = file};
    verdicts->project = str_copy(&verdicts->arena, project);
    verdicts->matcher = matcher_new(&verdicts->arena, selection, file);
    return verdicts;
}

// `test` is NULL for an event about the file.
static Event event_about(const Verdicts *verdicts, EventKind kind, const MatchedTest *test) {
    Event event = {.kind = kind, .path = verdicts->file->file->path, .project = verdicts->project};
    if (test) {
        event.id = test->id;
        event.titles = test->titles;
        event.line = test->line;
    }
    return event;
}

static void emit_result(Verdicts *verdicts, const MatchedTest *test, Outcome outcome) {
    Event event = event_about(verdicts, EVENT_RESULT, test);
    event.status = outcome.status;
    event.duration_ms = outcome.duration_ms;
    event.is_from_subtests = outcome.is_from_subtests;
    event.is_serial = outcome.is_serial;
    event.is_flaky = outcome.is_flaky && outcome.status == STATUS_PASSED;
    if (outcome.status != STATUS_PASSED) event.failures = outcome.failures;
    event.may_be_filtered = verdicts->has_filter && outcome.status == STATUS_SKIPPED;
    event.was_running = test->has_started && !test->has_result;
    event.attachments = outcome.attachments;
    tally_emit(verdicts->tally, event);
}

void verdicts_start(Verdicts *verdicts, ReportedTest reported) {
    MatchedTest *test = matcher_identify(verdicts->matcher, reported);
    if (test->has_started || test->has_result) return;
    test->has_started = true;
    test->started_ns = uv_hrtime();
    if (test->is_picked) tally_emit(verdicts->tally, event_about(verdicts, EVENT_STARTED, test));
}

static void note_unpicked(Verdicts *verdicts, const MatchedTest *test, Outcome outcome) {
    if (outcome.status != STATUS_PASSED && outcome.status != STATUS_FAILED &&
        outcome.status != STATUS_ERRORED) {
        return;
    }
    if (!matcher_is_parent_of_pick(verdicts->matcher, test)) {
        verdicts->unpicked_runs++;
    } else if (outcome.status != STATUS_PASSED && !outcome.is_from_subtests) {
        // An unpicked test gets no result, yet its failure may be why a picked subtest has none
        // either.
        Failure failure = outcome.failures.count ? outcome.failures.items[0] : (Failure){0};
        failure.message = str_format(&verdicts->arena, "The enclosing test \"%.*s\" failed: %.*s",
                                     STR_ARG(array_last(&test->titles)), STR_ARG(failure.message));
        verdicts_error(verdicts, test->titles, failure);
    }
}

// What was thrown without a stack is shown at its test.
static void place_failures(const Verdicts *verdicts, const MatchedTest *test,
                           FailureList failures) {
    for (size_t i = 0; test->line && i < failures.count; i++) {
        Location *where = &failures.items[i].where;
        if (!where->path.len) *where = (Location){verdicts->file->file->path, test->line, 0};
    }
}

const MatchedTest *verdicts_result(Verdicts *verdicts, ReportedTest reported, Outcome outcome) {
    MatchedTest *test = matcher_identify(verdicts->matcher, reported);
    if (test->has_result) return test;
    test->has_result = true;
    if (outcome.status == STATUS_FAILED || outcome.status == STATUS_ERRORED)
        verdicts->has_failure = true;
    if (test->is_picked) {
        if (outcome.status == STATUS_FAILED) place_failures(verdicts, test, outcome.failures);
        emit_result(verdicts, test, outcome);
    } else {
        note_unpicked(verdicts, test, outcome);
    }
    return test;
}

Str verdicts_time_out(Verdicts *verdicts, uint64_t started_before_ns, Str message) {
    MatchedList seen = matcher_seen(verdicts->matcher);
    Str name = {0};
    for (size_t i = 0; i < seen.count; i++) {
        MatchedTest *test = seen.items[i];
        if (!test->has_started || test->has_result || test->started_ns > started_before_ns)
            continue;
        test->has_result = verdicts->has_failure = true;
        name = str_format(&verdicts->arena, "\"%s\"",
                          str_join(&verdicts->arena, test->titles, S(" > ")).ptr);
        Failure failure = {.message = message};
        Outcome outcome = {STATUS_FAILED, (double)(uv_hrtime() - test->started_ns) / 1e6,
                           .failures = {&failure, 1, 1}};
        place_failures(verdicts, test, outcome.failures);
        if (test->is_picked)
            emit_result(verdicts, test, outcome);
        else
            verdicts_error(verdicts, test->titles, failure);
    }
    return name;
}

void verdicts_abandon(Verdicts *verdicts) {
    Arena arena = verdicts->arena;
    arena_free(&arena);
}

void verdicts_omit(Verdicts *verdicts, ReportedTest reported) {
    matcher_identify(verdicts->matcher, reported)->has_result = true;
}

void verdicts_declare(Verdicts *verdicts, ReportedTest reported, bool is_suite) {
    MatchedTest suite = {.titles = reported.titles, .line = reported.line};
    MatchedTest *test = is_suite ? &suite : matcher_identify(verdicts->matcher, reported);
    test->has_result = true;
    Event event = event_about(verdicts, EVENT_DECLARED, test);
    event.is_suite = is_suite;
    tally_emit(verdicts->tally, event);
}

void verdicts_forget_listing(Verdicts *verdicts) {
    verdicts->ignores_listing = true;
}

void verdicts_share_modules(Verdicts *verdicts, FileSelectionList files) {
    verdicts->sharers = files;
}

void verdicts_output(Verdicts *verdicts, Str key, Str text) {
    const MatchedTest *test = key.len ? matcher_find(verdicts->matcher, key) : NULL;
    Event event = event_about(verdicts, EVENT_OUTPUT, test && test->is_picked ? test : NULL);
    event.text = text;
    tally_emit(verdicts->tally, event);
}

static void add_scope(Verdicts *verdicts, StrList titles, Scope scope) {
    Arena *arena = &verdicts->arena;
    strlist_add_copies(arena, &scope.titles, titles);
    array_push(arena, &verdicts->scopes, scope);
}

void verdicts_error(Verdicts *verdicts, StrList scope, Failure failure) {
    Arena *arena = &verdicts->arena;
    verdicts->has_failure = verdicts->has_error = true;
    // A framework that runs a crashed file again meets the same error again.
    Str key = str_concat(arena, test_index_key(arena, KIND_SUITE, scope), failure.message);
    if (map_get(&verdicts->error_messages, key)) return;
    map_put(arena, &verdicts->error_messages, key, verdicts);
    add_scope(verdicts, scope,
              (Scope){.status = STATUS_ERRORED, .failure = failure_copy(arena, &failure)});
    Event event = event_about(verdicts, EVENT_ERROR, NULL);
    event.titles = scope;
    event.text = failure.message;
    event.failures = (FailureList){&failure, 1, 1};
    tally_emit(verdicts->tally, event);
}

void verdicts_skip_suite(Verdicts *verdicts, StrList titles, TestStatus status) {
    add_scope(verdicts, titles, (Scope){.status = status});
}

void verdicts_note_filter(Verdicts *verdicts) {
    verdicts->has_filter = true;
}

bool verdicts_have_failure(const Verdicts *verdicts) {
    return verdicts->has_failure;
}

bool verdicts_have_error(const Verdicts *verdicts) {
    return verdicts->has_error;
}

// The innermost scope around the titles; the first, where there are several.
static const Scope *find_scope(const Verdicts *verdicts, StrList titles) {
    const Scope *best = NULL;
    for (size_t i = 0; i < verdicts->scopes.count; i++) {
        const Scope *scope = &verdicts->scopes.items[i];
        size_t same = 0;
        while (same < scope->titles.count && same < titles.count &&
               str_eq(scope->titles.items[same], titles.items[same])) {
            same++;
        }
        if (same == scope->titles.count && (!best || same > best->titles.count)) best = scope;
    }
    return best;
}

static void settle(Verdicts *verdicts, const MatchedTest *test, Ending ending, Str cause) {
    const Scope *scope = find_scope(verdicts, test->titles);
    Failure failure = scope ? scope->failure : (Failure){.message = cause};
    Outcome outcome = {.status = STATUS_ERRORED};
    if (ending == ENDING_CANCELLED) outcome.status = STATUS_CANCELLED;
    if (scope && scope->titles.count > 0 && !test->has_started) outcome.status = scope->status;
    if (outcome.status == STATUS_ERRORED) outcome.failures = (FailureList){&failure, 1, 1};
    emit_result(verdicts, test, outcome);
}

// Some frameworks say nothing about the tests that they were told to leave out.
static bool is_left_out(const TestNode *node, bool file_has_only) {
    if (node->mode == MODE_SKIP || node->mode == MODE_TODO) return true;
    return file_has_only && node->mode != MODE_ONLY;
}

static bool picks_declaration(const FileSelection *file, TestList nodes, const TestNode *wanted) {
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        if ((node->declared.line == wanted->declared.line && str_eq(node->title, wanted->title) &&
             str_eq(node->declared.path, wanted->declared.path) && selection_covers(file, node)) ||
            picks_declaration(file, node->children, wanted))
            return true;
    }
    return false;
}

static bool runs_under_another_file(const Verdicts *verdicts, const TestNode *node) {
    for (size_t i = 0; i < verdicts->sharers.count; i++) {
        const FileSelection *other = verdicts->sharers.items[i];
        if (other != verdicts->file && picks_declaration(other, other->file->tests, node))
            return true;
    }
    return false;
}

static void settle_unseen(Verdicts *verdicts, Ending ending, Str cause) {
    TestList unseen = matcher_unseen(verdicts->matcher);
    bool went_well = ending == ENDING_NORMAL && !verdicts->has_error;
    bool file_has_only = tests_have_only(verdicts->file->file->tests);
    for (size_t i = 0; i < unseen.count; i++) {
        const TestNode *node = unseen.items[i];
        if (node_is_uncertain(node) || node_is_subtest(node)) continue;
        if (went_well && runs_under_another_file(verdicts, node)) continue;
        MatchedTest test = {.id = node->id,
                            .titles = test_titles(&verdicts->arena, node),
                            .line = node->range.line};
        if (went_well && is_left_out(node, file_has_only)) {
            TestStatus status = node->mode == MODE_TODO ? STATUS_TODO : STATUS_SKIPPED;
            emit_result(verdicts, &test, (Outcome){.status = status});
        } else {
            settle(verdicts, &test, ending, cause);
        }
    }
}

void verdicts_close(Verdicts *verdicts, Ending ending, Str cause, bool *found_ids) {
    MatchedList seen = matcher_seen(verdicts->matcher);
    for (size_t i = 0; i < seen.count; i++) {
        if (seen.items[i]->is_picked && !seen.items[i]->has_result)
            settle(verdicts, seen.items[i], ending, cause);
    }
    if (!verdicts->ignores_listing) settle_unseen(verdicts, ending, cause);
    for (size_t i = 0; i < verdicts->file->branches.count; i++) {
        if (ending != ENDING_NORMAL || verdicts->has_error ||
            matcher_found_id(verdicts->matcher, i)) {
            found_ids[i] = true;
        }
    }
    if (verdicts->unpicked_runs > 0) {
        bool is_one = verdicts->unpicked_runs == 1;
        Event event = event_about(verdicts, EVENT_NOTICE, NULL);
        event.text = str_format(&verdicts->arena,
                                "%zu more %s in %.*s than picked, because %s cannot select that "
                                "narrowly. Only the picked tests are reported.",
                                verdicts->unpicked_runs, is_one ? "test ran" : "tests ran",
                                STR_ARG(verdicts->file->id_path),
                                verdicts->file->file->project->framework->label);
        tally_emit(verdicts->tally, event);
    }
    tally_emit(verdicts->tally, event_about(verdicts, EVENT_FILE_END, NULL));
    verdicts_abandon(verdicts);
}
