#include "coverage/callers.h"

WholeReason callers_mark(const PackedCalls *calls, const SourceFunctions *source,
                         const Reach *reach, bool *is_caller) {
    if (calls->overlaps) return WHOLE_OVERLAP;
    for (size_t i = 0; i < calls->callers.count; i++)
        is_caller[i] |= calls->callers.items[i].is_unmeasured;
    for (size_t i = 0; i < reach->callers.count; i++) is_caller[reach->callers.items[i]] = true;
    if (!reach->has_run) return source->hides_code ? WHOLE_IGNORED : WHOLE_NO;
    return reach->ran_outside || reach->callers.count == 0 ? WHOLE_OUTSIDE : WHOLE_NO;
}

const TracedSource *trace_source(const Trace *trace, Str path) {
    return array_search(trace->sources, &path, str_compare_keys);
}

static bool is_current(PresentVersions versions, Str path, TextVersion measured) {
    return measured != VERSION_UNKNOWN && versions.of(versions.context, path) == measured;
}

static bool are_current(TracedSourceList sources, PresentVersions versions, Str except) {
    for (size_t i = 0; i < sources.count; i++) {
        TracedSource source = sources.items[i];
        if (!str_eq(source.path, except) && !is_current(versions, source.path, source.version))
            return false;
    }
    return true;
}

bool trace_is_current(const Trace *trace, PresentVersions versions, Str except) {
    return is_current(versions, trace->test_path, trace->test_version) &&
           are_current(trace->sources, versions, except) &&
           are_current(trace->helpers, versions, except);
}
