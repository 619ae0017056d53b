#include "impact/graph.h"

#include "base/glob.h"
#include "base/path.h"
#include "impact/styles.h"
#include "os/text.h"
#include "syntax/scanner.h"

static const References no_references = {0};

static Disk *disk_of(const Graph *graph) {
    return graph->packages.disk;
}

static Arena *arena_of(const Graph *graph) {
    return graph->packages.disk->arena;
}

Layer *graph_layer(Graph *graph, const Loading *loading) {
    Arena *arena = arena_of(graph);
    Str key = rules_resolution_key(arena, loading);
    Layer *layer = map_add(arena, &graph->layers, key, sizeof(Layer));
    if (!layer->resolver.loading)
        layer->resolver = (Resolver){.packages = &graph->packages, .loading = loading};
    return layer;
}

Vertex *graph_vertex(Graph *graph, Layer *layer, VertexKind kind, Entry *entry) {
    Vertex *vertex = entry ? map_get(&layer->vertices[kind], entry->path) : NULL;
    if (vertex) return vertex;
    vertex = arena_copy(arena_of(graph), (Vertex){kind, entry, .layer = layer});
    array_push(arena_of(graph), &graph->vertices, vertex);
    if (!entry) return vertex;
    map_put(arena_of(graph), &layer->vertices[kind], entry->path, vertex);
    if (entry->change) {
        entry->change->is_referenced = true;
        entry->change->is_imported |= kind != VERTEX_TEXT;
    }
    return vertex;
}

void graph_link(Graph *graph, Vertex *user, VertexKind kind, Entry *entry) {
    if (!entry || entry->is_installed) return;
    Vertex *needed = graph_vertex(graph, user->layer, kind, entry);
    if (needed == user || (needed->users.count && array_last(&needed->users) == user)) return;
    array_push(arena_of(graph), &user->needs, needed);
    array_push(arena_of(graph), &needed->users, user);
}

void graph_link_all(Graph *graph, Vertex *user, VertexKind kind, EntryList entries) {
    for (size_t i = 0; i < entries.count; i++) graph_link(graph, user, kind, entries.items[i]);
}

void graph_link_targets(Graph *graph, Vertex *user, VertexKind kind, const Targets *targets) {
    graph_link_all(graph, user, kind, targets->files);
    graph_link_all(graph, user, VERTEX_PACKAGE, targets->builders);
}

// Gives NULL if the file cannot be read.
static References *read_references(Graph *graph, Arena *arena, const Entry *file) {
    ScopedArena scratch = {0};
    FileResult read = host_read_text(disk_of(graph)->host, &scratch, file->path);
    if (read.error.code) return NULL;
    // Of files without an extension, only scripts name others.
    bool is_other = !path_extension(file->name).len && !str_starts_with(read.text, S("#!"));
    References found = references_scan(&scratch, file->path, is_other ? S("") : read.text);
    return references_copy(arena, &found);
}

static const References *cached_references(Graph *graph, const Entry *file) {
    if (!graph->memory) return read_references(graph, arena_of(graph), file);
    CachedFile *known = impact_memory_get(graph->memory, file->path);
    if (!known->references) known->references = read_references(graph, &graph->memory->arena, file);
    return known->references;
}

static bool may_refer(const Entry *file) {
    static const char *const others[] = {"",     ".vue", ".svelte",  ".astro",
                                         ".mdx", ".gql", ".graphql", NULL};
    Str extension = path_extension(file->name);
    return extension_is_script(extension) || path_is_style_sheet(file->name) ||
           str_is_any(extension, others);
}

const References *graph_references(Graph *graph, const Entry *file) {
    bool counts_earlier = graph->counts_earlier && file->change;
    if (!(entry_is_file(file) || counts_earlier) || !may_refer(file)) return &no_references;
    const References *references = map_get(&graph->references, file->path);
    if (references) return references;
    references = entry_is_file(file) ? cached_references(graph, file) : &no_references;
    const References *earlier = counts_earlier ? graph_earlier_references(graph, file) : NULL;
    if (references && earlier) {
        References *both = references_copy(arena_of(graph), references);
        references_merge(arena_of(graph), both, earlier);
        references = both;
    }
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

static void note_unresolved(Graph *graph, Vertex *user, Str specifier) {
    if (user->kind == VERTEX_MODULE && !user->reach.len)
        user->reach =
            str_format(arena_of(graph), "has the unresolved import '%.*s'", STR_ARG(specifier));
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
        if (pattern.ptr[0] != '/') note_unresolved(graph, user, pattern);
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
        if (fits || !is_sure) graph_link(graph, user, user->kind, file);
    }
}

