// All that the server knows. Only its loop touches it.
#pragma once

#include "base/table.h"
#include "engine/engine.h"
#include "os/overlay.h"
#include "os/stdio_link.h"
#include "server/lsp.h"
#include "server/progress.h"
#include "server/settings.h"

typedef enum {
    PHASE_NEW,
    PHASE_SERVING,
    PHASE_SHUT_DOWN, // only `exit` is left to come
    PHASE_STOPPING,
} Phase;

// What `initialize` said.
typedef struct {
    Encoding encoding;
    bool is_trusted;
    bool has_own_commands;
    bool wants_run_events;
    bool is_watcher; // the client watches the disk, so the server does not
    bool can_watch;
    bool shows_progress;
    bool refreshes_lenses;
    bool has_action_literals;
    bool has_symbol_trees;
    bool labels_symbols;
    bool shows_related_information;
    bool checks_diagnostic_versions;
    bool answers_configuration;
    bool registers_configuration;
    uv_pid_t process; // 0 when there is none to follow
} Client;

enum { MOST_KEPT_RUNS = 4 };

typedef struct RunCalls RunCalls;

typedef struct {
    Arena arena;
    Coverage sum;
    RunCalls *calls; // NULL if no test was measured alone
    Str run_id;
} RunCoverage;

typedef struct StoredCoverage StoredCoverage;

typedef struct FollowedVerdicts FollowedVerdicts;

typedef struct Watching Watching;

struct Server {
    const System *system;
    uv_loop_t *loop;
    WorkPool *pool;
    StdioLink *link;
    Rpc rpc;
    Engine engine;
    Phase phase;
    bool was_shut_down;
    Client client;
    ServerSettings settings;
    QuestionId settings_question; // whose answer still counts

    size_t progress_tokens; // progress.c
    Table held_progress;    // by the id of the question

    Table documents; // documents.c, by the path as the client spells it
    Overlay *overlay;
    bool lenses_are_stale;

    Table folders;               // folders.c, by real path
    Table shown_warnings;        // warnings.c
    QuestionId watcher_question; // changes.c; empty until the client is asked to watch

    bool has_tree_subscriber; // tree.c
    Table unsent_files;
    Table sent_files;
    Table scan_waiters;
    Progress scan_progress;

    FollowedVerdicts *verdicts; // verdicts.c; NULL before `initialize`
    Table marked_files;         // diagnostics.c, by real path
    Table mark_owners;

    StoredCoverage *stored_coverage;          // stored_coverage.c; NULL until it is needed
    RunCoverage run_coverage[MOST_KEPT_RUNS]; // run_coverage.c, the latest first

    Table runs; // runs.c
    size_t run_count;
    Arena last_run_arena;
    Str last_run; // its Selection, as JSON

    Watching *watching; // watching.c; NULL while nothing is watched

    uv_timer_t flush_timer;
};

static inline Server *server_of(const Request *request) {
    return request->server;
}

// Has all that waits to be sent go out soon, and together.
void server_flush_soon(Server *server);
// Whether the client is so far behind that all that can wait should.
bool server_is_congested(const Server *server);
// Ends all runs, and then the loop.
void server_stop(Server *server);
