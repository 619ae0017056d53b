// The environment that a script builds up, and the env files that feed it.
#pragma once

#include "framework/launch.h"
#include "os/host.h"
#include "project/secrets.h"

// A value: lists that were copied from it before a change do not see that change.
typedef struct {
    const Host *host; // for the variables that jtr itself has
    VariableList added;
    VariableList implied; // see Variable.is_implied
    Secrets *secrets;
    StrList steps; // see Launch.env_steps
} Environment;

Environment environment_new(Arena *out, const Host *host);
// The value's `ptr` is NULL when it is not set.
Variable environment_get(Arena *out, const Environment *environment, Str name);
void environment_set(Arena *out, Environment *environment, Variable variable);
// Adds the value of the `$NAME`, `${NAME}`, `${NAME:-word}` or `${NAME:+word}` that `text` starts
// with, and returns its length; 0 if it is none of these.
size_t environment_expand(TrackedText *out, const Environment *environment, Str text);
// A copy of the text with the value of each variable that it has a reference to.
Str environment_resolve(Arena *out, const Environment *environment, Str text);
// The length of the variable name that `text` starts with.
size_t variable_name_length(Str text);

typedef enum {
    ENV_FILE_OVERRIDES = 1, // it replaces variables that are already set
    ENV_FILE_EXPANDS = 2,   // values may refer to other variables
} EnvFileFlag;

typedef struct {
    Str path;
    Str masked_path; // see secrets_mask
    Str origin;
    unsigned flags;
    Str only; // the one variable to take; empty for all
} EnvFile;

// Reads a file in dotenv's format. False if it cannot be read.
bool environment_load(Arena *out, Environment *environment, EnvFile file);
