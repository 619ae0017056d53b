#include "project/workspace_testing.h"

static const char runs_jest[] = "{\"scripts\":{\"test\":\"A=1 jest --ci\"}}";

static const char *warnings_for(void **state, const char *settings) {
    given(state, "package.json", runs_jest, "jtr.json", settings);
    fixture_assign(state, "a.test.js");
    return problems_text(state, workspace_warnings(((Fixture *)*state)->workspace, *state));
}

WORKSPACE_TEST(warns_about_mistakes) {
    assert_string_equal(warnings_for(state, "{\n\"enviroment\": {},\n\"args\": 1, \"framework\": "
                                            "\"vitets\",\n\"overrides\": [{\"file\": \"a\"}]}"),
                        "/w/jtr.json:2 unknown key \"enviroment\"; did you mean \"env\"?\n"
                        "/w/jtr.json:3 \"args\" must be a string or an array of strings\n"
                        "/w/jtr.json:3 unknown framework \"vitets\"; did you mean \"vitest\"?\n"
                        "/w/jtr.json:4 an override needs \"files\" or \"frameworks\" to apply to\n"
                        "/w/jtr.json:4 unknown key \"file\"; did you mean \"files\"?\n");
    assert_string_equal(launch_of(state, "a.test.js"), "A=1 --ci");
}

WORKSPACE_TEST(takes_settings_as_people_type_them) {
    assert_string_equal(warnings_for(state,
                                     "{\"env\": {\"PORT\": 3000, \"CI\": true}, \"exclude\": "
                                     "[\".\\\\old\\\\\", \"a\\\\**\\\\gen\", \"\\\\[id\\\\]\"]}"),
                        "");
    assert_string_equal(launch_of(state, "a.test.js"), "A=1 PORT=3000 CI=true --ci");
    assert_string_equal(
        tests_among(state, "old/a.test.js a/b/gen/a.test.js [id]/a.test.js i/a.test.js"),
        "i/a.test.js");
    assert_contains(warnings_for(state, "{\"env\": {\"A\": null}}"), "\"env\" must be");
    assert_contains(warnings_for(state, "{\"timeout\": 1}"), "use one of $schema, overrides, ");
    assert_contains(warnings_for(state, "\xFF\xFE{"), "UTF-16; save it as UTF-8");
}

WORKSPACE_TEST(a_broken_file_stops_runs) {
    assert_contains(warnings_for(state, "{\n  \"env\" {}"), "/w/jtr.json:2 ");
    Error problem = fixture_assign(state, "a.test.js").project->launch.problem;
    assert_int_equal(problem.code, ERROR_SYNTAX);
    assert_int_equal(problem.where.column, 9);
}

WORKSPACE_TEST(takes_comments_and_windows_text) {
    assert_string_equal(
        warnings_for(state, "\xEF\xBB\xBF{ // note\r\n\"args\": [\"-i\",],\r\n}\r\n"), "");
    assert_string_equal(launch_of(state, "a.test.js"), "A=1 --ci -i");
}

WORKSPACE_TEST(rules_add_up) {
    given(
        state, "package.json", runs_jest, "db.env", "URL=x", "jtr.json",
        ("{\"env\":{\"A\":\"2\"},\"overrides\":[{\"files\":\"db\",\"envFile\":\"db.env\",\"args\":"
         "[\"--bail\"]}]}"),
        "db/slow/jtr.json", "{\"env\":{\"A\":\"3\"},\"testFunctions\":\"scenario\"}");
    assert_string_equal(launch_of(state, "a.test.js"), "A=2 --ci");
    assert_string_equal(launch_of(state, "db/a.test.js"), "A=2 URL=x! --ci --bail");
    assert_string_equal(launch_of(state, "db/slow/a.test.js"), "URL=x! A=3 --ci --bail");
    assert_str(state, fixture_assign(state, "db/slow/a.test.js").test_names.items[0], "scenario");
    assert_ptr_equal(fixture_assign(state, "db/a.test.js").project,
                     fixture_assign(state, "db/b.test.js").project);
}

WORKSPACE_TEST(rules_can_be_for_some_frameworks) {
    given(state, "a/package.json", runs_jest, "b/package.json",
          "{\"scripts\":{\"test\":\"vitest\"}}", "jtr.json",
          ("{\"overrides\":[{\"frameworks\":\"vitest\",\"args\":\"-v\",\"env\":{\"V\":\"1\"}},"
           "{\"frameworks\":[\"jest\"],\"files\":\"**/db\",\"args\":\"-i\"}]}"));
    assert_string_equal(launch_of(state, "a/a.test.js"), "A=1 --ci");
    assert_string_equal(launch_of(state, "a/db/a.test.js"), "A=1 --ci -i");
    assert_string_equal(launch_of(state, "b/db/a.test.js"), "V=1 -v");
}

WORKSPACE_TEST(warns_about_mistakes_with_frameworks) {
    assert_string_equal(
        warnings_for(state, "{\"overrides\":[{\"frameworks\":\"jest\",\"exclude\":\"*\"},\n"
                            "{\"frameworks\":\"vitets\",\"files\":\"*\",\"args\":\"-v\"}]}"),
        "/w/jtr.json:1 \"exclude\" has no effect beside \"frameworks\"; give it its own override\n"
        "/w/jtr.json:2 unknown framework \"vitets\"; did you mean \"vitest\"?\n");
    assert_string_equal(launch_of(state, "a.test.js"), "A=1 --ci");
}

WORKSPACE_TEST(chooses_files_and_frameworks) {
    given(state, "package.json", runs_jest, "jtr.json",
          ("{\"exclude\":[\"**/old\"],\"disable\":\"node\",\"overrides\":[{\"files\":\"web/"
           "**\",\"framework\":\"vitest\",\"include\":\"**/*.check.js\"}]}"));
    assert_string_equal(
        tests_among(state,
                    "a.test.js x/old/a.test.js b.test.js<node:test web/a.test.js web/a.check.js"),
        "a.test.js web/a.check.js");
    assert_string_equal(owner_of(state, "web/a.check.js"), "vitest .");
    assert_true(workspace_skips_folder(((Fixture *)*state)->workspace, S("/w/x/old")));
}

WORKSPACE_TEST(replaces_the_config_folder_and_command) {
    given(state, "package.json", runs_jest, "e2e.json", "{\"testRegex\":\"e2e/\"}",
          "jest.config.js", "module.exports = { testRegex: 'none' }", "jtr.json",
          ("{\"overrides\":[{\"files\":\"e2e\",\"config\":\"e2e.json\",\"cwd\":\"e2e\"},\n"
           "{\"files\":\"a\",\"readConfig\":false,\"command\":\"B=2 jest -i\"},\n"
           "{\"files\":\"b\",\"readConfig\":false,\"command\":\"C=3 ./run.sh fast\"}]}"));
    assert_string_equal(tests_among(state, "e2e/x.js x.test.js a/x.test.js"),
                        "e2e/x.js a/x.test.js");
    assert_string_equal(owner_of(state, "e2e/x.js"), "jest e2e e2e.json");
    assert_string_equal(launch_of(state, "a/x.test.js"), "B=2 -i");
    assert_string_equal(launch_of(state, "b/x.test.js"), "C=3 fast");
    assert_str(state, fixture_assign(state, "b/x.test.js").project->launch.runtime, "/w/run.sh");
}
