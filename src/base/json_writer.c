#include "base/json.h"

#include "base/bytes.h"
#include "base/number.h"
#include "base/utf8.h"

#include <math.h>

static void add_escape(StrBuf *buffer, char byte) {
    static const char escaped[] = "\"\\\b\f\n\r\t";
    const char *known = byte ? strchr(escaped, byte) : NULL;
    if (!known) {
        strbuf_format(buffer, "\\u%04x", (unsigned)byte);
        return;
    }
    strbuf_add_byte(buffer, '\\');
    strbuf_add_byte(buffer, "\"\\bfnrt"[known - escaped]);
}

static Matches needs_care(Bytes bytes) {
    return ~bytes_between(bytes, ' ', 0x7F) | (bytes == '"') | (bytes == '\\');
}

void json_add_string(StrBuf *buffer, Str text) {
    strbuf_add_byte(buffer, '"');
    size_t written = 0;
    for (size_t at = 0; (at = bytes_find(text, at, needs_care)) < text.len;) {
        size_t start = at;
        uint32_t code_point = utf8_next(text, &at);
        if (at > start + 1) continue;
        strbuf_add(buffer, str_slice(text, written, start));
        written = at;
        if (code_point >= 0x80)
            utf8_add(buffer, code_point);
        else
            add_escape(buffer, (char)code_point);
    }
    strbuf_add(buffer, str_skip(text, written));
    strbuf_add_byte(buffer, '"');
}

void json_write_key(JsonWriter *writer, Str key) {
    if (writer->needs_comma) strbuf_add_byte(writer->out, ',');
    json_add_string(writer->out, key);
    strbuf_add_byte(writer->out, ':');
    writer->needs_comma = false;
}

static void start_value(JsonWriter *writer, const char *key) {
    if (key) json_write_key(writer, str_from(key));
    if (writer->needs_comma) strbuf_add_byte(writer->out, ',');
    writer->needs_comma = true;
}

static void add_bracket(JsonWriter *writer, char bracket) {
    strbuf_add_byte(writer->out, bracket);
    writer->needs_comma = bracket == '}' || bracket == ']';
}

void json_open_object(JsonWriter *writer, const char *key) {
    start_value(writer, key);
    add_bracket(writer, '{');
}

void json_close_object(JsonWriter *writer) {
    add_bracket(writer, '}');
}

void json_open_array(JsonWriter *writer, const char *key) {
    start_value(writer, key);
    add_bracket(writer, '[');
}

void json_close_array(JsonWriter *writer) {
    add_bracket(writer, ']');
}

void json_write_string(JsonWriter *writer, const char *key, Str value) {
    start_value(writer, key);
    json_add_string(writer->out, value);
}

void json_write_strings(JsonWriter *writer, const char *key, StrList values) {
    json_open_array(writer, key);
    for (size_t i = 0; i < values.count; i++) json_write_string(writer, NULL, values.items[i]);
    json_close_array(writer);
}

void json_write_number(JsonWriter *writer, const char *key, double value) {
    start_value(writer, key);
    if (isfinite(value))
        number_add(writer->out, value);
    else
        strbuf_add(writer->out, S("null"));
}

void json_write_boolean(JsonWriter *writer, const char *key, bool value) {
    start_value(writer, key);
    strbuf_add(writer->out, value ? S("true") : S("false"));
}

void json_write_raw(JsonWriter *writer, const char *key, Str text) {
    start_value(writer, key);
    strbuf_add(writer->out, text);
}

static void write_value(JsonWriter *writer, const Json *value) {
    switch (value ? value->kind : JSON_NULL) {
    case JSON_NULL: json_write_raw(writer, NULL, S("null")); return;
    case JSON_BOOLEAN: json_write_boolean(writer, NULL, value->boolean); return;
    case JSON_NUMBER: json_write_number(writer, NULL, value->number); return;
    case JSON_STRING: json_write_string(writer, NULL, value->string); return;
    default: break;
    }
    bool is_object = value->kind == JSON_OBJECT;
    (is_object ? json_open_object : json_open_array)(writer, NULL);
    for (size_t i = 0; i < value->count; i++) {
        if (is_object) json_write_key(writer, value->items[i].key);
        write_value(writer, &value->items[i]);
    }
    (is_object ? json_close_object : json_close_array)(writer);
}

Str json_to_text(Arena *out, const Json *value) {
    StrBuf text = {.arena = out};
    write_value(&(JsonWriter){.out = &text}, value);
    return strbuf_str(&text);
}
