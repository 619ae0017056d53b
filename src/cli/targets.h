// Turns what the user named into picks.
#pragma once

#include "cli/options.h"
#include "front/search.h"

// A search from the current folder, with the targets and ids as its picks.
Search search_open(Cli *cli, const Options *options);
