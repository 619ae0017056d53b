#include "watch/mirror.h"

#include "base/path.h"
#include "base/table.h"
#include "discover/ignore.h"
#include "impact/impact.h"
#include "os/watch.h"
#include "project/choice.h"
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
    WatchStamp stamp;
    uint64_t hash;
    SnapshotEntries entries;
    uint64_t listing; // the latest that held it
    bool is_folder;
    bool is_ignored;
    bool has_hash;
};

struct Mirror {
    const Host *host;
    Arena arena;
    Arena scratch;
    Table items;
    Table wanted;
    StrList roots;
    GitIgnore ignore;
    uint64_t listings;
};

typedef struct {
    Mirror *mirror;
    MirrorFinds *finds;
    bool is_quiet;   // what is new was there before, but was not looked at
    bool is_shallow; // known folders are not entered
    bool distrusts_stamps;
} Visit;

static bool is_fixture(Str root, Str path) {
    return impact_names_fixture(str_skip(path, root.len));
}

static void report(const Visit *visit, const Item *file, ChangeKind kind, double written_ms) {
    MirrorFinds *finds = visit->finds;
    array_push(finds->out, &finds->changes,
               (Change){.path = str_copy(finds->out, table_key(file)),
                        .kind = kind,
                        .written_ms = written_ms,
                        .is_ignored = file->is_ignored,
                        .is_fixture = is_fixture(file->root, table_key(file))});
}

static void remove_item(const Visit *visit, Item *item, bool is_gone) {
    while (item->first_child) remove_item(visit, item->first_child, is_gone);
    if (!item->place) return;
    if (is_gone && !item->is_folder) report(visit, item, CHANGE_DELETED, 0);
    *item->place = item->next;
    if (item->next) item->next->place = item->place;
    snapshot_entries_free(&item->entries);
    table_remove(&visit->mirror->items, item);
}

static Item *add_item(Mirror *mirror, Item *parent, Str path, bool is_folder) {
    Item *item = table_add(&mirror->items, path, sizeof(Item));
    *item = (Item){.next = parent->first_child,
                   .place = &parent->first_child,
                   .root = parent->root,
                   .is_folder = is_folder};
    if (item->next) item->next->place = &item->next;
    parent->first_child = item;
    return item;
}

static bool has_manifest(Mirror *mirror, Str folder) {
    Str path = path_child(&mirror->scratch, folder, S("package.json"));
    return mirror->host->kind_of(mirror->host, path) == FILE_REGULAR;
}

static bool is_ignored(Mirror *mirror, const Item *parent, Str path, bool is_folder) {
    if (parent->is_ignored || git_ignores(&mirror->ignore, parent->root, path, is_folder))
        return true;
    if (!is_folder)
        return name_is_litter(path) && !(name_is_log(path) && is_fixture(parent->root, path));
    return name_is_output_folder(path) && !has_manifest(mirror, path) &&
           (!parent->place || has_manifest(mirror, table_key(parent)));
}

static void take_hash(Mirror *mirror, Item *file) {
    Str path = table_key(file);
    bool may_matter = !file->is_ignored || path_is_source(path) || name_is_env_file(path) ||
                      str_ends_with(path, S(".json"));
    file->has_hash = false;
    if (!may_matter || file->stamp.size > LARGEST_HASHED) return;
    FileResult read = mirror->host->read_file(mirror->host, &mirror->scratch, path);
    file->has_hash = !read.error.code;
    file->hash = str_hash(read.text);
    arena_reset(&mirror->scratch);
}

// Returns whether it still has all that it had. Pictures are not worth reading.
static bool take_entries(Mirror *mirror, Item *file) {
    Str path = table_key(file);
    if (!name_is_snapshot(path) || str_ends_with(path, S(".png"))) return false;
    SnapshotEntries before = file->entries;
    FileResult read = mirror->host->read_file(mirror->host, &mirror->scratch, path);
    file->entries = read.error.code ? (SnapshotEntries){0} : snapshot_entries_of(read.text);
    bool are_kept = snapshot_entries_are_kept(before, file->entries);
    snapshot_entries_free(&before);
    arena_reset(&mirror->scratch);
    return are_kept;
}

