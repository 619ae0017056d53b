#include "impact/references.h"

#include "base/map.h"
#include "base/path.h"
#include "framework/framework.h"
#include "impact/styles.h"
#include "syntax/scanner.h"

enum { LONGEST_PATH = 240, MOST_NAMES = 256, MOST_SEARCHES = 32 };

// The language's own names. These kinds continue CallKind.
enum {
    NAME_WORKER = CALL_KIND_COUNT,
    NAME_JOINS,
    NAME_BUILT_IN,
    NAME_EVALUATES,
    NAME_CREATE_REQUIRE,
    // The rest matter whether or not they are called.
    NAME_REQUIRE,
    NAME_CLAUSE,
    NAME_OWN_PATH,
    NAME_RESOLVER,
    NAME_DECLARE,
    NAME_SHELL,
    NAME_KIND_COUNT,
};

static const char *const own_names[NAME_KIND_COUNT] = {
    [CALL_READS] = "readFile readFileSync readdir readdirSync opendir glob globSync loadEnvFile",
    [CALL_PRAGMA] = "@jsxImportSource",
    [NAME_JOINS] = "join resolve",
    [NAME_BUILT_IN] = "getBuiltinModule",
    [NAME_WORKER] = "Worker",
    [NAME_EVALUATES] = "eval Function",
    [NAME_CREATE_REQUIRE] = "createRequire",
    [NAME_REQUIRE] = "require",
    [NAME_CLAUSE] = "import export",
    [NAME_OWN_PATH] = "__dirname __filename process.cwd",
    [NAME_RESOLVER] = "resolveId onResolve registerHooks nextResolve _resolveFilename",
    [NAME_DECLARE] = "declare",
    [NAME_SHELL] = "$",
};

typedef struct {
    Str word;
    Str prefix; // what must come right before it, such as "Runtime."
    int kind;
} Name;

typedef struct {
    Arena *out;
    Str text;
    Tokens tokens;
    References found;
    Array(Name) names;
    uint64_t name_bits[256]; // the names' str_bits by first byte, which rule most words out
    bool is_guessing;        // the tokens may be prose, so an import counts only as a name
    size_t taken;            // strings before this token have become references
    size_t searches;         // for constants, so far
} Reader;

static Str text_of(const Reader *reader, size_t at) {
    return tokens_text(&reader->tokens, at);
}

static bool is(const Reader *reader, size_t at, const char *text) {
    return tokens_is(&reader->tokens, at, text);
}

static bool is_word(const Reader *reader, size_t at) {
    return is_word_byte(text_at(text_of(reader, at), 0));
}

// Whether the tokens from `at` on are `.name(`.
static bool is_method(const Reader *reader, size_t at, const char *name) {
    return is(reader, at, ".") && is(reader, at + 1, name) && is(reader, at + 2, "(");
}

static Literal literal_at(const Reader *reader, size_t at) {
    return tokens_literal(reader->out, &reader->tokens, at);
}

static void add_name(Reader *reader, Name name) {
    array_push(reader->out, &reader->names, name);
    reader->name_bits[(uint8_t)name.word.ptr[0]] |= str_bit(name.word);
}

static void add_names(Reader *reader, const char *const *lists, int kind_count) {
    for (int kind = 0; kind < kind_count; kind++) {
        for (Str rest = str_from(lists[kind]); rest.len;) {
            Str word = str_cut(&rest, ' ');
            size_t start = str_find_last(word, '.') + 1;
            add_name(reader, (Name){str_skip(word, start), str_slice(word, 0, start), kind});
        }
    }
}

static inline const Name *find_name(const Reader *reader, Str word) {
    if (!word.len || !(reader->name_bits[(uint8_t)word.ptr[0]] & str_bit(word))) return NULL;
    Str before = {reader->text.ptr, (size_t)(word.ptr - reader->text.ptr)};
    for (size_t i = 0; i < reader->names.count; i++) {
        const Name *name = &reader->names.items[i];
        if (str_eq(word, name->word) && str_ends_with(before, name->prefix)) return name;
    }
    return NULL;
}

