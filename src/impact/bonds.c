// Finds the bonds, on a graph of their own.
#include "impact/bonds.h"

#include "base/path.h"
#include "impact/decision.h"
#include "os/text.h"
#include "syntax/scanner.h"

// The modules that leave the same thing, and those that refer to it.
typedef struct {
    Leftover leftover;
    VertexList sources;
    VertexList *mentions;  // of its word; NULL if it has none
    VertexList *importers; // of its module; likewise
} Group;

typedef struct {
    Decision *decision;
    Arena *arena;
    Array(Group *) groups;
    Map by_key;
    Map words;   // a VertexList for each word that a leftover goes by
    Map modules; // likewise for each module: by a file's path, or by a package's name
} Binder;

static bool is_module(const Vertex *vertex) {
    return vertex->kind == VERTEX_MODULE;
}

static Str project_key(const TestFile *file) {
    return (Str){(const char *)&file->project, sizeof(const Project *)};
}

static bool is_capital(char byte) {
    return byte >= 'A' && byte <= 'Z';
}

static Str module_key(Vertex *importer, Str specifier) {
    EntryList files =
        resolver_resolve(&importer->layer->resolver, importer->entry->parent, specifier)->files;
    if (files.count) return files.items[0]->path;
    return str_skip(specifier, str_starts_with(specifier, S("node:")) ? strlen("node:") : 0);
}

static void add_leftover(Binder *binder, Vertex *source, Leftover leftover) {
    Arena *arena = binder->arena;
    Str module = leftover.module.len ? module_key(source, leftover.module) : S("");
    Str value = leftover.value.len ? leftover.value : source->entry->path;
    Str key = leftover.is_mock
                  ? module
                  : str_format(arena, "%.*s %.*s=%.*s %d", STR_ARG(module), STR_ARG(leftover.name),
                               STR_ARG(value), leftover.is_at_load);
    Group *group = map_add(arena, &binder->by_key, key, sizeof(Group));
    if (!group->sources.count) {
        group->leftover = leftover;
        if (leftover.word.len)
            group->mentions = map_add(arena, &binder->words, leftover.word, sizeof(VertexList));
        if (module.len)
            group->importers = map_add(arena, &binder->modules, module, sizeof(VertexList));
        array_push(arena, &binder->groups, group);
    }
    array_push(arena, &group->sources, source);
}

static void find_groups(Binder *binder) {
    Decision *decision = binder->decision;
    Map tests = {0};
    for (const Subject *subject = decision->subjects; subject->file; subject++)
        map_add_key(binder->arena, &tests, subject->vertex->entry->path);
    for (size_t i = 0; i < decision->graph.vertices.count; i++) {
        Vertex *vertex = decision->graph.vertices.items[i];
        const References *references =
            is_module(vertex) ? graph_references(&decision->graph, vertex->entry) : NULL;
        for (size_t j = 0; references && j < references->leftovers.count; j++) {
            Leftover leftover = references->leftovers.items[j];
            if (!leftover.is_loose || map_get(&tests, vertex->entry->path) ||
                path_is_for_tests(&decision->disk, vertex->entry->path))
                add_leftover(binder, vertex, leftover);
        }
    }
}

static void note_mention(Binder *binder, const Map *index, Str key, Vertex *vertex) {
    VertexList *mentions = map_get(index, key);
    if (mentions && (!mentions->count || array_last(mentions) != vertex))
        array_push(binder->arena, mentions, vertex);
}

static void find_mentions(Binder *binder, Vertex *vertex) {
    Graph *graph = &binder->decision->graph;
    const References *references = graph_references(graph, vertex->entry);
    for (size_t i = 0; binder->modules.count && references && i < references->list.count; i++) {
        Reference reference = references->list.items[i];
        if (reference.kind == REFERENCE_IMPORT)
            note_mention(binder, &binder->modules, module_key(vertex, reference.text), vertex);
    }
    if (!binder->words.count) return;
    ScopedArena scratch = {0};
    Str text = host_read_text(graph->packages.disk->host, &scratch, vertex->entry->path).text;
    Tokens tokens = prescan_tokens(&scratch, text, dialect_of(vertex->entry->path));
    for (size_t at = 0; at < tokens.list.count; at++) {
        Str word = tokens_text(&tokens, at);
        // A variable's name may be handed to a function as a string; a member's hardly is.
        if (!is_word_byte(word.ptr[0])) {
            word = tokens_literal(&scratch, &tokens, at).value;
            if (!tokens_is(&tokens, at - 1, "[") && !is_capital(text_at(word, 0))) continue;
        }
        note_mention(binder, &binder->words, word, vertex);
    }
}

// For each test file that needs one of the vertices, the nearest of them; by the file's path.
static Map files_that_need(Decision *decision, Arena *out, VertexList starts) {
    Map files = {0};
    graph_walk(&decision->graph, out, starts, true);
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        Vertex *end = subject_reached(decision, subject);
        while (end && end->toward) end = end->toward;
        if (end) map_put(out, &files, subject->file->path, end);
    }
    return files;
}

// How the test files stand to a group. Each map is from files_that_need.
typedef struct {
    Map sources;
    Map set_ups; // those whose set-up needs a source
    Map changes; // to a source, or to what imports one
    Map mentions;
    Map importers;
    Str deleted; // the path of such a change
} Standing;

