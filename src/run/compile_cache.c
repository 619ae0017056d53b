#include "run/compile_cache.h"

#include "base/path.h"
#include "os/cache.h"
#include "os/temporary.h"

#define VARIABLE S("NODE_COMPILE_CACHE")

// V8 counts coverage less exactly in cached code, and a wrapper may be there to measure it.
static bool may_measure(Arena *out, const RunnerRequest *request, const Command *command) {
    return request->coverage || request->launch->is_wrapped ||
           command_variable(out, command, request->host, S("NODE_V8_COVERAGE")).len > 0;
}

void compile_cache_offer(Arena *out, const System *system, const RunnerRequest *request,
                         Command *command) {
    bool is_chosen = command_variable(out, command, request->host, VARIABLE).len > 0;
    if (is_chosen || request->debug.is_on || may_measure(out, request, command)) return;
    Str cache = system->cache_folder;
    if (cache.len == 0) return;
    Str folder = str_format(out, "%.*s/compiled/%016llx", STR_ARG(cache),
                            (unsigned long long)str_hash(request->launch->package_folder));
    // Node runs the code in this folder, so it must be private. Writing a file creates it so.
    if (!folder_is_private(out, folder))
        (void)cache_write(path_child(out, folder, S("made")), S(""));
    if (folder_is_private(out, folder))
        array_push(out, &command->env, (Variable){.name = VARIABLE, .value = folder});
}
