// Packages add their own ways to declare tests: `it.effect(…)`, `each(rows).test(…)`,
// `describeOnLinux(…)`. Their code is not read, so such a call is listed as conditional.
#include "discover/collector.h"

static bool is_capital(char byte) {
    return byte >= 'A' && byte <= 'Z';
}

// `word` is lower-case: "it" is in `itIf` and `maybeIt`, but not in `item` or `submit`.
static bool has_word(Str name, Str word) {
    if (name.len <= word.len) return false;
    if (str_starts_with(name, word)) return is_capital(name.ptr[word.len]);
    return str_ends_with(name, str_skip(word, 1)) &&
           name.ptr[name.len - word.len] == (word.ptr[0] & ~0x20);
}

// ROLE_INERT if it is neither a test's nor a suite's name.
static ApiRole role_of(Str name, bool may_be_compound) {
    static const struct {
        const char *word;
        ApiRole role;
    } words[] = {{"it", ROLE_TEST}, {"test", ROLE_TEST}, {"describe", ROLE_SUITE}};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        Str word = str_from(words[i].word);
        if (str_eq(name, word) || (may_be_compound && has_word(name, word))) return words[i].role;
    }
    return ROLE_INERT;
}

// A compound name counts only on its own: `testServer.get('/', handler)` is no test.
static ApiRole role_of_callee(const Node *callee) {
    bool is_alone = true;
    for (; callee; callee = callee->first) {
        if (callee->kind == NODE_IDENTIFIER) return role_of(callee->text, is_alone);
        if (callee->kind == NODE_CALL) continue;
        const Node *key = callee->kind == NODE_MEMBER ? node_child(callee, FIELD_KEY) : NULL;
        if (!key) break;
        if (role_of(key->text, false) != ROLE_INERT) return role_of(key->text, false);
        is_alone = false;
    }
    return ROLE_INERT;
}

typedef struct {
    Declarer declarer;
    Call call;
    bool is_surely_called;
} Guess;

static void declare_one(Eval *eval, void *context) {
    const Guess *guess = context;
    Collector *collector = eval_context(eval);
    if (guess->is_surely_called) collector->guess_since = eval_condition(eval).since;
    declare(eval, &guess->declarer, &guess->call);
}

bool declare_guessed(Eval *eval, const Call *call) {
    static const ApiModifier unknown_table = {"", MODIFIER_EACH, MODE_NORMAL};
    const Collector *collector = eval_context(eval);
    const Frame *frame = eval_frame(eval);
    bool has_body =
        call->arguments.count > 1 && value_is(array_last(&call->arguments), OBJECT_FUNCTION);
    has_body |= call->arguments.count > 2 && value_is(call->arguments.items[1], OBJECT_FUNCTION);
    if (!frame || !has_body || call->is_new) return false;
    ApiRole role = role_of_callee(node_child(frame->node, FIELD_CALLEE));
    Value title = role == ROLE_INERT ? value_undefined() : call_argument(eval, call, 0);
    if (title.kind != VALUE_STRING && (title.kind != VALUE_UNKNOWN || !title.unknown->text.len))
        return false;
    Guess guess = {{collector->assignment.project->framework, .role = role},
                   *call,
                   eval_condition(eval).since == 0};
    Str text = eval_text(eval, title);
    bool has_placeholder = str_contains(text, S("%")) || str_contains(text, S("$"));
    if (has_placeholder && guess.declarer.framework->api->row_title) {
        guess.declarer.table_modifier = &unknown_table;
        guess.declarer.table = eval_items(eval, eval_unknown(eval));
    }
    eval_under(eval, PRESENT_MAYBE, declare_one, &guess);
    return true;
}
