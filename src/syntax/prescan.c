#include "syntax/scanner.h"

#include "base/path.h"
#include "syntax/keyword.h"

typedef enum {
    WORD_NAME,
    WORD_OPERATOR,  // an expression follows
    WORD_INFIX,     // the same, and it continues the line before
    WORD_STATEMENT, // it can only start a statement
    WORD_CONTROL,
    WORD_SWITCH,
    WORD_HEADER,
    WORD_CLAUSE, // a block follows, and it continues the statement before
    WORD_IMPORT,
    WORD_FROM,
    WORD_REQUIRE,
    WORD_ATTRIBUTES, // `with` or `assert`
    WORD_DEFER,
    WORD_ACCESSOR,
} WordKind;

static const uint8_t word_kinds[KEYWORD_COUNT] = {
    [KEYWORD_ACCESSOR] = WORD_ACCESSOR, [KEYWORD_AS] = WORD_INFIX,
    [KEYWORD_ASSERT] = WORD_ATTRIBUTES, [KEYWORD_AWAIT] = WORD_OPERATOR,
    [KEYWORD_CASE] = WORD_OPERATOR,     [KEYWORD_CATCH] = WORD_CLAUSE,
    [KEYWORD_CLASS] = WORD_OPERATOR,    [KEYWORD_CONST] = WORD_STATEMENT,
    [KEYWORD_DEFAULT] = WORD_OPERATOR,  [KEYWORD_DEFER] = WORD_DEFER,
    [KEYWORD_DELETE] = WORD_OPERATOR,   [KEYWORD_DO] = WORD_HEADER,
    [KEYWORD_ELSE] = WORD_CLAUSE,       [KEYWORD_EXPORT] = WORD_STATEMENT,
    [KEYWORD_EXTENDS] = WORD_INFIX,     [KEYWORD_FINALLY] = WORD_CLAUSE,
    [KEYWORD_FOR] = WORD_CONTROL,       [KEYWORD_FROM] = WORD_FROM,
    [KEYWORD_IF] = WORD_CONTROL,        [KEYWORD_IMPORT] = WORD_IMPORT,
    [KEYWORD_IN] = WORD_INFIX,          [KEYWORD_INSTANCEOF] = WORD_INFIX,
    [KEYWORD_LET] = WORD_STATEMENT,     [KEYWORD_NEW] = WORD_OPERATOR,
    [KEYWORD_OF] = WORD_INFIX,          [KEYWORD_REQUIRE] = WORD_REQUIRE,
    [KEYWORD_RETURN] = WORD_OPERATOR,   [KEYWORD_SATISFIES] = WORD_INFIX,
    [KEYWORD_SWITCH] = WORD_SWITCH,     [KEYWORD_THROW] = WORD_OPERATOR,
    [KEYWORD_TRY] = WORD_HEADER,        [KEYWORD_TYPEOF] = WORD_OPERATOR,
    [KEYWORD_VAR] = WORD_STATEMENT,     [KEYWORD_VOID] = WORD_OPERATOR,
    [KEYWORD_WHILE] = WORD_CONTROL,     [KEYWORD_WITH] = WORD_ATTRIBUTES,
    [KEYWORD_YIELD] = WORD_OPERATOR,
};

Dialect dialect_of(Str path) {
    Str extension = path_extension(path);
    if (str_is(extension, ".tsx")) return DIALECT_TSX;
    return str_ends_with(extension, S("ts")) ? DIALECT_TYPESCRIPT : DIALECT_JAVASCRIPT;
}

__attribute__((always_inline)) inline void scanner_add_token(const Scanner *scanner, size_t start,
                                                             size_t end) {
    if (scanner->tokens)
        array_push(scanner->arena, &scanner->tokens->list,
                   (TokenSpan){(uint32_t)start, (uint32_t)end});
}

void scanner_edit(Scanner *scanner, size_t start, size_t end, const char *text) {
    if (!scanner->prescan) return;
    // Comments may have been recorded after the place where a missing bracket goes.
    Block *block = scanner->block;
    while (block->edits.count && array_last(&block->edits).start >= start &&
           array_last(&block->edits).end > start) {
        block->edits.count--;
    }
    array_push(scanner->arena, &block->edits, (Edit){(uint32_t)start, (uint32_t)end, text, NULL});
}