static void visit_file(const Visit *visit, Item *file, bool is_new) {
    if (visit->is_quiet && !is_new) return;
    Item before = *file;
    file->stamp = watch_stamp(table_key(file));
    if (visit->is_quiet) {
        (void)take_entries(visit->mirror, file);
        return;
    }
    bool is_touched =
        file->stamp.size != before.stamp.size || file->stamp.written_ms != before.stamp.written_ms;
    // A link that is moved to another folder can have the same stamp.
    is_touched |= visit->distrusts_stamps &&
                  visit->mirror->host->kind_of(visit->mirror->host, table_key(file)) == FILE_FOLDER;
    if (is_touched || !file->has_hash || visit->distrusts_stamps) take_hash(visit->mirror, file);
    // A file that is being emptied has its new size before its new time.
    double written_ms =
        file->stamp.written_ms > before.stamp.written_ms ? file->stamp.written_ms : 0;
    if (!is_new && !(before.has_hash && file->has_hash ? before.hash != file->hash : is_touched))
        return;
    report(visit, file, is_new ? CHANGE_CREATED : CHANGE_EDITED, written_ms);
    array_last(&visit->finds->changes).is_addition = take_entries(visit->mirror, file) || is_new;
}

static void visit_folder(const Visit *visit, Item *folder);

// NULL if it is left out.
static Item *visit_entry(const Visit *visit, Item *parent, Str path, bool is_folder) {
    Mirror *mirror = visit->mirror;
    if (name_is_never_watched(path)) return NULL;
    Item *item = table_get(&mirror->items, path);
    if (item && item->place && item->is_folder != is_folder) {
        remove_item(visit, item, true);
        item = NULL;
    }
    bool is_left_alone = is_ignored(mirror, parent, path, is_folder);
    bool is_root = item && !item->place;
    if (is_folder && is_left_alone && !is_root && !table_get(&mirror->wanted, path)) {
        if (item) remove_item(visit, item, false);
        return NULL;
    }
    bool is_new = !item;
    if (is_new) item = add_item(mirror, parent, path, is_folder);
    if (!is_root) item->is_ignored = is_left_alone;
    if (!item->is_folder)
        visit_file(visit, item, is_new);
    else if (is_new || !visit->is_shallow)
        visit_folder(visit, item);
    return item;
}

static void note_folder(const Visit *visit, Str folder) {
    MirrorFinds *finds = visit->finds;
    array_push(finds->out, &finds->folders, str_copy(finds->out, folder));
}

static void visit_folder(const Visit *visit, Item *folder) {
    Arena arena = {0};
    Str path = table_key(folder);
    note_folder(visit, path);
    uint64_t listing = ++visit->mirror->listings;
    FolderResult found = visit->mirror->host->read_folder(visit->mirror->host, &arena, path);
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
    arena_free(&arena);
}

Mirror *mirror_new(const Host *host) {
    Mirror *mirror = heap_alloc(sizeof(Mirror));
    mirror->host = mirror->ignore.host = host;
    return mirror;
}

void mirror_delete(Mirror *mirror) {
    RecordList items = table_records(&mirror->scratch, &mirror->items);
    for (size_t i = 0; i < items.count; i++)
        snapshot_entries_free(&((Item *)items.items[i])->entries);
    git_ignore_free(&mirror->ignore);
    table_free(&mirror->items);
    table_free(&mirror->wanted);
    arena_free(&mirror->scratch);
    arena_free(&mirror->arena);
    free(mirror);
}

static void note_exclude_file(const Visit *visit, Str root) {
    note_folder(visit, path_child(&visit->mirror->scratch, root, S(".git/info")));
}

static void add_root(Mirror *mirror, MirrorFinds *finds, Str path, bool is_left_alone) {
    if (table_get(&mirror->items, path)) return;
    Item *root = table_add(&mirror->items, path, sizeof(Item));
    *root = (Item){.root = table_key(root), .is_folder = true, .is_ignored = is_left_alone};
    array_push(&mirror->arena, &mirror->roots, root->root);
    Visit visit = {mirror, finds, .is_quiet = true};
    visit_folder(&visit, root);
    if (!is_left_alone) note_exclude_file(&visit, path);
}

