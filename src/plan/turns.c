#include "plan/turns.h"

static const Turn *turn_of(const Invocation *invocation) {
    return &invocation->project->launch.turn;
}

static bool comes_before(const Turn *a, const Turn *b) {
    if (a->outer != b->outer) return a->outer < b->outer;
    if (a->place != b->place) return a->place < b->place;
    return str_eq(a->lone, b->lone) ? a->inner < b->inner : str_compare(a->lone, b->lone) < 0;
}

// The sort is stable, so that the selection's order holds within a turn.
static void sort_by_turn(Invocation *invocations, size_t count) {
    for (size_t i = 1; i < count; i++) {
        Invocation moved = invocations[i];
        size_t at = i;
        for (; at > 0 && comes_before(turn_of(&moved), turn_of(&invocations[at - 1])); at--)
            invocations[at] = invocations[at - 1];
        invocations[at] = moved;
    }
}

// Whoever asks for several jobs wants packages side by side.
static bool must_be_apart(const PlanOptions *options, const Turn *a, const Turn *b) {
    return a->script.len && str_eq(a->script, b->script) &&
           (a->outer != b->outer || a->inner != b->inner ||
            (options->jobs <= 1 && !str_eq(a->lone, b->lone)));
}

void invocations_take_turns(InvocationList list, const PlanOptions *options) {
    Invocation *invocations = list.items;
    if (options->collect_only) return;
    // A watch has its own reason for the order.
    if (!options->leading_files) sort_by_turn(invocations, list.count);
    for (size_t i = 0, first = 0; i < list.count; i++) {
        for (size_t j = first; j < i && !invocations[i].waits; j++)
            invocations[i].waits =
                must_be_apart(options, turn_of(&invocations[j]), turn_of(&invocations[i]));
        if (invocations[i].waits) first = i;
    }
}