void scanner_flaw(Scanner *scanner, size_t offset, const char *message) {
    if (scanner->prescan && scanner->prescan->flaws.count < MOST_FLAWS)
        array_push(scanner->arena, &scanner->prescan->flaws, (Flaw){(uint32_t)offset, message});
}

static Bracket *top(const Scanner *scanner) {
    return &scanner->stack[scanner->depth];
}

static bool starts_statement(const Scanner *scanner, WordKind kind) {
    if (kind == WORD_INFIX || kind == WORD_CLAUSE || kind == WORD_FROM) return false;
    if (scanner->after == AFTER_STATEMENT) return true;
    if (!scanner->at_line_start || scanner->after == AFTER_HEADER) return false;
    if (scanner->after >= AFTER_VALUE || kind == WORD_CONTROL) return true;
    // A `const` after these signs marks a type parameter.
    char before = text_at(scanner->text, scanner->token_end - 1);
    return kind == WORD_STATEMENT &&
           (scanner->dialect == DIALECT_JAVASCRIPT || (before != '<' && before != ','));
}

static void note_statement(Scanner *scanner, size_t start) {
    array_push(scanner->arena, &scanner->block->statements, (uint32_t)start);
    scanner->floor = scanner->indent;
    top(scanner)->in_return_type = false;
}

static bool declares_type(Str before_name) {
    return str_ends_with(before_name, S("class ")) || str_ends_with(before_name, S("interface "));
}

// The grammars misread several kinds of type argument on a call, and `in` and `out` on a type
// parameter. No title depends on them.
static void drop_type_arguments(Scanner *scanner, size_t name) {
    size_t end = scanner->tokens ? 0 : skip_type_arguments(scanner, scanner->at);
    if (end == 0 || (!byte_is_one_of(text_at(scanner->text, end), "(`") &&
                     !declares_type(str_slice(scanner->text, 0, name))))
        return;
    scanner_edit(scanner, scanner->at, end, "");
    scanner->at = end;
}

// The grammars misread overloads without semicolons, and a variable's type can be longer than all
// the code of its module.
static void drop_annotation(Scanner *scanner) {
    size_t end = scanner->prescan ? skip_annotation_text(scanner, scanner->at) : 0;
    if (end == 0) return;
    scanner_edit(scanner, scanner->at, end, " ");
    scanner->at = end;
}

__attribute__((always_inline)) static inline void end_name(Scanner *scanner, size_t start,
                                                           bool is_member) {
    static const bool starts_call[256] = {['('] = true, ['<'] = true, ['`'] = true};
    Str text = scanner->text;
    if (text.ptr[start] >= '0' && text.ptr[start] <= '9') {
        // The point of `1.` is no member access.
        scanner->at +=
            text_at(text, scanner->at) == '.' && !is_word_byte(text_at(text, scanner->at + 1));
        return;
    }
    char next = text_at(text, scanner->at);
    char sign = text_at(text, scanner->at + (next == ' '));
    bool is_called = starts_call[(uint8_t)sign] | (sign == '.' && !is_member);
    if (scanner->prescan && (is_called || !is_member)) {
        array_push(
            scanner->arena, &scanner->prescan->mentions,
            (Mention){(uint32_t)start, (uint16_t)(scanner->at - start), is_member, is_called});
    }
    if (next == '<' && scanner->dialect != DIALECT_JAVASCRIPT) drop_type_arguments(scanner, start);
}

// Drops the words of newer syntax that the grammars lack. Returns whether this was one.
static bool drop_unknown_syntax(Scanner *scanner, size_t start, WordKind kind) {
    size_t next = skip_blanks(scanner->text, scanner->at);
    char byte = text_at(scanner->text, next);
    size_t end = 0;
    if (kind == WORD_ATTRIBUTES && scanner->after == AFTER_SPECIFIER && byte == '{') {
        end = skip_braces(scanner, next, scanner->depth);
    } else if (kind == WORD_DEFER && scanner->after == AFTER_IMPORT && byte == '*') {
        end = next;
    } else if (kind == WORD_ACCESSOR && top(scanner)->closer == '}' && !top(scanner)->block) {
        end = is_word_byte(byte) && scanner->after != AFTER_OPERATOR ? next : 0;
    }
    if (end == 0) return false;
    scanner_edit(scanner, start, end, "");
    scanner->at = end;
    return true;
}

