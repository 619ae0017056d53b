#include "impact/graph.h"

#include "base/glob.h"
#include "base/path.h"
#include "impact/styles.h"
#include "os/text.h"

static const References no_references = {0};

static Disk *disk_of(const Graph *graph) {
    return graph->packages.disk;
}

static Arena *arena_of(const Graph *graph) {
    return graph->packages.disk->arena;
}

static void index_mocks(Graph *graph) {
    Str marker = S("/__mocks__/");
    for (size_t i = 0; i < graph->changes.count; i++) {
        Entry *file = graph->changes.items[i]->file;
        size_t at = str_find(file->path, marker, 0);
        if (at == STR_NOT_FOUND) continue;
        Str name =
            str_slice(file->path, at + marker.len, file->path.len - path_extension(file->path).len);
        EntryList *files = map_add(arena_of(graph), &graph->mocks, name, sizeof(EntryList));
        array_push(arena_of(graph), files, file);
    }
}

Layer *graph_layer(Graph *graph, const Loading *loading) {
    Arena *arena = arena_of(graph);
    if (!graph->layers.count) index_mocks(graph);
    Str key = rules_resolution_key(arena, loading);
    Layer *layer = map_add(arena, &graph->layers, key, sizeof(Layer));
    if (!layer->resolver.loading)
        layer->resolver = (Resolver){.packages = &graph->packages, .loading = loading};
    return layer;
}

static Vertex *new_vertex(Graph *graph, Layer *layer, VertexKind kind, Entry *entry) {
    Vertex *vertex =
        arena_copy(arena_of(graph), (Vertex){kind, entry, layer, .references = &no_references});
    array_push(arena_of(graph), &graph->vertices, vertex);
    return vertex;
}

Vertex *graph_vertex(Graph *graph, Layer *layer, VertexKind kind, Entry *entry) {
    Vertex *vertex = map_get(&layer->vertices[kind], entry->path);
    if (vertex) return vertex;
    vertex = new_vertex(graph, layer, kind, entry);
    map_put(arena_of(graph), &layer->vertices[kind], entry->path, vertex);
    if (entry->change) {
        entry->change->is_referenced = true;
        entry->change->is_imported |= kind != VERTEX_TEXT;
    }
    return vertex;
}

static void link_one(Graph *graph, Vertex *user, VertexKind kind, Entry *entry) {
    if (!entry || entry->is_installed) return;
    Vertex *needed = graph_vertex(graph, user->layer, kind, entry);
    if (needed == user || (needed->users.count && array_last(&needed->users) == user)) return;
    array_push(arena_of(graph), &user->needs, needed);
    array_push(arena_of(graph), &needed->users, user);
}

static void link_all(Graph *graph, Vertex *user, VertexKind kind, EntryList entries) {
    for (size_t i = 0; i < entries.count; i++) link_one(graph, user, kind, entries.items[i]);
}

static void link_targets(Graph *graph, Vertex *user, VertexKind kind, const Targets *targets) {
    link_all(graph, user, kind, targets->files);
    link_all(graph, user, VERTEX_PACKAGE, targets->builders);
}

// A library may be given the path of a data file, as in load('protos/user.proto').
static bool may_name_data(Str text) {
    Str extension = path_extension(text);
    return extension.len > 1 && !extension_is_script(extension) && !str_contains(text, S(" ")) &&
           !str_contains(text, S("*"));
}

static StrList copy_strings(Arena *out, StrList strings, bool keeps_all) {
    StrList copy = {0};
    for (size_t i = 0; i < strings.count; i++) {
        if (keeps_all || may_name_data(strings.items[i]))
            array_push(out, &copy, str_copy(out, strings.items[i]));
    }
    return copy;
}

// Gives NULL if the file cannot be read. All strings are kept only if the module works with files.
static References *read_references(Graph *graph, Arena *arena, const Entry *file,
                                   bool keeps_strings) {
    ScopedArena scratch = {0};
    FileResult read = host_read_text(disk_of(graph)->host, &scratch, file->path);
    if (read.error.code) return NULL;
    // Of files without an extension, only scripts and configs name others.
    bool is_other =
        !keeps_strings && !path_extension(file->name).len && !str_starts_with(read.text, S("#!"));
    References found = references_scan(&scratch, file->path, is_other ? S("") : read.text);
    References *kept = arena_copy(arena, found);
    kept->list = no_references.list;
    for (size_t i = 0; i < found.list.count; i++) {
        Reference one = found.list.items[i];
        array_push(arena, &kept->list, (Reference){one.kind, str_copy(arena, one.text)});
    }
    keeps_strings |= found.reads_files || found.starts_processes || found.starts_workers;
    kept->strings = copy_strings(arena, found.strings, keeps_strings);
    return kept;
}

