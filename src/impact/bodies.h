// Whether an edit can only matter to code that calls a function of the edited file.
#pragma once

#include "base/str.h"

// True if the texts differ, only inside the bodies of functions, and the new one still loads as
// far as can be told: it parses, and the edit touches no import and no mock. Neither text has
// a byte-order mark.
bool edit_is_in_bodies(Str path, Str before, Str after);
