// A file whose content is not what it was.
#pragma once

#include "base/str.h"

typedef enum { CHANGE_EDITED, CHANGE_CREATED, CHANGE_DELETED } ChangeKind;

typedef struct {
    Str path;
    ChangeKind kind;
    double written_ms; // by the calendar's clock; 0 if it is gone, or its time is not new
    bool is_ignored;   // by git, or by its name
    bool is_fixture;   // by its path
    bool is_addition;  // it is a snapshot that is new, or has only gained entries
    bool is_updating;  // its run was told to update snapshots
    bool is_test;
    bool is_prepared;   // it happened while a step ran
    bool is_input;      // it is a test, or a test or a config refers to it
    uint64_t run;       // the number of the run during which it happened; 0 for none
    uint64_t after_run; // or else that of a run that had only just ended
} Change;

typedef Array(Change) ChangeList;
