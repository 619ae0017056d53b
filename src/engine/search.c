#include "engine/search.h"

#include "base/path.h"
#include "discover/file.h"
#include "eval/resolve.h"
#include "os/text.h"
#include "project/choice.h"
#include "project/searchers.h"
#include "tree/catalog.h"
#include "tree/test_index.h"

Search search_new(Arena *arena, const System *system, const Scope *scope) {
    const Host *host = system->host;
    Search search = {arena, system, host, scope->folder,
                     .workspace = workspace_new(host, scope->folder)};
    workspace_override(search.workspace, scope->folder, scope->settings);
    array_append(arena, &search.picks, scope->picks);
    bool parses_fully = str_is(host->variable(host, arena, S("JTR_PARSE")), "full");
    search.index = index_new(host, search.workspace, parses_fully ? PARSE_FULLY : PARSE_ON_DEMAND);
    index_use_cache(search.index, system->cache_folder);
    search.root = workspace_root(search.workspace);
    return search;
}

static Map folders_with_files(const Search *search) {
    Map folders = {0};
    for (size_t i = 0; i < search->files.count; i++) {
        const TestFile *file = search->files.items[i];
        for (Str at = path_parent(file->path); !map_get(&folders, at); at = path_parent(at))
            map_put(search->arena, &folders, at, (void *)file);
    }
    return folders;
}

static Str describe_choosing(const Search *search) {
    const Choosing *choosing = workspace_choosing(search->workspace);
    StrBuf text = {.arena = search->arena};
    if (choosing->script.len)
        strbuf_format(&text, " for the script \"%.*s\"", STR_ARG(choosing->script));
    if (choosing->projects.count)
        strbuf_format(&text, " for the project %s",
                      str_join(search->arena, choosing->projects, S(" or ")).ptr);
    if (choosing->frameworks.count)
        strbuf_format(&text, " for the framework %s",
                      str_join(search->arena, choosing->frameworks, S(" or ")).ptr);
    return strbuf_str(&text);
}

Error search_explain_no_tag(const Search *search) {
    Str tags = str_join(search->arena, workspace_choosing(search->workspace)->tags, S(" or "));
    return (Error){
        ERROR_ABSENT,
        .message = str_format(
            search->arena, "No test has the tag %s. `jtr list --json` shows the tags.", tags.ptr)};
}

// `jtr run packages/*` goes on although some package has no tests.
static void drop_empty_folders(Search *search) {
    if (search->picks.count == 1 && search->files.count > 0) return;
    Arena *arena = search->arena;
    Map filled = folders_with_files(search);
    PickList kept = {0};
    for (size_t i = 0; i < search->picks.count; i++) {
        Pick pick = search->picks.items[i];
        if (map_get(&filled, pick.path) ||
            search->host->kind_of(search->host, pick.path) != FILE_FOLDER) {
            array_push(arena, &kept, pick);
            continue;
        }
        Error none = {.code = ERROR_ABSENT,
                      .message = str_format(arena, "no test files in %.*s%.*s", STR_ARG(pick.label),
                                            STR_ARG(describe_choosing(search)))};
        array_push(arena, search->files.count > 0 ? &search->notes : &search->errors, none);
    }
    search->picks = kept;
}

static void add_notes(Search *search, ErrorList notes) {
    array_append(search->arena, &search->notes, notes);
}

const TestFile *search_read_unpredicted(Search *search, const Project *project, Str path) {
    // The evaluator would misread any other language.
    if (!extension_is_script(path_extension(path))) {
        TestFile *empty = arena_new(search->arena, TestFile);
        *empty = (TestFile){str_copy(search->arena, path), project, .is_observed = true};
        return empty;
    }
    if (!search->sources) search->sources = sources_new(search->host, PARSE_ON_DEMAND);
    Arena scratch = {0};
    Assignment assignment = {project, .version = project->launch.version};
    TestFile *file = (TestFile *)discover_tests(
        search->arena, &scratch, search->sources, source_read(search->sources, &scratch, path),
        assignment, path_relative(&scratch, search->root, path), NULL);
    file->is_observed = true;
    arena_free(&scratch);
    sources_trim(search->sources);
    return index_add_observed(search->index, file);
}

bool search_shard_has_unpredicted(const Search *search, Shard shard, const Project *project,
                                  Str path) {
    const Runner *runner = project->framework->runner;
    if (!shard.count) return true;
    if (runner && runner->finding == FINDS_AND_RUNS) return shard.number == 1;
    return shard_has_path(shard, path_relative(search->arena, search->root, path));
}

// Some frameworks run whatever they are given, and a source file would pass there.
static bool is_plainly_source(const Search *search, const TestFile *file) {
    static const char *const signs[] = {"\nassert", "\nawait assert", "expect(", "describe(",
                                        "\ntest",   "\nit(",          NULL};
    if (file->tests.count > 0 || !path_is_source(file->path) ||
        path_looks_like_test(search->workspace, file->path) ||
        framework_imported_by(search->host, file->path))
        return false;
    return !str_contains_any(host_read_text(search->host, search->arena, file->path).text, signs);
}

