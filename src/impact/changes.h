// The changed paths, and what their names tell about them.
#pragma once

#include "impact/disk.h"
#include "impact/references.h"

typedef enum {
    PURPOSE_CODE,
    PURPOSE_DATA,
    PURPOSE_TEST, // it affects another test only through an import
    PURPOSE_SNAPSHOT,
    PURPOSE_SETTINGS, // tools read it for all in its folder: a manifest, a lock file, an .env
    PURPOSE_INERT,    // a README, a log, an editor's file: only code that reads files can see it
} Purpose;

struct Change {
    Entry *file;
    Str given; // the query's path
    Purpose purpose;
    bool is_imported;          // some test's imports lead to it
    bool is_referenced;        // an import or any other reference leads to it
    bool may_be_read;          // some test could have read it as data
    const References *earlier; // see graph_earlier_references
};

typedef Array(Change *) ChangeList;

// Marks the entries. A folder gives the files below it.
ChangeList changes_new(Disk *disk, StrList paths);
// The same for a file that git ignores; NULL if it is a by-product of tools.
Change *change_of_ignored(Disk *disk, Entry *file);
// Notes in a map that a change concerns a folder, unless an earlier one does.
void change_note(Arena *out, Map *by_folder, const Entry *folder, Change *change);
// The change that was noted for the nearest folder around `entry`; NULL if there is none.
Change *change_around(const Map *by_folder, const Entry *entry);
// Whether it is a patch that a package manager applies to an installed package.
bool entry_is_patch(const Entry *file);
bool path_is_fixture(const Disk *disk, Str path);
// Whether the name or folder marks a test, or a file that only tests use.
bool path_is_for_tests(const Disk *disk, Str path);
