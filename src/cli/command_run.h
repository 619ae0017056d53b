// Carries out one request, and shows its events.
#pragma once

#include "cli/options.h"
#include "server/server.h"

// `relay` may be NULL.
ExitCode run_request(Cli *cli, const Options *options, const RunRequest *request,
                     EventRelay *relay);
