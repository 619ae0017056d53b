// Vitest 3 fills in placeholders and then the $variables in the result. Later versions do both in
// one pass. Values are printed by loupe until version 5, and by pretty-format from then on.
#include "frameworks/vitest/titles.h"

#include "base/number.h"
#include "base/regex.h"
#include "base/utf8.h"
#include "frameworks/common/loupe.h"
#include "frameworks/common/pretty_format.h"
#include "frameworks/common/template.h"

#include <math.h>

#define PLACEHOLDERS "sdjifoOc%"

enum { DEFAULT_ROOM = 40, FULL_DEPTH = 10 };

typedef struct {
    Eval *eval;
    Arena *scratch;
    Version version;
    RowValues values;
    size_t room; // for one value
} Titler;

static bool uses_loupe(const Titler *titler) {
    return version_is_below(titler->version, 5, 0);
}

// An array or object that loupe could not fit is summed up instead.
static Str display_with_loupe(Printer *printer, Value value, size_t room) {
    Str text = print_loupe(printer, value, room);
    if (utf16_length(text) < room) return text;
    if (value_is(value, OBJECT_ARRAY))
        return str_format(printer->arena, "[ Array(%zu) ]", printer_items(printer, value).count);
    if (value_is_callable(value) && str_is(printer_function_tag(printer, value), "Function"))
        return print_parts(printer, S("[Function: "), printer_function_name(printer, value),
                           S("]"));
    if (!value_is(value, OBJECT_PLAIN)) return text;
    StrList keys = printer_keys(printer, value);
    if (keys.count > 2) {
        keys.items[2] = S("...");
        keys.count = 3;
    }
    return print_parts(printer, S("{ Object ("), str_join(printer->arena, keys, S(", ")), S(") }"));
}

// Gives up depth first, and then entries.
static Str display_with_pretty_format(Printer *printer, Value value, size_t room) {
    PrettyStyle style = {.depth = FULL_DEPTH, .width = SIZE_MAX, .is_like_source = true};
    Str text = print_pretty(printer, value, style);
    while (utf16_length(text) >= room && style.depth > 1) {
        style.depth /= 2;
        text = print_pretty(printer, value, style);
    }
    if (utf16_length(text) <= room) return text;
    if (value.kind == VALUE_STRING)
        return str_concat(printer->arena, print_shortened(printer, text, room), S("'"));
    size_t fitting = 0;
    for (size_t too_wide = room; fitting + 1 < too_wide;) {
        style.width = (fitting + too_wide) / 2;
        if (utf16_length(print_pretty(printer, value, style)) <= room)
            fitting = style.width;
        else
            too_wide = style.width;
    }
    style.width = fitting;
    return print_pretty(printer, value, style);
}

static Str inspect(const Titler *titler, Printer *printer, Value value) {
    return uses_loupe(titler) ? print_loupe(printer, value, INFINITY)
                              : display_with_pretty_format(printer, value, titler->room);
}

static bool is_data_object(Value value) {
    return value.kind == VALUE_OBJECT && !value_is_callable(value);
}

static bool has_own_text(Printer *printer, Value object) {
    return value_is(object, OBJECT_ARRAY) || value_is(object, OBJECT_REGEX) ||
           value_is(object, OBJECT_ERROR) || printer_has_method(printer, object, S("toString"));
}

static Str print_placeholder(const Titler *titler, Printer *printer, char letter, Value value) {
    switch (letter) {
    case 's':
        return is_data_object(value) && !has_own_text(printer, value)
                   ? inspect(titler, printer, value)
                   : print_literal(printer, value);
    case 'o':
    case 'O': return inspect(titler, printer, value);
    case 'j': return print_json(printer, value);
    case 'c': return S("");
    default: value = printer_convert_number(printer, letter, value);
    }
    return value.kind == VALUE_BIGINT ? print_literal(printer, value) : print_text(printer, value);
}

// A value that no placeholder took.
static void add_surplus(const Titler *titler, Template *template, size_t index) {
    Value value = row_values_at(titler->values, index);
    Printer printer = template_printer(template);
    Str text =
        is_data_object(value) ? inspect(titler, &printer, value) : print_text(&printer, value);
    template_fill(template, 0, &printer, str_concat(titler->scratch, S(" "), text));
}

// The nth %f gets a minus when the nth value is -0, whichever value it goes on to take.
static Str add_signs(const Titler *titler, Str title) {
    Template template = template_start(titler->eval, titler->scratch, title);
    for (size_t i = 0; template_seek_placeholder(&template, "f"); i++) {
        Value value = row_values_at(titler->values, i);
        if (value.kind == VALUE_NUMBER && signbit(value.number) && !(value.number < 0)) {
            // The sign of a NaN depends on the processor that made it.
            template_fill(&template, 0, &(Printer){.is_unsure = isnan(value.number)}, S("-"));
        }
        template_copy(&template, 2);
    }
    return template_finish(&template);
}

