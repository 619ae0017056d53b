#include "impact/shared_files.h"

#include "base/path.h"
#include "base/regex.h"
#include "discover/index.h"
#include "impact/bonds.h"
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

StrList shared_files_of(Disk *disk, Workspace *workspace, Str cache_folder,
                        const Project *project) {
    FileLoading loading = workspace_project_loading(workspace, project);
    bool shares = loading.config->shares_process;
    for (size_t i = 0; i < loading.sets.count; i++)
        shares |= loading.sets.items[i]->loading && loading.sets.items[i]->loading->shares_process;
    StrList shared = {0};
    if (!shares) return shared;
    Arena *arena = disk->arena;
    EntryList files =
        matching_files(disk, loading.sets, disk_find(disk, NULL, project->launch.cwd));
    if (loading.config->hook_mark)
        shared = shared_among(disk, workspace, cache_folder, loading.config->hook_mark, files);
    ImpactQuery query = {disk->host, workspace, .cache_folder = cache_folder};
    for (size_t i = 0; i < files.count; i++)
        array_push(arena, &query.files,
                   arena_copy(arena, (TestFile){files.items[i]->path, .project = project}));
    BondList bonds = impact_bonds(arena, query, &(Map){0});
    for (size_t i = 0; i < bonds.count; i++) {
        const Bond *bond = &bonds.items[i];
        for (size_t j = 0; j < bond->leavers.count; j++)
            array_push(arena, &shared,
                       str_format(arena, "%.*s %.*s %.*s", STR_ARG(bond->leavers.items[j]->path),
                                  STR_ARG(bond->name), STR_ARG(bond->value)));
    }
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
