#include "project/workspace_testing.h"

#include "base/path.h"
#include "os/host_testing.h"

int fixture_start(void **state) {
    *state = calloc(1, sizeof(Fixture));
    return *state ? 0 : -1;
}

int fixture_end(void **state) {
    workspace_delete(((Fixture *)*state)->workspace);
    return arena_test_end(state);
}

void fixture_open(void **state, const char *const *files) {
    static const char *const basics[] = {
        "/w/.git/HEAD",
        "",
        "/usr/bin/node",
        "",
        "/usr/include/node/node_version.h",
        "#define NODE_MAJOR_VERSION 24\n#define NODE_MINOR_VERSION 3\n#define NODE_PATCH_VERSION 1",
    };
    Fixture *fixture = *state;
    Array(const char *) all = {0};
    bool has_path = false;
    for (size_t i = 0; i < COUNT_OF(basics); i++) array_push(*state, &all, basics[i]);
    for (; *files; files += 2) {
        has_path |= strcmp(files[0], "$PATH") == 0;
        bool is_relative = !strchr("/$", files[0][0]);
        array_push(*state, &all,
                   is_relative ? str_format(*state, "/w/%s", files[0]).ptr : files[0]);
        array_push(*state, &all, files[1]);
    }
    array_push(*state, &all, has_path ? NULL : "$PATH");
    array_push(*state, &all, "/usr/bin");
    array_push(*state, &all, NULL);
    workspace_delete(fixture->workspace);
    fixture->workspace = workspace_new(host_in_memory(*state, all.items), S("/w"));
}

static Str absolute(void **state, Str file) {
    return path_resolve(*state, S("/w"), file);
}

Assignment fixture_assign(void **state, const char *file) {
    Str module = str_from(file);
    Str path = absolute(state, str_trim(str_cut(&module, '<')));
    const Framework *const *imported = frameworks;
    while (*imported && !str_is_any(str_trim(module), (*imported)->imports)) imported++;
    return workspace_assign(((Fixture *)*state)->workspace, *state, path, *imported);
}

const char *owner_of(void **state, const char *file) {
    Assignment assignment = fixture_assign(state, file);
    if (!assignment.project) return str_to_c(*state, assignment.reason);
    const Launch *launch = &assignment.project->launch;
    Str config = launch->config.len ? path_relative(*state, S("/w"), launch->config) : S("");
    return str_format(*state, "%s %.*s%s%.*s", assignment.project->framework->name,
                      STR_ARG(path_relative(*state, S("/w"), launch->cwd)), config.len ? " " : "",
                      STR_ARG(config))
        .ptr;
}

const char *launch_of(void **state, const char *file) {
    Assignment assignment = fixture_assign(state, file);
    if (!assignment.project) return str_to_c(*state, assignment.reason);
    const Launch *launch = &assignment.project->launch;
    StrList words = {0};
    for (size_t i = 0; i < launch->env.count; i++) {
        Variable variable = launch->env.items[i];
        array_push(*state, &words,
                   str_format(*state, "%.*s=%.*s%s", STR_ARG(variable.name),
                              STR_ARG(variable.value), variable.is_secret ? "!" : ""));
    }
    StrList lists[] = {launch->runtime_args, launch->entry_args, launch->args};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        array_append(*state, &words, lists[i]);
    }
    return str_to_c(*state, str_join(*state, words, S(" ")));
}

const char *problems_text(void **state, ErrorList problems) {
    StrBuf text = {.arena = *state};
    for (size_t i = 0; i < problems.count; i++) {
        Error problem = problems.items[i];
        strbuf_format(&text, "%.*s:%u %.*s\n", STR_ARG(problem.where.path), problem.where.line,
                      STR_ARG(problem.message));
    }
    return str_to_c(*state, strbuf_str(&text));
}

const char *problems_of(void **state, const char *file) {
    Assignment assignment = fixture_assign(state, file);
    ErrorList shared = assignment.project ? assignment.project->problems : (ErrorList){0};
    return str_format(*state, "%s%s", problems_text(state, shared),
                      problems_text(state, assignment.problems))
        .ptr;
}

const char *tests_among(void **state, const char *files) {
    StrList tests = {0};
    for (Str rest = str_from(files); rest.len;) {
        Str file = str_cut(&rest, ' ');
        Str path = file;
        path = absolute(state, str_cut(&path, '<'));
        if (workspace_is_candidate(((Fixture *)*state)->workspace, path) &&
            fixture_assign(state, str_to_c(*state, file)).project)
            array_push(*state, &tests, path_relative(*state, S("/w"), path));
    }
    return str_to_c(*state, str_join(*state, tests, S(" ")));
}
