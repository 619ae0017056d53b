#include "base/check_testing.h"
#include "run/failure.h"

static Failure failure_of(Arena *arena, const char *json) {
    FailurePlaces places = {S("/w/(a) b/x.test.js"), S("/w"), S("/cache/reporters"), &host_system,
                            false};
    return failure_from_json(arena, json_parse(arena, str_from(json), JSON_STRICT).root, places);
}

UNIT_TEST(the_test_file_beats_the_project_and_its_packages) {
    Failure failure = failure_of(
        *state, "{\"message\":\"\\u001b[31mno\\u001b[39m\\n  at noon\",\"stack\":\"Error: no"
                "\\n    at eq (/w/node_modules/x/i.js:1:2)\\n    at lib/check.js:3:4"
                "\\n    at async file:///w/(a)%20b/x.test.js?v=1:5:6"
                "\\n    at run (node:internal/test:7:8)\\n    at /cache/reporters/a.cjs:1:1\"}");
    assert_str(state, failure.message, "no\n  at noon");
    assert_str(state, failure.where.path, "/w/(a) b/x.test.js");
    assert_int_equal(failure.where.line, 5);
    assert_int_equal(failure.where.column, 6);
    assert_int_equal(failure.stack.count, 3);
    assert_false(failure.has_values);
}

UNIT_TEST(a_stack_alone_gives_the_message) {
    Failure failure =
        failure_of(*state, "{\"stack\":\"Error: no\\n    at eq (/w/node_modules/x/i.js:1:2)"
                           "\\n    at check (/w/(c)/check.js:3:4)\"}");
    assert_str(state, failure.message, "Error: no");
    assert_str(state, failure.where.path, "/w/(c)/check.js");
    assert_str(state, failure.stack.items[1].function, "check");
}
