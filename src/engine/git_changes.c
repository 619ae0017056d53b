#include "engine/git_changes.h"

#include "base/path.h"
#include "os/files.h"
#include "os/process.h"

#include <stdlib.h>

// Windows takes a command of 32,000 characters.
enum { MOST_PATH_BYTES = 20000 };

typedef struct {
    StrBuf output[2]; // stdout, stderr
    bool has_started;
    bool has_succeeded;
} Answer;

static void on_output(void *context, Str bytes, bool is_stderr) {
    strbuf_add(&((Answer *)context)->output[is_stderr], bytes);
}

static void on_git_exit(void *context, ProcessExit exit) {
    Answer *answer = context;
    answer->has_started = !exit.problem.len;
    answer->has_succeeded = answer->has_started && !exit.signal.len && exit.code == 0;
    strbuf_add(&answer->output[1], exit.problem);
}

// `words` ends with NULL.
static Answer ask(Arena *out, const System *system, Str cwd, const char *const *words) {
    Answer answer = {.output = {{.arena = out}, {.arena = out}}};
    ProcessOptions options = {.cwd = cwd,
                              .environment = system->environment,
                              .context = &answer,
                              .on_output = on_output,
                              .on_exit = on_git_exit};
    array_push(out, &options.argv, S("git"));
    for (; *words; words++) array_push(out, &options.argv, str_from(*words));
    array_push(out, &options.variables, S("GIT_OPTIONAL_LOCKS=0"));
    uv_loop_t loop;
    if (uv_loop_init(&loop) != 0) return answer;
    process_start(&loop, &options);
    (void)uv_run(&loop, UV_RUN_DEFAULT);
    (void)uv_loop_close(&loop);
    return answer;
}

#define git(out, system, cwd, ...) ask(out, system, cwd, (const char *const[]){__VA_ARGS__, NULL})

static Str first_line(const StrBuf *output) {
    Str text = strbuf_str(output);
    return str_cut(&text, '\n');
}

static Error failure(Arena *out, const Answer *answer, const char *what) {
    return (Error){.code = ERROR_SETUP,
                   .message = str_format(out, "--changed %s: %.*s", what,
                                         STR_ARG(str_trim(strbuf_str(&answer->output[1]))))};
}

static Error find_top(Arena *out, const System *system, Str cwd, GitChanges *changes) {
    Answer answer = git(out, system, cwd, "rev-parse", "--show-toplevel");
    if (answer.has_succeeded) {
        changes->top = system->host->real_path(system->host, out, first_line(&answer.output[0]));
        return (Error){0};
    }
    Error error =
        failure(out, &answer,
                answer.has_started ? "needs a git repository" : "needs git, which did not start");
    error.message =
        str_concat(out, error.message, S("\nName the changed files with --related instead."));
    return error;
}

// Empty if there is none.
static Str find_commit(Arena *out, const System *system, Str top, Str ref) {
    if (str_starts_with(ref, S("-")) || str_starts_with(ref, S("^"))) return S("");
    Str name = str_concat(out, ref, S("^{commit}"));
    Answer answer = git(out, system, top, "rev-parse", "--verify", "--quiet", name.ptr);
    return answer.has_succeeded ? str_copy(out, first_line(&answer.output[0])) : S("");
}

static Error find_base(Arena *out, const System *system, Str ref, GitChanges *changes) {
    changes->base = find_commit(out, system, changes->top, S("HEAD"));
    if (!ref.len) return (Error){0};
    Str commit = find_commit(out, system, changes->top, ref);
    const char *problem = "names no commit in this repository\nGive a branch, a tag or a hash; a "
                          "remote branch may need git fetch first.";
    if (commit.len) {
        Answer answer = git(out, system, changes->top, "merge-base", commit.ptr, "HEAD");
        changes->base = str_copy(out, first_line(&answer.output[0]));
        if (answer.has_succeeded) return (Error){0};
        problem = "has no commit in common with HEAD\nA shallow clone needs more history: git "
                  "fetch --unshallow.";
    }
    return (Error){.code = ERROR_USAGE,
                   .message = str_format(out, "--changed=%.*s %s", STR_ARG(ref), problem)};
}

static Answer list_tracked(Arena *out, const System *system, Str top, Str base) {
    if (!base.len) return git(out, system, top, "ls-files", "-z", "--cached");
    return git(out, system, top, "diff", "-z", "--name-status", "--no-renames", "--no-ext-diff",
               "--ignore-submodules=none", base.ptr, "--");
}

// A hook gets variables that name its repository. With them git takes the current folder for the
// top, and any submodule for that same repository.
static System without_repository(Arena *out, const System *system) {
    static const char *const names[] = {
        "GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=", "GIT_PREFIX=", "GIT_COMMON_DIR=", NULL};
    System plain = *system;
    plain.environment = (StrList){0};
    for (size_t i = 0; i < system->environment.count; i++) {
        if (!str_starts_with_any(system->environment.items[i], names))
            array_push(out, &plain.environment, system->environment.items[i]);
    }
    return plain;
}

static Error add_paths(Arena *out, const System *system, Str top, Str base, GitChanges *changes);

// Its folder alone would not show what was deleted. False if `path` is no submodule of `base`, or
// lacks the commit that this names.
static bool add_submodule(Arena *out, const System *system, Str top, Str base, Str path,
                          GitChanges *changes) {
    if (!base.len ||
        system->host->kind_of(system->host, path_child(out, path, S(".git"))) == FILE_ABSENT)
        return false;
    Str name = str_format(out, "%.*s:%.*s", STR_ARG(base), STR_ARG(path_relative(out, top, path)));
    Answer answer = git(out, system, top, "rev-parse", "--verify", "--quiet", name.ptr);
    System plain = without_repository(out, system);
    return answer.has_succeeded &&
           !add_paths(out, &plain, path, str_copy(out, first_line(&answer.output[0])), changes)
                .code;
}

