// What the paths that verdicts rest on hold now, on disk or in the client's buffers.
#pragma once

#include "engine/verdict_inputs.h"
#include "server/state.h"

typedef struct FollowedInput FollowedInput;

// The zero value follows nothing.
typedef struct {
    Arena arena;
    Map inputs;  // FollowedInput, by ask_key
    Map folders; // those above the inputs, as a set
    Array(FollowedInput *) all;
    Array(FollowedInput *) touched;
    size_t next_polled;
    Present present; // answers until staleness_rest
    size_t round;
    bool has_changed; // some answer has; the owner resets it
} Staleness;

typedef struct {
    const FollowedInput *input;
    uint64_t answer;
} Expectation;

// What the verdicts of one run of one file rest on.
typedef struct {
    RunStamp run;
    Array(Expectation) expected;
    bool is_stale;
} Footing;

typedef Array(Footing) FootingList;

// One for each run that has a verdict in the file. They last until staleness_free.
FootingList staleness_footings(Staleness *staleness, const Server *server, Arena *out, Str root,
                               const FileVerdicts *file);
bool footings_are_stale(FootingList footings, RunStamp run);
// Whether one of them has gone stale, or fresh again, since it was made.
bool footings_have_turned(FootingList footings);

// A file or folder has changed. Returns whether a verdict may rest on it.
bool staleness_touch(Staleness *staleness, Str path);
// Touches the next few inputs in turn, since no watch covers ignored or outside folders.
void staleness_poll(Staleness *staleness);
// Asks again about some touched inputs. Returns whether none is left.
bool staleness_catch_up(Staleness *staleness, const Server *server);
// Call it before the loop's next turn, after which the disk must be read anew.
void staleness_rest(Staleness *staleness);
void staleness_free(Staleness *staleness);
