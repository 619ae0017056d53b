#include "eval/reach.h"

#include "eval/source.h"

typedef struct {
    Sources *sources;
    bool (*mentions_tests)(Source *);
    size_t depth;
} Search;

// Whether the specifier is in `import 'x'`, or in a `require('x')` that is a whole statement.
static bool is_for_effect(Str text, Str specifier) {
    size_t start = (size_t)(specifier.ptr - text.ptr) - 1;
    Str before = str_slice(text, 0, start);
    if (str_ends_with(before, S("import ")) || str_ends_with(before, S("import"))) return true;
    if (!str_ends_with(before, S("require("))) return false;
    before.len -= strlen("require(");
    while (str_ends_with(before, S(" ")) || str_ends_with(before, S("\t"))) before.len--;
    Str after = str_skip(text, start + specifier.len + strlen("'')"));
    return (!before.len || byte_is_one_of(before.ptr[before.len - 1], "\n;{")) &&
           (!after.len || !byte_is_one_of(after.ptr[0], ".(,"));
}

// A module in a cycle is finished before the one that it leads back to, so it is told later.
static void add_flags(ImportReach *reach, unsigned flags) {
    if ((reach->flags | flags) == reach->flags) return;
    reach->flags |= flags;
    for (size_t i = 0; i < reach->holders.count; i++) add_flags(reach->holders.items[i], flags);
}

static ImportReach *search_imports(Search *search, Source *source, int hops) {
    enum { DEEPEST = 10 * 1000 };
    if (source->reaches[hops]) return source->reaches[hops];
    Arena *arena = &search->sources->arena;
    ImportReach *reach = source->reaches[hops] = arena_new(arena, ImportReach);
    array_push(arena, &reach->paths, source->path);
    const Prescan *prescan = &source->document->prescan;
    if (prescan->has_computed_import) reach->flags |= REACHES_COMPUTED_IMPORT;
    if (search->mentions_tests(source) || search->depth == DEEPEST) reach->flags |= REACHES_TESTS;
    for (size_t i = 0; i < prescan->imports.count && !(reach->flags & REACHES_TESTS); i++) {
        Str specifier = prescan->imports.items[i];
        int hops_left = hops - !is_for_effect(source->text, specifier);
        if (hops_left < 0) continue;
        const Resolution *found = sources_resolve(search->sources, source->path, specifier);
        array_append(arena, &reach->paths, found->tried);
        Source *imported = sources_import(search->sources, found);
        if (!imported || !imported->document) continue;
        search->depth++;
        ImportReach *part = search_imports(search, imported, hops_left);
        search->depth--;
        array_push(arena, &reach->parts, part);
        array_push(arena, &part->holders, reach);
        add_flags(reach, part->flags);
    }
    return reach;
}

ImportReach *reach_of(Sources *sources, Source *source, bool mentions_tests(Source *)) {
    return search_imports(&(Search){sources, mentions_tests, 0}, source, HELPER_HOPS);
}

void reach_paths(Sources *sources, Arena *out, ReachList reaches, StrList *paths) {
    uint64_t visit = ++sources->visits;
    ReachList due = {0};
    array_append(out, &due, reaches);
    while (due.count > 0) {
        ImportReach *reach = due.items[--due.count];
        if (reach->visit == visit) continue;
        reach->visit = visit;
        array_append(out, paths, reach->paths);
        array_append(out, &due, reach->parts);
    }
}