static void note_module(Reader *reader, Str name) {
    // The libraries are known without being read, because a config's packages are not read.
    static const char *const readers[] = {"fs",       "fs/promises", "node:sqlite", "wasi",
                                          "fs-extra", "graceful-fs", "glob",        "fast-glob",
                                          "globby",   "tinyglobby",  NULL};
    References *found = &reader->found;
    Str plain = str_skip(name, str_starts_with(name, S("node:")) ? strlen("node:") : 0);
    found->reads_files |= str_is_any(name, readers) || str_is_any(plain, readers);
    found->starts_processes |= str_is(plain, "child_process") || str_is(plain, "cluster");
    found->starts_workers |= str_is(plain, "worker_threads");
    const Name *known = reader->names.items;
    for (size_t i = 0; !specifier_is_relative(name) && i < reader->names.count; i++)
        found->reads_files |= known[i].kind == CALL_FILE_MODULE && str_eq(known[i].word, name);
}

static void add(Reader *reader, ReferenceKind kind, Str text) {
    if (!text.len || (reader->is_guessing && kind == REFERENCE_TYPES)) return;
    if (kind == REFERENCE_IMPORT) note_module(reader, text);
    if (reader->is_guessing && kind == REFERENCE_IMPORT) kind = REFERENCE_NAME;
    array_push(reader->out, &reader->found.list, (Reference){kind, text});
}

// Adds the token if it is a whole string, and says whether it is.
static bool take(Reader *reader, ReferenceKind kind, size_t at) {
    Literal literal = literal_at(reader, at);
    if (!literal.is_whole) return false;
    add(reader, kind, literal.value);
    reader->taken = at + 1;
    return true;
}

static void note_computed(Reader *reader, size_t at) {
    if (reader->found.computed_line || reader->is_guessing) return;
    reader->found.computed_line = 1;
    for (size_t i = 0; i < reader->tokens.list.items[at].start; i++)
        reader->found.computed_line += reader->text.ptr[i] == '\n';
}

// Whether the bracket holds parameters, as in `function require(name) {`.
static bool is_definition(const Reader *reader, size_t open) {
    size_t close = tokens_closer(&reader->tokens, open);
    Str text = reader->tokens.text;
    return close == open + 1 || is(reader, open + 2, ":") ||
           (close > open && !is(reader, open - 2, "extends") &&
            text_at(text, skip_blanks(text, reader->tokens.list.items[close].end)) == '{');
}

// The string of `const NAME = '…'`, if every other use of the name is a call's first argument. Then
// no other declaration can hide that one.
static Str constant_at(const Reader *reader, size_t use) {
    Str name = text_of(reader, use);
    Str value = S("");
    if (!is_word(reader, use) || (!is(reader, use + 1, ")") && !is(reader, use + 1, ",")))
        return value;
    for (size_t at = 0; at < reader->tokens.list.count; at++) {
        if (!str_eq(text_of(reader, at), name) || is(reader, at - 1, ".")) continue;
        if (is(reader, at - 1, "const") && is(reader, at + 1, "=") && !value.len) {
            Literal literal = literal_at(reader, at + 2);
            bool ends = is(reader, at + 3, ";") || is(reader, at + 3, ",") ||
                        is(reader, at + 3, "}") || is_word(reader, at + 3);
            if (!literal.is_whole || !ends) return S("");
            value = literal.value;
            continue;
        }
        if (!is(reader, at - 1, "(") || (!is(reader, at + 1, ")") && !is(reader, at + 1, ",")))
            return S("");
        size_t close = tokens_closer(&reader->tokens, at - 1);
        if (close < at || byte_is_one_of(text_at(text_of(reader, close + 1), 0), "{=:"))
            return S("");
    }
    return value;
}

// Adds the call's first argument if it is a string or a constant, and says whether it is.
static bool take_argument(Reader *reader, ReferenceKind kind, size_t open) {
    if ((is(reader, open + 2, ")") || is(reader, open + 2, ",")) && take(reader, kind, open + 1))
        return true;
    // Each search reads all tokens, and one computed path already stands for any file.
    bool may_search = !reader->is_guessing && reader->searches++ < MOST_SEARCHES;
    Str value = may_search ? constant_at(reader, open + 1) : S("");
    add(reader, kind, value);
    return value.len > 0;
}

// Reads the argument of `import(`, `require(` or the like.
static void read_load(Reader *reader, ReferenceKind kind, size_t open) {
    Literal path = literal_at(reader, open + 1);
    if (take_argument(reader, kind, open)) return;
    if (specifier_is_relative(path.value) && (!path.is_whole || is(reader, open + 2, "+"))) {
        add(reader, REFERENCE_PREFIX, path.value);
        reader->taken = open + 2;
    } else if (!is_definition(reader, open)) {
        note_computed(reader, open);
    }
}

