// Makes frames of the report that `deno test` prints, and of the messages that
// reporters/deno writes into it.
#pragma once

#include "framework/runner.h"

extern const OutputReader deno_report_reader;

// What starts a message. No test's output has it by chance.
Str deno_message_mark(Arena *out, const Reporting *reporting);
