// When continuous runs start and stop, and with which files. It has no clock, file or process.
#pragma once

#include "base/table.h"
#include "run/event.h"

// Waits for a burst of events to end. The zero value has heard none.
typedef struct {
    size_t events;
    uint64_t first_ms;
    uint64_t last_ms;
    bool is_one_save; // all events are about one file
} Settling;

void settling_hear(Settling *settling, uint64_t now_ms);
uint64_t settling_wait_ms(const Settling *settling, uint64_t now_ms);

typedef enum {
    ORDER_NONE,
    ORDER_AFFECTED,
    ORDER_FIRST, // all targets; like the one above, it gives way to a save
    ORDER_ALL,   // this and those below are the user's, and a save waits for them
    ORDER_POSTPONED,
    ORDER_FAILED,
    ORDER_UPDATE_SNAPSHOTS,
} OrderKind;

typedef struct {
    Str path;
    Str reason;
    uint32_t risk;     // the higher, the likelier that the change has broken it
    bool is_postponed; // it waits until the user asks for it
} DueFile;

typedef Array(DueFile) DueList;

typedef struct {
    OrderKind kind;
    DueList files;         // sorted by path; see order_names_files
    uint64_t source_edits; // counts the saves so far of files other than tests
} WatchOrder;

static inline bool order_names_files(OrderKind kind) {
    return kind == ORDER_AFFECTED || kind == ORDER_POSTPONED;
}

WatchOrder watch_order_copy(Arena *out, const WatchOrder *order);

// The zero value is idle.
typedef struct {
    Table due_files; // the test files that have not run to their end since a change affected them
    size_t postponed_count;
    OrderKind running;
    OrderKind asked;
    bool wants_cancel;
    bool is_cancelling;
    bool is_paused;
    bool is_resting; // the user has cancelled, so the due files wait for the next change
    bool is_held;    // by a run that the user started elsewhere
} Policy;

// With `cancels`, an automatic run gives way, unless the file is postponed.
void policy_add_due(Policy *policy, DueFile file, bool cancels);
void policy_forget(Policy *policy, Str path);
// It takes the place of an automatic run, and follows one of the user's.
void policy_ask(Policy *policy, OrderKind kind);
// Pausing cancels an automatic run. Changes go on adding up.
void policy_pause(Policy *policy, bool is_paused);
size_t policy_due_count(const Policy *policy);
// Those of them that are postponed.
size_t policy_postponed_count(const Policy *policy);

// Cancelling ends a warm runner, which costs more than the rest of a short run. So a save lets a
// young run go on, for this much longer.
uint64_t policy_grace_ms(const Policy *policy, uint64_t run_age_ms);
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