// Reads what follows `import` or `export`, up to a `from` with a string after it.
static void read_clause(Reader *reader, size_t at) {
    bool is_types = (is(reader, at, "type") || is(reader, at, "typeof")) &&
                    !is(reader, at + 1, ",") && !is(reader, at + 1, "from");
    for (bool is_open = false;; at++) {
        if (!is_open && is(reader, at, "from") &&
            take(reader, is_types ? REFERENCE_TYPES : REFERENCE_IMPORT, at + 1))
            return;
        if (!is_word(reader, at) && !byte_is_one_of(text_at(text_of(reader, at), 0), "{},*'\""))
            return;
        bool is_keyword = is(reader, at, "import") || is(reader, at, "export");
        if (is_open ? is(reader, at, "{") : is_keyword && !is(reader, at - 1, "as")) return;
        is_open = is_open ? !is(reader, at, "}") : is(reader, at, "{");
    }
}

// Reads the arguments of import.meta.glob: one pattern or a list, and perhaps the option `base`.
static void read_globs(Reader *reader, size_t open) {
    Str base = S("");
    for (size_t at = tokens_closer(&reader->tokens, open); at > open; at--) {
        if (is(reader, at, "base") && is(reader, at + 1, ":"))
            base = str_concat(reader->out, literal_at(reader, at + 2).value, S("/"));
    }
    Literal glob;
    size_t at = open + 1 + is(reader, open + 1, "[");
    if (!literal_at(reader, at).is_whole) note_computed(reader, open);
    for (; (glob = literal_at(reader, at)).is_whole; at += 2) {
        if (specifier_is_relative(glob.value))
            glob.value = str_concat(reader->out, base, glob.value);
        if (!str_starts_with(glob.value, S("!"))) add(reader, REFERENCE_GLOB, glob.value);
        reader->taken = at + 1;
    }
}

// The `(` of a call whose name ends before `at`, past `?.` or type arguments; 0 if it is no call.
static size_t find_call(const Reader *reader, size_t at) {
    if (is(reader, at, "?") && is(reader, at + 1, ".")) at += 2;
    if (is(reader, at, "<")) at = tokens_closer(&reader->tokens, at) + 1;
    return is(reader, at, "(") ? at : 0;
}

// Reads what follows `import`.
static void read_import(Reader *reader, size_t at) {
    static const char *const promised[] = {"then", "catch", "finally", NULL};
    static const char *const places[] = {"url", "dirname", "filename", "dir", "path", NULL};
    if (is(reader, at, "(")) {
        // A promise has no other members, so `import('a').Name` is a type.
        bool is_type = is(reader, at + 3, ".") && !str_is_any(text_of(reader, at + 4), promised);
        read_load(reader, is_type ? REFERENCE_TYPES : REFERENCE_IMPORT, at);
    } else if (is(reader, at, ".") && is(reader, at + 2, "(")) {
        read_load(reader, REFERENCE_IMPORT, at + 2); // import.defer and import.source
    } else if (is(reader, at, ".")) {
        Str member = text_of(reader, at + 3);
        size_t open = find_call(reader, at + 4);
        reader->found.builds_paths |=
            str_is_any(member, places) && !is(reader, at - 3, own_names[NAME_CREATE_REQUIRE]);
        if (open && str_starts_with(member, S("glob"))) read_globs(reader, open);
        if (open && str_is(member, "resolve")) take(reader, REFERENCE_NAME, open + 1);
    } else if (!take(reader, REFERENCE_IMPORT, at)) {
        read_clause(reader, at);
    }
}

// A `require` function that starts at `at` is stored or passed on. It can be followed under a new
// name, as long as that name stays in this module.
static void read_passed_require(Reader *reader, size_t at) {
    const Name *known = find_name(reader, text_of(reader, at - 2));
    if (!is(reader, at - 1, "=") || !is_word(reader, at - 2) || is(reader, at - 3, ".") ||
        is(reader, at - 4, "export") || (known && known->kind != NAME_REQUIRE) ||
        reader->names.count >= MOST_NAMES)
        note_computed(reader, at);
    else if (!known && !reader->is_guessing)
        add_name(reader, (Name){text_of(reader, at - 2), S(""), NAME_REQUIRE});
}

// As in `names.map(require)` or `const load = require;`, but not among a function's parameters.
static bool is_passed_on(const Reader *reader, size_t at) {
    if (is(reader, at - 1, "="))
        return is_word(reader, at - 2) &&
               (!text_of(reader, at + 1).len || is(reader, at + 1, ";") ||
                is(reader, at + 1, ",") || is_word(reader, at + 1));
    return (is(reader, at - 1, "(") || is(reader, at - 1, ",")) && is(reader, at + 1, ")") &&
           !byte_is_one_of(text_at(text_of(reader, at + 2), 0), "{=:");
}

