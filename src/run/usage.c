#include "run/usage.h"

#include "base/path.h"

#include <stdlib.h>

static const struct {
    const char *key;
    bool is_path;
} LISTS[USE_KIND_COUNT] = {
    [USE_MODULE] = {"modules", true},
    [USE_SPECIFIER] = {"specifiers", false},
    [USE_READ] = {"read", true},
    [USE_PROBED] = {"probed", true},
    [USE_LISTED] = {"listed", true},
    [USE_WRITTEN] = {"written", true},
    [USE_CREATED] = {"created", true},
    [USE_ABSENT] = {"absent", true},
    [USE_OLDER] = {"older", true},
    [USE_TYPED] = {"typed", true},
    [USE_GLOB] = {"globs", true},
    [USE_VARIABLE] = {"variables", false},
    [USE_PREFIX] = {"variablePrefixes", false},
};

// Most files name the same paths, so each is copied and normalized only once.
static Str kept_text(ProcessUsage *usage, Str text, bool is_path) {
    is_path &= path_is_absolute(text);
    Str *kept = map_add(&usage->arena, &usage->texts, text, sizeof(Str));
    if (!kept->ptr) {
        Str copy = str_copy(&usage->arena, text);
        *kept = is_path ? path_normalize(&usage->arena, copy) : copy;
    }
    return *kept;
}

static FileUsage *file_of(ProcessUsage *usage, Str path) {
    FileUsage *file = map_add(&usage->arena, &usage->by_path, path, sizeof(FileUsage));
    if (file->path.len) return file;
    file->path = kept_text(usage, path, true);
    array_push(&usage->arena, &usage->files, file);
    return file;
}

static void take_result(ProcessUsage *usage, FileUsage *file, const Event *event) {
    file->has_failure |= event->status == STATUS_FAILED || event->is_flaky;
    file->has_error |= event->status == STATUS_ERRORED;
    array_push(&usage->arena, &file->outcomes,
               (TestOutcome){str_copy(&usage->arena, event->id),
                             kept_text(usage, event->project, false), event->status, event->line,
                             event->duration_ms});
}

static void on_event(void *context, const Event *event) {
    ProcessUsage *usage = context;
    bool is_of_file =
        event->path.len && (event->kind == EVENT_RESULT || event->kind == EVENT_ERROR ||
                            event->kind == EVENT_FILE_END);
    if (is_of_file) {
        FileUsage *file = file_of(usage, event->path);
        if (event->kind == EVENT_RESULT) take_result(usage, file, event);
        file->has_error |= event->kind == EVENT_ERROR;
        file->end_count += event->kind == EVENT_FILE_END;
        usage->has_failure |= file->has_failure || file->has_error;
    }
    usage->has_error |= event->kind == EVENT_ERROR && !is_of_file;
    if (event->kind == EVENT_FOUND) {
        usage->has_searched = true;
        strlist_add_copies(&usage->arena, &usage->found, event->paths);
    }
    tally_emit(usage->outer, *event);
}

ProcessUsage *usage_new(Tally *outer, const Project *project) {
    ProcessUsage *usage = heap_alloc(sizeof(ProcessUsage));
    *usage = (ProcessUsage){
        .keepers = 1, .tally.sink = {usage, on_event}, .outer = outer, .project = project};
    return usage;
}

static void add_names(ProcessUsage *usage, StrList *names, const Json *list, bool are_paths) {
    for (size_t i = 0; list && i < list->count; i++) {
        Str name = json_string(&list->items[i]);
        if (!are_paths || path_is_absolute(name))
            array_push(&usage->arena, names, kept_text(usage, name, are_paths));
    }
}

void usage_add_frame(ProcessUsage *usage, Str path, const Json *frame) {
    Str part = json_string(json_get(frame, "part"));
    Usage *owner = &usage->shared;
    if (part.len)
        owner = map_add(&usage->arena, &usage->parts, part, sizeof(Usage));
    else if (path.len)
        owner = &file_of(usage, path)->usage;
    for (size_t i = 0; i < USE_KIND_COUNT; i++)
        add_names(usage, &owner->names[i], json_get(frame, LISTS[i].key), LISTS[i].is_path);
    add_names(usage, &owner->awaited, json_get(frame, "awaits"), false);
    owner->lists_variables |= json_is_true(json_get(frame, "variableNames"));
    if (!owner->gap.len)
        owner->gap = kept_text(usage, json_string(json_get(frame, "incomplete")), false);
    if (!usage->runtime.len && !part.len)
        usage->runtime = kept_text(usage, json_string(json_get(frame, "runtime")), true);
    if (!json_is_true(json_get(frame, "last"))) return;
    Str project = kept_text(usage, json_string(json_get(frame, "project")), false);
    if (!strlist_contains(owner->finished, project))
        array_push(&usage->arena, &owner->finished, project);
}

void usage_close(ProcessUsage *usage, const Selection *selection, const Invocation *invocation,
                 bool is_cancelled) {
    usage->was_cancelled = is_cancelled;
    usage->has_searched = usage->has_searched && !invocation->is_untested &&
                          usage->project->framework->runner->finding == FINDS_AND_ASKS &&
                          file_search_covers(selection->search, usage->project->launch.cwd);
    array_append(&usage->arena, &usage->selections, invocation->files);
    tally_emit(usage->outer, (Event){.kind = EVENT_USAGE, .usage = usage});
    usage_release(usage);
}

UsageList usage_with_parts(Arena *out, const ProcessUsage *usage, const Usage *owner) {
    static const Usage silent = {0};
    UsageList all = {0};
    Map seen = {0};
    array_push(out, &all, owner);
    for (size_t i = 0; i < all.count; i++) {
        StrList awaited = all.items[i]->awaited;
        for (size_t j = 0; j < awaited.count; j++) {
            const Usage *part = map_get(&usage->parts, awaited.items[j]);
            if (map_add_key(out, &seen, awaited.items[j]))
                array_push(out, &all, part ? part : &silent);
        }
    }
    return all;
}

Str usage_gap(const ProcessUsage *usage, const FileUsage *file) {
    if (usage->was_cancelled) return S("was cancelled");
    if (file && (file->has_error || file->end_count == 0)) return S("did not run to its end");
    const Usage *owner = file ? &file->usage : &usage->shared;
    if (owner->finished.count < (file ? file->end_count : 1) && !owner->gap.len)
        return S("did not report its inputs");
    ScopedArena scratch = {0};
    UsageList all = usage_with_parts(&scratch, usage, owner);
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i]->gap.len) return all.items[i]->gap;
        if (all.items[i]->finished.count == 0)
            return S("started a process or a thread that did not report its inputs");
    }
    return S("");
}

void usage_keep(ProcessUsage *usage) {
    usage->keepers++;
}

void usage_release(ProcessUsage *usage) {
    if (--usage->keepers > 0) return;
    arena_free(&usage->arena);
    free(usage);
}
