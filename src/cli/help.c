#include "cli/help.h"

#define CHOOSING_HELP                                                                              \
    "      --script NAME             only what this script runs, with its steps and its "          \
    "coverage\n"                                                                                   \
    "      --project NAME            only this project of a config, or package; can be repeated\n" \
    "      --framework NAME          only the tests of this framework; can be repeated\n"          \
    "      --tag TAG                 only tests with this tag, or @TAG in a title; can be "        \
    "repeated\n"

#define EXCLUDING_HELP                                                                             \
    "      --exclude TARGET|GLOB     leave these tests out; can be repeated\n"                     \
    "      --exclude-id ID           leave out the test or suite with this id; can be repeated\n"

#define RUNNING_HELP                                                                               \
    CHOOSING_HELP EXCLUDING_HELP "      --no-prepare              do not run pretest, builds and " \
                                 "the script's other steps\n"

#define STOPPING_HELP                                                                              \
    "      --bail[=N]                stop after the first failure, or after N\n"                   \
    "      --timeout SECONDS         fail a test that runs longer, even one that never yields\n"

#define AMOUNT_HELP                                                                                \
    "  -q, --quiet                   show only failures and the summary, in at most 16 KiB\n"      \
    "      --no-quiet                show the usual output under a coding agent too\n"             \
    "      --verbose                 show every test and its output, and cut nothing\n"

#define TARGETS_HELP                                                                               \
    "Targets:\n"                                                                                   \
    "  FOLDER       every test file in and below it; the default is the current folder\n"          \
    "  FILE         the tests of one file\n"                                                       \
    "  FILE:LINE    the innermost test, table row or suite around that line\n"                     \
    "  PART         the test files with this in their paths, if no such path exists\n"             \
    "  Paths are never patterns.\n"

const char help_version[] = "jtr " JTR_VERSION "\n";

const char help_overview[] =
    "jtr finds and runs JavaScript and TypeScript tests, with the framework that the\n"
    "project already has: Jest, Vitest, node:test, Bun, Deno, Playwright, Rstest,\n"
    "Mocha, Jasmine, AVA or Angular's unit-test builder.\n"
    "\n"
    "Usage:\n"
    "  jtr COMMAND [TARGET...] [OPTIONS]\n"
    "\n"
    "Commands:\n"
    "  run          run tests\n"
    "  watch        run tests, and again those that a save affects\n"
    "  debug        run tests under a debugger\n"
    "  list         show tests without running any code\n"
    "  report       show the latest verdicts and failures without running anything\n"
    "  diagnose     find out when a test fails: alone, after others, or by chance\n"
    "  explain      say why a file is a test or is not, and how it runs\n"
    "  serve        serve an editor, over the Language Server Protocol\n"
    "  mcp          serve a coding agent, over the Model Context Protocol\n"
    "  completions  print a script that completes jtr's commands in a shell\n"
    "\n" TARGETS_HELP "\n"
    "Options:\n"
    "  -h, --help       show this, or after a command, that command's options\n"
    "  -V, --version    show the version\n"
    "\n"
    "Examples:\n"
    "  jtr list                       what is here?\n"
    "  jtr run src/cart.test.ts:12    run the test at line 12\n"
    "  jtr run --failed               run again what failed\n";

const char help_list[] =
    "Show the tests in folders and files. By default, no code of the project is run.\n"
    "\n"
    "Usage:\n"
    "  jtr list [TARGET...] [OPTIONS]\n"
    "\n" TARGETS_HELP "\n"
    "Options:\n" CHOOSING_HELP EXCLUDING_HELP
    "      --related FILE[:LINE]     only the tests that jtr run picks for it; can be repeated\n"
    "      --no-cache                neither read nor write the cache\n"
    "      --collect                 first ask the frameworks for their files and tests; this\n"
    "                                loads configs and test files, but runs no test\n"
    "      --verify                  ask the frameworks which files they would run, and print\n"
    "                                any difference; this runs their configs\n"
    "      --json                    print one line of JSON for each file, with the tests' ids\n"
    "  -h, --help                    show this\n"
    "\n"
    "Marks:\n"
    "  skip, only, todo    as the source declares\n"
    "  dynamic             its title or its rows are not known until it runs\n"
    "  conditional         whether it is declared is not known until its file runs\n"
    "  observed            only a run or --collect has shown it\n"
    "\n"
    "Exit codes:\n"
    "  0    test files were found; with --verify, every framework agrees\n"
    "  1    with --verify, the lists differ\n"
    "  2    bad usage, a target that names no test, no test files, or a framework\n"
    "       that --collect or --verify cannot ask\n";

