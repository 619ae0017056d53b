#include "impact/references.h"

#include "base/path.h"
#include "syntax/literal.h"
#include "syntax/scanner.h"

enum { LONGEST_PATH = 240, LONGEST_CLAUSE = 1 << 16 };

typedef struct {
    Arena *out;
    Str text;
    References found;
    bool may_have_markup;
    bool is_style;
    // From here on, prose may have been taken for a string or a comment, and code with it.
    size_t unsure_from;
    bool is_guessing; // in the second pass, which reads that part as if all of it were code
    size_t taken;     // where the last string that became a reference starts
    Str own_require;  // the name that was given to createRequire's result
} Reader;

bool extension_is_style(Str extension) {
    static const char *const styles[] = {".css", ".scss", ".sass", ".less", ".styl", ".pcss", NULL};
    return str_is_any(extension, styles);
}

bool extension_has_references(Str extension) {
    static const char *const others[] = {"",     ".vue", ".svelte",  ".astro",
                                         ".mdx", ".gql", ".graphql", NULL};
    return extension_is_script(extension) || extension_is_style(extension) ||
           str_is_any(extension, others);
}

static size_t skip_space(Str text, size_t at) {
    while (at < text.len) {
        size_t end = at + ((unsigned char)text.ptr[at] <= ' ' ? 1 : wide_space_length(text, at));
        if (text.ptr[at] == '/' && text_at(text, at + 1) == '/') end = skip_line(text, at);
        if (text.ptr[at] == '/' && text_at(text, at + 1) == '*') end = skip_block_comment(text, at);
        if (end <= at) break;
        at = end;
    }
    return at;
}

static Str word_at(Str text, size_t at) {
    return str_slice(text, at, skip_word(text, at));
}

typedef struct {
    Str value; // for a template with holes, what comes before the first
    size_t start;
    size_t next;   // the token after it; 0 if there is no string
    bool is_whole; // it has no holes
} Literal;

static Literal literal_at(const Reader *reader, size_t at) {
    Str text = reader->text;
    at = skip_space(text, at);
    char quote = text_at(text, at);
    size_t end = quote == '`'                    ? skip_template_text(text, at + 1)
                 : quote == '"' || quote == '\'' ? skip_string(text, at)
                                                 : 0;
    if (!end) return (Literal){0};
    bool is_whole = text.ptr[end - 1] == quote;
    Str raw = str_slice(text, at + 1, end - (is_whole ? 1 : 2));
    if (raw.len <= LONGEST_PATH && memchr(raw.ptr, '\\', raw.len))
        raw = literal_unescape(reader->out, raw);
    return (Literal){raw, at, is_whole ? skip_space(text, end) : end, is_whole};
}

static void note_module(References *found, Str name) {
    static const char *const readers[] = {"fs", "fs/promises", "fs-extra", "graceful-fs", NULL};
    static const char *const listers[] = {"glob", "fast-glob", "globby", "tinyglobby", NULL};
    static const char *const starters[] = {"child_process",
                                           "execa",
                                           "cross-spawn",
                                           "tinyexec",
                                           "nano-spawn",
                                           "node-pty",
                                           "shelljs",
                                           "zx",
                                           "cluster",
                                           "@npmcli/promise-spawn",
                                           NULL};
    static const char *const pools[] = {"worker_threads", "piscina", "tinypool", "workerpool",
                                        "threads",        "synckit", NULL};
    if (str_starts_with(name, S("node:"))) name = str_skip(name, strlen("node:"));
    found->lists_folders |= str_is_any(name, listers);
    found->reads_files |= found->lists_folders || str_is_any(name, readers);
    found->opens_files |= str_is_any(name, readers);
    found->starts_processes |= str_is_any(name, starters);
    found->starts_workers |= str_is_any(name, pools) || str_ends_with(name, S("-worker"));
}

