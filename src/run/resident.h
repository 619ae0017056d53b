// A framework's process that waits to be asked for a run: after an earlier one, or as a *standby*
// that serves only one. It decides by itself whether it can, and simply exits if not; see
// resident.cjs and standby.cjs in reporters/warm.
#pragma once

#include "os/channel.h"
#include "os/process.h"

typedef struct Resident Resident;

// What a process leaves behind; valid during the callback.
typedef struct {
    bool was_running; // otherwise it never began what it was last asked for
    Str reason;       // why it has ended itself, if it said so
    Str notes;        // for the next process with its command
} Farewell;

typedef struct {
    void *context;
    void (*on_output)(void *context, Str bytes, bool is_stderr);
    // A standby has a channel of its own, as it starts before its job.
    void (*on_frames)(void *context, Str bytes);
    // The run is over and its output is out. A cold process would have exited with this code.
    void (*on_rest)(void *context, int64_t code);
    // The Resident is gone.
    void (*on_exit)(void *context, ProcessExit exit, Farewell farewell);
} ResidentListener;

typedef struct {
    ProcessOptions process; // a Node command, whose callbacks are not used
    Str script;             // is loaded before the entry; may be empty
    Str notes;
    Str last_request; // makes it a standby, which reads this text until it is asked
    ResidentListener listener;
} ResidentOptions;

// Any process but a standby begins its first run at once. NULL if jtr cannot listen for it.
Resident *resident_start(uv_loop_t *loop, const ResidentOptions *options);
bool resident_is_starting(const Resident *resident);
// Only while it rests. `order` is one line of JSON, which is copied.
void resident_ask(Resident *resident, Str order);
// As process_stop and process_pause. After a stop it does not rest again.
void resident_stop(Resident *resident);
void resident_pause(Resident *resident, bool is_paused);
