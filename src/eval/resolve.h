// What the name of a module says about it.
#pragma once

#include "base/str.h"

bool extension_is_script(Str extension);
bool specifier_is_relative(Str specifier);
// Gives "@scope/name" for "@scope/name/file".
Str specifier_package(Str specifier);
