// Errors are values that say what went wrong and where. Only the front ends print them.
#pragma once

#include "base/str.h"

// Lines and columns count from 1, and 0 is "not known". Columns count bytes.
typedef struct {
    Str path;
    uint32_t line;
    uint32_t column;
} Location;

typedef enum {
    ERROR_NONE,
    ERROR_ABSENT,    // no such file, package or test
    ERROR_IO,        // it exists, but the system refused
    ERROR_TOO_LARGE, // past a documented limit
    ERROR_SYNTAX,
    ERROR_UNKNOWN_VALUE, // cannot be worked out without running code
    ERROR_USAGE,
    ERROR_SETUP,
} ErrorCode;

// The zero value is success.
typedef struct {
    ErrorCode code;
    Str message;
    Location where;
} Error;

typedef Array(Error) ErrorList;

static inline Error error_copy(Arena *out, Error error) {
    error.message = str_copy(out, error.message);
    error.where.path = str_copy(out, error.where.path);
    return error;
}

// A list that borrows this one error, and is empty for success.
static inline ErrorList error_list_of(Error *error) {
    return (ErrorList){error, error->code ? 1 : 0, 1};
}
