#include "recording/reuse.h"

#include "recording/keeping.h"
#include "recording/results.h"

Str input_describe_change(Book *book, Arena *out, const Input *input) {
    const Question *question = input->question;
    Str subject = question->subject;
    const char *verb = "changed";
    if (!input_holds_now(book, input) && input->answer == ANSWER_NOTHING) verb = "appeared";
    if (!input_holds_now(book, input) && question->answer == ANSWER_NOTHING) verb = "is gone";
    switch (question->ask) {
    case ASK_ENTRIES: return str_format(out, "the names in %.*s changed", STR_ARG(subject));
    case ASK_NAMESAKES:
    case ASK_NAMED:
        return str_format(out, "an import of %.*s may find another file", STR_ARG(subject));
    case ASK_GLOBALS: return str_format(out, "%.*s may declare global types", STR_ARG(subject));
    case ASK_MATCHES: return str_format(out, "the matches of %.*s changed", STR_ARG(subject));
    case ASK_SHARED_FILES: return S("what other files set up for it has changed");
    case ASK_PACKAGES: return S("the installed packages changed");
    case ASK_VARIABLE: return str_format(out, "the variable %.*s changed", STR_ARG(subject));
    case ASK_PREFIX: return str_format(out, "a variable %.*s* changed", STR_ARG(subject));
    case ASK_VARIABLE_NAMES: return S("it lists the variables, and one came or went");
    default: return str_format(out, "%.*s %s", STR_ARG(subject), verb);
    }
}

static Str explain(Book *book, Arena *out, const RecordingList *list) {
    if (list->count == 0) return S("no whole run with this command and runtime is on record");
    const Recording *latest = list->items[0];
    const Input *broken = recording_broken_input(book, latest);
    Str fault = latest->has_failed || !latest->gap.len ? latest->flaw : latest->gap;
    if (broken && !latest->gap.len) return input_describe_change(book, out, broken);
    return str_concat(out, S("its last run "), fault);
}

Reuse book_reuse(Book *book, Arena *out, Str test_path) {
    const RecordingList *list = book_recordings(book, test_path);
    for (size_t i = 0; i < list->count; i++) {
        const Recording *recording = list->items[i];
        if (!recording->gap.len && !recording->flaw.len && !recording_broken_input(book, recording))
            return (Reuse){.outcomes = results_unpack(out, str_copy(out, recording->results)),
                           .recording = recording};
    }
    return (Reuse){.reason = explain(book, out, list)};
}

bool book_knows_search(Book *book, Arena *out, StrList *found) {
    const RecordingList *list = book_recordings(book, SEARCH_NAME);
    for (size_t i = 0; i < list->count; i++) {
        if (recording_broken_input(book, list->items[i])) continue;
        *found = search_recording_files(book, out, list->items[i]);
        return true;
    }
    return false;
}
