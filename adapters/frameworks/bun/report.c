#include "frameworks/bun/report.h"

#include "base/display.h"
#include "base/regex.h"
#include "frameworks/bun/errors.h"
#include "frameworks/bun/lookalikes.h"
#include "frameworks/bun/tracker.h"
#include "frameworks/common/frame.h"

enum { TAIL_BYTES = 8 << 10, LONGEST_ENDING = 64 << 20, MOST_HELD_BYTES = 64 << 20 };

// The first line of what Bun prints after the last test, and the line that shows it to be whole.
#define ENDING                                                                                     \
    "^(\\d+ tests (skipped|todo|failed):| ?\\d+ pass| ?--seed=\\d+|-+\\|-+\\|-+\\|-+)$|" SUMMARY
#define SUMMARY                                                                                    \
    "^Ran \\d+ tests? across \\d+ files?\\.|^error: regex .* matched 0 tests\\. Searched "
#define NO_FILES                                                                                   \
    "^(No tests found!|The following filters did not match any test files|Test filter .* had no "  \
    "matches)"
#define COVERAGE_ROW "^-+\\|[-|]+$|^File +\\| % Funcs |\\| +\\d+\\.\\d\\d \\| +\\d+\\.\\d\\d \\|"

typedef struct {
    Tracker tracker;
    Str mark;
    unsigned depth;    // how many texts of the tests' own are open
    bool is_early;     // they are from a hook before a test
    StrBuf name;       // a verdict so far, whose name has further lines
    StrBuf gap;        // blank lines and a last one, which may be the heading of a file
    StrBuf fault;      // an error outside any test
    unsigned rules;    // how many of the two rules around that error are to come
    StrBuf ending;     // from a line that may begin Bun's summary. A child's can look the same.
    bool is_rereading; // that text was not the summary
    StrBuf tail;
    Str exit;         // the report of a call of process.exit
    StrList left_out; // the files that the preload has emptied
    Lookalikes held;
    unsigned held_depth; // as `depth`, after the held lines
} Reader;

static void add_line(Reader *reader, StrBuf *buffer, Str line) {
    buffer->arena = reader->tracker.arena;
    strbuf_add(buffer, line);
    strbuf_add_byte(buffer, '\n');
}

static Str take(Reader *reader, StrBuf *buffer) {
    Str text = buffer->len ? str_copy(&reader->tracker.scratch, strbuf_str(buffer)) : S("");
    buffer->len = 0;
    return text;
}

static bool matches(Reader *reader, const char *pattern, Str text) {
    const Regex *regex = regex_compile(&reader->tracker.scratch, str_from(pattern), S("m")).regex;
    return regex_test(regex, text) == REGEX_MATCH;
}

static void add_to_tail(Reader *reader, Str line) {
    StrBuf *tail = &reader->tail;
    if (tail->len > (size_t)2 * TAIL_BYTES) {
        Str kept = str_skip(strbuf_str(tail), tail->len - TAIL_BYTES);
        (void)str_cut(&kept, '\n');
        memmove(tail->ptr, kept.ptr, kept.len);
        tail->len = kept.len;
    }
    add_line(reader, tail, str_slice(line, 0, TAIL_BYTES));
}

static void pass_on(Reader *reader, Str text) {
    if (text.len == 0) return;
    tracker_add_unmarked(&reader->tracker, text,
                         display_without_colours(&reader->tracker.scratch, text));
}

static void release_gap(Reader *reader) {
    for (Str gap = take(reader, &reader->gap); gap.len > 0;)
        pass_on(reader, str_concat(&reader->tracker.scratch, str_cut(&gap, '\n'), S("\n")));
}

static void reread_ending(Reader *reader);

static bool is_hook(Verdict verdict) {
    return verdict.kind == VERDICT_FAIL &&
           (str_eq(verdict.name, UNNAMED) || str_ends_with(verdict.name, S(" > (unnamed)")));
}

// Returns whether the text was about a declared test.
static bool read_verdict(Reader *reader, Str text) {
    Tracker *tracker = &reader->tracker;
    for (Verdict verdict = verdict_find(text, 0); verdict.kind;
         verdict = verdict_find(text, verdict.before.len + 1)) {
        NameMatch match = declarations_match(&tracker->declared, verdict);
        if (!match.test && !match.goes_on) continue;
        // After the tests, Bun lists the skipped and the failed ones again.
        if (reader->ending.len && tracker->running.count == 0) return false;
        if (match.goes_on) {
            add_line(reader, &reader->name, text);
            return true;
        }
        if (match.test->body == BODY_UNSEEN && is_hook(verdict)) return false;
        reread_ending(reader);
        release_gap(reader);
        pass_on(reader, verdict.before);
        tracker_judge(tracker, match.test, verdict);
        return true;
    }
    return false;
}

