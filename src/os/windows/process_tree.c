// A tree is a Job Object. Its first process is created inside it, no descendant can leave it, and
// the system kills all of it when jtr's handle closes, however jtr ends.
#include "os/process_tree.h"

#include "os/platform.h"
#include "os/program.h"
#include "os/windows/command_line.h"
#include "os/windows/wide.h"

#include <io.h>
#include <stdlib.h>

enum { STANDARD_STREAMS = 3, DYING_MS = 2000, DYING_STEP_MS = 5, KILLED_CODE = 1 };

const char process_path_separator = ';';

struct ProcessTree {
    uv_async_t has_ended;
    uv_thread_t waiter;
    HANDLE job;
    HANDLE first;
    void *context;
    void (*on_exit)(void *context, int64_t code, int signal_number, int problem);
};

static int last_problem(void) {
    return uv_translate_sys_error((int)GetLastError());
}

static Str variable_name(Str variable) {
    return str_slice(variable, 0, str_find(variable, S("="), 1)); // "=C:" is a name too
}

static int compare_variables(const void *a, const void *b) {
    return compare_ignoring_case(variable_name(*(const Str *)a), variable_name(*(const Str *)b));
}

static WCHAR *environment_block(Arena *out, char *const *environment, bool is_for_cmd) {
    StrList variables = {0};
    if (is_for_cmd) array_push(out, &variables, S(PERCENT_VARIABLE "=%"));
    for (; *environment; environment++) array_push(out, &variables, str_from(*environment));
    qsort(variables.items, variables.count, sizeof(Str), compare_variables);
    return wide_from(out, str_concat(out, str_join(out, variables, S("\0")), S("\0")), NULL);
}

// On the child's PATH, and unlike Windows never in the current folder.
static Str find_program(Arena *out, const ProcessTreeOptions *options) {
    Str name = str_from(options->argv[0]);
    if (strpbrk(name.ptr, "/\\"))
        return program_in(out, &host_system, str_from(options->cwd), name);
    for (char *const *variable = options->environment; *variable; variable++) {
        Str value = str_from(*variable);
        if (platform_variable_is(str_cut(&value, '='), S("PATH")))
            return program_on_path(out, &host_system, value, name);
    }
    return S("");
}

// Leaves the writing end in `child_end`.
static int open_output(uv_pipe_t *output, uv_file *child_end) {
    uv_file ends[2];
    int status = uv_pipe(ends, UV_NONBLOCK_PIPE, 0);
    if (status < 0) return status;
    *child_end = ends[1];
    status = uv_pipe_open(output, ends[0]);
    if (status < 0) (void)_close(ends[0]);
    return status;
}

static int create_in_job(Arena *scratch, ProcessTree *tree, const ProcessTreeOptions *options,
                         HANDLE streams[STANDARD_STREAMS]) {
    Str program = find_program(scratch, options);
    if (program.len == 0) return UV_ENOENT;
    CommandLine command = command_line_make(scratch, program, options->argv + 1);
    if (command.problem) return command.problem;

    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 2, 0, &size);
    STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof(startup),
                                              .dwFlags = STARTF_USESTDHANDLES,
                                              .hStdInput = streams[0],
                                              .hStdOutput = streams[1],
                                              .hStdError = streams[2]},
                              .lpAttributeList = (void *)arena_new_array(scratch, void *, size)};
    if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 2, 0, &size))
        return last_problem();
    for (size_t i = 0; i < STANDARD_STREAMS; i++)
        SetHandleInformation(streams[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    PROCESS_INFORMATION child = {0};
    // A hidden console of its own keeps Ctrl-C for jtr, and opens no window for its children.
    bool is_started =
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  streams, STANDARD_STREAMS * sizeof(HANDLE), NULL, NULL) &&
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_JOB_LIST,
                                  &tree->job, sizeof(HANDLE), NULL, NULL) &&
        CreateProcessW(wide_from(scratch, command.program, NULL),
                       wide_from(scratch, command.line, NULL), NULL, NULL, TRUE,
                       EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT | CREATE_NO_WINDOW,
                       environment_block(scratch, options->environment, is_batch_file(program)),
                       wide_from(scratch, platform_path(scratch, str_from(options->cwd)), NULL),
                       &startup.StartupInfo, &child);
    int status = is_started ? 0 : last_problem();
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    if (is_started) CloseHandle(child.hThread);
    tree->first = child.hProcess;
    return status;
}

// Returns the child's end, or libuv's code for an error.
static uv_file open_input(void) {
    uv_fs_t request;
    uv_file empty = uv_fs_open(NULL, &request, "NUL", UV_FS_O_RDONLY, 0, NULL);
    uv_fs_req_cleanup(&request);
    return empty;
}

