#include "base/map.h"
#include "base/path.h"
#include "cli/collect.h"
#include "cli/commands.h"
#include "cli/json_listing.h"
#include "cli/targets.h"
#include "cli/tree_view.h"
#include "discover/packing.h"
#include "engine/related.h"
#include "os/temporary.h"
#include "plan/tags.h"

enum { FLUSH_SIZE = 64 << 10 };

// The picked nodes, inside copies of the suites around them.
static TestList picked_part(Arena *out, const FileSelection *selection, TestList tests) {
    TestList part = {0};
    for (size_t i = 0; i < tests.count; i++) {
        TestNode *node = tests.items[i];
        if (map_get(&selection->picked, node->id)) {
            array_push(out, &part, node);
            continue;
        }
        TestList children = picked_part(out, selection, node->children);
        if (children.count == 0) continue;
        TestNode *copy = arena_new(out, TestNode);
        *copy = *node;
        copy->children = children;
        array_push(out, &part, copy);
    }
    return part;
}

static const TestFile *picked_tree(Arena *out, const FileSelection *selection) {
    const TestFile *file = test_file_shown(selection->file);
    if (selection->branches.count == 0) return file;
    TestFile *part = arena_copy(out, *file);
    part->tests = picked_part(out, selection, file->tests);
    return part;
}

// The picks of lines in the file; none if another pick takes all of it.
static PickList line_picks(Arena *out, PickList picks, const TestFile *file) {
    PickList lines = {0};
    for (size_t i = 0; i < picks.count; i++) {
        if (!path_is_inside(file->path, picks.items[i].path)) continue;
        if (picks.items[i].line == 0) return (PickList){0};
        array_push(out, &lines, picks.items[i]);
    }
    return lines;
}

// NULL when the lines that were picked hold no test.
static const TestFile *narrow(Search *search, const TestFile *file) {
    Arena *arena = search->arena;
    PickList picks = line_picks(arena, search->picks, file);
    if (picks.count == 0) return file;
    SelectionResult result = selection_new(
        arena, (SelectionRequest){.root = search->root, .files = {&file, 1, 1}, .picks = picks});
    array_append(arena, &search->errors, result.errors);
    FileSelectionList files = result.selection.files;
    return files.count > 0 ? picked_tree(arena, files.items[0]) : NULL;
}

static TestFileList picked_files(Search *search) {
    Map with_lines = {0};
    for (size_t i = 0; i < search->picks.count; i++) {
        Pick *pick = &search->picks.items[i];
        if (pick->line) map_put(search->arena, &with_lines, pick->path, pick);
    }
    TestFileList files = {0};
    for (size_t i = 0; i < search->files.count; i++) {
        const TestFile *file = test_file_shown(search->files.items[i]);
        if (map_get(&with_lines, file->path))
            file = narrow(search, unpack_tree(search->arena, file));
        if (file) array_push(search->arena, &files, file);
    }
    return files;
}

static void keep_related(Search *search, const RunRequest *request, Selection *selection) {
    Arena *arena = search->arena;
    RelatedTests related = related_narrow(search, request, selection);
    ErrorList problems = related_check(arena, search->host, request, related.effect.impact.unknown);
    array_append(arena, &search->errors, problems);
    if (search->errors.count > 0) return;
    array_append(arena, &search->notes, related.notes);
    Str advice = changes_advice(arena, &related.effect, selection);
    if (advice.len) array_push(arena, &search->notes, (Error){.message = advice});
    if (selection->files.count == 0)
        array_push(arena, &search->notes, (Error){.message = related.nothing});
}

