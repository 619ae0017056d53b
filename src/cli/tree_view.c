#include "cli/tree_view.h"

#include "run/names.h"

static const Style MODE_STYLES[] = {
    [MODE_SKIP] = STYLE_YELLOW, [MODE_ONLY] = STYLE_BOLD_RED, [MODE_TODO] = STYLE_MAGENTA};

// Observed tests are counted in place of the dynamic node that declared them.
static bool has_instances(const TestNode *node) {
    return node && (node->has_instances || has_instances(node->parent));
}

static void count_node(TreeView *view, const TestNode *node) {
    view->dynamic += node->is_dynamic;
    if (node->kind != KIND_TEST || has_instances(node)) return;
    view->tests++;
    view->observed += node->is_observed;
    view->by_mode[node->mode]++;
    view->conditional += node->is_conditional;
}

static void add_mark(Page *page, Style style, const char *name) {
    page_spaces(page, 1);
    page_format(page, style, "[%s]", name);
}

static void add_title(Page *page, const TestNode *node) {
    bool will_run = node->mode != MODE_SKIP && node->mode != MODE_TODO;
    Style style = node->kind == KIND_SUITE ? STYLE_BOLD : STYLE_PLAIN;
    if (node->title.len == 0) page_add(page, STYLE_DIM, S("(no title)"));
    page_add(page, will_run ? style : STYLE_DIM, node->title);
    if (node->mode != MODE_NORMAL) add_mark(page, MODE_STYLES[node->mode], mode_name(node->mode));
    if (node->is_dynamic) add_mark(page, STYLE_CYAN, "dynamic");
    if (node->is_conditional) add_mark(page, STYLE_CYAN, "conditional");
    if (node->is_observed && !(node->parent && node->parent->is_observed))
        add_mark(page, STYLE_CYAN, "observed");
}

// `rails` holds the vertical lines of the suites around the nodes.
static void add_nodes(TreeView *view, StrBuf *rails, TestList nodes) {
    size_t depth = rails->len;
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        bool is_last = i + 1 == nodes.count;
        count_node(view, node);
        page_format(view->page, STYLE_DIM, "%5u ",
                    node->row.line ? node->row.line : node->range.line);
        strbuf_add(rails, is_last ? S("└─ ") : S("├─ "));
        page_add(view->page, STYLE_DIM, strbuf_str(rails));
        add_title(view->page, node);
        page_end_line(view->page);
        rails->len = depth;
        strbuf_add(rails, is_last ? S("   ") : S("│  "));
        add_nodes(view, rails, node->children);
        rails->len = depth;
    }
}

static void add_problems(TreeView *view, Arena *scratch, Str path, ErrorList problems) {
    for (size_t i = 0; i < problems.count; i++) {
        Error problem = problems.items[i];
        Location where = {problem.where.path.len ? problem.where.path : path, problem.where.line,
                          0};
        Str key = str_format(scratch, "%.*s:%u:%.*s", STR_ARG(where.path), where.line,
                             STR_ARG(problem.message));
        if (map_get(&view->shown_problems, key)) continue;
        map_put(view->arena, &view->shown_problems, str_copy(view->arena, key), view);
        page_add(view->page, STYLE_BOLD_YELLOW, S("    ! "));
        page_add_location(view->page, scratch, STYLE_CYAN, where);
        page_add(view->page, STYLE_PLAIN, S(": "));
        page_add_lines(view->page, STYLE_YELLOW, problem.message, 6);
    }
}

void tree_view_add_file(TreeView *view, Arena *scratch, const TestFile *file) {
    Page *page = view->page;
    view->files++;
    page_add_location(page, scratch, STYLE_CYAN, (Location){.path = file->path});
    page_format(page, STYLE_DIM, "  %s", file->project->framework->label);
    if (file->is_observed) add_mark(page, STYLE_CYAN, "observed");
    page_end_line(page);
    StrBuf rails = {.arena = scratch};
    add_nodes(view, &rails, file->tests);
    if (file->tests.count == 0) page_add_lines(page, STYLE_DIM, S("      no tests found"), 0);
    add_problems(view, scratch, file->path, file->problems);
    add_problems(view, scratch, file->path, file->project->problems);
    page_end_line(page);
}

static void add_total(Page *page, Style style, size_t count, const char *name) {
    if (count == 0) return;
    page_add(page, STYLE_DIM, S(" · "));
    page_format(page, style, "%zu %s", count, name);
}

void tree_view_add_totals(TreeView *view) {
    Page *page = view->page;
    page_add_count(page, STYLE_BOLD, view->tests, "test");
    page_add(page, STYLE_PLAIN, S(" in "));
    page_add_count(page, STYLE_PLAIN, view->files, "file");
    for (TestMode mode = MODE_SKIP; mode <= MODE_TODO; mode++)
        add_total(page, MODE_STYLES[mode], view->by_mode[mode], mode_name(mode));
    add_total(page, STYLE_CYAN, view->dynamic, "dynamic");
    add_total(page, STYLE_CYAN, view->conditional, "conditional");
    add_total(page, STYLE_CYAN, view->observed, "observed");
    size_t problems = view->shown_problems.count;
    add_total(page, STYLE_YELLOW, problems, problems == 1 ? "problem" : "problems");
    page_end_line(page);
}
