// A project's name is a digest of its framework, script and config, followed by its folder.
#include "project/observed.h"

#include "base/path.h"
#include "project/choice.h"
#include "project/project_list.h"

#include <inttypes.h>

enum { DIGEST_DIGITS = 16 };

static Str name_from(Arena *out, const Framework *framework, Str origin, Str config, Str folder) {
    Str text = str_format(out, "%s\n%.*s\n%.*s", framework->name, STR_ARG(origin), STR_ARG(config));
    return str_format(out, "%016" PRIx64 "%.*s", str_hash(text), STR_ARG(folder));
}

// Only a run shows which config a script's real shell passes on, so its projects go without one.
static Str name_of(Arena *out, const Setup *setup) {
    const Start *start = &setup->start;
    Str folder = setup->folder->path;
    if (start->observed_runtime.len)
        return name_from(out, start->framework, start->origin, S(""), folder);
    if (start->script)
        return name_from(out, start->framework, start->script->origin, S(""), folder);
    return name_from(out, start->framework, str_concat(out, setup->evidence, start->part),
                     setup->config, folder);
}

// The programs of a "test" script, such as Makefile.js in `node Makefile.js test`.
static void add_programs(Workspace *workspace, Arena *out, const Script *script, StrList *inputs) {
    for (Str rest = script->step.line; rest.len > 0;) {
        Str path = path_resolve(out, script->step.cwd, str_cut(&rest, ' '));
        if (workspace->host->kind_of(workspace->host, path) == FILE_REGULAR)
            array_push(out, inputs, path);
    }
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
        if (setup->start.observed_runtime.len && setup->folder->test_script)
            add_programs(workspace, out, setup->folder->test_script, &origin.inputs);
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

static Setup *setup_behind_script(Workspace *workspace, Arena *scratch, Folder *folder, Str name) {
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        if (str_eq(name, name_from(scratch, *framework, folder->test_script->origin, S(""),
                                   folder->path)))
            return setup_assumed(workspace, folder, *framework);
    }
    return NULL;
}

Setup *setup_that_observed(Workspace *workspace, Arena *scratch, Str path, Overrides overrides) {
    const Str *name = map_get(&workspace->observed, path);
    // A script may start several frameworks, and each must find its own files again.
    if (!name || workspace->attachment) return NULL;
    Folder *folder = (Folder *)workspace_prepare(workspace, str_skip(*name, DIGEST_DIGITS));
    Setup *found = NULL;
    mutex_lock(workspace->lock);
    for (size_t i = 0; !found && i < folder->setups.count; i++) {
        Setup *setup = folder->setups.items[i];
        if (setup->owner != setup || !setup->start.framework->api) continue;
        if (overrides.rules.count || overrides.error.code)
            setup = overrides_apply(workspace, overrides, setup);
        if (str_eq(name_of(scratch, setup), *name)) found = setup;
    }
    if (!found && folder->test_script)
        found = setup_behind_script(workspace, scratch, folder, *name);
    const Project *project = found ? setup_project(workspace, found) : NULL;
    workspace_unlock(workspace);
    return project && !workspace_excludes(workspace, path, project) ? found : NULL;
}
