// What the workspace knows about each folder. Everything here needs the workspace's lock.
#pragma once

#include "base/json.h"
#include "eval/sources.h"
#include "framework/config.h"
#include "os/thread.h"
#include "project/variables.h"
#include "project/words.h"
#include "project/workspace.h"

typedef struct Folder Folder;
typedef struct Setup Setup;
typedef struct Settings Settings;
typedef struct Attachment Attachment;
typedef struct HeldCall HeldCall;
typedef Array(Setup *) SetupList;

// A command that runs the test scripts of other packages.
typedef struct {
    Str cwd;
    WordList words;
    Environment environment;
    const Folder *home;  // whose "test" has the command
    StrList tasks;       // the names of those scripts, or pnpm's patterns for them
    StepList steps;      // of a held call: its tasks that are no tests
    size_t turn;         // among the launches of "test"; those that run side by side share one
    bool has_entered;    // `cwd` is in another package than `home`
    bool is_conditional; // only the shell can tell whether it runs
    bool is_called; // it is the held call, or one in a script that this starts; see held_call.h
    bool is_exact;  // no package may run that the command would not go to
    bool ignores_filter; // the tests of the packages that it selects need those of others
} HandOver;

typedef Array(HandOver) HandOverList;

struct Folder {
    Str path;
    Folder *parent;       // NULL at the top of the file system
    Folder *outer;        // the parent, while that is inside the same repository
    bool is_listed;       // false above the workspace's root, where names are probed one by one
    StrList key_names;    // its entries that are in Workspace.key_names
    const Json *manifest; // package.json
    bool is_prepared;     // see setups_prepare, after which the rest never changes
    StrList main_scripts; // "test", unless another is chosen
    Str project_name;     // in Nx
    SetupList setups;
    StepList shared_steps; // of a "test" script that hands over to jtr or to other packages
    Environment shared_environment;  // likewise
    HandOverList hand_overs;         // the commands of that script which do so
    VariableList *npm_settings;      // see manager.c; NULL until they are read
    Script *test_script;             // a "test" script in which jtr sees no framework
    const HandOver *test_caller;     // that runs it; may be NULL
    StepList test_steps;             // that come before it
    StepList left_out_commands;      // of "test", which come after its last tests
    size_t depth;                    // see package_depth; 0 until it is known
    bool runs_own_tests;             // "test" has some, and hands over to no other package
    const StrList *members;          // see member_folders; NULL until they are listed
    StrList scripts_being_judged;    // see member_scripts.c; scripts may call each other in circles
    StrList judged_tasks;            // likewise, for the root of a workspace
    StrList working_tasks;           // those of them that do more than check
    Project *script_test;            // see workspace_script_test
    const Settings *settings;        // jtr.json
    const Settings *editor_settings; // see workspace_override
};

struct Workspace {
    const Host *host;
    Str root;
    Str start; // the folder that jtr was started in, or that an editor has opened
    Mutex *lock;
    Arena arena;
    Arena scratch; // emptied whenever the lock is released
    Sources *sources;
    PatternCache patterns;
    Str offered_path; // see workspace_take_listing; set only while it holds the lock
    const FolderResult *offered;
    Map key_names; // the names that mean something in a folder
    Map folders;
    Map documents;                // JSON files, by path
    Array(Arena) manifest_arenas; // those that no thread is reading into
    Map packages;                 // installed packages, by the folder that they are linked from
    Map link_names;               // the dependencies that package_depth has looked for
    Map links;                    // the workspace's own packages among them
    Map runtimes;
    Map program_variables; // see manager.c
    Map ignore_rules;      // see ignore_files_match
    Map neighbours;        // see neighbours_of; by the folder of a package
    Map derived;  // setups that no folder lists: those assumed from an import, or changed by
                  // settings
    Map observed; // the name of a project for each file; see workspace_add_observed
    Choosing choosing;
    StrList named_folders; // see workspace_name_folder
    ErrorList warnings;
    Array(Folder *) preparers; // see workspace_preparers
    StepList other_targets;    // see workspace_other_targets
    StepList finished_steps;   // the script that has started jtr has run these
    Attachment *attachment;    // see workspace_attach
    HeldCall *held_call;       // see workspace_attach_call
    SetupList launched;        // those that have a Project
    SetupList with_problems;   // scripts and configs with problems
};

void folders_collect_key_names(Workspace *workspace);
Folder *folder_get(Workspace *workspace, Str path);
// In the scratch arena.
FolderResult folder_entries(Workspace *workspace, Str path);
// `name` must be in Workspace.key_names.
bool folder_has(Workspace *workspace, const Folder *folder, const char *name);
// The folder itself or the nearest one above it that has that entry; NULL if none has.
Folder *folder_nearest(Workspace *workspace, Folder *folder, const char *name);
// The nearest that is a package or a project of Nx; NULL if none is.
const Folder *folder_project(Workspace *workspace, const Folder *folder);
// In the scratch arena.
Str folder_file(Workspace *workspace, const Folder *folder, const char *name);

// NULL if the file is missing or broken; the second is noted as a warning.
const Json *workspace_json(Workspace *workspace, Str path, JsonDialect dialect);
// Reads the package.json of a folder ahead of folder_get, and releases the lock meanwhile.
void workspace_read_manifest(Workspace *workspace, Str folder);
void workspace_warn(Workspace *workspace, Error warning);
// A path for messages: relative to the root when it is inside.
Str workspace_display(const Workspace *workspace, Str path);
