#include "project/workspace_testing.h"

WORKSPACE_TEST(finds_tests_in_sources) {
    const char *marked = "if (import.meta.rstest) {}";
    given(state, "rstest.config.js", "export default { includeSource: ['**/*.js'] }", "src/a.js",
          marked, "dist/a.js", marked, "src/b.js", "");
    assert_string_equal(tests_among(state, "src/a.js dist/a.js src/b.js c.test.js"),
                        "src/a.js c.test.js");
}