const char help_debug[] =
    "Start tests waiting for a debugger on 127.0.0.1, and say how to attach. They run as\n"
    "with jtr run, but one at a time, with long timeouts and without coverage.\n"
    "\n"
    "Usage:\n"
    "  jtr debug [TARGET...] [OPTIONS] [-- FRAMEWORK_ARGS]\n"
    "\n" TARGETS_HELP "\n"
    "Options:\n"
    "      --id ID                   debug the test or suite with this id; can be "
    "repeated\n" RUNNING_HELP
    "  -t, --test-name-pattern RE    only tests whose titles match a regular expression\n"
    "      --failed                  only tests that failed when they last ran\n"
    "      --port N                  wait on this port, and not on any free one\n"
    "      --json                    print an editor's launch configuration; start nothing\n"
    "  -h, --help                    show this\n"
    "  -- FRAMEWORK_ARGS             pass the rest to the framework\n"
    "\n"
    "Examples:\n"
    "  jtr debug src/cart.test.ts:12\n"
    "  jtr debug --failed --port 9229\n"
    "\n"
    "The exit codes are those of jtr run.\n";

const char help_watch[] =
    "Run tests once, and after each save run the test files that it can affect.\n"
    "\n"
    "Usage:\n"
    "  jtr watch [TARGET...] [OPTIONS] [-- FRAMEWORK_ARGS]\n"
    "\n" TARGETS_HELP "\n"
    "Options:\n"
    "      --id ID                   watch the test or suite with this id; can be "
    "repeated\n" RUNNING_HELP
    "  -t, --test-name-pattern RE    only tests whose titles match a regular expression\n"
    "      --changed[=REF]           start with the tests that git's changes can affect\n"
    "      --all                     run all targets after each save\n"
    "      --coverage                show the coverage of all runs so far after each one\n"
    "      --lcov FILE               the same, and write it to FILE\n"
    "  -j, --jobs N                  run at most N test files at a time\n" STOPPING_HELP AMOUNT_HELP
    "      --json                    print events as lines of JSON\n"
    "  -h, --help                    show this\n"
    "  -- FRAMEWORK_ARGS             pass the rest to the framework\n"
    "\n"
    "Keys:\n"
    "  a, Enter    run all targets\n"
    "  f           run the tests that failed\n"
    "  d           run the end-to-end tests that are due\n"
    "  u           update the failed tests' snapshots, or all if none failed\n"
    "  p, t        filter by a part of the path, or by title; an empty one clears it\n"
    "  q           quit\n"
    "\n"
    "Exit codes:\n"
    "  0      quit with q\n"
    "  2      bad usage, or a file that names no test\n"
    "  130    interrupted\n";

const char help_serve[] =
    "Serve an editor over the Language Server Protocol, on standard input and output.\n"
    "The editor starts this command; it gets lenses, symbols and failures in place.\n"
    "\n"
    "Usage:\n"
    "  jtr serve [OPTIONS]\n"
    "\n"
    "Options:\n"
    "  --stdio    accepted because editors pass it; there is no other transport\n";

const char help_mcp[] =
    "Serve a coding agent over the Model Context Protocol, on standard input and output.\n"
    "The agent starts this command; it gets tools that list, run and diagnose tests.\n"
    "\n"
    "Usage:\n"
    "  jtr mcp [FOLDER]\n"
    "\n"
    "The tools' paths start at that folder; the default is the current one.\n"
    "\n"
    "Options:\n"
    "  -h, --help    show this\n";

const char help_report[] =
    "Show the latest verdicts and failures, from any run in this workspace. Nothing is run.\n"
    "For one test, it shows the whole failure and what the test printed.\n"
    "\n"
    "Usage:\n"
    "  jtr report [TARGET...] [OPTIONS]\n"
    "\n" TARGETS_HELP "\n"
    "Options:\n"
    "      --id ID                   the test or suite with this id; can be repeated\n"
    "      --coverage                show the stored coverage instead; targets are then "
    "sources\n" AMOUNT_HELP
    "      --json                    print the verdicts as the events of a run\n"
    "  -h, --help                    show this\n"
    "\n"
    "Exit codes:\n"
    "  0    something is on record, whether it passed or failed\n"
    "  2    bad usage, or nothing is on record\n";

