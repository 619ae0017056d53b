#include "cli/totals.h"

#include "run/names.h"

#include <stdio.h>

enum { SEPARATOR_WIDTH = 3 };

static const struct {
    const char *mark;
    Style style;
} LOOKS[STATUS_COUNT] = {
    [STATUS_PASSED] = {"✓", STYLE_GREEN},     [STATUS_FAILED] = {"✗", STYLE_BOLD_RED},
    [STATUS_ERRORED] = {"!", STYLE_BOLD_RED}, [STATUS_SKIPPED] = {"○", STYLE_YELLOW},
    [STATUS_TODO] = {"○", STYLE_MAGENTA},     [STATUS_CANCELLED] = {"-", STYLE_YELLOW},
};

static const TestStatus BY_WEIGHT[STATUS_COUNT] = {STATUS_FAILED, STATUS_ERRORED, STATUS_CANCELLED,
                                                   STATUS_PASSED, STATUS_SKIPPED, STATUS_TODO};

Str status_mark(TestStatus status) {
    return str_from(LOOKS[status].mark);
}

Style status_style(TestStatus status) {
    return LOOKS[status].style;
}

size_t totals_count(const RunTotals *totals) {
    size_t total = 0;
    for (size_t i = 0; i < STATUS_COUNT; i++) total += totals->by_status[i];
    return total;
}

TestStatus totals_verdict(const RunTotals *totals) {
    if (totals->errors > 0 || totals->by_status[STATUS_ERRORED] > 0) return STATUS_FAILED;
    for (size_t i = 0; i < STATUS_COUNT; i++) {
        if (totals->by_status[BY_WEIGHT[i]] > 0) return BY_WEIGHT[i];
    }
    return STATUS_SKIPPED;
}

static size_t add_part(Page *page, Style style, size_t count, const char *name, size_t used,
                       size_t width) {
    char text[64];
    size_t length = (size_t)snprintf(text, sizeof(text), "%zu %s", count, name);
    size_t needed = length + (used > 0 ? SEPARATOR_WIDTH : 0);
    if (count == 0 || needed > width - used) return 0;
    if (used > 0) page_add(page, STYLE_DIM, S(" · "));
    page_add(page, style, str_from(text));
    return needed;
}

size_t totals_add(Page *page, const RunTotals *totals, size_t width) {
    size_t used = 0;
    for (size_t i = 0; i < STATUS_COUNT; i++) {
        TestStatus status = BY_WEIGHT[i];
        used += add_part(page, status_style(status), totals->by_status[status], status_name(status),
                         used, width);
    }
    size_t count = totals->errors - totals->setup_errors;
    const char *errors = count == 1 ? "error outside of tests" : "errors outside of tests";
    used += add_part(page, STYLE_BOLD_RED, count, errors, used, width);
    used += add_part(page, STYLE_YELLOW, totals->flaky, "flaky", used, width);
    return used + add_part(page, STYLE_CYAN, totals->cached, "cached", used, width);
}