// The grammars cannot read every type that starts like `import('x').Name`, so it becomes a name.
static bool drop_import_type(Scanner *scanner, size_t start) {
    Str text = scanner->text;
    char quote = text_at(text, scanner->at + 1);
    bool is_call = text_at(text, scanner->at) == '(' && (quote == '"' || quote == '\'');
    size_t end = is_call ? skip_string(text, scanner->at + 1) : 0;
    if (end == 0 || scanner->tokens || !str_starts_with(str_skip(text, end), S(")."))) return false;
    if (text_at(text, end + 2) < 'A' || text_at(text, end + 2) > 'Z') return false;
    scanner_edit(scanner, start, end + 1, "$");
    scanner->at = end + 1;
    scanner->after = AFTER_VALUE;
    return true;
}

static After after_word(const Scanner *scanner, WordKind kind) {
    switch (kind) {
    case WORD_OPERATOR: return scanner->after == AFTER_CONTROL ? AFTER_CONTROL : AFTER_OPERATOR;
    case WORD_INFIX: return AFTER_OPERATOR;
    case WORD_STATEMENT: return AFTER_DECLARER;
    case WORD_CONTROL: return AFTER_CONTROL;
    case WORD_SWITCH: return AFTER_SWITCH;
    case WORD_HEADER:
    case WORD_CLAUSE: return AFTER_HEADER;
    case WORD_IMPORT: return AFTER_IMPORT;
    case WORD_FROM: return AFTER_FROM;
    case WORD_REQUIRE: return AFTER_REQUIRE;
    default: return AFTER_VALUE;
    }
}

// `of` and `as` may name a variable, which matters when it is divided or called.
static bool is_used_as_name(const Scanner *scanner, Str word) {
    if (scanner->after >= AFTER_VALUE || !(str_is(word, "of") || str_is(word, "as"))) return false;
    return text_at(scanner->text, scanner->at) == '(' ||
           text_at(scanner->text, skip_blanks(scanner->text, scanner->at)) == '/';
}

static void scan_word(Scanner *scanner) {
    size_t start = scanner->at;
    scanner->at = skip_word(scanner->text, start);
    Str word = {scanner->text.ptr + start, scanner->at - start};
    bool among_statements = top(scanner)->block && scanner->prescan;
    if (scanner->after == AFTER_DOT && scanner->at_line_start && among_statements &&
        scanner->indent == scanner->floor &&
        (uint8_t)text_at(scanner->text, scanner->token_end - 2) > ' ') {
        // A half-typed `object.` must not swallow the test on the next line.
        scanner_edit(scanner, scanner->token_end, scanner->token_end, "$;");
        scanner->after = AFTER_STATEMENT;
    }
    bool is_member = scanner->after == AFTER_DOT;
    WordKind kind = is_member ? WORD_NAME : word_kinds[keyword_of(word)];
    if (kind == WORD_INFIX && is_used_as_name(scanner, word)) kind = WORD_NAME;
    if (kind >= WORD_ATTRIBUTES && !scanner->tokens && drop_unknown_syntax(scanner, start, kind))
        return;
    if (kind == WORD_IMPORT && drop_import_type(scanner, start)) return;
    if (among_statements && starts_statement(scanner, kind)) note_statement(scanner, start);
    bool is_declared = scanner->after == AFTER_DECLARER;
    scanner->after = kind == WORD_NAME ? AFTER_VALUE : after_word(scanner, kind);
    if (scanner->after >= AFTER_VALUE) end_name(scanner, start, is_member);
    if (is_declared && text_at(scanner->text, scanner->at) == ':' &&
        scanner->dialect != DIALECT_JAVASCRIPT)
        drop_annotation(scanner);
}

// Ends a string that is never closed at the end of its line; or, if the line opens a block, at
// its first comma, as in `it('title, () => {`.
__attribute__((cold)) static void mend_string(Scanner *scanner, size_t start) {
    char quote = scanner->text.ptr[start];
    Str line = str_trim(str_slice(scanner->text, start, skip_line(scanner->text, start)));
    size_t comma = str_ends_with(line, S("{")) ? str_find(line, S(","), 0) : STR_NOT_FOUND;
    size_t end = start + (comma == STR_NOT_FOUND ? line.len : comma);
    scanner_flaw(scanner, start, "syntax error: a string here is never closed");
    scanner_edit(scanner, start, end, quote == '`' ? "`${$}`" : "(''+$)");
    scanner->has_failed = true;
    scanner->at = end;
    scanner->after = AFTER_VALUE;
}

