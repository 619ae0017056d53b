// Turns the signs in a folder into setups.
#include "base/path.h"
#include "project/choosing.h"
#include "project/package.h"
#include "project/settings.h"
#include "project/setup.h"

static const char *first_present(Workspace *workspace, const Folder *folder,
                                 const char *const *names) {
    for (; names && *names; names++) {
        if (folder_has(workspace, folder, *names)) return *names;
    }
    return NULL;
}

static Str config_in(Workspace *workspace, const Folder *folder, const Detection *detection) {
    const char *name = first_present(workspace, folder, detection->config_names);
    if (!name && detection->manifest_key && json_get(folder->manifest, detection->manifest_key))
        name = "package.json";
    if (!name) name = first_present(workspace, folder, detection->shared_config_names);
    return name ? path_child(&workspace->arena, folder->path, str_from(name)) : S("");
}

static Str find_config(Workspace *workspace, const Start *start, Version version) {
    const Detection *detection = start->framework->detection;
    if (str_starts_with(start->config, S("{"))) return S(""); // the config itself, as JSON
    if (start->config.len) return path_resolve(&workspace->arena, start->cwd, start->config);
    bool searches = detection->config_search != SEARCH_HERE &&
                    (!detection->stops_searching_in ||
                     version_is_below(version, detection->stops_searching_in, 0));
    for (Folder *folder = folder_get(workspace, start->cwd); folder; folder = folder->outer) {
        Str config = config_in(workspace, folder, detection);
        if (config.len || !searches ||
            (detection->config_search == SEARCH_PACKAGE && folder->manifest))
            return config;
    }
    return S("");
}

static Setup *read_member(Workspace *workspace, Setup *owner, Folder *folder, Str config) {
    Setup *member = arena_new(&workspace->arena, Setup);
    *member = (Setup){
        .sign = SIGN_MEMBER,
        .evidence = str_format(&workspace->arena, "a project of %.*s",
                               STR_ARG(workspace_display(workspace, owner->config))),
        .start = owner->start,
        .folder = folder,
        .owner = owner->owner,
        .config = config,
        .version = owner->version,
    };
    setup_read(workspace, member, folder->path);
    return member;
}

// The files of a folder that a member pattern names, such as `config/*.config.js`.
static StrList member_files(Workspace *workspace, const Setup *owner, Str folder) {
    StrList files = {0};
    FolderResult listing = folder_entries(workspace, folder);
    for (size_t i = 0; i < listing.entries.count; i++) {
        FolderEntry entry = listing.entries.items[i];
        if (entry.kind != FILE_REGULAR && !entry.is_link) continue;
        Str path = path_child(&workspace->scratch, folder, entry.name);
        const Pattern *pattern = patterns_match(owner->members, path);
        if (!pattern || strlist_contains(owner->member_configs, path)) continue;
        if (entry.is_link && workspace->host->kind_of(workspace->host, path) != FILE_REGULAR)
            continue;
        // `packages/*` also matches a README.
        if (str_contains(entry.name, S(".config.")) ||
            str_contains(entry.name, str_from(owner->start.framework->name)) ||
            path_extension(pattern->text).len)
            array_push(&workspace->scratch, &files, str_copy(&workspace->arena, path));
    }
    return files;
}

// A config outside any package of its own tends to point elsewhere for its files, so it cannot
// wait until a file of its folder needs it.
static void read_loose_members(Workspace *workspace, Setup *setup) {
    Arena *arena = &workspace->arena;
    for (size_t i = 0; i < setup->members.count; i++) {
        Pattern pattern = setup->members.items[i];
        Str parent = path_parent(pattern.text);
        if (pattern.is_negated || glob_has_wildcards(str_skip(parent, pattern.base.len))) continue;
        Folder *folder = folder_get(workspace, parent);
        if (folder != setup->folder &&
            (folder->manifest || folder_has(workspace, folder, "project.json")))
            continue;
        StrList configs = member_files(workspace, setup, parent);
        for (size_t j = 0; j < configs.count; j++) {
            const Setup *member = read_member(workspace, setup, folder, configs.items[j]);
            array_push(arena, &setup->member_configs, member->config);
            array_append(arena, &setup->sets, member->sets);
            array_append(arena, &setup->problems, member->problems);
            setup->uses_secrets |= member->uses_secrets;
        }
    }
}

