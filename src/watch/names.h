// What a path's name alone says about it.
#pragma once

#include "base/str.h"

// An editor's swap or backup file, a log, a tool's cache.
bool name_is_litter(Str path);
// Where tools write, if it is beside a manifest.
bool name_is_output_folder(Str path);
bool name_is_snapshot(Str path);
bool name_is_env_file(Str path);
// A manifest, a lock file, an env file or a tool's config.
bool name_is_setting(Str path);
