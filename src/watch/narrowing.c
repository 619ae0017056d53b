#include "watch/narrowing.h"

#include "base/path.h"
#include "front/catalog.h"
#include "plan/outline.h"

static PickList picks_within(Arena *out, PickList picks, DueList files) {
    PickList within = {0};
    for (size_t i = 0; i < files.count; i++) {
        Str path = files.items[i].path;
        if (host_system.kind_of(&host_system, path) != FILE_REGULAR) continue;
        for (size_t j = 0; j < picks.count; j++) {
            Pick pick = picks.items[j];
            if (!path_is_inside(path, pick.path)) continue;
            array_push(out, &within, str_eq(path, pick.path) ? pick : (Pick){.path = path});
        }
    }
    return within;
}

// A test that only a run can find lies beside or below one that is uncertain.
static bool may_have_unlisted_tests(Arena *scratch, const TestFile *file) {
    TestList nodes = outline_nodes(scratch, file);
    for (size_t i = 0; i < nodes.count; i++) {
        if (nodes.items[i]->is_dynamic) return true;
    }
    return false;
}

// An edit can rename or remove a watched test. Its file then stands in for it.
static PickList picks_that_last(Arena *out, PickList picks, TestFileList files) {
    Catalog catalog = catalog_new(out, files);
    PickList lasting = {0};
    for (size_t i = 0; i < picks.count; i++) {
        Pick pick = picks.items[i];
        const CatalogFile *file = catalog_file(&catalog, pick.path);
        if (!file && host_system.kind_of(&host_system, pick.path) != FILE_FOLDER) continue;
        if (file && pick.id.len > 0 && !map_get(&file->nodes, pick.id) &&
            !may_have_unlisted_tests(out, file->file))
            pick = (Pick){.path = pick.path};
        array_push(out, &lasting, pick);
    }
    return lasting;
}

void order_scan(Search *search, const WatchOrder *order) {
    bool is_narrow = order->kind == ORDER_AFFECTED;
    if (is_narrow) search->picks = picks_within(search->arena, search->picks, order->files);
    if (search->picks.count > 0) search_scan(search);
    search->picks = picks_that_last(search->arena, search->picks, search->files);
    if (search->picks.count > 0 || is_narrow) search->errors.count = 0;
}

size_t failures_first(Arena *out, Selection *selection, const FailedStore *store) {
    FailedList entries = failed_store_read(out, store);
    Map failed = {0};
    for (size_t i = 0; i < entries.count; i++) map_put(out, &failed, entries.items[i].path, out);
    FileSelectionList first = {0};
    FileSelectionList rest = {0};
    for (size_t i = 0; i < selection->files.count; i++) {
        const FileSelection *file = selection->files.items[i];
        FileSelectionList *list = map_get(&failed, file->file->path) ? &first : &rest;
        array_push(out, list, file);
    }
    size_t count = first.count;
    array_append(out, &first, rest);
    selection->files = first;
    return count;
}
