#include "project/roles.h"

#include "base/path.h"
#include "os/text.h"
#include "project/member_scripts.h"
#include "project/task_calls.h"

enum { MOST_EXTENDED_CONFIGS = 8, MOST_NESTED_SHELLS = 4, MOST_HIDDEN_COMMANDS = 512 };

static bool is_named(Str name, const char *list) {
    return name_list_find(list, name, &(Str){0});
}

static bool has_word(WordList words, const char *list) {
    for (size_t i = 1; i < words.count; i++) {
        if (is_named(words.items[i].text, list)) return true;
    }
    return false;
}

static bool writes_file(WordList words) {
    for (size_t i = 0; i < words.count; i++) {
        if (words.items[i].writes_file) return true;
    }
    return false;
}

static bool config_emits_nothing(Workspace *workspace, Str path) {
    Arena *scratch = &workspace->scratch;
    if (workspace->host->kind_of(workspace->host, path) == FILE_FOLDER)
        path = path_child(scratch, path, S("tsconfig.json"));
    for (int i = 0; i < MOST_EXTENDED_CONFIGS; i++) {
        Str text = host_read_text(workspace->host, scratch, path).text;
        const Json *config = json_parse(scratch, text, JSON_WITH_COMMENTS).root;
        const Json *value = json_get(json_get(config, "compilerOptions"), "noEmit");
        if (value || json_get(config, "references"))
            return json_is_true(value) && !json_get(config, "references");
        Str base = json_string(json_get(config, "extends"));
        if (!str_starts_with(base, S("."))) break;
        path = path_resolve(scratch, path_parent(path), base);
    }
    return false;
}

static bool compiler_emits_nothing(Workspace *workspace, Str cwd, WordList words) {
    Str project = S(".");
    for (size_t i = 1; i < words.count; i++) {
        Str word = words.items[i].text;
        if (is_named(word, "--noEmit")) return !str_is(words_at(words, i + 1), "false");
        if (is_named(word, "-p --project")) project = words_at(words, i + 1);
    }
    bool has_only_project = words.count == 1 || (words.count == 3 && !str_is(project, "."));
    return (has_only_project || str_is(words_at(words, 2), ".")) &&
           config_emits_nothing(workspace, path_resolve(&workspace->scratch, cwd, project));
}

static bool is_runtime(Str name) {
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        const Detection *detection = (*framework)->detection;
        if (detection && detection->runtime && str_is(name, detection->runtime->command))
            return true;
    }
    return false;
}

static bool only_checks(Workspace *workspace, Str cwd, Str name, WordList words) {
    if (is_named(name, "tsc tsgo vue-tsc")) return compiler_emits_nothing(workspace, cwd, words);
    // The name of the project's own program, or of a task in a Makefile, proves nothing.
    Str program = words_at(words, 0);
    if (str_contains(program, S("/")) && !str_contains(program, S("node_modules"))) return false;
    bool has_own_checks =
        is_runtime(name) ||
        is_named(name, "astro gts next ng nuxt expo vue-cli-service tsdx dts aegir kcd-scripts vp "
                       "redocly spectral buf cargo go");
    return str_contains(name, S("lint")) ||
           is_named(name, "prettier biome rome dprint oxfmt xo standard semistandard ts-standard "
                          "jshint jscs tsd tstyche attw knip depcheck cspell flow svelte-check "
                          "size-limit bundlesize sherif syncpack madge depcruise license-checker "
                          "editorconfig-checker installed-check type-coverage audit") ||
           (has_own_checks && is_named(words_at(words, 1), "lint fmt audit")) ||
           (command_is_package_manager(name) && str_is(words_at(words, 1), "audit")) ||
           (str_is(words_at(words, 1), "check") &&
            (is_named(name, "astro gts vp") || is_runtime(name)));
}

static bool only_reads(WordList words) {
    if (writes_file(words)) return false;
    while (is_named(words_at(words, 0), "if then elif else while do ! {") ||
           str_contains(words_at(words, 0), S("=")))
        words = words_skip(words, 1);
    Str name = command_name(words_at(words, 0));
    Str second = words_at(words, 1);
    if (str_is(name, "git")) return is_named(second, "rev-parse ls-files diff describe log");
    if (str_is(name, "node")) return is_named(second, "-p --print -v --version");
    if (command_is_package_manager(name)) return is_named(second, "bin root prefix");
    return !words.count || (str_is(name, "xargs") && is_named(second, "-*") && words.count == 2) ||
           (str_is(name, "xargs") && words.count == 1) ||
           is_named(name, "export set unset local readonly . source cd return exit fi done } for "
                          "test [ [[ true false : echo printf cat pwd dirname basename realpath "
                          "readlink ls find grep egrep sed awk cut tr sort head tail wc jq date "
                          "uname nproc which hostname whoami id expr mktemp");
}

