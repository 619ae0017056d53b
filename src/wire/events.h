// Nodes and events as JSON. The front ends differ only in how they write places.
#pragma once

#include "base/json.h"
#include "run/event.h"

typedef struct Wire Wire;
struct Wire {
    JsonWriter *json;
    Arena *scratch;
    const void *context;
    // These write members into an open object.
    void (*write_file)(const Wire *wire, Str path); // it need not be absolute, as in `node:fs`
    void (*write_position)(const Wire *wire, Location where); // it has a line
    void (*write_extent)(const Wire *wire, const TestNode *node);
};

void wire_nodes(const Wire *wire, const char *key, TestList nodes);
// The members of a node, without its children.
void wire_node_members(const Wire *wire, const TestNode *node);

// The member `failures`, if there are any.
void wire_failures(const Wire *wire, FailureList failures);

// Whether the event is part of the format.
bool wire_has_event(const Event *event);
void wire_event_members(const Wire *wire, const Event *event);
// All those members but the name of its kind.
void wire_event_content(const Wire *wire, const Event *event);
