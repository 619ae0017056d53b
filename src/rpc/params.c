// Reading the parameters of a request, as rpc.h declares it.
#include "rpc/rpc.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void request_fail(Request *request, int code, const char *format, ...) {
    if (request->code) return;
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    request->code = code;
    request->message = str_copy(request->arena, str_from(text));
}

static void expect(Request *request, const char *name, const char *what) {
    request_fail(request, RPC_INVALID_PARAMS, "\"%s\" must be %s", name, what);
}

static const char *const KIND_NAMES[] = {
    [JSON_NULL] = "null",       [JSON_BOOLEAN] = "true or false", [JSON_NUMBER] = "a number",
    [JSON_STRING] = "a string", [JSON_ARRAY] = "an array",        [JSON_OBJECT] = "an object"};

const Json *param_optional(Request *request, const Json *object, const char *name, JsonKind kind) {
    const Json *value = json_get(object, name);
    if (!value || value->kind == JSON_NULL) return NULL;
    if (value->kind == kind) return value;
    // Lua cannot tell an empty object from an empty array.
    if (kind == JSON_OBJECT && value->kind == JSON_ARRAY && value->count == 0) return value;
    expect(request, name, KIND_NAMES[kind]);
    return NULL;
}

const Json *param_required(Request *request, const Json *object, const char *name, JsonKind kind) {
    const Json *value = param_optional(request, object, name, kind);
    if (!value) expect(request, name, KIND_NAMES[kind]);
    return value;
}

Str param_string(Request *request, const Json *object, const char *name) {
    return json_string(param_required(request, object, name, JSON_STRING));
}

uint32_t param_count(Request *request, const Json *object, const char *name) {
    double number = json_number(json_get(object, name), -1);
    // Some clients say "the end of the line" with the largest number that they have.
    if (number >= 0 && number == floor(number))
        return number < INT32_MAX ? (uint32_t)number : INT32_MAX;
    expect(request, name, "a whole number from 0 up");
    return 0;
}

bool param_flag(Request *request, const Json *object, const char *name) {
    return json_is_true(param_optional(request, object, name, JSON_BOOLEAN));
}

StrList param_strings(Request *request, const Json *object, const char *name) {
    const Json *array = param_optional(request, object, name, JSON_ARRAY);
    StrList strings = {0};
    for (size_t i = 0; array && i < array->count; i++) {
        if (array->items[i].kind != JSON_STRING) expect(request, name, "an array of strings");
        array_push(request->arena, &strings, json_string(&array->items[i]));
    }
    return strings;
}
