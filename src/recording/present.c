#include "recording/present.h"

#include "base/glob.h"
#include "base/path.h"
#include "os/digest.h"
#include "os/files.h"
#include "os/stamp.h"
#include "os/text.h"
#include "recording/variables.h"

// An executable's header has the id of its build, so the rest need not be read.
enum { PROGRAM_HEADER_BYTES = 64 << 10 };

// Package managers write down there what they have installed.
static const char *const INSTALL_RECORDS[] = {".package-lock.json", ".pnpm/lock.yaml",
                                              ".yarn-state.yml", ".yarn-integrity"};
static const char *const PLATFORMS[] = {".ios", ".android", ".native", ".web", NULL};

// The files of a project that git does not ignore.
typedef struct {
    uint64_t digest;
    StrList paths; // from the root
    Map by_name;   // a digest of those with each import_name
} Tree;

Str text_without_root(Arena *out, Str text, Str root) {
    return path_is_root(root) ? text : str_replace(out, text, root, S("\1"));
}

bool path_is_installed(Str path) {
    return str_contains(path, S("/node_modules/"));
}

Str path_stem(Str path) {
    Str stem = str_slice(path, 0, path.len - path_extension(path).len);
    Str inner = path_extension(stem);
    return str_is_any(inner, PLATFORMS) ? str_slice(stem, 0, stem.len - inner.len) : stem;
}

Str import_name(Str path) {
    Str name = path_name(path_stem(path));
    return str_is(name, "index") ? path_name(path_parent(path)) : name;
}

bool path_is_mock(Str path) {
    return str_contains(path, S("__mocks__/"));
}

Str mock_name(Arena *out, Str name) {
    return str_concat(out, S("__mocks__/"), name);
}

static const FolderResult *listing_of(Present *present, Str folder) {
    FolderResult *listing = map_get(&present->listings, folder);
    if (listing) return listing;
    const Host *host = present->system->host;
    listing = map_add(&present->arena, &present->listings, folder, sizeof(FolderResult));
    *listing = host->read_folder(host, &present->arena, folder);
    return listing;
}

static uint64_t with_text(Present *present, uint64_t digest, Str text) {
    return hash_combine(digest,
                        str_hash(text_without_root(&present->scratch, text, present->root)));
}

static uint64_t with_link(Present *present, uint64_t digest, Str path) {
    return with_text(present, digest, file_link_target(&present->scratch, path));
}

static uint64_t answer_text(Str path, StampedText *known) {
    uint64_t stamp = file_stamp(path);
    if (stamp == STAMP_NONE || stamp != known->stamp)
        *known = (StampedText){stamp, file_digest(path, UINT64_MAX)};
    return known->answer;
}

// `.git` is a folder in a clone, and a file in a worktree.
static uint64_t answer_kind(Present *present, Str path) {
    FileFacts facts = file_facts(path);
    if (!facts.exists) return ANSWER_NOTHING;
    FileKind kind = str_is(path_name(path), ".git") ? FILE_OTHER : facts.kind;
    bool is_executable = kind == FILE_REGULAR && facts.is_executable;
    return with_link(present, hash_combine(kind, is_executable), path) | 1;
}

static uint64_t answer_globals(Present *present, Str path) {
    if (!present->module_mark) {
        Str global =
            S("\\b(declare\\s+(global|module)|export\\s+as\\s+namespace)\\b|<reference\\s");
        present->module_mark =
            regex_compile(&present->arena, S("^(import|export)\\b"), S("m")).regex;
        present->global_mark = regex_compile(&present->arena, global, S("")).regex;
    }
    FileResult file = host_read_text(present->system->host, &present->scratch, path);
    if (file.error.code) return ANSWER_NOTHING;
    return regex_test(present->module_mark, file.text) != REGEX_MATCH ||
           regex_test(present->global_mark, file.text) != REGEX_NO_MATCH;
}

static uint64_t answer_entries(Present *present, Str folder) {
    const FolderResult *listing = listing_of(present, folder);
    if (listing->error.code) return ANSWER_NOTHING;
    uint64_t digest = 0;
    for (size_t i = 0; i < listing->entries.count; i++) {
        FolderEntry entry = listing->entries.items[i];
        digest = hash_combine(digest, str_hash(entry.name));
        if (!str_is(entry.name, ".git")) digest = hash_combine(digest, entry.kind);
    }
    return digest | 1;
}

