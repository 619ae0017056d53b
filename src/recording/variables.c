#include "recording/variables.h"

#include "base/map.h"
#include "framework/runner.h"

static const char *const SHELL_OWN[] = {"_", "OLDPWD", "SHLVL", NULL};

Str launch_variable(Arena *out, const System *system, const Launch *launch, Str name) {
    Command command = command_from_launch(out, launch);
    return command_variable(out, &command, system->host, name);
}

StrList launch_variable_names(Arena *out, const System *system, const Launch *launch) {
    Map names = {0};
    for (size_t i = 0; i < system->environment.count; i++) {
        Str entry = system->environment.items[i];
        Str name = str_cut(&entry, '=');
        if (!str_is_any(name, SHELL_OWN) && !str_starts_with(name, S("JTR_")))
            map_add_key(out, &names, name);
    }
    VariableList changes = command_from_launch(out, launch).env;
    for (size_t i = 0; i < changes.count; i++) {
        Variable change = changes.items[i];
        if (!change.value.ptr)
            map_remove(&names, change.name);
        else if (!str_is_any(change.name, SHELL_OWN))
            map_add_key(out, &names, change.name);
    }
    return map_keys(out, &names);
}