static const References *cached_references(Graph *graph, const Entry *file) {
    if (!graph->memory) return read_references(graph, arena_of(graph), file, false);
    CachedFile *known = impact_memory_get(graph->memory, file->path);
    if (!known->references)
        known->references = read_references(graph, &graph->memory->arena, file, false);
    return known->references;
}

static const References *references_of(Graph *graph, const Entry *file) {
    static const char *const others[] = {"",     ".vue", ".svelte",  ".astro",
                                         ".mdx", ".gql", ".graphql", NULL};
    Str extension = path_extension(file->name);
    bool may_refer = extension_is_script(extension) || path_is_style_sheet(file->name) ||
                     str_is_any(extension, others);
    if (!entry_is_file(file) || !may_refer) return &no_references;
    const References *references = map_get(&graph->references, file->path);
    if (references) return references;
    references = cached_references(graph, file);
    map_put(arena_of(graph), &graph->references, file->path, (void *)references);
    return references;
}

static EntryList files_below(Graph *graph, Entry *folder) {
    EntryList files = {0};
    if (entry_is_folder(folder))
        disk_add_files(disk_of(graph), folder, &files);
    else if (folder && folder->is_deleted)
        array_push(arena_of(graph), &files, folder);
    return files;
}

// A name is no package's if a folder around the importer holds something of that name or scope.
static bool is_named_like_package(Disk *disk, const Entry *importer, Str specifier) {
    Str rest = str_skip(specifier, specifier.ptr[0] == '@');
    Str name = str_cut(&rest, '/');
    if (!name.len || name.ptr[0] < 'a' || name.ptr[0] > 'z' || str_contains(specifier, S(":")))
        return false;
    for (Entry *folder = importer->parent; folder; folder = disk_outer(disk, folder)) {
        if (disk_child(disk, folder, name)) return false;
    }
    return true;
}

// A missing file makes the module depend on its own package and on the one that the file would be
// in. An unresolved bare name could lead anywhere.
static void note_unresolved(Graph *graph, Vertex *user, Str specifier) {
    Disk *disk = disk_of(graph);
    bool is_near = specifier_is_relative(specifier);
    if (is_near) {
        Entry *folder = disk_find(disk, user->entry->parent, path_parent(specifier));
        link_one(graph, user, VERTEX_PACKAGE, disk_package_of(disk, user->entry));
        if (entry_is_folder(folder))
            link_one(graph, user, VERTEX_PACKAGE,
                     disk_package_of(disk, &(Entry){.parent = folder}));
    }
    if (!user->unresolved.len || (!is_near && !user->may_need_anything))
        user->unresolved = specifier;
    user->may_need_anything |= !is_near;
    user->has_unresolved_path |= !is_named_like_package(disk, user->entry, specifier);
}

// The folder that a glob or a template starts with, without its last slash.
static Str fixed_folder(Str pattern) {
    size_t fixed = 0;
    while (fixed < pattern.len && !strchr("*?[{(!", pattern.ptr[fixed])) fixed++;
    size_t slash = str_find_last(str_slice(pattern, 0, fixed), '/');
    return str_slice(pattern, 0, slash == STR_NOT_FOUND ? 0 : slash);
}