// Many programs print the signs that Bun uses with colours, but few colour them as it does.
static bool is_childs_sign(Str text) {
    return !str_starts_with(text, S("(")) && !str_starts_with(text, S("\x1b[0m\x1b[3"));
}

// Bun may format a row otherwise than jtr has predicted. The report of another `bun test`, which
// the row could have started, would begin with a heading.
static bool read_mispredicted(Tracker *tracker, Verdict verdict) {
    Declared *row = tracker->running.items[0];
    if (tracker->running.count > 1 || !row->is_predicted || tracker->unclaimed.len ||
        verdict.before.len || verdict.kind == VERDICT_SKIP)
        return false;
    tracker_judge(tracker, row, verdict);
    return true;
}

// While a test runs, any other verdict is from a program that it has started.
static bool read_undeclared_verdict(Reader *reader, Str text, Str line) {
    Tracker *tracker = &reader->tracker;
    Verdict verdict = verdict_find(line, 0);
    if (!verdict.kind || reader->is_rereading) return false;
    if (tracker->running.count > 0)
        return !is_childs_sign(text) && read_mispredicted(tracker, verdict);
    bool is_test = !is_hook(verdict);
    if (is_test && (verdict.before.len || !tracker->file.len || is_childs_sign(text))) return false;
    release_gap(reader);
    pass_on(reader, verdict.before);
    if (is_test)
        tracker_judge(tracker, declarations_guess(&tracker->declared, verdict.name), verdict);
    else
        tracker_fail_hook(tracker, verdict);
    return true;
}

static bool is_inspected(const Reader *reader) {
    return reader->tracker.request->debug.is_on || reader->tracker.request->coverage;
}

// Returns whether the line is Bun's greeting, its inspector's, or meant for GitHub.
static bool read_noise(Reader *reader, Str line) {
    static const char *const github[] = {"::error ", "::group::", "::endgroup::", NULL};
    static const char *const inspector[] = {"--------------------- Bun Inspector ",
                                            "Listening:",
                                            "Listening on unix",
                                            "Listening on ws+unix",
                                            "Inspect in browser:",
                                            "  https://debug.bun.sh/#",
                                            "  ws://127.0.0.1:",
                                            NULL};
    Tracker *tracker = &reader->tracker;
    if (str_starts_with_any(line, github)) return true;
    if (tracker->begun.count == 0 && str_starts_with(line, S("bun test v"))) return true;
    if (!is_inspected(reader) || !str_starts_with_any(line, inspector)) return false;
    if (tracker->request->debug.is_on && !tracker->begun.count &&
        str_starts_with(line, S("  ws:"))) {
        JsonWriter json = frame_open(&tracker->scratch, "debugger", S(""));
        json_write_string(&json, "url", str_trim(line));
        frame_send(tracker->sink, json);
    }
    return true;
}

// Returns whether the line belongs to an error outside any test.
static bool read_fault(Reader *reader, Str line) {
    if (reader->rules == 0) {
        if (!str_is(line, "# Unhandled error between tests") || reader->is_rereading) return false;
        reader->rules = 2;
        reader->gap.len = 0;
    } else if (!str_is(line, "-------------------------------")) {
        add_line(reader, &reader->fault, line);
    } else if (--reader->rules == 0) {
        tracker_add_fault(&reader->tracker, take(reader, &reader->fault));
    }
    return true;
}

static bool may_be_heading(Str line) {
    return str_ends_with(line, S(":")) ||
           (str_ends_with(line, S(")")) && str_contains(line, S(": (run #")));
}

// `line` is `text` without colours.
static void read_report(Reader *reader, Str text, Str line) {
    Tracker *tracker = &reader->tracker;
    if (tracker_take_note(tracker, line)) return;
    if (reader->name.len) {
        Str lines = str_concat(&tracker->scratch, take(reader, &reader->name), line);
        if (read_verdict(reader, lines)) return;
        pass_on(reader, str_slice(lines, 0, lines.len - line.len));
    }
    if ((!reader->rules && read_verdict(reader, line)) || read_noise(reader, line)) return;
    if (!reader->is_rereading) add_to_tail(reader, line);
    if (!reader->ending.len && read_fault(reader, line)) return;
    if (reader->ending.len ||
        (!reader->is_rereading && regex_test(reader->held.ending, line) == REGEX_MATCH)) {
        add_line(reader, &reader->ending, text);
        if (reader->ending.len > LONGEST_ENDING) reread_ending(reader);
    } else if (!read_undeclared_verdict(reader, text, line)) {
        bool is_gap = tracker->running.count == 0 && (line.len == 0 || may_be_heading(line));
        // Before the first file begins, its heading may be followed by an error of Bun's own.
        if (!is_gap && !tracker->begun.count && printed_error_may_begin(line)) reader->gap.len = 0;
        if (!is_gap || str_trim(strbuf_str(&reader->gap)).len) release_gap(reader);
        if (is_gap)
            add_line(reader, &reader->gap, line.len ? text : line);
        else
            pass_on(reader, str_concat(&tracker->scratch, text, S("\n")));
    }
}

