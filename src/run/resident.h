// A framework's process that stays after its run, and can be asked for another. It decides by
// itself whether it can serve one, and simply exits if not; see reporters/warm/resident.cjs.
#pragma once

#include "os/process.h"

typedef struct Resident Resident;

typedef struct {
    void *context;
    void (*on_output)(void *context, Str bytes, bool is_stderr);
    // The run is over and its output is out. A cold process would have exited with this code.
    void (*on_rest)(void *context, int64_t code);
    // The Resident is gone. Unless `was_running`, it never began what it was last asked for.
    void (*on_exit)(void *context, ProcessExit exit, bool was_running);
} ResidentListener;

// Starts the first run. `options` is a Node command, whose callbacks are not used, and `script` is
// loaded before its entry. NULL if jtr cannot listen for the process.
Resident *resident_start(uv_loop_t *loop, const ProcessOptions *options, Str script,
                         ResidentListener listener);
// Only while it rests. `order` is one line of JSON, which is copied.
void resident_ask(Resident *resident, Str order);
// As process_stop and process_pause. After a stop it does not rest again.
void resident_stop(Resident *resident);
void resident_pause(Resident *resident, bool is_paused);
