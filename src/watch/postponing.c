#include "watch/postponing.h"

#include "base/path.h"
#include "framework/runner.h"
#include "project/workspace.h"

static bool is_end_to_end(const TestFile *file) {
    const Runner *runner = file->project->framework->runner;
    return runner && runner->is_end_to_end;
}

static bool has_other_tests(TestFileList files, Str target) {
    for (size_t i = 0; i < files.count; i++) {
        if (!is_end_to_end(files.items[i]) && path_is_inside(files.items[i]->path, target))
            return true;
    }
    return false;
}

Map postponing_find(Arena *out, TestFileList files, StrList targets) {
    Map postponed = {0};
    StrList naming = {0};
    bool has_looked = false;
    for (size_t i = 0; i < files.count; i++) {
        if (!is_end_to_end(files.items[i])) continue;
        for (size_t j = 0; !has_looked && j < targets.count; j++) {
            if (!has_other_tests(files, targets.items[j]))
                array_push(out, &naming, targets.items[j]);
        }
        has_looked = true;
        if (!path_is_inside_any(files.items[i]->path, naming))
            map_add_key(out, &postponed, files.items[i]->path);
    }
    return postponed;
}
