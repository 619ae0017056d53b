#include "cli/coverage_view.h"

#include "base/display.h"
#include "base/path.h"

enum {
    GAP = 2,
    BAR_WIDTH = 10,
    SHORT_BAR_WIDTH = 5,
    PERCENT_WIDTH = 7,
    NARROWEST_NAME = 24, // unless all are shorter
    NARROWEST_RANGES = 9,
    GOOD_PERCENT = 80,
    FAIR_PERCENT = 50,
};

typedef struct {
    size_t name;
    size_t bar;
    PointKind kinds; // how many are shown
    size_t ranges;
} Layout;

static size_t figures_width(Layout layout) {
    return GAP + layout.bar + (size_t)layout.kinds * (1 + PERCENT_WIDTH) + GAP;
}

// As the page narrows, names are cut, the bar is halved, and then only lines are counted.
static Layout layout_for(size_t width, size_t longest_name) {
    size_t needed = size_min(longest_name, NARROWEST_NAME) + NARROWEST_RANGES;
    Layout layout = {.bar = BAR_WIDTH, .kinds = POINT_KIND_COUNT};
    if (needed + figures_width(layout) > width) layout.bar = SHORT_BAR_WIDTH;
    if (needed + figures_width(layout) > width) layout.kinds = 1;
    size_t room = width - size_min(width, figures_width(layout) + NARROWEST_RANGES);
    layout.name = size_min(longest_name, room > NARROWEST_NAME * (size_t)2 ? room * 3 / 4 : room);
    layout.ranges = room - layout.name + NARROWEST_RANGES;
    return layout;
}

// The end of a path says the most.
static void add_name(Page *page, Style style, Str name, size_t width) {
    size_t used = display_width(name);
    if (used > width && width > 0) {
        name = display_tail(name, width - 1);
        used = display_width(name) + 1;
        page_add(page, STYLE_DIM, S("…"));
    }
    page_add(page, style, name);
    page_spaces(page, width - size_min(width, used) + GAP);
}

static Style style_of(Share share) {
    double percent = share_percent(share);
    if (percent >= GOOD_PERCENT) return STYLE_GREEN;
    return percent >= FAIR_PERCENT ? STYLE_YELLOW : STYLE_RED;
}

// Full only if all is covered, and empty only if nothing is.
static void add_bar(Page *page, Arena *scratch, Share share, size_t width) {
    if (share.total == 0) {
        page_spaces(page, width);
        return;
    }
    size_t full = share.covered * width / share.total;
    if (full == 0 && share.covered > 0) full = 1;
    page_add(page, style_of(share), str_repeat(scratch, S("█"), full));
    page_add(page, STYLE_DIM, str_repeat(scratch, S("░"), width - full));
}

static void add_figures(Page *page, Arena *scratch, Layout layout, CoverageTotals totals) {
    add_bar(page, scratch, totals.of[POINT_LINE], layout.bar);
    for (PointKind kind = 0; kind < layout.kinds; kind++) {
        Share share = totals.of[kind];
        page_spaces(page, 1);
        if (share.total == 0)
            page_format(page, STYLE_DIM, "%*s", PERCENT_WIDTH, "-");
        else
            page_format(page, style_of(share), "%*g%%", PERCENT_WIDTH - 1, share_percent(share));
    }
}

// "3-5, 9": a range goes on over lines that are not counted.
static StrList uncovered_ranges(Arena *out, PointList lines) {
    StrList ranges = {0};
    for (size_t i = 0; i < lines.count; i++) {
        if (lines.items[i].hits > 0) continue;
        uint32_t first = lines.items[i].line;
        while (i + 1 < lines.count && lines.items[i + 1].hits == 0) i++;
        uint32_t last = lines.items[i].line;
        array_push(out, &ranges,
                   first == last ? str_format(out, "%u", first)
                                 : str_format(out, "%u-%u", first, last));
    }
    return ranges;
}

// A number is never cut, as it would name another line.
static Str fit_ranges(Arena *out, StrList ranges, size_t width) {
    StrBuf text = {.arena = out};
    for (size_t i = 0; i < ranges.count; i++) {
        size_t ellipsis = i + 1 < ranges.count ? 3 : 0;
        if (i > 0) strbuf_add(&text, S(", "));
        bool fits = text.len + ranges.items[i].len + ellipsis <= width;
        strbuf_add(&text, fits ? ranges.items[i] : S("…"));
        if (!fits) break;
    }
    return strbuf_str(&text);
}

static void add_row(Page *page, Arena *scratch, Layout layout, const FileCoverage *file) {
    add_name(page, STYLE_PLAIN, path_relative(scratch, page->cwd, file->path), layout.name);
    add_figures(page, scratch, layout, file_coverage_totals(file));
    StrList ranges = uncovered_ranges(scratch, file->points[POINT_LINE]);
    if (file->is_stale || ranges.count > 0) page_spaces(page, GAP);
    if (file->is_stale)
        page_add(page, STYLE_YELLOW, S("stale"));
    else
        page_add(page, STYLE_RED, fit_ranges(scratch, ranges, page_limit(page, layout.ranges)));
    page_end_line(page);
}

static bool is_untouched(const FileCoverage *file) {
    Share lines = file_coverage_totals(file).of[POINT_LINE];
    return lines.total > 0 && lines.covered == 0;
}

void coverage_view_show(Page *page, Arena *scratch, Coverage coverage, bool hides_untouched) {
    static const char *const headings[] = {
        [POINT_LINE] = "Lines", [POINT_BRANCH] = "Branch", [POINT_FUNCTION] = "Funcs"};
    if (coverage.count == 0) return;
    Str all = S("All files");
    size_t longest = all.len;
    for (size_t i = 0; i < coverage.count; i++) {
        size_t width = display_width(path_relative(scratch, page->cwd, coverage.items[i].path));
        if (width > longest && !(hides_untouched && is_untouched(&coverage.items[i])))
            longest = width;
    }
    Layout layout = layout_for(page->width, longest);
    add_name(page, STYLE_BOLD, S("Coverage"), layout.name);
    page_spaces(page, layout.bar);
    for (PointKind kind = 0; kind < layout.kinds; kind++)
        page_format(page, STYLE_DIM, " %*s", PERCENT_WIDTH, headings[kind]);
    page_add(page, STYLE_DIM, S("  Uncovered"));
    page_end_line(page);
    size_t hidden = 0;
    for (size_t i = 0; i < coverage.count; i++) {
        if (hides_untouched && is_untouched(&coverage.items[i]))
            hidden++;
        else
            add_row(page, scratch, layout, &coverage.items[i]);
    }
    if (hidden > 0) {
        page_add_count(page, STYLE_DIM, hidden, "more file");
        page_add_lines(page, STYLE_DIM, S(" that these tests did not touch"), 0);
    }
    add_name(page, STYLE_BOLD, all, layout.name);
    add_figures(page, scratch, layout, coverage_totals(coverage));
    page_end_line(page);
}
