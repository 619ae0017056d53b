// Tells injected code to measure coverage. docs/reporters.md describes the file.
#pragma once

#include "framework/runner.h"

GeneratedFile coverage_request_file(Arena *out, const RunnerRequest *request);