static void link_pattern(Graph *graph, Vertex *user, Reference reference) {
    Disk *disk = disk_of(graph);
    Str pattern = reference.text;
    Entry *base = user->entry->parent;
    if (reference.kind == REFERENCE_GLOB && !specifier_is_relative(pattern)) {
        // The glob starts at the bundler's root, or else at an alias.
        if (pattern.ptr[0] != '/' && user->kind == VERTEX_MODULE)
            note_unresolved(graph, user, pattern);
        base = disk_package_of(disk, user->entry);
        pattern = str_concat(disk->arena, S("."), pattern);
    }
    Str start = reference.kind == REFERENCE_GLOB ? fixed_folder(pattern) : path_parent(pattern);
    Entry *folder = disk_find(disk, base, start);
    Str rest = str_skip(pattern, start.len + 1);
    const Glob *glob =
        reference.kind == REFERENCE_GLOB ? glob_compile(disk->arena, rest, GLOB_DOT).glob : NULL;
    EntryList files = files_below(graph, folder);
    for (size_t i = 0; i < files.count; i++) {
        Entry *file = files.items[i];
        Str name = str_skip(file->path, folder->path.len + 1);
        bool is_sure = file != folder && path_is_inside(file->path, folder->path);
        bool fits = glob ? glob_matches(glob, name)
                         : reference.kind == REFERENCE_GLOB || str_starts_with(name, rest);
        if (fits || !is_sure) link_one(graph, user, user->kind, file);
    }
}

// The mock of a file is in __mocks__ beside it.
static void link_file_mocks(Graph *graph, Vertex *user, EntryList files) {
    for (size_t i = 0; i < files.count; i++) {
        Entry *file = files.items[i];
        Entry *mocks = disk_child(disk_of(graph), file->parent, S("__mocks__"));
        Str stem = str_slice(file->name, 0, file->name.len - path_extension(file->name).len);
        if (mocks)
            link_all(graph, user, VERTEX_MODULE,
                     resolver_files_at(&user->layer->resolver, mocks, stem));
    }
}

// A package's mock may be in any __mocks__. An unchanged one is sought only above the importer.
static bool link_package_mocks(Graph *graph, Vertex *user, Str specifier) {
    Disk *disk = disk_of(graph);
    size_t before = user->needs.count;
    if (str_starts_with(specifier, S("node:"))) specifier = str_skip(specifier, strlen("node:"));
    const EntryList *changed = map_get(&graph->mocks, specifier);
    if (changed) link_all(graph, user, VERTEX_MODULE, *changed);
    for (Entry *folder = user->entry->parent; folder; folder = disk_outer(disk, folder)) {
        Entry *mocks = disk_child(disk, folder, S("__mocks__"));
        if (mocks)
            link_all(graph, user, VERTEX_MODULE,
                     resolver_files_at(&user->layer->resolver, mocks, specifier));
    }
    return user->needs.count > before;
}

// A relative import that leads nowhere may be of output that has yet to be built.
static void link_missing(Graph *graph, Vertex *user, Str specifier) {
    static const char *const outputs[] = {"/dist/", "/build/", "/out/", NULL};
    Str path = str_concat(arena_of(graph), specifier, S("/"));
    for (const char *const *name = outputs; *name && specifier_is_relative(specifier); name++) {
        size_t at = str_find(path, str_from(*name), 0);
        Entry *package = at == STR_NOT_FOUND ? NULL
                                             : disk_find(disk_of(graph), user->entry->parent,
                                                         str_slice(path, 0, at));
        if (!entry_is_file(disk_child(disk_of(graph), package, S("package.json")))) continue;
        link_one(graph, user, VERTEX_PACKAGE, package);
        return;
    }
    note_unresolved(graph, user, specifier);
}

// A style sheet that is not beside the importer may be in a folder that the compiler is told to
// search.
static void link_style(Graph *graph, Vertex *user, Str specifier) {
    EntryList files = styles_find(disk_of(graph), user->entry->parent, specifier);
    link_all(graph, user, VERTEX_MODULE, files);
    Str extension = path_extension(specifier);
    if (files.count || str_contains(specifier, S(":")) ||
        (extension.len && !path_is_style_sheet(extension)))
        return;
    for (size_t i = 0; i < graph->changes.count; i++) {
        Entry *file = graph->changes.items[i]->file;
        if (path_is_style_sheet(file->name)) link_one(graph, user, VERTEX_MODULE, file);
    }
}

