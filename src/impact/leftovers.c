#include "impact/leftovers.h"

#include "base/map.h"
#include "syntax/scanner.h"

enum { LONGEST_CHAIN = 8, MOST_SEARCHES = 64, LONGEST_DECLARATION = 512 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const GLOBAL_OBJECTS[] = {"globalThis", "global", "window", NULL};
static const char *const BUILT_INS[] = {
    "process", "console", "Object", "Function", "Array",  "String",    "Number",   "BigInt",
    "Date",    "Math",    "JSON",   "Promise",  "RegExp", "Error",     "Map",      "Set",
    "Intl",    "Reflect", "Symbol", "Buffer",   "crypto", "navigator", "document", NULL};
// The runtime and most packages read these variables, although no source of the project names them.
static const char *const WIDE_VARIABLES[] = {"TZ", "LANG", "LC_", "NODE_", NULL};
static const char *const HOOKS[] = {"before",    "beforeEach",    "beforeAll", "after",
                                    "afterEach", "afterAll",      "setup",     "suiteSetup",
                                    "teardown",  "suiteTeardown", NULL};
static const char *const CLEAN_UPS[] = {"after",         "afterEach", "afterAll",       "teardown",
                                        "suiteTeardown", "finally",   "onTestFinished", NULL};

// A name and its members. A computed member is empty.
typedef struct {
    Str parts[LONGEST_CHAIN];
    size_t count;
    Str module; // the specifier that the name was imported from
    size_t end; // the token after it
} Chain;

typedef struct {
    Arena *out;
    const Tokens *tokens;
    LeftoverList found;
    Map restored; // the words that a clean-up writes
    Map aliases;  // a Chain for each name that stands for an import or a shared object
    bool is_cleaning;
    bool is_in_root_hook;
    size_t calls; // how many of the open brackets may hold code that runs later
    size_t searches;
} Finder;

static Str text_of(const Finder *finder, size_t at) {
    return tokens_text(finder->tokens, at);
}

static bool is(const Finder *finder, size_t at, const char *text) {
    return tokens_is(finder->tokens, at, text);
}

static bool is_word(const Finder *finder, size_t at) {
    return is_word_byte(text_at(text_of(finder, at), 0));
}

static Str string_at(const Finder *finder, size_t at) {
    return tokens_literal(finder->out, finder->tokens, at).value;
}

static Chain read_chain(const Finder *finder, size_t start) {
    size_t at = start + 1;
    const Chain *alias = map_get(&finder->aliases, text_of(finder, start));
    Chain chain = alias ? *alias : (Chain){{text_of(finder, start)}, .count = 1};
    if ((is(finder, start, "require") || is(finder, start, "import")) && is(finder, at, "(")) {
        chain.module = string_at(finder, at + 1);
        chain.parts[0] = str_format(finder->out, "'%.*s'", STR_ARG(chain.module));
        at += 3;
    }
    while (chain.count < LONGEST_CHAIN - 1) {
        if (is(finder, at, "as") && is(finder, start - 1, "(") &&
            tokens_closer(finder->tokens, start - 1) > at)
            at = tokens_closer(finder->tokens, start - 1) + 1;
        at += is(finder, at, ")") && is(finder, start - 1, ">") && at == start + 1;
        if (is(finder, at, ".") && is_word(finder, at + 1)) {
            chain.parts[chain.count++] = text_of(finder, at + 1);
            at += 2;
        } else if (is(finder, at, "[") && is(finder, at + 2, "]")) {
            chain.parts[chain.count++] = string_at(finder, at + 1);
            at += 3;
        } else {
            break;
        }
    }
    chain.end = at;
    // A runtime may have a name of its own for the variables.
    if (str_is(chain.parts[1], "env") && !chain.module.len && text_at(chain.parts[0], 0) <= 'Z')
        chain.parts[0] = S("process");
    return chain;
}

static bool is_shared(const Chain *chain) {
    return chain->module.len || str_is_any(chain->parts[0], GLOBAL_OBJECTS) ||
           str_is_any(chain->parts[0], BUILT_INS);
}

static bool is_variables(const Chain *chain) {
    return str_is(chain->parts[0], "process") && str_is(chain->parts[1], "env");
}

// Reads the names that follow `import`, or a declarer, if they stand for something shared.
static void read_declaration(Finder *finder, size_t start) {
    size_t at = start;
    while (at < start + LONGEST_DECLARATION &&
           (is_word(finder, at) ? !is(finder, at, "from")
                                : byte_is_one_of(text_at(text_of(finder, at), 0), "{},:*")))
        at++;
    Chain value = {.module = is(finder, at, "from") ? string_at(finder, at + 1) : S("")};
    if (is(finder, at, "=")) value = read_chain(finder, at + 1 + is(finder, at + 1, "await"));
    if (!is_shared(&value) || is(finder, value.end, "(")) return;
    bool is_pattern = is(finder, start, "{");
    for (size_t i = start; i < (is_pattern || !value.count ? at : start + 1); i++) {
        if (!is_word(finder, i)) continue;
        Chain alias =
            value.module.len ? (Chain){{text_of(finder, i)}, 1, .module = value.module} : value;
        if (is_pattern && !value.module.len) alias.parts[alias.count++] = text_of(finder, i);
        if (alias.count < LONGEST_CHAIN - 1)
            map_put(finder->out, &finder->aliases, text_of(finder, i),
                    arena_copy(finder->out, alias));
    }
}

// The token after the `=` or `++` of an assignment that starts at `at`; 0 if there is none.
static size_t find_value(const Finder *finder, size_t at) {
    if (at >= finder->tokens->list.count) return 0;
    Str rest = str_skip(finder->tokens->text, finder->tokens->list.items[at].start);
    if (str_starts_with_any(rest, WORDS("++", "--"))) return at;
    while (text_of(finder, at).len == 1 && byte_is_one_of(text_of(finder, at).ptr[0], "?|&+-"))
        at++;
    if (!is(finder, at, "=")) return 0;
    char next = text_at(finder->tokens->text, finder->tokens->list.items[at].end);
    return next == '=' || next == '>' ? 0 : at + 1;
}

static bool ends_value(const Finder *finder, size_t at) {
    return !text_of(finder, at).len || is_word(finder, at) ||
           byte_is_one_of(text_of(finder, at).ptr[0], ";,)}");
}

// Whether the value is a variable that has been given the old one.
static bool is_saved(Finder *finder, size_t value, Str last) {
    if (!is_word(finder, value) || !ends_value(finder, value + 1) ||
        finder->searches++ >= MOST_SEARCHES)
        return false;
    for (size_t at = 0; at < value; at++) {
        if (!str_eq(text_of(finder, at), text_of(finder, value)) || !is(finder, at + 1, "="))
            continue;
        Chain chain = read_chain(finder, at + 2);
        if (str_eq(chain.parts[chain.count - 1], last)) return true;
    }
    return false;
}

static void forget(Finder *finder, Str word) {
    size_t kept = 0;
    for (size_t i = 0; i < finder->found.count; i++) {
        if (!str_eq(finder->found.items[i].word, word))
            finder->found.items[kept++] = finder->found.items[i];
    }
    finder->found.count = kept;
}

// `value` is 0 where it is not written out.
static void note_write(Finder *finder, Chain chain, size_t value, bool is_deletion) {
    if (chain.count < 2 || !is_shared(&chain)) return;
    // An item of a list goes by the list's name.
    bool is_item = chain.count > 2 && !chain.parts[chain.count - 1].len && !is_variables(&chain);
    chain.count -= is_item;
    Str last = chain.parts[chain.count - 1];
    Str word = str_is_any(chain.parts[0], GLOBAL_OBJECTS) ? chain.parts[1] : last;
    bool is_restored = is_deletion || (value && is_saved(finder, value, last));
    // The saved object of all variables is the very one that was written to.
    if (is_restored && is_variables(&chain) && chain.count == 2) return;
    if (finder->is_cleaning) map_add_key(finder->out, &finder->restored, word);
    if (is_restored && word.len && finder->found.count < MOST_SEARCHES) forget(finder, word);
    if (finder->is_cleaning || is_restored) return;
    Str name = str_join(finder->out, (StrList){chain.parts, chain.count - !last.len, 0}, S("."));
    Str literal =
        value && !is_item && ends_value(finder, value + 1) ? text_of(finder, value) : S("");
    bool is_literal = byte_is_one_of(text_at(literal, 0), "'\"0123456789") ||
                      str_is_any(literal, WORDS("true", "false"));
    array_push(finder->out, &finder->found,
               (Leftover){name, word, chain.module, is_literal ? literal : S(""),
                          .is_loose = chain.module.len || !word.len,
                          .is_at_load = !finder->calls || finder->is_in_root_hook});
}

// Reads the arguments of Object.defineProperty or Object.assign.
static void read_definition(Finder *finder, size_t open, bool has_name) {
    Chain chain = read_chain(finder, open + 1);
    if (!is(finder, chain.end, ",")) return;
    chain.parts[chain.count++] = has_name ? string_at(finder, chain.end + 1) : S("");
    note_write(finder, chain, 0, false);
}

static void read_name(Finder *finder, size_t at) {
    Chain chain = read_chain(finder, at);
    // To assign to an alias changes nothing that it stands for.
    if (chain.end == at + 1) return;
    size_t value = find_value(finder, chain.end);
    bool is_deletion = is(finder, at - 1 - is(finder, at - 1, "("), "delete");
    if (value || is_deletion) note_write(finder, chain, value, is_deletion);
    if (chain.count != 2 || !str_is(chain.parts[0], "Object") || !is(finder, chain.end, "("))
        return;
    bool has_name = str_is(chain.parts[1], "defineProperty");
    if (has_name || str_is(chain.parts[1], "assign")) read_definition(finder, chain.end, has_name);
}

// Outside strict code, an assignment to a name that nothing declares makes a global.
static void read_bare_assignment(Finder *finder, size_t at) {
    Str name = text_of(finder, at);
    bool starts_statement = at == 0 || name.ptr[-1] == '\n' || is(finder, at - 1, ";");
    if (!starts_statement || is(finder, at - 1, ",") || !find_value(finder, at + 1) ||
        str_is(name, "exports") || finder->searches++ >= MOST_SEARCHES)
        return;
    for (size_t i = 0; i < at; i++) {
        if (str_eq(text_of(finder, i), name) && !is(finder, i - 1, ".")) return;
    }
    note_write(finder, (Chain){{S("global"), name}, .count = 2}, at + 2, false);
}

static LeftoverList without_restored(Finder *finder) {
    LeftoverList left = {0};
    for (size_t i = 0; i < finder->found.count; i++) {
        Leftover one = finder->found.items[i];
        bool is_variable = str_starts_with(one.name, S("process.env"));
        if ((!str_is(one.name, LEFTOVER_HOOK) && map_get(&finder->restored, one.word)) ||
            (is_variable && map_get(&finder->restored, S("env"))))
            continue;
        if (is_variable &&
            (str_is(one.word, "env") || str_starts_with_any(one.word, WIDE_VARIABLES)))
            one.word = S("");
        array_push(finder->out, &left, one);
    }
    return left;
}

static void read_word(Finder *finder, size_t at) {
    Str word = text_of(finder, at);
    char next = text_at(text_of(finder, at + 1), 0);
    if (is(finder, at - 1, ".")) return;
    if (next == '(' && !finder->calls && str_is_any(word, HOOKS) &&
        !is(finder, at - 1, "function") && !is(finder, at + 2, ")"))
        array_push(finder->out, &finder->found,
                   (Leftover){S(LEFTOVER_HOOK), .is_loose = true, .is_at_load = true});
    if (next == '=') {
        if (is(finder, at - 1, ",")) read_declaration(finder, at);
        if (!finder->calls) read_bare_assignment(finder, at);
    } else if (next == '.' || next == '[' || next == ')' || is(finder, at + 1, "as") ||
               str_is(word, "require")) {
        read_name(finder, at);
    } else if (str_is_any(word, WORDS("import", "const", "let", "var"))) {
        read_declaration(finder, at + 1);
    }
}

LeftoverList leftovers_find(Arena *out, const Tokens *tokens) {
    static const char *const controls[] = {"if",    "for",  "while", "switch",
                                           "catch", "else", "try",   NULL};
    Finder finder = {out, .tokens = tokens};
    Array(bool) brackets = {0}; // whether each belongs to a statement that runs at once
    size_t cleaning_depth = 0;
    bool has_closed_header = false;
    for (size_t at = 0; at < tokens->list.count; at++) {
        Str text = text_of(&finder, at);
        if (is_word_byte(text.ptr[0])) read_word(&finder, at);
        if (text.len > 1) continue;
        if (text.ptr[0] == '(' || text.ptr[0] == '{') {
            Str before = text_of(&finder, at - 1);
            bool is_control =
                str_is_any(before, controls) || (has_closed_header && str_is(before, ")"));
            if (!finder.is_cleaning && str_is_any(before, CLEAN_UPS)) {
                finder.is_cleaning = true;
                cleaning_depth = brackets.count;
            }
            if (!finder.calls) finder.is_in_root_hook = str_is_any(before, HOOKS);
            array_push(out, &brackets, is_control);
            finder.calls += !is_control;
        } else if ((text.ptr[0] == ')' || text.ptr[0] == '}') && brackets.count) {
            has_closed_header = brackets.items[--brackets.count];
            finder.calls -= !has_closed_header;
            finder.is_cleaning &= brackets.count > cleaning_depth;
        }
    }
    return without_restored(&finder);
}

void leftovers_merge(Arena *out, LeftoverList *list, LeftoverList more) {
    ScopedArena scratch = {0};
    Map known = {0};
    for (size_t i = 0, count = list->count; i < count + more.count; i++) {
        Leftover one = i < count ? list->items[i] : more.items[i - count];
        Str key = str_format(&scratch, "%.*s=%.*s", STR_ARG(one.name), STR_ARG(one.value));
        if (!map_add_key(&scratch, &known, key) || i < count) continue;
        one.name = str_copy(out, one.name);
        one.word = str_copy(out, one.word);
        one.module = str_copy(out, one.module);
        one.value = str_copy(out, one.value);
        array_push(out, list, one);
    }
}