// The mock of a file is in __mocks__ beside it.
static void link_file_mocks(Graph *graph, Vertex *user, EntryList files) {
    for (size_t i = 0; i < files.count; i++) {
        Entry *file = files.items[i];
        Entry *mocks = disk_child(disk_of(graph), file->parent, S("__mocks__"));
        Str stem = str_slice(file->name, 0, file->name.len - path_extension(file->name).len);
        if (mocks)
            graph_link_all(graph, user, VERTEX_MODULE,
                           resolver_files_at(&user->layer->resolver, mocks, stem));
    }
}

// A package's mock is in a __mocks__ folder above the importer, or in one that the layer knows.
static bool link_package_mocks(Graph *graph, Vertex *user, Str specifier) {
    Disk *disk = disk_of(graph);
    size_t before = user->needs.count;
    if (str_starts_with(specifier, S("node:"))) specifier = str_skip(specifier, strlen("node:"));
    const EntryList *known = map_get(&user->layer->mocks, specifier);
    if (known) graph_link_all(graph, user, VERTEX_MODULE, *known);
    for (Entry *folder = user->entry->parent; folder; folder = disk_outer(disk, folder)) {
        Entry *mocks = disk_child(disk, folder, S("__mocks__"));
        if (mocks)
            graph_link_all(graph, user, VERTEX_MODULE,
                           resolver_files_at(&user->layer->resolver, mocks, specifier));
    }
    return known || user->needs.count > before;
}

// A style sheet that is not beside the importer may be in a folder that the compiler is told to
// search.
static void link_style(Graph *graph, Vertex *user, Str specifier) {
    EntryList files = styles_find(disk_of(graph), user->entry->parent, specifier);
    graph_link_all(graph, user, VERTEX_MODULE, files);
    Str extension = path_extension(specifier);
    if (files.count || str_contains(specifier, S(":")) ||
        (extension.len && !path_is_style_sheet(extension)))
        return;
    for (size_t i = 0; i < graph->changes.count; i++) {
        Entry *file = graph->changes.items[i]->file;
        if (path_is_style_sheet(file->name)) graph_link(graph, user, VERTEX_MODULE, file);
    }
}

// A data file that a string merely names may be one that a test writes.
static void link_name(Graph *graph, Vertex *user, const Targets *targets) {
    for (size_t i = 0; i < targets->files.count; i++) {
        Entry *file = targets->files.items[i];
        graph_link(graph, user, may_refer(file) ? VERTEX_MODULE : VERTEX_TEXT, file);
    }
    graph_link_all(graph, user, VERTEX_PACKAGE, targets->builders);
}

static void link_import(Graph *graph, Vertex *user, Reference reference) {
    Resolver *resolver = &user->layer->resolver;
    const Targets *targets = resolver_resolve(resolver, user->entry->parent, reference.text);
    VertexKind kind = reference.kind == REFERENCE_TYPES ? VERTEX_TYPES : user->kind;
    if (reference.kind == REFERENCE_NAME)
        link_name(graph, user, targets);
    else
        graph_link_targets(graph, user, kind, targets);
    if (kind == VERTEX_CONFIG && reference.kind == REFERENCE_IMPORT)
        tools_link(graph, user, reference.text, targets);
    if (kind != VERTEX_MODULE) return;
    if (reference.kind == REFERENCE_MOCK || resolver->loading->mocks_automatically)
        link_file_mocks(graph, user, targets->files);
    bool has_mock =
        !specifier_is_relative(reference.text) && link_package_mocks(graph, user, reference.text);
    if (reference.kind != REFERENCE_IMPORT) return;
    if (targets->installed.count || targets->is_opaque)
        array_push(arena_of(graph), &user->packages, (PackageImport){reference.text, targets});
    if (!targets->is_found && !targets->files.count && !has_mock)
        note_unresolved(graph, user, reference.text);
}

