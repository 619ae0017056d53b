#include "frameworks/bun/tracker.h"

#include "frameworks/bun/command.h"
#include "frameworks/bun/errors.h"
#include "frameworks/common/frame.h"

enum { LONGEST_PRINTED = 64 << 20, LONGEST_UNCLAIMED = 16 << 10 };

static void keep(Tracker *tracker, StrBuf *buffer, Str text) {
    buffer->arena = tracker->arena;
    strbuf_add(buffer, text);
}

// The text stays valid until the buffer gets more.
static Str take(StrBuf *buffer) {
    Str text = {buffer->ptr, buffer->len};
    buffer->len = 0;
    return text;
}

static JsonWriter open_frame(Tracker *tracker, const char *type, const Declared *test) {
    JsonWriter json = frame_open(&tracker->scratch, type, tracker->file);
    if (test) declared_write(&json, test);
    return json;
}

// `test` is NULL for the file's output.
static void send_output(Tracker *tracker, const Declared *test, Str text) {
    if (text.len == 0) return;
    JsonWriter json = open_frame(tracker, "output", test);
    json_write_string(&json, "text", text);
    frame_send(tracker->sink, json);
}

// The output of concurrent tests belongs to the file.
static const Declared *speaker(const Tracker *tracker) {
    return tracker->running.count == 1 ? tracker->running.items[0] : NULL;
}

void tracker_release_text(Tracker *tracker) {
    send_output(tracker, speaker(tracker), take(&tracker->printed));
}

void tracker_declare(Tracker *tracker, const Json *list) {
    size_t known = tracker->declared.all.count;
    declarations_add(&tracker->declared, list);
    for (size_t i = known; tracker->request->collect_only && i < tracker->declared.all.count; i++) {
        const Declared *declared = tracker->declared.all.items[i];
        JsonWriter json = open_frame(tracker, "declared", declared);
        json_write_boolean(&json, "suite", declared->is_suite);
        frame_send(tracker->sink, json);
    }
}

static void announce(Tracker *tracker, const Declared *test) {
    frame_send(tracker->sink, open_frame(tracker, "start", test));
}

void tracker_start(Tracker *tracker, Declared *test) {
    if (test->verdict) return;
    if (test->body == BODY_UNSEEN) {
        if (tracker->running.count == 0) tracker_release_text(tracker);
        array_push(tracker->arena, &tracker->running, test);
        announce(tracker, test);
    } else if (speaker(tracker) && tracker->printed.len) {
        tracker->earlier.len = 0;
        keep(tracker, &tracker->earlier, take(&tracker->printed));
    }
    test->body = BODY_STARTED;
    tracker->unclaimed.len = 0;
    send_output(tracker, speaker(tracker), take(&tracker->early_output));
}

void tracker_add_output(Tracker *tracker, Str text, bool is_early) {
    // Under a debugger, the hook may be stopped before its test is known.
    if (is_early && tracker->running.count == 0 && !tracker->request->debug.is_on)
        keep(tracker, &tracker->early_output, text);
    else
        send_output(tracker, speaker(tracker), text);
}

void tracker_add_unmarked(Tracker *tracker, Str text, Str plain) {
    Str rest = plain;
    if (tracker->printed.len > LONGEST_PRINTED) tracker_release_text(tracker);
    if (tracker->printed.len || printed_error_may_begin(str_cut(&rest, '\n'))) {
        keep(tracker, &tracker->printed, plain);
        return;
    }
    if (tracker->unclaimed.len > LONGEST_UNCLAIMED) tracker->unclaimed.len = 0;
    keep(tracker, &tracker->unclaimed, str_slice(plain, 0, LONGEST_UNCLAIMED));
    send_output(tracker, speaker(tracker), text);
}

// An error names no test. Among concurrent ones it belongs to the nearest above its line.
static bool is_anothers(const Tracker *tracker, const Declared *test, PrintedError error) {
    uint32_t line = printed_error_line(error, tracker->file);
    for (size_t i = 0; line && i < tracker->running.count; i++) {
        const Declared *other = tracker->running.items[i];
        if (other->line <= line && (other->line > test->line || test->line > line)) return true;
    }
    return false;
}

