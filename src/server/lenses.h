// Code lenses, and the same commands as code actions.
#pragma once

#include "server/settings.h"

typedef struct {
    const char *setting; // in `codeLens`
    const char *title;
    const char *command;
} ActionNames;

extern const ActionNames action_names[ACTION_COUNT];

void handle_code_lens(Request *request);
void handle_code_action(Request *request);
