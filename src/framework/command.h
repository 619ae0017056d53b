// A process to start, or a line to show.
#pragma once

#include "framework/launch.h"

typedef struct {
    StrList argv; // the executable first
    Str cwd;
    VariableList env;     // added to jtr's own environment
    StrList path_folders; // put before PATH
} Command;

typedef Array(Command) CommandList;
