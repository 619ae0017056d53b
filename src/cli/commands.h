// The commands. main.c binds each to its name, flags and help.
#pragma once

#include "cli/options.h"

ExitCode command_debug(Cli *cli, const Options *options);
ExitCode command_diagnose(Cli *cli, const Options *options);
ExitCode command_explain(Cli *cli, const Options *options);
ExitCode command_list(Cli *cli, const Options *options);
ExitCode command_mcp(Cli *cli, const Options *options);
ExitCode command_report(Cli *cli, const Options *options);
ExitCode command_run(Cli *cli, const Options *options);
ExitCode command_completions(Cli *cli, const Options *options);
ExitCode command_serve(Cli *cli, const Options *options);
ExitCode command_watch(Cli *cli, const Options *options);
// `jtr list --verify`.
ExitCode command_verify(Cli *cli, const Options *options);

// report_file.c: keeps a report from replacing a file that is no such report. An option whose file
// name was forgotten takes the target after it for that name.
Error report_files_check(const Cli *cli, const Options *options);