static int start_first(ProcessTree *tree, const ProcessTreeOptions *options) {
    uv_file files[STANDARD_STREAMS] = {open_input(), -1, -1};
    int status = files[0] < 0 ? files[0] : open_output(&options->outputs[0], &files[1]);
    if (status == 0) status = open_output(&options->outputs[1], &files[2]);
    if (status == 0 && options->merges_output && _dup2(files[1], files[2]) != 0) status = UV_EMFILE;
    if (status == 0) {
        ScopedArena scratch = {0};
        HANDLE streams[STANDARD_STREAMS];
        for (size_t i = 0; i < STANDARD_STREAMS; i++) streams[i] = uv_get_osfhandle(files[i]);
        status = create_in_job(&scratch, tree, options, streams);
    }
    for (size_t i = 0; i < STANDARD_STREAMS; i++) {
        if (files[i] >= 0) (void)_close(files[i]);
    }
    return status;
}

static int make_job(ProcessTree *tree) {
    // A crash would otherwise wait for someone to close its dialog.
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    tree->job = CreateJobObjectW(NULL, NULL);
    return tree->job && SetInformationJobObject(tree->job, JobObjectExtendedLimitInformation,
                                                &limits, sizeof(limits))
               ? 0
               : last_problem();
}

static bool has_members(HANDLE job) {
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts = {0};
    return QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts,
                                     sizeof(counts), NULL) &&
           counts.ActiveProcesses > 0;
}

// Killing only begins their end, and until it is over their files cannot be removed.
static void wait_for_end(void *context) {
    ProcessTree *tree = context;
    WaitForSingleObject(tree->first, INFINITE);
    process_tree_end(tree, true);
    for (int waited = 0; waited < DYING_MS && has_members(tree->job); waited += DYING_STEP_MS)
        Sleep(DYING_STEP_MS);
    uv_async_send(&tree->has_ended);
}

static void release(uv_handle_t *handle) {
    ProcessTree *tree = (ProcessTree *)handle;
    if (tree->first) CloseHandle(tree->first);
    if (tree->job) CloseHandle(tree->job);
    free(tree);
}

static void on_ended(uv_async_t *handle) {
    ProcessTree *tree = (ProcessTree *)handle;
    uv_thread_join(&tree->waiter);
    DWORD code = KILLED_CODE;
    GetExitCodeProcess(tree->first, &code);
    uv_close((uv_handle_t *)handle, release);
    tree->on_exit(tree->context, code, 0, 0);
}

int process_tree_start(uv_loop_t *loop, const ProcessTreeOptions *options, ProcessTree **started) {
    ProcessTree *tree = heap_alloc(sizeof(ProcessTree));
    *tree = (ProcessTree){.context = options->context, .on_exit = options->on_exit};
    uv_async_init(loop, &tree->has_ended, on_ended);
    int status = make_job(tree);
    if (status == 0) status = start_first(tree, options);
    if (status == 0) status = uv_thread_create(&tree->waiter, wait_for_end, tree);
    if (status == 0)
        *started = tree;
    else
        uv_close((uv_handle_t *)&tree->has_ended, release);
    return status;
}

// Programs tidy up after Ctrl-C, which Node calls SIGINT, but hardly any handles Ctrl-Break.
bool process_tree_interrupt_console(const char *process_id) {
    return AttachConsole(strtoul(process_id, NULL, 10)) && SetConsoleCtrlHandler(NULL, TRUE) &&
           GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
}

// The id cannot be a stranger's, as the interrupter is in the job, which ends with that process.
static bool start_interrupter(const ProcessTree *tree) {
    ScopedArena scratch = {0};
    WCHAR program[SYSTEM_PATH_SIZE];
    DWORD length = GetModuleFileNameW(NULL, program, COUNT_OF(program));
    Str line = str_format(&scratch, "jtr " INTERRUPTER_FLAG " %lu", GetProcessId(tree->first));
    STARTUPINFOW startup = {.cb = sizeof(startup)};
    PROCESS_INFORMATION child = {0};
    if (length == 0 || length >= COUNT_OF(program) ||
        !CreateProcessW(program, wide_from(&scratch, line, NULL), NULL, NULL, FALSE,
                        DETACHED_PROCESS | CREATE_SUSPENDED, NULL, NULL, &startup, &child))
        return false;
    bool is_started = AssignProcessToJobObject(tree->job, child.hProcess) &&
                      ResumeThread(child.hThread) != (DWORD)-1;
    if (!is_started) TerminateProcess(child.hProcess, KILLED_CODE);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    return is_started;
}

void process_tree_end(ProcessTree *tree, bool by_force) {
    if (by_force || !start_interrupter(tree)) TerminateJobObject(tree->job, KILLED_CODE);
}

Str process_signal_name(Arena *out, int signal_number) {
    return str_format(out, "signal %d", signal_number);
}
