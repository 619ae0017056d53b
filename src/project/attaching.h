// Scripts that need their real shell, and the frameworks that they are seen to start.
#pragma once

#include "project/workspace.h"

// A program as a script has really started it.
typedef struct {
    Str cwd;
    StrList words;       // the runtime first
    StrList environment; // NAME=value; never to be shown or stored
} ObservedCommand;

// How its variables differ from those of `outer`. One that it lacks has no value.
VariableList observed_changes(Arena *out, const ObservedCommand *command, StrList outer);
// Whether c8 or nyc is around it.
bool observed_is_measured(const ObservedCommand *command);
// Whether Turborepo or Nx has started the program that has these variables.
bool environment_is_of_task(StrList environment);
// Whether it stands for a program that runs the tests itself; see framework/held.h.
bool observed_is_held(const ObservedCommand *command);

typedef struct {
    bool is_known; // it runs tests with a framework that jtr can start
    Str lone_file; // real and absolute, if the runtime was given one test file as its program
} Recognition;

Recognition workspace_recognize(Workspace *workspace, Arena *out, const ObservedCommand *command);
// Puts the command in place of what was predicted for the script, which may be of another
// workspace. `outer` is jtr's own environment. To be called before the workspace is asked anything.
void workspace_attach(Workspace *workspace, const Script *script, const ObservedCommand *command,
                      StrList outer);

// Stands for the runner of a "test" script in which jtr sees no framework.
extern const Framework framework_script;
// The project of such a script, whose one test is in this package.json. NULL for any other file.
const Project *workspace_script_test(Workspace *workspace, Str path);
// The same by its folder, even if other frameworks or projects are chosen.
const Project *workspace_whole_script(Workspace *workspace, Str package);
