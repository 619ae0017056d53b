// The limits on one evaluation. An endless loop spends the soft budget and turns unknown; the
// statements after it each get a little more, until the hard budget ends everything.
#include "eval/interpreter.h"

enum {
    FIRST_STEPS = 5 * 1000 * 1000,
    FURTHER_STEPS = 50 * 1000,
    HARD_STEPS = 20 * 1000 * 1000,
    SOFT_BYTES = 96 << 20,
    HARD_BYTES = 192 << 20,
    DEPTH_LIMIT = 4000,
};

static void report_once(Eval *eval, Str message) {
    if (eval->has_spent_budget) return;
    eval->has_spent_budget = true;
    Location where = eval_location(eval, eval_unknown(eval));
    array_push(eval->arena, &eval->problems, (Error){ERROR_TOO_LARGE, message, where});
}

static size_t bytes_used(const Eval *eval) {
    return eval->arena->used - eval->bytes_before;
}

bool is_over_budget(Eval *eval) {
    if (eval->haste == HASTE_FAILED) return true;
    if (eval->steps < eval->step_limit && bytes_used(eval) < SOFT_BYTES) return false;
    eval_note_doubt(eval);
    report_once(eval, S("this takes too much work to evaluate; its result is left to a run"));
    return true;
}

void eval_spend_budget(Eval *eval) {
    eval->step_limit = 1;
}

void renew_budget(Eval *eval) {
    eval->clock_at_progress = eval->clock;
    size_t further = FURTHER_STEPS >> eval->sources->budget_halvings;
    if (eval->step_limit == 0) eval->step_limit = FIRST_STEPS >> eval->sources->budget_halvings;
    if (eval->step_limit < eval->steps + further) eval->step_limit = eval->steps + further;
}

bool enter(Eval *eval) {
    if (eval->haste == HASTE_FAILED) return false;
    if (++eval->steps > HARD_STEPS || bytes_used(eval) > HARD_BYTES) {
        report_once(eval, S("this takes too much work to evaluate; the rest is left to a run"));
        return false;
    }
    if (eval->depth >= DEPTH_LIMIT) {
        report_once(eval, S("this is nested too deeply to evaluate; its result is left to a run"));
        return false;
    }
    eval->depth++;
    return true;
}
