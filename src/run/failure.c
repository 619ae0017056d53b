#include "run/failure.h"

#include "base/display.h"
#include "base/path.h"
#include "base/percent.h"
#include "run/load_error.h"

#include <ctype.h>

// Removes a final `:123` and returns the number; 0 if there is none.
static uint32_t cut_number(Str *text) {
    size_t colon = str_find_last(*text, ':');
    if (colon == STR_NOT_FOUND || text->len - colon > 10) return 0;
    uint32_t number = 0;
    for (size_t at = colon + 1; at < text->len; at++) {
        if (!isdigit((unsigned char)text->ptr[at])) return 0;
        number = (number * 10) + (uint32_t)(text->ptr[at] - '0');
    }
    if (number) text->len = colon;
    return number;
}

// `at name (place:1:2)` or `at place:1:2`. A place may itself hold spaces and brackets.
static bool parse_frame(Arena *out, Str line, Str cwd, StackFrame *frame) {
    Str place = str_skip(str_trim(line), S("at ").len);
    if (str_ends_with(place, S(" {"))) place.len -= 2; // Node lists an error's properties next
    *frame = (StackFrame){0};
    size_t open = str_find(place, S(" ("), 0);
    if (str_ends_with(place, S(")")) && open != STR_NOT_FOUND) {
        frame->function = str_slice(place, 0, open);
        place = str_slice(place, open + 2, place.len - 1);
    } else if (str_starts_with(place, S("async "))) {
        place = str_skip(place, S("async ").len);
    }
    uint32_t last = cut_number(&place);
    uint32_t before = cut_number(&place);
    if (str_starts_with(place, S("file://")))
        place = percent_file_url_path(out, str_slice(place, 0, str_find(place, S("?"), 0)));
    bool is_file =
        path_is_absolute(place) || (!str_contains(place, S(":")) && str_contains(place, S(".")));
    if (!last || !is_file) return false;
    frame->where =
        (Location){path_resolve(out, cwd, place), before ? before : last, before ? last : 0};
    return true;
}

static bool is_stack_line(Str line) {
    Str text = str_trim(line);
    if (text.len == 0 || text.ptr == line.ptr || !str_starts_with(text, S("at "))) return false;
    if (str_ends_with(text, S(" {"))) text.len -= 2;
    return str_ends_with(text, S(")")) || str_ends_with(text, S("<anonymous>")) ||
           cut_number(&text);
}

// Adds the text's frames to the failure, and returns its other lines.
static Str take_frames(Arena *out, Str text, FailurePlaces places, Failure *failure) {
    StrBuf prose = {.arena = out};
    while (text.len > 0) {
        Str line = str_cut(&text, '\n');
        StackFrame frame;
        if (!is_stack_line(line)) {
            strbuf_add(&prose, line);
            strbuf_add_byte(&prose, '\n');
        } else if (parse_frame(out, line, places.cwd, &frame) &&
                   !(places.reporters.len && path_is_inside(frame.where.path, places.reporters))) {
            array_push(out, &failure->stack, frame);
        }
    }
    return str_trim(strbuf_str(&prose));
}

static Location choose_location(const Failure *failure, Str test_file) {
    Location in_project = {0};
    for (size_t i = 0; i < failure->stack.count; i++) {
        Location where = failure->stack.items[i].where;
        if (str_eq(where.path, test_file)) return where;
        if (!in_project.line && !str_contains(where.path, S("/node_modules/"))) in_project = where;
    }
    return in_project;
}

static Location source_of(const Json *error) {
    Str path = json_string(json_get(error, "source"));
    uint32_t column = cut_number(&path);
    uint32_t line = cut_number(&path);
    return (Location){path, line, column};
}

// Puts the place at which a module failed to load before the frames.
static void add_load_place(Arena *out, Failure *failure, LoadError error, bool is_outside_tests) {
    Location place = load_error_syntax_place(out, error);
    if (!place.line && !failure->where.line) place = load_error_import_place(out, error);
    if (!place.line) return;
    bool is_installed = str_contains(place.path, S("/node_modules/"));
    if (!is_installed && (is_outside_tests || !failure->where.line)) failure->where = place;
    Failure placed = {0};
    array_push(out, &placed.stack, ((StackFrame){.where = place}));
    for (size_t i = 0; i < failure->stack.count; i++) {
        StackFrame frame = failure->stack.items[i];
        if (frame.where.line != place.line || !str_eq(frame.where.path, place.path))
            array_push(out, &placed.stack, frame);
    }
    failure->stack = placed.stack;
}

Failure failure_from_json(Arena *out, const Json *error, FailurePlaces places) {
    Failure failure = {0};
    Failure quoted = {0};
    Str stack = display_without_colours(out, json_string(json_get(error, "stack")));
    Str message = display_without_colours(out, json_string(json_get(error, "message")));
    Str heading = take_frames(out, stack, places, &failure);
    failure.message = take_frames(out, message, places, &quoted);
    if (failure.stack.count == 0) failure.stack = quoted.stack;
    if (failure.message.len == 0)
        failure.message = heading.len ? heading : S("Failed with no message.");
    failure.where = choose_location(&failure, places.test_file);
    const Json *expected = json_get(error, "expected");
    const Json *actual = json_get(error, "actual");
    failure.has_values = expected && actual;
    if (!failure.has_values) {
        Str text = str_format(out, "%.*s\n%.*s", STR_ARG(heading), STR_ARG(failure.message));
        add_load_place(out, &failure, (LoadError){places.host, places.cwd, text, source_of(error)},
                       places.is_outside_tests);
    }
    failure.expected = json_string(expected);
    failure.actual = json_string(actual);
    failure.step = json_string(json_get(error, "step"));
    return failure;
}

Failure failure_copy(Arena *out, const Failure *failure) {
    Failure copy = {.message = str_copy(out, failure->message),
                    .has_values = failure->has_values,
                    .expected = str_copy(out, failure->expected),
                    .actual = str_copy(out, failure->actual),
                    .where = failure->where,
                    .step = str_copy(out, failure->step)};
    copy.where.path = str_copy(out, copy.where.path);
    for (size_t i = 0; i < failure->stack.count; i++) {
        StackFrame frame = failure->stack.items[i];
        frame.function = str_copy(out, frame.function);
        frame.where.path = str_copy(out, frame.where.path);
        array_push(out, &copy.stack, frame);
    }
    return copy;
}