static Standing standing_of(Decision *decision, Arena *out, const Group *group) {
    Standing standing = {.sources = files_that_need(decision, out, group->sources)};
    VertexList changed = {0};
    VertexList users = graph_walk(&decision->graph, out, group->sources, true);
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        if (graph_has_visited(&decision->graph, subject->context->setup))
            map_add_key(out, &standing.set_ups, subject->file->path);
    }
    for (size_t i = 0; i < users.count; i++) {
        const Entry *file = users.items[i]->entry;
        if (file && file->change) array_push(out, &changed, users.items[i]);
        if (file && file->is_deleted) standing.deleted = file->path;
    }
    standing.changes = files_that_need(decision, out, changed);
    if (group->importers) standing.importers = files_that_need(decision, out, *group->importers);
    if (!group->mentions) return standing;
    VertexList others = {0};
    for (size_t i = 0; i < group->mentions->count; i++) {
        if (group->sources.count > 1 || group->mentions->items[i] != group->sources.items[0])
            array_push(out, &others, group->mentions->items[i]);
    }
    standing.mentions = files_that_need(decision, out, others);
    return standing;
}

static void join_bond(Arena *out, Bond *bond, const Subject *subject, const Group *group,
                      const Standing *standing) {
    Str path = subject->file->path;
    const Vertex *source = map_get(&standing->sources, path);
    const Vertex *changed = map_get(&standing->changes, path);
    // A file that imports a function may or may not call it, and so may be on either side.
    bool is_sure = source && (group->leftover.is_at_load || source == subject->vertex ||
                              map_get(&standing->set_ups, path));
    if (source) {
        array_push(out, &bond->leavers, subject->file);
        if (!bond->source.len) bond->source = str_copy(out, source->entry->path);
        if (changed) bond->changed = str_copy(out, changed->entry->path);
        bond->needs_all_leavers |= !is_sure;
    }
    if (!is_sure && (group->mentions || !source) &&
        (!group->mentions || map_get(&standing->mentions, path)) &&
        (!group->importers || map_get(&standing->importers, path)))
        array_push(out, &bond->users, subject->file);
}

// One bond for each project, as each has a process of its own.
static void add_bonds(Decision *decision, Arena *out, const Group *group, BondList *bonds) {
    ScopedArena scratch = {0};
    Standing standing = standing_of(decision, &scratch, group);
    bool is_hook = str_is(group->leftover.name, LEFTOVER_HOOK);
    Map by_project = {0};
    Array(Bond *) found = {0};
    for (const Subject *subject = decision->subjects; subject->file; subject++) {
        if (is_hook && !subject->context->loading.hook_mark) continue;
        size_t known = by_project.count;
        Bond *bond = map_add(&scratch, &by_project, project_key(subject->file), sizeof(Bond));
        if (by_project.count > known) array_push(&scratch, &found, bond);
        join_bond(out, bond, subject, group, &standing);
    }
    for (size_t i = 0; i < found.count; i++) {
        Bond bond = *found.items[i];
        if (!bond.users.count) continue;
        // A test file that is gone is no leaver any more.
        if (standing.deleted.len &&
            path_is_inside(standing.deleted, bond.users.items[0]->project->launch.cwd))
            bond.changed = bond.source = str_copy(out, standing.deleted);
        bond.name = str_copy(out, group->leftover.name);
        bond.value = str_copy(out, group->leftover.value);
        bond.needs_leaver = !is_hook;
        if (bond.source.len) array_push(out, bonds, bond);
    }
}

static TestFileList sharing_files(Arena *arena, ImpactQuery query, const Map *running) {
    TestFileList files = {0};
    Map open = {0};
    for (size_t i = 0; i < query.files.count; i++) {
        const TestFile *file = query.files.items[i];
        if (!map_get(running, file->path)) map_add_key(arena, &open, project_key(file));
    }
    ScopedArena scratch = {0};
    for (size_t i = 0; i < query.files.count; i++, arena_reset(&scratch)) {
        const TestFile *file = query.files.items[i];
        if (!map_get(&open, project_key(file))) continue;
        FileLoadingList loadings =
            workspace_loadings(query.workspace, &scratch, file->path, file->project);
        bool shares = false;
        for (size_t j = 0; j < loadings.count; j++)
            shares |= loadings.items[j].config->shares_process ||
                      (loadings.items[j].own && loadings.items[j].own->shares_process);
        if (shares) array_push(arena, &files, file);
    }
    return files;
}

static void add_deleted_files(Decision *decision) {
    Graph *graph = &decision->graph;
    for (size_t i = 0; i < graph->changes.count; i++) {
        Entry *file = graph->changes.items[i]->file;
        if (file->is_deleted && path_is_for_tests(&decision->disk, file->path))
            graph_vertex(graph, decision->subjects->context->layer, VERTEX_MODULE, file);
    }
    graph_expand(graph);
}

BondList impact_bonds(Arena *out, ImpactQuery query, const Map *running) {
    ScopedArena arena = {0};
    BondList bonds = {0};
    query.files = sharing_files(&arena, query, running);
    if (!query.files.count) return bonds;
    Decision decision;
    (void)decision_open(&decision, &arena, query, true);
    add_deleted_files(&decision);
    Binder binder = {&decision, .arena = &arena};
    find_groups(&binder);
    for (size_t i = 0; binder.groups.count && i < decision.graph.vertices.count; i++) {
        Vertex *vertex = decision.graph.vertices.items[i];
        if (is_module(vertex)) find_mentions(&binder, vertex);
    }
    for (size_t i = 0; i < binder.groups.count; i++)
        add_bonds(&decision, out, binder.groups.items[i], &bonds);
    decision_close(&decision);
    return bonds;
}
