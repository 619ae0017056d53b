// An event's failures as plain text, for reports that have no colours and no layout.
#pragma once

#include "run/event.h"

#define CUT_ADVICE "(cut; jtr run --verbose shows all)"

// Its titles joined by " > ", after its project if it has one.
Str event_test_name(Arena *out, const Event *event);
// Messages, values and stacks, with paths relative to `folder`; cut to about `most_bytes`.
Str event_failure_text(Arena *out, const Event *event, Str folder, size_t most_bytes);
