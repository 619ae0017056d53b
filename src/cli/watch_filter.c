#include "cli/watch_filter.h"

#include "base/utf8.h"
#include "engine/choosing.h"
#include "engine/watch_picks.h"
#include "os/keys.h"

enum { KEY_DELETE = 127 };

static const char *const NAMES[] = {[FILTER_PATH] = "path", [FILTER_TITLE] = "title"};

void watch_filter_begin(WatchFilter *filter, FilterKind kind) {
    filter->is_typing = true;
    filter->kind = kind;
    filter->typed = (StrBuf){.arena = filter->cli->arena};
}

bool watch_filter_take_key(WatchFilter *filter, char key) {
    StrBuf *typed = &filter->typed;
    filter->is_typing = key != '\r' && key != '\n' && key != KEY_LINE_END;
    if ((key == KEY_DELETE || key == '\b') && typed->len > 0)
        typed->len = utf8_floor(strbuf_str(typed), typed->len - 1);
    else if ((unsigned char)key >= ' ' && key != KEY_DELETE)
        strbuf_add_byte(typed, key);
    return !filter->is_typing;
}

void watch_filter_add_prompt(const WatchFilter *filter, Page *page) {
    page_format(page, STYLE_BOLD, "Filter by %s: ", NAMES[filter->kind]);
    page_add(page, STYLE_PLAIN, strbuf_str(&filter->typed));
}

void watch_filter_add_status(const WatchFilter *filter, Page *page) {
    for (FilterKind kind = 0; kind < FILTER_COUNT; kind++) {
        if (!filter->texts[kind].len) continue;
        page_format(page, STYLE_DIM, "Filtered by %s: ", NAMES[kind]);
        page_add_lines(page, STYLE_PLAIN, filter->texts[kind], 0);
    }
}

// Of a file that is watched in part, only that part stays.
static PickList picks_within(Arena *out, PickList watched, PickList files) {
    PickList kept = {0};
    for (size_t i = 0; i < files.count; i++) {
        size_t before = kept.count;
        for (size_t j = 0; j < watched.count; j++) {
            if (str_eq(watched.items[j].path, files.items[i].path))
                array_push(out, &kept, watched.items[j]);
        }
        if (kept.count == before) array_push(out, &kept, files.items[i]);
    }
    return kept;
}

static void narrow_to_part(Arena *out, const System *system, Scope *scope, Str text) {
    scope->parts.count = 0;
    for (size_t i = 0; i < scope->picks.count; i++) {
        Str path = scope->picks.items[i].path;
        if (system->host->kind_of(system->host, path) == FILE_FOLDER)
            array_push(out, &scope->parts, (PathPart){path, text});
    }
    scope->picks = picks_within(out, scope->picks, scope_files_with_part(out, system, scope, text));
}

Error watch_filter_apply(WatchFilter *filter, Arena *out, RunRequest *request) {
    const System *system = filter->cli->system;
    Str texts[FILTER_COUNT] = {filter->texts[FILTER_PATH], filter->texts[FILTER_TITLE]};
    texts[filter->kind] = str_trim(strbuf_str(&filter->typed));
    *request = request_copy(out, &filter->unfiltered);
    Scope *scope = request->scopes.items;
    if (texts[FILTER_TITLE].len) request->name_pattern = texts[FILTER_TITLE];
    if (texts[FILTER_PATH].len) narrow_to_part(out, system, scope, texts[FILTER_PATH]);
    if (scope->picks.count == 0)
        return (Error){ERROR_ABSENT,
                       .message = str_format(out, "no watched test file has \"%.*s\" in its path",
                                             STR_ARG(texts[FILTER_PATH]))};
    ErrorList errors = watch_picks_prepare(out, system, scope, request->name_pattern);
    if (errors.count > 0) return errors.items[0];
    filter->texts[filter->kind] = texts[filter->kind];
    return (Error){0};
}