// Reads what follows a `require` function.
static void read_require(Reader *reader, size_t at) {
    size_t open = find_call(reader, at);
    if (open) read_load(reader, REFERENCE_IMPORT, open);
    if (is_method(reader, at, "resolve")) take(reader, REFERENCE_NAME, at + 3);
    if (!is_method(reader, at, "context")) return;
    Literal folder = literal_at(reader, at + 3);
    reader->taken = at + 4;
    if (folder.is_whole && specifier_is_relative(folder.value))
        add(reader, REFERENCE_PREFIX, str_concat(reader->out, folder.value, S("/")));
    else
        note_computed(reader, at);
}

static void read_create_require(Reader *reader, size_t at, size_t open) {
    size_t next = tokens_closer(&reader->tokens, open) + 1;
    while (at > 1 && is(reader, at - 1, ".")) at -= 2;
    if (is(reader, next, "(") || is(reader, next, "."))
        read_require(reader, next);
    else if (!is(reader, next, "{"))
        read_passed_require(reader, at);
}

// Adds "a/b" for join(folder, 'a', 'b').
static void read_join(Reader *reader, size_t open) {
    size_t at = open + 1;
    size_t close = literal_at(reader, at).is_whole ? open : tokens_closer(&reader->tokens, open);
    while (at < close && !is(reader, at - 1, ",")) at = tokens_closer(&reader->tokens, at) + 1;
    StrList parts = {0};
    for (Literal part; (part = literal_at(reader, at)).is_whole; at += 2) {
        array_push(reader->out, &parts, part.value);
        if (!is(reader, at + 1, ",")) break;
    }
    if (parts.count > 1)
        array_push(reader->out, &reader->found.strings, str_join(reader->out, parts, S("/")));
}

// eval('require') and new Function('name', 'return import(name)') hide imports from bundlers.
static void read_evaluated(Reader *reader, size_t open) {
    static const char *const loaders[] = {"require", "import(", NULL};
    for (size_t at = open + 1; at == open + 1 || is(reader, at - 1, ","); at += 2) {
        if (str_contains_any(literal_at(reader, at).value, loaders)) note_computed(reader, open);
    }
}

// Reads what follows a key: one path, or a list of them.
static void read_resources(Reader *reader, size_t at) {
    if (!is(reader, at, ":")) return;
    bool is_list = is(reader, at + 1, "[");
    at += 1 + is_list;
    for (Literal path; (path = literal_at(reader, at)).is_whole; at += 2) {
        if (!specifier_is_relative(path.value))
            add(reader, REFERENCE_NAME, str_concat(reader->out, S("./"), path.value));
        if (!is_list) break;
    }
}

static void read_name(Reader *reader, int kind, size_t at) {
    static const char *const require_owners[] = {"module", "main", "parent", "meta", NULL};
    References *found = &reader->found;
    // A dot with a space after it may end a sentence of markup.
    bool is_member = is(reader, at - 1, ".") && text_of(reader, at).ptr[-1] == '.';
    Str owner = is_member ? text_of(reader, at - 2) : S("");
    size_t open = find_call(reader, at + 1);
    if (kind == CALL_RESOURCE) read_resources(reader, at + 1);
    if (!open && kind < NAME_REQUIRE) return;
    found->has_hoisted_call |= kind == CALL_MOCKS || kind == CALL_HOISTED;
    switch (kind) {
    case CALL_MOCKS:
        take_argument(reader, REFERENCE_MOCK, open + (is(reader, open + 1, "import") ? 2 : 0));
        break;
    case CALL_LOADS:
    case NAME_BUILT_IN: read_load(reader, REFERENCE_IMPORT, open); break;
    case CALL_READS: found->reads_files |= !str_is(owner, "meta"); break;
    case NAME_OWN_PATH: found->builds_paths = true; break;
    case NAME_RESOLVER: found->resolves_imports = true; break;
    case NAME_DECLARE:
        found->declares_globals |= is(reader, at + 1, "global") || is(reader, at + 1, "module");
        break;
    case CALL_SPAWNS: found->starts_processes = true; break;
    case NAME_SHELL: found->starts_processes |= text_at(text_of(reader, at + 1), 0) == '`'; break;
    case NAME_WORKER: found->starts_workers = true; break;
    case NAME_JOINS: read_join(reader, open); break;
    case NAME_EVALUATES: read_evaluated(reader, open); break;
    case NAME_CREATE_REQUIRE: read_create_require(reader, at, open); break;
    case NAME_REQUIRE:
        if (is_passed_on(reader, at)) read_passed_require(reader, at);
        if (!is_member || str_is_any(owner, require_owners) || is_method(reader, at + 1, "resolve"))
            read_require(reader, at + 1);
        break;
    case NAME_CLAUSE:
        if (!is_member) (is(reader, at, "import") ? read_import : read_clause)(reader, at + 1);
        break;
    default: break;
    }
}

