// A package's "test" script, its "unit" script on the next line, and then its .env file.
#include "base/json.h"
#include "project/workspace_testing.h"
#include "targets.h"

#include <assert.h>

bool fuzz_scripts(Arena *arena, Str input) {
    StrBuf manifest = {.arena = arena};
    strbuf_add_c(&manifest, "{\"workspaces\":[\"*\"],\"scripts\":{\"test\":");
    json_add_string(&manifest, str_cut(&input, '\n'));
    strbuf_add_c(&manifest, ",\"unit\":");
    json_add_string(&manifest, str_cut(&input, '\n'));
    strbuf_add_c(&manifest, "}}");
    void *state = NULL;
    assert(fixture_start(&state) == 0);
    given(&state, "package.json", strbuf_str(&manifest).ptr, ".env", str_to_c(arena, input),
          "a.test.js", "", "test/b.js", "", "sub/package.json", "{}", "$SET", "outer");
    const char *files[] = {"a.test.js", "test/b.js < node:test", "sub/c.spec.ts"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Assignment assignment = fixture_assign(&state, files[i]);
        assert(assignment.project || assignment.reason.len > 0);
    }
    fixture_end(&state);
    return true;
}