void mirror_add_root(Mirror *mirror, MirrorFinds *finds, Str root) {
    add_root(mirror, finds, root, false);
}

static bool holds_a_root(const Mirror *mirror, Str folder) {
    for (size_t i = 0; i < mirror->roots.count; i++) {
        const Item *root = table_get(&mirror->items, mirror->roots.items[i]);
        if (!root->is_ignored && path_is_inside(root->root, folder)) return true;
    }
    return false;
}

static bool is_real_folder(Mirror *mirror, Str path) {
    return mirror->host->kind_of(mirror->host, path) == FILE_FOLDER &&
           str_eq(mirror->host->real_path(mirror->host, &mirror->scratch, path), path);
}

void mirror_want(Mirror *mirror, MirrorFinds *finds, Str folder) {
    if (!path_is_absolute(folder) || table_get(&mirror->wanted, folder)) return;
    for (Str at = folder; !path_is_root(at); at = path_parent(at)) {
        if (name_is_never_watched(at)) return;
    }
    Str outermost = S(""); // of those that are not known
    Item *known = NULL;
    for (Str at = folder; !path_is_root(at); at = path_parent(at)) {
        table_add_key(&mirror->wanted, at);
        if (!known) known = table_get(&mirror->items, at);
        if (!known) outermost = at;
    }
    if (outermost.len == 0 || (known && !known->is_folder)) return;
    // A linked package can lie outside the workspace.
    if (!known && !holds_a_root(mirror, folder) && is_real_folder(mirror, folder))
        add_root(mirror, finds, folder, true);
    if (known && is_real_folder(mirror, outermost))
        (void)visit_entry(&(Visit){mirror, finds, .is_quiet = true}, known, outermost, true);
    arena_reset(&mirror->scratch);
}

static void check_roots(Mirror *mirror, MirrorFinds *finds) {
    Visit visit = {mirror, finds, .is_quiet = false};
    git_ignore_free(&mirror->ignore);
    for (size_t i = 0; i < mirror->roots.count; i++) {
        visit_folder(&visit, table_get(&mirror->items, mirror->roots.items[i]));
        note_exclude_file(&visit, mirror->roots.items[i]);
    }
}

static void check_path(Mirror *mirror, MirrorFinds *finds, Str path) {
    Item *item = table_get(&mirror->items, path);
    Item *parent = table_get(&mirror->items, path_parent(path));
    bool is_folder = is_real_folder(mirror, path);
    Visit visit = {mirror, finds, .distrusts_stamps = !is_folder};
    if (item && !item->place)
        visit_folder(&visit, item);
    else if (parent && parent->is_folder &&
             mirror->host->kind_of(mirror->host, path) != FILE_ABSENT)
        (void)visit_entry(&visit, parent, path, is_folder);
    else if (item)
        remove_item(&visit, item, true);
}

void mirror_check(Mirror *mirror, MirrorFinds *finds, Str path) {
    if (path.len == 0) {
        check_roots(mirror, finds);
        return;
    }
    Item *ruled = table_get(&mirror->items, git_ignore_scope(path));
    if (ruled) git_ignore_free(&mirror->ignore);
    check_path(mirror, finds, path);
    if (ruled && ruled->is_folder) visit_folder(&(Visit){mirror, finds, .is_quiet = true}, ruled);
    arena_reset(&mirror->scratch);
}

void mirror_recheck(Mirror *mirror, MirrorFinds *finds, Str folder) {
    Item *item = table_get(&mirror->items, folder);
    if (item && item->is_folder) visit_folder(&(Visit){mirror, finds, .is_shallow = true}, item);
    arena_reset(&mirror->scratch);
}

bool mirror_misses(const Mirror *mirror, Str path) {
    const Item *item = table_get(&mirror->items, path);
    return item && !item->is_folder && !item->is_ignored && item->stamp.size > 0 &&
           watch_stamp(path).size == 0;
}