static void scan_string(Scanner *scanner, size_t start) {
    size_t end = skip_string(scanner->text, start);
    if (end == 0) {
        mend_string(scanner, start);
        return;
    }
    bool is_specifier = scanner->after == AFTER_FROM || scanner->after == AFTER_IMPORT ||
                        scanner->after == AFTER_IMPORT_CALL;
    if (is_specifier && scanner->prescan) {
        array_push(scanner->arena, &scanner->prescan->imports,
                   str_slice(scanner->text, start + 1, end - 1));
    }
    scanner->at = end;
    scanner->after = is_specifier ? AFTER_SPECIFIER : AFTER_VALUE;
}

static void continue_template(Scanner *scanner) {
    size_t end = skip_template_text(scanner->text, scanner->at);
    scanner->has_failed |= end == 0;
    scanner->at = end ? end : scanner->text.len;
    scanner->after = AFTER_VALUE;
    if (end && scanner->text.ptr[end - 1] == '{') {
        scanner->after = AFTER_OPERATOR;
        bracket_open(scanner, '`', AFTER_VALUE, false);
    }
}

// A template that is never closed runs on to the next one's opening backtick, which has text
// right after it.
static bool template_runs_on(const Scanner *scanner) {
    size_t end = skip_template(scanner, scanner->at - 1);
    return end == 0 || is_word_byte(text_at(scanner->text, end));
}

static void scan_template(Scanner *scanner, size_t start) {
    if (scanner->is_mending && template_runs_on(scanner))
        mend_string(scanner, start);
    else
        continue_template(scanner);
}

// `at` is after the parenthesis of a `require` or an `import`.
static bool is_one_string(Str text, size_t at) {
    at = skip_blanks(text, at);
    size_t end = text_at(text, at) == '"' || text_at(text, at) == '\'' ? skip_string(text, at) : 0;
    return end && byte_is_one_of(text_at(text, skip_blanks(text, end)), "),");
}

static void scan_open_parenthesis(Scanner *scanner) {
    After before = scanner->after;
    After closed = before == AFTER_CONTROL ? AFTER_HEADER : AFTER_PARENTHESIS;
    bool imports = before == AFTER_REQUIRE || before == AFTER_IMPORT;
    if (imports && scanner->prescan && !is_one_string(scanner->text, scanner->at))
        scanner->prescan->has_computed_import = true;
    scanner->after = imports ? AFTER_IMPORT_CALL : AFTER_OPERATOR;
    bracket_open(scanner, ')', before == AFTER_SWITCH ? AFTER_SUBJECT : closed, false);
}

static bool follows_whole_type(const Scanner *scanner) {
    Str before = str_slice(scanner->text, 0, scanner->token_end);
    if (str_ends_with(before, S(" is")) || str_ends_with(before, S(" keyof")) ||
        str_ends_with(before, S(" readonly")))
        return false;
    return scanner->after >= AFTER_VALUE || str_ends_with(before, S(">")) ||
           str_ends_with(before, S("void"));
}

// Whether the brace that was just read opens an interface or an ambient namespace.
static bool opens_only_types(const Scanner *scanner) {
    enum { LONGEST_HEAD = 1024 };
    static const char *const heads[] = {"interface ", "declare namespace ", "declare module ",
                                        "declare global ", NULL};
    const Block *block = top(scanner)->block;
    if (!block || block->statements.count == 0) return false;
    Str head = str_slice(scanner->text, array_last(&block->statements), scanner->at);
    if (str_starts_with(head, S("export "))) head = str_skip(head, strlen("export "));
    for (const char *const *known = heads; *known && head.len < LONGEST_HEAD; known++) {
        if (str_starts_with(head, str_from(*known))) return !str_contains(head, S("}"));
    }
    return false;
}

