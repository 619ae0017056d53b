// The variables that a launch's process starts with, before jtr adds its own.
#pragma once

#include "framework/launch.h"
#include "os/system.h"

// `ptr` is NULL if the variable is not set.
Str launch_variable(Arena *out, const System *system, const Launch *launch, Str name);
// Sorted, and without those that a shell changes by itself from one command to the next.
StrList launch_variable_names(Arena *out, const System *system, const Launch *launch);
