#include "watch/classifier.h"

#include "base/check_testing.h"
#include "watch/snapshot_entries.h"

UNIT_TEST(goes_by_when_and_what) {
    const struct {
        Change change;
        ChangeClass class;
    } cases[] = {
        {{S("/p/data.txt"), .run = 1}, CLASS_UNSURE},
        {{S("/p/data.txt"), .run = 2}, CLASS_LOOP},
        {{S("/p/data.txt"), .run = 3}, CLASS_OUTPUT},
        {{S("/p/data.txt"), .after_run = 3}, CLASS_OUTPUT},
        {{S("/p/data.txt"), .run = 0}, CLASS_EDIT},
        {{S("/p/data.txt"), .run = 2}, CLASS_UNSURE},
        {{S("/p/data.json"), .run = 1, .is_input = true}, CLASS_EDIT},
        {{S("/p/gone.txt"), CHANGE_DELETED, .run = 1}, CLASS_UNSURE},
        {{S("/p/new/1"), CHANGE_CREATED, .old_folder_len = 6, .run = 1}, CLASS_UNSURE},
        {{S("/p/new/2"), CHANGE_CREATED, .old_folder_len = 6, .run = 1}, CLASS_UNSURE},
        {{S("/p/new/a/3"), CHANGE_CREATED, .old_folder_len = 6, .run = 2}, CLASS_FOLDER_LOOP},
        {{S("/p/new/b/4"), CHANGE_CREATED, .old_folder_len = 6, .run = 3}, CLASS_OUTPUT},
        {{S("/p/new/a/3"), CHANGE_DELETED, .run = 4}, CLASS_OUTPUT},
        {{S("/p/new/5"), CHANGE_CREATED, .old_folder_len = 6, .run = 5}, CLASS_UNSURE},
        {{S("/p/new/6"), CHANGE_CREATED, .is_accounted_for = true, .old_folder_len = 6, .run = 6},
         CLASS_UNSURE},
        {{S("/p/out.txt"), .is_written = true, .run = 1}, CLASS_OUTPUT},
        {{S("/p/out.txt"), .run = 2}, CLASS_UNSURE},
        {{S("/p/local.txt"), .is_ignored = true, .is_used = true}, CLASS_EDIT},
        {{S("/p/yarn.lock"), .run = 1}, CLASS_UNSURE},
        {{S("/p/made.js"), CHANGE_CREATED, .run = 1}, CLASS_UNSURE},
        {{S("/p/made.js"), .run = 2}, CLASS_LOOP},
        {{S("/p/made.js"), .run = 6, .is_input = true}, CLASS_EDIT},
        {{S("/p/b.test.js"), CHANGE_CREATED, .run = 1, .is_input = true}, CLASS_EDIT},
        {{S("/p/__snapshots__/a.snap"), .run = 0}, CLASS_EDIT},
        {{S("/p/__snapshots__/a.snap"), .run = 1, .is_addition = true}, CLASS_OUTPUT},
        {{S("/p/__snapshots__/a.snap"), .run = 2, .is_updating = true}, CLASS_OUTPUT},
        {{S("/p/__snapshots__/a.snap"), .run = 3}, CLASS_UNSURE},
        {{S("/p/__snapshots__/a.snap"), CHANGE_DELETED, .run = 4}, CLASS_UNSURE},
        {{S("/p/dist/a.js"), .is_ignored = true}, CLASS_NOISE},
        {{S("/p/dist/b.js"), .is_ignored = true, .is_input = true}, CLASS_EDIT},
        {{S("/p/.env.local"), .is_ignored = true}, CLASS_EDIT},
        {{S("/p/.env.swp"), .is_ignored = true}, CLASS_NOISE},
    };
    Classifier classifier = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(classifier_classify(&classifier, &cases[i].change), cases[i].class);
    classifier_free(&classifier);
}

// One letter for each run: Edit, Patient, Loop, Folder loop, Output or Noise.
static Str classify_runs(Arena *out, Classifier *classifier, uint64_t first, uint64_t step) {
    StrBuf letters = {.arena = out};
    for (uint64_t i = 0; i < 9; i++) {
        Change change = {S("/p/schema.js"), .is_input = true, .run = first + i * step};
        strbuf_add_byte(&letters, "EPLFON"[classifier_classify(classifier, &change)]);
    }
    return strbuf_str(&letters);
}

UNIT_TEST(breaks_a_loop_but_not_a_person) {
    Classifier classifier = {0};
    assert_str(state, classify_runs(*state, &classifier, 1, 0), "EEEEEEEEE");
    assert_str(state, classify_runs(*state, &classifier, 10, 2), "EEEEEEEEE");
    assert_str(state, classify_runs(*state, &classifier, 30, 1), "EEEPPPLNN");
    classifier_trust(&classifier, S("/p/schema.js"));
    assert_str(state, classify_runs(*state, &classifier, 39, 1), "EEEEEEEEE");
    classifier_free(&classifier);
}

UNIT_TEST(breaks_a_loop_through_what_is_written_after_each_run) {
    Classifier classifier = {0};
    for (uint64_t run = 1; run <= 7; run++)
        assert_int_equal(
            classifier_classify(&classifier, &(Change){S("/p/report.txt"), .after_run = run}),
            run < 7 ? CLASS_EDIT : CLASS_OUTPUT);
    classifier_free(&classifier);
}

static bool keeps(const char *before, const char *after) {
    SnapshotEntries old = snapshot_entries_of(str_from(before));
    SnapshotEntries new = snapshot_entries_of(str_from(after));
    bool answer = snapshot_entries_are_kept(old, new);
    snapshot_entries_free(&old);
    snapshot_entries_free(&new);
    return answer;
}

UNIT_TEST(a_run_only_adds_whole_snapshots) {
    const char *one = "// v1\n\nexports[`b 1`] = `\nx\n`;\n";
    assert_true(keeps(one, "// v2\nexports[`a 1`] = `1`;\n\nexports[`b 1`] = `\nx\n`;\n\n"
                           "exports[`c 1`] = `3`;"));
    assert_false(keeps(one, "// v1\n\nexports[`b 1`] = `\nx\ny\n`;\n"));
    assert_false(keeps(one, ""));
    assert_false(keeps("<p>", "<p>\n<p>"));
}
