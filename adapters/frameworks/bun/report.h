// Reads the report that Bun prints, and the signals of reporters/bun/signals.cjs among it.
#pragma once

#include "framework/runner.h"

extern const OutputReader bun_report_reader;
