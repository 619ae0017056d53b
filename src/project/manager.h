// What a package manager gives to the scripts that it runs. These need the workspace's lock.
#pragma once

#include "project/start.h"

Str manager_name(Workspace *workspace, Folder *folder);
// Whether it runs `preX` and `postX` around the script `X`.
bool manager_runs_hooks(Workspace *workspace, Folder *package);
// What the script gets of the words after its name.
WordList manager_script_arguments(Str manager, WordList words);
// Whether a command has flags whose effect only the real package manager knows.
bool manager_has_settings(WordList words);
// Adds the variables that come from package.json and .npmrc. `start` is where the manager was
// started.
void manager_enter_script(Workspace *workspace, Environment *environment, Folder *package, Str name,
                          Str start);
// `implied` with the variables that depend on the installed programs, and PWD.
VariableList manager_variables(Workspace *workspace, Str cwd, VariableList implied);
StrList manager_path_folders(Workspace *workspace, Str cwd);
// Gives the step its shell, its PATH and the variables above.
Step manager_complete_step(Workspace *workspace, Step step);
