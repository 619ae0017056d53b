// The lines of `jtr list --json` and `jtr run --json`.
#pragma once

#include "base/json.h"
#include "run/event.h"

void json_add_file(StrBuf *out, Arena *scratch, Str cwd, const TestFile *file);
// Adds nothing for an event that is not part of the format.
void json_add_event(StrBuf *out, Arena *scratch, Str cwd, const Event *event);
// Writes `problems` into an open object.
void json_write_problems(JsonWriter *json, Arena *scratch, Str cwd, ErrorList problems);
