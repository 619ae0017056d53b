// Bun fills a placeholder only with a value of the fitting type, and reads no more placeholders,
// not even %%, once the row's values are used up.
#include "frameworks/bun/titles.h"

#include "base/json.h"
#include "base/utf8.h"
#include "frameworks/common/template.h"

#include <math.h>

// Up to these sizes an array surely stays on one line.
enum { SHORT_ARRAY_ITEMS = 10, SHORT_ARRAY_WIDTH = 60 };

static Str print_value(Printer *printer, Value value);

static Str print_quoted(Printer *printer, Str text) {
    // Bun has its own escapes for the rarer control characters.
    for (size_t i = 0; i < text.len; i++) {
        uint8_t byte = (uint8_t)text.ptr[i];
        if (byte < ' ' && byte != '\n' && byte != '\t' && byte != '\r') printer_give_up(printer);
    }
    StrBuf quoted = {.arena = printer->arena};
    json_add_string(&quoted, text);
    return strbuf_str(&quoted);
}

static Str print_array(Printer *printer, Value array) {
    ValueList items = printer_items(printer, array);
    StrList entries = {0};
    for (size_t i = 0; i < items.count; i++) {
        if (items.items[i].kind == VALUE_OBJECT) return printer_give_up(printer);
        array_push(printer->arena, &entries, print_value(printer, items.items[i]));
    }
    Str text = str_join(printer->arena, entries, S(", "));
    if (items.count > SHORT_ARRAY_ITEMS || text.len > SHORT_ARRAY_WIDTH)
        return printer_give_up(printer);
    return items.count ? print_parts(printer, S("[ "), text, S(" ]")) : S("[]");
}

static Str print_flat_object(Printer *printer, Value object) {
    StrList keys = printer_keys(printer, object);
    StrBuf lines = {.arena = printer->arena};
    for (size_t i = 0; i < keys.count; i++) {
        Value value = printer_get(printer, object, keys.items[i]);
        if (value.kind == VALUE_OBJECT || !is_plain_key(keys.items[i]) ||
            eval_is_accessor(object, keys.items[i]))
            return printer_give_up(printer);
        strbuf_add(&lines, print_parts(printer, S("  "), keys.items[i], S(": "),
                                       print_value(printer, value), S(",\n")));
    }
    return keys.count ? print_parts(printer, S("{\n"), strbuf_str(&lines), S("}")) : S("{}");
}

// As console.log prints it. Nested and long values, whose layout has many rules, become holes.
static Str print_value(Printer *printer, Value value) {
    if (value.kind == VALUE_STRING) return print_quoted(printer, value.string);
    if (value.kind != VALUE_OBJECT || value_is(value, OBJECT_REGEX))
        return print_literal(printer, value);
    if (value.object->prototype) return printer_give_up(printer);
    if (value_is(value, OBJECT_ARRAY)) return print_array(printer, value);
    return value_is(value, OBJECT_PLAIN) ? print_flat_object(printer, value)
                                         : printer_give_up(printer);
}

static bool is_small_integer(Value value) {
    return value.kind == VALUE_NUMBER && value.number == trunc(value.number) &&
           fabs(value.number) < 0x1p51 && !(value.number == 0 && signbit(value.number));
}

static Str print_json_or_nothing(Printer *printer, Value value) {
    Str text = print_json(printer, value);
    return str_is(text, "undefined") ? S("") : text;
}

static void fill_placeholder(Template *template, char letter, Value value) {
    Printer printer = template_printer(template);
    Str text = str_slice(template->rest, 0, 2);
    if (letter == 'p')
        text = print_value(&printer, value);
    else if (letter == 'j' || letter == 'o')
        text = print_json_or_nothing(&printer, value);
    else if (value.kind == VALUE_UNKNOWN ||
             (letter == 'i' ? is_small_integer(value)
                            : value.kind == (letter == 's' ? VALUE_STRING : VALUE_NUMBER)))
        text = print_text(&printer, value);
    template_fill(template, 2, &printer, text);
}

// A dot belongs to the path only when a name goes on after it.
static size_t path_length(Str text) {
    size_t length = template_path_length(text, "$");
    while (length + 1 < text.len && text.ptr[length] == '.' &&
           template_path_length(str_skip(text, length), "$") > 1)
        length += template_path_length(str_skip(text, length), "$");
    return length;
}

// A variable with no value is kept, and swallows the byte after it.
static void fill_variable(Template *template, Value value) {
    Printer printer = template_printer(template);
    bool is_name = ascii_digit_value(template->rest.ptr[1]) >= 10;
    size_t length =
        is_name ? path_length(template->rest) : template_path_length(template->rest, "");
    if (length == 1 || !is_name) {
        if (value.kind == VALUE_UNKNOWN) printer_give_up(&printer);
        value = value_undefined();
    }
    for (Str path = str_slice(template->rest, 1, length); path.len;)
        value = printer_get(&printer, value, str_cut(&path, '.'));
    Str text = str_slice(template->rest, 0, length);
    if (!value_is_nullish(value))
        text = value.kind == VALUE_STRING ? value.string : print_value(&printer, value);
    // Bun reads the name, and what it swallows, byte by byte.
    size_t end = length;
    if (end < template->rest.len && template->rest.ptr[end] != HOLE_OPEN) {
        if ((uint8_t) template->rest.ptr[end] >= 0x80) printer_give_up(&printer);
        if (value_is_nullish(value) || value.kind == VALUE_UNKNOWN || printer.is_unsure)
            utf8_next(template->rest, &end);
    }
    template_fill(template, end, &printer, text);
}

static Str format_row(Eval *eval, Arena *scratch, const RowTitle *row) {
    RowValues values = row_values(eval, scratch, row, true);
    Value first = row_values_at(values, 0);
    bool has_variables = first.kind == VALUE_OBJECT || first.kind == VALUE_UNKNOWN;
    Template template = template_start(eval, scratch, row->title);
    for (size_t used = 0; template_seek(&template, "%$") && template.rest.len > 1;) {
        char letter = template.rest.ptr[1];
        if (template.rest.ptr[0] == '$' ? !has_variables : !row_values_has(values, used))
            template_copy(&template, 1);
        else if (template.rest.ptr[0] == '$')
            fill_variable(&template, first);
        else if (letter && strchr("sidfjop", letter))
            fill_placeholder(&template, letter, row_values_at(values, used++));
        else if (letter == '#')
            template_fill_index(&template, row, 0);
        else if (letter == '%')
            template_replace(&template, 2, S("%"));
        else
            template_replace(&template, 1, S(""));
    }
    return template_finish(&template);
}

Str bun_row_title(Eval *eval, const RowTitle *row) {
    return title_with_scratch(eval, row, format_row);
}

Str bun_title(Eval *eval, Version version, Value argument) {
    (void)version;
    return title_from_name(eval, argument, S(""));
}
