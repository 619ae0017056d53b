#include "cli/targets.h"

#include "base/glob.h"
#include "base/json.h"
#include "base/path.h"
#include "engine/choosing.h"
#include "os/files.h"

typedef struct {
    Pick pick;
    Error error;
} PickResult;

enum { LAST_LINE = 999999999 };

// Not normalized first: `..` after a link leads where the system says it does.
static Str real_path_of(Arena *out, const Host *host, Str cwd, Str path) {
    if (path.len == 0) return path;
    return typed_real_path(host, out, path_is_absolute(path) ? path : path_child(out, cwd, path));
}

static PickResult refuse(Arena *out, ErrorCode code, Str target, const char *why) {
    Str message = str_format(out, "%.*s: %s", STR_ARG(target), why);
    return (PickResult){.error = {.code = code, .message = message}};
}

static const char *why_absent(Str path) {
    if (str_contains(path, S("*")))
        return "no such file or folder\nPaths are never patterns: name a folder, or let the shell "
               "expand the pattern.";
    if (!str_contains(path, S("/")) && !str_contains(path, S(".")))
        return "no such file or folder, and no test file has this in its path\nTo pick tests by "
               "their titles, use jtr run -t PATTERN.";
    return "no such file or folder";
}

// -1 unless the text ends with a colon and a number.
static int64_t number_after_colon(Str text) {
    size_t colon = str_find_last(text, ':');
    if (!text.ptr || colon == STR_NOT_FOUND) return -1;
    return str_to_count(str_skip(text, colon + 1), LAST_LINE);
}

// A folder, a file, `file:line` or `file:line:column`. A name that exists is taken as it is.
static PickResult target_resolve(Arena *out, const Host *host, Str cwd, Str target) {
    if (target.len == 0) return refuse(out, ERROR_USAGE, S("''"), "a target cannot be empty");
    Pick pick = {.path = real_path_of(out, host, cwd, target), .label = target};
    if (pick.path.len > 0) return (PickResult){.pick = pick};

    // grep and compilers end a location with a colon.
    Str path = str_slice(target, 0, target.len - str_ends_with(target, S(":")));
    for (int numbers = 0; numbers < 2 && pick.path.len == 0; numbers++) {
        int64_t line = number_after_colon(path);
        if (line < 0) break;
        path = str_slice(path, 0, str_find_last(path, ':'));
        pick.line = (uint32_t)line;
        pick.path = real_path_of(out, host, cwd, path);
    }
    if (pick.path.len == 0) return refuse(out, ERROR_ABSENT, path, why_absent(path));
    if (pick.line == 0) return refuse(out, ERROR_USAGE, target, "lines count from 1");
    if (host->kind_of(host, pick.path) == FILE_FOLDER)
        return refuse(out, ERROR_USAGE, target, "a folder has no lines");
    return (PickResult){.pick = pick};
}

// `root` is the workspace's.
static PickResult target_resolve_id(Arena *out, const Host *host, Str root, Str id) {
    Pick pick = {0};
    if (!pick_from_id(out, root, id, &pick))
        return refuse(out, ERROR_USAGE, id, "not a test id\njtr list --json prints the ids.");
    if (host->kind_of(host, pick.path) != FILE_REGULAR)
        return refuse(out, ERROR_ABSENT, id, "the file of this test is not in this workspace");
    return (PickResult){.pick = pick};
}

static void add_pick(Arena *out, RunRequest *request, PickList *picks, PickResult resolved) {
    if (resolved.error.code)
        array_push(out, &request->errors, resolved.error);
    else
        array_push(out, picks, resolved.pick);
}

static void add_ids(const Cli *cli, RunRequest *request, PickList *picks, StrList ids) {
    Str root = ids.count > 0 ? search_root_of(cli->arena, cli->system, cli->cwd) : S("");
    for (size_t i = 0; i < ids.count; i++)
        add_pick(cli->arena, request, picks,
                 target_resolve_id(cli->arena, cli->host, root, ids.items[i]));
}

static Str read_settings(const Cli *cli, Str variable, RunRequest *request) {
    Str text = cli->host->variable(cli->host, cli->arena, variable);
    const Json *settings = json_parse(cli->arena, text, JSON_STRICT).root;
    if (settings && settings->kind == JSON_OBJECT) return text;
    array_push(cli->arena, &request->errors,
               refuse(cli->arena, ERROR_USAGE, variable,
                      "--config-env needs this variable to hold a JSON object, as in jtr.json")
                   .error);
    return S("");
}

// `cart:12` needs a part that only one file has.
static bool add_files_with_part(const Cli *cli, const Options *options, Scope *scope, Str target) {
    Scope everything = {cli->cwd, .settings = scope->settings};
    (void)scope_choose(cli->arena, cli->system, &everything, options->choosing);
    int64_t line = number_after_colon(target);
    Str part = line > 0 ? str_slice(target, 0, str_find_last(target, ':')) : target;
    PickList picks = scope_files_with_part(cli->arena, cli->system, &everything, part);
    if (line > 0 && picks.count != 1) return false;
    if (line > 0)
        picks.items[0] = (Pick){picks.items[0].path, (uint32_t)line, .label = target};
    else
        array_push(cli->arena, &scope->parts, (PathPart){cli->cwd, part});
    array_append(cli->arena, &scope->picks, picks);
    scope->settings = everything.settings;
    return picks.count > 0;
}

