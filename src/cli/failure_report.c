#include "cli/failure_report.h"

#include "cli/failure_view.h"
#include "cli/quiet.h"

enum { MOST_NAMES = 8, MOST_FAILURES_OF_A_TEST = 10, WIDEST_RULE = 80 };

typedef Array(FailedTest) FailedTestList;

struct FailureGroup {
    Str text; // as it is shown
    FailedTestList tests;
    FailedTestList errors;
};

static Str render(const FailureReport *report, Arena *scratch, const Page *model,
                  const Event *event) {
    Page page = page_like(scratch, model);
    const Host *host = report->rerun->host;
    FailureList failures = event->failures;
    Failure only = failures.count > 0 ? failures.items[0] : (Failure){0};
    if (event->kind == EVENT_ERROR || failures.count == 0) {
        if (event->text.len > 0) only.message = event->text;
        failures = (FailureList){&only, 1, 1};
    }
    size_t most = page_limit(&page, MOST_FAILURES_OF_A_TEST);
    for (size_t i = 0; i < failures.count && i < most; i++)
        failure_view_add(&page, scratch, host, &failures.items[i]);
    if (failures.count > most) {
        page_add_gap(&page, FAILURE_INDENT, failures.count - most, "more failure");
        page_end_line(&page);
    }
    attachments_view_add(&page, scratch, host, event->attachments, FAILURE_INDENT);
    if (event->attachments.count > 0) page_end_line(&page);
    return strbuf_str(&page.text);
}

// Two failures with the same words and no place, such as time-outs, need not have one cause.
static bool can_be_shared(const Event *event) {
    if (event->kind == EVENT_ERROR || event->status == STATUS_ERRORED) return true;
    return event->failures.count > 0 && event->failures.items[0].where.line > 0 &&
           !event->failures.items[0].has_values;
}

void failure_report_add(FailureReport *report, Arena *scratch, const Page *model,
                        const Event *event, FailedTest failed) {
    Str text = render(report, scratch, model, event);
    FailureGroup *group = can_be_shared(event) ? map_get(&report->by_text, text) : NULL;
    if (!group) {
        group = arena_new(report->arena, FailureGroup);
        group->text = str_copy(report->arena, text);
        map_put(report->arena, &report->by_text, group->text, group);
        array_push(report->arena, &report->groups, group);
    }
    FailedTestList *list = event->kind == EVENT_ERROR ? &group->errors : &group->tests;
    array_push(report->arena, list, failed);
}

static void show_name(Page *page, Arena *scratch, FailedTest failed) {
    page_add(page, STYLE_BOLD_RED, S("✗ "));
    page_add(page, STYLE_BOLD, failed.label);
    if (failed.where.path.len > 0) {
        page_spaces(page, failed.label.len > 0 ? 2 : 0);
        page_add_location(page, scratch, STYLE_CYAN, failed.where);
    } else if (failed.label.len == 0) {
        page_add(page, STYLE_BOLD, S("Error"));
    }
    page_end_line(page);
}

// Files that failed as a whole stand for their tests.
static FailedTestList named_ones(const FailureGroup *group) {
    bool has_files = group->errors.count > 0 && group->errors.items[0].where.path.len > 0;
    return has_files || group->tests.count == 0 ? group->errors : group->tests;
}

static void show_names(Page *page, Arena *scratch, const FailureGroup *group) {
    FailedTestList named = named_ones(group);
    bool names_tests = named.items == group->tests.items;
    size_t most = page_limit(page, MOST_NAMES);
    for (size_t i = 0; i < named.count && i < most; i++) show_name(page, scratch, named.items[i]);
    if (named.count > most) {
        page_note_cut(page);
        page_add(page, STYLE_DIM, S("  and "));
        page_add_count(page, STYLE_DIM, named.count - most,
                       names_tests ? "more test" : "more file");
        page_end_line(page);
    }
    if (!names_tests && group->tests.count > 0) {
        page_add(page, STYLE_DIM, S("  This error stopped "));
        page_add_count(page, STYLE_DIM, group->tests.count, "test");
        page_add_lines(page, STYLE_DIM, S("."), 0);
    }
    page_end_line(page);
}

