// When continuous runs start and stop, and with which files. It has no clock, file or process.
#pragma once

#include "base/table.h"
#include "run/event.h"

// Waits for a burst of events to end. The zero value has heard none.
typedef struct {
    size_t events;
    uint64_t first_ms;
    uint64_t last_ms;
} Settling;

void settling_hear(Settling *settling, uint64_t now_ms);
uint64_t settling_wait_ms(const Settling *settling, uint64_t now_ms);

typedef enum {
    ORDER_NONE,
    ORDER_AFFECTED,
    ORDER_FIRST, // all targets; like the one above, it gives way to a save
    ORDER_ALL,   // this and those below are the user's, and a save waits for them
    ORDER_FAILED,
    ORDER_UPDATE_SNAPSHOTS,
} OrderKind;

typedef struct {
    Str path;
    Str reason;
} DueFile;

typedef Array(DueFile) DueList;

typedef struct {
    OrderKind kind;
    DueList files;         // of ORDER_AFFECTED, sorted by path
    uint64_t source_edits; // counts the saves so far of files other than tests
} WatchOrder;

WatchOrder watch_order_copy(Arena *out, const WatchOrder *order);

// The zero value is idle.
typedef struct {
    Table due_files; // the test files that have not run to their end since a change affected them
    OrderKind running;
    OrderKind asked;
    bool wants_cancel;
    bool is_cancelling;
    bool is_paused;
    bool is_resting; // the user has cancelled, so the due files wait for the next change
    bool is_held;    // by a run that the user started elsewhere
} Policy;

// With `cancels`, an automatic run gives way.
void policy_add_due(Policy *policy, Str path, Str reason, bool cancels);
void policy_forget(Policy *policy, Str path);
// It takes the place of an automatic run, and follows one of the user's.
void policy_ask(Policy *policy, OrderKind kind);
// Pausing cancels an automatic run. Changes go on adding up.
void policy_pause(Policy *policy, bool is_paused);
size_t policy_due_count(const Policy *policy);

// True once for a run that is to be cancelled.
bool policy_take_cancel(Policy *policy);
// Anything but ORDER_NONE counts as running, until policy_run_ended.
WatchOrder policy_take_order(Policy *policy, Arena *out);
// For each file that the run turned out to have.
void policy_run_includes(Policy *policy, Str path);
void policy_run_event(Policy *policy, const Event *event);
// For a cancel that did not come from policy_take_cancel.
void policy_run_cancelled(Policy *policy);
void policy_run_ended(Policy *policy);
void policy_free(Policy *policy);
