#include "cli/run_view.h"

#include "base/display.h"
#include "base/path.h"
#include "cli/failure_report.h"
#include "cli/failure_view.h"
#include "cli/file_queue.h"
#include "cli/progress.h"
#include "cli/test_line.h"
#include "cli/totals.h"
#include "run/names.h"

enum {
    SMALL_RUN_TESTS = 50,
    SMALL_RUN_FILES = 10,
    SMALL_FILE_TESTS = 300,
    MOST_FAILURES_UNDER_A_FILE = 5,
    LONG_TEST_MS = 60000,
};

typedef struct {
    FileState *file;
    Str id;
    Str label;
    double started_at;
    Capture output;
    bool has_ended;
    bool has_failed;
    bool was_called_long;
} TestState;

struct RunView {
    Cli *cli;
    Arena *arena;
    Arena scratch;
    FileQueue queue;
    bool has_bailed;
    size_t file_count;
    Page page; // finished lines that wait for the next tick
    Page appendix;
    bool has_cut;
    bool is_progress_drawn;
    Progress progress;
    Map files;
    Map tests;
    Array(TestState *) running;
    Array(Capture *) captures;
    FailureReport failures;
    StrList setup_errors; // these go to standard error
};

RunView *run_view_new(Cli *cli, size_t tests, size_t files, const Rerun *rerun, Amount amount) {
    bool is_small = files == 1 ? tests <= SMALL_FILE_TESTS
                               : tests <= SMALL_RUN_TESTS && files <= SMALL_RUN_FILES;
    RunView *view =
        arena_copy(cli->arena, (RunView){.cli = cli,
                                         .arena = cli->arena,
                                         .page = page_like(cli->arena, &cli->out.page),
                                         .progress = {.expected = tests},
                                         .failures = {.arena = cli->arena, .rerun = rerun}});
    view->queue =
        (FileQueue){view->arena, &view->scratch, &view->page,
                    .shows_tests = amount == AMOUNT_ALL || (is_small && amount == AMOUNT_USUAL),
                    .is_quiet = amount == AMOUNT_QUIET};
    view->page.shows_all = amount == AMOUNT_ALL;
    view->page.has_cut = &view->has_cut;
    return view;
}

void run_view_delete(RunView *view) {
    for (size_t i = 0; i < view->captures.count; i++) capture_free(view->captures.items[i]);
    arena_free(&view->scratch);
}

// The empty path stands for the run itself.
static FileState *file_of(RunView *view, Str path) {
    FileState *file = map_get(&view->files, path);
    if (file) return file;
    file = map_add(view->arena, &view->files, path, sizeof(FileState));
    file->path = str_copy(view->arena, path);
    file->name = path.len > 0 ? path_relative(view->arena, view->cli->cwd, file->path) : S("");
    file->lines = page_like(view->arena, &view->page);
    file->output.keeps_all = view->page.shows_all;
    array_push(view->arena, &view->captures, &file->output);
    view->file_count += path.len > 0;
    return file;
}

static TestState *test_of(RunView *view, const Event *event) {
    Str key = str_concat(&view->scratch, event->project, event->id);
    TestState *test = map_get(&view->tests, key);
    if (!test) {
        test = map_add(view->arena, &view->tests, key, sizeof(TestState));
        test->id = str_copy(view->arena, event->id);
        test->file = file_of(view, event->path);
        test->output.keeps_all = view->page.shows_all;
        array_push(view->arena, &view->captures, &test->output);
    }
    if (test->label.len == 0)
        test->label = str_copy(view->arena, test_label(&view->scratch, &view->page, event));
    return test;
}

static void stop_running(RunView *view, const TestState *test) {
    size_t kept = 0;
    for (size_t i = 0; i < view->running.count; i++) {
        if (view->running.items[i] != test) view->running.items[kept++] = view->running.items[i];
    }
    view->running.count = kept;
}

static void on_started(RunView *view, const Event *event, double now) {
    TestState *test = test_of(view, event);
    stop_running(view, test); // a retry starts it again
    test->started_at = now;
    test->has_ended = false;
    array_push(view->arena, &view->running, test);
}

static void on_output(RunView *view, const Event *event) {
    TestState *test = event->id.len > 0 ? test_of(view, event) : NULL;
    if (test && (!test->has_ended || test->has_failed)) {
        capture_add(&test->output, event->text);
        return;
    }
    FileState *file = test ? test->file : file_of(view, event->path);
    capture_add(&file->output, event->text);
    file_queue_add(&view->queue, file);
}

