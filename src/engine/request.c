#include "engine/request.h"

#include "base/path.h"

static StrList copy_strings(Arena *out, StrList list) {
    StrList copy = {0};
    strlist_add_copies(out, &copy, list);
    return copy;
}

static PickList copy_picks(Arena *out, PickList picks) {
    PickList copy = {0};
    for (size_t i = 0; i < picks.count; i++) {
        Pick pick = picks.items[i];
        array_push(out, &copy,
                   (Pick){str_copy(out, pick.path), pick.line, str_copy(out, pick.id),
                          str_copy(out, pick.label), pick.is_matched});
    }
    return copy;
}

RunRequest request_copy(Arena *out, const RunRequest *request) {
    RunRequest copy = *request;
    memset(&copy.scopes, 0, sizeof(copy.scopes));
    for (size_t i = 0; i < request->scopes.count; i++) {
        Scope scope = request->scopes.items[i];
        array_push(out, &copy.scopes,
                   (Scope){str_copy(out, scope.folder), str_copy(out, scope.settings),
                           copy_picks(out, scope.picks), copy_picks(out, scope.excluded),
                           copy_strings(out, scope.excluded_globs),
                           path_parts_copy(out, scope.parts)});
    }
    copy.options.bail = request->control.retries ? 0 : request->control.bail;
    copy.options.may_retry = request->control.retries > 0;
    copy.reuses_passes &= request->control.repeats < 2;
    copy.errors = errors_copy(out, request->errors);
    copy.name_pattern = str_copy(out, request->name_pattern);
    copy.changed_since = str_copy(out, request->changed_since);
    copy.related = copy_picks(out, request->related);
    copy.timings_paths = copy_strings(out, request->timings_paths);
    copy.options.extra_args = copy_strings(out, request->options.extra_args);
    return copy;
}

size_t request_scope_of(const RunRequest *request, Str path) {
    size_t best = 0;
    size_t longest = 0;
    for (size_t i = 0; i < request->scopes.count; i++) {
        Str folder = request->scopes.items[i].folder;
        if (folder.len <= longest || !path_is_inside(path, folder)) continue;
        best = i;
        longest = folder.len;
    }
    return best;
}

ErrorList errors_copy(Arena *out, ErrorList errors) {
    ErrorList copy = {0};
    for (size_t i = 0; i < errors.count; i++) {
        Error error = errors.items[i];
        error.message = str_copy(out, error.message);
        error.where.path = str_copy(out, error.where.path);
        array_push(out, &copy, error);
    }
    return copy;
}
