#include "cli/commands.h"

#include "base/path.h"
#include "os/files.h"
#include "project/choice.h"

enum { LARGEST_REPORT = 1 << 30 };

typedef struct {
    const char *option;
    const char *example; // any file with its extension may be replaced
    const char *start;   // a regex for how a report of this kind begins
} ReportKind;

static const ReportKind LCOV = {"--lcov", "lcov.info", "^\\s*(TN|SF):"};
static const ReportKind JUNIT = {"--junit", "report.xml", "^\\s*(<[?!][^>]*>\\s*)*<testsuite"};
// The file of timings is read before it is replaced, which refuses any other JSON.
static const ReportKind TIMINGS = {"--save-timings", "timings.json", "^\\s*[{/]"};

static bool is_replaceable(const Cli *cli, const ReportKind *kind, Str path) {
    Arena *arena = cli->arena;
    Str real = cli->host->real_path(cli->host, arena, path);
    // A target can end in a line and a column.
    Str name = path_name(real.len ? real : path);
    FileKind found = cli->host->kind_of(cli->host, path);
    if (found == FILE_FOLDER || path_is_source(name) || path_is_source(str_cut(&name, ':')))
        return false;
    if (found != FILE_REGULAR || file_facts(path).size == 0 ||
        str_eq(path_extension(real), path_extension(str_from(kind->example))))
        return true;
    Str text = str_without_bom(file_read_large(arena, path, LARGEST_REPORT).text);
    return regex_test(regex_compile(arena, str_from(kind->start), S("")).regex, text) ==
           REGEX_MATCH;
}

static Error check(const Cli *cli, const ReportKind *kind, Str typed) {
    Str path = path_resolve(cli->arena, cli->cwd, typed);
    if (typed.len == 0 || is_replaceable(cli, kind, path)) return (Error){0};
    Str message = str_format(
        cli->arena, "%s will not overwrite what is not its report\nName a new file, as in %s %s.",
        kind->option, kind->option, kind->example);
    return (Error){ERROR_USAGE, message, {.path = path}};
}

Error report_files_check(const Cli *cli, const Options *options) {
    Error error = check(cli, &LCOV, options->lcov_path);
    if (!error.code) error = check(cli, &JUNIT, options->junit_path);
    return error.code ? error : check(cli, &TIMINGS, options->save_timings_path);
}
