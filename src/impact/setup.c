// Links what a project loads for every test file, and indexes what its tools find by themselves.
#include "base/path.h"
#include "impact/decision.h"
#include "os/text.h"
#include "syntax/scanner.h"

static void link_if_script(Graph *graph, Vertex *setup, Entry *folder, Str name) {
    if (str_starts_with(name, S("<"))) str_cut(&name, '/'); // a placeholder for the root
    Resolver *resolver = &setup->layer->resolver;
    EntryList files = resolver_files_at(resolver, folder, name);
    if (!files.count && str_starts_with(name, S("/")))
        files = resolver_files_at(resolver, folder, str_skip(name, 1));
    for (size_t i = 0; i < files.count; i++) {
        if (extension_is_script(path_extension(files.items[i]->name)))
            graph_link(graph, setup, VERTEX_MODULE, files.items[i]);
    }
}

static void link_scripts_in(Graph *graph, Vertex *setup, Entry *folder, const Json *json) {
    if (json->kind == JSON_STRING) link_if_script(graph, setup, folder, json->string);
    bool has_items = json->kind == JSON_ARRAY || json->kind == JSON_OBJECT;
    for (size_t i = 0; has_items && i < json->count; i++)
        link_scripts_in(graph, setup, folder, &json->items[i]);
}

// Where a config is not understood, any script that it names may be a set-up file. Its imports are
// followed as a config's.
static void link_named_scripts(Graph *graph, Vertex *setup, Entry *config) {
    if (!entry_is_file(config)) return;
    ScopedArena scratch = {0};
    Str text = host_read_text(graph->packages.disk->host, &scratch, config->path).text;
    Tokens tokens = prescan_tokens(&scratch, text, DIALECT_TYPESCRIPT);
    for (size_t at = 0; at < tokens.list.count; at++) {
        Str name = tokens_literal(graph->packages.disk->arena, &tokens, at).value;
        bool is_import =
            tokens_is(&tokens, at - 1, "from") || tokens_is(&tokens, at - 2, "require");
        if (name.len && !is_import) link_if_script(graph, setup, config->parent, name);
    }
}

static void link_configs(Graph *graph, Vertex *setup, const Loading *loading) {
    Disk *disk = graph->packages.disk;
    for (size_t i = 0; i < loading->configs.count; i++) {
        Entry *config = disk_find(disk, NULL, loading->configs.items[i]);
        if (entry_is_folder(config)) continue;
        graph_link(graph, setup, VERTEX_CONFIG, config);
        tools_link_named(graph, setup, config, false);
        if (loading->is_partial) link_named_scripts(graph, setup, config);
    }
    for (size_t i = 0; i < loading->compiler_configs.count; i++) {
        Entry *config = disk_find(disk, NULL, loading->compiler_configs.items[i]);
        const Json *section = json_get(disk_json(disk, config), "babel");
        graph_link(graph, setup, VERTEX_CONFIG, config);
        if (loading->runs_babel) tools_link_named(graph, setup, config, true);
        if (section)
            link_scripts_in(graph, setup, config->parent, section);
        else
            link_named_scripts(graph, setup, config);
    }
}

static void link_preload(Graph *graph, Vertex *setup, Preload preload) {
    Resolver *resolver = &setup->layer->resolver;
    Entry *folder = disk_find(graph->packages.disk, NULL, preload.folder);
    if (!entry_is_folder(folder)) return;
    graph_link_all(graph, setup, VERTEX_MODULE,
                   resolver_files_at(resolver, folder, preload.specifier));
    const Targets *targets = resolver_resolve(resolver, folder, preload.specifier);
    graph_link_targets(graph, setup, VERTEX_MODULE, targets);
    if (!preload.is_only_named) tools_link(graph, setup, preload.specifier, targets);
}

static void add_to_index(Arena *arena, Map *index, Str name, Entry *file) {
    EntryList *files = map_add(arena, index, name, sizeof(EntryList));
    if (!files->count || array_last(files) != file) array_push(arena, files, file);
}

// The mock of an installed package counts for every test, as another package may import that one.
static void index_mocks(Graph *graph, Vertex *setup, Entry *root) {
    Str marker = S("/__mocks__/");
    EntryList files = {0};
    if (entry_is_folder(root)) disk_add_files(graph->packages.disk, root, &files);
    for (size_t i = 0; i < files.count; i++) {
        Entry *file = files.items[i];
        size_t at = str_find(file->path, marker, root->path.len);
        if (at == STR_NOT_FOUND) continue;
        Str extension = path_extension(file->name);
        Str name = str_slice(file->path, at + marker.len, file->path.len - extension.len);
        add_to_index(graph->packages.disk->arena, &setup->layer->mocks, name, file);
        Str package = specifier_package(name);
        bool is_package = packages_installed(&graph->packages, root, package) ||
                          packages_is_declared(&graph->packages, root, package);
        if (is_package && extension_is_script(extension))
            graph_link(graph, setup, VERTEX_MODULE, file);
    }
}

