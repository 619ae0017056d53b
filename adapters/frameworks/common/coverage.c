#include "frameworks/common/coverage.h"

#include "base/path.h"

static bool is_switch(Str argument) {
    static const char *const names[] = {"--coverage", "--no-coverage", "--coverage.enabled", NULL};
    return str_is_any(str_cut(&argument, '='), names);
}

void coverage_switch_dotted(Arena *out, const RunnerRequest *request, Command *command) {
    if (!request->coverage && !request->collect_only) return;
    StrList argv = command->argv;
    command->argv = (StrList){0};
    bool has_dotted = false;
    for (size_t i = 0; i < argv.count; i++) {
        if (is_switch(argv.items[i])) continue;
        has_dotted |= str_starts_with(argv.items[i], S("--coverage."));
        command_add(out, command, argv.items[i]);
    }
    if (!request->reporting)
        command_add(out, command, has_dotted ? S("--coverage.enabled") : S("--coverage"));
}

void coverage_wrap(Arena *out, Command *command, StrList wrapper) {
    StrList wrapped = command->argv;
    command->argv = (StrList){0};
    command_add_all(out, command, wrapper);
    command_add_all(out, command, wrapped);
}

Str coverage_runtime(const Launch *launch, Str name) {
    return str_starts_with(path_name(launch->runtime), name) ? launch->runtime : name;
}

void coverage_wrap_in_host(Arena *out, const RunnerRequest *request, Command *command,
                           const char *host) {
    Str words[] = {coverage_runtime(request->launch, S("node")),
                   runner_reporter(out, request, host)};
    coverage_wrap(out, command, (StrList){words, COUNT_OF(words), 0});
}

void coverage_wrap_in_tool(Arena *out, const Launch *launch, Command *command) {
    Command tool = {0};
    command_add(out, &tool, coverage_runtime(launch, S("node")));
    command_add(out, &tool, launch->coverage.tool_entry);
    command_add_all(out, &tool, launch->coverage.wrapper_args);
    coverage_wrap(out, command, tool.argv);
}

void coverage_keep_preloads(Arena *out, const RunnerRequest *request, Command *command) {
    static const char *const idle[] = {"--instrument=false", "--hook-require=false", "--all=false",
                                       "--check-coverage=false", "--silent=true"};
    const Launch *launch = request->launch;
    if (!launch->coverage.preloader.len || (request->coverage && measuring_uses(launch, "nyc")))
        return;
    Command tool = {0};
    command_add(out, &tool, coverage_runtime(launch, S("node")));
    command_add(out, &tool, launch->coverage.preloader);
    command_add_all(out, &tool, launch->coverage.wrapper_args);
    for (size_t i = 0; i < COUNT_OF(idle); i++) command_add(out, &tool, str_from(idle[i]));
    if (request->reporting) {
        Str counts = path_child(out, request->reporting->folder, S("counts"));
        command_add_option(out, &tool, "--temp-dir", counts);
        command_add_option(out, &tool, "--temp-directory", counts);
        // No recording would show what nyc and its modules have read.
        array_push(out, &command->env, (Variable){.name = S("JTR_RECORD"), .value = S("0")});
    }
    coverage_wrap(out, command, tool.argv);
}

bool coverage_has_thresholds(ConfigReader *reader, Value section, const char *switch_key,
                             const char *thresholds_key, const char *flags) {
    Loading unused = {0};
    bool has_some = loading_get(reader, &unused, section, thresholds_key).kind == VALUE_OBJECT;
    for (size_t i = 0; flags && i < reader->options.count; i++)
        has_some |= name_list_find(flags, reader->options.items[i].name, &(Str){0});
    return has_some && value_truth(loading_get(reader, &unused, section, switch_key)) != TRUTH_YES;
}

void coverage_measure_from_outside(Arena *out, const RunnerRequest *request, Command *command) {
    if (request->reporting)
        coverage_wrap_in_host(out, request, command, "shared/coverage-host.cjs");
    else
        coverage_wrap_in_tool(out, request->launch, command);
}
