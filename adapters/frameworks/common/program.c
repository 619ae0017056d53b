#include "frameworks/common/program.h"

#include <uv.h>

void program_add_variable(Arena *out, Command *command) {
    char program[4096];
    size_t length = sizeof program;
    if (uv_exepath(program, &length) != 0) length = 0;
    Variable variable = {.name = S("JTR_PROGRAM"), .value = str_copy(out, (Str){program, length})};
    array_push(out, &command->env, variable);
}
