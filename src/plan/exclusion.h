// Takes folders, files and tests out of a selection.
#pragma once

#include "base/glob.h"
#include "plan/selection.h"

// The zero value excludes nothing.
typedef struct {
    Map paths;
    Map tests;                 // by the path of their file
    Array(const Glob *) globs; // of files and folders
    Str folder;                // that the globs are relative to
} Exclusions;

// A pick's line plays no part. The strings are borrowed.
Exclusions exclusions_new(Arena *out, PickList picks);

// Whether the path, or a folder around it, is excluded.
bool exclusions_have_path(const Exclusions *exclusions, Str path);

// As selection_new. The listed siblings of an excluded test are picked in place of its parent.
// With everything excluded, there are neither files nor errors.
SelectionResult selection_without(Arena *out, SelectionRequest request,
                                  const Exclusions *exclusions);

// Whether a test that a run reported is excluded, which happens where it could not be left out.
// `node` is NULL if the test is not in the tree.
bool exclusions_hide(const Exclusions *exclusions, Str path, Str id, const TestNode *node);
