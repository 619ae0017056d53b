#include "cli/progress.h"

#include "base/display.h"
#include "cli/totals.h"

enum { BAR_WIDTH = 20, NARROWEST_WITH_BAR = 70, SPINNER_STEP_MS = 80, SLOW_TEST_MS = 1000 };

static const char *const SPINNER[] = {"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};

typedef struct {
    Page *page;
    Arena *scratch;
    size_t room; // cells left on the line
} Row;

static void add(Row *row, Style style, Str text) {
    row->room -= page_add_within(row->page, style, text, row->room);
}

static Str seconds(Arena *out, double milliseconds) {
    unsigned whole = (unsigned)(milliseconds / 1000);
    return whole < 60 ? str_format(out, "  %us", whole)
                      : str_format(out, "  %um %02us", whole / 60, whole % 60);
}

static void add_status(Row row, const Progress *progress) {
    size_t done = totals_count(&progress->totals);
    size_t total = progress->expected > done ? progress->expected : done;
    size_t step = (size_t)(progress->elapsed_ms / SPINNER_STEP_MS) % COUNT_OF(SPINNER);
    bool has_bar = row.room >= NARROWEST_WITH_BAR;
    add(&row, STYLE_CYAN, str_format(row.scratch, "%s ", SPINNER[step]));
    if (progress->is_stopping) {
        add(&row, STYLE_YELLOW, S("Stopping. Press Ctrl-C again to stop at once."));
        return;
    }
    if (has_bar) {
        size_t filled = total > 0 ? done * BAR_WIDTH / total : 0;
        bool has_failed = totals_verdict(&progress->totals) == STATUS_FAILED;
        add(&row, has_failed ? STYLE_RED : STYLE_GREEN, str_repeat(row.scratch, S("━"), filled));
        add(&row, STYLE_DIM, str_repeat(row.scratch, S("─"), BAR_WIDTH - filled));
        add(&row, STYLE_PLAIN, S(" "));
    }
    add(&row, STYLE_BOLD, str_format(row.scratch, "%zu/%zu", done, total));
    add(&row, STYLE_DIM, seconds(row.scratch, progress->elapsed_ms));
    if (row.room <= 2) return;
    add(&row, STYLE_PLAIN, S("  "));
    (void)totals_add(row.page, &progress->totals, row.room);
}

static void add_running(Row row, RunningTest test) {
    Str time = test.elapsed_ms >= SLOW_TEST_MS ? seconds(row.scratch, test.elapsed_ms) : S("");
    size_t reserved = time.len < row.room ? time.len : 0;
    row.room -= reserved;
    // The title says more than the path, and a path's end more than its start.
    size_t label_width = display_width(display_head(test.label, row.room)) + strlen("  . > ");
    size_t spare = label_width < row.room ? row.room - label_width : 0;
    Str file = display_tail(test.file, spare > row.room / 3 ? spare : row.room / 3);
    add(&row, STYLE_DIM, file.len < test.file.len ? S("  …") : S("  "));
    add(&row, STYLE_DIM, file);
    add(&row, STYLE_DIM, S(" › "));
    add(&row, STYLE_PLAIN, test.label);
    row.room += reserved;
    add(&row, STYLE_YELLOW, time);
}

// Rows are reached by wrapping, so that they form one line with the cursor at its start: whether
// and however a terminal reflows on a resize, the cursor stays there. Wrapping is then turned off,
// in case the terminal draws some character wider than it is thought to be.
static void start_row(Page *page) {
    strbuf_add(&page->text, S("\x1b[?7h\x1b[9999C  \r\x1b[?7l"));
}

void progress_draw(Page *page, Arena *scratch, const Progress *progress, TerminalSize size) {
    // Lines that scrolled off the top could not be erased.
    if (size.rows < 3) return;
    size_t tests =
        size_min(progress->running_count, size_min(size.rows / 2 - 1, PROGRESS_MOST_TESTS));
    Row row = {.page = page, .scratch = scratch, .room = size.columns - 1};

    start_row(page);
    add_status(row, progress);
    for (size_t i = 0; i < tests; i++) {
        start_row(page);
        add_running(row, progress->running[i]);
    }
    strbuf_format(&page->text, "\x1b[?7h\r\x1b[%zuA", tests + 1);
}

void progress_erase(Page *page) {
    // Erasing from the screen's first cell makes some terminals copy it to their history.
    strbuf_add(&page->text, S("\r\x1b[2K\x1b[C\x1b[J\r"));
}