// `test` is no longer among the running ones. It is NULL for a hook.
static PrintedErrors take_errors(Tracker *tracker, const Declared *test) {
    Arena *scratch = &tracker->scratch;
    StrBuf rest = {.arena = scratch};
    Str text =
        str_copy(scratch, take(tracker->printed.len ? &tracker->printed : &tracker->earlier));
    PrintedErrors all = printed_errors_read(scratch, text, &rest);
    send_output(tracker, tracker->running.count ? NULL : test, strbuf_str(&rest));
    PrintedErrors own = {0};
    for (size_t i = 0; i < all.count; i++) {
        PrintedError error = all.items[i];
        if (test && all.count > 1 && is_anothers(tracker, test, error))
            keep(tracker, &tracker->printed, str_concat(scratch, error.text, S("\n")));
        else
            array_push(scratch, &own, error);
    }
    return own;
}

static void send_result(Tracker *tracker, const Declared *test, Verdict verdict,
                        PrintedErrors errors) {
    static const char *const statuses[] = {[VERDICT_PASS] = "passed",
                                           [VERDICT_FAIL] = "failed",
                                           [VERDICT_SKIP] = "skipped",
                                           [VERDICT_TODO] = "todo"};
    JsonWriter json = open_frame(tracker, "result", test);
    json_write_string(&json, "status", str_from(statuses[verdict.kind]));
    json_write_number(&json, "durationMs", verdict.duration_ms);
    if (verdict.was_retried) json_write_boolean(&json, "flaky", true);
    json_open_array(&json, "errors");
    for (size_t i = 0; i < errors.count; i++) printed_error_write(&json, NULL, errors.items[i]);
    json_close_array(&json);
    frame_send(tracker->sink, json);
}

// A compiler's further errors and notes follow its first, and have no meaning alone.
static void send_error(Tracker *tracker, StrList suite, PrintedErrors errors) {
    StrList messages = {0};
    for (size_t i = 0; i < errors.count; i++)
        array_push(&tracker->scratch, &messages, errors.items[i].message);
    JsonWriter json = open_frame(tracker, "error", NULL);
    json_write_strings(&json, "titles", suite);
    printed_error_write(&json, "error",
                        (PrintedError){.message = str_join(&tracker->scratch, messages, S("\n\n")),
                                       .stack = errors.count ? errors.items[0].stack : S("")});
    frame_send(tracker->sink, json);
    tracker->file_has_error = true;
}

// `note` is what Bun says of a failure that nothing threw, such as a timeout.
static void send_failure(Tracker *tracker, Str note) {
    Declared *failed = tracker->failed;
    tracker->failed = NULL;
    PrintedErrors errors = take_errors(tracker, failed->is_suite ? NULL : failed);
    if (!note.len && errors.count == 0) note = strbuf_str(&tracker->unclaimed);
    if (note.len || errors.count == 0)
        array_push(&tracker->scratch, &errors, (PrintedError){.message = note});
    if (failed->is_suite)
        send_error(tracker, failed->titles, errors);
    else
        send_result(tracker, failed, tracker->failure, errors);
    tracker->earlier.len = tracker->unclaimed.len = 0;
}

bool tracker_take_note(Tracker *tracker, Str line) {
    if (!tracker->failed) return false;
    bool is_note = str_starts_with(line, S("  ^ "));
    send_failure(tracker, is_note ? str_skip(line, S("  ^ ").len) : S(""));
    return is_note;
}

static void fail(Tracker *tracker, Declared *failed, Verdict verdict) {
    tracker->has_failure = true;
    tracker->failed = failed;
    tracker->failure = verdict;
    // The next line may be long in coming, and a failure that has a stack needs no note.
    if (str_contains(strbuf_str(&tracker->printed), S("\n      at "))) send_failure(tracker, S(""));
}

void tracker_judge(Tracker *tracker, Declared *test, Verdict verdict) {
    test->verdict = verdict.kind;
    size_t kept = 0;
    for (size_t i = 0; i < tracker->running.count; i++) {
        if (tracker->running.items[i] != test)
            tracker->running.items[kept++] = tracker->running.items[i];
    }
    tracker->running.count = kept;
    if (verdict.kind == VERDICT_FAIL) {
        if (test->body == BODY_UNSEEN && test->twin >= 0) announce(tracker, test);
        send_output(tracker, test, take(&tracker->early_output));
        fail(tracker, test, verdict);
        return;
    }
    if (tracker->running.count == 0) send_output(tracker, test, take(&tracker->printed));
    tracker->earlier.len = tracker->unclaimed.len = 0;
    send_result(tracker, test, verdict, (PrintedErrors){0});
}