Setup *setup_new(Workspace *workspace, Folder *folder, Start start, Sign sign, bool skips_config) {
    choosing_amend(workspace, folder, &start);
    Setup *setup = arena_new(&workspace->arena, Setup);
    *setup = (Setup){
        .sign = sign,
        .evidence = start.origin,
        .start = start,
        .folder = folder,
        .owner = setup,
        .version = launch_version(workspace, &start, NULL),
        .skips_config = skips_config,
    };
    setup->config = find_config(workspace, &start, setup->version);
    setup_read(workspace, setup, start.cwd);
    read_loose_members(workspace, setup);
    return setup;
}

// Adds the setup to its folder; or one for each part, if its command runs several in turn.
static void add_setup(Workspace *workspace, Setup *setup) {
    Folder *folder = setup->folder;
    if (!setup->parts.count) array_push(&workspace->arena, &folder->setups, setup);
    for (size_t i = 0; i < setup->parts.count; i++) {
        Start start = setup->start;
        start.part = setup->parts.items[i];
        Setup *part = setup_new(workspace, folder, start, setup->sign, false);
        part->evidence = setup->evidence;
        array_push(&workspace->arena, &folder->setups, part);
    }
}

typedef bool SetupTest(const Setup *setup, Str config);

// The first setup of the framework in `folder` or around it that passes the test.
static Setup *find_setup(const Folder *folder, const Framework *framework, SetupTest *test,
                         Str config) {
    for (const Folder *around = folder; around; around = around->outer) {
        for (size_t i = 0; i < around->setups.count; i++) {
            Setup *setup = around->setups.items[i];
            bool is_own = setup->start.framework == framework ||
                          (setup->start.framework->base == framework && around == folder);
            if (is_own && test(setup, config)) return setup;
        }
    }
    return NULL;
}

static bool is_explicit(const Setup *setup, Str config) {
    (void)config;
    return setup->sign <= SIGN_CONFIG;
}

// Whether the setup covers the config. A side script that runs only a few of its files does not.
static bool speaks_for(const Setup *setup, Str config) {
    if (strlist_contains(setup->member_configs, config)) return true;
    bool is_partial = setup->sign == SIGN_SCRIPT && !setup->start.is_main &&
                      setup->start.arguments.count &&
                      !setup->start.framework->detection->is_built_in;
    return str_eq(setup->config, config) && !is_partial;
}

static void add_scripts(Workspace *workspace, Folder *folder) {
    StartList starts = scripts_read(workspace, folder);
    for (size_t i = 0; i < starts.count; i++) {
        bool is_new = true;
        for (size_t j = 0; j < i && is_new; j++)
            is_new = !start_equals(&starts.items[i], &starts.items[j]);
        if (!is_new) continue;
        Setup *setup = setup_new(workspace, folder, starts.items[i], SIGN_SCRIPT, false);
        // A root config that is started from a sub-project's folder cannot find its projects.
        bool is_misplaced = setup->members.count && !setup->start.config.len &&
                            !path_is_inside(setup->config, setup->start.cwd);
        if (!is_misplaced) add_setup(workspace, setup);
    }
}

static void add_members_of(Workspace *workspace, Folder *folder, Setup *owner) {
    StrList configs = {0};
    if (patterns_match(owner->members, folder->path)) {
        Str config = config_in(workspace, folder, owner->start.framework->detection);
        if (!str_eq(config, owner->config)) array_push(&workspace->scratch, &configs, config);
    } else if (folder != owner->folder) {
        configs = member_files(workspace, owner, folder->path);
    }
    for (size_t i = 0; i < configs.count; i++)
        array_push(&workspace->arena, &folder->setups,
                   read_member(workspace, owner, folder, configs.items[i]));
}