static void reread_ending(Reader *reader) {
    Str text = take(reader, &reader->ending);
    if (text.len == 0) return;
    reader->is_rereading = true;
    while (text.len > 0) {
        Str line = str_cut(&text, '\n');
        read_report(reader, line, display_without_colours(&reader->tracker.scratch, line));
    }
    reader->is_rereading = false;
}

static void obey(Reader *reader, char letter, Str payload) {
    Tracker *tracker = &reader->tracker;
    const Json *json = byte_is_one_of(letter, "FLD")
                           ? json_parse(&tracker->scratch, payload, JSON_STRICT).root
                           : NULL;
    Declared *test =
        byte_is_one_of(letter, "SYN") ? declarations_at(&tracker->declared, payload) : NULL;
    if (letter == 'F') tracker_begin_file(tracker, json_string(json));
    if (letter == 'L') {
        tracker_begin_file(tracker, S(""));
        array_push(tracker->arena, &reader->left_out, str_copy(tracker->arena, json_string(json)));
    }
    if (letter == 'D') tracker_declare(tracker, json);
    if (test && letter == 'S') tracker_start(tracker, test);
    if (test && letter != 'S') test->body = letter == 'Y' ? BODY_SUCCEEDED : BODY_FAILED;
    if (letter == 'O' || letter == 'E') {
        reader->depth++;
        reader->is_early = letter == 'E';
    }
    if (letter == 'C' && reader->depth > 0) reader->depth--;
    if (letter == 'X') reader->exit = str_copy(tracker->arena, payload);
    if (letter == 'U')
        tracker->sink.answer(tracker->sink.context, S("outcomes.json"), tracker_outcomes(tracker));
}

// `before` is what has been printed on the signal's line.
static void read_signal(Reader *reader, Str before, Str signal) {
    Tracker *tracker = &reader->tracker;
    char letter = signal.len ? signal.ptr[0] : '\0';
    (void)tracker_take_note(tracker, S(""));
    // These two may follow the summary.
    if (letter != 'U' && letter != 'X') reread_ending(reader);
    if (letter == 'F' || letter == 'L' ||
        (letter == 'D' && str_contains(strbuf_str(&reader->gap), S(": (run #"))))
        reader->gap.len = 0;
    if (!reader->ending.len) release_gap(reader);
    // In a console group a signal is indented.
    if (str_trim(before).len == 0) before.len = 0;
    if (reader->depth > 0)
        tracker_add_output(tracker, before, reader->is_early);
    else
        pass_on(reader, before);
    obey(reader, letter, str_skip(signal, 1));
}

static void read_foreign(Reader *reader, Str line) {
    (void)tracker_take_note(&reader->tracker, S(""));
    reread_ending(reader);
    release_gap(reader);
    pass_on(reader, str_concat(&reader->tracker.scratch, line, S("\n")));
}

static void read_line(Reader *reader, Str line, bool is_foreign) {
    Arena *scratch = &reader->tracker.scratch;
    size_t mark = str_find(line, reader->mark, 0);
    if (mark != STR_NOT_FOUND)
        read_signal(reader, str_slice(line, 0, mark), str_skip(line, mark + reader->mark.len));
    else if (reader->depth > 0)
        tracker_add_output(&reader->tracker, str_concat(scratch, line, S("\n")), reader->is_early);
    else if (is_foreign && !reader->rules)
        read_foreign(reader, line);
    else
        read_report(reader, line, display_without_colours(scratch, line));
    arena_reset(scratch);
}

static void release_held(Reader *reader, bool is_last) {
    Lookalikes *held = &reader->held;
    if (held->lines.count == 0) return;
    lookalikes_mark(held, is_last);
    for (size_t i = 0; i < held->lines.count; i++)
        read_line(reader, held->lines.items[i].text, held->lines.items[i].is_foreign);
    lookalikes_clear(held);
}

// Whether the signal shows that no test before it has more to print.
static bool ends_holding(const Reader *reader, char letter) {
    if (byte_is_one_of(letter, "FLDUX")) return true;
    const RunnerRequest *request = reader->tracker.request;
    // Under a debugger, what is printed must show before the next stop.
    if (request->debug.is_on && letter == 'C') return true;
    // A later test's own verdict is worth the wait, but meanwhile the running one seems to go on.
    bool awaits_file_end = reader->held.names_later_test && reader->tracker.running.count > 0 &&
                           !request->has_timeout && !request->debug.is_on;
    return byte_is_one_of(letter, "SH") && !awaits_file_end;
}

