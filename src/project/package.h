// Finds installed packages, and the runtimes that start them.
#pragma once

#include "project/folder.h"

typedef struct {
    Str folder;           // real; under Plug'n'Play it may be inside an archive
    const Json *manifest; // NULL inside an archive
    Version version;
    Str modules; // the node_modules folder in which it was found
    Str pnp;     // or else the folder of the .pnp.cjs that lists it
} Package;

// Looks from `folder` upwards, as Node does. NULL if it is not installed.
const Package *package_find(Workspace *workspace, Folder *folder, Str name);
// The range with which the folder's package.json asks for a package; `ptr` is NULL if it does not.
Str package_declared(const Folder *folder, Str name);
// The first number in a version or a range, and the two after it.
Version version_parse(Str text);

// pnp.c: the package that Yarn's Plug'n'Play map in `root` gives to the code in `from`.
const Package *pnp_find(Workspace *workspace, const Folder *root, Str from, Str name);

typedef struct {
    Str path;
    Version version; // zero if only starting it could tell
    Str origin;      // in words
    bool needs_path; // its folder has to be put before PATH for child processes to use it too
    Error problem;
} Executable;

// runtime.c: NULL asks for Node, in the version that the folder pins if that is installed.
const Executable *runtime_find(Workspace *workspace, Folder *folder, const Runtime *runtime);
// A command in the node_modules/.bin folders above `folder`, or on PATH. Empty if there is none.
Str executable_find(Workspace *workspace, Folder *folder, Str command);
