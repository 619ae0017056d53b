#include "ci/annotations.h"

#include "base/display.h"
#include "base/path.h"
#include "ci/failure_text.h"
#include "os/random.h"
#include "run/names.h"

// GitHub keeps 10 errors of a step, and 4,096 characters of each. It drops the rest silently.
enum { MOST_ANNOTATIONS = 10, MOST_MESSAGE_BYTES = 3000, MOST_TITLE_CELLS = 200 };

Annotations *annotations_new(Arena *arena, const Host *host, Str root) {
    if (!str_is(host->variable(host, arena, S("GITHUB_ACTIONS")), "true")) return NULL;
    Str checkout = host->variable(host, arena, S("GITHUB_WORKSPACE"));
    if (checkout.len) checkout = host->real_path(host, arena, checkout);
    // A repository may be checked out in a folder of the workspace.
    bool is_repository = host->kind_of(host, path_child(arena, root, S(".git"))) != FILE_ABSENT;
    bool uses_root = is_repository || !checkout.len || !path_is_inside(root, checkout);
    return arena_copy(
        arena, (Annotations){.lines = {.arena = arena}, .folder = uses_root ? root : checkout});
}

static void add_escaped(StrBuf *line, Str text, bool is_property) {
    const char *special = is_property ? "%\r\n:," : "%\r\n";
    size_t start = 0;
    for (size_t at = 0; at < text.len; at++) {
        if (!text.ptr[at] || !strchr(special, text.ptr[at])) continue;
        display_add(line, str_slice(text, start, at));
        strbuf_format(line, "%%%02X", text.ptr[at]);
        start = at + 1;
    }
    display_add(line, str_skip(text, start));
}

// The failing assertion, unless that is in a file which the repository does not hold.
static Location place_of(const Annotations *annotations, const Event *event) {
    Location where = event->failures.count ? event->failures.items[0].where : (Location){0};
    bool is_tracked = path_is_absolute(where.path) &&
                      path_is_inside(where.path, annotations->folder) &&
                      !str_contains(where.path, S("/node_modules/"));
    return is_tracked ? where : (Location){event->path, event->line, 0};
}

static void add_annotation(Annotations *annotations, Arena *scratch, const Event *event) {
    StrBuf *line = &annotations->lines;
    Location where = place_of(annotations, event);
    strbuf_add_c(line, "::error ");
    if (path_is_absolute(where.path)) {
        strbuf_add_c(line, "file=");
        add_escaped(line, path_relative(scratch, annotations->folder, where.path), true);
        strbuf_format(line, ",line=%u,", where.line ? where.line : 1);
        if (where.column) strbuf_format(line, "col=%u,", where.column);
    }
    Str title =
        event->kind == EVENT_RESULT ? event_test_name(scratch, event) : S("Error outside of tests");
    strbuf_add_c(line, "title=");
    add_escaped(line, display_head(title, MOST_TITLE_CELLS), true);
    strbuf_add_c(line, "::");
    Str message = event_failure_text(scratch, event, annotations->folder, MOST_MESSAGE_BYTES);
    add_escaped(line, message.len ? message : str_from(status_name(event->status)), false);
    strbuf_add_byte(line, '\n');
}

static bool could_be_command(Str text) {
    return str_contains(text, S("::")) || str_contains(text, S("##["));
}

// Output comes in pieces, and a failure shows lines of source, so neither is searched.
static bool could_show_command(const Event *event) {
    if (event->text.len > 0 || event->failures.count > 0) return true;
    for (size_t i = 0; i < event->titles.count; i++) {
        if (could_be_command(event->titles.items[i])) return true;
    }
    return could_be_command(event->path) || could_be_command(event->project);
}

Str annotations_event(Annotations *annotations, Arena *scratch, const Event *event) {
    bool is_failure =
        event->kind == EVENT_RESULT && status_is_failure(event->status) && !event->is_from_subtests;
    if ((is_failure || event->kind == EVENT_ERROR) && annotations->count++ < MOST_ANNOTATIONS)
        add_annotation(annotations, scratch, event);
    if (annotations->token.len > 0 || !could_show_command(event)) return S("");
    annotations->token = random_token(annotations->lines.arena);
    return str_format(scratch, "::stop-commands::%.*s\n", STR_ARG(annotations->token));
}

Str annotations_text(Arena *out, const Annotations *annotations) {
    StrBuf text = {.arena = out};
    if (annotations->token.len) strbuf_format(&text, "::%.*s::\n", STR_ARG(annotations->token));
    strbuf_add(&text, strbuf_str(&annotations->lines));
    // Notices have a limit of their own.
    if (annotations->count > MOST_ANNOTATIONS)
        strbuf_format(&text, "::notice::GitHub shows only %d of %zu failures. See the log.\n",
                      MOST_ANNOTATIONS, annotations->count);
    return strbuf_str(&text);
}
