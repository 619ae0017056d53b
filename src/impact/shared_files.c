#include "impact/shared_files.h"

#include "base/path.h"
#include "base/regex.h"
#include "discover/index.h"
#include "impact/decision.h"
#include "os/text.h"
#include "project/loadings.h"
#include "syntax/scanner.h"

static bool declares_tests(const TestFile *file) {
    for (size_t i = 0; file && i < file->tests.count; i++)
        if (!file->tests.items[i]->is_conditional) return true;
    return false;
}

static bool has_root_hooks(const Host *host, const Regex *mark, Str path) {
    ScopedArena scratch = {0};
    // Few lines start at the margin, and a search of the whole text would be slow.
    for (Str rest = host_read_text(host, &scratch, path).text; rest.len;) {
        Str line = str_cut(&rest, '\n');
        if (is_word_byte(text_at(line, 0)) && regex_test(mark, line) == REGEX_MATCH) return true;
    }
    return false;
}

// Deleted files are among them.
static EntryList matching_files(Disk *disk, FileSetList sets, Entry *cwd) {
    EntryList all = {0};
    EntryList matching = {0};
    if (entry_is_folder(cwd)) disk_add_files(disk, cwd, &all);
    for (size_t i = 0; i < all.count; i++) {
        Entry *file = all.items[i];
        if (file && extension_is_script(path_extension(file->name)) &&
            file_sets_fit(sets, file->path).kind == FIT_MATCH)
            array_push(disk->arena, &matching, file);
    }
    return matching;
}

static StrList shared_among(Disk *disk, Workspace *workspace, Str cache_folder,
                            const char *hook_mark, EntryList files) {
    Arena *arena = disk->arena;
    StrList paths = {0};
    for (size_t i = 0; i < files.count; i++) {
        if (entry_is_file(files.items[i])) array_push(arena, &paths, files.items[i]->path);
    }
    Index *index = index_new(disk->host, workspace, PARSE_ON_DEMAND);
    index_use_cache(index, cache_folder);
    index_skip_observations(index);
    TestFileList found = index_scan(index, paths).files;
    Map tests = {0};
    for (size_t i = 0; i < found.count; i++)
        map_put(arena, &tests, found.items[i]->path, (void *)found.items[i]);
    const Regex *mark = regex_compile(arena, str_from(hook_mark), S("m")).regex;
    StrList shared = {0};
    for (size_t i = 0; i < paths.count; i++) {
        Str path = paths.items[i];
        if (!declares_tests(map_get(&tests, path)) || has_root_hooks(disk->host, mark, path))
            array_push(arena, &shared, path);
    }
    index_delete(index);
    return shared;
}

SharedFiles shared_files_of(Arena *out, const Host *host, Workspace *workspace, Str cache_folder,
                            const Project *project) {
    SharedFiles shared = {0};
    if (!workspace_shares_process(workspace, project)) return shared;
    FileLoading loading = workspace_project_loading(workspace, project);
    ScopedArena scratch = {0};
    Disk *disk = &(Disk){.arena = &scratch, .host = host, .root = workspace_root(workspace)};
    EntryList files =
        matching_files(disk, loading.sets, disk_find(disk, NULL, project->launch.cwd));
    if (loading.config->hook_mark)
        strlist_add_copies(
            out, &shared.set_ups,
            shared_among(disk, workspace, cache_folder, loading.config->hook_mark, files));
    ImpactQuery query = {host, workspace, .cache_folder = cache_folder};
    for (size_t i = 0; i < files.count; i++) {
        if (strlist_contains(shared.set_ups, files.items[i]->path)) continue;
        array_push(
            out, &query.files,
            arena_copy(out, (TestFile){str_copy(out, files.items[i]->path), .project = project}));
    }
    shared.bonds = impact_bonds(out, query, &(Map){0});
    return shared;
}

void shared_files_link(Decision *decision, Vertex *setup, const Loading *loading, FileSetList sets,
                       Entry *cwd) {
    if (!loading->hook_mark) return;
    Disk *disk = &decision->disk;
    EntryList files = matching_files(disk, sets, cwd);
    for (size_t i = 0; i < files.count; i++) {
        Entry *file = files.items[i];
        // The text of a deleted file is unknown.
        if (!entry_is_file(file) && file->change && file->change->purpose == PURPOSE_CODE)
            graph_link(&decision->graph, setup, VERTEX_MODULE, file);
    }
    StrList shared = shared_among(disk, decision->query.workspace, decision->query.cache_folder,
                                  loading->hook_mark, files);
    for (size_t i = 0; i < shared.count; i++)
        graph_link(&decision->graph, setup, VERTEX_MODULE, disk_find(disk, NULL, shared.items[i]));
}
