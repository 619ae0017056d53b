// Turns a client's Selection into plans, on a worker. It reads the disk afresh, as the command line
// does, so a plan owes nothing to the indexes, to unsaved text, or to a watcher being on time.
#pragma once

#include "front/failed_store.h"
#include "front/search.h"
#include "plan/exclusion.h"
#include "plan/plan.h"
#include "server/state.h"
#include "watch/policy.h"

// What falls to one workspace folder.
typedef struct {
    Str folder;
    Str settings;
    PickList picks;
    PickList excluded;

    Search search;
    Exclusions exclusions;
    FailedStore failed;
    Selection selection; // it may have no files
    Plan plan;
} PlanPart;

typedef struct Planning Planning;
struct Planning {
    Work work;
    Server *server;
    Arena arena; // the worker's until `on_ready`, and then anybody's
    Map uris;    // for Spelling
    bool picks_failed;
    Str pattern;
    PlanOptions options;
    WatchOrder order; // of an automatic run. If it names files, finding none of them is no error.

    Array(PlanPart *) parts;
    ErrorList errors; // targets that name no test; never empty when no part has files
    ErrorList notes;

    void (*on_ready)(Planning *planning); // from the loop, also while the server stops
    void *context;
    Deferred *request; // for planning_answer_with; NULL once it is cancelled
    void (*answer)(Planning *planning, JsonWriter *result);
};

// Reads a Selection of docs/protocol.md. NULL if that fails the request, as it also does in a
// workspace that is not trusted. `options` may be amended until the planning starts.
Planning *planning_new(Request *request, const Json *selection);
void planning_start(Planning *planning, void (*on_ready)(Planning *planning), void *context);
void planning_delete(Planning *planning);

// For a request that only shows the plans: starts the planning, answers the request with what
// `answer` writes, and deletes the planning.
void planning_answer_with(Planning *planning, Request *request,
                          void (*answer)(Planning *planning, JsonWriter *result), void *context);

// All parts as commands that work without jtr, with the planning's own errors and notes.
TerminalPlan planning_for_terminal(Planning *planning);
// Its `problems` and `notices`, into an open object.
void write_terminal_messages(JsonWriter *json, const TerminalPlan *plan);
