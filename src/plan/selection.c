#include "plan/selection.h"

#include "base/path.h"
#include "tree/test_index.h"

// The picks that landed on one file.
typedef struct {
    const TestFile *file;
    bool is_whole;
    Map nodes;       // by id
    Map by_line;     // those of them that a line picked
    StrList unknown; // ids that are not in the tree
    Map tree;        // every node by id, once an id is looked up
} FilePicks;

typedef struct {
    Arena *out;
    SelectionRequest request;
    FilePicks *files; // one for each file of the request
    Map by_path;
    ErrorList errors;
} Picker;

bool pick_from_id(Arena *out, Str root, Str id, Pick *pick) {
    TestId parsed;
    if (!test_id_parse(out, id, &parsed)) return false;
    *pick = (Pick){.path = path_resolve(out, root, parsed.file), .id = id, .label = id};
    return true;
}

bool picks_cover(PickList picks, Str path) {
    for (size_t i = 0; i < picks.count; i++) {
        if (path_is_inside(path, picks.items[i].path)) return true;
    }
    return false;
}

bool picks_have_ids(PickList picks) {
    for (size_t i = 0; i < picks.count; i++) {
        if (picks.items[i].id.len > 0) return true;
    }
    return false;
}

Error no_test_at_line(Arena *out, Pick pick) {
    Str label =
        pick.label.len ? pick.label : str_format(out, "%.*s:%u", STR_ARG(pick.path), pick.line);
    return (Error){.code = ERROR_ABSENT,
                   .message = str_format(
                       out, "No test or suite at %.*s. Leave out the line for the whole file.",
                       STR_ARG(label))};
}

static void add_absent(Picker *picker, Pick pick, const char *what, const char *advice) {
    Str label = pick.label.len ? pick.label : pick.path;
    Str message = str_format(picker->out, "%s %.*s. %s", what, STR_ARG(label), advice);
    array_push(picker->out, &picker->errors, (Error){.code = ERROR_ABSENT, .message = message});
}

static void pick_folder(Picker *picker, Pick pick) {
    bool found = false;
    for (size_t i = 0; i < picker->request.files.count; i++) {
        if (!path_is_inside(picker->files[i].file->path, pick.path)) continue;
        picker->files[i].is_whole = found = true;
    }
    if (!found) add_absent(picker, pick, "No test files in", "`jtr list` shows what jtr finds.");
}

static void pick_id(Picker *picker, FilePicks *picks, Str id) {
    if (picks->tree.count == 0) {
        TestList nodes = test_file_nodes(picker->out, picks->file);
        for (size_t i = 0; i < nodes.count; i++) {
            map_put(picker->out, &picks->tree, nodes.items[i]->id, nodes.items[i]);
        }
    }
    TestNode *node = map_get(&picks->tree, id);
    if (node) {
        map_put(picker->out, &picks->nodes, id, node);
    } else {
        array_push(picker->out, &picks->unknown, id);
    }
}

static void pick_line(Picker *picker, FilePicks *picks, Pick pick) {
    TestList nodes = tests_at_line(picker->out, picks->file, pick.line);
    for (size_t i = 0; i < nodes.count; i++) {
        pick_id(picker, picks, nodes.items[i]->id);
        map_put(picker->out, &picks->by_line, nodes.items[i]->id, nodes.items[i]);
    }
    if (nodes.count == 0)
        array_push(picker->out, &picker->errors, no_test_at_line(picker->out, pick));
}

static void apply_pick(Picker *picker, Pick pick) {
    FilePicks *picks = map_get(&picker->by_path, pick.path);
    if (!picks && (pick.id.len || pick.line)) {
        add_absent(picker, pick, "No test file for", "`jtr list` shows what jtr finds.");
    } else if (!picks) {
        pick_folder(picker, pick);
    } else if (pick.id.len) {
        pick_id(picker, picks, pick.id);
    } else if (pick.line) {
        pick_line(picker, picks, pick);
    } else {
        picks->is_whole = true;
    }
}

static Branch branch_of_node(Arena *out, const TestIndex *index, const FilePicks *picks,
                             const TestNode *node) {
    Branch branch = {.titles = node_title_path(out, node),
                     .node = node,
                     .id = node->id,
                     .kind = node->kind,
                     .has_wildcard = node_has_wildcard(node),
                     .is_by_line = map_get(&picks->by_line, node->id) != NULL,
                     .twin = -1};
    TestList twins =
        test_index_twins(index, test_index_key(out, node->kind, test_titles(out, node)));
    bool order_is_sure = true;
    for (size_t i = 0; i < twins.count; i++) {
        if (twins.items[i] == node && order_is_sure) branch.twin = (int64_t)i;
        if (node_is_uncertain(twins.items[i])) order_is_sure = false;
        if (!map_get(&picks->nodes, twins.items[i]->id)) branch.has_twin = true;
    }
    if (!branch.has_twin || branch.has_wildcard) branch.twin = -1;
    return branch;
}

