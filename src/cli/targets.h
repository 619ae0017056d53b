// Turns the command line into what the engine takes.
#pragma once

#include "cli/options.h"
#include "engine/search.h"

// It has one scope, which is the current folder.
RunRequest request_from_options(Cli *cli, const Options *options);
// A search for the same targets, for the commands that run no test.
Search search_open_request(Cli *cli, const Options *options, const RunRequest *request);
// The same, where the request is of no further use.
Search search_open(Cli *cli, const Options *options);
