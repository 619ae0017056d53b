// Answers questions about the disk and the variables as they are now. No answer holds the
// workspace's own path, so two copies of a workspace give the same ones.
#pragma once

#include "base/regex.h"
#include "discover/ignore.h"
#include "impact/shared_files.h"
#include "os/system.h"
#include "project/workspace.h"
#include "recording/question.h"

// It reads nothing twice. Start one with the members down to `root`; it is for one thread at a
// time.
typedef struct {
    const System *system;
    Workspace *workspace;
    Str root;
    Arena arena;
    Arena scratch;
    Map answers;      // by ask_key
    Map listings;     // by folder
    Map trees;        // by a project's folder
    Map shared_files; // by a project's address
    GitIgnore ignore;
    const Regex *module_mark;
    const Regex *global_mark;
} Present;

// A file's stamp, with the digest that its text had under it.
typedef struct {
    uint64_t stamp;
    uint64_t answer;
} StampedText;

// A path as `subject` is absolute, and `project` may then be NULL.
// For ASK_TEXT, `known` spares reading the file, and is updated.
uint64_t present_answer(Present *present, const Project *project, Ask ask, Str subject,
                        StampedText *known);
// What ASK_SHARED_FILES is about.
const SharedFiles *present_shared_files(Present *present, const Project *project);
// The paths that ASK_NAMESAKES finds.
StrList present_namesakes(Present *present, Arena *out, Str subject);
// Whether git cannot report a change to the path, because it ignores it or it is elsewhere.
bool present_is_untracked(Present *present, Str path);
void present_free(Present *present);

// The text with a mark in place of the workspace's path.
Str text_without_root(Arena *out, Str text, Str root);
bool path_is_installed(Str path);
// The path without its last extension, and then without a platform's, as in `a.ios.js`.
Str path_stem(Str path);
// The name by which ASK_NAMED finds a file or a specifier: its stem, or an index's folder.
Str import_name(Str path);
// A mock can stand in for a package from any folder, so ASK_NAMED finds it under a second name.
bool path_is_mock(Str path);
Str mock_name(Arena *out, Str name);
