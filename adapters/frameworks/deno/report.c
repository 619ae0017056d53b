#include "frameworks/deno/report.h"

#include "base/display.h"
#include "base/json.h"
#include "base/number.h"
#include "base/path.h"
#include "frameworks/common/frame.h"

enum { LONGEST_EXPLANATION = 64 << 10 };

// A top-level test that Deno is to run.
typedef struct {
    const Json *declared; // the message
    Str heading;          // its name in the report, whose colours are removed
    const Json *error;    // what its function threw
    double duration_ms;
    bool has_returned;
    bool has_verdict;
    bool has_entry; // among the errors that Deno lists at the end, until that is read
    bool is_reported;
} Test;

typedef struct {
    Str path;
    Array(Test *) tests;
    size_t first_open; // the tests before it have their verdicts
    bool is_waiting;   // for the verdict of a test that has begun
    bool has_uncaught; // an error outside its tests, until that is explained
    bool has_only;
    bool needs_errors; // it stays open until the errors have been listed
} File;

typedef struct {
    Arena *arena;
    Arena scratch; // for one line
    const RunnerRequest *request;
    FrameSink sink;
    Str mark;
    StrBuf message; // its pieces so far
    StrBuf speaker; // the key of the test whose output this is
    Array(File *) files;
    enum { IN_REPORT, IN_OUTPUT, IN_ERRORS } section;
    bool has_summary;
    bool has_examples; // --doc comes back to a file for each example, so all files stay open
    bool has_filter;   // Deno says nothing about the tests that --filter leaves out
    bool fails_for_only;
    bool found_nothing;
    // The entry of the errors that is being read, or stderr while no file has begun.
    StrBuf explanation;
    File *explained_file;
    Test *explained_test;
} Reader;

static Str text_of(const Json *object, const char *key) {
    return json_string(json_get(object, key));
}

static File *current_file(const Reader *reader) {
    return reader->files.count ? array_last(&reader->files) : NULL;
}

// `thrown` may be NULL.
static void write_error(JsonWriter *json, const char *key, const Json *thrown, Str message) {
    json_open_object(json, key);
    if (!thrown) json_write_string(json, "message", message);
    for (size_t i = 0; thrown && i < thrown->count; i++) {
        const Json *member = &thrown->items[i];
        json_write_string(json, str_to_c(json->out->arena, member->key), json_string(member));
    }
    json_close_object(json);
}

static void send_file_error(Reader *reader, Str path, Str message) {
    JsonWriter json = frame_open(&reader->scratch, "error", path);
    write_error(&json, "error", NULL, message);
    frame_send(reader->sink, json);
}

typedef enum { PASSED, SKIPPED, FAILED, FAILED_STEPS } Verdict;

static void send_verdict(Reader *reader, Test *test, Verdict verdict, Str message) {
    const Json *declared = test->declared;
    bool is_suite = json_is_true(json_get(declared, "isSuite"));
    test->is_reported = true;
    if (is_suite && verdict != FAILED && verdict != SKIPPED) return;
    const char *suite_type = verdict == SKIPPED ? "suite" : "error";
    JsonWriter json =
        frame_open(&reader->scratch, is_suite ? suite_type : "result", text_of(declared, "file"));
    Str title = json_string(json_get(declared, "titles")->items);
    json_write_strings(&json, "titles", (StrList){&title, 1, 1});
    json_write_string(&json, "key", text_of(declared, "key"));
    json_write_number(&json, "twin", json_number(json_get(declared, "twin"), 0));
    json_write_number(&json, "line", json_number(json_get(declared, "line"), 0));
    json_write_string(&json, "status",
                      verdict == PASSED    ? S("passed")
                      : verdict == SKIPPED ? S("skipped")
                                           : S("failed"));
    json_write_number(&json, "durationMs", test->duration_ms);
    json_write_boolean(&json, "fromSubtests", verdict == FAILED_STEPS);
    if (!is_suite) json_open_array(&json, "errors");
    if (verdict >= FAILED) write_error(&json, is_suite ? "error" : NULL, test->error, message);
    if (!is_suite) json_close_array(&json);
    frame_send(reader->sink, json);
}