static bool hides_work(Workspace *workspace, const Start *context, WordList words, int depth);

// A substitution ends with the first `)` that closes no group of its own.
static bool text_does_work(Workspace *workspace, const Start *context, Str text, int depth) {
    int groups = 0;
    for (int i = 0; text.len && groups >= 0; i++) {
        WordList words;
        CommandKind kind =
            words_next_command(&workspace->scratch, &context->environment, &text, &words);
        groups += (kind == COMMAND_OPEN_GROUP) - (kind == COMMAND_CLOSE_GROUP);
        if (i == MOST_HIDDEN_COMMANDS || depth == MOST_NESTED_SHELLS || !only_reads(words) ||
            hides_work(workspace, context, words, depth + 1))
            return true;
    }
    return false;
}

static bool word_does_work(Workspace *workspace, const Start *context, Str word, int depth) {
    for (size_t at = 0; (at = str_find(word, S("$("), at)) != STR_NOT_FOUND; at++) {
        Str inner = str_skip(word, at + 2);
        if (!str_starts_with(inner, S("(")) && text_does_work(workspace, context, inner, depth))
            return true;
    }
    for (str_cut(&word, '`'); word.len; str_cut(&word, '`')) {
        if (text_does_work(workspace, context, str_cut(&word, '`'), depth)) return true;
    }
    return false;
}

static bool hides_work(Workspace *workspace, const Start *context, WordList words, int depth) {
    for (size_t i = 0; i < words.count; i++) {
        if (words.items[i].is_unknown &&
            word_does_work(workspace, context, words.items[i].text, depth))
            return true;
    }
    Str second = words_at(words, 1);
    if (str_is(words_at(words, 0), "trap"))
        return text_does_work(workspace, context, second, depth);
    bool is_env_file =
        str_contains(path_name(second), S(".env")) && !str_ends_with(second, S(".sh"));
    if (!is_named(words_at(words, 0), ". source") || is_env_file) return false;
    Str path = path_resolve(&workspace->scratch, context->cwd, second);
    return text_does_work(workspace, context,
                          host_read_text(workspace->host, &workspace->scratch, path).text, depth);
}

bool command_hides_work(Workspace *workspace, const Start *context, WordList words) {
    return hides_work(workspace, context, words, 0);
}

bool command_is_other_runner(WordList words) {
    Str name = command_name(words_at(words, 0));
    if (is_named(name, "ng ember")) return is_named(words_at(words, 1), "test e2e exam");
    return is_named(name, "tape tap karma uvu lab qunit testem wdio nightwatch testcafe "
                          "protractor cucumber-js web-test-runner wtr nodeunit vows brittle");
}

bool script_name_runs_tests(Str name) {
    static const char *const preparing[] = {
        "build",  "bundle",  "clean",    "clear",    "compil", "copy",  "creat",   "db",
        "deps",   "docker",  "download", "drop",     "env",    "fetch", "fixture", "gen",
        "init",   "install", "link",     "migrat",   "pre",    "reset", "seed",    "serve",
        "set",    "start",   "sync",     "transpil", "tsc",    "up",    "wait",    "data",
        "before", "boot",    "make",     "pack",     NULL};
    return str_starts_with(name, S("test:")) && !str_contains_any(name, preparing);
}

bool script_name_is_test(Str name) {
    return str_is(name, "test") || script_name_runs_tests(name);
}

static bool says_tidying(Str name) {
    static const char *const signs[] = {"after",   "clean",   "clear",  "cov",    "deploy",
                                        "down",    "drop",    "kill",   "merge",  "mock",
                                        "notify",  "publish", "remove", "report", "reset",
                                        "restore", "result",  "stop",   "upload", NULL};
    return str_contains_any(name, signs);
}

bool script_name_is_later_test(Str name) {
    return str_starts_with(name, S("test")) && !says_tidying(name) &&
           !is_named(name, "test:post test:serve");
}

// A word of its own must say so: `latest.js` and `inspect.js` do not.
bool path_is_later_test(Str path) {
    for (size_t start = 0, end = 0; start < path.len; start = ++end) {
        while (end < path.len && !byte_is_one_of(path.ptr[end], "/._-:")) end++;
        if (is_named(str_slice(path, start, end), "test tests spec specs e2e smoke"))
            return !says_tidying(path) && !str_starts_with(path_name(path), S("serve"));
    }
    return false;
}

