#include "run/file_query.h"

#include "base/json.h"
#include "base/path.h"
#include "framework/lister.h"
#include "framework/runner.h"
#include "os/process.h"
#include "os/temporary.h"
#include "run/reporters.h"

enum { DEADLINE_MINUTES = 5, MOST_OUTPUT = 64 << 20, MOST_SHOWN_LINES = 12 };

typedef struct {
    FileQuery *query;
    FileAnswer *answer;
    TemporaryFolder folder;
    Str answer_file;
    Process *process; // NULL unless it is running
    uv_timer_t deadline;
    StrBuf output[2]; // stdout, stderr
    bool was_overdue;
} ProjectQuery;

struct FileQuery {
    Arena *arena;
    const System *system;
    uv_loop_t *loop;
    FileAnswerList answers;
    ProjectQuery *questions;
    size_t next;
    unsigned running;
    bool is_cancelled;
};

static void ask_more(FileQuery *query);

static bool add_array(Arena *out, Str text, StrList *files) {
    if (!str_starts_with(text, S("["))) return false;
    const Json *array = json_parse(out, text, JSON_STRICT).root;
    for (size_t i = 0; array && i < array->count; i++) {
        const Json *item = &array->items[i];
        Str path = json_string(item->kind == JSON_OBJECT ? json_get(item, "file") : item);
        if (path_is_absolute(path)) array_push(out, files, path_normalize(out, path));
    }
    return array != NULL;
}

static StrList read_files(Arena *out, Str text) {
    StrList files = {0};
    if (add_array(out, text, &files)) return files;
    while (text.len) add_array(out, str_trim(str_cut(&text, '\n')), &files);
    return files;
}

// The cause tends to come first; stack frames only push it out of sight.
static Str describe_failure(Arena *out, const ProjectQuery *question, ProcessExit exit) {
    if (exit.problem.len) return str_concat(out, S("it could not be started: "), exit.problem);
    if (question->was_overdue)
        return str_format(out, "it gave no answer in %d minutes", DEADLINE_MINUTES);
    StrBuf text = {.arena = out};
    if (exit.signal.len)
        strbuf_format(&text, "it was killed by %.*s", STR_ARG(exit.signal));
    else
        strbuf_format(&text, "it exited with code %lld", (long long)exit.code);
    Str rest = str_trim(strbuf_str(&question->output[1]));
    if (!rest.len) rest = strbuf_str(&question->output[0]);
    for (int shown = 0; rest.len && shown < MOST_SHOWN_LINES;) {
        Str line = str_trim(str_cut(&rest, '\n'));
        if (!line.len || str_starts_with(line, S("at "))) continue;
        strbuf_format(&text, "\n%.*s", STR_ARG(line));
        shown++;
    }
    return strbuf_str(&text);
}

static void on_output(void *context, Str bytes, bool is_stderr) {
    StrBuf *output = &((ProjectQuery *)context)->output[is_stderr];
    if (output->len < MOST_OUTPUT) strbuf_add(output, bytes);
}

static void on_overdue(uv_timer_t *timer) {
    ProjectQuery *question = timer->data;
    question->was_overdue = true;
    process_stop(question->process);
}

static void on_process_exit(void *context, ProcessExit exit) {
    ProjectQuery *question = context;
    FileQuery *query = question->query;
    Arena *arena = query->arena;
    FileAnswer *answer = question->answer;
    const Host *host = query->system->host;
    FileResult written = host->read_file(host, arena, question->answer_file);
    StrList files =
        read_files(arena, written.error.code ? strbuf_str(&question->output[0]) : written.text);
    bool may_fail = files.count && answer->subject.project->framework->lister->exits_with_failure;
    if (exit.problem.len || exit.signal.len || question->was_overdue || (exit.code && !may_fail))
        answer->problem = describe_failure(arena, question, exit);
    else
        answer->files = files;
    question->process = NULL;
    uv_close((uv_handle_t *)&question->deadline, NULL);
    temporary_folder_remove(question->folder);
    query->running--;
    ask_more(query);
}

static void spawn(ProjectQuery *question, Str reporters) {
    FileQuery *query = question->query;
    Arena *arena = query->arena;
    FoundProject subject = question->answer->subject;
    question->answer_file = path_child(arena, question->folder.path, S("answer.json"));
    Command command = subject.project->framework->lister->command(
        arena, &(ListRequest){&subject.project->launch, subject.arguments, subject.options,
                              reporters, query->system->host, question->answer_file});
    array_push(arena, &command.env,
               (Variable){.name = S("JTR_ANSWER"), .value = question->answer_file});
    array_push(arena, &command.env, (Variable){.name = S("FORCE_COLOR")});
    array_push(arena, &command.env, (Variable){.name = S("NO_COLOR"), .value = S("1")});
    uv_timer_init(query->loop, &question->deadline);
    question->deadline.data = question;
    uv_timer_start(&question->deadline, on_overdue, (uint64_t)DEADLINE_MINUTES * 60000, 0);
    query->running++;
    question->process =
        process_start(query->loop, &(ProcessOptions){.argv = command.argv,
                                                     .cwd = command.cwd,
                                                     .environment = query->system->environment,
                                                     .variables = command_changes(arena, &command),
                                                     .path_folders = command.path_folders,
                                                     .context = question,
                                                     .on_output = on_output,
                                                     .on_exit = on_process_exit});
}

// Returns why the framework cannot be asked, if it cannot.
static Str ask(ProjectQuery *question) {
    Arena *arena = question->query->arena;
    const Project *project = question->answer->subject.project;
    if (!project->framework->lister) return S("it has no way to list its files");
    if (project->launch.problem.code) return project->launch.problem.message;
    TemporaryFolder folder = temporary_folder_make(arena);
    if (folder.error.code) return folder.error.message;
    question->folder = folder;
    Str reporters =
        reporters_install(arena, question->query->system, folder.path, project->framework);
    if (!reporters.len) {
        temporary_folder_remove(folder);
        return str_concat(arena, S("jtr cannot write to "), folder.path);
    }
    spawn(question, reporters);
    return S("");
}

static void ask_more(FileQuery *query) {
    while (!query->is_cancelled && query->next < query->answers.count &&
           query->running < uv_available_parallelism()) {
        ProjectQuery *question = &query->questions[query->next];
        *question = (ProjectQuery){query, &query->answers.items[query->next++],
                                   .output = {{.arena = query->arena}, {.arena = query->arena}}};
        question->answer->problem = ask(question);
    }
}

FileQuery *file_query_start(Arena *out, const System *system, uv_loop_t *loop,
                            FoundProjectList projects) {
    FileQuery *query = arena_new(out, FileQuery);
    *query = (FileQuery){out, system, loop,
                         .questions = arena_new_array(out, ProjectQuery, projects.count)};
    for (size_t i = 0; i < projects.count; i++)
        array_push(out, &query->answers, (FileAnswer){.subject = projects.items[i]});
    ask_more(query);
    return query;
}

void file_query_cancel(FileQuery *query) {
    query->is_cancelled = true;
    for (size_t i = 0; i < query->next; i++) {
        if (query->questions[i].process) process_stop(query->questions[i].process);
    }
}

FileAnswerList file_query_answers(const FileQuery *query) {
    return query->answers;
}
