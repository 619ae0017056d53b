#include "base/regex_translate.h"

#include "base/utf8.h"

#define SPACES                                                                                     \
    "\\x09-\\x0d\\x20\\xa0\\x{1680}\\x{2000}-\\x{200a}\\x{2028}\\x{2029}\\x{202f}\\x{205f}"        \
    "\\x{3000}\\x{feff}"
#define NOT_SPACES                                                                                 \
    "\\x00-\\x08\\x0e-\\x1f\\x21-\\x9f\\xa1-\\x{167f}\\x{1681}-\\x{1fff}\\x{200b}-\\x{2027}"       \
    "\\x{202a}-\\x{202e}\\x{2030}-\\x{205e}\\x{2060}-\\x{2fff}\\x{3001}-\\x{fefe}"                 \
    "\\x{ff00}-\\x{10ffff}"
#define NOT_LINE_END "[^\\n\\r\\x{2028}\\x{2029}]"

enum { NOT_A_CHARACTER = -1, LAST_CODE_POINT = 0x10FFFF };

typedef struct {
    RegexFlags outer_flags;
    bool is_repeatable;
} OpenGroup;

typedef struct {
    Str source;
    size_t at;
    RegexFlags flags;
    StrBuf out;
    StrList group_names; // one for each capturing group; empty when it has no name
    bool has_names;
    Array(OpenGroup) open_groups;
    const char *problem;
} Translator;

static void fail(Translator *translator, const char *problem) {
    if (!translator->problem) translator->problem = problem;
    translator->at = translator->source.len;
}

// Without the u flag, JavaScript reads these mistakes as plain characters.
static void fail_if_unicode(Translator *translator, const char *problem) {
    if (translator->flags.unicode) fail(translator, problem);
}

static Str rest(const Translator *translator) {
    return str_skip(translator->source, translator->at);
}

static char peek(const Translator *translator, size_t ahead) {
    if (ahead >= translator->source.len - translator->at) return '\0';
    return translator->source.ptr[translator->at + ahead];
}

static bool take(Translator *translator, const char *text) {
    if (!str_starts_with(rest(translator), str_from(text))) return false;
    translator->at += strlen(text);
    return true;
}

static bool copy(Translator *translator, const char *text) {
    if (!take(translator, text)) return false;
    strbuf_add_c(&translator->out, text);
    return true;
}

static Str take_until(Translator *translator, Str closer) {
    size_t start = translator->at;
    size_t end = str_find(translator->source, closer, start);
    if (end == STR_NOT_FOUND || end == start) {
        fail(translator, "a name is empty or not closed");
        return S("");
    }
    translator->at = end + 1;
    return str_slice(translator->source, start, end);
}

// Stops growing past the last code point, which is more than any caller accepts.
static int32_t take_number(Translator *translator, int radix, size_t most_digits) {
    int32_t number = 0;
    for (; most_digits > 0 && ascii_digit_value(peek(translator, 0)) < radix; most_digits--) {
        if (number <= LAST_CODE_POINT)
            number = number * radix + ascii_digit_value(peek(translator, 0));
        translator->at++;
    }
    return number;
}

// References can point forward, so the groups are counted first.
static void find_groups(Translator *translator) {
    bool in_class = false;
    while (translator->at < translator->source.len) {
        char byte = translator->source.ptr[translator->at++];
        if (byte == '\\') translator->at++;
        if (byte == '[' || byte == ']') in_class = byte == '[';
        if (byte != '(' || in_class || take(translator, "?<=") || take(translator, "?<!")) continue;
        Str name = take(translator, "?<") ? take_until(translator, S(">")) : S("");
        if (name.len) translator->has_names = true;
        if (name.len || peek(translator, 0) != '?')
            array_push(translator->out.arena, &translator->group_names, name);
    }
    translator->at = 0;
}

static void add_character(Translator *translator, int32_t code_point) {
    bool is_letter =
        code_point < 0x80 && code_point > '9' && ascii_digit_value((char)code_point) < 36;
    if (is_letter)
        strbuf_add_byte(&translator->out, (char)code_point);
    else
        strbuf_format(&translator->out, "\\x{%x}", (unsigned)code_point);
}

