// Finds and reads test files, on all cores.
#pragma once

#include "discover/walk.h"
#include "eval/sources.h"
#include "tree/tree.h"

// Owns the files that it returns.
typedef struct Index Index;

Index *index_new(const Host *host, Workspace *workspace, ParseMode mode);
void index_delete(Index *index);
// Lets the first scan of a folder or of many files use the cache in `cache_folder`, if that is not
// empty, and every scan add what runs have observed. The index's host must show the real disk.
void index_use_cache(Index *index, Str cache_folder);
// For a scan in a workspace that is in use, which must not learn anything new.
void index_skip_observations(Index *index);
// Tells the workspace about the files that runs have found. Every scan begins with this.
void index_load_observations(Index *index);
// For a caller that needs one tree at a time: files may come packed, to be given to unpack_tree.
void index_leave_packed(Index *index);

typedef struct {
    TestFileList files; // sorted by path, each once
    ErrorList rejected; // the files given by name that are not tests, each with the reason
    ErrorList problems; // folders that could not be read
} ScanResult;

// `paths` are real and absolute. Folders are walked; a file alone causes no walk.
ScanResult index_scan(Index *index, StrList paths);

// After a scan: a file that was read in another way, with the tests that runs have found in it.
const TestFile *index_add_observed(Index *index, const TestFile *file);

// What a scan tells workspace_assign about the file.
const Framework *framework_imported_by(const Host *host, Str path);
