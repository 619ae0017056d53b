// Finds Node and other runtimes, and their versions, without starting them.
#include "base/path.h"
#include "os/folders.h"
#include "os/program.h"
#include "os/text.h"
#include "project/held_call.h"
#include "project/package.h"

// Where a version manager keeps one folder for each version of Node.
typedef struct {
    const char *folder;   // starts with a variable
    const char *programs; // inside a version's folder
} Manager;

static const Manager managers[] = {
    {"$NVM_DIR/versions/node", "bin"},
    {"$HOME/.nvm/versions/node", "bin"},
    {"$HOME/.config/nvm/versions/node", "bin"},
    {"$FNM_DIR/node-versions", "installation/bin"},
    {"$HOME/.local/share/fnm/node-versions", "installation/bin"},
    {"$HOME/.fnm/node-versions", "installation/bin"},
    {"$HOME/Library/Application Support/fnm/node-versions", "installation/bin"},
    {"$VOLTA_HOME/tools/image/node", "bin"},
    {"$HOME/.volta/tools/image/node", "bin"},
    {"$ASDF_DATA_DIR/installs/nodejs", "bin"},
    {"$HOME/.asdf/installs/nodejs", "bin"},
    {"$MISE_DATA_DIR/installs/node", "bin"},
    {"$HOME/.local/share/mise/installs/node", "bin"},
    {"$NODENV_ROOT/versions", "bin"},
    {"$HOME/.nodenv/versions", "bin"},
    {"$N_PREFIX/n/versions/node", "bin"},
    // On Windows.
    {"$NVM_HOME", "."},
    {"$FNM_DIR/node-versions", "installation"},
    {"$APPDATA/fnm/node-versions", "installation"},
    {"$VOLTA_HOME/tools/image/node", "."},
    {"$LOCALAPPDATA/Volta/tools/image/node", "."},
    {"$MISE_DATA_DIR/installs/node", "."},
    {"$LOCALAPPDATA/mise/installs/node", "."},
};

typedef struct {
    Str text; // "20", "v20.11.1", "lts/iron"
    Str file;
} Pin;

// Empty when the variable is not set.
static Str expand_home(Workspace *workspace, const char *folder) {
    Str rest = str_skip(str_from(folder), 1);
    Str name = str_cut(&rest, '/');
    Str value = str_is(name, "HOME")
                    ? folder_home(&workspace->scratch, workspace->host)
                    : workspace->host->variable(workspace->host, &workspace->scratch, name);
    return value.len ? path_resolve(&workspace->scratch, value, rest) : S("");
}

static Str file_in(Workspace *workspace, Str folder, Str name) {
    return str_copy(&workspace->arena,
                    program_in(&workspace->scratch, workspace->host, folder, name));
}

static Str find_on_path(Workspace *workspace, Str command) {
    Str folders = held_call_search_path(workspace);
    return str_copy(&workspace->arena,
                    program_on_path(&workspace->scratch, workspace->host, folders, command));
}

Str executable_find(Workspace *workspace, Folder *folder, Str command) {
    for (; folder; folder = folder->outer) {
        if (!folder_has(workspace, folder, "node_modules")) continue;
        Str found =
            file_in(workspace, folder_file(workspace, folder, "node_modules/.bin"), command);
        if (found.len) return found;
    }
    return find_on_path(workspace, command);
}

static int defined_number(Str header, Str name) {
    size_t at = str_find(header, name, 0);
    return at == STR_NOT_FOUND ? 0 : version_parse(str_skip(header, at + name.len)).major;
}

static Version node_version(Workspace *workspace, Str path) {
    Arena *scratch = &workspace->scratch;
    Str real = workspace->host->real_path(workspace->host, scratch, path);
    Str recorded = program_version(scratch, real);
    if (recorded.len) return version_parse(recorded);
    if (!str_is(path_name(real), "node") && !str_is(path_name(real), "nodejs")) return (Version){0};
    Str header_path = path_resolve(scratch, real, S("../../include/node/node_version.h"));
    Str header = host_read_text(workspace->host, scratch, header_path).text;
    if (header.len)
        return (Version){defined_number(header, S("#define NODE_MAJOR_VERSION")),
                         defined_number(header, S("#define NODE_MINOR_VERSION")),
                         defined_number(header, S("#define NODE_PATCH_VERSION"))};
    // The npm package `node` has a manifest instead.
    const Json *manifest = workspace_json(
        workspace, path_resolve(scratch, real, S("../../package.json")), JSON_STRICT);
    if (!str_starts_with(json_string(json_get(manifest, "name")), S("node"))) return (Version){0};
    return version_parse(json_string(json_get(manifest, "version")));
}

static Pin read_pin(Workspace *workspace, Folder *folder) {
    static const char *const names[] = {".nvmrc", ".node-version"};
    for (; folder; folder = folder->outer) {
        Str volta = json_string(json_get(json_get(folder->manifest, "volta"), "node"));
        if (volta.len) return (Pin){volta, folder_file(workspace, folder, "package.json")};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            if (!folder_has(workspace, folder, names[i])) continue;
            Str file = folder_file(workspace, folder, names[i]);
            Str text = host_read_text(workspace->host, &workspace->scratch, file).text;
            while (text.len) {
                Str line = str_cut(&text, '\n');
                line = str_trim(str_cut(&line, '#'));
                if (line.len) return (Pin){line, file};
            }
        }
    }
    return (Pin){0};
}

