// The tools that a coding agent gets. Each stands for a command line of jtr.
#pragma once

#include "base/json.h"

// A call of a tool, with its arguments checked.
typedef struct {
    StrList words;   // the command and its flags; none for a call that follows up an earlier one
    StrList targets; // they may start with a dash
    Str handle;      // of that earlier call
    bool cancels;    // it
    double wait_seconds;
    Str problem; // with the arguments, if there is one
} ToolCall;

void tools_write(JsonWriter *json, const char *key);
// False if there is no such tool. `arguments` may be NULL.
bool tool_call_read(Arena *out, Str name, const Json *arguments, ToolCall *call);