static void read_string(Reader *reader, size_t at) {
    Literal literal = literal_at(reader, at);
    Str value = literal.value;
    if (!value.len || memchr(value.ptr, '\n', value.len)) return;
    array_push(reader->out, &reader->found.strings, value);
    if (str_contains(value, S("fixtures/"))) reader->found.builds_paths = true;
    if (literal.is_whole && specifier_is_relative(value) && !str_ends_with(value, S(".")) &&
        !str_ends_with(value, S("/")))
        add(reader, REFERENCE_NAME, value);
}

static void read_tokens(Reader *reader) {
    reader->found = (References){0};
    reader->taken = reader->searches = 0;
    for (size_t at = 0; at < reader->tokens.list.count; at++) {
        TokenSpan span = reader->tokens.list.items[at];
        Str text = {reader->text.ptr + span.start, span.end - span.start};
        if (text.len == 1 && !is_word_byte(text.ptr[0])) continue; // most tokens are signs
        const Name *name = find_name(reader, text);
        if (name) read_name(reader, name->kind, at);
        if (text.len < 3 || text.len > LONGEST_PATH || is_word_byte(text.ptr[0])) continue;
        // A path can follow the hole of a template, as in `${__dirname}/../data.json`.
        if (str_starts_with(text, S("}/")) && text.ptr[2] != '$' && text.ptr[2] != '`')
            array_push(reader->out, &reader->found.strings,
                       str_slice(text, 1, text.len - (str_ends_with(text, S("{")) ? 2 : 1)));
        else if (at >= reader->taken)
            read_string(reader, at);
    }
}

// In markup or broken code, a stray quote or slash can hide code from the pre-scan. So each known
// name that is not among the tokens is scanned again from where it stands.
static void read_hidden_names(Reader *reader) {
    Str text = reader->text;
    bool *starts_token = arena_new_array(reader->out, bool, text.len + 1);
    for (size_t i = 0; i < reader->tokens.list.count; i++)
        starts_token[reader->tokens.list.items[i].start] = is_word(reader, i);
    reader->is_guessing = true;
    for (size_t at = 0, previous = 0, end; at < text.len; previous = at, at = end + 1) {
        at += text.ptr[at] == '#'; // GraphQL has `#import "./fragment.graphql"`
        end = skip_word(text, at);
        const Name *name = starts_token[at] ? NULL : find_name(reader, str_slice(text, at, end));
        if (!name) continue;
        bool has_owner = at > previous + 1 && text.ptr[at - 1] == '.';
        ScopedArena scratch = {0};
        reader->tokens = tokens_of_statement(&scratch, text, has_owner ? previous : at);
        read_name(reader, name->kind, has_owner ? 2 : 0);
    }
}

// A pragma names a test's environment, or the package that JSX imports.
static void read_pragmas(Reader *reader) {
    Str text = reader->text;
    for (size_t at = 0; (at = str_find(text, S("@"), at)) != STR_NOT_FOUND;) {
        size_t start = at;
        do at = skip_word(text, at + 1);
        while (text_at(text, at) == '-');
        const Name *name = find_name(reader, str_slice(text, start, at));
        if (!name) continue;
        start = at = skip_blanks(text, at);
        while ((uint8_t)text_at(text, at) > ' ' && text.ptr[at] != '*') at++;
        Str value = str_slice(text, start, at);
        if (str_is(name->word, own_names[CALL_PRAGMA])) {
            add(reader, REFERENCE_NAME, str_concat(reader->out, value, S("/jsx-runtime")));
            value = str_concat(reader->out, value, S("/jsx-dev-runtime"));
        }
        add(reader, REFERENCE_NAME, value);
    }
}

