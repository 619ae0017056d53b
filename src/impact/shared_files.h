// Where one process loads all the files that a config matches, some of them set up the others.
#pragma once

#include "impact/disk.h"
#include "project/workspace.h"

// A line for each file that declares no test, has hooks for all tests, or leaves something in
// memory for another. None where files share no process.
StrList shared_files_of(Disk *disk, Workspace *workspace, Str cache_folder, const Project *project);
