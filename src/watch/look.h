// One look at the disk: from the paths that the system named to the test files that are due. All
// of it happens on a worker.
#pragma once

#include "watch/mirror.h"
#include "watch/scout.h"
#include "watch/sieve.h"

// What lasts from one look to the next.
typedef struct {
    Arena arena;
    Mirror *mirror;
    Array(Scout *) scouts;
    Sieve sieve;
    bool has_roots;
} Lookout;

Lookout lookout_new(const System *system, const WatchArea *areas, size_t count);
void lookout_free(Lookout *lookout);

typedef struct {
    Str path;        // as for mirror_check
    uint64_t run;    // during which it was heard of, or 0
    bool is_saved;   // by a person, says an editor
    bool is_recheck; // see mirror_recheck
} Lead;

// When tests ran, by the calendar's clock.
typedef struct {
    uint64_t number;
    double began_ms;
    double ended_ms; // infinite while it goes on
    bool updates_snapshots;
} RunSpan;

typedef struct {
    RunSpan spans[16]; // the latest first
} RunHistory;

typedef struct {
    Arena arena;
    Array(Lead) leads;
    RunHistory history;
    bool picks_all;

    StrList folders; // to be watched
    DueList due;
    bool cancels;
    StrList gone;    // test files
    StrList looping; // files that are taken for output from now on, from the workspace's root
} Look;

// The first look only finds folders, so that the first run need not wait for more.
void look_carry_out(Look *look, Lookout *lookout);
