#include "project/explanation.h"

#include "base/path.h"
#include "project/attaching.h"
#include "project/choice.h"
#include "project/package.h"

typedef struct {
    Workspace *workspace;
    Arena *out;
    Str cwd;
    Choice choice;
    Explanation explanation;
} Writer;

static void add(Writer *writer, const char *name, Str value, Str origin) {
    if (value.len)
        array_push(writer->out, &writer->explanation.facts,
                   (Fact){name, str_copy(writer->out, value), str_copy(writer->out, origin)});
}

static Str shown(const Writer *writer, Str path) {
    if (!path_is_inside(path, writer->workspace->root)) return path;
    return path_relative(writer->out, writer->cwd, path);
}

// The jtr.json that sets the key, or else `otherwise`.
static Str origin_of(const Writer *writer, const char *key, Str otherwise) {
    const Rule *rule = overrides_find(writer->choice.overrides, key);
    if (!rule) return otherwise;
    return str_format(writer->out, "%s in %.*s", key,
                      STR_ARG(workspace_display(writer->workspace, rule->file)));
}

static Str version_text(Arena *out, Version version) {
    if (!version.major && !version.minor) return S("unknown");
    return str_format(out, "%d.%d.%d", version.major, version.minor, version.patch);
}

static void add_framework(Writer *writer, const Framework *imported) {
    const Setup *setup = writer->choice.setup;
    Str evidence = setup->owner->evidence;
    if (imported == setup->start.framework && setup->sign != SIGN_IMPORT)
        evidence = str_concat(writer->out, S("the file's import, and "), evidence);
    add(writer, "framework", str_from(setup->start.framework->name),
        origin_of(writer, "framework", evidence));
    Str origin = S("that of its runtime");
    if (!setup->start.framework->detection->is_built_in) origin = S("not installed");
    Version version = launch_version(writer->workspace, &setup->start, &origin);
    add(writer, "version", version_text(writer->out, version), origin);
}

static void add_config(Writer *writer) {
    const Setup *setup = writer->choice.setup;
    const Setup *owner = setup->owner;
    Str origin =
        owner->start.config.len ? owner->start.origin : S("the one that the framework finds");
    origin = origin_of(writer, "config", origin);
    if (owner->skips_config)
        origin = str_concat(writer->out, origin, S("; not read, as jtr.json asks"));
    const Secrets *secrets = owner->start.environment.secrets;
    if (secrets_are_in(secrets, owner->start.config))
        add(writer, "config", secrets_hide(secrets, owner->start.config), origin);
    else if (owner->config.len)
        add(writer, "config", shown(writer, owner->config), origin);
    if (setup != owner)
        add(writer, "member",
            shown(writer, setup->config.len ? setup->config : setup->folder->path),
            setup->evidence);
    Fit fit = writer->choice.fit;
    if (!writer->choice.is_test || setup->uses_secrets) return;
    if (fit.set) add(writer, "project", fit.set->name, S(""));
    if (fit.pattern) add(writer, "pattern", fit.pattern->text, fit.pattern->origin);
}

static void add_scripts(Writer *writer, const Launch *launch) {
    StrList lines = {0};
    for (size_t i = 0; i < launch->steps.count; i++)
        array_push(writer->out, &lines, launch->steps.items[i].line);
    add(writer, "steps", str_join(writer->out, lines, S("; ")), S(""));
    if (launch->script) add(writer, "shell", launch->script->step.line, launch->script->origin);
}

static void add_launch(Writer *writer, const Launch *launch) {
    const Setup *owner = writer->choice.setup->owner;
    const Start *start = &owner->start;
    Str origin = start->origin.len            ? start->origin
                 : owner->sign == SIGN_CONFIG ? S("the config's folder")
                                              : S("the package's folder");
    add(writer, "cwd", shown(writer, launch->cwd), origin_of(writer, "cwd", origin));
    if (start->custom_command.count) {
        add(writer, "runtime", launch->runtime, start->origin);
    } else {
        const Executable *runtime =
            runtime_find(writer->workspace, folder_get(writer->workspace, start->cwd),
                         start->framework->detection->runtime);
        Str version = version_text(writer->out, runtime->version);
        add(writer, "runtime", runtime->path,
            runtime->problem.code ? S("not found")
                                  : str_format(writer->out, "version %.*s, %.*s", STR_ARG(version),
                                               STR_ARG(runtime->origin)));
    }
    if (launch->entry.len) add(writer, "entry", shown(writer, launch->entry), S(""));

    for (size_t i = 0; i < launch->env.count; i++) {
        Variable variable = launch->env.items[i];
        Str text = variable.is_secret ? variable.name
                                      : str_format(writer->out, "%.*s=%.*s", STR_ARG(variable.name),
                                                   STR_ARG(variable.value));
        array_push(writer->out, &writer->explanation.variables,
                   (Fact){"env", text, variable.origin});
    }
}

Explanation workspace_explain(Workspace *workspace, Arena *out, Str cwd, Str path,
                              const Framework *imported) {
    Writer writer = {workspace, out, cwd, choice_make(workspace, out, path, imported),
                     .explanation.assignment = workspace_assign(workspace, out, path, imported)};
    Setup *finder = setup_that_observed(workspace, out, path, writer.choice.overrides);
    if (finder && !writer.choice.is_test) {
        writer.choice.setup = finder;
        add(&writer, "pattern", S("unknown"), S("an earlier run found the file"));
    }
    const Project *project = writer.explanation.assignment.project;
    if (project && project->framework == &framework_script) {
        add(&writer, "framework", str_from(framework_script.name), project->launch.script->origin);
        add_scripts(&writer, &project->launch);
        return writer.explanation;
    }
    if (!writer.choice.setup) return writer.explanation;
    mutex_lock(workspace->lock);
    add_framework(&writer, imported);
    add_config(&writer);
    if (project) add_launch(&writer, &project->launch);
    if (project) add_scripts(&writer, &project->launch);
    workspace_unlock(workspace);
    return writer.explanation;
}