static void add(Reader *reader, ReferenceKind kind, Literal literal) {
    reader->taken = literal.start;
    if (reader->is_guessing && kind == REFERENCE_TYPES) return;
    if (kind == REFERENCE_IMPORT) note_module(&reader->found, literal.value);
    if (reader->is_guessing && kind == REFERENCE_IMPORT) kind = REFERENCE_NAME;
    if (literal.value.len)
        array_push(reader->out, &reader->found.list, (Reference){kind, literal.value});
}

static void note_computed(Reader *reader, size_t at) {
    if (reader->found.computed_line || reader->is_guessing) return;
    reader->found.computed_line = 1;
    for (size_t i = 0; i < at; i++) reader->found.computed_line += reader->text.ptr[i] == '\n';
}

// The offset after the `(` of a call, past any type arguments; 0 if there is no call.
static size_t open_call(Str text, size_t at) {
    at = skip_space(text, at);
    if (text_at(text, at) == '<') {
        size_t end = str_find(str_slice(text, 0, at + LONGEST_PATH), S(">("), at);
        return end == STR_NOT_FOUND ? 0 : end + 2;
    }
    return text_at(text, at) == '(' ? at + 1 : 0;
}

// As in `function require(name) {` or a method called `import`.
static bool is_definition(Str text, size_t inside) {
    size_t close = str_find(str_slice(text, 0, inside + LONGEST_PATH), S(")"), inside);
    if (close == STR_NOT_FOUND || str_contains(str_slice(text, inside, close), S("(")))
        return false;
    size_t after_name = skip_space(text, skip_word(text, skip_space(text, inside)));
    return close == inside || text_at(text, after_name) == ':' ||
           str_starts_with(str_skip(text, close), S(") {")) || text_at(text, close + 1) == '{';
}

// import(…) and require(…)
static void read_loading_call(Reader *reader, size_t inside, bool may_be_type) {
    Str text = reader->text;
    Literal literal = literal_at(reader, inside);
    char next = text_at(text, literal.next);
    if (literal.is_whole && (next == ')' || next == ',')) {
        char member = text_at(text, literal.next + 2);
        bool is_type =
            may_be_type && text_at(text, literal.next + 1) == '.' && member >= 'A' && member <= 'Z';
        add(reader, is_type ? REFERENCE_TYPES : REFERENCE_IMPORT, literal);
    } else if (literal.next && specifier_is_relative(literal.value) &&
               (!literal.is_whole || next == '+')) {
        add(reader, REFERENCE_PREFIX, literal);
    } else if (!is_definition(text, inside)) {
        note_computed(reader, inside);
    }
}

// What follows `import` or `export`, up to a `from` with a string after it.
static void read_clause(Reader *reader, size_t at) {
    Str text = reader->text;
    at = skip_space(text, at);
    size_t second = skip_space(text, skip_word(text, at));
    bool is_types = (str_is(word_at(text, at), "type") || str_is(word_at(text, at), "typeof")) &&
                    text_at(text, second) != ',' && !str_is(word_at(text, second), "from");
    bool is_open = false;
    for (size_t limit = at + LONGEST_CLAUSE; at < text.len && at < limit;) {
        Str word = word_at(text, at);
        Literal literal = literal_at(reader, at + word.len);
        if (!is_open && literal.is_whole && str_is(word, "from")) {
            add(reader, is_types ? REFERENCE_TYPES : REFERENCE_IMPORT, literal);
            return;
        }
        char byte = text.ptr[at];
        if (!word.len && !literal.is_whole && !strchr("{},*", byte)) return;
        if (!is_open && (str_is(word, "import") || str_is(word, "export"))) return;
        if (byte == '{' || byte == '}') is_open = byte == '{';
        at = word.len || !literal.is_whole ? skip_space(text, at + (word.len ? word.len : 1))
                                           : literal.next;
    }
}

// The option `base` of the call; empty if it has none.
static Str glob_base(const Reader *reader, size_t inside) {
    Str rest = str_slice(reader->text, inside, inside + LONGEST_PATH);
    size_t at = str_find(str_cut(&rest, ')'), S("base:"), 0);
    return at == STR_NOT_FOUND ? S("") : literal_at(reader, inside + at + strlen("base:")).value;
}

