// Validated JSON documents, and JSON output.
#pragma once

#include "base/error.h"

typedef enum {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} JsonKind;

typedef struct Json Json;
struct Json {
    JsonKind kind;
    bool boolean;
    double number;
    Str string;  // unescaped
    Str key;     // set on the members of an object
    Json *items; // an array's items, or an object's members in order
    size_t count;
    size_t offset; // in the text: where the member's key, or else the value, starts
};

typedef enum { JSON_STRICT, JSON_WITH_COMMENTS /* and trailing commas */ } JsonDialect;

typedef struct {
    const Json *root; // NULL on error
    Error error;      // has a line and column, but no path
} JsonResult;

// Strings may borrow from `text`, and must be UTF-8 (see utf8_repair).
// A repeated key takes its last value. Nesting is limited to 1,000 levels.
JsonResult json_parse(Arena *out, Str text, JsonDialect dialect);

// These take NULL and values of another kind, so that look-ups chain.
const Json *json_get(const Json *object, const char *key);
const Json *json_get_str(const Json *object, Str key);
Str json_string(const Json *value);
double json_number(const Json *value, double fallback);
bool json_is_true(const Json *value);

// An object with the members of both, which it shares; those of `over` win. Either may be NULL.
const Json *json_merge(Arena *out, const Json *base, const Json *over);

// Adds a quoted string. Bytes that are not UTF-8 become U+FFFD.
void json_add_string(StrBuf *buffer, Str text);

// Places the commas. Start one with {.out = &buffer}. `key` is NULL in an array and at the root.
typedef struct {
    StrBuf *out;
    bool needs_comma;
} JsonWriter;

// For a key that may hold a NUL. The value that follows is written without a key.
void json_write_key(JsonWriter *writer, Str key);
void json_open_object(JsonWriter *writer, const char *key);
void json_close_object(JsonWriter *writer);
void json_open_array(JsonWriter *writer, const char *key);
void json_close_array(JsonWriter *writer);
void json_write_string(JsonWriter *writer, const char *key, Str value);
void json_write_strings(JsonWriter *writer, const char *key, StrList values);
void json_write_number(JsonWriter *writer, const char *key, double value);
void json_write_boolean(JsonWriter *writer, const char *key, bool value);
// `text` is already JSON.
void json_write_raw(JsonWriter *writer, const char *key, Str text);
// A parsed value as text again; NULL gives `null`.
Str json_to_text(Arena *out, const Json *value);
