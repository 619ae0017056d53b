#include "impact/leftovers.h"

#include "base/map.h"
#include "syntax/scanner.h"

enum { LONGEST_CHAIN = 8, MOST_SEARCHES = 64 };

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

typedef struct {
    Arena *out;
    const Tokens *tokens;
    LeftoverList found;
    Map restored; // words
    Map imported; // names
    bool knows_imports;
    bool is_cleaning;
    size_t searches;
} Finder;

// A name and its members. A computed member is empty.
typedef struct {
    Str parts[LONGEST_CHAIN];
    size_t count;
    size_t end; // the token after it
} Chain;

static Str text_of(const Finder *finder, size_t at) {
    return tokens_text(finder->tokens, at);
}

static bool is(const Finder *finder, size_t at, const char *text) {
    return tokens_is(finder->tokens, at, text);
}

static bool is_word(const Finder *finder, size_t at) {
    return is_word_byte(text_at(text_of(finder, at), 0));
}

static void find_imports(Finder *finder) {
    finder->knows_imports = true;
    for (size_t at = 0, start = 0; at < finder->tokens->list.count; at++) {
        Str word = text_of(finder, at);
        if (str_is_any(word, (const char *const[]){"import", "const", "let", "var", NULL}))
            start = at;
        bool ends_names = is(finder, start, "import")
                              ? str_is(word, "from")
                              : start < at && str_is(word, "=") && is(finder, at + 1, "require");
        for (; ends_names && start < at; start++)
            map_add_key(finder->out, &finder->imported, text_of(finder, start));
        if (str_is(word, "=") || str_is(word, ";") || str_is(word, "(")) start = at + 1;
    }
}

static bool is_imported(Finder *finder, Str name) {
    if (str_is_any(name, (const char *const[]){"this", "exports", "module", NULL})) return false;
    if (!finder->knows_imports) find_imports(finder);
    return map_get(&finder->imported, name) != NULL;
}

static Chain read_chain(const Finder *finder, size_t at) {
    Chain chain = {{text_of(finder, at++)}, .count = 1};
    while (chain.count < LONGEST_CHAIN - 1) {
        if (is(finder, at, "as") && is(finder, at + 2, ")")) at += 3;
        if (is(finder, at, ".") && is_word(finder, at + 1)) {
            chain.parts[chain.count++] = text_of(finder, at + 1);
            at += 2;
        } else if (is(finder, at, "[") && is(finder, at + 2, "]")) {
            chain.parts[chain.count++] = tokens_literal(finder->out, finder->tokens, at + 1).value;
            at += 3;
        } else {
            break;
        }
    }
    chain.end = at;
    return chain;
}

