// Each value is told how much room is left. The sums below follow loupe's, odd as some are, because
// they decide where a title is cut.
#include "frameworks/common/loupe.h"

#include "base/json.h"
#include "base/utf8.h"

#include <math.h>

static double width(Str text) {
    return (double)utf16_length(text);
}

static bool is_invisible(uint32_t character) {
    static const uint32_t ranges[][2] = {
        {0, 0x1F},        {0x7F, 0x9F},     {0xAD, 0xAD},     {0x600, 0x604},
        {0x70F, 0x70F},   {0x17B4, 0x17B5}, {0x200C, 0x200F}, {0x2028, 0x202F},
        {0x2060, 0x206F}, {0xFEFF, 0xFEFF}, {0xFFF0, 0xFFFF},
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && character >= ranges[i][0]; i++) {
        if (character <= ranges[i][1]) return true;
    }
    return false;
}

static Str print_string(Printer *printer, Str text, double room) {
    StrBuf escaped = {.arena = printer->arena};
    for (size_t at = 0; at < text.len;) {
        uint32_t character = utf8_next(text, &at);
        if (character == '\'')
            strbuf_add(&escaped, S("\\'"));
        else if (!is_invisible(character))
            utf8_add(&escaped, character);
        else if (character >= '\b' && character <= '\r' && character != '\v')
            strbuf_format(&escaped, "\\%c", "btn-fr"[character - '\b']);
        else
            strbuf_format(&escaped, "\\u%04x", (unsigned)character);
    }
    return print_parts(printer, S("'"), print_shortened(printer, strbuf_str(&escaped), room - 2),
                       S("'"));
}

// As in JSON, but with the two kinds of quotes swapped.
static Str print_key(Printer *printer, Str key) {
    if (is_plain_key(key)) return key;
    if (str_ends_with(key, S("\\"))) return printer_give_up(printer);
    StrBuf json = {.arena = printer->arena};
    json_add_string(&json, key);
    StrBuf quoted = {.arena = printer->arena};
    for (size_t i = 1; i + 1 < json.len; i++) {
        if (json.ptr[i] == '\'') strbuf_add_byte(&quoted, '\\');
        if (json.ptr[i] != '\\' || json.ptr[i + 1] != '"') strbuf_add_byte(&quoted, json.ptr[i]);
    }
    return print_parts(printer, S("'"), strbuf_str(&quoted), S("'"));
}

// A container has either items or keys.
typedef struct {
    Value container;
    ValueList items;
    StrList keys;
} Entries;

// A key uses up room for the entry that is printed next as well.
static Str print_entry(Printer *printer, const Entries *entries, size_t index, double *room) {
    Str label = S("");
    Value value;
    if (entries->keys.count) {
        Str key = entries->keys.items[index];
        label = str_concat(printer->arena, print_key(printer, key), S(": "));
        value = printer_get(printer, entries->container, key);
    } else if (value_is(entries->container, OBJECT_MAP)) {
        Value pair = entries->items.items[index];
        label = str_concat(printer->arena,
                           print_loupe(printer, printer_pair_part(printer, pair, 0), *room - 4),
                           S(" => "));
        value = printer_pair_part(printer, pair, 1);
    } else {
        value = entries->items.items[index];
    }
    *room -= width(label);
    bool is_last = index + 1 == entries->items.count + entries->keys.count;
    return print_parts(printer, label, print_loupe(printer, value, *room),
                       is_last ? S("") : S(", "));
}

static Str print_entries(Printer *printer, const Entries *entries, double room) {
    size_t count = entries->items.count + entries->keys.count;
    StrBuf out = {.arena = printer->arena};
    double used = 0;
    size_t shown = 0;
    for (Str next = S(""); shown < count && !printer->is_unsure;) {
        size_t left = count - shown;
        double entry_room = room - used - (left > 1 ? 2 : 0);
        Str entry = shown ? next : print_entry(printer, entries, 0, &entry_room);
        double with_entry = used + width(entry);
        double marker = width(str_format(printer->arena, "…(%zu)", left));
        bool crowds_marker = with_entry + marker > room;
        if (left == 1 ? with_entry > room && used + marker <= room : left > 2 && crowds_marker)
            break;
        next = left > 1 ? print_entry(printer, entries, shown + 1, &entry_room) : S("");
        if (left == 2 && crowds_marker && with_entry + width(next) > room) break;
        strbuf_add(&out, entry);
        used = with_entry;
        shown++;
        if (left > 2 && used + width(next) >= room) break;
    }
    if (shown < count) strbuf_format(&out, "…(%zu)", count - shown);
    return strbuf_str(&out);
}

