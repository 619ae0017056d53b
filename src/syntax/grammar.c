#include "syntax/grammar.h"

const TSLanguage *tree_sitter_javascript(void);
const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);

typedef struct {
    Meaning meaning;
    const char *const *names;
} Entry;

// clang-format off
#define NAMES(...) (const char *const[]){__VA_ARGS__, NULL}
#define BRANCH(kind, ...) {{SHAPE_BRANCH, NODE_##kind, 0}, NAMES(__VA_ARGS__)}
#define LEAF(kind, ...) {{SHAPE_LEAF, NODE_##kind, 0}, NAMES(__VA_ARGS__)}
#define WRAPPER(...) {{SHAPE_WRAPPER, 0, 0}, NAMES(__VA_ARGS__)}
#define TOKEN(flag, ...) {{SHAPE_TOKEN, 0, FLAG_##flag}, NAMES(__VA_ARGS__)}
// clang-format on

static const Entry named[] = {
    LEAF(IDENTIFIER, "identifier", "property_identifier", "private_property_identifier",
         "shorthand_property_identifier", "shorthand_property_identifier_pattern",
         "statement_identifier", "type_identifier", "regex_pattern", "regex_flags"),
    LEAF(THIS, "this"),
    LEAF(SUPER, "super"),
    LEAF(IMPORT_KEYWORD, "import"),
    LEAF(META, "meta_property"),
    LEAF(UNDEFINED, "undefined"),
    LEAF(NULL, "null"),
    LEAF(TRUE, "true"),
    LEAF(FALSE, "false"),
    LEAF(NUMBER, "number"),
    LEAF(STRING, "string"),
    LEAF(OPAQUE, "jsx_element", "jsx_self_closing_element"),
    WRAPPER("parenthesized_expression", "as_expression", "satisfies_expression",
            "non_null_expression", "type_assertion", "instantiation_expression", "else_clause",
            "finally_clause", "extends_clause", "class_static_block"),
    TOKEN(OPTIONAL, "optional_chain"),
    TOKEN(MODIFIED, "accessibility_modifier"),
    BRANCH(TEMPLATE, "template_string"),
    BRANCH(SEQUENCE, "template_substitution", "sequence_expression"),
    BRANCH(REGEX, "regex"),
    BRANCH(ARRAY, "array"),
    BRANCH(OBJECT, "object"),
    BRANCH(PAIR, "pair", "pair_pattern"),
    BRANCH(COMPUTED, "computed_property_name"),
    BRANCH(SPREAD, "spread_element", "rest_pattern"),
    BRANCH(FUNCTION, "function_expression", "generator_function"),
    BRANCH(ARROW, "arrow_function"),
    BRANCH(CLASS, "class"),
    BRANCH(HERITAGE, "class_heritage"),
    BRANCH(METHOD, "method_definition"),
    BRANCH(FIELD, "field_definition", "public_field_definition"),
    BRANCH(CALL, "call_expression"),
    BRANCH(NEW, "new_expression"),
    BRANCH(MEMBER, "member_expression"),
    BRANCH(SUBSCRIPT, "subscript_expression"),
    BRANCH(UNARY, "unary_expression"),
    BRANCH(UPDATE, "update_expression"),
    BRANCH(BINARY, "binary_expression"),
    BRANCH(TERNARY, "ternary_expression"),
    BRANCH(ASSIGN, "assignment_expression", "augmented_assignment_expression"),
    BRANCH(AWAIT, "await_expression"),
    BRANCH(YIELD, "yield_expression"),
    BRANCH(ARRAY_PATTERN, "array_pattern"),
    BRANCH(OBJECT_PATTERN, "object_pattern"),
    BRANCH(DEFAULT, "assignment_pattern", "object_assignment_pattern"),
    BRANCH(PARAMETER, "required_parameter", "optional_parameter"),
    BRANCH(GROUP, "arguments", "formal_parameters", "class_body", "enum_body", "switch_body",
           "import_clause", "named_imports", "export_clause"),
    BRANCH(BLOCK, "program", "statement_block"),
    BRANCH(EXPRESSION_STATEMENT, "expression_statement"),
    BRANCH(DECLARATION, "lexical_declaration", "variable_declaration", "using_declaration"),
    BRANCH(DECLARATOR, "variable_declarator"),
    BRANCH(FUNCTION_DECLARATION, "function_declaration", "generator_function_declaration"),
    BRANCH(CLASS_DECLARATION, "class_declaration", "abstract_class_declaration"),
    BRANCH(ENUM, "enum_declaration"),
    BRANCH(ENUM_MEMBER, "enum_assignment"),
    BRANCH(NAMESPACE, "internal_module"),
    BRANCH(IF, "if_statement"),
    BRANCH(SWITCH, "switch_statement"),
    BRANCH(CASE, "switch_case", "switch_default"),
    BRANCH(FOR, "for_statement"),
    BRANCH(FOR_EACH, "for_in_statement"),
    BRANCH(WHILE, "while_statement"),
    BRANCH(DO, "do_statement"),
    BRANCH(TRY, "try_statement"),
    BRANCH(CATCH, "catch_clause"),
    BRANCH(LABELED, "labeled_statement"),
    BRANCH(RETURN, "return_statement"),
    BRANCH(THROW, "throw_statement"),
    BRANCH(BREAK, "break_statement"),
    BRANCH(CONTINUE, "continue_statement"),
    BRANCH(IMPORT, "import_statement"),
    BRANCH(IMPORT_REQUIRE, "import_require_clause"),
    BRANCH(EXPORT, "export_statement"),
    BRANCH(SPECIFIER, "import_specifier", "export_specifier"),
    BRANCH(STAR_AS, "namespace_import", "namespace_export"),
    {.names = NULL},
};

