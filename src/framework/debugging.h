// What a framework needs so that its tests can be stopped in a debugger.
#pragma once

#include "framework/launch.h"

// Where js-debug tells Node how to reach it. A process without this variable runs undisturbed.
#define DEBUGGER_ADDRESS "VSCODE_INSPECTOR_OPTIONS"

// What comes from an editor's debugger that has started jtr; see cli/debuggee.h.
typedef struct {
    Str address;                // the value of DEBUGGER_ADDRESS
    Str node_options;           // they load js-debug's part into Node
    StrList skipped_frameworks; // other sessions run their tests
    // The user's attributes of the launch configuration, which are meant for the framework.
    Str runtime;
    StrList runtime_args;
    Str entry;
    Str cwd;
    VariableList env;
} DebugSession;

typedef struct {
    bool is_on;
    unsigned port; // where a process that jtr starts waits for a debugger; 0 for any free one
    const DebugSession *session; // may be NULL; it outlives the run
} DebugMode;

// Who speaks to the process that runs the tests.
typedef enum {
    DEBUGGER_NODE,    // js-debug, which follows Node into every process that it starts
    DEBUGGER_V8_PORT, // js-debug, at a port that the runtime opens for `--inspect-wait`
    DEBUGGER_WEBKIT,  // the runtime's own, over WebKit's protocol
} DebuggerKind;

// Both lists end with NULL, and may be NULL.
typedef struct {
    DebuggerKind debugger;
    const char *type; // of its launch configuration, where that is not js-debug's
    // How to attach that debugger. The inspector's URL, without its scheme, is added to the end.
    const char *advice;
    // For one process, long timeouts and no coverage. The user's own arguments win over them.
    const char *const *flags;
    // A script's options that `flags` replace. One that takes a value ends with `=`.
    const char *const *replaces;
    bool needs_process_per_file; // its inspector serves only the first file of a process
} Debugging;

// The launch with the script's arguments amended.
const Launch *debugging_launch(Arena *out, const Debugging *debugging, const Launch *launch,
                               StrList user_arguments, const DebugSession *session);
// Tells the user how to attach to a process that waits at `url`.
Str debugging_advice(Arena *out, const Debugging *debugging, Str url);
