// What can stand before a framework's command: variables, and programs that start another one.
#include "base/path.h"
#include "framework/runner.h"
#include "project/package.h"
#include "project/start.h"

typedef struct {
    const char *commands;
    const char *subcommand;
    const char *value_flags; // its flags that take the next word
    // Applies its flags; NULL for a program that changes nothing that matters to a test.
    void (*apply)(Workspace *workspace, Start *start, OptionList options);
} Prefix;

static bool is_named(Str name, const char *list) {
    Str found;
    return name_list_find(list, name, &found);
}

static StrList values_of(Workspace *workspace, OptionList options, const char *names) {
    StrList values = {0};
    for (size_t i = 0; i < options.count; i++) {
        if (is_named(options.items[i].name, names))
            array_push(&workspace->scratch, &values, options.items[i].value);
    }
    return values;
}

static bool assign(Workspace *workspace, Start *start, Word word) {
    size_t length = variable_name_length(word.text);
    if (!length || !str_starts_with(str_skip(word.text, length), S("="))) return false;
    if (word.is_unknown) {
        start->is_inexact = true;
        return true;
    }
    Variable variable = {str_slice(word.text, 0, length), str_skip(word.text, length + 1),
                         .origin = start->origin};
    environment_set(&workspace->arena, &start->environment, variable);
    return true;
}

static void assign_all(Workspace *workspace, Start *start, StrList assignments) {
    for (size_t i = 0; i < assignments.count; i++)
        assign(workspace, start, (Word){.text = assignments.items[i]});
}

static StrList env_files(Workspace *workspace, OptionList options, const char *flags) {
    StrList files = values_of(workspace, options, flags);
    if (!files.count) array_push(&workspace->scratch, &files, S(".env"));
    return files;
}

static void apply_dotenv(Workspace *workspace, Start *start, OptionList options) {
    unsigned flags = values_of(workspace, options, "--no-expand").count ? 0 : ENV_FILE_EXPANDS;
    if (values_of(workspace, options, "-o --override").count) flags |= ENV_FILE_OVERRIDES;
    StrList cascade = values_of(workspace, options, "-c");
    StrList files = env_files(workspace, options, "-e");
    for (size_t i = 0; i < files.count; i++) {
        Secrets *secrets = start->environment.secrets;
        Str file = files.items[i];
        Str stage = cascade.count ? cascade.items[0] : S("");
        Str staged = secrets_join(secrets, file, S("."), stage);
        if (stage.len)
            start_load_env(workspace, start, secrets_join(secrets, staged, S("."), S("local")),
                           flags);
        if (cascade.count)
            start_load_env(workspace, start, secrets_join(secrets, file, S("."), S("local")),
                           flags);
        if (stage.len) start_load_env(workspace, start, staged, flags);
        start_load_env(workspace, start, file, flags);
    }
    assign_all(workspace, start, values_of(workspace, options, "-v"));
}

// xargs gets its arguments from the command before it.
static void apply_xargs(Workspace *workspace, Start *start, OptionList options) {
    (void)options;
    start_note_unknown(workspace, start, (Word){.text = S("the input of xargs")});
}

static const char c8_flags[] =
    "-r --reporter -x --exclude -n --include -o --reports-dir --report-dir --temp-directory "
    "--temp-dir -c --config --lines --branches --functions --statements --src -e --extension";

// Keeps the flags that say what is measured, and the thresholds.
static void apply_c8(Workspace *workspace, Start *start, OptionList options) {
    (void)workspace;
    static const char kept[] =
        "--include|-n --exclude|-x --extension|-e --all --src --config|-c "
        "--exclude-after-remap --exclude-node-modules --allowExternal --omit-relative "
        "--check-coverage --no-check-coverage --100 --per-file "
        "--lines --branches --functions --statements";
    start->coverage.wrapper = S("c8");
    for (size_t i = 0; i < options.count; i++) {
        Option option = options.items[i];
        if (name_list_find(kept, option.name, &option.name))
            start_add_flag(start, &start->coverage.wrapper_args, option);
    }
}

static const char nyc_flags[] =
    "-r --reporter -x --exclude -n --include -e --extension -i --require -t --temp-dir "
    "--temp-directory --report-dir --cache-dir --cwd --nycrc-path --parser-plugins "
    "--ignore-class-methods --lines --branches --functions --statements";