static Scope scope_from_options(const Cli *cli, const Options *options, RunRequest *request) {
    Arena *arena = cli->arena;
    Scope scope = {.folder = cli->cwd};
    if (options->config_variable.len)
        scope.settings = read_settings(cli, options->config_variable, request);
    for (size_t i = 0; i < options->targets.count; i++) {
        Str target = options->targets.items[i];
        PickResult resolved = target_resolve(arena, cli->host, cli->cwd, target);
        bool may_be_commit = options->targets.count == 1 && options_have(options, FLAG_CHANGED) &&
                             !options->changed_ref.len;
        if (resolved.error.code == ERROR_ABSENT && !may_be_commit &&
            add_files_with_part(cli, options, &scope, target))
            continue;
        if (resolved.error.code == ERROR_ABSENT && may_be_commit)
            resolved.error.message = str_format(
                arena,
                "%.*s: no such file or folder\nTo compare with a commit, write --changed=%.*s.",
                STR_ARG(target), STR_ARG(target));
        add_pick(arena, request, &scope.picks, resolved);
    }
    add_ids(cli, request, &scope.picks, options->ids);
    for (size_t i = 0; i < options->excluded.count; i++) {
        Str target = options->excluded.items[i];
        PickResult resolved = target_resolve(arena, cli->host, cli->cwd, target);
        if (resolved.error.code == ERROR_ABSENT && glob_has_wildcards(target))
            array_push(arena, &scope.excluded_globs,
                       path_relative(arena, cli->cwd, path_resolve(arena, cli->cwd, target)));
        else
            add_pick(arena, request, &scope.excluded, resolved);
    }
    add_ids(cli, request, &scope.excluded, options->excluded_ids);
    Error error = {0};
    if (options->command->flags & FLAG_CHOOSING)
        error = scope_choose(arena, cli->system, &scope, options->choosing);
    if (error.code) array_push(arena, &request->errors, error);
    return scope;
}

// A path without a line need not exist, because deleting a file affects tests too.
static PickResult resolve_related(const Cli *cli, Str typed) {
    Arena *arena = cli->arena;
    PickResult resolved = target_resolve(arena, cli->host, cli->cwd, typed);
    bool has_line = number_after_colon(typed) >= 0;
    if (resolved.error.code == ERROR_ABSENT && !has_line)
        resolved = (PickResult){.pick.path = path_resolve(arena, cli->cwd, typed)};
    resolved.pick.label = str_concat(arena, S("--related "), typed);
    resolved.error.message = str_concat(arena, S("--related "), resolved.error.message);
    return resolved;
}

RunRequest request_from_options(Cli *cli, const Options *options) {
    Arena *arena = cli->arena;
    RunRequest request = {
        .is_strict = true,
        .name_pattern = options->name_pattern,
        .failed_only = options_have(options, FLAG_FAILED),
        .changed_only = options_have(options, FLAG_CHANGED),
        .changed_since = options->changed_ref,
        .shard = options->shard,
        .control = options->control,
        .reuses_passes = options_have(options, FLAG_CACHED),
        .skips_steps = options_have(options, FLAG_NO_PREPARE),
        .options = {.update_snapshots = options_have(options, FLAG_UPDATE_SNAPSHOTS),
                    .coverage = options_have(options, FLAG_COVERAGE | FLAG_LCOV),
                    .jobs = options->jobs,
                    .timeout_seconds = options->timeout_seconds,
                    .extra_args = options->framework_args},
        .only_plans = options_have(options, FLAG_DRY_RUN)};
    if (options_have(options, FLAG_BAIL) && !request.control.bail) request.control.bail = 1;
    request.control.fails_on_flaky = options_have(options, FLAG_FAIL_ON_FLAKY);
    array_push(arena, &request.scopes, scope_from_options(cli, options, &request));
    for (size_t i = 0; i < options->related_paths.count; i++)
        add_pick(arena, &request, &request.related,
                 resolve_related(cli, options->related_paths.items[i]));
    for (size_t i = 0; i < options->timings_paths.count; i++)
        array_push(arena, &request.timings_paths,
                   path_resolve(arena, cli->cwd, options->timings_paths.items[i]));
    return request;
}

Search search_open_request(Cli *cli, const Options *options, const RunRequest *request) {
    Search search = search_new(cli->arena, cli->system, request->scopes.items);
    search.errors = request->errors;
    if (options_have(options, FLAG_NO_CACHE)) index_use_cache(search.index, S(""));
    return search;
}

Search search_open(Cli *cli, const Options *options) {
    RunRequest request = request_from_options(cli, options);
    return search_open_request(cli, options, &request);
}
