// Sets up the evaluator for a config, and lets the framework's adapter read it.
#include "base/embedded.h"
#include "base/path.h"
#include "eval/resolve.h"
#include "os/platform.h"
#include "project/coverage_tools.h"
#include "project/package.h"
#include "project/setup.h"

#include <math.h>

typedef struct {
    Workspace *workspace;
    const Setup *setup;
    const Detection *detection;
    Environment environment; // as the config sees it
    bool uses_secrets;
} ConfigEvaluation;

static bool import_shim(Eval *eval, const Shim *shim, Value *exports) {
    Str text = embedded_text(shim->path);
    if (text.ptr) *exports = eval_module_text(eval, str_from(shim->path), text).exports;
    return text.ptr != NULL;
}

// Plug'n'Play has no node_modules to search. Its map leads to the packages outside archives.
static Str resolve_by_map(Eval *eval, Str from, Str specifier) {
    Workspace *workspace = ((const ConfigEvaluation *)eval_context(eval))->workspace;
    if (!path_is_absolute(from)) return S("");
    const Folder *root =
        folder_nearest(workspace, folder_get(workspace, path_parent(from)), ".pnp.cjs");
    Str name = specifier_package(specifier);
    Str subpath = str_skip(specifier, name.len + 1);
    const Package *package = root ? pnp_find(workspace, root, path_parent(from), name) : NULL;
    if (!package) return S("");
    Str manifest = path_child(eval_arena(eval), package->folder, S("package.json"));
    Str exported = eval_resolve(eval, manifest, specifier);
    if (exported.len) return exported;
    return eval_resolve(eval, manifest, str_concat(eval_arena(eval), S("./"), subpath));
}

static Str resolve(Eval *eval, Str from, Str specifier) {
    Str path = eval_resolve(eval, from, specifier);
    return path.len ? path : resolve_by_map(eval, from, specifier);
}

static void load_env(Arena *out, ConfigEvaluation *context, Str name) {
    Str path = path_resolve(out, context->setup->start.cwd, name);
    environment_load(out, &context->environment, (EnvFile){.path = path});
}

// Of several files, the last one wins.
static void load_runtime_env(Arena *out, ConfigEvaluation *context) {
    StrList args = context->setup->start.runtime_args;
    for (size_t i = args.count; i-- > 0;) {
        Str value = args.items[i];
        if (str_starts_with(str_cut(&value, '='), S("--env-file")))
            load_env(out, context, value.len || i + 1 == args.count ? value : args.items[i + 1]);
        if (str_ends_with(args.items[i], S("dotenv/config"))) load_env(out, context, S(".env"));
    }
}

static bool import_package(Eval *eval, Str specifier, Value *exports) {
    ConfigEvaluation *context = eval_context(eval);
    Str found;
    if (name_list_find("dotenv dotenv/config", specifier, &found))
        load_env(eval_arena(eval), context, S(".env"));
    for (const Shim *shim = context->detection->shims; shim && shim->path; shim++) {
        if (name_list_find(shim->specifiers, specifier, &found))
            return import_shim(eval, shim, exports);
    }
    if (str_starts_with(specifier, S(".")) || path_is_absolute(specifier)) return false;
    Str path = resolve_by_map(eval, context->setup->config, specifier);
    // Of other installed packages, only shared configs are small and plain enough to evaluate.
    if (!path.len && (str_contains(specifier, S("config")) || str_contains(specifier, S("preset"))))
        path = eval_resolve(eval, context->setup->config, specifier);
    if (!path.len) return false;
    ModuleResult module = eval_module(eval, path);
    *exports = module.exports;
    return !module.error.code;
}

static bool read_global(Eval *eval, Str name, Value *value) {
    if (!str_is(name, "frameworkMajor")) return false;
    Version version = ((const ConfigEvaluation *)eval_context(eval))->setup->version;
    *value = value_number(version.major || version.minor ? (double)version.major : INFINITY);
    return true;
}

static Str read_runtime_version(Eval *eval) {
    const ConfigEvaluation *context = eval_context(eval);
    Workspace *workspace = context->workspace;
    if (context->detection->runtime) return S("");
    Version version =
        runtime_find(workspace, folder_get(workspace, context->setup->start.cwd), NULL)->version;
    return version.major ? str_format(eval_arena(eval), "%d.%d.%d", version.major, version.minor,
                                      version.patch)
                         : S("");
}

// A run inherits jtr's own environment, so every variable is known.
static bool read_variable(Eval *eval, Str name, Value *value) {
    ConfigEvaluation *context = eval_context(eval);
    Variable variable = environment_get(eval_arena(eval), &context->environment, name);
    context->uses_secrets |= variable.is_secret;
    Str text = variable.value;
    for (const char *const *pair = context->detection->config_variables; pair && *pair; pair += 2) {
        if (!text.ptr && str_is(name, pair[0])) text = str_from(pair[1]);
    }
    *value = text.ptr ? value_string(text) : value_undefined();
    return true;
}