// The matcher numbers a test that is not in the tree after all its twins that are.
static Branch branch_of_id(Arena *out, const TestIndex *index, Str text) {
    TestId id = {0};
    (void)test_id_parse(out, text, &id); // pick_from_id accepted it
    size_t listed = test_index_twins(index, test_index_key(out, id.kind, id.titles)).count;
    Branch branch = {.id = text, .kind = id.kind, .twin = (int64_t)(id.twin - listed)};
    if (id.twin < listed) branch.twin = id.twin;
    // Runs do not tell twin suites apart, so one observed suite stands for them all.
    if (id.kind == KIND_SUITE && id.twin == 0) branch.twin = -1;
    for (size_t i = 0; i < id.titles.count; i++) {
        TitlePattern title = {0};
        array_push(out, &title.pieces, id.titles.items[i]);
        array_push(out, &branch.titles, title);
    }
    return branch;
}

static void add_branch(Arena *out, FileSelection *selection, Branch branch) {
    if (map_get(&selection->picked, branch.id)) return;
    map_put(out, &selection->picked, branch.id, selection);
    array_push(out, &selection->branches, branch);
}

static void find_own_lines(Arena *out, FileSelection *selection, TestList nodes) {
    uint32_t last = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        if (nodes.items[i]->range.end_line > last) last = nodes.items[i]->range.end_line;
    }
    enum { OWN = 1, FOREIGN = 2 };
    uint8_t *marks = arena_new_array(out, uint8_t, (size_t)last + 1);
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        uint8_t mark = selection_covers(selection, node) ? OWN : FOREIGN;
        if (node->range.line <= last) marks[node->range.line] |= mark;
        if (node->range.line <= node->arguments_line &&
            node->arguments_line <= node->range.end_line) {
            marks[node->arguments_line] |= mark;
        }
    }
    for (uint32_t line = 1; line <= last; line++) {
        if (marks[line] == OWN) array_push(out, &selection->lines, line);
    }
}

// Whether a dynamic node that is picked too could have declared the test.
static bool is_instance_of_pick(Arena *out, const FileSelection *selection, Str text) {
    TestId id = {0};
    (void)test_id_parse(out, text, &id);
    for (size_t i = 0; i < selection->branches.count; i++) {
        const Branch *branch = &selection->branches.items[i];
        if (branch->has_wildcard && title_path_leads_to(branch->titles, id.titles)) return true;
    }
    return false;
}

static const FileSelection *select_file(Arena *out, Str root, const FilePicks *picks) {
    FileSelection *selection = arena_new(out, FileSelection);
    selection->file = picks->file;
    selection->id_path = path_relative(out, root, picks->file->path);
    if (picks->is_whole) return selection;
    TestIndex index = test_index_new(out, picks->file);
    for (size_t i = 0; i < index.nodes.count; i++) {
        const TestNode *node = index.nodes.items[i];
        if (!map_get(&picks->nodes, node->id)) continue;
        if (selection->branches.count > 0 && selection_covers(selection, node)) continue;
        add_branch(out, selection, branch_of_node(out, &index, picks, node));
    }
    for (size_t i = 0; i < picks->unknown.count; i++) {
        Branch branch = branch_of_id(out, &index, picks->unknown.items[i]);
        branch.may_be_gone = test_is_observed(picks->file, branch.id) ||
                             is_instance_of_pick(out, selection, branch.id);
        add_branch(out, selection, branch);
    }
    find_own_lines(out, selection, index.nodes);
    return selection;
}

static Error compile_name(Arena *out, Selection *selection, Str pattern) {
    selection->name_pattern = pattern;
    if (pattern.len == 0) return (Error){0};
    if (pattern.len > 3 && pattern.ptr[0] == '/' && str_ends_with(pattern, S("/i"))) {
        selection->name_pattern = str_slice(pattern, 1, pattern.len - 2);
        selection->name_flags = S("i");
    }
    selection->name_pattern = regex_in_any_normal_form(out, selection->name_pattern);
    RegexResult compiled = regex_compile(out, selection->name_pattern, selection->name_flags);
    selection->name_regex = compiled.regex;
    if (compiled.regex) return (Error){0};
    return (Error){.code = ERROR_USAGE,
                   .message = str_format(out,
                                         "The name pattern is not a regular expression: %.*s. "
                                         "Put \\ before a character such as ( or [ to match it.",
                                         STR_ARG(compiled.error.message))};
}

typedef struct {
    size_t fitting;   // picked tests that are in the tree and fit the name pattern
    bool has_unknown; // a run may find more
} TestCount;

