// Where "test" runs packages one after another, the steps of one may undo those of another. A run
// is then split into legs, each with its own steps first.
#pragma once

#include "plan/selection.h"

typedef struct Leg Leg;
struct Leg {
    Turn first;
    unsigned number; // from 0
    const Leg *next; // NULL for the last, which also has all that the script does not start
    StrList paths;   // the folders and files in which its tests lie
};

typedef Array(const Launch *) LaunchList;

// The first of two or more legs; NULL if all steps can come before all tests.
Leg *legs_find(Arena *out, LaunchList launches);
// `legs` is the first.
Leg *leg_of(const Leg *legs, const Launch *launch);
void leg_add_path(Arena *out, Leg *leg, Str path);
// The picks, cut down to the leg's paths.
PickList leg_picks(Arena *out, const Leg *leg, PickList picks);
