#include "discover/ignore.h"

#include "base/glob.h"
#include "base/path.h"
#include "os/folders.h"
#include "os/text.h"

typedef struct {
    const Glob *glob; // NULL where `text` decides, which is much faster
    Str text;
    bool is_ending;   // `*.log`
    bool is_anchored; // it is about the path, not the name
    bool is_negated;
    bool is_for_folders;
} IgnoreRule;

typedef struct Level Level;
struct Level {
    Str path;
    const Level *outer; // NULL at the top of a repository
    bool is_ignored;
    Array(IgnoreRule) rules; // the last that matches decides
};

// Git knows neither braces nor extglobs.
static Str as_glob(Arena *out, Str pattern) {
    StrBuf glob = {.arena = out};
    for (size_t i = 0; i < pattern.len; i++) {
        char byte = pattern.ptr[i];
        if (byte == '\\' && i + 1 < pattern.len) {
            strbuf_add(&glob, str_slice(pattern, i, i + 2));
            i++;
            continue;
        }
        if (strchr("{}()", byte)) strbuf_add_byte(&glob, '\\');
        strbuf_add_byte(&glob, byte);
    }
    // To git, `a/**` is not `a` itself.
    if (str_ends_with(pattern, S("/**"))) strbuf_add(&glob, S("/*"));
    return strbuf_str(&glob);
}

static Str without_trailing_space(Str line) {
    if (str_ends_with(line, S("\r"))) line.len--;
    while (str_ends_with(line, S(" ")) && !str_ends_with(line, S("\\ "))) line.len--;
    return line;
}

static void add_rule(Arena *out, Level *level, Str line) {
    line = without_trailing_space(line);
    if (str_starts_with(line, S("#"))) return;
    IgnoreRule rule = {.is_negated = str_starts_with(line, S("!")),
                       .is_for_folders = str_ends_with(line, S("/"))};
    line = str_slice(line, rule.is_negated, line.len - rule.is_for_folders);
    rule.is_anchored = str_contains(line, S("/"));
    line = str_skip(line, str_starts_with(line, S("/")));
    if (line.len == 0) return;
    rule.is_ending = !rule.is_anchored && line.ptr[0] == '*';
    rule.text = str_skip(line, rule.is_ending);
    if (str_contains_any(rule.text, (const char *const[]){"*", "?", "[", "\\", NULL})) {
        rule.glob = glob_compile(out, as_glob(out, line), GLOB_DOT).glob;
        if (!rule.glob) return;
    }
    array_push(out, &level->rules, rule);
}

static Str read_text(GitIgnore *ignore, Str folder, const char *name) {
    Arena *arena = &ignore->arena;
    Str path = path_child(arena, folder, str_from(name));
    return host_read_text(ignore->host, arena, path).text;
}

static void add_rules(GitIgnore *ignore, Level *level, Str folder, const char *name) {
    for (Str rest = read_text(ignore, folder, name); rest.len > 0;)
        add_rule(&ignore->arena, level, str_cut(&rest, '\n'));
}

// In a worktree or a submodule, `.git` is a file that says where the repository is.
static Str git_folder_of(GitIgnore *ignore, Str top) {
    Arena *arena = &ignore->arena;
    Str pointer = read_text(ignore, top, ".git");
    Str label = S("gitdir:");
    if (!str_starts_with(pointer, label)) return path_child(arena, top, S(".git"));
    Str own = path_resolve(arena, top, str_trim(str_skip(pointer, label.len)));
    return path_resolve(arena, own, str_trim(read_text(ignore, own, "commondir")));
}

static void add_repository_rules(GitIgnore *ignore, Level *level) {
    const Host *host = ignore->host;
    Str configs = host->variable(host, &ignore->arena, S("XDG_CONFIG_HOME"));
    Str home = folder_home(&ignore->arena, host);
    if (configs.len > 0)
        add_rules(ignore, level, configs, "git/ignore");
    else if (home.len > 0)
        add_rules(ignore, level, home, ".config/git/ignore");
    add_rules(ignore, level, git_folder_of(ignore, level->path), "info/exclude");
}

static bool rule_matches(const IgnoreRule *rule, Str relative, Str name) {
    Str subject = rule->is_anchored ? relative : name;
    if (rule->glob) return glob_matches(rule->glob, subject);
    return rule->is_ending ? str_ends_with(subject, rule->text) : str_eq(subject, rule->text);
}

static bool level_ignores(const Level *level, Str path, bool is_folder) {
    if (level->is_ignored) return true;
    Str name = path_name(path);
    for (; level; level = level->outer) {
        Str relative = str_skip(path, level->path.len + !path_is_root(level->path));
        for (size_t i = level->rules.count; i-- > 0;) {
            const IgnoreRule *rule = &level->rules.items[i];
            if ((is_folder || !rule->is_for_folders) && rule_matches(rule, relative, name))
                return !rule->is_negated;
        }
    }
    return false;
}

static const Level *level_of(GitIgnore *ignore, Str root, Str folder) {
    Level *level = map_get(&ignore->folders, folder);
    if (level) return level;
    Arena *arena = &ignore->arena;
    level = arena_new(arena, Level);
    level->path = str_copy(arena, folder);
    map_put(arena, &ignore->folders, level->path, level);
    if (folder.len > root.len) {
        level->outer = level_of(ignore, root, path_parent(folder));
        level->is_ignored = level_ignores(level->outer, folder, true);
    }
    if (level->is_ignored) return level;
    if (ignore->host->kind_of(ignore->host, path_child(arena, folder, S(".git"))) != FILE_ABSENT) {
        level->outer = NULL;
        add_repository_rules(ignore, level);
    }
    add_rules(ignore, level, folder, ".gitignore");
    return level;
}

bool git_ignores(GitIgnore *ignore, Str root, Str path, bool is_folder) {
    return path.len > root.len && path_is_inside(path, root) &&
           level_ignores(level_of(ignore, root, path_parent(path)), path, is_folder);
}

Str git_ignore_scope(Str path) {
    Str exclude = S("/.git/info/exclude");
    if (str_ends_with(path, exclude)) return str_slice(path, 0, path.len - exclude.len);
    return str_is(path_name(path), ".gitignore") ? path_parent(path) : S("");
}

void git_ignore_free(GitIgnore *ignore) {
    arena_free(&ignore->arena);
    *ignore = (GitIgnore){.host = ignore->host};
}
