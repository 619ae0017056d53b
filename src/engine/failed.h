// Picks again what has failed, by the record of verdicts. A failed test that can no longer be found
// may only have another title now, so its whole file takes its place.
#pragma once

#include "engine/search.h"
#include "engine/verdict_store.h"

// Takes the place of search_scan: reads and picks what failed, within the search's picks if it has
// any. With `trusts_titles`, a test that is not listed is picked by its title, and not by its file.
void failed_scan(Search *search, const VerdictStore *store, bool trusts_titles);
bool file_has_failed(const FileVerdicts *file);