static Str print_list(Printer *printer, Value list, double room) {
    Entries entries = {.container = list, .items = printer_items(printer, list)};
    bool is_array = value_is(list, OBJECT_ARRAY);
    Str name = printer_class_name(printer, list);
    if (entries.items.count == 0)
        return is_array ? S("[]") : str_concat(printer->arena, name, S("{}"));
    // loupe looks for cycles only through objects; this entry just counts towards the depth limit.
    array_push(printer->arena, &printer->parents, list.object);
    Str text = print_entries(printer, &entries, room - (is_array ? 4 : 7));
    printer_leave(printer);
    return is_array ? print_parts(printer, S("[ "), text, S(" ]"))
                    : print_parts(printer, name, S("{ "), text, S(" }"));
}

static Str print_object(Printer *printer, Value object, double room) {
    if (printer_has_method(printer, object, S("inspect"))) return printer_give_up(printer);
    Str name = object.object->prototype ? printer_class_name(printer, object) : S("");
    Entries entries = {.container = object, .keys = printer_keys(printer, object)};
    if (entries.keys.count == 0) return str_concat(printer->arena, name, S("{}"));
    if (!printer_enter(printer, object)) return str_concat(printer->arena, name, S("[Circular]"));
    Str text = print_entries(printer, &entries, room - width(name) - 4);
    printer_leave(printer);
    return print_parts(printer, name, S("{ "), text, S(" }"));
}

static Str print_error(Printer *printer, Value error, double room) {
    static const char *const unlisted[] = {"stack",   "line",        "column",     "name",
                                           "message", "fileName",    "lineNumber", "columnNumber",
                                           "number",  "description", "cause",      NULL};
    Entries entries = {.container = error};
    StrList keys = printer_keys(printer, error);
    for (size_t i = 0; i < keys.count; i++) {
        if (!str_is_any(keys.items[i], unlisted))
            array_push(printer->arena, &entries.keys, keys.items[i]);
    }
    Str name = print_text(printer, printer_get(printer, error, S("name")));
    Str message = print_text(printer, printer_get(printer, error, S("message")));
    Str head = print_parts(printer, name, message.len ? S(": ") : S(""),
                           print_shortened(printer, message, room - width(name)));
    if (entries.keys.count == 0) return head;
    if (!printer_enter(printer, error)) return S("[Circular]");
    Str text = print_entries(printer, &entries, room - width(head) - 5);
    printer_leave(printer);
    return print_parts(printer, head, S(" { "), text, S(" }"));
}

// loupe takes the flags to be what lies between the second slash and the third, if there is one.
static Str print_regex(Printer *printer, Value regex, double room) {
    Str text = print_text(printer, regex);
    Str source = str_slice(text, 1, str_find_last(text, '/'));
    str_cut(&text, '/');
    str_cut(&text, '/');
    Str flags = str_cut(&text, '/');
    return print_parts(printer, S("/"), print_shortened(printer, source, room - 2 - width(flags)),
                       S("/"), flags);
}

static Str print_function(Printer *printer, Value function, double room) {
    Str name = print_shortened(printer, printer_function_name(printer, function), room - 11);
    return print_parts(printer, S("["), printer_function_tag(printer, function),
                       name.len ? S(" ") : S(""), name, S("]"));
}

static Str print_primitive(Printer *printer, Value value, double room) {
    if (value.kind == VALUE_STRING) return print_string(printer, value.string, room);
    if (value.kind == VALUE_BIGINT) {
        Str digits = print_shortened(printer, value.string, room - 1);
        return str_is(digits, "…") ? digits : str_concat(printer->arena, digits, S("n"));
    }
    if (value.kind != VALUE_NUMBER || !isfinite(value.number)) return print_text(printer, value);
    if (value.number == 0) return signbit(value.number) ? S("-0") : S("+0");
    return print_shortened(printer, print_text(printer, value), room);
}

Str print_loupe(Printer *printer, Value value, double room) {
    if (!printer_accepts(printer, value)) return S("");
    if (value.kind != VALUE_OBJECT) return print_primitive(printer, value, room);
    if (value_is_callable(value)) return print_function(printer, value, room);
    switch (value.object->kind) {
    case OBJECT_PLAIN: return print_object(printer, value, room);
    case OBJECT_ERROR: return print_error(printer, value, room);
    case OBJECT_REGEX: return print_regex(printer, value, room);
    default: return print_list(printer, value, room);
    }
}
