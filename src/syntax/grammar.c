#include "syntax/grammar.h"

const TSLanguage *tree_sitter_javascript(void);
const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);

typedef struct {
    const char *name;
    Meaning meaning;
} Entry;

#define BRANCH(name, kind)                                                                         \
    {                                                                                              \
        name, {                                                                                    \
            SHAPE_BRANCH, NODE_##kind, 0                                                           \
        }                                                                                          \
    }
#define LEAF(name, kind)                                                                           \
    {                                                                                              \
        name, {                                                                                    \
            SHAPE_LEAF, NODE_##kind, 0                                                             \
        }                                                                                          \
    }
#define WRAPPER(name)                                                                              \
    {                                                                                              \
        name, {                                                                                    \
            SHAPE_WRAPPER, 0, 0                                                                    \
        }                                                                                          \
    }
#define TOKEN(name, flag)                                                                          \
    {                                                                                              \
        name, {                                                                                    \
            SHAPE_TOKEN, 0, FLAG_##flag                                                            \
        }                                                                                          \
    }

static const Entry named[] = {
    LEAF("identifier", IDENTIFIER),
    LEAF("property_identifier", IDENTIFIER),
    LEAF("private_property_identifier", IDENTIFIER),
    LEAF("shorthand_property_identifier", IDENTIFIER),
    LEAF("shorthand_property_identifier_pattern", IDENTIFIER),
    LEAF("statement_identifier", IDENTIFIER),
    LEAF("type_identifier", IDENTIFIER),
    LEAF("regex_pattern", IDENTIFIER),
    LEAF("regex_flags", IDENTIFIER),
    LEAF("this", THIS),
    LEAF("super", SUPER),
    LEAF("import", IMPORT_KEYWORD),
    LEAF("meta_property", META),
    LEAF("undefined", UNDEFINED),
    LEAF("null", NULL),
    LEAF("true", TRUE),
    LEAF("false", FALSE),
    LEAF("number", NUMBER),
    LEAF("string", STRING),
    LEAF("jsx_element", OPAQUE),
    LEAF("jsx_self_closing_element", OPAQUE),
    WRAPPER("parenthesized_expression"),
    WRAPPER("as_expression"),
    WRAPPER("satisfies_expression"),
    WRAPPER("non_null_expression"),
    WRAPPER("type_assertion"),
    WRAPPER("instantiation_expression"),
    WRAPPER("else_clause"),
    WRAPPER("finally_clause"),
    WRAPPER("extends_clause"),
    WRAPPER("class_static_block"),
    TOKEN("optional_chain", OPTIONAL),
    TOKEN("accessibility_modifier", MODIFIED),
    BRANCH("template_string", TEMPLATE),
    BRANCH("template_substitution", SEQUENCE),
    BRANCH("regex", REGEX),
    BRANCH("array", ARRAY),
    BRANCH("object", OBJECT),
    BRANCH("pair", PAIR),
    BRANCH("pair_pattern", PAIR),
    BRANCH("computed_property_name", COMPUTED),
    BRANCH("spread_element", SPREAD),
    BRANCH("rest_pattern", SPREAD),
    BRANCH("function_expression", FUNCTION),
    BRANCH("generator_function", FUNCTION),
    BRANCH("arrow_function", ARROW),
    BRANCH("class", CLASS),
    BRANCH("class_heritage", HERITAGE),
    BRANCH("method_definition", METHOD),
    BRANCH("field_definition", FIELD),
    BRANCH("public_field_definition", FIELD),
    BRANCH("call_expression", CALL),
    BRANCH("new_expression", NEW),
    BRANCH("member_expression", MEMBER),
    BRANCH("subscript_expression", SUBSCRIPT),
    BRANCH("unary_expression", UNARY),
    BRANCH("update_expression", UPDATE),
    BRANCH("binary_expression", BINARY),
    BRANCH("ternary_expression", TERNARY),
    BRANCH("assignment_expression", ASSIGN),
    BRANCH("augmented_assignment_expression", ASSIGN),
    BRANCH("sequence_expression", SEQUENCE),
    BRANCH("await_expression", AWAIT),
    BRANCH("yield_expression", YIELD),
    BRANCH("array_pattern", ARRAY_PATTERN),
    BRANCH("object_pattern", OBJECT_PATTERN),
    BRANCH("assignment_pattern", DEFAULT),
    BRANCH("object_assignment_pattern", DEFAULT),
    BRANCH("required_parameter", PARAMETER),
    BRANCH("optional_parameter", PARAMETER),
    BRANCH("arguments", GROUP),
    BRANCH("formal_parameters", GROUP),
    BRANCH("class_body", GROUP),
    BRANCH("enum_body", GROUP),
    BRANCH("switch_body", GROUP),
    BRANCH("import_clause", GROUP),
    BRANCH("named_imports", GROUP),
    BRANCH("export_clause", GROUP),
    BRANCH("program", BLOCK),
    BRANCH("statement_block", BLOCK),
    BRANCH("expression_statement", EXPRESSION_STATEMENT),
    BRANCH("lexical_declaration", DECLARATION),
    BRANCH("variable_declaration", DECLARATION),
    BRANCH("using_declaration", DECLARATION),
    BRANCH("variable_declarator", DECLARATOR),
    BRANCH("function_declaration", FUNCTION_DECLARATION),
    BRANCH("generator_function_declaration", FUNCTION_DECLARATION),
    BRANCH("class_declaration", CLASS_DECLARATION),
    BRANCH("abstract_class_declaration", CLASS_DECLARATION),
    BRANCH("enum_declaration", ENUM),
    BRANCH("enum_assignment", ENUM_MEMBER),
    BRANCH("internal_module", NAMESPACE),
    BRANCH("if_statement", IF),
    BRANCH("switch_statement", SWITCH),
    BRANCH("switch_case", CASE),
    BRANCH("switch_default", CASE),
    BRANCH("for_statement", FOR),
    BRANCH("for_in_statement", FOR_EACH),
    BRANCH("while_statement", WHILE),
    BRANCH("do_statement", DO),
    BRANCH("try_statement", TRY),
    BRANCH("catch_clause", CATCH),
    BRANCH("labeled_statement", LABELED),
    BRANCH("return_statement", RETURN),
    BRANCH("throw_statement", THROW),
    BRANCH("break_statement", BREAK),
    BRANCH("continue_statement", CONTINUE),
    BRANCH("import_statement", IMPORT),
    BRANCH("import_require_clause", IMPORT_REQUIRE),
    BRANCH("export_statement", EXPORT),
    BRANCH("import_specifier", SPECIFIER),
    BRANCH("export_specifier", SPECIFIER),
    BRANCH("namespace_import", STAR_AS),
    BRANCH("namespace_export", STAR_AS),
    {0},
};

