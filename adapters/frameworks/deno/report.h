// Makes frames of the report that `deno test` prints, and of the messages that
// reporters/deno writes into it.
#pragma once

#include "framework/runner.h"

extern const OutputReader deno_report_reader;
