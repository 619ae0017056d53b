// Finds the changes to files that git ignores. Git has no earlier text of one, so its time decides.
#include "base/path.h"
#include "impact/decision.h"
#include "os/files.h"

// The sources of such a folder stand for it, or the tests themselves write it.
static bool is_output(const Entry *folder) {
    static const char *const others[] = {"coverage", "test-results", "tmp", "temp", "logs", NULL};
    return name_is_build_folder(folder->name) || str_is_any(folder->name, others) ||
           str_starts_with(folder->name, S(".")) || str_ends_with(folder->name, S("-report"));
}

static bool add_if_newer(Decision *decision, Entry *file) {
    if (!entry_is_file(file) || file->change ||
        file_facts(file->path).changed_at < decision->query.ignored.since)
        return false;
    Change *change = change_of_ignored(&decision->disk, file);
    if (change) array_push(decision->arena, &decision->graph.changes, change);
    return change != NULL;
}

static bool add_first_newer(Decision *decision, Entry *folder) {
    EntryList entries = disk_list(&decision->disk, folder);
    for (size_t i = 0; i < entries.count; i++) {
        Entry *entry = entries.items[i];
        bool is_open = entry_is_folder(entry) && !entry->is_link && !disk_skips_folder(entry);
        if (is_open ? add_first_newer(decision, entry) : add_if_newer(decision, entry)) return true;
    }
    return false;
}

static bool is_below(const Map *folders, const Entry *entry) {
    for (; entry && folders->count; entry = entry->parent) {
        if (map_get(folders, entry->path)) return true;
    }
    return false;
}

void ignored_add_changes(Decision *decision) {
    Graph *graph = &decision->graph;
    StrList paths = decision->query.ignored.paths;
    EntryList folders = {0};
    Map by_path = {0};
    for (size_t i = 0; i < paths.count; i++) {
        Entry *entry = disk_find(&decision->disk, NULL, paths.items[i]);
        if (!entry_is_folder(entry)) (void)add_if_newer(decision, entry);
        if (!entry_is_folder(entry) || disk_skips_folder(entry) || is_output(entry)) continue;
        array_push(decision->arena, &folders, entry);
        map_add_key(decision->arena, &by_path, entry->path);
    }
    for (size_t i = 0; i < graph->vertices.count; i++) {
        Entry *file = graph->vertices.items[i]->entry;
        if (is_below(&by_path, file)) (void)add_if_newer(decision, file);
    }
    // A test with reach is picked for any change, so a folder need not be searched for a second.
    for (size_t i = 0; i < folders.count && !graph->changes.count; i++)
        (void)add_first_newer(decision, folders.items[i]);
}