// `): {…}` may also be a condition's second arm, but then no arrow follows it.
static size_t skip_returned_object(const Scanner *scanner) {
    if (!top(scanner)->in_return_type || text_at(scanner->text, scanner->token_end - 1) != ':')
        return 0;
    size_t end = skip_braces(scanner, scanner->at - 1, scanner->depth);
    Str after = str_skip(scanner->text, end);
    return str_starts_with(after, S(" =>")) ? end : 0;
}

// The braces of a type are shown empty, because the grammars misread overloads without semicolons.
static bool drop_only_types(Scanner *scanner) {
    if (!scanner->prescan || scanner->is_mending || scanner->dialect == DIALECT_JAVASCRIPT)
        return false;
    size_t end = opens_only_types(scanner) ? skip_braces(scanner, scanner->at - 1, scanner->depth)
                                           : skip_returned_object(scanner);
    if (end == 0) return false;
    while ((uint8_t)scanner->text.ptr[scanner->at] <= ' ') scanner->at++;
    if (scanner->at < end - 1) scanner_edit(scanner, scanner->at, end - 1, "");
    scanner->at = end;
    scanner->after = AFTER_BRACE;
    return true;
}

static void scan_open_brace(Scanner *scanner) {
    if (drop_only_types(scanner)) return;
    After before = scanner->after;
    bool ends_return_type = top(scanner)->in_return_type && follows_whole_type(scanner);
    bool holds_statements = before == AFTER_ARROW || before == AFTER_HEADER ||
                            before == AFTER_PARENTHESIS || ends_return_type;
    if (holds_statements) top(scanner)->in_return_type = false;
    scanner->after = AFTER_STATEMENT;
    bracket_open(scanner, '}', AFTER_BRACE, holds_statements);
}

static bool starts_generic_signature(const Scanner *scanner) {
    bool has_types = scanner->prescan && scanner->dialect != DIALECT_JAVASCRIPT;
    size_t end = has_types ? skip_type_arguments(scanner, scanner->at) : 0;
    return end && text_at(scanner->text, end) == '(';
}

static void scan_less_than(Scanner *scanner) {
    size_t start = scanner->at - 1;
    bool may_be_jsx = scanner->after < AFTER_VALUE && scanner->dialect != DIALECT_TYPESCRIPT;
    size_t listed = scanner->tokens ? scanner->tokens->list.count : 0;
    size_t end = may_be_jsx ? skip_jsx(scanner, start, scanner->depth) : 0;
    if (!end && scanner->tokens) scanner->tokens->list.count = listed;
    if (end) {
        scanner_edit(scanner, start, end, JSX_STAND_IN);
        scanner->at = end;
    } else if (text_at(scanner->text, scanner->at) == '<') {
        // The grammars take the `<<` of `Mock<<T>(value: T) => T>` for a shift.
        if (starts_generic_signature(scanner)) scanner_edit(scanner, start, start + 1, "< ");
        scanner->at++;
    }
    scanner->after = end ? AFTER_VALUE : AFTER_OPERATOR;
}

// A `}` or a `>` may end a value or come before one, so there the layout decides.
static bool starts_regex(const Scanner *scanner) {
    bool is_ambiguous =
        scanner->after == AFTER_BRACE ||
        (scanner->after == AFTER_OPERATOR && text_at(scanner->text, scanner->token_end - 1) == '>');
    if (is_ambiguous && scanner->tokens) scanner->tokens->is_unreliable = true;
    return is_ambiguous ? text_at(scanner->text, scanner->at) != ' ' : scanner->after < AFTER_VALUE;
}

static void scan_slash(Scanner *scanner) {
    bool may_be_regex = starts_regex(scanner) && *scanner->lookahead > 0;
    size_t end = may_be_regex ? skip_regex(scanner->text, scanner->at - 1) : 0;
    if (may_be_regex && !end) {
        size_t line_end = str_find(scanner->text, S("\n"), scanner->at);
        scanner_may_read(scanner, str_slice(scanner->text, scanner->at, line_end).len);
    }
    if (end) scanner->at = end;
    scanner->after = end ? AFTER_VALUE : AFTER_OPERATOR;
}

static void scan_equals(Scanner *scanner) {
    bool is_arrow = text_at(scanner->text, scanner->at) == '>';
    top(scanner)->in_return_type = false;
    scanner->at += is_arrow;
    scanner->after = is_arrow ? AFTER_ARROW : AFTER_OPERATOR;
}

