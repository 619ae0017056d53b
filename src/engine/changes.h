// Decides which test files a request's changes can affect.
#pragma once

#include "engine/search.h"
#include "impact/impact.h"

typedef struct {
    size_t change_count;
    Impact impact;
    Map affected; // Affected, by path
    Error error;
} ChangeEffect;

bool request_names_changes(const RunRequest *request);
// Call it after the scan. It may wait for git.
ChangeEffect changes_decide(Search *search, const RunRequest *request);
// What to say about the selected files that were picked only for want of a recording; may be empty.
Str changes_advice(Arena *out, const ChangeEffect *effect, const Selection *selection);
// What to say when the changes leave nothing to run.
Str changes_explain_nothing(Arena *out, const RunRequest *request, const ChangeEffect *effect);
