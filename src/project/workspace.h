// Decides for each file whether it is a test, and of which project. Starts no process.
#pragma once

#include "framework/launch.h"
#include "os/host.h"

// One way to start a framework: a config or a script, and a folder. Files of one Project can
// share a process. It lives as long as its Workspace and does not change once handed out.
typedef struct {
    const Framework *framework;
    Launch launch;
    ErrorList problems;     // values in its config that could not be evaluated
    bool exports_are_tests; // a file's exported functions are its tests, and its objects suites
} Project;

typedef Array(const Project *) ProjectPointers;

// Safe to use from several threads. It reads manifests and configs when a path first needs them.
typedef struct Workspace Workspace;

// `start` is a real, absolute folder. The root is the repository around it; without one, the
// outermost folder with a package.json; without that, `start`.
Workspace *workspace_new(const Host *host, Str start);
void workspace_delete(Workspace *workspace);
// Adds an editor's settings for the files in `folder`: the text of a jtr.json there, which wins
// over every real one. Empty for none. To be called before the workspace is asked anything.
void workspace_override(Workspace *workspace, Str folder, Str settings);
Str workspace_root(const Workspace *workspace);

// Spares the workspace reading a folder that a walk has just read.
void workspace_take_listing(Workspace *workspace, Str path, const FolderResult *listing);
// Whether a folder of this name holds installed packages or version control.
bool name_is_never_walked(Str name);
// The user has asked for this folder, so the fixture projects there are not left out.
void workspace_name_folder(Workspace *workspace, Str path);
// Whether a walk should leave out this folder and all below it.
bool workspace_skips_folder(Workspace *workspace, Str path);
// Whether the file could be a test, judging by its path alone. Called for every file of a walk.
bool workspace_is_candidate(Workspace *workspace, Str path);

// What the settings of workspace_override choose. A part that is empty narrows nothing.
typedef struct {
    Str script;       // it takes the place of "test", and no other script counts
    StrList projects; // a framework's own, or packages by their names or folders
    StrList frameworks;
    StrList tags;
} Choosing;

const Choosing *workspace_choosing(const Workspace *workspace);

// A field that can change a file's tree must also be added to assignment_digest.
typedef struct {
    const Project *project;                   // NULL when the file is not a test that jtr runs
    Version version;                          // of the framework that titles its tests
    size_t title_value_width;                 // see RowTitle.value_width
    const struct SyntaxReader *syntax_reader; // see FileSet
    StrList test_names; // further functions that the user's settings name as tests and suites
    StrList suite_names;
    ErrorList problems;  // of the file's sub-project, or of the config that left the file out
    bool may_be_helper;  // only its import and its folder speak for it, so it must declare a test
    bool is_source_file; // only a text in it speaks for it; see FileSet.required_text
    bool is_predicted;   // otherwise only a run has shown that it is a test
    bool was_found;      // by its framework in a run, so it is a test even if jtr sees none in it
    Str reason;          // for a file that is not a test: why not, in a sentence for the user
} Assignment;

// `imported` is the framework that the file imports, itself or through a helper, or NULL.
Assignment workspace_assign(Workspace *workspace, Arena *out, Str path, const Framework *imported);

// The packages, among those read so far, whose called script has steps and no tests. Each stands as
// a project without files.
ProjectPointers workspace_preparers(Workspace *workspace, Arena *out);
// The targets of Nx that a "test" script runs and that start no known framework, among the folders
// read so far. Each step is only for the folder of its project.
StepList workspace_other_targets(Workspace *workspace, Arena *out);

// Broken manifests and mistakes in settings, among the files read so far.
ErrorList workspace_warnings(Workspace *workspace, Arena *out);
// After a walk of `folder`: the problems of configs in it that got no file, perhaps because of
// them.
ErrorList workspace_unseen_problems(Workspace *workspace, Arena *out, Str folder);
