// The syntax tree that the evaluator reads: JavaScript only, with types and parentheses gone.
#pragma once

#include "base/str.h"

typedef enum {
    NODE_OPAQUE, // an expression that is never evaluated, such as JSX
    NODE_BROKEN, // what the parser could make out around a syntax error
    NODE_GROUP,  // a plain list: arguments, parameters, the members of a class

    NODE_IDENTIFIER,
    NODE_THIS,
    NODE_SUPER,
    NODE_IMPORT_KEYWORD,
    NODE_META,
    NODE_UNDEFINED,
    NODE_NULL,
    NODE_TRUE,
    NODE_FALSE,
    NODE_NUMBER,
    NODE_STRING,
    NODE_TEMPLATE, // strings and expressions in turn, starting and ending with a string
    NODE_REGEX,
    NODE_ARRAY,
    NODE_OBJECT,
    NODE_PAIR,
    NODE_COMPUTED,
    NODE_SPREAD,
    NODE_FUNCTION,
    NODE_ARROW,
    NODE_CLASS,
    NODE_HERITAGE,
    NODE_METHOD,
    NODE_FIELD,
    NODE_CALL,
    NODE_NEW,
    NODE_MEMBER,
    NODE_SUBSCRIPT,
    NODE_UNARY,
    NODE_UPDATE,
    NODE_BINARY,
    NODE_TERNARY,
    NODE_ASSIGN,
    NODE_SEQUENCE,
    NODE_AWAIT,
    NODE_YIELD,

    NODE_ARRAY_PATTERN,
    NODE_OBJECT_PATTERN,
    NODE_DEFAULT,   // left = right, in a pattern
    NODE_PARAMETER, // TypeScript's: a pattern and perhaps a default value

    NODE_BLOCK,
    NODE_EXPRESSION_STATEMENT,
    NODE_DECLARATION,
    NODE_DECLARATOR,
    NODE_FUNCTION_DECLARATION,
    NODE_CLASS_DECLARATION,
    NODE_ENUM,
    NODE_ENUM_MEMBER,
    NODE_NAMESPACE,
    NODE_IF,
    NODE_SWITCH,
    NODE_CASE,
    NODE_FOR,
    NODE_FOR_EACH,
    NODE_WHILE,
    NODE_DO,
    NODE_TRY,
    NODE_CATCH,
    NODE_LABELED,
    NODE_RETURN,
    NODE_THROW,
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_IMPORT,
    NODE_IMPORT_REQUIRE,
    NODE_EXPORT,
    NODE_SPECIFIER, // name, perhaps with an alias
    NODE_STAR_AS,   // * as name
} NodeKind;

// A node's role in its parent.
typedef enum {
    FIELD_NONE,
    FIELD_ALIAS,
    FIELD_ALTERNATIVE,
    FIELD_ARGUMENTS,
    FIELD_BODY,
    FIELD_CALLEE,
    FIELD_CONDITION,
    FIELD_CONSEQUENCE,
    FIELD_DECLARATION,
    FIELD_FINALIZER,
    FIELD_FLAGS,
    FIELD_HANDLER,
    FIELD_INCREMENT,
    FIELD_INITIALIZER,
    FIELD_KEY,
    FIELD_LEFT,
    FIELD_NAME,
    FIELD_OBJECT,
    FIELD_PARAMETER,
    FIELD_PARAMETERS,
    FIELD_PATTERN,
    FIELD_RIGHT,
    FIELD_SOURCE,
    FIELD_VALUE,
    FIELD_OPERATOR,
} Field;

// The keywords and signs found directly in a node.
enum {
    FLAG_ASYNC = 1 << 0,
    FLAG_STAR = 1 << 1,
    FLAG_STATIC = 1 << 2,
    FLAG_GET = 1 << 3,
    FLAG_SET = 1 << 4,
    FLAG_VAR = 1 << 5,
    FLAG_LET = 1 << 6,
    FLAG_CONST = 1 << 7,
    FLAG_DEFAULT = 1 << 8,
    FLAG_TYPE = 1 << 9,
    FLAG_OPTIONAL = 1 << 10, // ?.
    FLAG_EQUALS = 1 << 11,
    FLAG_MODIFIED = 1 << 12, // public, private or readonly
};

typedef struct Block Block;
typedef struct Node Node;

struct Node {
    uint8_t kind;  // NodeKind
    uint8_t field; // Field
    uint16_t flags;
    uint32_t start; // byte offsets in the file
    uint32_t end;
    Str text;     // a name, a number, an operator, or a string with its escapes resolved
    Node *first;  // for a NODE_BLOCK, use document_statements
    Node *next;   // sibling
    Block *block; // a NODE_BLOCK that is not parsed yet
};

static inline const Node *node_child(const Node *node, Field field) {
    for (const Node *child = node->first; child; child = child->next) {
        if (child->field == field) return child;
    }
    return NULL;
}

static inline bool node_is_function(const Node *node) {
    return node->kind == NODE_FUNCTION || node->kind == NODE_ARROW || node->kind == NODE_METHOD ||
           node->kind == NODE_FUNCTION_DECLARATION;
}

static inline bool node_is_loop(const Node *node) {
    return node->kind >= NODE_FOR && node->kind <= NODE_DO;
}