static void skip_filtered(Reader *reader, const File *file) {
    for (size_t i = file->first_open; i < file->tests.count; i++) {
        Test *test = file->tests.items[i];
        if (!test->has_verdict && !test->has_returned) send_verdict(reader, test, SKIPPED, S(""));
    }
}

static void end_file(Reader *reader, const File *file) {
    if (reader->has_filter && !file->is_waiting && !file->needs_errors) skip_filtered(reader, file);
    JsonWriter json = frame_open(&reader->scratch, "fileEnd", file->path);
    if (file->is_waiting) {
        write_error(
            &json, "error", NULL,
            S("Deno gave up on this file: a test awaited a promise that can never settle."));
    }
    frame_send(reader->sink, json);
}

static void begin_file(Reader *reader, Str path) {
    File *previous = current_file(reader);
    if (previous && !previous->needs_errors && !reader->has_examples) end_file(reader, previous);
    File *file = arena_new(reader->arena, File);
    file->path = str_copy(reader->arena, path);
    array_push(reader->arena, &reader->files, file);
    reader->speaker.len = reader->explanation.len = 0;
}

static const Json *keep_message(Reader *reader) {
    Str text = str_copy(reader->arena, strbuf_str(&reader->message));
    return json_parse(reader->arena, text, JSON_STRICT).root;
}

static void note_return(Reader *reader, const File *file, const Json *message) {
    for (size_t i = file->first_open; i < file->tests.count; i++) {
        Test *test = file->tests.items[i];
        if (!str_eq(text_of(test->declared, "key"), text_of(message, "key"))) continue;
        test->has_returned = true;
        if (json_get(message, "error")) test->error = json_get(keep_message(reader), "error");
        return;
    }
}

// Any message but those named here is a frame.
static void read_message(Reader *reader) {
    Str text = strbuf_str(&reader->message);
    const Json *message = json_parse(&reader->scratch, text, JSON_STRICT).root;
    Str type = text_of(message, "type");
    if (str_is(type, "file")) begin_file(reader, text_of(message, "file"));
    File *file = current_file(reader);
    if (str_is(type, "speaker")) {
        reader->speaker.len = 0;
        strbuf_add(&reader->speaker, text_of(message, "key"));
        if (file && reader->speaker.len) file->is_waiting = true;
    } else if (file && str_is(type, "registered")) {
        Test *test = arena_new(reader->arena, Test);
        test->declared = keep_message(reader);
        test->heading = display_without_colours(reader->arena, text_of(test->declared, "heading"));
        array_push(reader->arena, &file->tests, test);
    } else if (file && str_is(type, "only")) {
        file->has_only = true;
    } else if (file && str_is(type, "returned")) {
        note_return(reader, file, message);
    } else {
        reader->sink.on_frame(reader->sink.context, text);
    }
    reader->message.len = 0;
}

static void send_output(Reader *reader, Str text, bool ends_line) {
    const File *file = current_file(reader);
    if (text.len == 0 && !ends_line) return;
    JsonWriter json = frame_open(&reader->scratch, "output", file ? file->path : S(""));
    json_write_string(&json, "key", strbuf_str(&reader->speaker));
    json_write_string(&json, "text",
                      ends_line ? str_concat(&reader->scratch, text, S("\n")) : text);
    frame_send(reader->sink, json);
}

// From the end of a line, as in `(12ms)` or `(1m5s)`.
static double duration_of(Str line) {
    Str text = str_slice(line, str_find_last(line, '(') + 1, line.len - 1);
    if (str_ends_with(text, S("ms"))) return number_from_text(str_slice(text, 0, text.len - 2));
    if (!str_ends_with(text, S("s"))) return 0;
    double minutes = str_contains(text, S("m")) ? number_from_text(str_cut(&text, 'm')) : 0;
    return ((minutes * 60) + number_from_text(str_slice(text, 0, text.len - 1))) * 1000;
}

