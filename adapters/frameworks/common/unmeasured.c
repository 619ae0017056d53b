#include "frameworks/common/unmeasured.h"

#include "base/embedded.h"
#include "base/path.h"

RunnerRequest unmeasured_reporters(Arena *out, const RunnerRequest *request, const char *folder,
                                   RunnerCommand *made) {
    Reporting *reporting = arena_new(out, Reporting);
    *reporting = *request->reporting;
    // Both leave out node_modules, and the dot hides the copy from a glob of files to include.
    reporting->reporters = path_child(out, reporting->folder, S("node_modules/.jtr"));
    for (size_t i = 0; i < embedded_file_count; i++) {
        const EmbeddedFile *file = &embedded_files[i];
        Str name = str_from(file->path);
        if (!str_is(str_cut(&name, '/'), "reporters")) continue;
        if (!str_is_any(path_parent(name), (const char *const[]){folder, "record", "shared", NULL}))
            continue;
        array_push(out, &made->files,
                   (GeneratedFile){path_child(out, reporting->reporters, name),
                                   (Str){file->text, file->len}});
    }
    RunnerRequest amended = *request;
    amended.reporting = reporting;
    return amended;
}