static void read_globs(Reader *reader, size_t inside) {
    Str text = reader->text;
    size_t at = skip_space(text, inside);
    Str base = glob_base(reader, inside);
    bool is_list = text_at(text, at) == '[';
    at += is_list;
    do {
        Literal literal = literal_at(reader, at);
        if (!literal.is_whole) return;
        if (base.len && specifier_is_relative(literal.value))
            literal.value =
                str_format(reader->out, "%.*s/%.*s", STR_ARG(base), STR_ARG(literal.value));
        if (!str_starts_with(literal.value, S("!"))) add(reader, REFERENCE_GLOB, literal);
        at = literal.next + 1;
    } while (is_list && text_at(text, at - 1) == ',');
}

static void read_import(Reader *reader, size_t end) {
    Str text = reader->text;
    size_t at = skip_space(text, end);
    Literal literal = literal_at(reader, at);
    if (literal.is_whole) {
        add(reader, REFERENCE_IMPORT, literal);
    } else if (text_at(text, at) == '(') {
        read_loading_call(reader, at + 1, true);
    } else if (str_starts_with(str_skip(text, at), S(".meta."))) {
        static const char *const places[] = {"url", "dirname", "filename", "dir", "path", NULL};
        at += strlen(".meta.");
        Str member = word_at(text, at);
        size_t inside = open_call(text, at + member.len);
        reader->found.reads_files |= str_is_any(member, places);
        if (inside && str_starts_with(member, S("glob"))) read_globs(reader, inside);
    } else {
        read_clause(reader, at);
    }
}

static void read_require(Reader *reader, size_t end) {
    Str text = reader->text;
    size_t at = skip_space(text, end);
    if (text_at(text, at) == '(') {
        read_loading_call(reader, at + 1, false);
        return;
    }
    if (!str_starts_with(str_skip(text, at), S(".context("))) return;
    Literal folder = literal_at(reader, at + strlen(".context("));
    if (!folder.is_whole || !specifier_is_relative(folder.value)) {
        note_computed(reader, at);
        return;
    }
    folder.value = str_concat(reader->out, folder.value, S("/"));
    add(reader, REFERENCE_PREFIX, folder);
}

// join(folder, 'a', 'b') gives "a/b".
static void read_join(Reader *reader, size_t inside) {
    Str text = reader->text;
    size_t at = inside;
    if (!literal_at(reader, at).next) {
        at = str_find(str_slice(text, 0, inside + LONGEST_PATH), S(","), inside);
        if (at++ == STR_NOT_FOUND) return;
    }
    StrList parts = {0};
    for (Literal part; (part = literal_at(reader, at)).is_whole; at = part.next + 1) {
        array_push(reader->out, &parts, part.value);
        if (text_at(text, part.next) != ',') break;
    }
    if (parts.count > 1)
        array_push(reader->out, &reader->found.strings, str_join(reader->out, parts, S("/")));
}

typedef enum {
    CALL_MOCKS,
    CALL_LOADS,
    CALL_RESOLVES,
    CALL_JOINS,
    CALL_READS,
    CALL_LISTS,
    CALL_STARTS_WORKER,
    CALL_EVALUATES,
    CALL_READS_IF_STATIC, // only as a method of a capitalized name, which is a runtime's
    CALL_STARTS_IF_STATIC,
} CallKind;

