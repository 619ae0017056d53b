#include "watch/file_states.h"

#include "base/path.h"
#include "base/table.h"
#include "discover/ignore.h"
#include "impact/impact.h"
#include "os/files.h"
#include "project/choice.h"
#include "project/workspace.h"
#include "watch/installs.h"
#include "watch/names.h"
#include "watch/snapshot_entries.h"

#include <stdlib.h>

enum { LARGEST_HASHED = 1 << 20 };

typedef struct Item Item;
struct Item {
    Item *first_child;
    Item *next;
    Item **place; // what points to it; NULL for a root
    Str root;
    size_t old_folder_len; // as in Change
    FileFacts stamp;
    uint64_t hash;
    SnapshotEntries entries;
    uint64_t listing; // the latest that held it
    bool is_folder;
    bool is_ignored;
    bool has_hash;
};

struct FileStates {
    const Host *host;
    Arena arena;
    Arena scratch;
    Table items;
    Table wanted;
    Table installs; // the install_digest of each node_modules folder
    StrList roots;
    GitIgnore ignore;
    uint64_t listings;
};

typedef struct {
    FileStates *states;
    Findings *findings;
    bool is_quiet;   // what is new was there before, but was not looked at
    bool is_shallow; // known folders are not entered
    bool distrusts_stamps;
} Visit;

static bool is_fixture(Str root, Str path) {
    return impact_names_fixture(str_skip(path, root.len));
}

static void report(const Visit *visit, const Item *file, ChangeKind kind, double written_ms) {
    Findings *findings = visit->findings;
    array_push(findings->out, &findings->changes,
               (Change){.path = str_copy(findings->out, table_key(file)),
                        .kind = kind,
                        .written_ms = written_ms,
                        .is_ignored = file->is_ignored,
                        .old_folder_len = file->old_folder_len});
}

static void remove_item(const Visit *visit, Item *item, bool is_gone) {
    while (item->first_child) remove_item(visit, item->first_child, is_gone);
    if (!item->place) return;
    if (is_gone && !item->is_folder) report(visit, item, CHANGE_DELETED, 0);
    *item->place = item->next;
    if (item->next) item->next->place = item->place;
    snapshot_entries_free(&item->entries);
    table_remove(&visit->states->items, item);
}

static Item *add_item(FileStates *states, Item *parent, Str path, bool is_folder) {
    Item *item = table_add(&states->items, path, sizeof(Item));
    *item = (Item){.next = parent->first_child,
                   .place = &parent->first_child,
                   .root = parent->root,
                   .old_folder_len = parent->old_folder_len,
                   .is_folder = is_folder};
    if (item->next) item->next->place = &item->next;
    parent->first_child = item;
    return item;
}

static bool has_manifest(FileStates *states, Str folder) {
    Str path = path_child(&states->scratch, folder, S("package.json"));
    return states->host->kind_of(states->host, path) == FILE_REGULAR;
}

static bool is_ignored(FileStates *states, const Item *parent, Str path, bool is_folder) {
    if (parent->is_ignored || git_ignores(&states->ignore, parent->root, path, is_folder))
        return true;
    bool may_be_read = str_ends_with(path, S(".log")) && is_fixture(parent->root, path);
    if (!is_folder) return name_is_litter(path) && !may_be_read;
    return name_is_output_folder(path) && !has_manifest(states, path) &&
           (!parent->place || has_manifest(states, table_key(parent)));
}

static void take_hash(FileStates *states, Item *file) {
    Str path = table_key(file);
    bool may_matter = !file->is_ignored || path_is_source(path) || name_is_env_file(path) ||
                      str_ends_with(path, S(".json"));
    file->has_hash = false;
    if (!may_matter || file->stamp.size > LARGEST_HASHED) return;
    FileResult read = states->host->read_file(states->host, &states->scratch, path);
    file->has_hash = !read.error.code;
    file->hash = str_hash(read.text);
    arena_reset(&states->scratch);
}

// Returns whether it still has all that it had. Pictures are not worth reading.
static bool take_entries(FileStates *states, Item *file) {
    Str path = table_key(file);
    if (!name_is_snapshot(path) || str_ends_with(path, S(".png"))) return false;
    SnapshotEntries before = file->entries;
    FileResult read = states->host->read_file(states->host, &states->scratch, path);
    file->entries = read.error.code ? (SnapshotEntries){0} : snapshot_entries_of(read.text);
    bool are_kept = snapshot_entries_are_kept(before, file->entries);
    snapshot_entries_free(&before);
    arena_reset(&states->scratch);
    return are_kept;
}

