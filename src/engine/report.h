// Gives the record of verdicts as the events of a run, without running anything.
#pragma once

#include "engine/search.h"
#include "engine/verdict_file.h"
#include "tree/catalog.h"

typedef struct {
    Catalog catalog;
    Array(Event) events; // results, errors, output and the ends of files
    size_t stale;        // results and errors
} Report;

// Takes the place of search_scan. Its errors say if nothing is on record for the picks.
Report report_read(Search *search);