// PCRE2 knows the general categories by their short names only.
static Str short_category(Str name) {
    Str pairs = S("Letter=L Cased_Letter=L& LC=L& Uppercase_Letter=Lu Lowercase_Letter=Ll "
                  "Titlecase_Letter=Lt Modifier_Letter=Lm Other_Letter=Lo Mark=M Combining_Mark=M "
                  "Nonspacing_Mark=Mn Spacing_Mark=Mc Enclosing_Mark=Me Number=N Decimal_Number=Nd "
                  "digit=Nd Letter_Number=Nl Other_Number=No Punctuation=P punct=P "
                  "Connector_Punctuation=Pc Dash_Punctuation=Pd Open_Punctuation=Ps "
                  "Close_Punctuation=Pe Initial_Punctuation=Pi Final_Punctuation=Pf "
                  "Other_Punctuation=Po Symbol=S Math_Symbol=Sm Currency_Symbol=Sc "
                  "Modifier_Symbol=Sk Other_Symbol=So Separator=Z Space_Separator=Zs "
                  "Line_Separator=Zl Paragraph_Separator=Zp Other=C Control=Cc cntrl=Cc Format=Cf "
                  "Surrogate=Cs Private_Use=Co Unassigned=Cn Assigned=^Cn");
    while (pairs.len) {
        Str pair = str_cut(&pairs, ' ');
        if (str_eq(str_cut(&pair, '='), name)) return pair;
    }
    return name;
}

// The members of the class that an escape such as \d stands for; empty when it is no such escape.
static Str take_class_escape(Translator *translator) {
    if (take(translator, "\\s")) return S(SPACES);
    if (take(translator, "\\S")) return S(NOT_SPACES);
    if (peek(translator, 0) != '\\') return S("");
    char letter = peek(translator, 1);
    if (byte_is_one_of(letter, "dDwW")) {
        translator->at += 2;
        return str_slice(translator->source, translator->at - 2, translator->at);
    }
    if (!translator->flags.unicode || !(take(translator, "\\p{") || take(translator, "\\P{")))
        return S("");
    (void)(take(translator, "General_Category=") || take(translator, "gc="));
    Str name = short_category(take_until(translator, S("}")));
    return str_format(translator->out.arena, "\\%c{%.*s}", letter, STR_ARG(name));
}

static int32_t take_numeric_escape(Translator *translator) {
    int32_t code_point = utf16_read_escape(translator->source, &translator->at);
    if (code_point >= 0) return code_point;
    char letter = peek(translator, 1);
    if (translator->flags.unicode && peek(translator, 3) != '}' && take(translator, "\\u{")) {
        code_point = take_number(translator, 16, SIZE_MAX);
        if (!take(translator, "}")) fail(translator, "a \\u{...} escape is not valid");
        return code_point;
    }
    if (letter == 'x' && ascii_digit_value(peek(translator, 2)) < 16 &&
        ascii_digit_value(peek(translator, 3)) < 16) {
        translator->at += 2;
        return take_number(translator, 16, 2);
    }
    if (ascii_digit_value(letter) >= 8) return NOT_A_CHARACTER;
    bool is_nul = letter == '0' && ascii_digit_value(peek(translator, 2)) >= 10;
    translator->at++;
    code_point = take_number(translator, 8, letter < '4' ? 3 : 2);
    if (!is_nul) fail_if_unicode(translator, "an octal escape needs a pattern without the u flag");
    return code_point;
}

static int32_t take_control_escape(Translator *translator, bool in_class) {
    char letter = peek(translator, 2);
    int value = ascii_digit_value(letter);
    bool takes_more = in_class && !translator->flags.unicode;
    if ((value >= 10 && value < 36) || (takes_more && (value < 10 || letter == '_'))) {
        translator->at += 3;
        return letter % 32;
    }
    translator->at++;
    fail_if_unicode(translator, "\\c needs a letter");
    return '\\';
}

