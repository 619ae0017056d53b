#include "framework/api.h"

static const ApiFunction functions[] = {
    {"test", ROLE_TEST, MODE_NORMAL},        {"before", ROLE_INERT, MODE_NORMAL},
    {"beforeEach", ROLE_INERT, MODE_NORMAL}, {"after", ROLE_INERT, MODE_NORMAL},
    {"afterEach", ROLE_INERT, MODE_NORMAL},  {0},
};

static const ApiModifier modifiers[] = {
    {"serial", MODIFIER_PLAIN, MODE_NORMAL},
    {"failing", MODIFIER_PLAIN, MODE_NORMAL},
    {"cb", MODIFIER_PLAIN, MODE_NORMAL},
    {"default", MODIFIER_PLAIN, MODE_NORMAL},
    {"skip", MODIFIER_MODE, MODE_SKIP},
    {"only", MODIFIER_MODE, MODE_ONLY},
    {"todo", MODIFIER_MODE, MODE_TODO},
    {"skipIf", MODIFIER_MODE_IF, MODE_SKIP},
    {"runIf", MODIFIER_MODE_ELSE, MODE_SKIP},
    {"macro", MODIFIER_RETURNS, MODE_NORMAL},
    {0},
};

static Str with_single_spaces(Arena *out, Str title) {
    StrBuf plain = {.arena = out};
    title = str_trim(title);
    for (size_t i = 0; i < title.len; i++) {
        if (str_trim(str_slice(title, i, i + 1)).len)
            strbuf_add_byte(&plain, title.ptr[i]);
        else if (str_trim(str_slice(title, i + 1, i + 2)).len)
            strbuf_add_byte(&plain, ' ');
    }
    return strbuf_str(&plain);
}

// A wholly unknown first argument is a title if a function or a macro follows it, or nothing does.
static bool starts_with_title(Eval *eval, ValueList arguments) {
    Value first = eval_force(eval, arguments.items[0]);
    if (first.kind != VALUE_UNKNOWN) return first.kind == VALUE_STRING;
    if (first.unknown->text.len || arguments.count == 1) return true;
    Value second = eval_force(eval, arguments.items[1]);
    return value_is_callable(second) ||
           (value_is(second, OBJECT_PLAIN) && value_is_callable(eval_get(eval, second, S("exec"))));
}

// A call is `test([title], implementation, ...inputs)`. An implementation with a `title` function
// is a macro, and makes the title from the given one and the inputs.
static Value title_of_call(Eval *eval, Version version, ValueList arguments) {
    Arena *arena = eval_arena(eval);
    bool has_title = starts_with_title(eval, arguments);
    Value title = has_title ? eval_force(eval, arguments.items[0]) : value_undefined();
    Value macro =
        has_title < arguments.count ? eval_force(eval, arguments.items[has_title]) : value_null();
    Value make = macro.kind == VALUE_OBJECT ? eval_get(eval, macro, S("title")) : value_null();
    if (value_is_callable(make)) {
        ValueList inputs = {0};
        array_push(arena, &inputs, title);
        for (size_t i = has_title + 1; i < arguments.count; i++)
            array_push(arena, &inputs, arguments.items[i]);
        Value made = eval_call(eval, make, inputs);
        if (!value_is_nullish(made)) title = made;
    }
    if (value_is_nullish(title)) return eval_unknown(eval);
    bool is_text =
        title.kind == VALUE_STRING || (title.kind == VALUE_UNKNOWN && title.unknown->text.len);
    if (!is_text || version_is_below(version, 4, 0)) return title;
    return eval_from_text(eval, with_single_spaces(arena, eval_text(eval, title)));
}

static const TestApi api = {
    .functions = functions,
    .modifiers = modifiers,
    .module_is_test = true,
    .has_members = true,
    .title_of_call = title_of_call,
};

extern const Detection ava_detection;
extern const Runner ava_runner;
extern const FileLister ava_lister;

const Framework framework_ava = {
    .name = "ava",
    .label = "AVA",
    .imports = (const char *const[]){"ava", NULL},
    .api = &api,
    .detection = &ava_detection,
    .runner = &ava_runner,
    .lister = &ava_lister,
};
