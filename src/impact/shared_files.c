// Where one process loads all the files that a config matches, some of them set up the others.
#include "base/path.h"
#include "discover/index.h"
#include "impact/decision.h"
#include "os/text.h"

static bool declares_tests(const TestFile *file) {
    for (size_t i = 0; file && i < file->tests.count; i++)
        if (!file->tests.items[i]->is_conditional) return true;
    return false;
}

static bool has_root_hooks(const Host *host, Layer *layer, const char *mark, Str path) {
    ScopedArena scratch = {0};
    return resolver_text_matches(&layer->resolver, mark, host_read_text(host, &scratch, path).text);
}

void shared_files_link(Decision *decision, Vertex *setup, const Loading *loading, FileSetList sets,
                       Entry *cwd) {
    if (!loading->hook_mark || !entry_is_folder(cwd)) return;
    Arena *arena = decision->arena;
    EntryList files = {0};
    disk_add_files(&decision->disk, cwd, &files);
    StrList paths = {0};
    for (size_t i = 0; i < files.count; i++) {
        Entry *file = files.items[i];
        if (!extension_is_script(path_extension(file->name)) ||
            file_sets_fit(sets, file->path).kind != FIT_MATCH)
            continue;
        if (entry_is_file(file))
            array_push(arena, &paths, file->path);
        else if (file->change && file->change->purpose == PURPOSE_CODE) // its text is unknown
            graph_link(&decision->graph, setup, VERTEX_MODULE, file);
    }
    Index *index = index_new(decision->disk.host, decision->query.workspace, PARSE_ON_DEMAND);
    TestFileList found = index_scan(index, paths).files;
    Map tests = {0};
    for (size_t i = 0; i < found.count; i++)
        map_put(arena, &tests, found.items[i]->path, (void *)found.items[i]);
    for (size_t i = 0; i < paths.count; i++) {
        Str path = paths.items[i];
        if (!declares_tests(map_get(&tests, path)) ||
            has_root_hooks(decision->disk.host, setup->layer, loading->hook_mark, path))
            graph_link(&decision->graph, setup, VERTEX_MODULE,
                       disk_find(&decision->disk, NULL, path));
    }
    index_delete(index);
}
