// .gitignore files as a framework reads them for FileSet.ignore_root. Unlike git, it knows braces,
// and takes a file back from an ignored folder.
#pragma once

#include "project/folder.h"

// The rule that excludes the file, from `root` or a folder below it; or NULL. Takes the lock.
const Pattern *ignore_files_match(Workspace *workspace, Str root, Str path);