static int32_t take_character(Translator *translator, bool in_class) {
    if (peek(translator, 0) != '\\') return (int32_t)utf8_next(translator->source, &translator->at);
    if (rest(translator).len == 1) {
        fail(translator, "the pattern ends with a backslash");
        return 0;
    }
    static const char controls[] = "btnvfr";
    char letter = peek(translator, 1);
    if (byte_is_one_of(letter, controls)) {
        translator->at += 2;
        return '\b' + (int32_t)(strchr(controls, letter) - controls);
    }
    if (letter == 'c') return take_control_escape(translator, in_class);
    int32_t code_point = take_numeric_escape(translator);
    if (code_point != NOT_A_CHARACTER) return code_point;
    translator->at++;
    code_point = (int32_t)utf8_next(translator->source, &translator->at);
    const char *class_syntax = translator->flags.sets ? "-&!#%,:;<=>@`~" : "-";
    if (!byte_is_one_of(letter, "^$\\.*+?()[]{}|/") &&
        !(in_class && byte_is_one_of(letter, class_syntax)))
        fail_if_unicode(translator, "an escape is not valid with the u or v flag");
    return code_point;
}

// False when it was a set of characters, which cannot be an end of a range.
static bool translate_class_member(Translator *translator, bool starts_range) {
    Str members = take_class_escape(translator);
    if (members.len == 0) {
        if (starts_range) strbuf_add_byte(&translator->out, '-');
        add_character(translator, take_character(translator, true));
    } else if (translator->flags.sets) {
        strbuf_format(&translator->out, "[%.*s]", STR_ARG(members));
    } else {
        strbuf_add(&translator->out, members);
    }
    return members.len == 0;
}

static void translate_class_range(Translator *translator) {
    bool is_character = translate_class_member(translator, false);
    if (peek(translator, 0) != '-' || rest(translator).len == 1 || peek(translator, 1) == ']')
        return;
    if (translator->flags.sets && peek(translator, 1) == '-') return;
    translator->at++;
    if (translate_class_member(translator, is_character) && is_character) return;
    add_character(translator, '-');
    fail_if_unicode(translator, "a range must run between two characters");
}

static void translate_class(Translator *translator) {
    size_t depth = 0;
    do {
        bool sets = translator->flags.sets;
        if ((depth == 0 || sets) && (copy(translator, "[^") || copy(translator, "[")))
            depth++;
        else if (copy(translator, "]"))
            depth--;
        else if (rest(translator).len == 0)
            fail(translator, "a [ is not closed");
        else if (!sets || !(copy(translator, "--") || copy(translator, "&&")))
            translate_class_range(translator);
    } while (depth > 0 && !translator->problem);
}

// Groups may share a name. At most one of them is set, and the others match nothing.
static void translate_named_reference(Translator *translator) {
    Str name = take_until(translator, S(">"));
    if (!strlist_contains(translator->group_names, name)) fail(translator, "\\k names no group");
    strbuf_add(&translator->out, S("(?:"));
    for (size_t i = 0; i < translator->group_names.count; i++) {
        if (str_eq(translator->group_names.items[i], name))
            strbuf_format(&translator->out, "\\g{%zu}", i + 1);
    }
    strbuf_add_byte(&translator->out, ')');
}

static bool translate_reference(Translator *translator) {
    if (translator->has_names && take(translator, "\\k")) {
        if (!take(translator, "<")) fail(translator, "\\k needs a name");
        translate_named_reference(translator);
        return true;
    }
    if (peek(translator, 0) != '\\' || !byte_is_one_of(peek(translator, 1), "123456789"))
        return false;
    size_t start = translator->at++;
    int32_t group = take_number(translator, 10, SIZE_MAX);
    if ((size_t)group > translator->group_names.count) {
        translator->at = start;
        return false;
    }
    strbuf_format(&translator->out, "\\g{%d}", (int)group);
    return true;
}