static void link_import(Graph *graph, Vertex *user, Reference reference) {
    Resolver *resolver = &user->layer->resolver;
    const Targets *targets = resolver_resolve(resolver, user->entry->parent, reference.text);
    // With a query such as ?raw, it is the file's text that counts.
    if (str_contains(reference.text, S("?"))) link_all(graph, user, VERTEX_TEXT, targets->files);
    link_targets(graph, user, user->kind, targets);
    if (user->kind == VERTEX_CONFIG) return;
    user->uses_packages |= targets->is_foreign && reference.kind == REFERENCE_IMPORT;
    if (reference.kind == REFERENCE_MOCK || resolver->loading->mocks_automatically)
        link_file_mocks(graph, user, targets->files);
    bool has_mock =
        !specifier_is_relative(reference.text) && link_package_mocks(graph, user, reference.text);
    bool is_needed = reference.kind == REFERENCE_IMPORT || reference.kind == REFERENCE_TYPES;
    if (is_needed && !targets->is_found && !targets->files.count && !has_mock)
        link_missing(graph, user, reference.text);
}

// A library that is given a folder, such as one of routes, may load all its scripts. A folder that
// holds the module itself is more likely just the base of its paths.
static void link_folder(Graph *graph, Vertex *user, Entry *folder, bool is_listed) {
    Disk *disk = disk_of(graph);
    bool is_around = path_is_inside(user->entry->path, folder->path);
    if ((is_around && !is_listed) || disk_skips_folder(folder)) return;
    link_one(graph, user, VERTEX_FOLDER, folder);
    EntryList files = is_around ? (EntryList){0} : files_below(graph, folder);
    for (size_t i = 0; i < files.count; i++) {
        Entry *file = files.items[i];
        if (extension_is_script(path_extension(file->name)) && !path_is_fixture(disk, file->path) &&
            !path_is_for_tests(disk, file->path))
            link_one(graph, user, VERTEX_MODULE, file);
    }
}

// A string may be a path from the module's folder, its package's, or the workspace's.
static void link_string(Graph *graph, Vertex *user, Str text) {
    Disk *disk = disk_of(graph);
    const References *references = user->references;
    text = str_skip(text, str_starts_with(text, S("/")));
    if (!text.len || str_is(text, ".") || str_is(text, "./")) return;
    bool climbs = str_starts_with(text, S(".."));
    bool is_found = false;
    Entry *bases[] = {user->entry->parent, disk_package_of(disk, user->entry),
                      disk_find(disk, NULL, disk->root)};
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        if (i && climbs && is_found) break;
        Entry *entry = disk_find(disk, bases[i], text);
        is_found |= entry != NULL;
        bool is_glob = !entry && (str_contains(text, S("*.")) || str_contains(text, S("**")));
        if (is_glob) entry = disk_find(disk, bases[i], fixed_folder(text));
        if (entry_is_folder(entry)) {
            // A bare word is rarely meant as a folder that is somewhere else.
            if (i == 0 || fixed_folder(text).len || (references->lists_folders && !is_glob))
                link_folder(graph, user, entry, references->lists_folders || is_glob);
            continue;
        }
        link_one(graph, user, VERTEX_TEXT, entry);
        if (!entry && references->starts_processes && (i == 0 || str_contains(text, S("/"))))
            link_all(graph, user, VERTEX_MODULE,
                     resolver_files_at(&user->layer->resolver, bases[i], text));
        // The file may be the program of a worker or a child process.
        if (references->starts_processes || references->starts_workers ||
            str_contains(text, S("worker")) || str_contains(text, S("Worker")))
            link_one(graph, user, VERTEX_MODULE, entry);
    }
}

// The string may be a command line, such as 'node ../tools/cli.js --help'.
static void link_words(Graph *graph, Vertex *user, Str text) {
    for (Str rest = str_contains(text, S(" ")) ? text : S(""); rest.len;) {
        Str word = str_cut(&rest, ' ');
        word = str_skip(word, str_starts_with(word, S("-")) ? str_find(word, S("="), 0) + 1 : 0);
        word = str_slice(word, str_starts_with(word, S("\"")),
                         word.len - (word.len > 1 && str_ends_with(word, S("\""))));
        if (str_contains(word, S("/")) || path_extension(word).len) link_string(graph, user, word);
    }
}

// Code that has the path of one file of a package can read all the others.
static void link_located_package(Graph *graph, Vertex *user, Str specifier) {
    if (specifier_is_relative(specifier)) return;
    EntryList files =
        resolver_resolve(&user->layer->resolver, user->entry->parent, specifier)->files;
    for (size_t i = 0; i < files.count; i++)
        link_one(graph, user, VERTEX_PACKAGE, disk_package_of(disk_of(graph), files.items[i]));
}