// What follows the test's name and `separator`; empty if the line is about another.
static Str after_heading(const Test *test, Str line, Str separator) {
    Str rest = str_skip(line, test->heading.len);
    bool is_about_it = str_starts_with(line, test->heading) && str_starts_with(rest, separator);
    return is_about_it ? str_skip(rest, separator.len) : S("");
}

// Among twins, the one whose function has just returned comes first.
static Test *find_judged(const File *file, Str line) {
    Test *found = NULL;
    for (size_t i = file->first_open; i < file->tests.count; i++) {
        Test *test = file->tests.items[i];
        if (test->has_verdict || !after_heading(test, line, S(" ... ")).len) continue;
        if (test->has_returned) return test;
        if (!found) found = test;
    }
    return found;
}

static void read_verdict(Reader *reader, File *file, Str line) {
    Test *test = find_judged(file, line);
    if (!test) return;
    Str verdict = after_heading(test, line, S(" ... "));
    bool has_passed = str_starts_with(verdict, S("ok (")) && test->has_returned && !test->error;
    if (!has_passed && !str_starts_with(verdict, S("FAILED"))) return;
    test->has_verdict = true;
    file->is_waiting = false;
    test->duration_ms = duration_of(verdict);
    while (file->first_open < file->tests.count && file->tests.items[file->first_open]->has_verdict)
        file->first_open++;
    if (has_passed) {
        send_verdict(reader, test, PASSED, S(""));
    } else if (str_contains(verdict, S("failed step"))) {
        send_verdict(reader, test, FAILED_STEPS, S("A step failed."));
    } else if (str_contains(verdict, S("incomplete steps"))) {
        send_verdict(reader, test, FAILED, S("Its steps were still running. Await each `t.step`."));
    } else {
        test->has_entry = true;
        if (test->error) send_verdict(reader, test, FAILED, S(""));
        file->needs_errors |= !test->error;
    }
}

static void explain(Reader *reader, Str line) {
    static const char *const boilerplate[] = {"This error was not caught from a test",
                                              "It most likely originated from a dangling",
                                              "Check "};
    for (size_t i = 0; i < COUNT_OF(boilerplate); i++) {
        if (str_starts_with(line, str_from(boilerplate[i]))) return;
    }
    if (str_is(str_trim(line), "^")) { // under a line of source, which jtr shows by itself
        Str text = strbuf_str(&reader->explanation);
        reader->explanation.len = str_find_last(str_slice(text, 0, text.len - 1), '\n') + 1;
        return;
    }
    if (reader->explanation.len == 0 && str_starts_with(line, S("error: ")))
        line = str_skip(line, S("error: ").len);
    if (reader->explanation.len < LONGEST_EXPLANATION)
        strbuf_format(&reader->explanation, "%.*s\n", STR_ARG(line));
}

static void end_entry(Reader *reader) {
    Str message = strbuf_str(&reader->explanation);
    if (reader->explained_test && !reader->explained_test->is_reported)
        send_verdict(reader, reader->explained_test, FAILED, message);
    if (reader->explained_file) {
        reader->explained_file->has_uncaught = false;
        send_file_error(reader, reader->explained_file->path, message);
    }
    reader->explained_test = NULL;
    reader->explained_file = NULL;
    reader->explanation.len = 0;
}

