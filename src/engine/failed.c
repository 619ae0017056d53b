#include "engine/failed.h"

#include "base/path.h"
#include "engine/settling.h"
#include "run/names.h"

typedef Array(FileVerdicts) FileVerdictsList;

bool file_has_failed(const FileVerdicts *file) {
    for (size_t i = 0; i < file->tests.count; i++) {
        if (status_is_failure(file->tests.items[i].status)) return true;
    }
    return file->whole_failed != 0;
}

static bool is_within(PickList scope, Str path) {
    for (size_t i = 0; i < scope.count; i++) {
        if (path_is_inside(path, scope.items[i].path)) return true;
    }
    return scope.count == 0;
}

static FileVerdictsList read_failed_files(const Search *search, const VerdictStore *store) {
    FileVerdictsList files = {0};
    StrList slots = verdict_store_slots(search->arena, store);
    ScopedArena scratch = {0};
    for (size_t i = 0; i < slots.count; i++, arena_reset(&scratch)) {
        FileVerdicts file = verdict_slot_read(&scratch, slots.items[i]);
        if (!file_has_failed(&file) || !is_within(search->picks, file.path) ||
            search->host->kind_of(search->host, file.path) != FILE_REGULAR)
            continue;
        file.bases.count = 0;
        Str entries = str_copy(search->arena, verdict_file_pack(&scratch, &file));
        array_push(search->arena, &files, verdict_file_unpack(search->arena, entries));
    }
    array_sort(files, str_compare_keys);
    return files;
}

typedef struct {
    Arena *arena;
    const Selection *wanted;
    bool trusts_titles;
    PickList picks;
} Picker;

static void pick_in_file(Picker *picker, const FileSelection *file, const CatalogFile *tree,
                         FileVerdicts *verdicts) {
    Arena *arena = picker->arena;
    Str path = verdicts->path;
    verdicts_follow_tree(verdicts, tree);
    bool is_whole = verdicts->whole_failed != 0;
    Map seen = {0};
    for (size_t i = 0; i < verdicts->tests.count; i++) {
        const Verdict *verdict = &verdicts->tests.items[i];
        if (!status_is_failure(verdict->status) || !map_add_key(arena, &seen, verdict->id))
            continue;
        is_whole |= verdict->is_masked;
        if (verdict->is_masked ||
            !selection_has_verdict(arena, picker->wanted, file, tree, verdict))
            continue;
        if (picker->trusts_titles || map_get(&tree->nodes, verdict->id))
            array_push(arena, &picker->picks, (Pick){.path = path, .id = verdict->id});
        else
            is_whole = true;
    }
    if (is_whole && selection_has_verdict(arena, picker->wanted, file, tree, &(Verdict){0}))
        array_push(arena, &picker->picks, (Pick){.path = path});
    for (size_t i = 0; is_whole && i < file->branches.count; i++)
        array_push(arena, &picker->picks, (Pick){.path = path, .id = file->branches.items[i].id});
}

static PickList pick_again(Search *search, PickList scope, FileVerdictsList failed,
                           bool trusts_titles) {
    Arena *arena = search->arena;
    Catalog catalog = catalog_new(arena, search->files);
    SelectionRequest request = {.root = search->root, .files = search->files, .picks = scope};
    Selection wanted = selection_new(arena, request).selection;
    Picker picker = {arena, &wanted, .trusts_titles = trusts_titles};
    for (size_t i = 0; i < wanted.files.count; i++) {
        const FileSelection *file = wanted.files.items[i];
        FileVerdicts *verdicts = array_search(failed, &file->file->path, str_compare_keys);
        if (verdicts) pick_in_file(&picker, file, catalog_file(&catalog, verdicts->path), verdicts);
    }
    return picker.picks;
}

void failed_scan(Search *search, const VerdictStore *store, bool trusts_titles) {
    Arena *arena = search->arena;
    PickList scope = search->picks;
    FileVerdictsList failed = read_failed_files(search, store);
    search->picks = (PickList){0};
    for (size_t i = 0; i < failed.count; i++)
        array_push(arena, &search->picks, (Pick){.path = failed.items[i].path});
    if (search->picks.count > 0) {
        search_scan(search);
        search->errors.count = 0; // a file that has stopped being a test is simply left out
        search->picks = pick_again(search, scope, failed, trusts_titles);
    }
    if (search->picks.count > 0) return;
    Str message = scope.count > 0
                      ? S("Nothing to run again: none of these tests failed when it last ran.")
                      : S("Nothing to run again: no test failed when it last ran.");
    array_push(arena, &search->errors, (Error){.code = ERROR_ABSENT, .message = message});
}