static void on_result(RunView *view, const Event *event) {
    TestState *test = test_of(view, event);
    FileState *file = test->file = file_of(view, event->path);
    stop_running(view, test);
    // The summary counts the tests that a set-up error stopped; a line for each would bury it.
    if (event->failures.count > 0 &&
        strlist_contains(view->setup_errors, event->failures.items[0].message))
        return;
    file_queue_add(&view->queue, file);
    test->has_ended = true;
    if (!event->is_cached) file->duration_ms += event->duration_ms;
    file->totals.cached += event->is_cached;
    size_t place = ++file->totals.by_status[event->status];
    bool is_named = event->status == STATUS_FAILED && place <= MOST_FAILURES_UNDER_A_FILE;
    if (event->runs > 1 && event->failed_runs > 0)
        test->label = str_format(view->arena, "%.*s [failed in %u of %u runs]",
                                 STR_ARG(test->label), event->failed_runs, event->runs);
    if (view->queue.shows_tests ||
        (!view->queue.is_quiet && (is_named || event->is_flaky || event->was_running)))
        test_line_add(&file->lines, &view->scratch, test->label, event);
    bool is_explained =
        event->is_from_subtests && file->has_failed && capture_is_empty(&test->output);
    if (status_is_failure(event->status) && !is_explained) {
        test->has_failed = file->has_failed = true;
        FailedTest failed = {
            {file->path, event->line, 0}, test->id, test->label, &test->output, &file->output};
        failure_report_add(&view->failures, &view->scratch, &view->page, event, failed);
    } else if (!test->has_failed) {
        if ((event->is_flaky && !view->queue.is_quiet) || view->page.shows_all)
            attachments_view_add(&file->lines, &view->scratch, view->cli->host, event->attachments,
                                 4);
        if (view->queue.shows_tests) capture_show(&test->output, &file->lines, &view->scratch, 4);
        capture_free(&test->output);
    }
}

static void on_error(RunView *view, const Event *event) {
    if (event->is_setup_error) {
        if (!strlist_contains(view->setup_errors, event->text))
            array_push(view->arena, &view->setup_errors, str_copy(view->arena, event->text));
        return;
    }
    FileState *file = file_of(view, event->path);
    file->has_failed = true;
    if (file->path.len > 0) {
        file->totals.errors++;
        if (view->queue.shows_tests)
            page_add_lines(&file->lines, STYLE_RED, S("  ✗ an error outside of tests"), 0);
        file_queue_add(&view->queue, file);
    }
    FailedTest failed = {.where = {.path = file->path},
                         .label = test_label(view->arena, &view->page, event),
                         .file_output = &file->output};
    failure_report_add(&view->failures, &view->scratch, &view->page, event, failed);
}

static void add_note(RunView *view, Str path, Str text) {
    size_t start = view->page.text.len;
    page_add_note(&view->page, &view->scratch, (Error){.message = text, .where = {.path = path}});
    quiet_limit_remark(view->cli, &view->page, start);
    view->queue.has_shown_lines |= !view->queue.is_quiet;
}

// Without a progress display, nothing else would tell which test hangs.
static void note_long_tests(RunView *view, double now) {
    for (size_t i = 0; i < view->running.count; i++) {
        TestState *test = view->running.items[i];
        if (test->was_called_long || now - test->started_at < LONG_TEST_MS) continue;
        test->was_called_long = true;
        add_note(view, test->file->path,
                 str_format(&view->scratch,
                            "\"%.*s\" has run for a minute. --timeout SECONDS would end it.",
                            STR_ARG(test->label)));
    }
}

static void show_summary(RunView *view, const Event *event) {
    Page *page = &view->page;
    TestStatus verdict = totals_verdict(&event->totals);
    bool has_passed = verdict == STATUS_PASSED;
    if (view->has_bailed)
        page_add(page, STYLE_BOLD_RED, S("Stopped by --bail:"));
    else if (view->progress.is_stopping)
        page_add(page, STYLE_BOLD_YELLOW, S("Interrupted:"));
    else
        page_add(page, has_passed ? STYLE_BOLD_GREEN : status_style(verdict), status_mark(verdict));
    page_spaces(page, 1);
    if (totals_add(page, &event->totals, SIZE_MAX) == 0)
        page_add(page, STYLE_PLAIN, S("no test ended"));
    page_add(page, STYLE_DIM, S("  ("));
    page_add_count(page, STYLE_DIM, view->file_count, "file");
    if (event->duration_ms > 0) {
        page_add(page, STYLE_DIM, S(", "));
        page_add_duration(page, event->duration_ms);
    }
    page_add_lines(page, STYLE_DIM, S(")"), 0);
}

