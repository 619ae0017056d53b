#include "frameworks/common/node_inspect.h"

#include "base/utf8.h"

#include <math.h>

enum {
    LINE_WIDTH = 80,
    SINGLE_LINE_LEVELS = 3, // only this many of the innermost levels may share a line
    MOST_UNGROUPED = 6,     // longer arrays are laid out in columns
    MOST_COLUMNS = 12,
    MOST_ITEMS = 100,
    LONGEST_STRING = 10000,
    LONGEST_UNSPLIT = 16,
};

typedef struct {
    Printer *printer;
    size_t depth;
    bool shows_hidden;
    size_t latest_level;             // of the container that was opened last
    Array(const Object *) referents; // the targets of cycles, in the order of their numbers
} Inspector;

static Str inspect(Inspector *inspector, Value value);

static size_t indentation(const Inspector *inspector) {
    return inspector->printer->parents.count * 2;
}

static Str new_line(const Inspector *inspector, size_t extra) {
    return str_format(inspector->printer->arena, "\n%*s", (int)(indentation(inspector) + extra),
                      "");
}

static Str quote(Printer *printer, Str text) {
    char mark = '\'';
    if (str_contains(text, S("'")) && !str_contains(text, S("\"")))
        mark = '"';
    else if (str_contains(text, S("'")) && !str_contains(text, S("`")) &&
             !str_contains(text, S("${")))
        mark = '`';
    StrBuf quoted = {.arena = printer->arena};
    strbuf_add_byte(&quoted, mark);
    for (size_t at = 0; at < text.len;) {
        uint32_t character = utf8_next(text, &at);
        if (character == (uint32_t)mark || character == '\\')
            strbuf_format(&quoted, "\\%c", (char)character);
        else if (character >= '\b' && character <= '\r' && character != '\v')
            strbuf_format(&quoted, "\\%c", "btn-fr"[character - '\b']);
        else if (character < ' ' || (character >= 0x7F && character <= 0x9F))
            strbuf_format(&quoted, "\\x%02X", (unsigned)character);
        else
            utf8_add(&quoted, character);
    }
    strbuf_add_byte(&quoted, mark);
    return strbuf_str(&quoted);
}

// A long string is written as a sum of its lines.
static Str inspect_string(const Inspector *inspector, Str text) {
    Printer *printer = inspector->printer;
    size_t length = utf16_length(text);
    if (length > LONGEST_STRING) return printer_give_up(printer);
    if (length <= LONGEST_UNSPLIT || length + indentation(inspector) + 4 <= LINE_WIDTH)
        return quote(printer, text);
    StrList lines = {0};
    while (text.len) {
        size_t end = str_find(text, S("\n"), 0);
        Str line = end == STR_NOT_FOUND ? text : str_slice(text, 0, end + 1);
        array_push(printer->arena, &lines, quote(printer, line));
        text = str_skip(text, line.len);
    }
    return str_join(printer->arena, lines, print_parts(printer, S(" +"), new_line(inspector, 2)));
}

static Str inspect_function(const Inspector *inspector, Value function) {
    Printer *printer = inspector->printer;
    FunctionForm form = eval_function_form(function);
    if (inspector->shows_hidden || form == FORM_UNKNOWN || function.object->prototype ||
        printer_keys(printer, function).count)
        return printer_give_up(printer);
    Str name = printer_function_name(printer, function);
    if (form == FORM_CLASS)
        return print_parts(printer, S("[class "), name.len ? name : S("(anonymous)"), S("]"));
    return print_parts(printer, S("["), printer_function_tag(printer, function),
                       name.len ? S(": ") : S(" (anonymous)"), name, S("]"));
}

