// Why a file is a test or is not, and how it would be run.
#pragma once

#include "base/shell.h"
#include "framework/command.h"
#include "front/page.h"
#include "front/search.h"
#include "project/explanation.h"

typedef struct {
    Str path;
    const Shell *shell;
    Explanation explanation;
    ErrorList problems;
    CommandList commands;
} Report;

// Borrows from the search.
Report report_make(Search *search, Str path);
void report_show(Page *page, Arena *arena, const Report *report);
