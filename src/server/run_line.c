#include "server/run_line.h"

#include "base/path.h"
#include "base/shell.h"
#include "server/selection.h"
#include "wire/debug_configuration.h"

static Str option(Arena *out, const char *name, Str value) {
    return str_format(out, "--%s=%.*s", name, STR_ARG(value));
}

static Str target_of(Arena *out, const Scope *scope, Pick pick) {
    Str path = path_relative(out, scope->folder, pick.path);
    if (str_starts_with(path, S("-"))) path = str_concat(out, S("./"), path);
    return pick.line ? str_format(out, "%.*s:%u", STR_ARG(path), pick.line) : path;
}

static void add_picks(Arena *out, StrList *words, const Scope *scope) {
    for (size_t i = 0; i < scope->picks.count; i++) {
        Pick pick = scope->picks.items[i];
        array_push(out, words,
                   pick.id.len ? option(out, "id", pick.id) : target_of(out, scope, pick));
    }
    for (size_t i = 0; i < scope->excluded.count; i++) {
        Pick pick = scope->excluded.items[i];
        if (!path_is_inside(pick.path, scope->folder)) continue;
        array_push(out, words,
                   pick.id.len ? option(out, "exclude-id", pick.id)
                               : option(out, "exclude", target_of(out, scope, pick)));
    }
    for (size_t i = 0; i < scope->excluded_globs.count; i++)
        array_push(out, words, option(out, "exclude", scope->excluded_globs.items[i]));
}

StrList run_line_arguments(Arena *out, const RunRequest *request, const Scope *scope) {
    StrList words = {0};
    add_picks(out, &words, scope);
    if (request->name_pattern.len)
        array_push(out, &words, option(out, "test-name-pattern", request->name_pattern));
    if (request->failed_only) array_push(out, &words, S("--failed"));
    if (request->changed_only)
        array_push(out, &words,
                   request->changed_since.len ? option(out, "changed", request->changed_since)
                                              : S("--changed"));
    for (size_t i = 0; i < request->related.count; i++)
        array_push(out, &words,
                   option(out, "related", target_of(out, scope, request->related.items[i])));
    if (request->reuses_passes) array_push(out, &words, S("--cached"));
    if (request->shard.count)
        array_push(out, &words,
                   str_format(out, "--shard=%u/%u", request->shard.number, request->shard.count));
    for (size_t i = 0; i < request->timings_paths.count; i++)
        array_push(out, &words, option(out, "timings", request->timings_paths.items[i]));
    if (request->skips_steps) array_push(out, &words, S("--no-prepare"));
    if (request->options.update_snapshots) array_push(out, &words, S("--update-snapshots"));
    if (request->options.coverage) array_push(out, &words, S("--coverage"));
    if (request->options.jobs)
        array_push(out, &words, str_format(out, "--jobs=%u", request->options.jobs));
    return words;
}

// Settings can hold the values of variables, so the line only names a variable, which goes to
// `env`.
static ShellCommand command_for(Arena *out, const RunRequest *request, size_t index,
                                JsonWriter *env) {
    const Scope *scope = &request->scopes.items[index];
    ShellCommand command = {.cwd = scope->folder};
    array_push(out, &command.argv, own_path(out));
    array_push(out, &command.argv, S("run"));
    StrList picking = run_line_arguments(out, request, scope);
    array_append(out, &command.argv, picking);
    if (scope->settings.len && !str_is(scope->settings, "{}")) {
        Str name = str_format(out, "JTR_CONFIG_%zu", index + 1);
        json_write_string(env, str_to_c(out, name), scope->settings);
        array_push(out, &command.argv, option(out, "config-env", name));
    }
    if (request->options.extra_args.count) array_push(out, &command.argv, S("--"));
    array_append(out, &command.argv, request->options.extra_args);
    return command;
}

void handle_run_line(Request *request) {
    Arena *arena = request->arena;
    const Json *name = param_optional(request, request->params, "shell", JSON_STRING);
    const Shell *shell = name ? shell_named(name->string) : &shell_posix;
    if (!shell)
        request_fail(request, RPC_INVALID_PARAMS, "\"shell\" must be sh, fish, powershell or cmd");
    RunRequest run = selection_read(request, request->params).request;
    if (request->code) return;

    StrList problems = {0};
    for (size_t i = 0; i < run.errors.count; i++)
        array_push(arena, &problems, run.errors.items[i].message);
    if (run.scopes.count + run.errors.count == 0)
        array_push(arena, &problems, S("Open a folder, or name a file."));
    StrBuf line = {.arena = arena};
    JsonWriter *json = request->result;
    json_open_object(json, NULL);
    json_open_object(json, "env");
    for (size_t i = 0; i < run.scopes.count; i++) {
        ShellCommand command = command_for(arena, &run, i, json);
        if (!shell_can_carry(shell, &command)) {
            array_push(arena, &problems,
                       S("A title or path holds a character that this shell cannot carry, such as "
                         "a line break. Run it without a terminal, or in another shell."));
            continue;
        }
        if (line.len) strbuf_add(&line, shell == &shell_cmd ? S(" & ") : S("; "));
        shell->add_command(&line, &command);
    }
    json_close_object(json);
    json_write_string(json, "line", strbuf_str(&line));
    json_write_strings(json, "problems", problems);
    json_close_object(json);
}