// /// <reference path="./globals.d.ts" />
static void read_directives(Reader *reader) {
    Str text = reader->text;
    Str marker = S("/// <reference path=");
    for (size_t at = 0; (at = str_find(text, marker, at)) != STR_NOT_FOUND;) {
        at += marker.len + 1;
        Str rest = str_slice(text, at, at + LONGEST_PATH);
        Str path = str_cut(&rest, text_at(text, at - 1));
        add(reader, REFERENCE_TYPES,
            specifier_is_relative(path) ? path : str_concat(reader->out, S("./"), path));
    }
}

static void find_leftovers(Reader *reader) {
    References *found = &reader->found;
    found->leftovers = leftovers_find(reader->out, &reader->tokens);
    for (size_t i = 0; i < found->list.count; i++) {
        Reference one = found->list.items[i];
        if (one.kind != REFERENCE_MOCK) continue;
        Str name = str_format(reader->out, "a mock of '%.*s'", STR_ARG(one.text));
        array_push(reader->out, &found->leftovers,
                   (Leftover){name, .module = one.text, .is_at_load = true, .is_mock = true});
    }
}

// All that a script without imports and exports declares is global, for TypeScript.
static bool is_global_script(const Reader *reader) {
    static const char *const declarers[] = {"const",   "let",       "var",  "function",
                                            "class",   "type",      "enum", "interface",
                                            "declare", "namespace", NULL};
    bool declares = false;
    for (size_t at = 0; at < reader->tokens.list.count; at++) {
        Str word = text_of(reader, at);
        bool is_clause =
            str_is(word, "export") || (str_is(word, "import") && !is(reader, at + 1, "("));
        if (is_clause && !is(reader, at - 1, ".")) return false;
        declares = declares || ((word.ptr == reader->text.ptr || word.ptr[-1] == '\n') &&
                                str_is_any(word, declarers));
    }
    return declares;
}

References references_scan(Arena *out, Str path, Str text) {
    bool is_script = extension_is_script(path_extension(path));
    bool is_sheet = path_is_style_sheet(path);
    Reader reader = {out, .text = text};
    if (!is_sheet) {
        add_names(&reader, own_names, NAME_KIND_COUNT);
        for (const Framework *const *framework = frameworks; *framework; framework++)
            add_names(&reader, (*framework)->calls, CALL_KIND_COUNT);
        // TypeScript has no JSX, so the code inside a <script> element is not skipped.
        reader.tokens =
            prescan_tokens(out, text, is_script ? dialect_of(path) : DIALECT_TYPESCRIPT);
        size_t name_count = reader.names.count;
        read_tokens(&reader);
        // A new name for `require` can be used above the line that gives it.
        if (reader.names.count > name_count) read_tokens(&reader);
        find_leftovers(&reader);
        reader.found.declares_globals |=
            str_starts_with(path_extension(path), S(".ts")) && is_global_script(&reader);
        read_pragmas(&reader);
        read_directives(&reader);
        if (reader.tokens.is_unreliable || !is_script) read_hidden_names(&reader);
    }
    StrList styles = is_script ? (StrList){0} : styles_named(out, text, is_sheet);
    for (size_t i = 0; i < styles.count; i++) add(&reader, REFERENCE_NAME, styles.items[i]);
    Str extension = path_extension(path);
    reader.found.may_have_jsx = str_ends_with(extension, S("x")) ||
                                (str_ends_with(extension, S("js")) &&
                                 (str_contains(text, S("/>")) || str_contains(text, S("</"))));
    return reader.found;
}

void references_merge(Arena *out, References *all, const References *more) {
    ScopedArena scratch = {0};
    Map known[REFERENCE_GLOB + 1] = {0};
    for (size_t i = 0; i < all->list.count; i++)
        map_add_key(&scratch, &known[all->list.items[i].kind], all->list.items[i].text);
    for (size_t i = 0; i < more->list.count; i++) {
        Reference one = more->list.items[i];
        if (!map_get(&known[one.kind], one.text))
            array_push(out, &all->list, (Reference){one.kind, str_copy(out, one.text)});
    }
    leftovers_merge(out, &all->leftovers, more->leftovers);
    all->declares_globals |= more->declares_globals;
}

References *references_copy(Arena *out, const References *references) {
    static const References none = {0};
    References *copy = arena_copy(out, *references);
    copy->list = none.list;
    copy->strings = none.strings;
    copy->leftovers = none.leftovers;
    references_merge(out, copy, references);
    return copy;
}

const char *references_reach(const References *references) {
    if (references->starts_processes) return "starts processes";
    if (references->starts_workers) return "starts workers";
    if (references->reads_files) return "works with files";
    if (references->resolves_imports) return "decides where imports lead";
    return references->computed_line ? "imports a computed path" : NULL;
}