// A config names many files that it does not read, such as reports.
static void link_config_data(Graph *graph, Vertex *config, const References *references) {
    for (size_t i = 0; references->opens_files && i < references->strings.count; i++) {
        Str text = references->strings.items[i];
        Entry *file = disk_find(disk_of(graph), config->entry->parent,
                                str_skip(text, str_starts_with(text, S("/"))));
        if (file && !entry_is_folder(file) && !extension_is_script(path_extension(file->name)))
            link_one(graph, config, VERTEX_TEXT, file);
    }
}

static void link_jsx_runtimes(Graph *graph, Vertex *user) {
    const Str runtimes[] = {S("/jsx-runtime"), S("/jsx-dev-runtime")};
    if (!str_ends_with(user->entry->name, S("sx"))) return;
    const TypeConfig *config = packages_type_config(&graph->packages, user->entry->parent);
    for (size_t i = 0; config && i < config->jsx_sources.count; i++) {
        for (size_t j = 0; j < COUNT_OF(runtimes); j++) {
            Str name = str_concat(arena_of(graph), config->jsx_sources.items[i], runtimes[j]);
            link_import(graph, user, (Reference){REFERENCE_NAME, name});
        }
    }
}

static void expand_file(Graph *graph, Vertex *vertex) {
    const References *references = references_of(graph, vertex->entry);
    vertex->may_need_anything = !references && vertex->kind == VERTEX_MODULE;
    if (!references) return;
    bool is_module = vertex->kind == VERTEX_MODULE;
    for (size_t i = 0; i < references->list.count; i++) {
        Reference reference = references->list.items[i];
        if (reference.kind == REFERENCE_TYPES && !vertex->layer->resolver.loading->checks_types)
            continue;
        if (reference.kind == REFERENCE_PREFIX || reference.kind == REFERENCE_GLOB)
            link_pattern(graph, vertex, reference);
        else if (is_module || reference.kind == REFERENCE_IMPORT)
            link_import(graph, vertex, reference);
        if (is_module && reference.kind == REFERENCE_PLACE && references->reads_files)
            link_located_package(graph, vertex, reference.text);
        if (is_module && path_is_style_sheet(vertex->entry->name))
            link_style(graph, vertex, reference.text);
    }
    if (!is_module) {
        link_config_data(graph, vertex, references);
        return;
    }
    link_jsx_runtimes(graph, vertex);
    vertex->references = references;
    vertex->may_need_anything |= references->computed_line > 0;
    for (size_t i = 0; i < references->strings.count; i++) {
        link_string(graph, vertex, references->strings.items[i]);
        if (references->starts_processes) link_words(graph, vertex, references->strings.items[i]);
    }
    if (references->starts_processes && path_is_for_tests(disk_of(graph), vertex->entry->path))
        link_one(graph, vertex, VERTEX_PACKAGE, disk_package_of(disk_of(graph), vertex->entry));
}

void graph_expand(Graph *graph) {
    while (graph->expanded < graph->vertices.count) {
        Vertex *vertex = graph->vertices.items[graph->expanded++];
        if (vertex->kind == VERTEX_MODULE || vertex->kind == VERTEX_CONFIG)
            expand_file(graph, vertex);
        if (vertex->kind == VERTEX_PACKAGE)
            link_all(graph, vertex, VERTEX_PACKAGE,
                     packages_dependencies(&graph->packages, vertex->entry));
    }
}

// Where a config is not understood, any script that it names may be a set-up file.
static void link_named_scripts(Graph *graph, Vertex *setup, Entry *config) {
    const References *references =
        entry_is_file(config) ? read_references(graph, arena_of(graph), config, true) : NULL;
    if (!references) return;
    StrList names = references->strings;
    for (size_t i = 0; i < references->list.count; i++) {
        ReferenceKind kind = references->list.items[i].kind;
        if (kind == REFERENCE_NAME || kind == REFERENCE_PLACE)
            array_push(arena_of(graph), &names, references->list.items[i].text);
    }
    for (size_t i = 0; i < names.count; i++) {
        Str name = names.items[i];
        if (str_starts_with(name, S("<"))) str_cut(&name, '/'); // a placeholder for the root
        Resolver *resolver = &setup->layer->resolver;
        EntryList files = resolver_files_at(resolver, config->parent, name);
        if (!files.count && str_starts_with(name, S("/")))
            files = resolver_files_at(resolver, config->parent, str_skip(name, 1));
        for (size_t j = 0; j < files.count; j++) {
            if (extension_is_script(path_extension(files.items[j]->name)))
                link_one(graph, setup, VERTEX_MODULE, files.items[j]);
        }
    }
}

