// A run as people see it: a line for each test or file, live progress, the failures, a summary.
#pragma once

#include "cli/quiet.h"
#include "run/event.h"
#include "wire/rerun.h"

typedef struct RunView RunView;

RunView *run_view_new(Cli *cli, size_t tests, size_t files, const Rerun *rerun, Amount amount);
void run_view_delete(RunView *view);

// Times are in milliseconds since the run began.
void run_view_event(RunView *view, const Event *event, double now);
// On a terminal, nothing appears between two calls of this, except at the run's end.
void run_view_tick(RunView *view, double now);
// Shows the text at once, as it is.
void run_view_print(RunView *view, Str text);
void run_view_set_stopping(RunView *view, bool has_bailed);
// What is added to this page is shown at the end, between the failures and the summary.
Page *run_view_appendix(RunView *view);
// For whole lines that go between those of the tests.
Page *run_view_page(RunView *view);