static void add_ignored(Arena *out, const System *system, Str top, GitChanges *changes) {
    Answer answer = git(out, system, top, "ls-files", "-z", "--others", "--ignored", "--directory",
                        "--exclude-standard", "--exclude=node_modules");
    for (Str rest = strbuf_str(&answer.output[0]); rest.len;) {
        Str path = path_resolve(out, top, str_cut(&rest, '\0'));
        if (!str_is(path_name(path), "node_modules"))
            array_push(out, &changes->ignored.paths, path);
    }
    if (!file_facts(path_child(out, top, S(".gitmodules"))).exists) return;
    answer =
        git(out, system, top, "config", "-z", "--file=.gitmodules", "--get-regexp", "\\.path$");
    System plain = without_repository(out, system);
    for (Str rest = strbuf_str(&answer.output[0]); rest.len;) {
        (void)str_cut(&rest, '\n');
        Str path = path_resolve(out, top, str_cut(&rest, '\0'));
        if (path.len > top.len && path_is_inside(path, top) &&
            file_facts(path_child(out, path, S(".git"))).exists)
            add_ignored(out, &plain, path, changes);
    }
}

// A commit's date has whole seconds, so the time of its own file is better while it has one.
static int64_t time_of_commit(Arena *out, const System *system, Str top, Str commit) {
    Str name = str_format(out, "objects/%.2s/%s", commit.ptr, commit.ptr + 2);
    Answer place = git(out, system, top, "rev-parse", "--git-path", name.ptr);
    FileFacts facts = file_facts(path_resolve(out, top, first_line(&place.output[0])));
    if (facts.kind == FILE_REGULAR) return (int64_t)(facts.written_ms * 1e6);
    Answer date = git(out, system, top, "rev-list", "--timestamp", "--max-count=1", commit.ptr);
    return strtoll(str_to_c(out, first_line(&date.output[0])), NULL, 10) * 1000000000;
}

static Error add_paths(Arena *out, const System *system, Str top, Str base, GitChanges *changes) {
    Answer answers[] = {list_tracked(out, system, top, base),
                        git(out, system, top, "ls-files", "-z", "--others", "--exclude-standard",
                            "--exclude=node_modules")};
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        if (!answers[i].has_succeeded) return failure(out, &answers[i], "got no list from git");
        for (Str rest = strbuf_str(&answers[i].output[0]); rest.len;) {
            // Only a diff puts a status before each path.
            bool is_added = i > 0 || !base.len || str_is(str_cut(&rest, '\0'), "A");
            Str path = path_resolve(out, top, str_cut(&rest, '\0'));
            if (add_submodule(out, system, top, base, path, changes)) continue;
            array_push(out, &changes->paths, path);
            if (is_added) array_push(out, &changes->added, path);
        }
    }
    return (Error){0};
}

GitChanges git_changes(Arena *out, const System *system, Str cwd, Str ref) {
    GitChanges changes = {0};
    System plain = without_repository(out, system);
    Error error = find_top(out, &plain, cwd, &changes);
    // A work tree without a .git of its own can be found only through the variables.
    if (error.code && plain.environment.count < system->environment.count)
        error = find_top(out, system, cwd, &changes);
    else
        system = &plain;
    if (!error.code) error = find_base(out, system, ref, &changes);
    if (!error.code) error = add_paths(out, system, changes.top, changes.base, &changes);
    if (!error.code) add_ignored(out, system, changes.top, &changes);
    if (!error.code && changes.base.len && changes.ignored.paths.count)
        changes.ignored.since = time_of_commit(out, system, changes.top, changes.base);
    changes.error = error;
    return changes;
}

// One search for every line spares a process for each file.
Map git_texts(Arena *out, const System *system, Str cwd, Str commit, StrList paths) {
    static const char *const start[] = {"--literal-pathspecs",
                                        "-c",
                                        "grep.lineNumber=false",
                                        "-c",
                                        "grep.column=false",
                                        "-c",
                                        "grep.fullName=false",
                                        "grep",
                                        "-z",
                                        "--text",
                                        "--no-color",
                                        "--recurse-submodules",
                                        "-e",
                                        ""};
    System plain = without_repository(out, system);
    Map texts = {0};
    for (size_t next = 0; next < paths.count;) {
        Array(const char *) words = {0};
        for (size_t i = 0; i < COUNT_OF(start); i++) array_push(out, &words, start[i]);
        array_push(out, &words, str_to_c(out, commit));
        array_push(out, &words, "--");
        for (size_t bytes = 0; next < paths.count && bytes < MOST_PATH_BYTES; next++) {
            array_push(out, &words, str_to_c(out, path_relative(out, cwd, paths.items[next])));
            bytes += paths.items[next].len;
        }
        array_push(out, &words, NULL);
        Answer answer = ask(out, &plain, cwd, words.items);
        Str name = S("");
        StrBuf *text = NULL;
        for (Str rest = strbuf_str(&answer.output[0]); rest.len;) {
            Str own = str_skip(str_cut(&rest, '\0'), commit.len + 1);
            if (!text || !str_eq(own, name))
                text = map_add(out, &texts, path_resolve(out, cwd, own), sizeof(StrBuf));
            name = own;
            text->arena = out;
            strbuf_add(text, str_cut(&rest, '\n'));
            strbuf_add_byte(text, '\n');
        }
    }
    return texts;
}
