#include "watch/snapshot_entries.h"

#include <stdlib.h>

// Each starts a line with a name and its title: exports[`adds 1`] = …
static size_t next_entry(Str text, size_t at) {
    while (at < text.len) {
        Str rest = str_skip(text, at);
        if (str_starts_with(rest, S("exports[")) || str_starts_with(rest, S("snapshot["))) break;
        at += str_cut(&rest, '\n').len + 1;
    }
    return at < text.len ? at : text.len;
}

static size_t entry_end(Str text, size_t start) {
    Str rest = str_skip(text, start);
    return next_entry(text, start + str_cut(&rest, '\n').len + 1);
}

static int compare_hashes(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

SnapshotEntries snapshot_entries_of(Str text) {
    size_t first = next_entry(text, 0);
    size_t count = 0;
    for (size_t at = first; at < text.len; at = entry_end(text, at)) count++;
    SnapshotEntries entries = {heap_alloc((count + 1) * sizeof(uint64_t)), 0};
    if (count == 0) entries.hashes[entries.count++] = str_hash(text);
    for (size_t end, at = first; at < text.len; at = end) {
        end = entry_end(text, at);
        entries.hashes[entries.count++] = str_hash(str_trim(str_slice(text, at, end)));
    }
    qsort(entries.hashes, entries.count, sizeof(uint64_t), compare_hashes);
    return entries;
}

bool snapshot_entries_are_kept(SnapshotEntries before, SnapshotEntries after) {
    size_t kept = 0;
    for (size_t i = 0; i < after.count && kept < before.count; i++)
        kept += after.hashes[i] == before.hashes[kept];
    return before.count > 0 && kept == before.count;
}

void snapshot_entries_free(SnapshotEntries *entries) {
    free(entries->hashes);
    *entries = (SnapshotEntries){0};
}
