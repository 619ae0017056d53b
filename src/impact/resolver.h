// Where a specifier can lead. Unlike the evaluator's resolution, which picks the likeliest file,
// this gives every file that some runtime or transformer could pick, deleted ones included.
#pragma once

#include "framework/loading.h"
#include "impact/packages.h"

typedef struct {
    EntryList files;     // of the project
    EntryList installed; // inside node_modules
    EntryList builders;  // packages whose build writes one of them, or one that is missing
    bool is_found;       // at least one exists, or it is built in or an installed package
    bool is_opaque;      // it leads to code that is not on the disk to be read
} Targets;

// Start one with {packages, loading}.
typedef struct {
    Packages *packages;
    const Loading *loading;
    Map known;
    Map regexes;
} Resolver;

const Targets *resolver_resolve(Resolver *resolver, Entry *folder, Str specifier);
// The file at a path, or those that differ from it only by an extension.
EntryList resolver_files_at(Resolver *resolver, Entry *folder, Str path);
// For the regexes of a Loading, which may be NULL.
bool resolver_text_matches(Resolver *resolver, const char *regex, Str text);
