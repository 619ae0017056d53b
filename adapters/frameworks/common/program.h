// For injected code that asks jtr what the files which were not picked declare.
#pragma once

#include "framework/command.h"

// Names jtr's own executable in JTR_PROGRAM.
void program_add_variable(Arena *out, Command *command);