static void link_jsx_source(Graph *graph, Vertex *user, Str source) {
    const Str runtimes[] = {S("/jsx-runtime"), S("/jsx-dev-runtime")};
    if (!source.len && !user->reach.len) user->reach = S("has JSX whose runtime is unknown");
    for (size_t i = 0; source.len && i < COUNT_OF(runtimes); i++) {
        Str name = str_concat(arena_of(graph), source, runtimes[i]);
        link_import(graph, user, (Reference){REFERENCE_NAME, name});
    }
}

static void link_jsx_runtimes(Graph *graph, Vertex *user) {
    const TypeConfig *config = packages_type_config(&graph->packages, user->entry->parent);
    StrList sources = user->layer->resolver.loading->jsx_sources;
    link_jsx_source(graph, user, S("react"));
    for (size_t i = 0; i < sources.count; i++) link_jsx_source(graph, user, sources.items[i]);
    for (size_t i = 0; config && i < config->jsx_sources.count; i++)
        link_jsx_source(graph, user, config->jsx_sources.items[i]);
}

// Any word of the module may be a name that a plugin imports for it. Components are named in too
// many ways for that.
static void link_automatic_imports(Graph *graph, Vertex *user) {
    ScopedArena scratch = {0};
    Str text = host_read_text(disk_of(graph)->host, &scratch, user->entry->path).text;
    for (size_t at = 0, end; at < text.len; at = end + 1) {
        end = skip_word(text, at);
        const EntryList *files = map_get(&user->layer->exporters, str_slice(text, at, end));
        if (files) graph_link_all(graph, user, VERTEX_MODULE, *files);
    }
    Resolver *resolver = &user->layer->resolver;
    Str path = path_relative(&scratch, disk_of(graph)->root, user->entry->path);
    if (resolver_text_matches(resolver, resolver->loading->application_mark, text) ||
        resolver_text_matches(resolver, resolver->loading->application_mark, path))
        user->reach = S("needs the whole application");
    else if (str_contains(text, S("<template")))
        user->reach = S("may use any component");
}

static Str reach_of(Graph *graph, const Vertex *vertex, const References *references) {
    if (!references) return S("cannot be read");
    if (references->computed_line)
        return str_format(arena_of(graph), "imports a computed path on line %u",
                          references->computed_line);
    const char *reach = references_reach(references);
    if (reach) return str_from(reach);
    // Nearly every config builds paths, and hands them only to its tools.
    return references->builds_paths && vertex->kind == VERTEX_MODULE ? S("builds paths") : S("");
}

static void expand_file(Graph *graph, Vertex *vertex) {
    const References *references = graph_references(graph, vertex->entry);
    if (vertex->kind != VERTEX_TYPES) vertex->reach = reach_of(graph, vertex, references);
    if (!references) return;
    const Loading *loading = vertex->layer->resolver.loading;
    bool is_module = vertex->kind == VERTEX_MODULE;
    for (size_t i = 0; i < references->list.count; i++) {
        Reference reference = references->list.items[i];
        if (reference.kind == REFERENCE_TYPES && !loading->checks_types) continue;
        if (reference.kind == REFERENCE_PREFIX || reference.kind == REFERENCE_GLOB)
            link_pattern(graph, vertex, reference);
        else if (is_module || reference.kind == REFERENCE_IMPORT ||
                 reference.kind == REFERENCE_TYPES)
            link_import(graph, vertex, reference);
        if (is_module && path_is_style_sheet(vertex->entry->name))
            link_style(graph, vertex, reference.text);
    }
    if (!is_module || !may_refer(vertex->entry)) return;
    if (references->may_have_jsx) link_jsx_runtimes(graph, vertex);
    if (loading->imports_automatically) link_automatic_imports(graph, vertex);
}

void graph_expand(Graph *graph) {
    while (graph->expanded < graph->vertices.count) {
        Vertex *vertex = graph->vertices.items[graph->expanded++];
        if (vertex_is_loaded(vertex)) expand_file(graph, vertex);
        if (vertex->kind == VERTEX_PACKAGE)
            graph_link_all(graph, vertex, VERTEX_PACKAGE,
                           packages_dependencies(&graph->packages, vertex->entry));
    }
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
