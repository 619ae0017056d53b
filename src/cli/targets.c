#include "cli/targets.h"

#include "base/path.h"

typedef struct {
    Pick pick;
    Error error;
} PickResult;

enum { MOST_LINE_DIGITS = 9 };

// Not normalized first: `..` after a link leads where the system says it does.
static Str real_path_of(Arena *out, const Host *host, Str cwd, Str path) {
    if (path.len == 0) return path;
    return host->real_path(host, out, path_is_absolute(path) ? path : path_child(out, cwd, path));
}

// Takes a final `:123` off the text.
static bool cut_number(Str *text, uint32_t *number) {
    size_t colon = str_find_last(*text, ':');
    if (colon == STR_NOT_FOUND) return false;
    Str digits = str_skip(*text, colon + 1);
    if (digits.len == 0 || digits.len > MOST_LINE_DIGITS) return false;
    *number = 0;
    for (size_t i = 0; i < digits.len; i++) {
        if (digits.ptr[i] < '0' || digits.ptr[i] > '9') return false;
        *number = *number * 10 + (uint32_t)(digits.ptr[i] - '0');
    }
    *text = str_slice(*text, 0, colon);
    return true;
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
        return "no such file or folder\nTo pick tests by their titles, use jtr run -t PATTERN.";
    return "no such file or folder";
}

// A folder, a file, `file:line` or `file:line:column`. A name that exists is taken as it is.
static PickResult target_resolve(Arena *out, const Host *host, Str cwd, Str target) {
    if (target.len == 0) return refuse(out, ERROR_USAGE, S("''"), "a target cannot be empty");
    Pick pick = {.path = real_path_of(out, host, cwd, target), .label = target};
    if (pick.path.len > 0) return (PickResult){.pick = pick};

    // grep and compilers end a location with a colon.
    Str path = str_slice(target, 0, target.len - str_ends_with(target, S(":")));
    for (int numbers = 0; numbers < 2 && pick.path.len == 0; numbers++) {
        uint32_t number = 0;
        if (!cut_number(&path, &number)) break;
        pick.line = number;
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

static void add_pick(Search *search, PickResult resolved) {
    if (resolved.error.code)
        array_push(search->arena, &search->errors, resolved.error);
    else
        array_push(search->arena, &search->picks, resolved.pick);
}

Search search_open(Cli *cli, const Options *options) {
    const Host *host = cli->host;
    Search search = search_new(cli->arena, cli->system, cli->cwd);
    if (options_have(options, FLAG_NO_CACHE)) index_use_cache(search.index, S(""));
    for (size_t i = 0; i < options->targets.count; i++)
        add_pick(&search, target_resolve(cli->arena, host, cli->cwd, options->targets.items[i]));
    for (size_t i = 0; i < options->ids.count; i++)
        add_pick(&search, target_resolve_id(cli->arena, host, search.root, options->ids.items[i]));
    return search;
}
