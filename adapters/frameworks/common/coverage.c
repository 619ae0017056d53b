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

void coverage_measure_from_outside(Arena *out, const RunnerRequest *request, Command *command) {
    if (request->reporting)
        coverage_wrap_in_host(out, request, command, "shared/coverage-host.cjs");
    else
        coverage_wrap_in_tool(out, request->launch, command);
}
