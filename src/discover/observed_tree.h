// Adds the tests that runs have found to a file's predicted tree.
#pragma once

#include "discover/observations.h"

// The file with `with_observed` set, if the store has tests of it that still hold; otherwise the
// file itself, which may be packed. `host` gives the file's text.
const TestFile *observed_tree_add(Arena *out, const Observations *store, const Host *host,
                                  const TestFile *file);
