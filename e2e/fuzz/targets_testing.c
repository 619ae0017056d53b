#include "targets.h"

const FuzzTarget fuzz_targets[] = {
    {"prescan", fuzz_prescan},
    {"evaluator", fuzz_evaluator},
    {"messages", fuzz_messages},
    {"frames", fuzz_frames},
    {"globs", fuzz_globs},
    {"regexes", fuzz_regexes},
    {"scripts", fuzz_scripts},
    {"coverage", fuzz_coverage},
    {"imports", fuzz_imports},
    {"mcp", fuzz_mcp},
    {0},
};

Parser *fuzz_parser(void) {
    static Parser *parser;
    if (!parser) parser = parser_new();
    return parser;
}