void tracker_fail_hook(Tracker *tracker, Verdict verdict) {
    Declared *suite = arena_new(&tracker->declared.arena, Declared);
    Str name = str_slice(verdict.name, 0,
                         verdict.name.len - size_min(verdict.name.len, S(" > (unnamed)").len));
    *suite = (Declared){.is_suite = true, .titles = declarations_suite(&tracker->declared, name)};
    fail(tracker, suite, verdict);
}

void tracker_add_fault(Tracker *tracker, Str text) {
    StrBuf rest = {.arena = &tracker->scratch};
    PrintedErrors errors = printed_errors_read(&tracker->scratch, text, &rest);
    if (rest.len)
        array_push(&tracker->scratch, &errors, (PrintedError){.message = strbuf_str(&rest)});
    tracker->has_failure = true;
    send_error(tracker, (StrList){0}, errors);
}

// Bun names a test's snapshots after this.
static Str full_name_of(Arena *out, const Declared *test) {
    StrList titles = {0};
    for (size_t i = 0; i < test->titles.count; i++) {
        if (test->titles.items[i].len) array_push(out, &titles, test->titles.items[i]);
    }
    return str_join(out, titles, S(" "));
}

static void add_outcome(Tracker *tracker) {
    StrList failed_stand_ins = {0};
    size_t tests = 0;
    size_t passes = 0;
    for (size_t i = 0; i < tracker->declared.all.count; i++) {
        const Declared *test = tracker->declared.all.items[i];
        tests += !test->is_suite;
        passes += !test->is_unpicked && test->verdict == VERDICT_PASS;
        bool has_run = test->body != BODY_UNSEEN || test->verdict == VERDICT_FAIL;
        if (test->is_unpicked && has_run && test->verdict != VERDICT_PASS)
            array_push(&tracker->scratch, &failed_stand_ins, full_name_of(&tracker->scratch, test));
    }
    JsonWriter json = frame_open(tracker->arena, "outcome", tracker->file);
    json_write_boolean(&json, "isWhole", !tracker->file_has_error && tests > 0 && passes == tests);
    json_write_strings(&json, "failedStandIns", failed_stand_ins);
    json_close_object(&json);
    array_push(tracker->arena, &tracker->outcomes, strbuf_str(json.out));
}

Str tracker_outcomes(Tracker *tracker) {
    if (tracker->file.len) add_outcome(tracker);
    Str all = str_join(&tracker->scratch, tracker->outcomes, S(","));
    return str_format(&tracker->scratch, "[%.*s]", STR_ARG(all));
}

// Bun says nothing of the tests that a name filter leaves out.
static void skip_filtered(Tracker *tracker) {
    for (size_t i = 0; i < tracker->declared.all.count; i++) {
        const Declared *test = tracker->declared.all.items[i];
        if (!test->is_suite && !test->verdict && test->body == BODY_UNSEEN)
            send_result(tracker, test, (Verdict){.kind = VERDICT_SKIP}, (PrintedErrors){0});
    }
}

void tracker_end_file(Tracker *tracker, bool has_run_all) {
    if (!tracker->file.len) return;
    StrList flags = bun_own_flags(&tracker->scratch, tracker->request);
    // With this flag Bun runs only the tests that are marked, whatever the listing says.
    bool is_unlisted = arguments_have(flags, "--only");
    NameFilter filter = tracker->request->filter;
    bool is_filtered =
        arguments_have(flags, BUN_NAME_FLAGS) || filter.pattern.len || filter.tests.count;
    if (is_filtered && has_run_all && !tracker->file_has_error && !is_unlisted)
        skip_filtered(tracker);
    JsonWriter json = open_frame(tracker, "fileEnd", NULL);
    json_write_boolean(&json, "unlisted", is_unlisted);
    json_write_boolean(&json, "sharesModules", has_run_all);
    frame_send(tracker->sink, json);
}

void tracker_begin_file(Tracker *tracker, Str path) {
    tracker_release_text(tracker);
    send_output(tracker, NULL, take(&tracker->early_output));
    if (tracker->file.len) add_outcome(tracker);
    tracker_end_file(tracker, true);
    arena_free(&tracker->declared.arena);
    tracker->declared = (Declarations){0};
    tracker->running.count = 0;
    tracker->file_has_error = false;
    tracker->file = str_copy(tracker->arena, path);
    if (!path.len) return;
    (void)map_add_key(tracker->arena, &tracker->begun, tracker->file);
    frame_send(tracker->sink, open_frame(tracker, "file", NULL));
}

void tracker_free(Tracker *tracker) {
    arena_free(&tracker->declared.arena);
    arena_free(&tracker->scratch);
}
