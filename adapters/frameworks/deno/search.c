#include "frameworks/deno/search.h"

#include "base/path.h"

static bool is_in_any(Str path, StrList folders) {
    for (size_t i = 0; i < folders.count; i++) {
        if (path_is_inside(path, folders.items[i])) return true;
    }
    return false;
}

// Deno takes one --ignore, which replaces the config's `exclude`. Launch.targets has that.
static void add_ignored(Arena *out, const RunnerRequest *request, Command *command) {
    const Launch *launch = request->launch;
    StrList ignored = {0};
    for (size_t i = 0; i < request->left_out.count; i++) {
        Str path = request->left_out.items[i];
        if (path_is_inside(path, launch->cwd))
            array_push(out, &ignored, path_relative(out, launch->cwd, path));
    }
    if (ignored.count == 0) return;
    StrList all = {0};
    Str own = arguments_value(command->argv, S("--ignore"));
    if (own.len) array_push(out, &all, own);
    for (size_t i = 0; !own.len && i < launch->targets.count; i++) {
        Str target = launch->targets.items[i];
        if (str_starts_with(target, S("-"))) array_push(out, &all, str_skip(target, 1));
    }
    array_append(out, &all, ignored);
    command->argv = arguments_without(out, command->argv, "--ignore");
    command_add_option(out, command, "--ignore", str_join(out, all, S(",")));
}

// Where the script itself would look.
static StrList places_of(Arena *out, const Launch *launch) {
    StrList places = {0};
    for (size_t i = 0; i < launch->arguments.count; i++)
        array_push(out, &places, path_resolve(out, launch->cwd, launch->arguments.items[i]));
    for (size_t i = 0; i < launch->targets.count; i++) {
        if (path_is_absolute(launch->targets.items[i]))
            array_push(out, &places, launch->targets.items[i]);
    }
    if (places.count == 0) array_push(out, &places, launch->cwd);
    return places;
}

bool deno_add_search(Arena *out, const RunnerRequest *request, Command *command) {
    const Launch *launch = request->launch;
    add_ignored(out, request, command);
    if (is_in_any(launch->cwd, request->folders)) {
        command_add_all(out, command, launch->arguments);
        return false;
    }
    StrList places = places_of(out, launch);
    size_t count = command->argv.count;
    bool has_glob = false;
    for (size_t i = 0; i < places.count; i++) {
        Str place = places.items[i];
        if (is_in_any(place, request->folders)) {
            command_add(out, command, place);
            continue;
        }
        has_glob |= str_contains(place, S("*")) || str_contains(place, S("?"));
        for (size_t j = 0; j < request->folders.count; j++) {
            if (path_is_inside(request->folders.items[j], place))
                command_add(out, command, request->folders.items[j]);
        }
    }
    bool names_files = has_glob && request->files.count > 0;
    // Without an argument Deno would search everywhere, so it gets a folder that has no test.
    if (command->argv.count == count && !names_files)
        command_add(out, command, request->reporting->folder);
    return names_files;
}