static void visit_file(const Visit *visit, Item *file, bool is_new) {
    if (visit->is_quiet && !is_new) return;
    Item before = *file;
    file->stamp = file_facts(table_key(file));
    if (visit->is_quiet) {
        (void)take_entries(visit->states, file);
        return;
    }
    bool is_touched =
        file->stamp.size != before.stamp.size || file->stamp.written_ms != before.stamp.written_ms;
    // A link that is moved to another folder can have the same stamp.
    is_touched |= visit->distrusts_stamps &&
                  visit->states->host->kind_of(visit->states->host, table_key(file)) == FILE_FOLDER;
    if (is_touched || !file->has_hash || visit->distrusts_stamps) take_hash(visit->states, file);
    // A file that is being emptied has its new size before its new time.
    double written_ms =
        file->stamp.written_ms > before.stamp.written_ms ? file->stamp.written_ms : 0;
    if (!is_new && !(before.has_hash && file->has_hash ? before.hash != file->hash : is_touched))
        return;
    report(visit, file, is_new ? CHANGE_CREATED : CHANGE_EDITED, written_ms);
    array_last(&visit->findings->changes).is_addition = take_entries(visit->states, file) || is_new;
}

static void visit_install(const Visit *visit, Str folder) {
    FileStates *states = visit->states;
    Findings *findings = visit->findings;
    uint64_t *digest = table_get(&states->installs, folder);
    if (digest && visit->is_quiet) return;
    if (!digest) digest = table_add(&states->installs, folder, sizeof(uint64_t));
    uint64_t before = *digest;
    *digest = install_digest(findings->out, states->host, folder, &findings->folders);
    // An emptied folder is the start of an install, and a run would only fail.
    if (*digest == before || *digest == 0 || visit->is_quiet) return;
    array_push(findings->out, &findings->changes,
               (Change){str_copy(findings->out, folder), .is_install = true, .is_input = true});
}

static void visit_folder(const Visit *visit, Item *folder);

// NULL if it is left out.
static Item *visit_entry(const Visit *visit, Item *parent, Str path, bool is_folder) {
    FileStates *states = visit->states;
    if (!parent->is_ignored && str_is(path_name(path), "node_modules")) visit_install(visit, path);
    if (name_is_never_walked(path_name(path))) return NULL;
    Item *item = table_get(&states->items, path);
    if (item && item->place && item->is_folder != is_folder) {
        remove_item(visit, item, true);
        item = NULL;
    }
    bool is_left_alone = is_ignored(states, parent, path, is_folder);
    bool is_root = item && !item->place;
    if (is_folder && is_left_alone && !is_root && !table_get(&states->wanted, path)) {
        if (item) remove_item(visit, item, false);
        return NULL;
    }
    bool is_new = !item;
    if (is_new) item = add_item(states, parent, path, is_folder);
    if (is_new && is_folder && visit->is_quiet) item->old_folder_len = path.len;
    if (!is_root) item->is_ignored = is_left_alone;
    if (!item->is_folder)
        visit_file(visit, item, is_new);
    else if (is_new || !visit->is_shallow)
        visit_folder(visit, item);
    return item;
}

static void note_folder(const Visit *visit, Str folder) {
    Findings *findings = visit->findings;
    array_push(findings->out, &findings->folders, str_copy(findings->out, folder));
}

static void visit_folder(const Visit *visit, Item *folder) {
    ScopedArena arena = {0};
    Str path = table_key(folder);
    note_folder(visit, path);
    uint64_t listing = ++visit->states->listings;
    FolderResult found = visit->states->host->read_folder(visit->states->host, &arena, path);
    for (size_t i = 0; i < found.entries.count; i++) {
        FolderEntry entry = found.entries.items[i];
        Item *item = visit_entry(visit, folder, path_child(&arena, path, entry.name),
                                 entry.kind == FILE_FOLDER && !entry.is_link);
        if (item) item->listing = listing;
    }
    for (Item *next, *child = folder->first_child; child && !visit->is_quiet; child = next) {
        next = child->next;
        if (child->listing != listing) remove_item(visit, child, true);
    }
}

FileStates *file_states_new(const Host *host) {
    FileStates *states = heap_alloc(sizeof(FileStates));
    states->host = states->ignore.host = host;
    return states;
}

void file_states_delete(FileStates *states) {
    RecordList items = table_records(&states->scratch, &states->items);
    for (size_t i = 0; i < items.count; i++)
        snapshot_entries_free(&((Item *)items.items[i])->entries);
    git_ignore_free(&states->ignore);
    table_free(&states->items);
    table_free(&states->wanted);
    table_free(&states->installs);
    arena_free(&states->scratch);
    arena_free(&states->arena);
    free(states);
}