static void on_line(void *state, Str line, bool is_stderr) {
    (void)is_stderr;
    Reader *reader = state;
    size_t mark = str_find(line, reader->mark, 0);
    Str signal = mark == STR_NOT_FOUND ? S("") : str_skip(line, mark + reader->mark.len);
    char letter = signal.len ? signal.ptr[0] : '\0';
    if (letter == 'O' || letter == 'E') reader->held_depth++;
    if (letter == 'C' && reader->held_depth > 0) reader->held_depth--;
    if ((letter && ends_holding(reader, letter)) || reader->held.arena.used > MOST_HELD_BYTES)
        release_held(reader, letter == 'U' || letter == 'X');
    bool may_be_report = !letter && reader->held_depth == 0 && reader->tracker.begun.count > 0;
    Str plain = may_be_report ? display_without_colours(&reader->tracker.scratch, line) : S("");
    if (!lookalikes_hold(&reader->held, line, plain)) read_line(reader, line, false);
    arena_reset(&reader->tracker.scratch);
}

static void send_message(Reader *reader, const char *type, Str path, Str error) {
    JsonWriter json = frame_open(&reader->tracker.scratch, type, path);
    if (error.len) json_write_raw(&json, "error", error);
    frame_send(reader->tracker.sink, json);
}

static void send_found(Reader *reader) {
    JsonWriter json = frame_open(&reader->tracker.scratch, "found", S(""));
    json_write_strings(&json, "files", reader->left_out);
    frame_send(reader->tracker.sink, json);
}

// The project's own config can ask for a table of coverage.
static bool show_coverage(Reader *reader, Str ending) {
    Tracker *tracker = &reader->tracker;
    const Regex *row = regex_compile(&tracker->scratch, S(COVERAGE_ROW), S("")).regex;
    StrBuf table = {.arena = &tracker->scratch};
    while (ending.len > 0) {
        Str line = str_cut(&ending, '\n');
        if (regex_test(row, line) == REGEX_MATCH) strbuf_format(&table, "%.*s\n", STR_ARG(line));
    }
    if (table.len == 0) return false;
    JsonWriter json = frame_open(&tracker->scratch, "output", S(""));
    json_write_string(&json, "text", strbuf_str(&table));
    frame_send(tracker->sink, json);
    return true;
}

static void end_run(Reader *reader, Str ending, int64_t exit_code) {
    Tracker *tracker = &reader->tracker;
    if (tracker->request->only_searches) send_found(reader);
    bool has_bailed = str_contains(ending, S("\nBailed out after "));
    tracker_end_file(tracker, !has_bailed);
    StrList files = tracker->request->files;
    for (size_t i = 0; has_bailed && i < files.count; i++) {
        if (!map_get(&tracker->begun, files.items[i]))
            send_message(reader, "fileEnd", files.items[i], S(""));
    }
    // Bun gives no reason for this failure.
    if (show_coverage(reader, ending) && exit_code == 1 && !tracker->has_failure)
        send_message(
            reader, "error", S(""),
            S("{\"message\":\"Coverage does not meet coverageThreshold in bunfig.toml.\"}"));
    send_message(reader, "end", S(""), S(""));
}

static Str close_reader(void *state, int64_t exit_code) {
    Reader *reader = state;
    Tracker *tracker = &reader->tracker;
    release_held(reader, true);
    arena_free(&reader->held.arena);
    (void)tracker_take_note(tracker, S(""));
    Str ending = display_without_colours(tracker->arena, strbuf_str(&reader->ending));
    Str tail = str_trim(strbuf_str(&reader->tail));
    bool has_summary = matches(reader, SUMMARY, ending);
    if (tracker->begun.count > 0) tracker_release_text(tracker);
    if (has_summary) {
        end_run(reader, ending, exit_code);
    } else if (reader->exit.len) {
        send_message(reader, "error", tracker->file, reader->exit);
    } else if (tracker->begun.count == 0 && matches(reader, NO_FILES, tail)) {
        send_found(reader);
    }
    if (tracker->request->debug.is_on && tracker->begun.count == 0 &&
        str_contains(tail, S("EADDRINUSE")))
        tail = str_format(tracker->arena, "Port %u is in use. Choose another with --port.",
                          tracker->request->debug.port);
    tracker_free(tracker);
    return tail;
}

static void *open_reader(Arena *arena, const RunnerRequest *request, FrameSink sink) {
    Reader *reader = arena_new(arena, Reader);
    *reader = (Reader){.tracker = {.arena = arena, .request = request, .sink = sink},
                       .mark = frame_mark(arena, request->reporting),
                       .held = {.declared = &reader->tracker.declared,
                                .ending = regex_compile(arena, S(ENDING), S("")).regex,
                                .summary = regex_compile(arena, S(SUMMARY), S("")).regex}};
    return reader;
}

const OutputReader bun_report_reader = {open_reader, on_line, close_reader};