// 1 or less when the entries are too uneven, or too wide, for columns.
static size_t count_columns(const Inspector *inspector, StrList entries) {
    double total = 0;
    double widest = 0;
    for (size_t i = 0; i < entries.count; i++) {
        Str entry = entries.items[i];
        // Outside ASCII, columns go by how wide a terminal shows each character.
        if (utf16_length(entry) != entry.len || str_contains(entry, S("\n")))
            printer_give_up(inspector->printer);
        total += (double)entry.len + 2;
        widest = fmax(widest, (double)entry.len + 2);
    }
    double room = LINE_WIDTH - (double)indentation(inspector);
    if (widest * 3 >= room || (total / widest <= 5 && widest > 8)) return 1;
    // Aims at a square, where a character is 2.5 times as high as it is wide.
    double count = (double)entries.count;
    double width = fmax(widest - 3 - sqrt(widest - total / count), 1);
    return (size_t)fmin(fmin(round(sqrt(2.5 * width * count) / width), floor(room / widest)),
                        MOST_COLUMNS);
}

static StrList group_into_rows(const Inspector *inspector, StrList entries, bool aligns_right) {
    size_t columns = count_columns(inspector, entries);
    if (columns <= 1) return entries;
    size_t widths[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < entries.count; i++) {
        if (entries.items[i].len > widths[i % columns]) widths[i % columns] = entries.items[i].len;
    }
    StrList rows = {0};
    StrBuf row = {.arena = inspector->printer->arena};
    for (size_t i = 0; i < entries.count; i++) {
        int padding = (int)(widths[i % columns] - entries.items[i].len);
        strbuf_format(&row, "%*s%.*s", aligns_right ? padding : 0, "", STR_ARG(entries.items[i]));
        if ((i + 1) % columns != 0 && i + 1 < entries.count) {
            strbuf_format(&row, ", %*s", aligns_right ? 0 : padding, "");
            continue;
        }
        array_push(row.arena, &rows, strbuf_str(&row));
        row = (StrBuf){.arena = row.arena};
    }
    return rows;
}

static bool are_all_numbers(ValueList items) {
    for (size_t i = 0; i < items.count; i++) {
        if (items.items[i].kind != VALUE_NUMBER && items.items[i].kind != VALUE_BIGINT)
            return false;
    }
    return true;
}

typedef struct {
    Str reference; // <ref *1>, when a cycle leads here
    Str opener;
    Str closer;
    StrList entries;
} Container;

static bool fits_one_line(const Inspector *inspector, Container container) {
    if (inspector->latest_level >= inspector->printer->parents.count + SINGLE_LINE_LEVELS)
        return false;
    size_t width =
        indentation(inspector) + utf16_length(container.opener) + container.reference.len + 10;
    for (size_t i = 0; i < container.entries.count; i++) {
        if (str_contains(container.entries.items[i], S("\n"))) return false;
        width += utf16_length(container.entries.items[i]) + 2;
    }
    return width <= LINE_WIDTH;
}

static Str lay_out(const Inspector *inspector, Container container, bool is_grouped) {
    Printer *printer = inspector->printer;
    bool is_one_line = !is_grouped && fits_one_line(inspector, container);
    Str gap = is_one_line ? S(" ") : new_line(inspector, 2);
    Str entries =
        str_join(printer->arena, container.entries, str_concat(printer->arena, S(","), gap));
    return print_parts(printer, container.reference, container.reference.len ? S(" ") : S(""),
                       container.opener, gap, entries, is_one_line ? gap : new_line(inspector, 0),
                       container.closer);
}

// 0 when no cycle has led to the object.
static size_t reference_number(const Inspector *inspector, Value object) {
    for (size_t i = 0; i < inspector->referents.count; i++) {
        if (inspector->referents.items[i] == object.object) return i + 1;
    }
    return 0;
}

static StrList inspect_entries(Inspector *inspector, Value object, ValueList items, StrList keys) {
    Printer *printer = inspector->printer;
    StrList entries = {0};
    for (size_t i = 0; i < items.count; i++) {
        bool is_pair = value_is(object, OBJECT_MAP);
        Str entry = inspect(inspector, is_pair ? printer_pair_part(printer, items.items[i], 0)
                                               : items.items[i]);
        if (is_pair)
            entry = print_parts(printer, entry, S(" => "),
                                inspect(inspector, printer_pair_part(printer, items.items[i], 1)));
        array_push(printer->arena, &entries, entry);
    }
    for (size_t i = 0; i < keys.count; i++) {
        Str key = keys.items[i];
        if (eval_is_accessor(object, key)) printer_give_up(printer);
        Str value = inspect(inspector, printer_get(printer, object, key));
        array_push(
            printer->arena, &entries,
            print_parts(printer, is_plain_key(key) ? key : quote(printer, key), S(": "), value));
    }
    if (inspector->shows_hidden && value_is(object, OBJECT_ARRAY))
        array_push(printer->arena, &entries,
                   str_format(printer->arena, "[length]: %zu", items.count));
    return entries;
}

