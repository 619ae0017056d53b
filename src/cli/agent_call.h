// One call of a coding agent: a command whose output is kept as text, and which may take long.
#pragma once

#include "cli/options.h"
#include "engine/engine.h"
#include "mcp/tools.h"

typedef struct AgentCall AgentCall;

typedef struct {
    const System *system;
    const CliCommand *commands;
    Engine *engine;
    void *context;
    void (*on_done)(void *context); // not for one that is done when it starts
} AgentHost;

AgentCall *agent_call_start(const AgentHost *host, const ToolCall *tool);
bool agent_call_is_done(const AgentCall *call);
void agent_call_cancel(AgentCall *call);
// The command's output, cut to a size that a client takes; or, before it is done, what is known.
Str agent_call_text(AgentCall *call, Arena *out);
// Whether it could not do its work. A failed test is no such error.
bool agent_call_has_error(const AgentCall *call);
// It must be done.
void agent_call_delete(AgentCall *call);
