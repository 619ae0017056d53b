// Works out what a test file or a config may have read when it ran.
#pragma once

#include "base/map.h"
#include "eval/sources.h"

// Start one with the members down to `root`.
typedef struct {
    Arena *arena;
    const Host *host;
    Sources *sources;
    Str root;
    Map modules;
} InputFinder;

typedef struct {
    StrList modules; // the files themselves, and the project's modules that they import
    StrList data;    // other files, and folders, that their strings name
} FoundInputs;

// Relative names count from a module's folder, and from `cwd`.
FoundInputs input_finder_find(InputFinder *finder, StrList files, Str cwd);
// Whether the text of one of the modules has this word in it.
bool input_finder_mentions(const InputFinder *finder, StrList modules, Str word);
