// The changed paths, and what their names tell about them.
#pragma once

#include "impact/disk.h"

typedef enum {
    PURPOSE_CODE,
    PURPOSE_DATA,
    PURPOSE_TEST, // it affects another test only through an import
    PURPOSE_SNAPSHOT,
    PURPOSE_SETTINGS,     // tools read it for all in its folder: a manifest, a lock file, an .env
    PURPOSE_DECLARATIONS, // a .d.ts
    PURPOSE_INERT,        // a README, a log, an editor's file: it matters only where it is named
} Purpose;

struct Change {
    Entry *file;
    Str given; // the query's path
    Purpose purpose;
    bool is_fixture;    // in a folder whose name says that tests read it
    bool is_test;       // one of the query's files
    bool is_imported;   // some test's imports lead to it
    bool is_referenced; // an import or any other reference leads to it
};

typedef Array(Change *) ChangeList;

// Marks the entries. A folder gives the files below it.
ChangeList changes_new(Disk *disk, StrList paths);
bool name_is_settings(Str name);
// Whether it is a patch that a package manager applies to an installed package.
bool entry_is_patch(const Entry *file);
bool path_is_fixture(const Disk *disk, Str path);
// Whether the name or folder marks a test, or a file that only tests use.
bool path_is_for_tests(const Disk *disk, Str path);
