// Where one process loads all the files that a config matches, some of them set up the others.
#include "base/path.h"
#include "base/regex.h"
#include "impact/decision.h"
#include "os/text.h"

typedef struct {
    const Regex *tests;
    const Regex *hooks;
} Marks;

static bool sets_up_others(const Decision *decision, Marks marks, const Entry *file) {
    // Nothing says what it held.
    if (!entry_is_file(file)) return file->change && file->change->purpose == PURPOSE_CODE;
    Arena scratch = {0};
    Str text = host_read_text(decision->disk.host, &scratch, file->path).text;
    bool answer = regex_test(marks.hooks, text) != REGEX_NO_MATCH ||
                  regex_test(marks.tests, text) != REGEX_MATCH;
    arena_free(&scratch);
    return answer;
}

void shared_files_link(Decision *decision, const LoadContext *context, FileSetList sets,
                       Entry *cwd) {
    const Loading *loading = &context->loading;
    if (!loading->test_mark || !entry_is_folder(cwd)) return;
    Marks marks = {regex_compile(decision->arena, str_from(loading->test_mark), S("m")).regex,
                   regex_compile(decision->arena, str_from(loading->hook_mark), S("m")).regex};
    EntryList files = {0};
    disk_add_files(&decision->disk, cwd, &files);
    for (size_t i = 0; i < files.count; i++) {
        Entry *file = files.items[i];
        if (extension_is_script(path_extension(file->name)) &&
            file_sets_fit(sets, file->path).kind == FIT_MATCH &&
            sets_up_others(decision, marks, file))
            graph_add_preload(&decision->graph, context->setup, file);
    }
}
