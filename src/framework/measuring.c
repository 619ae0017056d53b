#include "framework/measuring.h"

bool measuring_is_possible(const Measuring *measuring, const Launch *launch) {
    return measuring->is_supported && (!measuring->needs_tool || launch->coverage.tool_entry.len);
}

bool measuring_uses(const Launch *launch, const char *tool) {
    return tool && launch->coverage.tool_entry.len && str_is(launch->coverage.tool, tool);
}

bool measuring_needs_series(const Measuring *measuring, const Launch *launch) {
    return measuring->needs_process_per_file || measuring_uses(launch, measuring->serial_tool);
}

Str measuring_why_impossible(Arena *out, const Measuring *measuring, const Launch *launch,
                             const char *label) {
    if (!measuring->is_supported)
        return str_format(out, "%s measures no coverage, so its tests run without it.", label);
    Str tool = launch->coverage.tool;
    return str_format(out, "Coverage for %s needs %.*s. Run `%.*s %.*s` in %.*s", label,
                      STR_ARG(tool), STR_ARG(launch->add_command), STR_ARG(tool),
                      STR_ARG(launch->add_folder));
}

const Launch *measuring_launch(Arena *out, const Launch *launch) {
    Launch *amended = arena_new(out, Launch);
    *amended = *launch;
    amended->args = (StrList){0};
    const StrList parts[] = {launch->coverage.args, launch->args};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        array_append(out, &amended->args, parts[i]);
    }
    return amended;
}
