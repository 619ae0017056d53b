// Narrows the files that a request's changes affect to the tests that reached its lines.
#pragma once

#include "engine/changes.h"

typedef struct {
    ChangeEffect effect;
    ErrorList notes; // for each line, why whole files were picked
    Str nothing;     // what to say if nothing is picked
} RelatedTests;

// As changes_decide, and it narrows the selection to what it finds.
RelatedTests related_narrow(Search *search, const RunRequest *request, Selection *selection);
// An error for each of the request's related paths that is `unknown`, and each line that is absent.
ErrorList related_check(Arena *out, const Host *host, const RunRequest *request, StrList unknown);