static void scan_dot(Scanner *scanner) {
    char next = text_at(scanner->text, scanner->at);
    if (scanner->after == AFTER_IMPORT && scanner->prescan)
        scanner->prescan->has_import_meta = true;
    scanner->after = next == '.' ? AFTER_OPERATOR : AFTER_DOT;
    if (next == '.' && text_at(scanner->text, scanner->at + 1) == '.') scanner->at += 2;
    if (!is_word_byte(next)) return;
    size_t start = scanner->at;
    scanner->at = skip_word(scanner->text, start);
    scanner->after = AFTER_VALUE;
    end_name(scanner, start, true);
}

// After `x++`, `x--` and TypeScript's `x!`, a slash still divides.
static void scan_operator(Scanner *scanner, char byte) {
    char next = text_at(scanner->text, scanner->at);
    bool follows_value = scanner->after >= AFTER_VALUE && !scanner->at_line_start;
    bool is_doubled = follows_value && (byte == '+' || byte == '-') && next == byte;
    bool is_postfix = is_doubled || (follows_value && byte == '!' && next != '=');
    scanner->at += is_doubled;
    scanner->after = is_postfix ? AFTER_VALUE : AFTER_OPERATOR;
}

static void scan_token(Scanner *scanner, char byte) {
    if (is_word_byte(byte)) {
        scan_word(scanner);
        return;
    }
    scanner->at++;
    switch (byte) {
    case '"':
    case '\'': scan_string(scanner, scanner->at - 1); break;
    case '`': scan_template(scanner, scanner->at - 1); break;
    case '(': scan_open_parenthesis(scanner); break;
    case '{': scan_open_brace(scanner); break;
    case '[':
        scanner->after = AFTER_OPERATOR;
        bracket_open(scanner, ']', AFTER_VALUE, false);
        break;
    case ')':
    case ']':
    case '}':
        if (bracket_close(scanner, byte) == '`') continue_template(scanner);
        break;
    case '<': scan_less_than(scanner); break;
    case '/': scan_slash(scanner); break;
    case '=': scan_equals(scanner); break;
    case '.': scan_dot(scanner); break;
    case ',': scanner->after = AFTER_OPERATOR; break;
    case ';':
        top(scanner)->in_return_type = false;
        scanner->after = AFTER_STATEMENT;
        break;
    case ':':
        top(scanner)->in_return_type |= scanner->after == AFTER_PARENTHESIS;
        scanner->after = AFTER_OPERATOR;
        break;
    default: scan_operator(scanner, byte);
    }
}

static void scan_comment(Scanner *scanner) {
    size_t start = scanner->at;
    bool is_block = scanner->text.ptr[start + 1] == '*';
    size_t end = is_block && *scanner->lookahead ? skip_block_comment(scanner->text, start) : 0;
    if (is_block && end == 0) {
        scanner_flaw(scanner, start, "syntax error: a comment here is never closed");
        scanner->has_failed = true;
        scanner_may_read(scanner, scanner->text.len);
    }
    scanner->at = end ? end : skip_line(scanner->text, start);
    bool breaks_line = end && memchr(scanner->text.ptr + start, '\n', end - start);
    scanner_edit(scanner, start, scanner->at, breaks_line ? "\n" : " ");
}

// The grammars do not know all white space outside ASCII.
__attribute__((cold)) static bool scan_wide_space(Scanner *scanner) {
    size_t start = scanner->at;
    scanner->at += wide_space_length(scanner->text, start);
    if (scanner->at == start) return false;
    bool ends_line = is_wide_line_end(scanner->text, start);
    scanner->at_line_start |= ends_line;
    scanner_edit(scanner, start, scanner->at, ends_line ? "\n" : " ");
    return true;
}

