// Keeps work that declares nothing small. A hasty evaluation takes long loops and costly calls for
// unknown code that changes all it can reach (losses.c). If every declaration is still exact, they
// did not matter; otherwise the caller evaluates the file again without haste.
#include "eval/interpreter.h"

enum { MOST_IDLE_TURNS = 1000, MOST_PLAIN_STEPS = 10 * 1000, MOST_IDLE_BRANCHES = 5000 };

void eval_allow_haste(Eval *eval) {
    eval->haste = HASTE_ALLOWED;
}

void eval_note_doubt(Eval *eval) {
    if (eval->haste == HASTE_SKIPPED) eval->haste = HASTE_FAILED;
}

void eval_note_declaration(Eval *eval) {
    eval->declarations++;
    eval->clock_at_progress = eval->clock;
}

bool eval_finish(Eval *eval) {
    if (eval->declarations == 0) {
        eval_note_doubt(eval);
        run_put_off_imports(eval);
    }
    return eval->haste != HASTE_FAILED;
}

static bool skip(Eval *eval) {
    if (eval->haste == HASTE_ALLOWED) eval->haste = HASTE_SKIPPED;
    return eval->haste != HASTE_NONE;
}

bool loop_gives_up(Eval *eval, Turns *turns) {
    turns->idle_turns = turns->declarations == eval->declarations ? turns->idle_turns + 1 : 0;
    turns->declarations = eval->declarations;
    turns->is_skipped = turns->idle_turns > MOST_IDLE_TURNS && skip(eval);
    return turns->is_skipped || is_over_budget(eval);
}

bool is_library(const Eval *eval, Source *source) {
    return source && source != eval->module_list.items[0]->source &&
           !eval->hooks.may_declare(source);
}

Value haste_force_parent(Eval *eval, Value class_value, Value parent) {
    parent = peek(parent);
    bool is_costly = eval->haste != HASTE_NONE && parent.kind == VALUE_LAZY &&
                     parent.lazy->kind == LAZY_CALL && source_of_lazy(eval, parent.lazy) &&
                     !import_may_declare(eval, parent.lazy, false);
    if (is_costly && !is_given_declarer(eval, parent.lazy->call) &&
        !eval_may_declare(eval, class_value) && skip(eval)) {
        lose_value(eval, parent);
        return eval_unknown(eval);
    }
    return eval_force(eval, parent);
}

// Code that runs on unknown input, such as a parser, takes both arms of every branch and gives an
// unknown in the end. Haste or not, it gets only so many branches for one call from test code.
static bool is_lost_in_branches(const Eval *eval) {
    return eval->condition.since > eval->clock_at_progress &&
           eval->clock - eval->clock_at_progress > MOST_IDLE_BRANCHES;
}

static Value call_as_unknown(Eval *eval, const Call *call) {
    skip(eval);
    lose_value(eval, value_object(call->callee));
    lose_call(eval, call);
    for (size_t i = 0; i < call->arguments.count; i++)
        note_escape(eval, peek(call->arguments.items[i]));
    eval->unknown_calls++;
    return call->is_new ? unknown_object(eval) : eval_unknown(eval);
}

static bool cannot_declare(Eval *eval, const Call *call) {
    return !is_given_declarer(eval, call) && !eval_may_declare(eval, value_object(call->callee));
}

Value haste_call(Eval *eval, const Call *call, Value call_fully(Eval *, const Call *)) {
    if (!eval->hooks.may_declare || !is_library(eval, call->callee->closure->scope->module->source))
        return call_fully(eval, call);
    if (eval->haste == HASTE_NONE && !is_library(eval, eval->source))
        eval->clock_at_progress = eval->clock;
    if (is_lost_in_branches(eval) && cannot_declare(eval, call)) return call_as_unknown(eval, call);
    // A call for its effect often fills a list of cases, so skipping it would seldom pay.
    if (eval->haste == HASTE_NONE || eval->is_in_plain_call || call->is_statement ||
        is_library(eval, eval->source))
        return call_fully(eval, call);
    if (eval->plain_steps > MOST_PLAIN_STEPS && cannot_declare(eval, call))
        return call_as_unknown(eval, call);
    size_t steps = eval->steps;
    eval->is_in_plain_call = true;
    Value result = call_fully(eval, call);
    eval->is_in_plain_call = false;
    eval->plain_steps += eval->steps - steps;
    return result;
}
