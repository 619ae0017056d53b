#include "discover/reading.h"

#include "base/path.h"
#include "discover/file.h"
#include "discover/imports.h"
#include "discover/inputs.h"
#include "discover/observed_tree.h"
#include "framework/syntax_reader.h"

#include <stdlib.h>

void path_set_add(Arena *arena, PathSet *set, Str path) {
    array_push(arena, set, (uint32_t)str_hash(path));
}

static int compare_hashes(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

void path_set_sort(PathSet *set) {
    if (set->count == 0) return;
    qsort(set->items, set->count, sizeof(uint32_t), compare_hashes);
    size_t last = 0;
    for (size_t i = 1; i < set->count; i++) {
        if (set->items[i] != set->items[last]) set->items[++last] = set->items[i];
    }
    set->count = last + 1;
}

bool path_sets_meet(PathSet a, PathSet b) {
    PathSet few = a.count < b.count ? a : b;
    PathSet many = a.count < b.count ? b : a;
    for (size_t i = 0; i < few.count; i++) {
        if (bsearch(&few.items[i], many.items, many.count, sizeof(uint32_t), compare_hashes))
            return true;
    }
    return false;
}

static void add_folders_above(Arena *arena, PathSet *set, Str path) {
    for (path = path_parent(path); !path_is_root(path); path = path_parent(path))
        path_set_add(arena, set, path);
}

static void ask_to_watch(FileReader *reader, Str folder) {
    if (str_contains(folder, S("/node_modules")) || strlist_contains(reader->folders, folder))
        return;
    if (path_is_inside(folder, workspace_root(reader->workspace)) &&
        sources_kind_of(reader->sources, folder) == FILE_FOLDER)
        array_push(reader->out, &reader->folders, str_copy(reader->out, folder));
}

// The set is on the heap, so that a file that is not a test needs no arena.
static PathSet collect_inputs(FileReader *reader, Str path, StrList dependencies) {
    PathSet set = {0};
    add_folders_above(reader->scratch, &set, path);
    Str folder = path_parent(path);
    for (size_t i = 0; i < dependencies.count; i++) {
        Str input = dependencies.items[i];
        if (!str_eq(input, path)) path_set_add(reader->scratch, &set, input);
        if (str_eq(path_parent(input), folder)) continue;
        folder = path_parent(input);
        add_folders_above(reader->scratch, &set, input);
        ask_to_watch(reader, folder);
    }
    path_set_sort(&set);
    uint32_t *kept = heap_alloc(set.count * sizeof(uint32_t));
    if (set.count > 0) memcpy(kept, set.items, set.count * sizeof(uint32_t));
    return (PathSet){kept, set.count, set.count};
}

static void add_problems(StrBuf *text, ErrorList problems) {
    for (size_t i = 0; i < problems.count; i++) {
        Error problem = problems.items[i];
        strbuf_format(text, "\n%.*s:%u:%u %d %.*s", STR_ARG(problem.where.path), problem.where.line,
                      problem.where.column, problem.code, STR_ARG(problem.message));
    }
}

uint64_t assignment_digest(Arena *scratch, const Workspace *workspace, Assignment assignment) {
    const Project *project = assignment.project;
    if (!project) return 0;
    StrBuf text = {.arena = scratch};
    Version version = assignment.version;
    strbuf_format(&text, "%s %d.%d.%d %d %d\n%.*s\n%s\n%s", project->framework->name, version.major,
                  version.minor, version.patch, assignment.may_be_helper,
                  project->exports_are_tests, STR_ARG(workspace_root(workspace)),
                  str_to_c(scratch, str_join(scratch, assignment.test_names, S(" "))),
                  str_to_c(scratch, str_join(scratch, assignment.suite_names, S(" "))));
    strbuf_format(&text, "\n%zu %.*s", assignment.title_value_width, STR_ARG(project->launch.cwd));
    strbuf_format(&text, "\n%d %d %d", assignment.is_predicted, assignment.was_found,
                  assignment.is_source_file);
    if (project->launch.script) strbuf_add(&text, project->launch.script->name);
    add_problems(&text, assignment.problems);
    add_problems(&text, project->problems);
    uint64_t reader = assignment.syntax_reader ? assignment.syntax_reader->digest : 0;
    return hash_combine(str_hash(strbuf_str(&text)), reader);
}

static uint64_t observed_digest(const FileReader *reader, Str path) {
    const Observation *seen = map_get(&reader->observations->tests, path);
    if (!seen) return 0;
    return hash_combine(seen->digest, hash_combine(str_hash(seen->inputs), str_hash(seen->body)));
}

static void add_observed_inputs(const FileReader *reader, Str path, StrList *inputs) {
    const Observation *seen = map_get(&reader->observations->tests, path);
    StrList paths = inputs_paths(reader->scratch, seen ? seen->inputs : S(""));
    array_append(reader->scratch, inputs, paths);
}

static const TestFile *without_workspace(const FileReader *reader, Arena *out,
                                         const TestFile *file) {
    TestFile *copy = arena_new(out, TestFile);
    *copy =
        *test_file_shown(observed_tree_add(out, reader->observations, reader->sources->host, file));
    for (size_t i = 0; i < file->project->problems.count; i++)
        array_push(out, &copy->problems, error_copy(out, file->project->problems.items[i]));
    Project *project = arena_new(out, Project);
    project->framework = file->project->framework;
    copy->project = project;
    return copy;
}

Reading reading_make(FileReader *reader, Str path) {
    Arena *scratch = reader->scratch;
    Source *source = source_read(reader->sources, scratch, path);
    Dependencies dependencies = {0};
    Reading reading = {
        .imported = imported_framework(reader->sources, source, scratch, &dependencies.paths)};
    Assignment assignment = workspace_assign(reader->workspace, scratch, path, reading.imported);
    reading.assignment = assignment_digest(scratch, reader->workspace, assignment);
    const TestFile *file =
        discover_assigned(&reading.arena, scratch, reader->sources, source, assignment,
                          workspace_root(reader->workspace), &dependencies)
            .file;
    if (file && source->error.code != ERROR_ABSENT)
        reading.file = without_workspace(reader, &reading.arena, file);
    else
        arena_free(&reading.arena);
    reading.observed = observed_digest(reader, path);
    reach_paths(reader->sources, scratch, dependencies.reaches, &dependencies.paths);
    add_observed_inputs(reader, path, &dependencies.paths);
    reading.inputs = collect_inputs(reader, path, dependencies.paths);
    return reading;
}

bool reading_from_cache(FileReader *reader, TreeCache *cache, PathSet unsaved, Str path,
                        Reading *reading) {
    Arena *scratch = reader->scratch;
    const CacheEntry *entry = tree_cache_find(cache, path);
    if (!entry) return false;
    StrList inputs = tree_cache_inputs(cache, scratch, entry);
    PathSet read = {0};
    for (size_t i = 0; unsaved.count > 0 && i < inputs.count; i++)
        path_set_add(scratch, &read, inputs.items[i]);
    path_set_sort(&read);
    Assignment assignment = workspace_assign(reader->workspace, scratch, path, entry->imported);
    if (path_sets_meet(read, unsaved) ||
        assignment_digest(scratch, reader->workspace, assignment) != entry->assignment)
        return false;
    add_observed_inputs(reader, path, &inputs);
    *reading = (Reading){.imported = entry->imported,
                         .observed = observed_digest(reader, path),
                         .assignment = entry->assignment,
                         .inputs = collect_inputs(reader, path, inputs)};
    if (entry->tree.len == 0) return true;
    Arena *out = &reading->arena;
    TestFile packed = {str_copy(out, path), assignment.project,
                       .packed = str_copy(out, entry->tree)};
    reading->file = without_workspace(reader, out, unpack_tree(out, &packed));
    return true;
}

bool reading_holds(const FileReader *reader, Str path, const Reading *reading) {
    Assignment now = workspace_assign(reader->workspace, reader->scratch, path, reading->imported);
    return assignment_digest(reader->scratch, reader->workspace, now) == reading->assignment &&
           observed_digest(reader, path) == reading->observed;
}

void reading_free(Reading *reading) {
    arena_free(&reading->arena);
    free(reading->inputs.items);
    *reading = (Reading){0};
}
