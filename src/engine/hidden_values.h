// The values of variables that a test's title may hold, and that must not reach the cache.
#pragma once

#include "engine/observed_inputs.h"
#include "framework/launch.h"
#include "os/system.h"

// Every variable that the launch's tests may see. Those of env files are secret, also where the
// runtime or a library loads the file.
VariableList variables_of_launch(Arena *out, const System *system, Str root, const Launch *launch);
// The values of long secrets, and of the variables that the modules name.
StrList hidden_values(const InputFinder *finder, VariableList variables, StrList modules);
// The same, for variables that are known to have been read.
StrList hidden_values_of_names(Arena *out, VariableList variables, StrList names);
// Whether a title of the test holds one of the values. An id that cannot be read counts as one.
bool id_holds_value(Arena *scratch, Str id, StrList values);
