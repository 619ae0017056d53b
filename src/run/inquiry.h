// Asks frameworks which files they would run.
#pragma once

#include "os/system.h"
#include "project/project_list.h"

#include <uv.h>

typedef struct {
    FoundProject subject;
    StrList files; // absolute, as the framework spells them; one may be there twice
    Str problem;   // why there is no answer
} Answer;

typedef Array(Answer) AnswerList;

typedef struct Inquiry Inquiry;

// The answers, one for each project, are complete when the loop has nothing left to do.
Inquiry *inquiry_start(Arena *out, const System *system, uv_loop_t *loop,
                       FoundProjectList projects);
void inquiry_cancel(Inquiry *inquiry);
AnswerList inquiry_answers(const Inquiry *inquiry);