static const Entry anonymous[] = {
    TOKEN(ASYNC, "async"),
    TOKEN(STAR, "*"),
    TOKEN(STATIC, "static"),
    TOKEN(GET, "get"),
    TOKEN(SET, "set"),
    TOKEN(VAR, "var"),
    TOKEN(LET, "let"),
    TOKEN(CONST, "const"),
    TOKEN(DEFAULT, "default"),
    TOKEN(TYPE, "type", "typeof", "declare"),
    TOKEN(OPTIONAL, "?."),
    TOKEN(EQUALS, "="),
    TOKEN(MODIFIED, "readonly"),
    {{SHAPE_COMMA, 0, 0}, NAMES(",")},
    {.names = NULL},
};

static const struct {
    const char *name;
    Field field;
} fields[] = {
    {"alias", FIELD_ALIAS},
    {"alternative", FIELD_ALTERNATIVE},
    {"arguments", FIELD_ARGUMENTS},
    {"body", FIELD_BODY},
    {"function", FIELD_CALLEE},
    {"constructor", FIELD_CALLEE},
    {"condition", FIELD_CONDITION},
    {"consequence", FIELD_CONSEQUENCE},
    {"declaration", FIELD_DECLARATION},
    {"finalizer", FIELD_FINALIZER},
    {"flags", FIELD_FLAGS},
    {"handler", FIELD_HANDLER},
    {"increment", FIELD_INCREMENT},
    {"initializer", FIELD_INITIALIZER},
    {"key", FIELD_KEY},
    {"property", FIELD_KEY},
    {"index", FIELD_KEY},
    {"left", FIELD_LEFT},
    {"name", FIELD_NAME},
    {"object", FIELD_OBJECT},
    {"operator", FIELD_OPERATOR},
    {"parameter", FIELD_PARAMETER},
    {"parameters", FIELD_PARAMETERS},
    {"pattern", FIELD_PATTERN},
    {"right", FIELD_RIGHT},
    {"source", FIELD_SOURCE},
    {"value", FIELD_VALUE},
};

static Meaning meaning_of(const TSLanguage *language, TSSymbol symbol) {
    bool is_named = ts_language_symbol_type(language, symbol) == TSSymbolTypeRegular;
    const char *name = ts_language_symbol_name(language, symbol);
    for (const Entry *entry = is_named ? named : anonymous; entry->names; entry++) {
        for (const char *const *known = entry->names; *known; known++) {
            if (**known == *name && strcmp(*known, name) == 0) return entry->meaning;
        }
    }
    return (Meaning){.shape = is_named ? SHAPE_DROPPED : SHAPE_TOKEN};
}

Grammar grammar_load(Arena *out, Dialect dialect) {
    static const TSLanguage *(*const languages[DIALECT_COUNT])(void) = {
        [DIALECT_JAVASCRIPT] = tree_sitter_javascript,
        [DIALECT_TYPESCRIPT] = tree_sitter_typescript,
        [DIALECT_TSX] = tree_sitter_tsx,
    };
    const TSLanguage *language = languages[dialect]();
    Grammar grammar = {.language = language, .symbol_count = ts_language_symbol_count(language)};
    grammar.symbols = arena_new_array(out, Meaning, grammar.symbol_count);
    for (size_t symbol = 0; symbol < grammar.symbol_count; symbol++)
        grammar.symbols[symbol] = meaning_of(language, (TSSymbol)symbol);
    grammar.fields = arena_new_array(out, uint8_t, ts_language_field_count(language) + 1);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        TSFieldId id = ts_language_field_id_for_name(language, fields[i].name,
                                                     (uint32_t)strlen(fields[i].name));
        if (id) grammar.fields[id] = (uint8_t)fields[i].field;
    }
    return grammar;
}
