// The workspace's own packages, and the configs that map names to its files.
#pragma once

#include "discover/ignore.h"
#include "impact/disk.h"

// The `paths` and `baseUrl` of one tsconfig, with what it extends.
typedef struct {
    const Json *paths;
    Entry *paths_folder;
    Entry *base_url;
} PathMap;

// What a folder's nearest tsconfig or jsconfig says, with the configs that it refers to.
typedef struct TypeConfig TypeConfig;
struct TypeConfig {
    Array(PathMap) maps;
    StrList jsx_sources;     // the packages that JSX imports
    EntryList files;         // all that were read for it
    const TypeConfig *outer; // the next one above
};

// Start one with {disk, .ignore.host = host}, and free its `ignore`.
typedef struct {
    Disk *disk;
    Map type_configs; // by folder
    GitIgnore ignore;
    Map by_name;
    StrList manifest_names; // for which `by_name` has been filled
} Packages;

// NULL when there is none.
const TypeConfig *packages_type_config(Packages *packages, Entry *folder);
// The folder of an installed or linked package, as Node finds it from `folder`.
Entry *packages_installed(Packages *packages, Entry *folder, Str name);
// The manifest of a package of the workspace, whether it is linked or not. Manifests are called
// package.json or one of `other_names`.
Entry *packages_manifest_named(Packages *packages, Str name, StrList other_names);
// The folder that an installed package was copied from, as by `file:../lib`; NULL if there is none.
Entry *packages_original(Packages *packages, Entry *folder, Str name);
// Whether a package.json at or above `folder` depends on the package.
bool packages_is_declared(Packages *packages, Entry *folder, Str name);
// The folders of the workspace's packages that the package in `folder` depends on.
EntryList packages_dependencies(Packages *packages, Entry *folder);
// The package whose build writes this file; NULL if it seems to be a source. Unless `is_entry`,
// which says that a manifest leads to it, only what git ignores counts.
Entry *packages_builder_of(Packages *packages, Entry *file, bool is_entry);
bool name_is_build_folder(Str name);