// What follows `(?` in `(?:` and in `(?i-s:`.
static void translate_modifiers(Translator *translator) {
    RegexFlags *flags = &translator->flags;
    for (bool turns_on = true; !translator->problem && !take(translator, ":");) {
        if (take(translator, "i"))
            flags->ignore_case = turns_on;
        else if (take(translator, "m"))
            flags->multiline = turns_on;
        else if (take(translator, "s"))
            flags->dot_all = turns_on;
        else if (turns_on && take(translator, "-"))
            turns_on = false;
        else
            fail(translator, "(? starts no kind of group that JavaScript has");
    }
    strbuf_add(&translator->out, flags->ignore_case ? S("(?i:") : S("(?-i:"));
}

static void open_group(Translator *translator) {
    OpenGroup group = {translator->flags, true};
    if (copy(translator, "(?=") || copy(translator, "(?!")) {
        group.is_repeatable = !translator->flags.unicode;
    } else if (copy(translator, "(?<=") || copy(translator, "(?<!")) {
        group.is_repeatable = false;
    } else if (take(translator, "(?<")) {
        take_until(translator, S(">"));
        strbuf_add_byte(&translator->out, '(');
    } else if (take(translator, "(?")) {
        translate_modifiers(translator);
    } else {
        copy(translator, "(");
    }
    array_push(translator->out.arena, &translator->open_groups, group);
}

static bool close_group(Translator *translator) {
    if (translator->open_groups.count == 0) {
        fail(translator, "a ) closes nothing");
        return false;
    }
    OpenGroup group = translator->open_groups.items[--translator->open_groups.count];
    translator->flags = group.outer_flags;
    copy(translator, ")");
    return group.is_repeatable;
}

static bool translate_quantifier(Translator *translator) {
    size_t length = 1;
    if (peek(translator, 0) == '{') {
        while (ascii_digit_value(peek(translator, length)) < 10) length++;
        if (length == 1) return false;
        if (peek(translator, length) == ',') length++;
        while (ascii_digit_value(peek(translator, length)) < 10) length++;
        if (peek(translator, length++) != '}') return false;
    } else if (!byte_is_one_of(peek(translator, 0), "*+?")) {
        return false;
    }
    strbuf_add(&translator->out, str_slice(rest(translator), 0, length));
    translator->at += length;
    copy(translator, "?");
    return true;
}

static void translate_atom(Translator *translator) {
    Str members = take_class_escape(translator);
    if (members.len) {
        strbuf_format(&translator->out, "[%.*s]", STR_ARG(members));
    } else if (take(translator, ".")) {
        strbuf_add(&translator->out, translator->flags.dot_all ? S(".") : S(NOT_LINE_END));
    } else if (peek(translator, 0) == '[') {
        translate_class(translator);
    } else if (!translate_reference(translator)) {
        bool is_bracket = byte_is_one_of(peek(translator, 0), "]{}");
        add_character(translator, take_character(translator, false));
        if (is_bracket) fail_if_unicode(translator, "a lone bracket needs a backslash");
    }
}

// Returns whether a quantifier may follow.
static bool translate_term(Translator *translator) {
    bool multiline = translator->flags.multiline;
    if (take(translator, "^")) {
        strbuf_add(&translator->out, multiline ? S("(?<!" NOT_LINE_END ")") : S("^"));
    } else if (take(translator, "$")) {
        strbuf_add(&translator->out, multiline ? S("(?!" NOT_LINE_END ")") : S("$"));
    } else if (peek(translator, 0) == '(') {
        open_group(translator);
    } else if (peek(translator, 0) == ')') {
        return close_group(translator);
    } else if (!copy(translator, "|") && !copy(translator, "\\b") && !copy(translator, "\\B")) {
        translate_atom(translator);
        return true;
    }
    return false;
}

RegexTranslation regex_translate(Arena *out, Str source, RegexFlags flags) {
    Translator translator = {.source = source, .flags = flags, .out = {.arena = out}};
    find_groups(&translator);
    for (bool may_repeat = false; translator.at < source.len;) {
        bool is_quantifier = translate_quantifier(&translator);
        if (is_quantifier && !may_repeat) fail(&translator, "there is nothing to repeat");
        may_repeat = !is_quantifier && translate_term(&translator);
    }
    if (translator.open_groups.count) fail(&translator, "a ( is not closed");
    return (RegexTranslation){strbuf_str(&translator.out), translator.problem};
}