static void link_compiler_configs(Graph *graph, Vertex *setup, Entry *folder) {
    Disk *disk = disk_of(graph);
    Str names[] = {S("babel.config"), S(".babelrc")};
    for (; folder; folder = disk_outer(disk, folder)) {
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            EntryList files = resolver_files_at(&setup->layer->resolver, folder, names[i]);
            link_all(graph, setup, VERTEX_CONFIG, files);
            for (size_t j = 0; j < files.count; j++)
                link_named_scripts(graph, setup, files.items[j]);
        }
    }
}

// The mocks of packages count for every test, as an installed package may import a mocked one.
static void link_mock_folder(Graph *graph, Vertex *setup, Entry *folder) {
    EntryList files = files_below(graph, folder);
    for (size_t i = 0; i < files.count; i++) {
        Entry *file = files.items[i];
        Str extension = path_extension(file->name);
        Str name = str_slice(file->path, folder->path.len + 1, file->path.len - extension.len);
        Str package = specifier_package(name);
        bool is_package = packages_installed(&graph->packages, folder, package) ||
                          packages_is_declared(&graph->packages, folder, package);
        if (is_package && extension_is_script(extension))
            link_one(graph, setup, VERTEX_MODULE, file);
    }
}

Vertex *graph_add_setup(Graph *graph, Layer *layer, const Loading *loading, Entry *cwd) {
    Disk *disk = disk_of(graph);
    Vertex *setup = new_vertex(graph, layer, VERTEX_SETUP, NULL);
    for (size_t i = 0; i < loading->configs.count; i++) {
        Entry *config = disk_find(disk, NULL, loading->configs.items[i]);
        if (entry_is_folder(config)) continue;
        link_one(graph, setup, VERTEX_CONFIG, config);
        if (loading->is_partial) link_named_scripts(graph, setup, config);
    }
    for (size_t i = 0; i < loading->preloads.count; i++) {
        Preload preload = loading->preloads.items[i];
        Entry *folder = disk_find(disk, NULL, preload.folder);
        if (!entry_is_folder(folder)) continue;
        link_all(graph, setup, VERTEX_MODULE,
                 resolver_files_at(&layer->resolver, folder, preload.specifier));
        link_targets(graph, setup, VERTEX_MODULE,
                     resolver_resolve(&layer->resolver, folder, preload.specifier));
    }
    for (size_t i = 0; i < loading->mock_folders.count; i++)
        link_mock_folder(graph, setup, disk_find(disk, NULL, loading->mock_folders.items[i]));
    link_compiler_configs(graph, setup, cwd);
    return setup;
}

void graph_add_preload(Graph *graph, Vertex *setup, Entry *file) {
    link_one(graph, setup, VERTEX_MODULE, file);
}

static void visit(Graph *graph, Arena *out, VertexList *visited, Vertex *vertex, Vertex *from) {
    if (graph_has_visited(graph, vertex)) return;
    vertex->walk = graph->walk;
    vertex->toward = from;
    array_push(out, visited, vertex);
}

VertexList graph_walk(Graph *graph, Arena *out, VertexList starts, bool to_users) {
    VertexList visited = {0};
    graph->walk++;
    for (size_t i = 0; i < starts.count; i++) visit(graph, out, &visited, starts.items[i], NULL);
    for (size_t at = 0; at < visited.count; at++) {
        Vertex *vertex = visited.items[at];
        VertexList next = to_users ? vertex->users : vertex->needs;
        for (size_t i = 0; i < next.count; i++) visit(graph, out, &visited, next.items[i], vertex);
    }
    return visited;
}

void graph_walk_from(Graph *graph, bool (*test)(const Vertex *vertex)) {
    VertexList starts = {0};
    for (size_t i = 0; i < graph->vertices.count; i++) {
        Vertex *vertex = graph->vertices.items[i];
        if (test(vertex)) array_push(arena_of(graph), &starts, vertex);
    }
    graph_walk(graph, arena_of(graph), starts, true);
}
