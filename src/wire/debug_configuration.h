// A command of a debugging plan, as the launch configuration that an editor's debugger takes.
#pragma once

#include "base/json.h"
#include "plan/plan.h"

// The variable in which a configuration that starts jtr says what to run; see cli/debuggee.h.
#define DEBUGGEE_ORDER "JTR_DEBUGGEE"

typedef enum {
    SECRETS_INLINE,   // in `env`, for a reader that never shows or stores them
    SECRETS_AT_LAUNCH // read from the env files then; see project/env_launcher.h
} SecretsPlace;

// Writes one object for the command at `index`, or nothing if it returns an error.
Error debug_configuration_write(JsonWriter *json, Arena *scratch, const System *system,
                                const TerminalPlan *plan, size_t index, SecretsPlace secrets);

// The members that every launch configuration for js-debug has.
void debug_defaults_write(JsonWriter *json);
// Writes the member `attach`, a configuration for the process that waits at `url`. `type` is as in
// Debugging.
void debug_attach_write(JsonWriter *json, Str url, const char *type);
// The path of this program, for a command that starts it.
Str own_path(Arena *out);
