// What each single test of one run executed, so that a client can filter its coverage by test.
#pragma once

#include "coverage/calls.h"
#include "server/wire.h"

RunCalls *run_calls_new(const Host *host);
// Takes NULL too.
void run_calls_delete(RunCalls *calls);
// Takes an EVENT_CALLS.
void run_calls_add(RunCalls *calls, const Event *event);
// The member `tests` of the `coverage` event.
void run_calls_write_tests(const RunCalls *calls, const Wire *wire, Coverage coverage);
size_t run_calls_count(const RunCalls *calls);
// The points of `file` that lie in functions. Those of the functions that one test executed keep
// whether they ran, and the others have no hits. `text` is the one that was measured.
FileCoverage run_calls_filter(Arena *out, const RunCalls *calls, uint32_t test,
                              const FileCoverage *file, Str text);
