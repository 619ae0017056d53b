#include "cli/commands.h"

#include "base/map.h"
#include "base/path.h"
#include "os/files.h"
#include "project/choice.h"

enum { LARGEST_REPORT = 1 << 30 };

typedef struct {
    const char *option;
    const char *example;
    const char *start; // a regex for how a report of this kind begins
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
    if (found != FILE_REGULAR || file_facts(path).size == 0) return true;
    Str text = str_without_bom(file_read_large(arena, path, LARGEST_REPORT).text);
    return regex_test(regex_compile(arena, str_from(kind->start), S("")).regex, text) ==
           REGEX_MATCH;
}

// The real path that the file has, or will have.
static Str place_of(const Cli *cli, Str path) {
    Str real = cli->host->real_path(cli->host, cli->arena, path);
    if (real.len || path_is_root(path)) return real;
    return path_child(cli->arena, place_of(cli, path_parent(path)), path_name(path));
}

// `taken` holds the ReportKind of each place that was checked before.
static Error check(const Cli *cli, Map *taken, const ReportKind *kind, Str typed) {
    if (typed.len == 0) return (Error){0};
    Arena *arena = cli->arena;
    Str path = path_resolve(arena, cli->cwd, typed);
    Str place = place_of(cli, path);
    const ReportKind *other = map_get(taken, place);
    // A device, such as /dev/null, can take any number of reports.
    if (!file_facts(path).exists || cli->host->kind_of(cli->host, path) == FILE_REGULAR)
        map_put(arena, taken, place, (void *)kind);
    if (!other && is_replaceable(cli, kind, path)) return (Error){0};
    Str message =
        other ? str_format(arena, "%s and %s name the same file\nGive each report its own.",
                           other->option, kind->option)
              : str_format(arena,
                           "%s will not overwrite what is not its report\nName a new file, as in "
                           "%s %s.",
                           kind->option, kind->option, kind->example);
    return (Error){ERROR_USAGE, message, {.path = path}};
}

Error report_files_check(const Cli *cli, const Options *options) {
    Map taken = {0};
    Error error = check(cli, &taken, &LCOV, options->lcov_path);
    if (!error.code) error = check(cli, &taken, &JUNIT, options->junit_path);
    return error.code ? error : check(cli, &taken, &TIMINGS, options->save_timings_path);
}
