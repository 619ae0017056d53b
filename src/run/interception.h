// Sees the programs that a script starts, and holds each until jtr says whether it may go on.
//
// The runtimes are replaced on PATH by shims, and Node loads reporters/script/intercept.cjs, which
// also sees a program that is started by its path. Both ask through run/interceptor.h.
#pragma once

#include "framework/command.h"
#include "project/attaching.h"
#include "run/interceptor.h"

#include <uv.h>

// Lets each Node process of the script offer the calls of a framework's API; see framework/held.h.
#define INTERCEPT_APIS "JTR_INTERCEPT_APIS"
// Makes each Node process of the script measure itself, in case it comes to run tests.
#define INTERCEPT_COVERAGE "JTR_INTERCEPT_COVERAGE"

typedef struct Interception Interception;
typedef struct HeldCommand HeldCommand;

typedef struct {
    void *context;
    // The command has the script's environment, without what the interception added. It is valid
    // until the interception is closed, unless it is told to go on.
    void (*on_command)(void *context, HeldCommand *held, const ObservedCommand *command);
} InterceptionListener;

typedef struct {
    Interception *interception; // NULL on error
    Error error;
} InterceptionResult;

// Changes `command` so that the programs which it starts are seen.
InterceptionResult interception_open(Arena *out, uv_loop_t *loop, const System *system,
                                     Command *command, InterceptionListener listener);
void interception_answer(HeldCommand *held, InterceptAnswer answer);
// The listener is not called again. The loop must run once more to release it.
void interception_close(Interception *interception);
