// Helps a front end to turn what the user has chosen into a scope.
#pragma once

#include "engine/request.h"

// Adds the choosing to the scope's settings. For a scope of folders, jtr.json supplies the parts
// that are empty. Returns what is wrong.
Error scope_choose(Arena *out, const System *system, Scope *scope, Choosing choosing);
// The test files of the scope whose paths, from its folder on, contain `part` in any case.
PickList scope_files_with_part(Arena *out, const System *system, const Scope *scope, Str part);