// Moves to the next token. False at the end of the text.
static bool skip_trivia(Scanner *scanner) {
    Str text = scanner->text;
    // Without a branch: whether a space follows a token is too hard to predict.
    scanner->at += text_at(text, scanner->at) == ' ';
    while (scanner->at < text.len) {
        char byte = text.ptr[scanner->at];
        if ((signed char)byte > ' ' && byte != '/') return true;
        if (byte == '\n' || byte == '\r') {
            size_t line_start = scanner->at + 1;
            scanner->at = skip_blanks(text, line_start);
            scanner->indent = (uint32_t)(scanner->at - line_start);
            scanner->at_line_start = true;
        } else if ((unsigned char)byte <= ' ') {
            scanner->at++;
        } else if (byte == '/' && (text_at(text, scanner->at + 1) == '/' ||
                                   text_at(text, scanner->at + 1) == '*')) {
            scan_comment(scanner);
        } else if (byte == '/' || !scan_wide_space(scanner)) {
            return true;
        }
    }
    return false;
}

// Ends a token of a scan that builds no Prescan, and says whether to go on. A nested scan stops at
// the end of its bracket, when it fails, or when it may read no more.
__attribute__((always_inline)) static inline bool end_token(Scanner *scanner) {
    size_t start = scanner->token_start;
    if (scanner->text.ptr[start] == '.' && is_word_byte(text_at(scanner->text, start + 1))) {
        scanner_add_token(scanner, start, start + 1);
        start++;
    }
    scanner_add_token(scanner, start, scanner->at);
    return !scanner->is_nested ||
           (scanner->depth > scanner->base && !scanner->has_failed && scanner_may_read(scanner, 1));
}

// Kept as one copy, so that the functions for each token are inlined into it.
__attribute__((noinline)) static void scan_tokens(Scanner *scanner) {
    while (skip_trivia(scanner)) {
        char byte = scanner->text.ptr[scanner->at];
        if (scanner->is_special) {
            scanner->token_start = scanner->at;
            if (scanner->is_mending && scanner->at_line_start)
                brackets_dedent(scanner, byte == ')' || byte == ']' || byte == '}');
        }
        scan_token(scanner, byte);
        scanner->token_end = scanner->at;
        scanner->at_line_start = false;
        if (__builtin_expect(!scanner->prescan, 0) && !end_token(scanner)) return;
    }
}

size_t skip_braces(const Scanner *scanner, size_t at, size_t depth) {
    if (depth + 1 >= NESTING_LIMIT || *scanner->lookahead == 0) return 0;
    Scanner inner = {
        .arena = scanner->arena,
        .tokens = scanner->tokens,
        .text = scanner->text,
        .dialect = scanner->dialect,
        .at = at + 1,
        .token_end = at + 1,
        .stack = scanner->stack,
        .depth = depth,
        .base = depth,
        .lookahead = scanner->lookahead,
        .is_nested = true,
        .is_special = true,
    };
    bracket_open(&inner, '}', AFTER_VALUE, false);
    scan_tokens(&inner);
    return inner.depth > depth || inner.has_failed ? 0 : inner.at;
}

static void scan_file(Scanner *scanner) {
    size_t lookahead = 8 * scanner->text.len + 4096;
    Bracket stack[NESTING_LIMIT + 1];
    stack[0] = (Bracket){.block = scanner->block};
    scanner->is_special = scanner->is_mending || scanner->tokens;
    scanner->stack = stack;
    scanner->lookahead = &lookahead;
    scanner->after = AFTER_STATEMENT;
    scanner->at_line_start = true;
    if (str_starts_with(scanner->text, S("#!"))) scan_comment(scanner);
    scan_tokens(scanner);
    brackets_close_all(scanner);
    if (scanner->tokens) scanner->tokens->is_unreliable |= scanner->has_failed || !lookahead;
    scanner->stack = NULL;
    scanner->lookahead = NULL;
}

Prescan prescan_text(Arena *out, Str text, Dialect dialect) {
    Prescan prescan = {.root.end = (uint32_t)text.len};
    Scanner fresh = {out, &prescan, .text = text, .dialect = dialect, .block = &prescan.root};
    Scanner first = fresh;
    scan_file(&first);
    if (!first.has_failed) return prescan;
    prescan = (Prescan){.root.end = (uint32_t)text.len, .is_mended = true};
    fresh.is_mending = true;
    fresh.suspects = first.suspects;
    scan_file(&fresh);
    return prescan;
}

Tokens prescan_tokens(Arena *out, Str text, Dialect dialect) {
    Tokens tokens = {.text = text};
    scan_file(&(Scanner){out, .tokens = &tokens, .text = text, .dialect = dialect});
    return tokens;
}
