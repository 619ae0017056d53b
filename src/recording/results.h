// The results of a file that passed, as a recording keeps them.
#pragma once

#include "run/usage.h"

Str results_pack(Arena *out, TestOutcomeList outcomes);
// The texts may borrow from `packed`.
TestOutcomeList results_unpack(Arena *out, Str packed);