// An entry starts with `name => place` or `path (uncaught error)`.
static bool begin_entry(Reader *reader, Str line) {
    Str uncaught = S(" (uncaught error)");
    bool is_uncaught = str_ends_with(line, uncaught);
    if (!is_uncaught &&
        !(str_contains(line, S(" => ")) && str_contains(line, S("/deno/tests.mjs:"))))
        return false;
    end_entry(reader);
    Str path = path_resolve(&reader->scratch, reader->request->launch->cwd,
                            str_slice(line, 0, line.len - uncaught.len));
    for (size_t i = 0; i < reader->files.count; i++) {
        File *file = reader->files.items[i];
        bool is_example = str_starts_with(path, file->path) &&
                          str_starts_with(str_skip(path, file->path.len), S("$"));
        if (is_uncaught && file->has_uncaught && (str_eq(file->path, path) || is_example))
            reader->explained_file = file;
        for (size_t j = 0; !is_uncaught && j < file->tests.count; j++) {
            Test *test = file->tests.items[j];
            if (!test->has_entry || !after_heading(test, line, S(" => ")).len) continue;
            test->has_entry = false;
            reader->explained_test = test;
            return true;
        }
    }
    return true;
}

// Also for the failures whose explanation never came.
static void end_errors(Reader *reader) {
    Str unexplained = S("Deno found an error here, but did not print it. Run this file alone.");
    end_entry(reader);
    for (size_t i = 0; i < reader->files.count; i++) {
        const File *file = reader->files.items[i];
        if (file->has_uncaught) send_file_error(reader, file->path, unexplained);
        for (size_t j = 0; j < file->tests.count; j++) {
            Test *test = file->tests.items[j];
            if (test->has_verdict && !test->is_reported)
                send_verdict(reader, test, FAILED, unexplained);
        }
    }
}

static void read_report(Reader *reader, Str line) {
    File *file = current_file(reader);
    if (reader->section == IN_ERRORS) {
        if (str_is(line, " FAILURES ")) {
            end_entry(reader);
            reader->section = IN_REPORT;
        } else if (!begin_entry(reader, line)) {
            explain(reader, line);
        }
    } else if (str_is(line, " ERRORS ")) {
        reader->section = IN_ERRORS;
    } else if (file) {
        read_verdict(reader, file, line);
    }
    bool is_summary = str_starts_with(line, S("ok | ")) || str_starts_with(line, S("FAILED | "));
    if (is_summary && reader->section == IN_REPORT) reader->has_summary = true;
}

// Deno puts the output of tests between two rules. The second may follow text on its line.
static bool read_rule(Reader *reader, Str line) {
    static const char *const kinds[] = {"", "pre-test ", "post-test "};
    for (size_t i = 0; i < COUNT_OF(kinds) && str_ends_with(line, S("-----")); i++) {
        if (str_eq(line, str_format(&reader->scratch, "------- %soutput -------", kinds[i]))) {
            reader->section = IN_OUTPUT;
            return true;
        }
        Str end = str_format(&reader->scratch, "----- %soutput end -----", kinds[i]);
        if (!str_ends_with(line, end)) continue;
        send_output(reader, str_slice(line, 0, line.len - end.len), false);
        reader->section = IN_REPORT;
        return true;
    }
    return false;
}

static void read_line(Reader *reader, Str line) {
    size_t mark = str_find(line, reader->mark, 0);
    if (mark != STR_NOT_FOUND) {
        send_output(reader, str_slice(line, 0, mark), false);
        Str piece = str_skip(line, mark + reader->mark.len);
        strbuf_add(&reader->message, str_skip(piece, 1));
        if (str_starts_with(piece, S("="))) read_message(reader);
        reader->section = IN_OUTPUT;
        return;
    }
    Str plain = display_without_colours(&reader->scratch, line);
    if (reader->section != IN_ERRORS && read_rule(reader, plain)) return;
    File *file = current_file(reader);
    if (file && str_starts_with(plain, S("Uncaught error from ")) &&
        str_ends_with(plain, S(" FAILED"))) {
        file->needs_errors = file->has_uncaught = true;
        file->is_waiting = false;
        reader->section = IN_REPORT;
    } else if (reader->section == IN_OUTPUT) {
        send_output(reader, line, true);
    } else {
        read_report(reader, plain);
    }
}

#define LISTENING S("Debugger listening on ")

