#include "targets.h"

#include "base/path.h"
#include "os/text.h"

static const Json *read_json(Arena *out, const Host *host, Str path) {
    return json_parse(out, host_read_text(host, out, path).text, JSON_WITH_COMMENTS).root;
}

bool target_uses_vitest(const Target *target) {
    return str_ends_with(target->builder, S(":unit-test")) &&
           !str_is(json_string(json_get(target->options, "runner")), "karma");
}

const Json *target_options(Arena *out, const Json *target, Str configurations) {
    const Json *options = json_get(target, "options");
    if (!configurations.len) configurations = json_string(json_get(target, "defaultConfiguration"));
    while (configurations.len) {
        Str name = str_trim(str_cut(&configurations, ','));
        options = json_merge(out, options, json_get_str(json_get(target, "configurations"), name));
    }
    return options;
}

static Target target_in(Arena *out, const Json *project, Str workspace, Str root) {
    const Json *source_root = json_get(project, "sourceRoot");
    const Json *targets = json_get(project, "architect");
    return (Target){
        .targets = targets ? targets : json_get(project, "targets"),
        .workspace = workspace,
        .root = root,
        .source_root = source_root ? path_resolve(out, workspace, json_string(source_root))
                                   : path_resolve(out, root, S("src")),
    };
}

// `wanted` is PROJECT[:TARGET[:CONFIGURATIONS]]; or empty, for "test" of every project.
static TargetList targets_in_file(Arena *out, const Host *host, Str path, Str wanted,
                                  Str configurations) {
    Str rest = wanted;
    Str project_name = str_cut(&rest, ':');
    Str target_name = rest.len ? str_cut(&rest, ':') : S("test");
    if (rest.len) configurations = rest;
    Str workspace = path_parent(path);
    const Json *projects = json_get(read_json(out, host, path), "projects");
    TargetList targets = {0};
    for (size_t i = 0; projects && i < projects->count; i++) {
        const Json *project = &projects->items[i];
        Str root = path_resolve(out, workspace, json_string(json_get(project, "root")));
        Target target = target_in(out, project, workspace, root);
        const Json *own = json_get_str(target.targets, target_name);
        if (!own || (project_name.len && !str_eq(project_name, project->key))) continue;
        target.name = wanted.len ? wanted : project->key;
        target.builder = json_string(json_get(own, "builder"));
        target.options = target_options(out, own, configurations);
        array_push(out, &targets, target);
    }
    return targets;
}

static Target nx_target(ConfigReader *reader) {
    const Json *project = read_json(reader->scratch, reader->host, reader->config);
    Target target = target_in(reader->scratch, project, reader->cwd, path_parent(reader->config));
    target.name = reader->arguments.items[0];
    target.builder = S("@angular/build:unit-test");
    target.options = reader->target_options;
    return target;
}

TargetList targets_of_start(ConfigReader *reader) {
    TargetList targets = {0};
    if (reader->target_options) {
        array_push(reader->scratch, &targets, nx_target(reader));
        return targets;
    }
    Str wanted = reader->arguments.count ? reader->arguments.items[0]
                                         : config_last_option(reader, "--project");
    if (!reader->config.len) return targets;
    return targets_in_file(reader->scratch, reader->host, reader->config,
                           wanted.len ? wanted : reader->part,
                           config_last_option(reader, "--configuration"));
}

bool targets_start_vitest(Arena *scratch, const Host *host, Str cwd, StrList arguments) {
    Str path = path_child(scratch, cwd, S("angular.json"));
    while (host->kind_of(host, path) != FILE_REGULAR && !path_is_root(cwd)) {
        cwd = path_parent(cwd);
        path = path_child(scratch, cwd, S("angular.json"));
    }
    TargetList targets =
        targets_in_file(scratch, host, path, arguments.count ? arguments.items[0] : S(""), S(""));
    for (size_t i = 0; i < targets.count; i++) {
        if (target_uses_vitest(&targets.items[i])) return true;
    }
    return false;
}
