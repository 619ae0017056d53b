// A setup is one start of a framework together with the files that it runs.
#pragma once

#include "project/start.h"

// From the strongest down; see framework/detection.h.
typedef enum { SIGN_SCRIPT, SIGN_MEMBER, SIGN_CONFIG, SIGN_DEPENDENCY, SIGN_IMPORT } Sign;

struct Setup {
    Sign sign;
    Str evidence; // the sign, in words
    Start start;
    Folder *folder; // the files below it may be its own
    Setup *owner;   // whose process runs its files: itself, except for a member
    Str config;     // that was read; package.json for a key in it
    Version version;
    FileSetList sets;
    Loading loading;
    PatternList members;
    StrList parts;
    Str project_name;
    Str refusal;
    const void *details;
    StrList member_configs; // of the members that are part of `sets`
    ErrorList problems;
    StrList added_args;
    StrList targets;
    bool exports_are_tests;
    bool has_own_section;
    bool tool_preloads;    // see ToolSettings
    bool drops_thresholds; // its script checks coverage, and a plain run does not
    bool uses_secrets;     // its patterns may hold values from env files, so they are not quoted
    bool skips_config;     // the user's settings turn config reading off
    bool has_file;         // so its problems are shown with that file
    Project *project;      // see setup_project
};

// These need the workspace's lock.

// setups.c: works out the setups and settings of a folder and of those around it.
void setups_prepare(Workspace *workspace, Folder *folder);
// Reads the config that `start` would use.
Setup *setup_new(Workspace *workspace, Folder *folder, Start start, Sign sign, bool skips_config);
// The setup for a file that nothing but its imports ties to the framework.
Setup *setup_assumed(Workspace *workspace, Folder *folder, const Framework *framework);

// reading.c: fills in the sets, members and problems. `folder` is that of a member, or the cwd.
void setup_read(Workspace *workspace, Setup *setup, Str folder);

// launch.c: the installed version; failing that, the one that package.json asks for.
Version launch_version(Workspace *workspace, const Start *start, Str *origin);
// Adds the steps, the script and what keeps the setup's tests from running unnamed.
void launch_add_scripts(Workspace *workspace, const Setup *setup, Launch *launch);
const Project *setup_project(Workspace *workspace, Setup *setup);
// launch.c: the other way round. NULL for the project of a script's own test.
const Setup *setup_of_project(const Workspace *workspace, const Project *project);