static void draw_progress(RunView *view, double now) {
    Progress *progress = &view->progress;
    progress->elapsed_ms = now;
    progress->running_count = view->running.count;
    for (size_t i = 0; i < view->running.count && i < PROGRESS_MOST_TESTS; i++) {
        const TestState *test = view->running.items[i];
        progress->running[i] = (RunningTest){test->file->name, test->label, now - test->started_at};
    }
    TerminalSize size = terminal_size(STREAM_OUT);
    view->page.width = size.columns;
    progress_draw(&view->cli->out.page, &view->scratch, progress, size);
}

static void write_out(RunView *view, bool with_progress, double now) {
    Output *out = &view->cli->out;
    if (view->is_progress_drawn) progress_erase(&out->page);
    strbuf_add(&out->page.text, strbuf_str(&view->page.text));
    view->page.text.len = 0;
    if (with_progress) draw_progress(view, now);
    view->is_progress_drawn = with_progress;
    output_flush(out);
    arena_reset(&view->scratch);
}

static void on_end(RunView *view, const Event *event) {
    file_queue_show(&view->queue, true);
    if (view->queue.has_shown_lines) page_end_line(&view->page);
    failure_report_show(&view->failures, &view->page, &view->scratch, view->queue.is_quiet);
    if (view->has_cut) {
        page_add_lines(&view->page, STYLE_DIM,
                       view->queue.is_quiet
                           ? S("Some text is cut; `jtr report FILE:LINE` shows all of one failure.")
                           : S("Some text is cut; --verbose shows all of it."),
                       0);
        page_end_line(&view->page);
    }
    if (view->queue.is_quiet) quiet_cut(&view->appendix, 0, QUIET_APPENDIX);
    strbuf_add(&view->page.text, strbuf_str(&view->appendix.text));
    if (view->appendix.text.len > 0) page_end_line(&view->page);
    write_out(view, false, 0);
    for (size_t i = 0; i < view->setup_errors.count; i++) {
        Str message = display_without_controls(&view->scratch, view->setup_errors.items[i]);
        cli_print_error(view->cli, (Error){.message = message});
    }
    bool has_only_setup_errors = event->totals.errors > 0 && totals_count(&event->totals) == 0 &&
                                 view->failures.groups.count == 0;
    if (!has_only_setup_errors) show_summary(view, event);
}

void run_view_event(RunView *view, const Event *event, double now) {
    switch (event->kind) {
    case EVENT_STARTED: on_started(view, event, now); break;
    case EVENT_OUTPUT: on_output(view, event); break;
    case EVENT_RESULT: on_result(view, event); break;
    case EVENT_ERROR: on_error(view, event); break;
    case EVENT_COLD:
        if (!view->queue.is_quiet) page_add_lines(&view->page, STYLE_DIM, event->text, 0);
        break;
    case EVENT_NOTICE: add_note(view, event->path, event->text); break;
    case EVENT_ATTEMPT: stop_running(view, test_of(view, event)); break;
    case EVENT_FILE_END: {
        FileState *file = file_of(view, event->path);
        file->has_ended = file->is_pending;
        break;
    }
    case EVENT_END: on_end(view, event); break;
    default: break;
    }
    view->progress.totals = event->totals;
    file_queue_show(&view->queue, false);
    if (event->kind == EVENT_END || !view->cli->out.can_redraw) write_out(view, false, now);
    arena_reset(&view->scratch);
}

void run_view_print(RunView *view, Str text) {
    strbuf_add(&view->page.text, text);
    write_out(view, false, 0);
}

void run_view_tick(RunView *view, double now) {
    if (!view->cli->out.can_redraw) note_long_tests(view, now);
    write_out(view, view->cli->out.can_redraw, now);
}

Page *run_view_page(RunView *view) {
    return &view->page;
}

Page *run_view_appendix(RunView *view) {
    if (!view->appendix.text.arena) view->appendix = page_like(view->arena, &view->page);
    return &view->appendix;
}

void run_view_set_stopping(RunView *view, bool has_bailed) {
    view->has_bailed = has_bailed;
    view->progress.is_stopping = true;
}
