#include "project/ignore_files.h"

#include "base/path.h"
#include "os/text.h"
#include "project/choice.h"

static void add_rule(Workspace *workspace, PatternList *rules, Str file, Str line) {
    if (!line.len || line.ptr[0] == '#') return;
    bool is_negated = line.ptr[0] == '!';
    if (is_negated && !rules->count) return;
    Str name = str_slice(line, is_negated, line.len - str_ends_with(line, S("/")));
    Str glob = str_format(&workspace->scratch, "%s%s%.*s/**", is_negated ? "!" : "",
                          str_contains(name, S("/")) ? "./" : "**/", STR_ARG(name));
    Pattern rule;
    if (pattern_from_glob(&workspace->patterns, glob, path_parent(file), GLOB_DOT, &rule).code)
        return;
    rule.text = str_copy(&workspace->arena, line);
    rule.origin = workspace_display(workspace, file);
    array_push(&workspace->arena, rules, rule);
}

// The rules of the outer folders come first.
static PatternList rules_in(Workspace *workspace, Str root, Str folder) {
    Arena *arena = &workspace->arena;
    Arena *scratch = &workspace->scratch;
    Str key = str_format(scratch, "%zu %.*s", root.len, STR_ARG(folder));
    PatternList *rules = map_get(&workspace->ignore_rules, key);
    if (rules) return *rules;
    rules = arena_new(arena, PatternList);
    map_put(arena, &workspace->ignore_rules, str_copy(arena, key), rules);
    if (folder.len > root.len) *rules = rules_in(workspace, root, path_parent(folder));
    Str file = path_child(arena, folder, S(".gitignore"));
    Str rest = host_read_text(workspace->host, scratch, file).text;
    if (!rest.len) return *rules;
    PatternList outer = *rules;
    *rules = (PatternList){0};
    array_append(arena, rules, outer);
    while (rest.len) add_rule(workspace, rules, file, str_trim(str_cut(&rest, '\n')));
    return *rules;
}

const Pattern *ignore_files_match(Workspace *workspace, Str root, Str path) {
    mutex_lock(workspace->lock);
    PatternList rules = rules_in(workspace, root, path_parent(path));
    workspace_unlock(workspace);
    return patterns_match(rules, path);
}