static TestFileList selected_files(Search *search, const RunRequest *request) {
    Arena *arena = search->arena;
    TestFileList files = {0};
    if (search->errors.count > 0) return files;
    Exclusions exclusions = search_exclusions(search, request->scopes.items, (StrList){0});
    SelectionResult selected = selection_without(
        arena, (SelectionRequest){search->root, search->files, .picks = search->picks},
        &exclusions);
    array_append(arena, &search->errors, selected.errors);
    StrList tags = workspace_choosing(search->workspace)->tags;
    if (tags.count > 0) selection_keep_tagged(arena, &selected.selection, search->root, tags);
    if (selected.selection.files.count + search->errors.count == 0)
        array_push(arena, &search->errors,
                   tags.count > 0 ? search_explain_no_tag(search)
                                  : (Error){ERROR_ABSENT, .message = S("Every test is excluded.")});
    if (request->related.count > 0) keep_related(search, request, &selected.selection);
    for (size_t i = 0; search->errors.count == 0 && i < selected.selection.files.count; i++)
        array_push(arena, &files, picked_tree(arena, selected.selection.files.items[i]));
    return files;
}

static void print_trees(Cli *cli, TestFileList files) {
    Output *out = &cli->out;
    Arena scratch = {0};
    TreeView view = {.page = &out->page, .arena = cli->arena};
    for (size_t i = 0; i < files.count && out->state == STREAM_OPEN; i++) {
        tree_view_add_file(&view, &scratch, unpack_tree(&scratch, files.items[i]));
        arena_reset(&scratch);
        if (out->page.text.len >= FLUSH_SIZE) output_flush(out);
    }
    if (view.files > 0) tree_view_add_totals(&view);
    output_flush(out);
    arena_free(&scratch);
}

static ExitCode list(Cli *cli, const Options *options) {
    if (options_have(options, FLAG_VERIFY)) return command_verify(cli, options);
    RunRequest request = request_from_options(cli, options);
    Search search = search_open_request(cli, options, &request);
    bool needs_trees = options_have(options, FLAG_RELATED | FLAG_EXCLUDE) ||
                       workspace_choosing(search.workspace)->tags.count > 0;
    if (!needs_trees) index_leave_packed(search.index);
    search_scan(&search);
    TestFileList files = needs_trees ? selected_files(&search, &request) : picked_files(&search);
    (options_have(options, FLAG_JSON) ? json_print_files : print_trees)(cli, files);
    for (size_t i = 0; i < search.notes.count; i++) cli_print_note(cli, search.notes.items[i]);
    cli_print_errors(cli, search.errors);
    search_close(&search);
    return search.errors.count > 0 ? EXIT_CANNOT_RUN : EXIT_OK;
}

// What is collected reaches the listing through the cache, so a temporary one stands in for none.
static ExitCode collect_and_list(Cli *cli, Options options) {
    System *system = arena_new(cli->arena, System);
    *system = *cli->system;
    TemporaryFolder folder = {0};
    if (options_have(&options, FLAG_NO_CACHE) || system->cache_folder.len == 0) {
        folder = temporary_folder_make(cli->arena);
        if (folder.error.code) {
            cli_print_error(cli, folder.error);
            return EXIT_CANNOT_RUN;
        }
        system->cache_folder = folder.path;
        cli->system = system;
        options.flags &= ~FLAG_NO_CACHE;
    }
    Options unrelated = options;
    unrelated.related_paths.count = 0;
    ExitCode collected = collect_into_cache(cli, &unrelated);
    ExitCode listed = collected == EXIT_INTERRUPTED ? collected : list(cli, &options);
    temporary_folder_remove(folder);
    return collected == EXIT_OK ? listed : collected;
}

ExitCode command_list(Cli *cli, const Options *options) {
    if (options_have(options, FLAG_VERIFY) && options_have(options, FLAG_RELATED)) {
        cli_print_error(cli, (Error){ERROR_USAGE, .message = S("--verify compares whole projects, "
                                                               "so it takes no --related")});
        return EXIT_CANNOT_RUN;
    }
    return options_have(options, FLAG_COLLECT) ? collect_and_list(cli, *options)
                                               : list(cli, options);
}
