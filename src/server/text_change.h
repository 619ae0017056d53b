// Follows places from one version of a text to another.
#pragma once

#include "base/diff.h"

// `lines` is the diff that leads to the text `after`. A place whose line is gone goes to the line
// that took its position.
size_t text_change_follow(DiffLineList lines, Str after, size_t offset);