// Keeps all flags but those that say where data and reports go.
static void apply_nyc(Workspace *workspace, Start *start, OptionList options) {
    (void)workspace;
    static const char dropped[] = "-r --reporter --report-dir -t --temp-dir --temp-directory "
                                  "--clean --no-clean -s --silent --show-process-tree";
    start->coverage.wrapper = S("nyc");
    for (size_t i = 0; i < options.count; i++) {
        if (!is_named(options.items[i].name, dropped))
            start_add_flag(start, &start->coverage.wrapper_args, options.items[i]);
    }
}

static const Prefix prefixes[] = {
    {"dotenv", NULL, "-e -v -c -p", apply_dotenv},
    {"dotenvx", "run", "-f --env-file -e --env --convention", NULL},
    {"env-cmd", NULL, "-f --file -e --environments -r --rc-file", NULL},
    {"env cross-env cross-env-shell", NULL, "-u", NULL},
    {"npx pnpx bunx vpx", NULL, "-p --package", NULL},
    {"npm pnpm yarn vp", "exec", "--package", NULL},
    {"pnpm yarn", "dlx", "--package", NULL},
    {"npm bun", "x", "--package", NULL},
    {"nx", "exec", "", NULL},
    {"xargs", NULL, "-n -P -L", apply_xargs},
    {"timeout", NULL, "-s -k", NULL},
    {"if then elif else while until do { !", NULL, "", NULL},
    {"c8", NULL, c8_flags, apply_c8},
    {"nyc", NULL, nyc_flags, apply_nyc},
    {"time exec command nice corepack xvfb-run xvfb-maybe", NULL, "-n -s", NULL},
};

// The real program runs. The env files of the first are read only to predict what a config
// sees.
static const char real_wrappers[] = "dotenv dotenvx env-cmd xargs timeout xvfb-run xvfb-maybe";

static OptionList take_options(Workspace *workspace, const Prefix *prefix, WordList *words) {
    OptionList options = {0};
    while (str_starts_with(words_at(*words, 0), S("-"))) {
        Str value = words_at(*words, 0);
        Str name = str_cut(&value, '=');
        *words = words_skip(*words, 1);
        if (str_is(name, "--")) break;
        if (!value.len && is_named(name, prefix->value_flags) &&
            !str_starts_with(words_at(*words, 0), S("-"))) {
            value = words_at(*words, 0);
            *words = words_skip(*words, 1);
        }
        array_push(&workspace->scratch, &options, (Option){name, value.len ? value : (Str){0}});
    }
    return options;
}

// A framework that is a package of the workspace has its entry file outside node_modules.
static bool is_workspace_entry(Workspace *workspace, const Start *start, Str word) {
    for (const Framework *const *framework = frameworks; *framework; framework++) {
        const Detection *detection = (*framework)->detection;
        if (!detection || !detection->entry || !str_ends_with(word, str_from(detection->entry)))
            continue;
        Str home = str_slice(word, 0, word.len - strlen(detection->entry));
        const Folder *package = folder_get(workspace, real_folder(workspace, start->cwd, home));
        const Folder *user =
            folder_nearest(workspace, folder_get(workspace, start->cwd), "package.json");
        if (user && package_declared(user, str_from(detection->packages[0])).ptr &&
            str_is_any(json_string(json_get(package->manifest, "name")), detection->packages))
            return true;
    }
    return false;
}

// `node FLAGS path/to/tool ARGS`, where the tool is a framework's entry file.
static bool take_node(Workspace *workspace, Start *start, WordList *words) {
    if (!str_is(command_name(words_at(*words, 0)), "node")) return false;
    size_t tool = 1;
    while (tool < words->count &&
           !((str_contains(words->items[tool].text, S("node_modules/")) ||
              is_workspace_entry(workspace, start, words->items[tool].text)) &&
             !str_starts_with(words->items[tool].text, S("-")) &&
             !is_named(words->items[tool - 1].text,
                       "-r --require --import --loader --experimental-loader")) &&
           !words->items[tool].is_unknown)
        tool++;
    if (tool == words->count) return false;
    start->runtime_args.capacity = start->runtime_args.count;
    for (size_t i = 1; i < tool; i++) {
        Str flag = words->items[i].text;
        if (str_is(flag, "--test")) return false;
        if (!is_named(flag, "--inspect* --debug* --watch*"))
            array_push(&workspace->arena, &start->runtime_args, flag);
    }
    Word *entry = &words->items[tool];
    if (entry->is_unknown) { // $(yarn bin tool), or $(npm bin)/tool
        entry->text = str_skip(entry->text, str_find_last(entry->text, ' ') + 1);
        entry->text.len -= str_ends_with(entry->text, S(")"));
    }
    *words = words_skip(*words, tool);
    return true;
}

