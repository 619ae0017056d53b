// jtr as the program of an editor's debugger. It runs tests as `jtr debug` does, and hands the
// debugger on to their framework.
//
//     jtr [RUNTIME_ARG...] -- [ATTRIBUTE=VALUE...] -- [FRAMEWORK_ARG...]
//
// The command line has only what the user adds; docs/protocol.md describes it. The variable
// DEBUGGEE_ORDER has the rest as JSON: the `arguments` of `jtr run`, `frameworkArguments`,
// `settings`, `skippedFrameworks`, `folder`, `folderUri` and `eventSocket`.
#pragma once

#include "cli/options.h"
#include "engine/engine.h"

bool debuggee_is_asked_for(const Cli *cli, StrList words);
ExitCode debuggee_run(Cli *cli, const CliCommand *commands, StrList words);

// Starts real processes, but does not blame the tests when the debugger kills those.
extern const Executor debuggee_executor;