static bool satisfies(Version version, Str pin) {
    // Long-term releases are the even ones, named in the order of the alphabet from 4 on.
    if (str_is(pin, "lts/*")) return version.major > 0 && version.major % 2 == 0;
    if (str_starts_with(pin, S("lts/")) && pin.len > 4)
        return version.major == 4 + 2 * ((pin.ptr[4] | 0x20) - 'a');
    Version wanted = version_parse(pin);
    int parts = 1;
    for (size_t i = 0; i + 1 < pin.len; i++)
        parts += pin.ptr[i] == '.' && pin.ptr[i + 1] >= '0' && pin.ptr[i + 1] <= '9';
    return wanted.major > 0 && version.major == wanted.major &&
           (parts < 2 || version.minor == wanted.minor) &&
           (parts < 3 || version.patch == wanted.patch);
}

static bool is_newer(Version a, Version b) {
    if (a.major != b.major) return a.major > b.major;
    return a.minor != b.minor ? a.minor > b.minor : a.patch > b.patch;
}

// The newest Node of any version manager that satisfies the pin, if there is a pin.
static Executable find_managed(Workspace *workspace, Str pin, StrList *tried) {
    Executable best = {.needs_path = true};
    for (size_t i = 0; i < COUNT_OF(managers); i++) {
        Str folder = expand_home(workspace, managers[i].folder);
        if (!folder.len) continue;
        if (!strlist_contains(*tried, folder)) array_push(&workspace->scratch, tried, folder);
        FolderResult listing =
            workspace->host->read_folder(workspace->host, &workspace->scratch, folder);
        for (size_t j = 0; j < listing.entries.count; j++) {
            Str name = listing.entries.items[j].name;
            Version version = version_parse(name);
            if (!is_newer(version, best.version) || (pin.len && !satisfies(version, pin))) continue;
            Str path = file_in(workspace, path_child(&workspace->scratch, folder, name),
                               str_format(&workspace->scratch, "%s/node", managers[i].programs));
            if (!path.len) continue;
            best.path = path;
            best.version = version;
        }
    }
    return best;
}

static Executable not_found(Workspace *workspace, const char *command, StrList tried,
                            const char *hint) {
    Str places = str_join(&workspace->scratch, tried, S(", "));
    Str message = str_format(&workspace->arena, "%s was not found on PATH%s%.*s. %s", command,
                             places.len ? ", nor in " : "", STR_ARG(places), hint);
    return (Executable){.path = str_from(command),
                        .problem = {.code = ERROR_SETUP, .message = message}};
}

static Executable find_node(Workspace *workspace, Pin pin) {
    Executable on_path = {.path = find_on_path(workspace, S("node")), .origin = S("on PATH")};
    if (on_path.path.len) on_path.version = node_version(workspace, on_path.path);
    if (pin.text.len && !satisfies(on_path.version, pin.text)) {
        Str file = workspace_display(workspace, pin.file);
        Executable pinned = find_managed(workspace, pin.text, &(StrList){0});
        pinned.origin = str_format(&workspace->arena, "pinned to %.*s in %.*s", STR_ARG(pin.text),
                                   STR_ARG(file));
        if (pinned.path.len) return pinned;
        on_path.origin = str_format(&workspace->arena,
                                    "on PATH; no version manager has the %.*s that %.*s asks for",
                                    STR_ARG(pin.text), STR_ARG(file));
    }
    if (on_path.path.len) return on_path;
    StrList tried = {0};
    Executable newest = find_managed(workspace, S(""), &tried);
    newest.origin = S("the newest that a version manager has, as none is on PATH");
    if (newest.path.len) return newest;
    return not_found(workspace, "node", tried, "Install Node.js, or add its folder to PATH.");
}

static Executable find_other(Workspace *workspace, Folder *folder, const Runtime *runtime) {
    Str command = str_from(runtime->command);
    Executable found = {.path = executable_find(workspace, folder, command)};
    found.origin = str_contains(found.path, S("/node_modules/.bin/"))
                       ? S("installed in the project")
                       : S("on PATH");
    StrList tried = {0};
    for (const char *const *home = runtime->homes; !found.path.len && home && *home; home++) {
        Str place = expand_home(workspace, *home);
        if (place.len) array_push(&workspace->scratch, &tried, place);
        found = (Executable){.path = file_in(workspace, place, command),
                             .origin = S("in its usual folder, as it is not on PATH"),
                             .needs_path = true};
    }
    return found.path.len ? found
                          : not_found(workspace, runtime->command, tried, runtime->install_hint);
}

const Executable *runtime_find(Workspace *workspace, Folder *folder, const Runtime *runtime) {
    Pin pin = runtime ? (Pin){0} : read_pin(workspace, folder);
    const Folder *installed = runtime ? folder_nearest(workspace, folder, "node_modules") : NULL;
    Str key = str_format(&workspace->scratch, "%s %.*s", runtime ? runtime->command : "node",
                         STR_ARG(installed ? installed->path : pin.file));
    Executable *executable = map_get(&workspace->runtimes, key);
    if (executable) return executable;
    executable = arena_new(&workspace->arena, Executable);
    *executable = runtime ? find_other(workspace, folder, runtime) : find_node(workspace, pin);
    map_put(&workspace->arena, &workspace->runtimes, str_copy(&workspace->arena, key), executable);
    return executable;
}