static void note_exclude_file(const Visit *visit, Str root) {
    note_folder(visit, path_child(&visit->states->scratch, root, S(".git/info")));
}

static void add_root(FileStates *states, Findings *findings, Str path, bool is_left_alone) {
    if (table_get(&states->items, path)) return;
    Item *root = table_add(&states->items, path, sizeof(Item));
    *root = (Item){.root = table_key(root),
                   .old_folder_len = path.len,
                   .is_folder = true,
                   .is_ignored = is_left_alone};
    array_push(&states->arena, &states->roots, root->root);
    Visit visit = {states, findings, .is_quiet = true};
    visit_folder(&visit, root);
    if (!is_left_alone) note_exclude_file(&visit, path);
}

void file_states_add_root(FileStates *states, Findings *findings, Str root) {
    add_root(states, findings, root, false);
}

static bool holds_a_root(const FileStates *states, Str folder) {
    for (size_t i = 0; i < states->roots.count; i++) {
        const Item *root = table_get(&states->items, states->roots.items[i]);
        if (!root->is_ignored && path_is_inside(root->root, folder)) return true;
    }
    return false;
}

static bool is_real_folder(FileStates *states, Str path) {
    return states->host->kind_of(states->host, path) == FILE_FOLDER &&
           str_eq(states->host->real_path(states->host, &states->scratch, path), path);
}

void file_states_want(FileStates *states, Findings *findings, Str folder) {
    if (!path_is_absolute(folder) || table_get(&states->wanted, folder)) return;
    for (Str at = folder; !path_is_root(at); at = path_parent(at)) {
        if (name_is_never_walked(path_name(at))) return;
    }
    Str outermost = S(""); // of those that are not known
    Item *known = NULL;
    for (Str at = folder; !path_is_root(at); at = path_parent(at)) {
        table_add_key(&states->wanted, at);
        if (!known) known = table_get(&states->items, at);
        if (!known) outermost = at;
    }
    if (outermost.len == 0 || (known && !known->is_folder)) return;
    // A linked package can lie outside the workspace.
    if (!known && !holds_a_root(states, folder) && is_real_folder(states, folder))
        add_root(states, findings, folder, true);
    if (known && is_real_folder(states, outermost))
        (void)visit_entry(&(Visit){states, findings, .is_quiet = true}, known, outermost, true);
    arena_reset(&states->scratch);
}

static void check_roots(FileStates *states, Findings *findings) {
    Visit visit = {states, findings, .is_quiet = false};
    git_ignore_free(&states->ignore);
    for (size_t i = 0; i < states->roots.count; i++) {
        visit_folder(&visit, table_get(&states->items, states->roots.items[i]));
        note_exclude_file(&visit, states->roots.items[i]);
    }
}

static void check_path(FileStates *states, Findings *findings, Str path) {
    Item *item = table_get(&states->items, path);
    Item *parent = table_get(&states->items, path_parent(path));
    bool is_folder = is_real_folder(states, path);
    Visit visit = {states, findings, .distrusts_stamps = !is_folder};
    if (item && !item->place)
        visit_folder(&visit, item);
    else if (parent && parent->is_folder &&
             states->host->kind_of(states->host, path) != FILE_ABSENT)
        (void)visit_entry(&visit, parent, path, is_folder);
    else if (item)
        remove_item(&visit, item, true);
}

void file_states_check(FileStates *states, Findings *findings, Str path) {
    if (path.len == 0) {
        check_roots(states, findings);
        return;
    }
    Item *ruled = table_get(&states->items, git_ignore_scope(path));
    if (ruled) git_ignore_free(&states->ignore);
    check_path(states, findings, path);
    if (ruled && ruled->is_folder)
        visit_folder(&(Visit){states, findings, .is_quiet = true}, ruled);
    arena_reset(&states->scratch);
}

void file_states_recheck(FileStates *states, Findings *findings, Str folder) {
    Item *item = table_get(&states->items, folder);
    Visit visit = {states, findings, .is_shallow = true};
    if (item && item->is_folder) visit_folder(&visit, item);
    arena_reset(&states->scratch);
}

bool file_states_misses(const FileStates *states, Str path) {
    const Item *item = table_get(&states->items, path);
    return item && !item->is_folder && !item->is_ignored && item->stamp.size > 0 &&
           file_facts(path).size == 0;
}
