// Reads the errors that Bun prints. Each is an excerpt of the source, a message and a stack, and
// only the message is always there.
#pragma once

#include "base/json.h"

typedef struct {
    Str message;
    Str stack;
    Str text; // all of it
} PrintedError;

typedef Array(PrintedError) PrintedErrors;

// Whether an error may begin with this line.
bool printed_error_may_begin(Str line);
// The text has no colours. What is no part of an error, such as a child's output, goes to `rest`.
PrintedErrors printed_errors_read(Arena *out, Str text, StrBuf *rest);
// The line of its first frame in that file, or 0.
uint32_t printed_error_line(PrintedError error, Str path);
// As an error of a frame, with the values that its message compares.
void printed_error_write(JsonWriter *json, const char *key, PrintedError error);
