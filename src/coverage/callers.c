#include "coverage/callers.h"

#include "coverage/state.h"

WholeReason callers_mark(const PackedCalls *calls, const Reach *reach, bool *is_caller) {
    if (calls->overlaps) return WHOLE_OVERLAP;
    for (size_t i = 0; i < calls->callers.count; i++)
        is_caller[i] |= calls->callers.items[i].is_unmeasured;
    for (size_t i = 0; i < reach->callers.count; i++) is_caller[reach->callers.items[i]] = true;
    if (!reach->has_run) return reach->is_measured ? WHOLE_NO : WHOLE_IGNORED;
    return reach->ran_outside || reach->callers.count == 0 ? WHOLE_OUTSIDE : WHOLE_NO;
}

const TracedSource *trace_source(const Trace *trace, Str path) {
    return array_search(trace->sources, &path, str_compare_keys);
}

TextVersion input_version(const Host *host, Str path) {
    if (host->kind_of(host, path) != FILE_FOLDER) return present_version(host, path);
    ScopedArena scratch = {0};
    FolderResult folder = host->read_folder(host, &scratch, path);
    TextVersion sum = 1;
    for (size_t i = 0; i < folder.entries.count; i++) sum += str_hash(folder.entries.items[i].name);
    return sum;
}

static bool are_current(TracedSourceList files, PresentVersions versions, Str except) {
    for (size_t i = 0; i < files.count; i++) {
        TracedSource file = files.items[i];
        if (!str_eq(file.path, except) && versions.of(versions.context, file.path) != file.version)
            return false;
    }
    return true;
}

bool trace_is_current(const Trace *trace, PresentVersions versions, Str except) {
    return versions.of(versions.context, trace->test_path) == trace->test_version &&
           are_current(trace->sources, versions, except) &&
           are_current(trace->helpers, versions, except);
}
