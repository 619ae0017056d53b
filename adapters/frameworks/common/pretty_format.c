#include "frameworks/common/pretty_format.h"

static Str print_string(Printer *printer, Str text, PrettyStyle style) {
    if (style.is_like_source) return print_parts(printer, S("'"), text, S("'"));
    StrBuf quoted = {.arena = printer->arena};
    strbuf_add_byte(&quoted, '"');
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '"' || text.ptr[i] == '\\') strbuf_add_byte(&quoted, '\\');
        strbuf_add_byte(&quoted, text.ptr[i]);
    }
    strbuf_add_byte(&quoted, '"');
    return strbuf_str(&quoted);
}

static Str print_error(Printer *printer, Value error) {
    Str name = print_text(printer, printer_get(printer, error, S("name")));
    Str message = print_text(printer, printer_get(printer, error, S("message")));
    return print_parts(printer, S("["), name, name.len && message.len ? S(": ") : S(""), message,
                       S("]"));
}

static Str print_property(Printer *printer, Value object, Str key, PrettyStyle style) {
    // Vitest has plugins for the React elements and matchers that carry this key.
    if (style.is_like_source && str_is(key, "$$typeof")) return printer_give_up(printer);
    Str value = print_pretty(printer, printer_get(printer, object, key), style);
    if (!style.is_like_source || !is_plain_key(key)) key = print_string(printer, key, style);
    return print_parts(printer, key, S(": "), value);
}

static Str print_item(Printer *printer, Value container, Value item, PrettyStyle style) {
    if (!value_is(container, OBJECT_MAP)) return print_pretty(printer, item, style);
    Str key = print_pretty(printer, printer_pair_part(printer, item, 0), style);
    return print_parts(printer, key, S(" => "),
                       print_pretty(printer, printer_pair_part(printer, item, 1), style));
}

static Str print_entries(Printer *printer, Value container, PrettyStyle style) {
    bool has_keys = value_is(container, OBJECT_PLAIN);
    ValueList items = has_keys ? (ValueList){0} : printer_items(printer, container);
    StrList keys = has_keys ? printer_keys(printer, container) : (StrList){0};
    if (!style.is_like_source) strlist_sort(keys);
    size_t count = items.count + keys.count;
    StrList entries = {0};
    for (size_t i = 0; i < count && i < style.width; i++) {
        array_push(printer->arena, &entries,
                   has_keys ? print_property(printer, container, keys.items[i], style)
                            : print_item(printer, container, items.items[i], style));
    }
    if (count > style.width)
        array_push(printer->arena, &entries,
                   str_format(printer->arena, "…(%zu)", count - style.width));
    Str margin = style.is_like_source && count ? S(" ") : S("");
    return print_parts(printer, margin, str_join(printer->arena, entries, S(", ")), margin);
}

static Str print_container(Printer *printer, Value container, PrettyStyle style) {
    Str name = printer_class_name(printer, container);
    if (printer->parents.count > style.depth) return print_parts(printer, S("["), name, S("]"));
    if (printer_has_method(printer, container, S("toJSON"))) return printer_give_up(printer);
    Str entries = print_entries(printer, container, style);
    if (value_is(container, OBJECT_ARRAY)) return print_parts(printer, S("["), entries, S("]"));
    bool is_named =
        !value_is(container, OBJECT_PLAIN) || (style.is_like_source && !str_is(name, "Object"));
    return print_parts(printer, is_named ? name : S(""), is_named ? S(" {") : S("{"), entries,
                       S("}"));
}

Str print_pretty(Printer *printer, Value value, PrettyStyle style) {
    if (!printer_accepts(printer, value)) return S("");
    if (value.kind == VALUE_STRING) return print_string(printer, value.string, style);
    if (value.kind != VALUE_OBJECT || value_is(value, OBJECT_REGEX))
        return print_literal(printer, value);
    if (value_is(value, OBJECT_ERROR)) return print_error(printer, value);
    if (value_is_callable(value)) {
        Str name = printer_function_name(printer, value);
        return print_parts(printer, S("[Function "), name.len ? name : S("anonymous"), S("]"));
    }
    if (!printer_enter(printer, value)) return S("[Circular]");
    Str text = print_container(printer, value, style);
    printer_leave(printer);
    return text;
}