// The scripts below a folder, without fixtures and what git ignores.
static EntryList sources_below(Graph *graph, Entry *folder) {
    Disk *disk = graph->packages.disk;
    EntryList files = {0};
    EntryList sources = {0};
    if (entry_is_folder(folder)) disk_add_files(disk, folder, &files);
    for (size_t i = 0; i < files.count; i++) {
        Entry *file = files.items[i];
        if (extension_is_script(path_extension(file->name)) && !path_is_fixture(disk, file->path) &&
            (file->change || !git_ignores(&graph->packages.ignore, disk->root, file->path, false)))
            array_push(disk->arena, &sources, file);
    }
    return sources;
}

static void link_global_types(Graph *graph, Vertex *setup, Entry *folder) {
    EntryList files = sources_below(graph, folder);
    for (size_t i = 0; i < files.count; i++) {
        Entry *file = files.items[i];
        if (!str_contains(path_extension(file->name), S("ts"))) continue;
        const References *references = graph_references(graph, file);
        const References *earlier = graph_earlier_references(graph, file);
        if (str_contains(file->name, S(".d.")) || !references || references->declares_globals ||
            (earlier && earlier->declares_globals))
            graph_link(graph, setup, VERTEX_TYPES, file);
    }
}

// A default export goes by the name of its file, in camel case.
static Str default_name(Arena *out, const Entry *file) {
    Str rest = file->name;
    Str stem = str_cut(&rest, '.');
    if (str_is(stem, "index")) stem = file->parent->name;
    StrBuf name = {.arena = out};
    for (size_t i = 0; i < stem.len; i++) {
        bool starts_word = i > 0 && stem.ptr[i - 1] == '-' && stem.ptr[i] >= 'a';
        if (stem.ptr[i] != '-')
            strbuf_add_byte(&name, (char)(stem.ptr[i] - (starts_word ? 'a' - 'A' : 0)));
    }
    return strbuf_str(&name);
}

// Finds the words of each export clause up to its value. A few that are no names do no harm.
static void index_exports(Arena *arena, Map *index, Entry *file, Str text) {
    static const char *const keywords[] = {"const", "let",  "var", "function", "class", "async",
                                           "enum",  "type", "as",  "abstract", NULL};
    static const char *const ends[] = {"=",    "(",       ";",         "}", "<",
                                       "from", "extends", "interface", "",  NULL};
    ScopedArena scratch = {0};
    Tokens tokens = prescan_tokens(&scratch, text, dialect_of(file->path));
    for (size_t at = 0; at < tokens.list.count; at++) {
        if (!tokens_is(&tokens, at, "export")) continue;
        for (Str word; !str_is_any(word = tokens_text(&tokens, at + 1), ends); at++) {
            bool is_default = str_is(word, "default");
            if (is_word_byte(word.ptr[0]) && !str_is_any(word, keywords))
                add_to_index(arena, index, is_default ? default_name(arena, file) : word, file);
        }
    }
}

static void index_automatic_imports(Graph *graph, Layer *layer, Entry *folder) {
    Disk *disk = graph->packages.disk;
    EntryList files = sources_below(graph, folder);
    for (size_t i = 0; i < files.count; i++) {
        Entry *file = files.items[i];
        if (str_contains(file->name, S(".config.")) || str_contains(file->name, S(".d."))) continue;
        index_exports(disk->arena, &layer->exporters, file,
                      host_read_text(disk->host, disk->arena, file->path).text);
    }
}

Vertex *setup_add(Decision *decision, const LoadContext *context, FileSetList sets, Entry *cwd) {
    Graph *graph = &decision->graph;
    const Loading *loading = &context->loading;
    Vertex *setup = graph_vertex(graph, context->layer, VERTEX_SETUP, NULL);
    link_configs(graph, setup, loading);
    for (size_t i = 0; i < loading->preloads.count; i++)
        link_preload(graph, setup, loading->preloads.items[i]);
    for (size_t i = 0; i < loading->mock_roots.count; i++)
        index_mocks(graph, setup, disk_find(&decision->disk, NULL, loading->mock_roots.items[i]));
    if (loading->checks_types) link_global_types(graph, setup, cwd);
    if (loading->imports_automatically) index_automatic_imports(graph, context->layer, cwd);
    if (!decision->is_for_bonds) shared_files_link(decision, setup, loading, sets, cwd);
    return setup;
}
