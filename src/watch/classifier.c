#include "watch/classifier.h"

#include "watch/names.h"

// These count the runs in a row during which a file changed. They are above one, because a person
// also edits during runs when the suite is slow.
enum { UNSURE_AFTER = 3, LOOP_AFTER = 6, EDITED_FACTOR = 5, MOST_HISTORIES = 10000 };

typedef struct {
    uint64_t last_run;
    unsigned streak;
    bool was_edited; // between runs
    bool is_looping;
    bool is_output;
    bool is_built; // by a step
} FileHistory;

static FileHistory *history_of(Classifier *classifier, Str path) {
    if (table_count(&classifier->histories) >= MOST_HISTORIES) table_free(&classifier->histories);
    return table_add(&classifier->histories, path, sizeof(FileHistory));
}

static void count_run(FileHistory *history, uint64_t run) {
    if (run != history->last_run)
        history->streak = run == history->last_run + 1 ? history->streak + 1 : 1;
    history->last_run = run;
}

static ChangeClass classify_input(FileHistory *history) {
    if (history->is_looping) return CLASS_NOISE;
    unsigned scale = history->was_edited ? EDITED_FACTOR : 1;
    history->is_looping = history->streak > LOOP_AFTER * scale;
    if (history->is_looping) return CLASS_LOOP;
    return history->streak > UNSURE_AFTER * scale ? CLASS_UNSURE : CLASS_EDIT;
}

// The test script may ask for updates too, so such a change cancels nothing.
static ChangeClass classify_snapshot(FileHistory *history, const Change *change) {
    if (change->is_addition || change->is_updating) return CLASS_OUTPUT;
    count_run(history, change->run);
    ChangeClass class = classify_input(history);
    return class == CLASS_EDIT ? CLASS_UNSURE : class;
}

// How many runs in a row such a change may cause. Even a recording lacks what the framework writes
// and what a test has read before it wrote it.
static unsigned chances_of(const FileHistory *history, const Change *change) {
    return history->was_edited || change->is_accounted_for ? UNSURE_AFTER : 1;
}

// A person may have changed the file, and the next run shows whether the tests change it too.
static ChangeClass classify_other(FileHistory *history, const Change *change) {
    if (history->is_output) return CLASS_OUTPUT;
    history->is_output = history->streak > chances_of(history, change);
    return history->is_output ? CLASS_LOOP : CLASS_UNSURE;
}

// Tests can make up a new name in every run, so the new files of a folder share one count.
static ChangeClass classify_new_file(Classifier *classifier, FileHistory *history,
                                     const Change *change) {
    // The key ends with a slash, so it is no file's.
    FileHistory *folder =
        table_add(&classifier->histories, str_slice(change->path, 0, change->old_folder_len + 1),
                  sizeof(FileHistory));
    count_run(folder, change->run);
    bool was_looping = folder->is_looping;
    folder->is_looping = history->is_output = folder->streak > chances_of(history, change);
    if (!folder->is_looping) return CLASS_UNSURE;
    return was_looping ? CLASS_OUTPUT : CLASS_FOLDER_LOOP;
}

// A file that changes just after every run is output, like the one that `tee` copies jtr's output
// to. The first few times count as edits, because a person can be that quick.
static ChangeClass classify_after_run(FileHistory *history, const Change *change) {
    count_run(history, change->after_run);
    history->is_output |= history->streak > LOOP_AFTER;
    return history->is_output ? CLASS_OUTPUT : CLASS_EDIT;
}

// A source that only a step reads, or a test, is more likely saved by a person during the step.
static bool is_output_of_step(const FileHistory *history, const Change *change) {
    if (!change->is_prepared) return false;
    if (history->is_built || change->is_ignored) return true;
    return !history->was_edited &&
           (change->kind != CHANGE_EDITED || (change->is_input && !change->is_test));
}

ChangeClass classifier_classify(Classifier *classifier, const Change *change) {
    if (change->is_ignored && !change->is_input && !change->is_used &&
        !name_is_env_file(change->path))
        return CLASS_NOISE;
    FileHistory *history = history_of(classifier, change->path);
    history->is_built = is_output_of_step(history, change);
    if (history->is_built) return CLASS_NOISE;
    if (change->after_run && !change->is_input) return classify_after_run(history, change);
    if (change->run == 0) {
        *history = (FileHistory){.was_edited = !change->is_ignored || !change->is_input};
        return CLASS_EDIT;
    }
    if (name_is_snapshot(change->path)) return classify_snapshot(history, change);
    if (change->is_written && !change->is_input) return CLASS_OUTPUT;
    count_run(history, change->run);
    if (change->is_input) return classify_input(history);
    bool is_new = change->kind == CHANGE_CREATED && history->streak == 1 && !history->was_edited &&
                  !history->is_output;
    return is_new ? classify_new_file(classifier, history, change)
                  : classify_other(history, change);
}

void classifier_trust(Classifier *classifier, Str path) {
    *history_of(classifier, path) = (FileHistory){.was_edited = true};
}

void classifier_free(Classifier *classifier) {
    table_free(&classifier->histories);
}
