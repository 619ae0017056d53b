#include "cli/file_queue.h"

#include "cli/test_line.h"
#include "cli/totals.h"

static void move_lines(FileQueue *queue, FileState *file) {
    strbuf_add(&queue->page->text, strbuf_str(&file->lines.text));
    file->lines.text.len = 0;
}

static void show_heading(FileQueue *queue, FileState *file) {
    if (queue->has_shown_lines) page_end_line(queue->page);
    queue->has_shown_lines = true;
    page_add(queue->page, STYLE_CYAN, file->name);
    if (file->name.len > 0) page_end_line(queue->page);
}

static void show_file_line(FileQueue *queue, FileState *file) {
    Page *page = queue->page;
    TestStatus verdict = totals_verdict(&file->totals);
    page_add(page, status_style(verdict), status_mark(verdict));
    page_spaces(page, 1);
    page_add(page, verdict == STATUS_FAILED ? STYLE_BOLD : STYLE_PLAIN, file->name);
    page_spaces(page, 2);
    (void)totals_add(page, &file->totals, SIZE_MAX);
    if (file->duration_ms >= NOTABLE_DURATION_MS) {
        page_spaces(page, 2);
        page_add_duration(page, file->duration_ms);
    }
    page_end_line(page);
    queue->has_shown_lines = true;
}

static void show_whole_file(FileQueue *queue, FileState *file) {
    bool has_results = totals_count(&file->totals) + file->totals.errors > 0;
    if (queue->shows_tests && file != queue->current) show_heading(queue, file);
    if (!queue->shows_tests && !queue->is_quiet && has_results && file->path.len > 0)
        show_file_line(queue, file);
    move_lines(queue, file);
    // The output of a file that failed is shown with the failure.
    if (!file->has_failed) {
        if (queue->shows_tests || (file->path.len == 0 && !queue->is_quiet))
            capture_show(&file->output, queue->page, queue->scratch, 2);
        capture_free(&file->output);
    }
    file->totals = (RunTotals){0};
    file->duration_ms = 0;
    file->is_pending = file->has_ended = false;
}

void file_queue_show(FileQueue *queue, bool is_run_over) {
    FileState *current = queue->current;
    if (current) {
        move_lines(queue, current);
        if (!current->has_ended && !is_run_over) return;
        show_whole_file(queue, current);
        queue->current = NULL;
    }
    size_t kept = 0;
    for (size_t i = 0; i < queue->pending.count; i++) {
        FileState *file = queue->pending.items[i];
        if (file->is_pending && (file->has_ended || is_run_over)) show_whole_file(queue, file);
        if (file->is_pending) queue->pending.items[kept++] = file;
    }
    queue->pending.count = kept;
    for (size_t i = 0; i < kept && queue->shows_tests && !queue->current; i++) {
        if (queue->pending.items[i]->lines.text.len == 0) continue;
        queue->current = queue->pending.items[i];
        show_heading(queue, queue->current);
        move_lines(queue, queue->current);
    }
}

void file_queue_add(FileQueue *queue, FileState *file) {
    if (!file->is_pending) array_push(queue->arena, &queue->pending, file);
    file->is_pending = true;
}
