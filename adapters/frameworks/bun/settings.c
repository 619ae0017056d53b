#include "frameworks/bun/settings.h"

#include "base/path.h"
#include "frameworks/bun/bunfig.h"
#include "os/text.h"

static Str config_path(Arena *out, const RunnerRequest *request) {
    const Launch *launch = request->launch;
    Str named = arguments_value(request->extra_args, S("--config"));
    if (!named.len) named = arguments_value(request->extra_args, S("-c"));
    if (!named.len) named = launch->config.len ? launch->config : S("bunfig.toml");
    return path_resolve(out, launch->cwd, named);
}

RunSettings run_settings(Arena *out, const RunnerRequest *request, RunnerCommand *made) {
    RunSettings settings = {.path = config_path(out, request)};
    Str text = host_read_text(request->host, out, settings.path).text;
    if (text.len == 0) return settings;
    settings.may_measure = str_contains(text, S("coverage"));
    Bunfig bunfig = bunfig_parse(out, text);
    if (bunfig.error.code) return settings; // Bun says what is wrong with it
    // The first two would hide the verdicts of the tests that pass.
    StrBuf keys = {.arena = out};
    strbuf_add_c(&keys, "test.onlyFailures test.reporter.dots test.preload");
    bool runs_nothing = request->collect_only || request->only_searches;
    if (request->coverage || !request->is_whole) strbuf_add_c(&keys, " test.coverageThreshold");
    if (request->coverage || runs_nothing)
        strbuf_add_c(&keys, " test.coverage test.coverageReporter test.coverageDir");
    if (runs_nothing) strbuf_add_c(&keys, " test.reporter");
    Str amended = bunfig_without(out, &bunfig, text, strbuf_str(&keys));
    if (str_eq(amended, text)) return settings;
    settings.copy = path_child(out, request->reporting->folder, S("bunfig.toml"));
    settings.preloads = bunfig_strings(&bunfig, "test.preload");
    array_push(out, &made->files, (GeneratedFile){settings.copy, amended});
    return settings;
}