static TestCount count_tests(const Selection *selection, const FileSelection *file) {
    Arena scratch = {0};
    TestList nodes = test_file_nodes(&scratch, file->file);
    TestCount found = {.has_unknown = nodes.count == 0 || file->file->problems.count > 0 ||
                                      file->file->with_observed};
    for (size_t i = 0; i < nodes.count; i++) {
        const TestNode *node = nodes.items[i];
        if (!selection_covers(file, node)) continue;
        bool is_suite = node->kind == KIND_SUITE;
        if (node->is_dynamic || (is_suite && node->children.count == 0)) found.has_unknown = true;
        if (!is_suite && selection_name_fits_node(selection, &scratch, node)) found.fitting++;
    }
    for (size_t i = 0; i < file->branches.count; i++) {
        if (file->branches.items[i].node) continue;
        found.has_unknown = true;
        if (!selection->name_regex) found.fitting++;
    }
    arena_free(&scratch);
    return found;
}

// Loading a file costs far more than reading its tree. But a pattern that fits no listed test may
// be meant for one that no tree shows, so then every file stays.
static void drop_files_without_the_name(Arena *out, Selection *selection, bool knows_name) {
    FileSelectionList kept = {0};
    size_t fitting = 0;
    for (size_t i = 0; i < selection->files.count; i++) {
        TestCount found = count_tests(selection, selection->files.items[i]);
        fitting += found.fitting;
        if (found.fitting || found.has_unknown) array_push(out, &kept, selection->files.items[i]);
    }
    selection->knows_name = knows_name || fitting > 0;
    if (selection->knows_name) selection->files = kept;
}

SelectionResult selection_new(Arena *out, SelectionRequest request) {
    Picker picker = {.out = out, .request = request};
    Selection selection = {0};
    Error bad_pattern = compile_name(out, &selection, request.name_pattern);
    if (bad_pattern.code) {
        array_push(out, &picker.errors, bad_pattern);
        return (SelectionResult){.errors = picker.errors};
    }
    picker.files = arena_new_array(out, FilePicks, request.files.count + 1);
    for (size_t i = 0; i < request.files.count; i++) {
        picker.files[i].file = request.files.items[i];
        picker.files[i].is_whole = request.picks.count == 0;
        map_put(out, &picker.by_path, request.files.items[i]->path, &picker.files[i]);
    }
    if (request.picks.count == 0 && request.files.count == 0) {
        pick_folder(&picker, (Pick){.path = request.root});
    }
    for (size_t i = 0; i < request.picks.count; i++) apply_pick(&picker, request.picks.items[i]);
    for (size_t i = 0; i < request.files.count; i++) {
        const FilePicks *picks = &picker.files[i];
        if (!picks->is_whole && picks->nodes.count == 0 && picks->unknown.count == 0) continue;
        array_push(out, &selection.files, select_file(out, request.root, picks));
    }
    if (selection.name_regex) drop_files_without_the_name(out, &selection, request.knows_name);
    return (SelectionResult){selection, picker.errors};
}

const FileSelection *file_selection_for(Arena *out, const FileSelection *file,
                                        const Project *project, bool is_repeat) {
    TestFile *tree = arena_new(out, TestFile);
    *tree = *file->file;
    tree->project = project;
    FileSelection *copy = arena_new(out, FileSelection);
    *copy = *file;
    copy->file = tree;
    copy->is_repeat = is_repeat;
    copy->is_named &= !is_repeat;
    return copy;
}

void selection_keep_files(Selection *selection, const Map *paths) {
    FileSelectionList *files = &selection->files;
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        if (map_get(paths, files->items[i]->file->path)) files->items[kept++] = files->items[i];
    }
    files->count = kept;
}

size_t selection_count(const Selection *selection) {
    size_t count = 0;
    for (size_t i = 0; i < selection->files.count; i++) {
        count += count_tests(selection, selection->files.items[i]).fitting;
    }
    return count;
}

bool selection_name_fits(const Selection *selection, Arena *scratch, StrList titles) {
    const Regex *regex = selection->name_regex;
    return !regex || regex_test(regex, str_join(scratch, titles, S(" "))) == REGEX_MATCH ||
           regex_test(regex, str_join(scratch, titles, S(" > "))) == REGEX_MATCH;
}

bool selection_name_fits_node(const Selection *selection, Arena *scratch, const TestNode *node) {
    if (!selection->name_regex) return true;
    for (; node; node = node->parent) {
        if (node->kind != KIND_TEST) continue;
        if (selection_name_fits(selection, scratch, test_titles(scratch, node))) return true;
    }
    return false;
}

bool selection_covers(const FileSelection *file, const TestNode *node) {
    if (file->branches.count == 0) return true;
    while (node && !map_get(&file->picked, node->id)) node = node->parent;
    return node != NULL;
}
