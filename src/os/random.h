#pragma once

#include "base/str.h"

// Sixteen hexadecimal digits that no other process can guess.
Str random_token(Arena *out);
