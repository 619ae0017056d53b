// jtr.json: the user's overrides.
#pragma once

#include "project/setup.h"

// The top level of a jtr.json, or one of its `overrides`.
typedef struct {
    const Json *values;
    const Folder *folder; // that its paths are relative to
    Str file;
    PatternList files;  // empty for all files
    StrList frameworks; // empty for all frameworks
    PatternList include;
    PatternList exclude;
} Rule;

struct Settings {
    Array(Rule) rules;
    Error error; // the file is broken, so what it asks for is unknown
};

// The rules that apply to one file, the weakest first.
typedef struct {
    Array(const Rule *) rules;
    const Framework *framework; // until it is known, rules with `frameworks` do not count
    Error error;
} Overrides;

// NULL when the folder has no jtr.json. Needs the workspace's lock.
const Settings *settings_read(Workspace *workspace, const Folder *folder);

// A string or an array of them; NULL gives none.
StrList settings_strings(Arena *out, const Json *value);

// `folder` holds the file, and is prepared.
Overrides overrides_for(Arena *out, const Folder *folder, Str path);
// The strongest rule that has the key, or NULL.
const Rule *overrides_find(Overrides overrides, const char *key);
// The strings that all the rules have under the key.
StrList overrides_strings(Arena *out, Overrides overrides, const char *key);
// The pattern by which some rule excludes the path, or NULL.
const Pattern *overrides_exclusion(Overrides overrides, Str path);
// The framework that the rules ask for, or NULL.
const Framework *overrides_framework(Overrides overrides);
// Whether they turn preparation off.
bool overrides_skip_steps(Overrides overrides);
// The setup as the rules change it. Needs the workspace's lock.
Setup *overrides_apply(Workspace *workspace, Overrides overrides, Setup *setup);
