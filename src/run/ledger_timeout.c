// Ends the file of a test that has run for too long, and lets the process's other files run again.
#include "framework/held.h"
#include "run/ledger_state.h"

static bool time_out_file(Ledger *ledger, Entry *entry, uint64_t started_before_ns, Str message) {
    bool found = false;
    for (size_t i = 0; i < entry->passes.count; i++) {
        Pass *pass = entry->passes.items[i];
        Str name =
            pass->verdicts ? verdicts_time_out(pass->verdicts, started_before_ns, message) : S("");
        if (!name.len) continue;
        found = true;
        Str cause = str_format(&ledger->scratch, "Its file was stopped, because %.*s timed out.",
                               STR_ARG(name));
        ledger_close_pass(ledger, entry, pass, ENDING_BROKEN, cause);
    }
    return found;
}

// A file without passes counts as one that never began.
static void forget_if_running(Entry *entry) {
    bool is_running = false;
    for (size_t i = 0; i < entry->passes.count; i++) {
        Verdicts *verdicts = entry->passes.items[i]->verdicts;
        if (verdicts) verdicts_abandon(verdicts);
        is_running |= verdicts != NULL;
    }
    if (is_running) entry->passes.count = 0;
}

bool ledger_time_out(Ledger *ledger, uint64_t started_before_ns, double seconds) {
    ScopedArena scratch = {0};
    Str message =
        str_format(&scratch, "Timed out: the test was still running after %g s.", seconds);
    Array(Entry *) others = {0};
    for (size_t i = 0; i < ledger->entries.count; i++) {
        Entry *entry = ledger->entries.items[i];
        if (time_out_file(ledger, entry, started_before_ns, message))
            ledger->has_timed_out = true;
        else
            array_push(&scratch, &others, entry);
    }
    // A framework that a program holds cannot be started again.
    bool can_retry = ledger->has_timed_out && !launch_is_held(&ledger->project->launch);
    for (size_t i = 0; can_retry && i < others.count; i++) forget_if_running(others.items[i]);
    return ledger->has_timed_out;
}

bool ledger_end_stalled_files(Ledger *ledger, double seconds) {
    ScopedArena scratch = {0};
    Failure failure = {
        .message = str_format(&scratch,
                              "Timed out: no test began or ended for %g s. A hook or the file's "
                              "own code may hang.",
                              seconds)};
    for (size_t i = 0; i < ledger->entries.count; i++) {
        Entry *entry = ledger->entries.items[i];
        for (size_t j = 0; j < entry->passes.count; j++) {
            Pass *pass = entry->passes.items[j];
            if (!pass->verdicts) continue;
            ledger->has_timed_out = true;
            verdicts_error(pass->verdicts, (StrList){0}, failure);
            ledger_close_pass(ledger, entry, pass, ENDING_BROKEN, failure.message);
        }
    }
    return ledger->has_timed_out;
}