// cross-env removes a second layer of quotes, which scripts add for the sake of Windows.
static void take_unquoted(Workspace *workspace, Start *start, WordList *words) {
    for (; words->count; *words = words_skip(*words, 1)) {
        Word word = words->items[0];
        Str value = word.text;
        Str name = str_cut(&value, '=');
        if (value.len > 1 && (value.ptr[0] == '"' || value.ptr[0] == '\'') &&
            value.ptr[value.len - 1] == value.ptr[0])
            word.text = secrets_join(start->environment.secrets, name, S("="),
                                     str_slice(value, 1, value.len - 1));
        if (!assign(workspace, start, word)) return;
    }
}

// All that comes before the words is left to the real shell, also in a printed command.
static void leave_to_shell(Start *start, WordList words) {
    start->needs_shell = true;
    start->wrapped = words.count ? words.items[0].source : NULL;
}

bool start_take_prefix(Workspace *workspace, Start *start, WordList *words) {
    if (!words->count) return false;
    Word first = words->items[0];
    // A word such as `$(cat .env)` gives variables, but `$(npm bin)/tool` is the command.
    bool gives_variables =
        first.is_unknown && words->count > 1 && str_ends_with(first.text, S(")"));
    if (assign(workspace, start, first) || gives_variables) {
        *words = words_skip(*words, 1);
        start->is_inexact |= first.is_unknown;
        if (first.is_unknown) leave_to_shell(start, *words);
        return true;
    }
    Str name = command_name(words->items[0].text);
    for (const Prefix *prefix = prefixes; prefix < prefixes + COUNT_OF(prefixes); prefix++) {
        if (!is_named(name, prefix->commands) ||
            (prefix->subcommand && !str_is(words_at(*words, 1), prefix->subcommand)))
            continue;
        *words = words_skip(*words, prefix->subcommand ? 2 : 1);
        OptionList options = take_options(workspace, prefix, words);
        if (str_is(name, "timeout")) *words = words_skip(*words, 1);
        if (is_named(name, real_wrappers) || (str_is(name, "env") && options.count > 0)) {
            leave_to_shell(start, *words);
            start->is_inexact |= !prefix->apply && !str_is(name, "timeout");
        }
        start->needs_shell |= str_is(name, "!"); // it inverts the framework's exit code
        if (str_starts_with(name, S("cross-env"))) take_unquoted(workspace, start, words);
        if (prefix->apply) prefix->apply(workspace, start, options);
        return true;
    }
    Start attempt = *start;
    if (!take_node(workspace, &attempt, words)) return false;
    *start = attempt;
    return true;
}

bool starts_take_gate(Workspace *workspace, StartList starts, const Start *context,
                      WordList words) {
    Str tool = context->coverage.wrapper;
    if (!tool.len || !is_named(words_at(words, 0), "check-coverage report")) return false;
    const Prefix *prefix = prefixes;
    while (!is_named(tool, prefix->commands)) prefix++;
    Start gate = *context;
    if (!str_is(words_at(words, 0), "report"))
        start_add_flag(&gate, &gate.coverage.wrapper_args, (Option){.name = S("--check-coverage")});
    words = words_skip(words, 1);
    prefix->apply(workspace, &gate, take_options(workspace, prefix, &words));
    if (!arguments_have(gate.coverage.wrapper_args, "--check-coverage --100")) return false;
    bool is_taken = false;
    for (size_t i = 0; i < starts.count; i++) {
        CoverageLaunch *coverage = &starts.items[i].coverage;
        if (!str_eq(coverage->wrapper, tool)) continue;
        coverage->wrapper_args.capacity = coverage->wrapper_args.count;
        array_append(&workspace->arena, &coverage->wrapper_args, gate.coverage.wrapper_args);
        is_taken = true;
    }
    return is_taken;
}
