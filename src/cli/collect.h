// `jtr list --collect`: asks the frameworks for their files and tests, which then are in the cache.
#pragma once

#include "cli/options.h"

// Prints what kept a framework from answering.
ExitCode collect_into_cache(Cli *cli, const Options *options);