static size_t variable_length(const Titler *titler, Str text) {
    size_t length = template_path_length(text, "$.");
    if (uses_loupe(titler) || length == text.len || (uint8_t)text.ptr[length] < 0x80) return length;
    const Regex *name = regex_compile(titler->scratch, S("^[$.\\p{ID_Continue}]+"), S("u")).regex;
    RegexMatch match = regex_search(titler->scratch, name, text, 0);
    return match.outcome == REGEX_MATCH ? match.groups.items[0].len : length;
}

static bool is_index(const Titler *titler, Str path) {
    for (size_t i = 0; i < path.len; i++) {
        if (ascii_digit_value(path.ptr[i]) >= 10) return false;
    }
    return !version_is_below(titler->version, 3, 1);
}

static Value look_up(const Titler *titler, Printer *printer, Str path, bool is_object) {
    Value value = is_object ? row_values_at(titler->values, 0) : value_undefined();
    for (Str rest = path; rest.len;) value = printer_get(printer, value, str_cut(&rest, '.'));
    if (str_ends_with(path, S("."))) value = printer_get(printer, value, S(""));
    if (value.kind != VALUE_UNDEFINED || !is_index(titler, path) ||
        (path.len > 1 && path.ptr[0] == '0'))
        return value;
    return row_values_at(titler->values, (size_t)fmin(number_from_text(path), UINT32_MAX));
}

static void fill_variable(const Titler *titler, Template *template) {
    size_t length = variable_length(titler, template->rest);
    Str path = str_slice(template->rest, 1, length);
    Value first = row_values_at(titler->values, 0);
    bool is_object = (first.kind == VALUE_UNKNOWN && first.unknown->text.len == 0) ||
                     (is_data_object(first) && !value_is(first, OBJECT_ARRAY));
    if (path.len == 0 || (!is_object && !is_index(titler, path))) {
        template_copy(template, length);
        return;
    }
    Printer printer = template_printer(template);
    Value value = look_up(titler, &printer, path, is_object);
    Str text;
    if (uses_loupe(titler))
        text = display_with_loupe(&printer, value, titler->room);
    else if (value.kind == VALUE_STRING)
        text = print_shortened(&printer, value.string, titler->room);
    else
        text = display_with_pretty_format(&printer, value, titler->room);
    template_fill(template, length, &printer, text);
}

static void fill_placeholder(const Titler *titler, Template *template, size_t index) {
    Printer printer = template_printer(template);
    Str text = print_placeholder(titler, &printer, template->rest.ptr[1],
                                 row_values_at(titler->values, index));
    template_fill(template, 2, &printer, text);
}

// As many values are printed as the title has percent signs, so a stray one adds a value at the
// end.
static Str format_in_two_passes(const Titler *titler, Str title) {
    size_t signs = 0;
    for (Template count = template_start(titler->eval, titler->scratch, title);
         template_seek(&count, "%"); template_copy(&count, 1))
        signs++;
    Template template = template_start(titler->eval, titler->scratch, title);
    size_t used = 0;
    for (char letter; (letter = template_seek_placeholder(&template, PLACEHOLDERS));) {
        if (letter == '%')
            template_replace(&template, 2, S("%"));
        else if (row_values_has(titler->values, used))
            fill_placeholder(titler, &template, used++);
        else
            template_copy(&template, 2);
    }
    while (used < signs && row_values_has(titler->values, used))
        add_surplus(titler, &template, used++);
    template = template_start(titler->eval, titler->scratch, template_finish(&template));
    while (template_seek(&template, "$")) fill_variable(titler, &template);
    return template_finish(&template);
}

// Here %% takes a value too, and prints it after the sign.
static Str format_in_one_pass(const Titler *titler, Str title) {
    Template template = template_start(titler->eval, titler->scratch, title);
    for (size_t used = 0; template_seek(&template, "%$");) {
        Str rest = template.rest;
        if (rest.ptr[0] == '$') {
            fill_variable(titler, &template);
        } else if (rest.len < 2 || str_find_last(S(PLACEHOLDERS), rest.ptr[1]) == STR_NOT_FOUND) {
            template_copy(&template, 1);
        } else if (rest.ptr[1] == '%') {
            template_replace(&template, 2, S("%"));
            add_surplus(titler, &template, used++);
        } else {
            fill_placeholder(titler, &template, used++);
        }
    }
    return template_finish(&template);
}

static Str format_row(Eval *eval, Arena *scratch, const RowTitle *row) {
    Titler titler = {eval, scratch, row->version, row_values(eval, scratch, row, true),
                     .room = row->value_width ? row->value_width : DEFAULT_ROOM};
    if (row->is_for && value_is_nullish(row_value(eval, row))) titler.values = (RowValues){0};
    Str title = add_signs(
        &titler, template_number_rows(eval, scratch, row, !version_is_below(row->version, 3, 1)));
    return version_is_below(row->version, 4, 0) ? format_in_two_passes(&titler, title)
                                                : format_in_one_pass(&titler, title);
}

Str vitest_row_title(Eval *eval, const RowTitle *row) {
    return title_with_scratch(eval, row, format_row);
}

Str vitest_title(Eval *eval, Version version, Value argument) {
    (void)version;
    return title_from_name(eval, argument, S("<anonymous>"));
}
