// Makes the frames of an OutputReader.
#pragma once

#include "base/json.h"
#include "framework/runner.h"

// `path` is empty for a frame that is about no file.
JsonWriter frame_open(Arena *out, const char *type, Str path);
void frame_send(FrameSink sink, JsonWriter json);
// What begins a line that injected code writes for the reader. No test prints it by chance.
Str frame_mark(Arena *out, const Reporting *reporting);