bool command_is_later_test(WordList words) {
    Str program = words_at(words, 0);
    Str name = command_name(program);
    if (is_named(name, "pytest tox phpunit rspec bats ctest")) return true;
    if (is_named(name, "make just task gulp grunt jake rake cargo go dotnet mvn gradle gradlew"))
        return path_is_later_test(words_at(words, 1));
    if (!is_runtime(name) && !is_named(name, "node tsx ts-node babel-node zx sh bash python*"))
        return str_contains(program, S("/")) && path_is_later_test(program);
    for (size_t i = 1; i < words.count; i++) {
        Str word = words.items[i].text;
        if (!str_starts_with(word, S("-")) && path_is_later_test(word)) return true;
    }
    return false;
}

bool command_can_reach_packages(WordList words) {
    return command_runs_scripts(words) ||
           is_named(command_name(words_at(words, 0)), "lerna turbo nx rush moon lage wsrun");
}

bool command_executes_in_packages(WordList words) {
    return has_word(words, "exec");
}

bool jtr_command_runs_all(WordList words) {
    for (size_t i = 2; i < words.count; i++) {
        Str word = words.items[i].text;
        if (is_named(word,
                     "-- --script* --project* --framework* --tag* --exclude* -t* --related*") ||
            (!str_starts_with(word, S("-")) &&
             !is_named(words_at(words, i - 1), "--junit --lcov -j --jobs --retries --timeout")))
            return false;
    }
    return is_named(words_at(words, 1), "run watch");
}

StrList command_task_words(Arena *out, WordList words) {
    static const char places[] =
        "--filter -F -w --workspace workspace --scope -C --prefix --cwd --dir "
        "-p --projects --exclude --ignore";
    StrList tasks = {0};
    // Such a command only describes its tasks.
    if (command_is_task_runner(words) && (has_word(words, "--dry --dry=* --dry-run* --graph*") ||
                                          is_named(words_at(words, 1), "show graph ls query")))
        return tasks;
    for (size_t i = 1; i < words.count; i++) {
        Str value = words.items[i].text;
        Str flag = str_contains(value, S("=")) ? str_cut(&value, '=') : words.items[i - 1].text;
        // pnpm's `-w` takes no value.
        if (is_named(flag, places) && !str_is(value, "test")) continue;
        while (value.len) array_push(out, &tasks, str_cut(&value, ','));
    }
    return tasks;
}

StrList command_test_tasks(Workspace *workspace, WordList words) {
    StrList tasks = command_task_words(&workspace->scratch, words);
    StrList tests = {0};
    for (size_t i = 0; i < tasks.count; i++) {
        Str task = str_is(tasks.items[i], "t") ? S("test") : tasks.items[i];
        if (is_named(task, "test test:* test-* /^test* /test*") ||
            (str_ends_with(task, S(":test")) && !str_contains(task, S("#"))) ||
            (task.len && str_eq(task, workspace->choosing.script)))
            array_push(&workspace->scratch, &tests, task);
    }
    return tests;
}

// The package managers come here only with flags that send them to other packages.
static Role role_across_packages(Workspace *workspace, Str cwd, WordList words) {
    if (command_test_tasks(workspace, words).count) return ROLE_FAN_OUT;
    Role role = ROLE_WORK;
    bool does_work = has_word(words, "build*");
    Folder *place = folder_get(workspace, cwd);
    for (size_t i = 1; i < words.count; i++) {
        Str value = words.items[i].text;
        Str flag = str_contains(value, S("=")) ? str_cut(&value, '=') : words.items[i - 1].text;
        if (is_named(flag, "-C --prefix --cwd --dir"))
            place = folder_get(workspace, real_folder(workspace, cwd, value));
    }
    StrList tasks = command_task_words(&workspace->scratch, words);
    for (size_t i = 0; i < tasks.count; i++) {
        if (!task_only_checks(workspace, place, tasks.items[i])) continue;
        role = ROLE_CHECK;
        does_work |=
            !str_eq(place->path, cwd) && package_script_does_work(workspace, place, tasks.items[i]);
    }
    return does_work ? ROLE_WORK : role;
}

Role role_of_command(Workspace *workspace, Str cwd, WordList words) {
    Str name = command_name(words_at(words, 0));
    if (str_is(name, "jtr")) return ROLE_JTR;
    if (only_checks(workspace, cwd, name, words)) return ROLE_CHECK;
    if (command_can_reach_packages(words)) return role_across_packages(workspace, cwd, words);
    if (writes_file(words)) return ROLE_WORK;
    if (is_named(name, "echo printf true : fi done esac }")) return ROLE_NONE;
    if (is_named(name, "test [ [[ exit false for case")) return ROLE_CONDITION;
    // These list the files for a checker, as in `git ls-files | xargs eslint`.
    if ((str_is(name, "git") && str_is(words_at(words, 1), "ls-files")) ||
        (str_is(name, "find") && !has_word(words, "-delete -exec* -ok* -fprint*")))
        return ROLE_CONDITION;
    return ROLE_WORK;
}
