// What a file's imports and names say about it, from the pre-scan alone.
#pragma once

#include "eval/source.h"
#include "framework/framework.h"

const Framework *framework_of_module(Str specifier);
// The framework that a file imports, itself or through the helper that gives it its test function.
// The files read or missed on the way are added to `dependencies`, unless that is NULL.
const Framework *imported_framework(Sources *sources, Source *source, Arena *out,
                                    StrList *dependencies);
// Whether the file imports a framework or calls something with the name of a test function.
bool source_mentions_tests(Source *source);