// The token after the `=` of an assignment that starts at `at`; 0 if there is none.
static size_t find_value(const Finder *finder, size_t at) {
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

// `value` is 0 where it is not written out.
static void note_write(Finder *finder, Chain chain, size_t value, bool is_deletion) {
    bool is_global = str_is_any(chain.parts[0], GLOBAL_OBJECTS);
    bool is_own = !is_global && !str_is_any(chain.parts[0], BUILT_INS);
    if (chain.count < 2 || (is_own && !is_imported(finder, chain.parts[0]))) return;
    Str last = chain.parts[chain.count - 1];
    Str word = is_global ? chain.parts[1] : last;
    if (is_deletion || finder->is_cleaning || (value && is_saved(finder, value, last))) {
        map_add_key(finder->out, &finder->restored, word);
        return;
    }
    if (is_own && !word.len) return;
    Str name = str_join(finder->out, (StrList){chain.parts, chain.count - !last.len, 0}, S("."));
    Str literal = value && ends_value(finder, value + 1) ? text_of(finder, value) : S("");
    bool is_literal = byte_is_one_of(text_at(literal, 0), "'\"0123456789") ||
                      str_is(literal, "true") || str_is(literal, "false");
    array_push(
        finder->out, &finder->found,
        (Leftover){name, word, is_literal ? literal : S(""), .is_loose = is_own || !word.len});
}

// Reads the arguments of Object.defineProperty or Object.assign.
static void read_definition(Finder *finder, size_t open, bool has_name) {
    Chain chain = read_chain(finder, open + 1);
    if (!is(finder, chain.end, ",")) return;
    chain.parts[chain.count++] =
        has_name ? tokens_literal(finder->out, finder->tokens, chain.end + 1).value : S("");
    note_write(finder, chain, 0, false);
}

static void read_name(Finder *finder, size_t at) {
    Chain chain = read_chain(finder, at);
    size_t value = find_value(finder, chain.end);
    bool is_deletion = is(finder, at - 1, "delete") || is(finder, at - 2, "delete");
    if (value || is_deletion) note_write(finder, chain, value, is_deletion && !value);
    if (chain.count != 2 || !str_is(chain.parts[0], "Object") || !is(finder, chain.end, "("))
        return;
    bool has_name = str_is(chain.parts[1], "defineProperty");
    if (has_name || str_is(chain.parts[1], "assign")) read_definition(finder, chain.end, has_name);
}

static LeftoverList without_restored(Finder *finder) {
    LeftoverList left = {0};
    for (size_t i = 0; i < finder->found.count; i++) {
        Leftover one = finder->found.items[i];
        bool is_variable = str_starts_with(one.name, S("process.env"));
        bool is_hook = str_is(one.name, LEFTOVER_HOOK);
        if ((!is_hook && map_get(&finder->restored, one.word)) ||
            (is_variable && map_get(&finder->restored, S("env"))))
            continue;
        if (is_variable &&
            (str_is(one.word, "env") || str_starts_with_any(one.word, WIDE_VARIABLES)))
            one.word = S("");
        array_push(finder->out, &left, one);
    }
    return left;
}

LeftoverList leftovers_find(Arena *out, const Tokens *tokens) {
    Finder finder = {out, .tokens = tokens};
    size_t depth = 0;
    size_t cleaning_depth = 0;
    for (size_t at = 0; at < tokens->list.count; at++) {
        Str text = text_of(&finder, at);
        char next = text_at(text_of(&finder, at + 1), 0);
        if (text.len == 1 && !is_word_byte(text.ptr[0])) {
            depth += text.ptr[0] == '(' || text.ptr[0] == '{';
            if (text.ptr[0] != ')' && text.ptr[0] != '}') continue;
            depth -= depth > 0;
            finder.is_cleaning &= depth > cleaning_depth;
        } else if (next == '(' || next == '{') {
            if (depth == 0 && str_is_any(text, HOOKS) && !is(&finder, at - 1, ".") &&
                !is(&finder, at - 1, "function") && !is(&finder, at + 2, ")"))
                array_push(out, &finder.found, (Leftover){S(LEFTOVER_HOOK), .is_loose = true});
            if (finder.is_cleaning || !str_is_any(text, CLEAN_UPS)) continue;
            finder.is_cleaning = true;
            cleaning_depth = depth;
        } else if ((next == '.' || next == '[' || is(&finder, at + 1, "as")) &&
                   is_word_byte(text.ptr[0]) && !is(&finder, at - 1, ".")) {
            read_name(&finder, at);
        }
    }
    return without_restored(&finder);
}

void leftovers_merge(Arena *out, LeftoverList *list, LeftoverList more) {
    size_t known = list->count;
    for (size_t i = 0; i < more.count; i++) {
        Leftover one = more.items[i];
        bool is_new = true;
        for (size_t j = 0; is_new && j < known; j++)
            is_new =
                !str_eq(list->items[j].name, one.name) || !str_eq(list->items[j].value, one.value);
        if (is_new)
            array_push(out, list,
                       (Leftover){str_copy(out, one.name), str_copy(out, one.word),
                                  str_copy(out, one.value), one.is_loose, one.is_mock});
    }
}
