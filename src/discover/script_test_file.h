// The one test of a package.json whose "test" script starts no known framework.
#pragma once

#include "tree/tree.h"

TestFile *script_test_file(Arena *out, const Project *project, Str path, Str text, Str id_path);
