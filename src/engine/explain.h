// Why a file is a test or is not, and how it would be run.
#pragma once

#include "base/page.h"
#include "base/shell.h"
#include "engine/search.h"
#include "framework/command.h"
#include "project/explanation.h"

typedef struct {
    Str path;
    const Shell *shell;
    Explanation explanation;
    ErrorList problems;
    CommandList commands;
} FileExplanation;

// Borrows from the search.
FileExplanation explain_file(Search *search, Str path);
void explanation_show(Page *page, Arena *arena, const FileExplanation *explained);
