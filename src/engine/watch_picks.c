#include "engine/watch_picks.h"

#include "base/path.h"
#include "tree/catalog.h"
#include "tree/test_index.h"
#include "watch/postponing.h"

// A watch outlasts a framework's refusal, so it offers only a file that is seen to declare tests.
static void reject_unlikely_files(Search *search) {
    for (size_t i = 0; i < search->files.count; i++) {
        const TestFile *file = search->files.items[i];
        const Error *doubt = map_get(&search->doubts, file->path);
        if (doubt && file->tests.count == 0) array_push(search->arena, &search->errors, *doubt);
    }
}

// Only files are checked, because a folder may get its first test later.
ErrorList watch_picks_prepare(Arena *out, const System *system, Scope *scope, Str name_pattern) {
    Search search = search_new(out, system, scope);
    search.offers_files = true;
    search.picks.count = 0;
    for (size_t i = 0; i < scope->picks.count; i++) {
        if (search.host->kind_of(search.host, scope->picks.items[i].path) != FILE_FOLDER)
            array_push(out, &search.picks, scope->picks.items[i]);
    }
    for (size_t i = 0; i < scope->excluded.count; i++) {
        if (scope->excluded.items[i].line) array_push(out, &search.picks, scope->excluded.items[i]);
    }
    if (search.picks.count > 0) search_scan(&search);
    reject_unlikely_files(&search);
    scope->picks = search_ids_for_lines(&search, scope->picks);
    scope->excluded = search_ids_for_lines(&search, scope->excluded);
    if (scope->picks.count == 0)
        array_push(out, &scope->picks, (Pick){.path = scope->folder, .label = scope->folder});
    ErrorList mistakes =
        selection_new(out, (SelectionRequest){search.root, search.files, search.picks,
                                              .name_pattern = name_pattern})
            .errors;
    if (search.errors.count == 0 && mistakes.count > 0 &&
        (search.picks.count > 0 || mistakes.items[0].code == ERROR_USAGE))
        search.errors = mistakes;
    ErrorList errors = errors_copy(out, search.errors);
    search_close(&search);
    return errors;
}

static PickList picks_within(const Search *search, DueList files) {
    PickList within = {0};
    for (size_t i = 0; i < files.count; i++) {
        Str path = files.items[i].path;
        if (search->host->kind_of(search->host, path) != FILE_REGULAR) continue;
        for (size_t j = 0; j < search->picks.count; j++) {
            Pick pick = search->picks.items[j];
            if (!path_is_inside(path, pick.path)) continue;
            array_push(search->arena, &within,
                       str_eq(path, pick.path) ? pick : (Pick){.path = path});
        }
    }
    return within;
}

// A test that only a run can find lies beside or below one that is uncertain.
static bool may_have_unlisted_tests(Arena *scratch, const TestFile *file) {
    TestList nodes = test_file_nodes(scratch, file);
    for (size_t i = 0; i < nodes.count; i++) {
        if (nodes.items[i]->is_dynamic) return true;
    }
    return false;
}

// An edit can rename or remove a watched test. Its file then stands in for it.
static PickList picks_that_last(const Search *search) {
    Arena *out = search->arena;
    Catalog catalog = catalog_new(out, search->files);
    PickList lasting = {0};
    for (size_t i = 0; i < search->picks.count; i++) {
        Pick pick = search->picks.items[i];
        const CatalogFile *file = catalog_file(&catalog, pick.path);
        if (!file && search->host->kind_of(search->host, pick.path) != FILE_FOLDER) continue;
        if (file && pick.id.len > 0 && !map_get(&file->nodes, pick.id) &&
            !test_is_observed(file->file, pick.id) && !may_have_unlisted_tests(out, file->file))
            pick = (Pick){.path = pick.path};
        array_push(out, &lasting, pick);
    }
    return lasting;
}

void watch_picks_scan(Search *search, const WatchOrder *order) {
    bool is_narrow = order_names_files(order->kind);
    if (is_narrow) search->picks = picks_within(search, order->files);
    if (search->picks.count > 0) search_scan(search);
    search->picks = picks_that_last(search);
    if (search->picks.count > 0 || is_narrow) search->errors.count = 0;
}

StrList watch_picks_postponed(const Search *search) {
    StrList targets = {0};
    for (size_t i = 0; i < search->picks.count; i++)
        array_push(search->arena, &targets,
                   search->picks.items[i].is_matched ? search->start : search->picks.items[i].path);
    Map postponed = postponing_find(search->arena, search->files, targets);
    StrList paths = {0};
    for (size_t i = 0; i < search->files.count; i++) {
        Str path = search->files.items[i]->path;
        if (map_get(&postponed, path)) array_push(search->arena, &paths, path);
    }
    return paths;
}