static void offer_or_reject(Search *search, Error *rejection) {
    const Host *host = search->host;
    Str path = rejection->where.path;
    const Project *project =
        search->offers_files && host->kind_of(host, path) == FILE_REGULAR
            ? workspace_nearest(search->workspace, path, framework_imported_by(host, path))
            : NULL;
    bool can_run = project && project->framework->runner && !project->launch.problem.code;
    const TestFile *file = can_run ? search_read_unpredicted(search, project, path) : NULL;
    if (search->offers_files && path_is_source(path) && !name_looks_like_test(path) &&
        (!file || file->tests.count == 0))
        rejection->message = str_format(
            search->arena, "%.*s\nTo run the tests that it can affect: jtr run --related %.*s",
            STR_ARG(rejection->message),
            STR_ARG(path_relative(search->arena, search->start, path)));
    if (!file || (is_plainly_source(search, file) && project->problems.count == 0)) {
        array_push(search->arena, &search->errors, *rejection);
        return;
    }
    array_push(search->arena, &search->files, file);
    map_put(search->arena, &search->doubts, path, rejection);
}

void search_scan(Search *search) {
    Arena *arena = search->arena;
    if (search->picks.count == 0) {
        if (search->errors.count > 0) return;
        array_push(arena, &search->picks, (Pick){.path = search->start, .label = search->start});
    }
    StrList paths = {0};
    Map seen = {0};
    for (size_t i = 0; i < search->picks.count; i++) {
        Pick *pick = &search->picks.items[i];
        if (!map_get(&seen, pick->path)) array_push(arena, &paths, pick->path);
        map_put(arena, &seen, pick->path, pick);
    }
    ScanResult scan = index_scan(search->index, paths);
    search->files = scan.files;
    for (size_t i = 0; i < scan.rejected.count; i++)
        offer_or_reject(search, &scan.rejected.items[i]);
    add_notes(search, scan.problems);
    add_notes(search, workspace_warnings(search->workspace, arena));
    for (size_t i = 0; i < paths.count; i++)
        add_notes(search, workspace_unseen_problems(search->workspace, arena, paths.items[i]));
    drop_empty_folders(search);
}

PickList search_ids_for_lines(Search *search, PickList picks) {
    Arena *arena = search->arena;
    Catalog catalog = catalog_new(arena, search->files);
    PickList result = {0};
    for (size_t i = 0; i < picks.count; i++) {
        Pick pick = picks.items[i];
        const CatalogFile *file = pick.line ? catalog_file(&catalog, pick.path) : NULL;
        if (!file) array_push(arena, &result, pick);
        TestList nodes = file ? tests_at_line(arena, file->file, pick.line) : (TestList){0};
        for (size_t j = 0; j < nodes.count; j++)
            array_push(arena, &result,
                       (Pick){.path = pick.path, .id = str_copy(arena, nodes.items[j]->id)});
        if (file && nodes.count == 0)
            array_push(arena, &search->errors, no_test_at_line(arena, pick));
    }
    return result;
}

Exclusions search_exclusions(Search *search, const Scope *scope, StrList postponed) {
    Arena *arena = search->arena;
    PickList excluded = search_ids_for_lines(search, scope->excluded);
    for (size_t i = 0; i < postponed.count; i++)
        array_push(arena, &excluded, (Pick){.path = postponed.items[i]});
    Exclusions exclusions = exclusions_new(arena, excluded);
    exclusions.folder = scope->folder;
    for (size_t i = 0; i < scope->excluded_globs.count; i++) {
        GlobResult compiled = glob_compile(arena, scope->excluded_globs.items[i], GLOB_DOT);
        if (compiled.glob)
            array_push(arena, &exclusions.globs, compiled.glob);
        else
            array_push(arena, &search->errors, compiled.error);
    }
    return exclusions;
}

Str search_root_of(Arena *out, const System *system, Str folder) {
    Workspace *workspace = workspace_new(system->host, folder);
    Str root = str_copy(out, workspace_root(workspace));
    workspace_delete(workspace);
    return root;
}

Shelf *search_shelf(Search *search, const RunRequest *request) {
    if (search->shelf) return search->shelf;
    search->shelf = arena_new(search->arena, Shelf);
    *search->shelf = shelf_new(search->system, search->workspace, request->options.extra_args);
    return search->shelf;
}

void search_close_shelf(Search *search) {
    if (search->shelf) shelf_free(search->shelf);
    search->shelf = NULL;
}

void search_close(Search *search) {
    search_close_shelf(search);
    sources_delete(search->sources);
    index_delete(search->index);
    workspace_delete(search->workspace);
}
