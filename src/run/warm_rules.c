#include "run/warm_rules.h"

#include "base/json.h"
#include "base/path.h"
#include "framework/updating.h"

static bool is_wanted(const LeaseOptions *options) {
    const RunnerRequest *request = options->request;
    if (!options->pool || !options->pool->is_on || request->launch->starts_cold ||
        request->debug.is_on)
        return false;
    if (!options->runner->can_stand_by) return options->runner->warm_script != NULL;
    return !options->is_follower && !request->collect_only;
}

// A wrapper around the framework reads files of its own, which the runner would know nothing of.
static const char *find_obstacle(const LeaseOptions *options) {
    const RunnerRequest *request = options->request;
    const Launch *launch = request->launch;
    if (version_is_below(launch->version, options->runner->warm_since, 0))
        return "this version is too old for a warm runner";
    if (request->is_untested) return "jtr was not tested with this version";
    if (launch->is_wrapped) return "another program starts it";
    if (request->coverage) return "the run measures coverage";
    return runner_updates_snapshots(options->runner, request) ? "the run updates snapshots" : NULL;
}

static void add_to_key(StrBuf *key, StrList parts) {
    for (size_t i = 0; i < parts.count; i++) {
        Str part = parts.items[i];
        if (!str_starts_with(part, S("JTR_CHANNEL=")) && !str_starts_with(part, S("JTR_REQUEST=")))
            json_add_string(key, part);
    }
    strbuf_add_byte(key, '\n');
}

static Str key_of(Arena *out, const ProcessOptions *process, size_t argument_count) {
    StrBuf key = {.arena = out};
    add_to_key(&key, (StrList){process->argv.items, argument_count, 0});
    add_to_key(&key, process->environment);
    add_to_key(&key, process->variables);
    add_to_key(&key, process->path_folders);
    strbuf_add(&key, process->cwd);
    return strbuf_str(&key);
}

WarmFit warm_fit_of(Arena *out, const LeaseOptions *options) {
    if (!is_wanted(options)) return (WarmFit){0};
    const char *obstacle = find_obstacle(options);
    if (obstacle) return (WarmFit){.obstacle = str_from(obstacle)};
    size_t count = options->process.argv.count;
    Str key = key_of(out, &options->process, count);
    // Such a command needs its job's folder.
    if (str_contains(key, path_name(options->request->reporting->folder))) return (WarmFit){0};
    size_t files = options->runner->reads_file_list ? 0 : options->request->files.count;
    if (files == 0 || files >= count) return (WarmFit){key, .family = key};
    return (WarmFit){key, .family = key_of(out, &options->process, count - files)};
}
