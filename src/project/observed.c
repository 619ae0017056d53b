// A project's name is a digest of its framework, script and config, followed by its folder.
#include "project/observed.h"

#include "project/choice.h"
#include "project/project_list.h"

#include <inttypes.h>

enum { DIGEST_DIGITS = 16 };

static Str name_of(Arena *out, const Setup *setup) {
    Str text = str_format(out, "%s\n%.*s\n%.*s", setup->start.framework->name,
                          STR_ARG(setup->evidence), STR_ARG(setup->config));
    return str_format(out, "%016" PRIx64 "%.*s", str_hash(text), STR_ARG(setup->folder->path));
}

ProjectOrigin workspace_origin_of(Workspace *workspace, Arena *out, const Project *project) {
    ProjectOrigin origin = {0};
    mutex_lock(workspace->lock);
    for (size_t i = 0; i < workspace->launched.count; i++) {
        const Setup *setup = workspace->launched.items[i];
        if (setup->project != project) continue;
        origin.name = name_of(out, setup);
        if (setup->config.len) array_push(out, &origin.inputs, setup->config);
        if (setup->start.file.len) array_push(out, &origin.inputs, setup->start.file);
        array_append(out, &origin.inputs, setup->member_configs);
    }
    workspace_unlock(workspace);
    return origin;
}

void workspace_add_observed(Workspace *workspace, Str project_name, StrList paths) {
    Arena *arena = &workspace->arena;
    Str *name = arena_new(arena, Str);
    *name = str_copy(arena, project_name);
    for (size_t i = 0; i < paths.count; i++)
        map_put(arena, &workspace->observed, str_copy(arena, paths.items[i]), name);
}

Setup *setup_that_observed(Workspace *workspace, Arena *scratch, Str path, Overrides overrides) {
    const Str *name = map_get(&workspace->observed, path);
    if (!name) return NULL;
    const Folder *folder = workspace_prepare(workspace, str_skip(*name, DIGEST_DIGITS));
    Setup *found = NULL;
    mutex_lock(workspace->lock);
    for (size_t i = 0; !found && i < folder->setups.count; i++) {
        Setup *setup = folder->setups.items[i];
        if (setup->owner != setup || !setup->start.framework->api) continue;
        if (overrides.rules.count || overrides.error.code)
            setup = overrides_apply(workspace, overrides, setup);
        if (str_eq(name_of(scratch, setup), *name)) found = setup;
    }
    const Project *project = found ? setup_project(workspace, found) : NULL;
    workspace_unlock(workspace);
    return project && !workspace_excludes(workspace, path, project) ? found : NULL;
}
