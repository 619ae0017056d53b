// `jtr --with-env STEP... -- PROGRAM ARG...` reads env files and then becomes the program. A launch
// configuration starts it, so that jtr need neither print nor store their values.
//
// A step sets one variable: `NAME=text`, `NAME@file`, or `NAME+file` to expand the file's value.
// Steps and arguments may hold references to variables (see base/shell.h).
#pragma once

#include "os/host.h"

#define ENV_LAUNCHER_FLAG "--with-env"

// `words` start with the flag. It returns only if the program could not be started.
Error env_launcher_run(Arena *arena, const Host *host, StrList words);