static size_t first_entry_from(const FolderResult *listing, Str name) {
    size_t low = 0;
    for (size_t high = listing->entries.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (str_compare(listing->entries.items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_namesakes(Present *present, Arena *out, Str folder, Str stem, StrList *paths) {
    const FolderResult *listing = listing_of(present, folder);
    for (size_t i = first_entry_from(listing, stem); i < listing->entries.count; i++) {
        Str name = listing->entries.items[i].name;
        if (!str_starts_with(name, stem)) return;
        bool fits = name.len == stem.len || path_stem(name).len == stem.len;
        if (fits && !str_ends_with(name, S(".md")) && !str_ends_with(name, S("~")))
            array_push(out, paths, path_child(out, folder, name));
    }
}

StrList present_namesakes(Present *present, Arena *out, Str subject) {
    StrList paths = {0};
    Str folder = path_parent(subject);
    add_namesakes(present, out, folder, path_name(subject), &paths);
    add_namesakes(present, out, path_child(out, folder, S("__mocks__")), path_name(subject),
                  &paths);
    return paths;
}

static uint64_t answer_namesakes(Present *present, Str subject) {
    StrList paths = present_namesakes(present, &present->scratch, subject);
    uint64_t digest = ANSWER_NOTHING;
    for (size_t i = 0; i < paths.count; i++)
        digest = with_link(present, with_text(present, digest, paths.items[i]), paths.items[i]);
    return digest;
}

static uint64_t with_packages(Present *present, uint64_t digest, Str folder) {
    const FolderResult *listing = listing_of(present, folder);
    for (size_t i = 0; i < listing->entries.count; i++) {
        FolderEntry entry = listing->entries.items[i];
        if (str_starts_with(entry.name, S("."))) continue;
        Str path = path_child(&present->scratch, folder, entry.name);
        digest = hash_combine(digest, str_hash(entry.name));
        if (entry.is_link) digest = with_link(present, digest, path);
        if (str_starts_with(entry.name, S("@"))) digest = with_packages(present, digest, path);
    }
    return digest;
}

// The root's answer covers the folders above it, which differ from one copy to the next.
static uint64_t answer_packages(Present *present, Str folder) {
    Arena *scratch = &present->scratch;
    bool goes_up = str_eq(folder, present->root);
    uint64_t digest = ANSWER_NOTHING;
    for (;; folder = path_parent(folder)) {
        Str modules = path_child(scratch, folder, S("node_modules"));
        uint64_t before = digest;
        digest = with_packages(present, digest, modules);
        for (size_t i = 0; digest != before && i < COUNT_OF(INSTALL_RECORDS); i++) {
            Str path = path_child(scratch, modules, str_from(INSTALL_RECORDS[i]));
            digest = hash_combine(digest, file_digest(path, UINT64_MAX));
        }
        if (!goes_up || path_is_root(folder)) return digest;
    }
}

static void add_named(Present *present, Tree *tree, Str name, uint64_t hash) {
    uint64_t *digest = map_add(&present->arena, &tree->by_name, name, sizeof(uint64_t));
    *digest = hash_combine(*digest, hash);
}

static void add_to_tree(Present *present, Tree *tree, Str folder) {
    const FolderResult *listing = listing_of(present, folder);
    for (size_t i = 0; i < listing->entries.count; i++) {
        FolderEntry entry = listing->entries.items[i];
        Str path = path_child(&present->scratch, folder, entry.name);
        bool is_folder = entry.kind == FILE_FOLDER;
        if (name_is_never_walked(entry.name) ||
            git_ignores(&present->ignore, present->root, path, is_folder))
            continue;
        if (is_folder) {
            add_to_tree(present, tree, path);
            continue;
        }
        // The root's own name must not count, as it would for an index there.
        Str inner = str_skip(path, present->root.len);
        uint64_t hash = str_hash(inner);
        tree->digest = hash_combine(tree->digest, hash);
        array_push(
            &present->arena, &tree->paths,
            str_copy(&present->arena, path_relative(&present->scratch, present->root, path)));
        if (str_ends_with(path, S(".md"))) continue;
        add_named(present, tree, import_name(inner), hash);
        if (path_is_mock(inner))
            add_named(present, tree, mock_name(&present->scratch, import_name(inner)), hash);
    }
}

static const Tree *tree_of(Present *present, Str folder) {
    Tree *tree = map_get(&present->trees, folder);
    if (tree) return tree;
    tree = map_add(&present->arena, &present->trees, folder, sizeof(Tree));
    present->ignore.host = present->system->host;
    if (path_is_inside(folder, present->root)) add_to_tree(present, tree, folder);
    return tree;
}

static uint64_t answer_named(Present *present, Str folder, Str name) {
    const uint64_t *digest = map_get(&tree_of(present, folder)->by_name, name);
    return digest ? *digest : ANSWER_NOTHING;
}

static uint64_t answer_matches(Present *present, Str pattern) {
    const Tree *tree = tree_of(present, present->root);
    Str relative = path_relative(&present->scratch, present->root, pattern);
    const Glob *glob = glob_compile(&present->scratch, relative, GLOB_DOT | GLOB_PICOMATCH).glob;
    uint64_t digest = ANSWER_NOTHING;
    for (size_t i = 0; i < tree->paths.count; i++) {
        if (!glob || glob_matches(glob, tree->paths.items[i]))
            digest = hash_combine(digest, str_hash(tree->paths.items[i]));
    }
    return digest;
}

const SharedFiles *present_shared_files(Present *present, const Project *project) {
    Str key = {(const char *)&project, sizeof(const Project *)};
    SharedFiles *shared = map_get(&present->shared_files, key);
    if (shared) return shared;
    shared = map_add(&present->arena, &present->shared_files, key, sizeof(SharedFiles));
    *shared = shared_files_of(&present->arena, present->system->host, present->workspace,
                              present->system->cache_folder, project);
    return shared;
}

static uint64_t answer_shared_files(Present *present, const Project *project) {
    const SharedFiles *shared = present_shared_files(present, project);
    uint64_t digest = ANSWER_NOTHING;
    for (size_t i = 0; i < shared->set_ups.count; i++)
        digest = with_text(present, digest, shared->set_ups.items[i]);
    for (size_t i = 0; i < shared->bonds.count; i++) {
        const Bond *bond = &shared->bonds.items[i];
        digest = with_text(present, with_text(present, digest, bond->name), bond->value);
        for (size_t j = 0; j < bond->leavers.count; j++)
            digest = with_text(present, digest, bond->leavers.items[j]->path);
    }
    return digest;
}

static uint64_t answer_variable(Present *present, const Launch *launch, Str name) {
    Str value = launch_variable(&present->scratch, present->system, launch, name);
    return value.ptr ? with_text(present, str_hash(name), value) | 1 : ANSWER_NOTHING;
}

static uint64_t answer_variables(Present *present, const Launch *launch, Str prefix,
                                 bool with_values) {
    StrList names = launch_variable_names(&present->scratch, present->system, launch);
    uint64_t digest = ANSWER_NOTHING;
    for (size_t i = 0; i < names.count; i++) {
        Str name = names.items[i];
        if (!str_starts_with(name, prefix)) continue;
        digest = hash_combine(digest, with_values ? answer_variable(present, launch, name)
                                                  : str_hash(name));
    }
    return digest;
}

static uint64_t find_answer(Present *present, const Project *project, Ask ask, Str subject,
                            StampedText *known) {
    switch (ask) {
    case ASK_TEXT: return answer_text(subject, known);
    case ASK_KIND: return answer_kind(present, subject);
    case ASK_ENTRIES: return answer_entries(present, subject);
    case ASK_NAMESAKES: return answer_namesakes(present, subject);
    case ASK_PACKAGES: return answer_packages(present, subject);
    case ASK_PROGRAM: return file_digest(subject, PROGRAM_HEADER_BYTES);
    case ASK_GLOBALS: return answer_globals(present, subject);
    case ASK_MATCHES: return answer_matches(present, subject);
    case ASK_NAMED: return answer_named(present, project->launch.cwd, subject);
    case ASK_FILES: return tree_of(present, project->launch.cwd)->digest;
    case ASK_SHARED_FILES: return answer_shared_files(present, project);
    case ASK_VARIABLE: return answer_variable(present, &project->launch, subject);
    case ASK_PREFIX: return answer_variables(present, &project->launch, subject, true);
    default: return answer_variables(present, &project->launch, S(""), false);
    }
}

uint64_t present_answer(Present *present, const Project *project, Ask ask, Str subject,
                        StampedText *known) {
    arena_reset(&present->scratch);
    if (!ask_has_path(ask)) return find_answer(present, project, ask, subject, known);
    Str key = ask_key(&present->scratch, ask, subject);
    StampedText *kept = map_get(&present->answers, key);
    if (!kept) {
        kept = map_add(&present->arena, &present->answers, key, sizeof(StampedText));
        if (known) *kept = *known;
        kept->answer = find_answer(present, project, ask, subject, kept);
    }
    if (known) *known = *kept;
    return kept->answer;
}

bool present_is_untracked(Present *present, Str path) {
    present->ignore.host = present->system->host;
    return !path_is_inside(path, present->root) ||
           git_ignores(&present->ignore, present->root, path, false);
}

void present_free(Present *present) {
    git_ignore_free(&present->ignore);
    arena_free(&present->scratch);
    arena_free(&present->arena);
}
