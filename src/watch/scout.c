#include "watch/scout.h"

#include "base/path.h"
#include "discover/index.h"
#include "front/lessons.h"
#include "os/recorder.h"
#include "project/choice.h"
#include "watch/names.h"

#include <stdlib.h>

// What one scan found.
typedef struct {
    Arena arena;
    TestFileList files; // without their tests
    Map by_path;
} Roll;

struct Scout {
    Arena arena;
    const System *system;
    WatchArea area;
    Recorder *configs; // what the workspace has read
    ImpactMemory memory;
    Workspace *workspace;
    Roll roll;
    bool has_scanned;
};

static void close_workspace(Scout *scout) {
    workspace_delete(scout->workspace);
    recorder_delete(scout->configs);
}

static void open_workspace(Scout *scout) {
    close_workspace(scout);
    scout->configs = recorder_new(scout->system->host);
    scout->workspace = workspace_new(recorder_host(scout->configs), scout->area.folder);
    workspace_override(scout->workspace, scout->area.folder, scout->area.settings);
}

Scout *scout_new(const System *system, WatchArea area) {
    Scout *scout = heap_alloc(sizeof(Scout));
    Arena *arena = &scout->arena;
    scout->system = system;
    scout->area.folder = str_copy(arena, area.folder);
    scout->area.settings = str_copy(arena, area.settings);
    strlist_add_copies(arena, &scout->area.paths, area.paths);
    return scout;
}

void scout_delete(Scout *scout) {
    close_workspace(scout);
    impact_memory_free(&scout->memory);
    arena_free(&scout->roll.arena);
    arena_free(&scout->arena);
    free(scout);
}

Str scout_root(Scout *scout) {
    if (!scout->workspace) open_workspace(scout);
    return workspace_root(scout->workspace);
}

static Impact ask_impact(Scout *scout, Arena *out, StrList changed) {
    ImpactQuery query = {.host = scout->system->host,
                         .memory = &scout->memory,
                         .workspace = scout->workspace,
                         .files = scout->roll.files,
                         .changed = changed};
    lessons_add(out, &query, scout->system);
    return impact_of(out, query);
}

// Any decision follows all imports.
static void read_imports(Scout *scout) {
    Arena scratch = {0};
    Str nobodys = path_child(&scratch, scout_root(scout), S("imported by nothing.js"));
    (void)ask_impact(scout, &scratch, (StrList){&nobodys, 1, 1});
    arena_free(&scratch);
}

static void scan(Scout *scout, Arena *out, StrList *gone) {
    open_workspace(scout);
    Index *index = index_new(scout->system->host, scout->workspace, PARSE_ON_DEMAND);
    index_use_cache(index, scout->system->cache_folder);
    TestFileList found = index_scan(index, scout->area.paths).files;
    Roll roll = {0};
    for (size_t i = 0; i < found.count; i++) {
        TestFile *file = arena_new(&roll.arena, TestFile);
        file->path = str_copy(&roll.arena, found.items[i]->path);
        file->project = found.items[i]->project;
        array_push(&roll.arena, &roll.files, file);
        map_put(&roll.arena, &roll.by_path, file->path, file);
    }
    index_delete(index);
    for (size_t i = 0; i < scout->roll.files.count; i++) {
        Str path = scout->roll.files.items[i]->path;
        if (!map_get(&roll.by_path, path)) array_push(out, gone, str_copy(out, path));
    }
    arena_free(&scout->roll.arena);
    scout->roll = roll;
}

static bool calls_for_scan(Scout *scout, const Change *change) {
    Str path = change->path;
    if (recorder_was_asked(scout->configs, path)) return true;
    if (map_get(&scout->roll.by_path, path)) return change->kind != CHANGE_EDITED;
    if (change->is_ignored) return false;
    if (change->kind != CHANGE_EDITED && name_is_setting(path)) return true;
    return change->kind != CHANGE_DELETED && path_is_inside_any(path, scout->area.paths) &&
           workspace_is_candidate(scout->workspace, path);
}

static void mark_inputs(Scout *scout, ChangeList changes) {
    for (size_t i = 0; i < changes.count; i++) {
        Change *change = &changes.items[i];
        change->is_input |= map_get(&scout->roll.by_path, change->path) ||
                            recorder_was_asked(scout->configs, change->path) ||
                            table_get(&scout->memory.loaded, change->path);
    }
}

// It will count only if something imports it, and that import led nowhere until now.
static bool may_be_awaited(const Change *change) {
    bool is_module = path_is_source(change->path) || str_ends_with(change->path, S(".json"));
    return change->kind == CHANGE_CREATED && !change->is_input && is_module &&
           (change->run || change->is_ignored);
}

void scout_take_in(Scout *scout, Arena *out, ChangeList changes, StrList *gone) {
    bool needs_scan = !scout->has_scanned;
    bool needs_imports = !scout->has_scanned;
    mark_inputs(scout, changes);
    for (size_t i = 0; i < changes.count; i++) {
        impact_memory_forget(&scout->memory, changes.items[i].path);
        needs_scan = needs_scan || calls_for_scan(scout, &changes.items[i]);
        needs_imports |= may_be_awaited(&changes.items[i]);
    }
    if (needs_scan) scan(scout, out, gone);
    if (needs_imports) read_imports(scout);
    scout->has_scanned = true;
    mark_inputs(scout, changes);
}

void scout_pick(Scout *scout, Arena *out, StrList changed, bool picks_all, DueList *due) {
    Impact impact = ask_impact(scout, out, changed);
    for (size_t i = 0; !picks_all && i < impact.affected.count; i++) {
        const Affected *affected = &impact.affected.items[i];
        array_push(out, due, (DueFile){str_copy(out, affected->file->path), affected->reason});
    }
    if (!picks_all) return;
    Str name = path_relative(out, scout_root(scout), changed.items[0]);
    Str reason = str_format(out, "%.*s changed, and every save runs all", STR_ARG(name));
    for (size_t i = 0; i < scout->roll.files.count; i++)
        array_push(out, due, (DueFile){str_copy(out, scout->roll.files.items[i]->path), reason});
}

StrList scout_take_folders(Scout *scout, Arena *out) {
    StrList folders = table_keys(out, &scout->memory.new_folders);
    table_free(&scout->memory.new_folders);
    return folders;
}