static const Entry anonymous[] = {
    TOKEN("async", ASYNC),
    TOKEN("*", STAR),
    TOKEN("static", STATIC),
    TOKEN("get", GET),
    TOKEN("set", SET),
    TOKEN("var", VAR),
    TOKEN("let", LET),
    TOKEN("const", CONST),
    TOKEN("default", DEFAULT),
    TOKEN("type", TYPE),
    TOKEN("typeof", TYPE),
    TOKEN("declare", TYPE),
    TOKEN("?.", OPTIONAL),
    TOKEN("=", EQUALS),
    TOKEN("readonly", MODIFIED),
    {",", {SHAPE_COMMA, 0, 0}},
    {0},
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
    {"label", FIELD_LABEL},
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
    for (const Entry *entry = is_named ? named : anonymous; entry->name; entry++) {
        if (entry->name[0] == name[0] && strcmp(entry->name, name) == 0) return entry->meaning;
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
    for (size_t symbol = 0; symbol < grammar.symbol_count; symbol++) {
        grammar.symbols[symbol] = meaning_of(language, (TSSymbol)symbol);
    }
    grammar.fields = arena_new_array(out, uint8_t, ts_language_field_count(language) + 1);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        TSFieldId id = ts_language_field_id_for_name(language, fields[i].name,
                                                     (uint32_t)strlen(fields[i].name));
        if (id) grammar.fields[id] = (uint8_t)fields[i].field;
    }
    return grammar;
}