typedef struct {
    Page *page;
    Arena *scratch;
    Arena *arena;
    Map shown; // the files whose own output has been shown
} OutputView;

static void show_output(OutputView *view, const Capture *output, Str heading, Str name) {
    if (!output || capture_is_empty(output)) return;
    page_spaces(view->page, FAILURE_INDENT);
    page_add(view->page, STYLE_DIM, heading);
    page_add(view->page, STYLE_DIM, name);
    page_end_line(view->page);
    capture_show(output, view->page, view->scratch, FAILURE_INDENT);
    page_end_line(view->page);
}

static void show_outputs(OutputView *view, FailedTestList failed_tests) {
    bool are_many = failed_tests.count > 1;
    for (size_t i = 0; i < failed_tests.count && i < page_limit(view->page, MOST_NAMES); i++) {
        FailedTest failed = failed_tests.items[i];
        show_output(view, failed.output, are_many ? S("Output of ") : S("Output"),
                    are_many ? failed.label : S(""));
        if (!map_add_key(view->arena, &view->shown, failed.where.path)) continue;
        show_output(view, failed.file_output, S("Output outside of tests"), S(""));
    }
}

static void show_rerun(const FailureReport *report, Page *page, Arena *scratch,
                       const FailureGroup *group) {
    FailedTestList named = named_ones(group);
    Str path = named.items[0].where.path;
    if (path.len == 0) return;
    for (size_t i = 1; i < named.count; i++) {
        if (!str_eq(path, named.items[i].where.path)) path = S("");
    }
    Str id = named.count == 1 ? named.items[0].id : S("");
    page_spaces(page, FAILURE_INDENT);
    page_add(page, STYLE_DIM, S("Run again: "));
    page_add_lines(page, STYLE_PLAIN, rerun_command(scratch, report->rerun, path, id), 0);
    page_end_line(page);
}

static void show_rule(Page *page, Arena *scratch, size_t number, size_t count) {
    Str label = str_format(scratch, " %zu of %zu ", number, count);
    size_t width = size_min(page->width, WIDEST_RULE);
    Str rest = str_repeat(scratch, S("─"), width - size_min(width, 2 + label.len));
    page_add_lines(page, STYLE_DIM, str_format(scratch, "──%s%s", label.ptr, rest.ptr), 0);
}

// The failures from this one on get their names alone, as far as there is room.
static void show_rest(const FailureReport *report, Page *page, Arena *scratch, size_t first) {
    size_t start = page->text.len;
    for (size_t i = first; i < report->groups.count && page->text.len < start + QUIET_NAMES; i++)
        show_name(page, scratch, named_ones(report->groups.items[i]).items[0]);
    quiet_cut(page, start, QUIET_NAMES);
    page_add_count(page, STYLE_DIM, report->groups.count - first, "more failure");
    page_add_lines(page, STYLE_DIM, S("; `jtr report --no-quiet` shows all."), 0);
    page_end_line(page);
}

void failure_report_show(const FailureReport *report, Page *page, Arena *scratch, bool is_quiet) {
    OutputView view = {.page = page, .scratch = scratch, .arena = report->arena};
    size_t first_byte = page->text.len;
    for (size_t i = 0; i < report->groups.count; i++) {
        const FailureGroup *group = report->groups.items[i];
        size_t start = page->text.len;
        if (!is_quiet) show_rule(page, scratch, i + 1, report->groups.count);
        show_names(page, scratch, group);
        strbuf_add(&page->text, group->text);
        show_outputs(&view, group->tests);
        show_outputs(&view, group->errors);
        show_rerun(report, page, scratch, group);
        arena_reset(scratch);
        if (is_quiet) quiet_cut(page, start, QUIET_ONE_FAILURE);
        if (!is_quiet || page->text.len <= first_byte + QUIET_FAILURES) continue;
        page->text.len = start;
        show_rest(report, page, scratch, i);
        return;
    }
}