static Str inspect_container(Inspector *inspector, Value object) {
    Printer *printer = inspector->printer;
    bool is_array = value_is(object, OBJECT_ARRAY);
    bool has_keys = value_is(object, OBJECT_PLAIN);
    ValueList items = has_keys ? (ValueList){0} : printer_items(printer, object);
    StrList keys = has_keys ? printer_keys(printer, object) : (StrList){0};
    Str name = printer_class_name(printer, object);
    Container container = {.opener = is_array ? S("[") : S("{"),
                           .closer = is_array ? S("]") : S("}")};
    if (!is_array && !str_is(name, "Object")) {
        // What else is shown of these differs between versions of Node.
        if (inspector->shows_hidden) return printer_give_up(printer);
        container.opener =
            has_keys ? str_concat(printer->arena, name, S(" {"))
                     : str_format(printer->arena, "%.*s(%zu) {", STR_ARG(name), items.count);
    }
    if (items.count + keys.count == 0 && !(is_array && inspector->shows_hidden))
        return str_concat(printer->arena, container.opener, container.closer);

    size_t level = printer->parents.count;
    if (!printer_enter(printer, object)) {
        if (!reference_number(inspector, object))
            array_push(printer->arena, &inspector->referents, object.object);
        return str_format(printer->arena, "[Circular *%zu]", reference_number(inspector, object));
    }
    if (level <= inspector->depth) {
        inspector->latest_level = level;
        if (items.count > MOST_ITEMS) printer_give_up(printer);
        container.entries = inspect_entries(inspector, object, items, keys);
    }
    printer_leave(printer);
    if (level > inspector->depth) return print_parts(printer, S("["), name, S("]"));

    size_t reference = reference_number(inspector, object);
    if (reference) container.reference = str_format(printer->arena, "<ref *%zu>", reference);
    size_t count = container.entries.count;
    if (is_array && count > MOST_UNGROUPED)
        container.entries = group_into_rows(inspector, container.entries,
                                            count == items.count && are_all_numbers(items));
    return lay_out(inspector, container, container.entries.count != count);
}

static Str inspect(Inspector *inspector, Value value) {
    Printer *printer = inspector->printer;
    if (!printer_accepts(printer, value)) return S("");
    if (value.kind == VALUE_STRING) return inspect_string(inspector, value.string);
    if (value.kind != VALUE_OBJECT) return print_literal(printer, value);
    if (value_is_callable(value)) return inspect_function(inspector, value);
    if (value_is(value, OBJECT_ERROR)) return printer_give_up(printer); // it shows its stack
    if (!value_is(value, OBJECT_REGEX)) return inspect_container(inspector, value);
    return inspector->shows_hidden ? printer_give_up(printer) : print_text(printer, value);
}

Str print_node_placeholder(Printer *printer, char letter, Value value) {
    switch (letter) {
    case 's':
        if (value.kind != VALUE_OBJECT || value_is_callable(value) ||
            printer_has_method(printer, value, S("toString")))
            return print_literal(printer, value);
        return inspect(&(Inspector){.printer = printer}, value);
    case 'j': return print_json(printer, value);
    case 'o':
        return inspect(&(Inspector){.printer = printer, .depth = 4, .shows_hidden = true}, value);
    case 'O': return inspect(&(Inspector){.printer = printer, .depth = 2}, value);
    case 'c': return S("");
    default: return print_literal(printer, printer_convert_number(printer, letter, value));
    }
}

Str print_node_surplus(Printer *printer, Value value) {
    return value.kind == VALUE_STRING ? value.string : print_node_placeholder(printer, 'O', value);
}
