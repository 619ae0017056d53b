// The lines of `jtr list --json` and `jtr run --json`.
#pragma once

#include "base/json.h"
#include "coverage/model.h"
#include "run/event.h"

void json_add_file(StrBuf *out, Arena *scratch, Str cwd, const TestFile *file);
// Adds nothing for an event that is not part of the format.
void json_add_event(StrBuf *out, Arena *scratch, Str cwd, const Event *event);
void json_add_coverage(StrBuf *out, Arena *scratch, Str cwd, Coverage coverage);
// Writes `problems` into an open object.
void json_write_problems(JsonWriter *json, Arena *scratch, Str cwd, ErrorList problems);