static const struct {
    Str name;
    CallKind kind;
} calls[] = {
#define CALL(name, kind)                                                                           \
    { {name, sizeof(name) - 1}, CALL_##kind }
    CALL("mock", MOCKS),
    CALL("doMock", MOCKS),
    CALL("module", MOCKS),
    CALL("mockModule", MOCKS),
    CALL("doMockRequire", MOCKS),
    CALL("mockRequire", MOCKS),
    CALL("unstable_mockModule", MOCKS),
    CALL("requireMock", MOCKS),
    CALL("importMock", MOCKS),
    CALL("createMockFromModule", MOCKS),
    CALL("requireActual", LOADS),
    CALL("importActual", LOADS),
    CALL("resolve", RESOLVES),
    CALL("join", JOINS),
    CALL("readFile", READS),
    CALL("readFileSync", READS),
    CALL("readTextFile", READS),
    CALL("readTextFileSync", READS),
    CALL("toMatchFileSnapshot", READS),
    CALL("fileSnapshot", READS),
    CALL("setInputFiles", READS),
    CALL("cwd", READS),
    CALL("readdir", LISTS),
    CALL("readdirSync", LISTS),
    CALL("readDir", LISTS),
    CALL("readDirSync", LISTS),
    CALL("opendir", LISTS),
    CALL("globSync", LISTS),
    CALL("glob", LISTS),
    CALL("Glob", LISTS),
    CALL("Worker", STARTS_WORKER),
    CALL("eval", EVALUATES),
    CALL("Function", EVALUATES),
    CALL("file", READS_IF_STATIC),
    CALL("open", READS_IF_STATIC),
    CALL("spawn", STARTS_IF_STATIC),
    CALL("spawnSync", STARTS_IF_STATIC),
    CALL("Command", STARTS_IF_STATIC),
#undef CALL
};

// The name before the dot that is before `start`; empty if the word is no member.
static Str owner_of(Str text, size_t start) {
    if (start == 0 || text.ptr[start - 1] != '.') return S("");
    size_t first = start - 1;
    while (first > 0 && is_word_byte(text.ptr[first - 1])) first--;
    return str_slice(text, first, start - 1);
}

// As in eval('require') or new Function('name', 'return import(name)'), which hide from bundlers.
static void read_evaluated(Reader *reader, size_t inside) {
    for (Literal code = literal_at(reader, inside); code.next;) {
        if (str_contains(code.value, S("require")) || str_contains(code.value, S("import(")))
            note_computed(reader, inside);
        if (text_at(reader->text, code.next) != ',') break;
        code = literal_at(reader, code.next + 1);
    }
}

static void read_call(Reader *reader, CallKind kind, Str owner, size_t inside) {
    References *found = &reader->found;
    Str text = reader->text;
    bool is_static = owner.len && owner.ptr[0] >= 'A' && owner.ptr[0] <= 'Z';
    if (kind == CALL_MOCKS && str_is(word_at(text, inside), "import")) inside += strlen("import(");
    Literal first = literal_at(reader, inside);
    if (kind == CALL_MOCKS && first.is_whole) add(reader, REFERENCE_MOCK, first);
    if (kind == CALL_LOADS) read_loading_call(reader, inside, false);
    if (kind == CALL_RESOLVES && first.is_whole &&
        (str_is(owner, "require") || str_is(owner, "meta") ||
         (owner.len && str_eq(owner, reader->own_require))))
        add(reader, REFERENCE_PLACE, first);
    if (kind == CALL_RESOLVES || kind == CALL_JOINS) read_join(reader, inside);
    if (kind == CALL_EVALUATES) read_evaluated(reader, inside);
    found->starts_workers |= kind == CALL_STARTS_WORKER;
    found->lists_folders |= kind == CALL_LISTS && !str_is(owner, "meta");
    found->reads_files |=
        kind == CALL_READS || found->lists_folders || (kind == CALL_READS_IF_STATIC && is_static);
    found->starts_processes |= kind == CALL_STARTS_IF_STATIC && is_static;
}

static Str text_before(Str text, size_t start) {
    return str_trim(str_slice(text, start > LONGEST_PATH ? start - LONGEST_PATH : 0, start));
}

// The name in `name = ` before `start`; empty if there is none.
static Str assigned_name(Str text, size_t start) {
    Str before = text_before(text, start);
    if (!str_ends_with(before, S("="))) return S("");
    before = str_trim(str_slice(before, 0, before.len - 1));
    size_t first = before.len;
    while (first > 0 && is_word_byte(before.ptr[first - 1])) first--;
    return str_skip(before, first);
}

// A `require` that is not called where it stands, which is from `start` on. It can be followed
// under one other name, as long as that stays in this module.
static void read_passed_require(Reader *reader, size_t start) {
    Str name = assigned_name(reader->text, start);
    Str rest = name.len ? text_before(reader->text, (size_t)(name.ptr - reader->text.ptr)) : name;
    bool is_shared = str_ends_with(rest, S("export const")) || str_ends_with(rest, S("."));
    if (str_is(name, "require") && !is_shared) return;
    if (name.len && !is_shared && (!reader->own_require.len || str_eq(name, reader->own_require)))
        reader->own_require = name;
    else
        note_computed(reader, start);
}

// `open` is on its bracket.
static void read_create_require(Reader *reader, size_t start, size_t open) {
    Str text = reader->text;
    size_t at = open + 1;
    for (size_t depth = 1; depth > 0 && at < text.len && at < open + LONGEST_PATH; at++)
        depth += (size_t)(text.ptr[at] == '(') - (size_t)(text.ptr[at] == ')');
    at = skip_space(text, at);
    if (text_at(text, at) == '(')
        read_loading_call(reader, at + 1, false);
    else if (str_starts_with(str_skip(text, at), S(".resolve(")))
        read_call(reader, CALL_RESOLVES, S("require"), at + strlen(".resolve("));
    else if (text_at(text, at) != '.' && text_at(text, at) != '{')
        read_passed_require(reader, start);
}

// As in `names.map(require)` or `const load = require;`, but not among a function's parameters.
static bool is_passed_on(Str text, size_t start, size_t end) {
    Str before = text_before(text, start);
    size_t next = skip_space(text, end);
    if (str_ends_with(before, S("=")))
        return assigned_name(text, start).len &&
               (next == text.len || text.ptr[next] == ';' || is_word_byte(text.ptr[next]));
    if (!str_ends_with(before, S("(")) && !str_ends_with(before, S(","))) return false;
    if (text_at(text, next) != ')') return false;
    char after = text_at(text, skip_space(text, next + 1));
    return after != '{' && after != '=' && after != ':';
}

// A style sheet's @use, @forward or @import, which may have options and several paths.
static void read_at_rule(Reader *reader, Str word, size_t at) {
    Str text = reader->text;
    if (str_is(word, "charset")) return;
    at = skip_space(text, at);
    if (str_is(word, "import") && text_at(text, at) == '(') at = str_find(text, S(")"), at) + 1;
    for (Literal path; at > 0 && (path = literal_at(reader, at)).is_whole; at = path.next + 1) {
        add(reader, REFERENCE_NAME, path);
        if (text_at(text, path.next) != ',') break;
    }
}

// composes: a from './b.css', url(./c.svg) and meta.load-css('d')
static void read_style_word(Reader *reader, Str word, size_t end) {
    Str text = reader->text;
    bool is_url = (str_is(word, "url") || str_is(word, "css")) && text_at(text, end) == '(';
    if (!is_url && !str_is(word, "from")) return;
    Literal literal = literal_at(reader, end + is_url);
    if (is_url && !literal.next) {
        Str rest = str_slice(text, end + 1, end + LONGEST_PATH);
        literal = (Literal){str_trim(str_cut(&rest, ')')), end, .is_whole = true};
    }
    if (literal.is_whole && !str_contains(literal.value, S(":")) &&
        !str_starts_with(literal.value, S("#")))
        add(reader, REFERENCE_NAME, literal);
}

static bool may_have_require(Str owner) {
    return str_is_any(owner, (const char *const[]){"module", "main", "parent", "meta", NULL});
}

static void read_word(Reader *reader, size_t start, size_t end) {
    Str text = reader->text;
    Str word = {text.ptr + start, end - start};
    bool is_member = start > 1 && text.ptr[start - 1] == '.' && text.ptr[start - 2] != '.';
    char next = text_at(text, end);
    bool is_at_rule = start > 0 && text.ptr[start - 1] == '@' && reader->is_guessing;
    if (str_eq(word, S("import")) && !is_member && !is_at_rule) {
        read_import(reader, end);
    } else if (str_eq(word, S("export")) && !is_member) {
        read_clause(reader, end);
    } else if (str_eq(word, S("createRequire")) && next == '(') {
        read_create_require(reader, start - (is_member ? owner_of(text, start).len + 1 : 0), end);
    } else if (str_eq(word, S("require")) || (word.len && str_eq(word, reader->own_require))) {
        if (is_member && !may_have_require(owner_of(text, start))) return;
        if (!is_member && is_passed_on(text, start, end)) read_passed_require(reader, start);
        read_require(reader, end);
    } else if (str_eq(word, S("__dirname")) || str_eq(word, S("__filename"))) {
        reader->found.reads_files = true;
    } else if (str_eq(word, S("$")) && next == '`') {
        reader->found.starts_processes = true;
    } else if (is_at_rule) {
        read_at_rule(reader, word, end);
    } else if (next == '(' || next == '<') {
        for (size_t i = 0; i < COUNT_OF(calls); i++) {
            size_t inside = str_eq(word, calls[i].name) ? open_call(text, end) : 0;
            if (inside) read_call(reader, calls[i].kind, owner_of(text, start), inside);
        }
    }
}

static void read_string(Reader *reader, size_t start, size_t end) {
    if (start == reader->taken || end - start > LONGEST_PATH || end - start < 3) return;
    Literal literal = literal_at(reader, start);
    Str value = literal.value;
    if (!value.len || memchr(value.ptr, '\n', value.len)) return;
    array_push(reader->out, &reader->found.strings, value);
    if (str_contains(value, S("fixtures/"))) reader->found.reads_files = true;
    if (literal.is_whole && specifier_is_relative(value) && !str_ends_with(value, S(".")) &&
        !str_ends_with(value, S("/")))
        add(reader, REFERENCE_NAME, literal);
}

static void doubt_from(Reader *reader, size_t at) {
    if (at < reader->unsure_from) reader->unsure_from = at;
}

static bool precedes_expression(Str word) {
    static const char *const words[] = {"return", "typeof", "case",  "yield", "await",   "in",
                                        "of",     "else",   "throw", "void",  "default", NULL};
    return str_is_any(word, words);
}

// Whether an expression starts after the token that spans `start` to `end`.
static bool expects_operand(Str text, size_t start, size_t end) {
    if (end == 0) return true;
    if (is_word_byte(text.ptr[start])) return precedes_expression(str_slice(text, start, end));
    return end - start == 1 && !strchr(")]`<", text.ptr[start]);
}

typedef struct {
    Array(size_t) holes; // for each open `${`, the depth of braces around it
    size_t depth;
    size_t last_start; // of the previous token
    size_t last_end;
} Lexer;

// What follows a hole, as in `${__dirname}/../data.json`.
static void read_template_tail(Reader *reader, size_t start, size_t end) {
    Str value = str_slice(reader->text, start, end - (reader->text.ptr[end - 1] == '{' ? 2 : 1));
    if (value.len > 1 && value.len <= LONGEST_PATH && value.ptr[0] == '/')
        array_push(reader->out, &reader->found.strings, value);
}

// `at` is on a backtick, or on the brace that closes a hole.
static size_t read_template(Reader *reader, Lexer *lexer, size_t at) {
    size_t end = skip_template_text(reader->text, at + 1);
    if (end && reader->text.ptr[at] == '`')
        read_string(reader, at, end);
    else if (end)
        read_template_tail(reader, at + 1, end);
    if (end && reader->text.ptr[end - 1] == '{')
        array_push(reader->out, &lexer->holes, lexer->depth);
    return end;
}

// Gives the token's end, or 0 if it has none.
static size_t read_token(Reader *reader, Lexer *lexer, size_t at) {
    Str text = reader->text;
    char byte = text.ptr[at];
    size_t end = at + 1;
    if (is_word_byte(byte)) {
        end = skip_word(text, at);
        read_word(reader, at, end);
    } else if (byte == '"' || byte == '\'') {
        end = skip_string(text, at);
        if (end) read_string(reader, at, end);
    } else if (byte == '`') {
        end = read_template(reader, lexer, at);
    } else if (byte == '}' && lexer->holes.count && array_last(&lexer->holes) == lexer->depth) {
        lexer->holes.count--;
        end = read_template(reader, lexer, at);
    } else if (byte == '{' || byte == '}') {
        lexer->depth += byte == '{' ? 1 : (size_t)-1;
    } else if (byte == '/' && expects_operand(text, lexer->last_start, lexer->last_end)) {
        end = skip_regex(text, at);
    } else if (byte == '<' && reader->may_have_markup &&
               expects_operand(text, lexer->last_start, lexer->last_end)) {
        doubt_from(reader, at);
    }
    return end;
}

static void read_code(Reader *reader) {
    Str text = reader->text;
    Lexer lexer = {0};
    size_t at = str_starts_with(text, S("#!")) ? skip_line(text, 0) : 0;
    while ((at = skip_space(text, at)) < text.len) {
        size_t end = read_token(reader, &lexer, at);
        bool is_open_comment = text.ptr[at] == '/' && text_at(text, at + 1) == '*';
        if (!end || is_open_comment) {
            // A quote or a slash before it may have been misread as well.
            doubt_from(reader, 0);
            end = is_open_comment ? text.len : at + 1;
        }
        lexer.last_start = at;
        lexer.last_end = at = end;
    }
    if (lexer.depth || lexer.holes.count) doubt_from(reader, 0);
}

static void guess_rest(Reader *reader) {
    Str text = reader->text;
    reader->is_guessing = true;
    for (size_t at = reader->unsure_from; at < text.len; at++) {
        size_t end = skip_word(text, at);
        // GraphQL imports in a comment: #import "./fragment.graphql"
        if (end > at) read_word(reader, at + (text.ptr[at] == '#' && end > at + 1), end);
        if (reader->is_style) read_style_word(reader, str_slice(text, at, end), end);
        at = end;
    }
}

// /// <reference path="./globals.d.ts" />
static void read_directives(Reader *reader) {
    Str marker = S("/// <reference path=");
    for (size_t at = 0; (at = str_find(reader->text, marker, at)) != STR_NOT_FOUND;) {
        at += marker.len;
        Literal literal = literal_at(reader, at);
        if (!specifier_is_relative(literal.value))
            literal.value = str_concat(reader->out, S("./"), literal.value);
        if (literal.is_whole) add(reader, REFERENCE_TYPES, literal);
    }
}

// The word after `marker` in the file's first comments.
static Str pragma_value(const Reader *reader, Str marker) {
    Str head = str_slice(reader->text, 0, skip_space(reader->text, 0));
    size_t at = str_find(head, marker, 0);
    if (at == STR_NOT_FOUND) return S("");
    Str name = str_trim(str_skip(head, at + marker.len));
    size_t end = 0;
    while (end < name.len && (unsigned char)name.ptr[end] > ' ' && name.ptr[end] != '*') end++;
    return str_slice(name, 0, end);
}

// They can name a test's environment, as in `@tool-environment ./setup.js`, and what JSX imports.
static void read_pragmas(Reader *reader) {
    Str environment = pragma_value(reader, S("-environment "));
    if (environment.len) add(reader, REFERENCE_NAME, (Literal){environment, .start = SIZE_MAX});
    Str source = pragma_value(reader, S("@jsxImportSource "));
    const Str runtimes[] = {S("/jsx-runtime"), S("/jsx-dev-runtime")};
    for (size_t i = 0; source.len && i < COUNT_OF(runtimes); i++) {
        Str runtime = str_concat(reader->out, source, runtimes[i]);
        add(reader, REFERENCE_NAME, (Literal){runtime, .start = SIZE_MAX});
    }
}

References references_scan(Arena *out, Str path, Str text) {
    Str extension = path_extension(path);
    Reader reader = {
        .out = out,
        .text = str_without_bom(text),
        .may_have_markup = !str_ends_with(extension, S("ts")),
        .is_style = extension_is_style(extension),
        .unsure_from = extension_is_script(extension) ? SIZE_MAX : 0,
        .taken = SIZE_MAX,
    };
    read_directives(&reader);
    read_pragmas(&reader);
    if (!reader.is_style) read_code(&reader);
    guess_rest(&reader);
    return reader.found;
}