static void add_members(Workspace *workspace, Folder *folder) {
    for (const Folder *around = folder; around; around = around->outer) {
        for (size_t i = 0, count = around->setups.count; i < count; i++) {
            Setup *owner = around->setups.items[i];
            if (owner->members.count && owner->folder == around)
                add_members_of(workspace, folder, owner);
        }
    }
}

static void add_config(Workspace *workspace, Folder *folder, const Framework *framework) {
    Str config = config_in(workspace, folder, framework->detection);
    if (!config.len || find_setup(folder, framework, speaks_for, config)) return;
    Setup *setup = setup_new(workspace, folder, start_new(workspace, framework, folder->path),
                             SIGN_CONFIG, false);
    if (str_is_any(path_name(config), framework->detection->shared_config_names) &&
        !setup->has_own_section)
        return;
    setup->evidence = workspace_display(workspace, config);
    add_setup(workspace, setup);
    if (setup->members.count) add_members_of(workspace, folder, setup);
}

static Str dependency_sign(Workspace *workspace, const Folder *folder, const Detection *detection) {
    for (const char *const *name = detection->packages; name && *name; name++) {
        if (package_declared(folder, str_from(*name)).ptr)
            return str_format(&workspace->arena, "the dependency on %s in %.*s", *name,
                              STR_ARG(workspace_display(
                                  workspace, folder_file(workspace, folder, "package.json"))));
    }
    const char *marker = first_present(workspace, folder, detection->marker_files);
    if (!marker) return S("");
    return workspace_display(workspace,
                             path_child(&workspace->arena, folder->path, str_from(marker)));
}

static void add_dependency(Workspace *workspace, Folder *folder, const Framework *framework) {
    if (framework->base) return; // a build tool has other uses than tests
    Str sign = dependency_sign(workspace, folder, framework->detection);
    if (!sign.len || find_setup(folder, framework, speaks_for, S(""))) return;
    // Below a script or a config, a dependency only says that this framework is the nearest.
    Setup *setup = find_setup(folder, framework, is_explicit, S(""));
    if (setup && setup->folder == folder &&
        (setup->sign != SIGN_SCRIPT || setup->start.is_main || setup->config.len))
        return;
    if (!setup || setup->folder == folder) {
        setup = setup_new(workspace, folder, start_new(workspace, framework, folder->path),
                          SIGN_DEPENDENCY, false);
        setup->evidence = sign;
    }
    array_push(&workspace->arena, &folder->setups, setup);
}

static void add_configs_and_dependencies(Workspace *workspace, Folder *folder) {
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        if ((*framework)->detection) add_config(workspace, folder, *framework);
    }
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        if ((*framework)->detection) add_dependency(workspace, folder, *framework);
    }
}

void setups_prepare(Workspace *workspace, Folder *folder) {
    if (folder->is_prepared) return;
    if (folder->outer) setups_prepare(workspace, folder->outer);
    folder->is_prepared = true;
    folder->main_scripts = choosing_main_scripts(workspace, folder);
    if (!folder->is_listed) return;
    folder->settings = settings_read(workspace, folder);
    if (folder->key_names.count) add_scripts(workspace, folder);
    add_members(workspace, folder);
    if (folder->key_names.count) add_configs_and_dependencies(workspace, folder);
    for (size_t i = 0; i < folder->setups.count; i++) {
        Setup *setup = folder->setups.items[i];
        if (setup->folder == folder && setup->problems.count)
            array_push(&workspace->arena, &workspace->with_problems, setup);
    }
}

Setup *setup_assumed(Workspace *workspace, Folder *folder, const Framework *framework) {
    Folder *home = folder;
    while (!home->manifest && home->outer && home->outer->is_listed) home = home->outer;
    Str key = str_format(&workspace->scratch, "%s %.*s", framework->name, STR_ARG(home->path));
    Setup *setup = map_get(&workspace->derived, key);
    if (setup) return setup;
    setup =
        setup_new(workspace, home, start_new(workspace, framework, home->path), SIGN_IMPORT, false);
    setup->evidence = S("the file's import");
    map_put(&workspace->arena, &workspace->derived, str_copy(&workspace->arena, key), setup);
    return setup;
}
