#include "watch/policy.h"

// One save is over in a moment. Many events mean a tool at work, such as a branch switch.
enum {
    SAVE_QUIET_MS = 4,
    QUIET_MS = 15,
    LONGEST_MS = 300,
    BURST_EVENTS = 40,
    BURST_QUIET_MS = 150,
    BURST_LONGEST_MS = 2000,
    YOUNG_RUN_MS = 600,
};

void settling_hear(Settling *settling, uint64_t now_ms) {
    if (settling->events++ == 0) settling->first_ms = now_ms;
    settling->last_ms = now_ms;
}

uint64_t settling_wait_ms(const Settling *settling, uint64_t now_ms) {
    bool is_burst = settling->events >= BURST_EVENTS;
    uint64_t calm_ms = settling->is_one_save ? SAVE_QUIET_MS : QUIET_MS;
    uint64_t quiet = settling->last_ms + (is_burst ? BURST_QUIET_MS : calm_ms);
    uint64_t latest = settling->first_ms + (is_burst ? BURST_LONGEST_MS : LONGEST_MS);
    uint64_t due = quiet < latest ? quiet : latest;
    return settling->events > 0 && due > now_ms ? due - now_ms : 0;
}

WatchOrder watch_order_copy(Arena *out, const WatchOrder *order) {
    WatchOrder copy = {.kind = order->kind, .source_edits = order->source_edits};
    for (size_t i = 0; i < order->files.count; i++) {
        DueFile due = order->files.items[i];
        due.path = str_copy(out, due.path);
        due.reason = str_copy(out, due.reason);
        array_push(out, &copy.files, due);
    }
    return copy;
}

typedef struct {
    bool is_running; // and no change has affected it since the run began
    bool has_more_projects;
    bool is_postponed;
    uint32_t risk;
    char reason[];
} Due;

static bool is_automatic(OrderKind kind) {
    return kind == ORDER_AFFECTED || kind == ORDER_FIRST;
}

static void give_way(Policy *policy) {
    policy->wants_cancel |= is_automatic(policy->running);
}

static void remove_due(Policy *policy, Due *due) {
    policy->postponed_count -= due->is_postponed;
    table_remove(&policy->due_files, due);
}

static Due *add_due(Policy *policy, DueFile file) {
    policy_forget(policy, file.path);
    Due *due = table_add(&policy->due_files, file.path, sizeof(Due) + file.reason.len + 1);
    if (file.reason.len > 0) memcpy(due->reason, file.reason.ptr, file.reason.len);
    due->risk = file.risk;
    due->is_postponed = file.is_postponed;
    policy->postponed_count += due->is_postponed;
    return due;
}

void policy_add_due(Policy *policy, DueFile file, bool cancels) {
    const Due *known = table_get(&policy->due_files, file.path);
    if (file.is_postponed && known && !known->is_postponed && !known->is_running) return;
    (void)add_due(policy, file);
    if (file.is_postponed) return;
    policy->is_resting = false;
    if (cancels) give_way(policy);
}

void policy_forget(Policy *policy, Str path) {
    Due *due = table_get(&policy->due_files, path);
    if (due) remove_due(policy, due);
}

void policy_ask(Policy *policy, OrderKind kind) {
    if (kind == ORDER_POSTPONED && policy_due_count(policy) == 0) return;
    policy->asked = kind;
    give_way(policy);
}

void policy_pause(Policy *policy, bool is_paused) {
    policy->is_paused = is_paused;
    policy->is_resting = false;
    if (is_paused) give_way(policy);
}

size_t policy_due_count(const Policy *policy) {
    return table_count(&policy->due_files);
}

size_t policy_postponed_count(const Policy *policy) {
    return policy->postponed_count;
}

uint64_t policy_grace_ms(const Policy *policy, uint64_t run_age_ms) {
    bool is_for_save = policy->wants_cancel && !policy->asked && !policy->is_paused;
    return is_for_save && run_age_ms < YOUNG_RUN_MS ? YOUNG_RUN_MS - run_age_ms : 0;
}

bool policy_take_cancel(Policy *policy) {
    if (!policy->wants_cancel || policy->is_cancelling) return false;
    policy->is_cancelling = true;
    return true;
}

static OrderKind next_kind(const Policy *policy) {
    if (policy->running) return ORDER_NONE;
    if (policy->asked && !is_automatic(policy->asked)) return policy->asked;
    if (policy->is_paused || policy->is_held) return ORDER_NONE;
    if (policy->asked) return policy->asked;
    bool has_work = policy_due_count(policy) > policy->postponed_count;
    return has_work && !policy->is_resting ? ORDER_AFFECTED : ORDER_NONE;
}

WatchOrder policy_take_order(Policy *policy, Arena *out) {
    WatchOrder order = {.kind = next_kind(policy)};
    if (!order.kind) return order;
    policy->running = order.kind;
    policy->asked = ORDER_NONE;
    // The others run only some tests of a file, so it stays due.
    if (order.kind == ORDER_FAILED || order.kind == ORDER_UPDATE_SNAPSHOTS) return order;
    RecordList due_files = table_records(out, &policy->due_files);
    for (size_t i = 0; i < due_files.count; i++) {
        Due *due = due_files.items[i];
        due->is_running = !due->is_postponed || !is_automatic(order.kind);
        if (!due->is_running || !order_names_files(order.kind)) continue;
        array_push(out, &order.files,
                   (DueFile){str_copy(out, table_key(due)), str_copy(out, str_from(due->reason)),
                             .risk = due->risk});
    }
    array_sort(order.files, str_compare_keys);
    return order;
}

void policy_run_includes(Policy *policy, Str path) {
    if (policy->running == ORDER_FIRST && !table_get(&policy->due_files, path))
        add_due(policy, (DueFile){path, .reason = S("the first run did not finish it")})
            ->is_running = true;
}

void policy_run_event(Policy *policy, const Event *event) {
    Due *due = table_get(&policy->due_files, event->path);
    if (!due || !due->is_running || policy->is_cancelling) return;
    // Nothing says how many projects are still to run such a file.
    due->has_more_projects |= event->project.len > 0;
    if (event->kind == EVENT_FILE_END && !due->has_more_projects) remove_due(policy, due);
}

void policy_run_cancelled(Policy *policy) {
    policy->is_resting |= !policy->wants_cancel;
    policy->is_cancelling = true;
}

void policy_run_ended(Policy *policy) {
    ScopedArena scratch = {0};
    RecordList due_files = table_records(&scratch, &policy->due_files);
    for (size_t i = 0; i < due_files.count; i++) {
        Due *due = due_files.items[i];
        if (due->is_running && !policy->is_cancelling)
            remove_due(policy, due);
        else
            due->is_running = due->has_more_projects = false;
    }
    policy->running = ORDER_NONE;
    policy->wants_cancel = policy->is_cancelling = false;
}

void policy_free(Policy *policy) {
    table_free(&policy->due_files);
}