const char help_diagnose[] =
    "Find out when a test fails: alone, only after certain other tests, or by chance. It\n"
    "runs the test many times, and ends with a command that shows the failure.\n"
    "\n"
    "Usage:\n"
    "  jtr diagnose TARGET [OPTIONS] [-- FRAMEWORK_ARGS]\n"
    "\n"
    "The target is FILE:LINE. Of a file or a folder, the first test that fails is taken.\n"
    "\n"
    "Options:\n"
    "      --id ID                   the test with this id\n"
    "  -t, --test-name-pattern RE    the test whose titles match a regular "
    "expression\n" CHOOSING_HELP
    "      --repeat N                run it alone up to N times; the default is 10\n"
    "      --timeout SECONDS         fail a test that runs longer\n"
    "      --no-prepare              do not run pretest, builds and the script's other steps\n"
    "  -q, --quiet                   show only the finding\n"
    "      --json                    print the finding as a line of JSON\n"
    "  -h, --help                    show this\n"
    "  -- FRAMEWORK_ARGS             pass the rest to the framework\n"
    "\n"
    "Exit codes:\n"
    "  0      it did not fail\n"
    "  1      it failed\n"
    "  2      bad usage, a set-up problem, or nothing matched\n"
    "  130    interrupted\n";

const char help_completions[] = "Print a script that completes jtr's commands and options.\n"
                                "\n"
                                "Usage:\n"
                                "  jtr completions bash|zsh|fish|powershell\n"
                                "\n"
                                "Options:\n"
                                "  -h, --help    show this\n"
                                "\n"
                                "Add one of these lines to the shell's start-up file:\n"
                                "  eval \"$(jtr completions bash)\"\n"
                                "  eval \"$(jtr completions zsh)\"\n"
                                "  jtr completions fish | source\n"
                                "  jtr completions powershell | Out-String | Invoke-Expression\n";

const char help_explain[] =
    "Say why a file is a test or is not: its framework, config, pattern, folder and\n"
    "environment, where each came from, and the command. No code of the project is run.\n"
    "\n"
    "Usage:\n"
    "  jtr explain FILE [OPTIONS]\n"
    "\n"
    "Options:\n"
    "      --json    print one line of JSON\n"
    "  -h, --help    show this\n"
    "\n"
    "Exit codes:\n"
    "  0    the file was explained, whether it is a test or not\n"
    "  2    bad usage, or no such file\n";

const char help_run[] =
    "Run tests, each with the framework, config and folder of its own project.\n"
    "\n"
    "Usage:\n"
    "  jtr run [TARGET...] [OPTIONS] [-- FRAMEWORK_ARGS]\n"
    "\n" TARGETS_HELP "\n"
    "Options:\n"
    "      --id ID                   run the test or suite with this id; can be "
    "repeated\n" RUNNING_HELP
    "  -t, --test-name-pattern RE    only tests whose titles match a regular expression\n"
    "      --failed                  only tests that failed when they last ran\n"
    "      --related FILE            only test files that FILE can affect; can be repeated\n"
    "      --related FILE:LINE       only tests that reached the function around that line,\n"
    "                                when they last ran with --coverage\n"
    "      --changed[=REF]           only those that git's changes can affect, also since REF\n"
    "      --cached                  reuse the results of files that passed with the same inputs\n"
    "      --coverage                measure which lines, branches and functions run\n"
    "      --lcov FILE               measure coverage, and write it to a file as LCOV\n"
    "  -u, --update-snapshots        rewrite the snapshots of the tests that run\n"
    "  -j, --jobs N                  run at most N test files at a time\n" STOPPING_HELP
    "      --retries N               run a failed test again, up to N times; a pass is then flaky\n"
    "      --fail-on-flaky           fail a test that passed only on a retry\n"
    "      --repeat N                run each test N times; it fails if any of its runs does\n"
    "      --shard K/N               run part K of N, for one of N machines\n"
    "      --timings PATH            balance the shards by a file, or a folder of them\n"
    "      --save-timings FILE       record how long each test file took\n"
    "      --junit FILE              also write a JUnit XML report\n"
    "      --config-env NAME         this variable holds settings that win over jtr.json\n"
    "      --dry-run                 print the commands for a shell, and run nothing\n" AMOUNT_HELP
    "      --json                    print events as lines of JSON\n"
    "  -h, --help                    show this\n"
    "  -- FRAMEWORK_ARGS             pass the rest to the framework\n"
    "\n"
    "Examples:\n"
    "  jtr run packages/api\n"
    "  jtr run src/cart.test.ts:12\n"
    "  jtr run -t 'cart adds' -- --testTimeout=60000\n"
    "\n"
    "Exit codes:\n"
    "  0      nothing failed\n"
    "  1      a test failed or errored\n"
    "  2      bad usage, a set-up problem, or nothing matched\n"
    "  130    interrupted\n";

void help_add(Page *page, const char *text) {
    for (Str rest = str_from(text); rest.len > 0;) {
        Str line = str_cut(&rest, '\n');
        bool is_heading = str_ends_with(line, S(":")) && !str_starts_with(line, S(" "));
        page_add(page, is_heading ? STYLE_BOLD : STYLE_PLAIN, line);
        page_end_line(page);
    }
}
