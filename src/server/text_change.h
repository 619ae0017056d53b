// Follows places from one version of a text to another.
#pragma once

#include "base/str.h"

typedef struct TextChange TextChange;

TextChange *text_change_new(Arena *arena, Str before, Str after);
// A place whose line is gone goes to the line that took its position.
size_t text_change_follow(const TextChange *change, size_t offset);