// A member's sets may join those of its owner, so each remembers its config.
static void keep_loading(Setup *setup, ConfigReader *reader) {
    setup->loading = reader->loading;
    for (size_t i = 0; i <= reader->sets.count; i++) {
        Loading *loading = i ? reader->sets.items[i - 1]->loading : &setup->loading;
        if (!loading) continue;
        if (setup->config.len) array_push(reader->arena, &loading->configs, setup->config);
        loading->is_partial |= reader->problems.count || setup->skips_config;
    }
}

static Start variable_start(const ConfigEvaluation *context, Arena *scratch) {
    Start start = context->setup->start;
    Str name = str_from(context->detection->options_variable);
    Str text = name.len ? environment_get(scratch, &start.environment, name).value : S("");
    start.options = (OptionList){0};
    start.arguments = (StrList){0};
    if (!text.len) return start;
    WordList words = {0};
    (void)words_next_command(scratch, &start.environment, &text, &words);
    // No shell sees them.
    for (size_t i = 0; i < words.count; i++) words.items[i].is_pattern = false;
    start_add_arguments(context->workspace, &start, words);
    return start;
}

static void add_problems(ConfigReader *reader, ErrorList problems) {
    for (size_t i = 0; i < problems.count; i++) {
        Error problem = problems.items[i];
        config_problem(reader, problem.code, problem.where, problem.message);
    }
}

static bool has_secret_words(const Start *start) {
    const Secrets *secrets = start->environment.secrets;
    bool has_secret = false;
    for (size_t i = 0; i < start->arguments.count; i++)
        has_secret |= secrets_are_in(secrets, start->arguments.items[i]);
    for (size_t i = 0; i < start->options.count; i++)
        has_secret |= secrets_are_in(secrets, start->options.items[i].value);
    return has_secret;
}

// Only the problems about unknown values quote no pattern or path from the config.
static void hide_problems(const Start *start, ErrorList problems) {
    for (size_t i = 0; i < problems.count; i++) {
        Error *problem = &problems.items[i];
        if (secrets_are_in(start->environment.secrets, start->config))
            problem->where = (Location){.path = start->file};
        if (problem->code != ERROR_UNKNOWN_VALUE)
            problem->message = S("a part of the config cannot be read, and the details could show "
                                 "a value from an env file. Run the framework to see them.");
    }
}

// Where the real shell runs the script, the real tool does all this.
static void read_coverage(Setup *setup, ConfigReader *reader) {
    const Start *start = &setup->start;
    if (reader->is_member || start->observed_runtime.len) return;
    ToolSettings tool = {0};
    if (start->coverage.wrapper.len) tool = coverage_tool_read(reader, &start->coverage);
    setup->tool_preloads = tool.may_preload;
    setup->drops_thresholds = (start->coverage.is_asked && reader->has_thresholds) ||
                              (tool.has_thresholds && !start->script);
}

static void keep_results(Setup *setup, ConfigReader *reader) {
    if (!setup->skips_config && !str_eq(setup->config, reader->config))
        setup->config = str_copy(reader->arena, reader->config);
    keep_loading(setup, reader);
    setup->sets = reader->sets;
    setup->members = reader->members;
    setup->parts = reader->parts;
    setup->project_name = reader->project_name;
    setup->refusal = reader->refusal;
    setup->details = reader->details;
    setup->problems = reader->problems;
    setup->added_args = reader->added_args;
    setup->targets = reader->targets;
    setup->exports_are_tests = reader->exports_are_tests;
    setup->has_own_section = reader->has_own_section;
}

void setup_read(Workspace *workspace, Setup *setup, Str folder) {
    const Start *start = &setup->start;
    ConfigEvaluation context = {workspace, setup, start->framework->detection, start->environment,
                                false};
    EvalHooks hooks = {
        .context = &context,
        .cwd = start->cwd,
        .platform = str_from(platform_name),
        .runtime_version = read_runtime_version,
        .import = import_package,
        .global = read_global,
        .variable = read_variable,
        .keeps_wrapped = true,
    };
    Arena scratch = {0};
    load_runtime_env(&scratch, &context);
    Start from_variable = variable_start(&context, &scratch);
    ConfigReader reader = {
        .arena = &workspace->arena,
        .scratch = &scratch,
        .patterns = &workspace->patterns,
        .host = workspace->host,
        .eval = eval_new(&scratch, workspace->sources, hooks),
        .resolve = resolve,
        .framework = start->framework,
        .version = setup->version,
        .cwd = start->cwd,
        .folder = folder,
        .config = setup->skips_config ? S("") : setup->config,
        .is_member = setup->sign == SIGN_MEMBER,
        .is_assumed = setup->sign >= SIGN_DEPENDENCY || start->problems.count,
        .wrapper = start->wrapper,
        .options = start->options,
        .arguments = start->arguments,
        .variable_options = from_variable.options,
        .variable_arguments = from_variable.arguments,
        .script = start->origin,
        .part = start->part,
        .target_options = start->target_options,
    };
    context.detection->read_config(&reader);
    add_problems(&reader, start->problems);
    add_problems(&reader, eval_problems(reader.eval));
    setup->uses_secrets =
        context.uses_secrets || has_secret_words(start) || has_secret_words(&from_variable);
    if (setup->uses_secrets) hide_problems(start, reader.problems);
    read_coverage(setup, &reader);
    keep_results(setup, &reader);
    arena_free(&scratch);
    sources_trim(workspace->sources);
}
