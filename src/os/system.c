#include "os/system.h"

#include "base/path.h"
#include "os/folders.h"
#include "os/platform.h"

#include <uv.h>

typedef struct {
    Host host;
    System system;
} DiskSystem;

static Str variable(const Host *host, Arena *out, Str name) {
    StrList environment = ((const DiskSystem *)host)->system.environment;
    for (size_t i = 0; i < environment.count; i++) {
        Str value = environment.items[i];
        if (platform_variable_is(str_cut(&value, '='), name)) return str_copy(out, value);
    }
    return (Str){0};
}

static Str find_cache_folder(Arena *out, const Host *host, Str cwd) {
    Str chosen = host->variable(host, out, S("JTR_CACHE_DIR"));
    if (chosen.len > 0) return path_resolve(out, cwd, chosen);
    Str caches = folder_user_caches(out, host);
    return caches.len > 0 ? path_child(out, caches, S("jtr")) : caches;
}

const System *system_new(Arena *out, Str cwd, StrList environment) {
    DiskSystem *disk = arena_new(out, DiskSystem);
    *disk = (DiskSystem){host_system, {&disk->host, cwd, .environment = environment}};
    disk->host.variable = variable;
    disk->system.cache_folder = find_cache_folder(out, &disk->host, cwd);
    return &disk->system;
}

const System *system_of_process(Arena *out) {
    StrList environment = {0};
    uv_env_item_t *items = NULL;
    int count = 0;
    if (uv_os_environ(&items, &count) == 0) {
        for (int i = 0; i < count; i++)
            array_push(out, &environment, str_format(out, "%s=%s", items[i].name, items[i].value));
        uv_os_free_environ(items, count);
    }
    return system_new(out, host_system.real_path(&host_system, out, S(".")), environment);
}
