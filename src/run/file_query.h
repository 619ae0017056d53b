// Asks frameworks which files they would run.
#pragma once

#include "os/system.h"
#include "project/project_list.h"

#include <uv.h>

typedef struct {
    FoundProject subject;
    StrList files; // absolute, as the framework spells them; one may be there twice
    Str problem;   // why there is no answer
} FileAnswer;

typedef Array(FileAnswer) FileAnswerList;

typedef struct FileQuery FileQuery;

// The answers, one for each project, are complete when the loop has nothing left to do.
FileQuery *file_query_start(Arena *out, const System *system, uv_loop_t *loop,
                            FoundProjectList projects);
void file_query_cancel(FileQuery *query);
FileAnswerList file_query_answers(const FileQuery *query);
