// Test files that share a process, and that must run together because some of them leave something
// in memory that the others may use.
#pragma once

#include "impact/impact.h"

typedef struct {
    Str name;   // of what is left
    Str value;  // as in Leftover; such a literal does not depend on the code that the leavers test
    Str source; // the path of a module that leaves it
    TestFileList leavers;
    TestFileList users;
    Str changed;            // a path of the query that bears on what is left; may be empty
    bool needs_leaver;      // a run of the users alone would lack it
    bool needs_all_leavers; // it is not known which of them leave it
} Bond;

typedef Array(Bond) BondList;

// The result is in `out`, and borrows the query's files. A project whose files are all in
// `running`, a map by path, is passed over.
BondList impact_bonds(Arena *out, ImpactQuery query, const Map *running);
// The further files that must run with those in `running`. `root` is the workspace's.
AffectedList bonds_follow(Arena *out, BondList bonds, const Map *running, Str root);
// The paths of the files that need another, or that another needs.
Map bonds_files(Arena *out, BondList bonds);
