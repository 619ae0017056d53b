#include "impact/bonds.h"

#include "base/path.h"
#include "impact/decision.h"
#include "os/text.h"
#include "syntax/scanner.h"

// The modules that leave the same thing, and those that refer to it.
typedef struct {
    Leftover leftover;
    VertexList sources;
    VertexList *mentions; // NULL if any code may depend on it
} Group;

typedef struct {
    Decision *decision;
    Arena *arena;
    Array(Group *) groups;
    Map by_key;
    Map words;   // a VertexList for each word that a leftover goes by
    Map modules; // likewise for each mocked module: by a file's path, or by a package's name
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
    Str word = leftover.is_mock ? module_key(source, leftover.word) : leftover.word;
    Str value = leftover.value.len ? leftover.value : source->entry->path;
    Str key = leftover.is_mock
                  ? word
                  : str_format(arena, "%.*s=%.*s", STR_ARG(leftover.name), STR_ARG(value));
    Group *group = map_add(arena, &binder->by_key, key, sizeof(Group));
    if (!group->sources.count) {
        group->leftover = leftover;
        if (word.len)
            group->mentions = map_add(arena, leftover.is_mock ? &binder->modules : &binder->words,
                                      word, sizeof(VertexList));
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

// One bond for each project, as each has a process of its own.
static void add_bonds(Binder *binder, Arena *out, const Group *group, BondList *bonds) {
    ScopedArena scratch = {0};
    Graph *graph = &binder->decision->graph;
    Leftover leftover = group->leftover;
    bool is_hook = str_is(leftover.name, LEFTOVER_HOOK);
    Bond blank = {str_copy(out, leftover.name), str_copy(out, leftover.value),
                  str_copy(out, group->sources.items[0]->entry->path), .needs_leavers = !is_hook};
    VertexList importers = graph_walk(graph, &scratch, group->sources, true);
    for (size_t i = 0; i < importers.count && !blank.changed.len; i++) {
        const Entry *file = importers.items[i]->entry;
        if (file && file->change) blank.changed = str_copy(out, file->path);
    }
    Map leaving = {0};
    for (const Subject *subject = binder->decision->subjects; subject->file; subject++) {
        if (subject_reached(binder->decision, subject))
            map_add_key(&scratch, &leaving, subject->file->path);
    }
    if (group->mentions) graph_walk(graph, &scratch, *group->mentions, true);
    Map by_project = {0};
    Array(Bond *) found = {0};
    for (const Subject *subject = binder->decision->subjects; subject->file; subject++) {
        bool leaves = map_get(&leaving, subject->file->path) != NULL;
        if ((is_hook && !subject->context->loading.hook_mark) ||
            (!leaves && group->mentions && !subject_reached(binder->decision, subject)))
            continue;
        Bond *bond = map_add(&scratch, &by_project, project_key(subject->file), sizeof(Bond));
        if (!bond->source.len) {
            *bond = blank;
            array_push(&scratch, &found, bond);
        }
        array_push(out, leaves ? &bond->leavers : &bond->users, subject->file);
    }
    for (size_t i = 0; i < found.count; i++) {
        Bond *bond = found.items[i];
        if (!bond->users.count) continue;
        // A test file that is gone is no leaver any more.
        bool is_near = path_is_inside(bond->changed, bond->users.items[0]->project->launch.cwd);
        if (bond->leavers.count || (is_near && !leaving.count)) array_push(out, bonds, *bond);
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
            shares |= file_loading_shares_process(loadings.items[j]);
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
        add_bonds(&binder, out, binder.groups.items[i], &bonds);
    decision_close(&decision);
    return bonds;
}

static const TestFile *first_among(TestFileList files, const Map *paths) {
    for (size_t i = 0; i < files.count; i++) {
        if (map_get(paths, files.items[i]->path)) return files.items[i];
    }
    return NULL;
}

AffectedList bonds_follow(Arena *out, BondList bonds, const Map *running, Str root) {
    AffectedList added = {0};
    ScopedArena scratch = {0};
    Map paths = {0};
    for (size_t i = 0; i < bonds.count; i++) {
        const Bond *bond = &bonds.items[i];
        if (!bond->changed.len && (bond->value.len || !first_among(bond->leavers, running)))
            continue;
        Str reason =
            str_format(out, "it shares a process with %.*s, which sets %.*s",
                       STR_ARG(path_relative(&scratch, root, bond->source)), STR_ARG(bond->name));
        for (size_t j = 0; j < bond->users.count; j++) {
            const TestFile *user = bond->users.items[j];
            if (!map_get(running, user->path) && map_add_key(&scratch, &paths, user->path))
                array_push(out, &added,
                           (Affected){user, bond->changed.len ? bond->changed : bond->source,
                                      .reason = reason});
        }
    }
    // A leaver that runs only for a user's sake may itself use what another leaves.
    for (size_t before = SIZE_MAX; before != added.count;) {
        before = added.count;
        for (size_t i = 0; i < bonds.count; i++) {
            const Bond *bond = &bonds.items[i];
            const TestFile *user = first_among(bond->users, running);
            if (!user) user = first_among(bond->users, &paths);
            if (!user || !bond->needs_leavers || !bond->leavers.count ||
                first_among(bond->leavers, running) || first_among(bond->leavers, &paths))
                continue;
            Str reason = str_format(out, "it sets %.*s, which %.*s may use", STR_ARG(bond->name),
                                    STR_ARG(path_relative(&scratch, root, user->path)));
            map_add_key(&scratch, &paths, bond->leavers.items[0]->path);
            array_push(out, &added,
                       (Affected){bond->leavers.items[0], bond->source, .reason = reason});
        }
    }
    return added;
}