static void announce_debugger(Reader *reader, Str url) {
    JsonWriter json = frame_open(&reader->scratch, "debugger", S(""));
    json_write_string(&json, "url", url);
    frame_send(reader->sink, json);
}

static void read_complaint(Reader *reader, Str line) {
    reader->found_nothing |= str_starts_with(line, S("error: No test modules found"));
    reader->fails_for_only |= str_contains(line, S("because the \"only\" option was used"));
    if (reader->files.count == 0) explain(reader, line);
}

static void report_empty_search(Reader *reader) {
    JsonWriter json = frame_open(&reader->scratch, "found", S(""));
    json_write_strings(&json, "files", (StrList){0});
    frame_send(reader->sink, json);
}

static void on_line(void *state, Str line, bool is_stderr) {
    Reader *reader = state;
    if (!is_stderr)
        read_line(reader, line);
    else if (reader->request->debug.is_on && str_starts_with(line, LISTENING))
        announce_debugger(reader, str_skip(line, LISTENING.len));
    else
        read_complaint(reader, display_without_colours(&reader->scratch, line));
    arena_reset(&reader->scratch);
}

static bool names_any(Reader *reader, StrList paths) {
    for (size_t i = 0; i < paths.count; i++) {
        Str url = runner_file_url(&reader->scratch, paths.items[i]);
        Str text = strbuf_str(&reader->explanation);
        if (str_contains(text, str_skip(url, str_find_last(url, '/')))) return true;
    }
    return false;
}

// It is `late`, so the tests that the `only` shuts out count as skipped.
static void send_only_error(Reader *reader, const File *file) {
    JsonWriter json = frame_open(&reader->scratch, "error", file->path);
    json_write_boolean(&json, "late", true);
    write_error(&json, "error", NULL, S("Deno fails the run because this file uses `only`."));
    frame_send(reader->sink, json);
}

static Str close_reader(void *state, int64_t exit_code) {
    Reader *reader = state;
    StrList paths = reader->request->files;
    // It did not load or type-check. Among several files, the core finds the one at fault.
    bool searches = reader->request->searches;
    if (searches && reader->files.count == 0 && (reader->found_nothing || exit_code == 0))
        report_empty_search(reader);
    else if (reader->files.count == 0 && paths.count == 1 && exit_code != 0 &&
             reader->explanation.len)
        send_file_error(reader, paths.items[0], strbuf_str(&reader->explanation));
    end_errors(reader);
    for (size_t i = 0; i < reader->files.count; i++) {
        const File *file = reader->files.items[i];
        if (file->has_only && reader->fails_for_only) send_only_error(reader, file);
    }
    for (size_t i = 0; i < reader->files.count; i++) {
        const File *file = reader->files.items[i];
        bool is_open = file->needs_errors || (reader->has_examples && reader->has_summary);
        if (file == current_file(reader) ? reader->has_summary : is_open) end_file(reader, file);
    }
    // The files that the core tries again are the predicted ones, and the broken one may be
    // another.
    if (searches && reader->files.count == 0 && paths.count > 1 && !reader->found_nothing &&
        exit_code != 0 && !names_any(reader, paths))
        send_file_error(reader, S(""), strbuf_str(&reader->explanation));
    if (reader->has_summary) frame_send(reader->sink, frame_open(&reader->scratch, "end", S("")));
    arena_free(&reader->scratch);
    return S("");
}

static void *open_reader(Arena *arena, const RunnerRequest *request, FrameSink sink) {
    Reader *reader = arena_new(arena, Reader);
    StrList arguments = runner_arguments(arena, request);
    *reader = (Reader){.arena = arena,
                       .has_examples = arguments_have(arguments, "--doc"),
                       .has_filter = arguments_have(arguments, "--filter"),
                       .request = request,
                       .sink = sink,
                       .mark = frame_mark(arena, request->reporting),
                       .message.arena = arena,
                       .speaker.arena = arena,
                       .explanation.arena = arena};
    return reader;
}

const OutputReader deno_report_reader = {open_reader, on_line, close_reader};
