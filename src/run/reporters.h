// Puts a framework's own folder of reporters/, and those that all share, where it can load them.
#pragma once

#include "framework/framework.h"
#include "os/system.h"

// Returns their folder, or nothing if they cannot be written. It is in the cache, because a
// framework's own cache may depend on their path; failing that, it is inside `private_folder`.
Str reporters_install(Arena *out, const System *system, Str private_folder,
                      const Framework *framework);
