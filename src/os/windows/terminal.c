// Writes bypass the C library, which would turn line ends into CRLF.
#include "os/terminal.h"

#include "os/windows/wide.h"

enum { LARGEST_WRITE = 16384 };

static HANDLE handle_of(Stream stream) {
    return GetStdHandle(stream == STREAM_OUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

// A console acts on escape sequences only once it has been asked to.
bool terminal_is_attached(Stream stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) &&
           SetConsoleMode(handle_of(stream),
                          mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

TerminalSize terminal_size(Stream stream) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(handle_of(stream), &screen)) return (TerminalSize){80, 24};
    SMALL_RECT window = screen.srWindow;
    return (TerminalSize){(size_t)(window.Right - window.Left + 1),
                          (size_t)(window.Bottom - window.Top + 1)};
}

// Text is written as UTF-16, so that the console's code page neither matters nor has to change.
static StreamState write_to_console(HANDLE console, Str text) {
    ScopedArena scratch = {0};
    size_t left = 0;
    const WCHAR *wide = wide_from(&scratch, text, &left);
    for (DWORD written = 0; left > 0; wide += written, left -= written) {
        DWORD count = left < LARGEST_WRITE ? (DWORD)left : LARGEST_WRITE;
        if (count < left && IS_HIGH_SURROGATE(wide[count - 1])) count--;
        if (!WriteConsoleW(console, wide, count, &written, NULL)) break;
    }
    return left ? STREAM_FAILED : STREAM_OPEN;
}

static bool is_closed_pipe(DWORD error) {
    return error == ERROR_NO_DATA || error == ERROR_BROKEN_PIPE ||
           error == ERROR_PIPE_NOT_CONNECTED;
}

StreamState terminal_write(Stream stream, Str text) {
    HANDLE target = handle_of(stream);
    DWORD mode = 0;
    if (GetConsoleMode(target, &mode)) return write_to_console(target, text);
    for (DWORD written = 0; text.len > 0; text = str_skip(text, written)) {
        DWORD count = text.len < LARGEST_WRITE ? (DWORD)text.len : LARGEST_WRITE;
        if (!WriteFile(target, text.ptr, count, &written, NULL))
            return is_closed_pipe(GetLastError()) ? STREAM_CLOSED : STREAM_FAILED;
    }
    return STREAM_OPEN;
}

// Only a write can find a closed pipe here, and some readers take an empty write for the end.
bool terminal_reader_is_gone(Stream stream) {
    (void)stream;
    return false;
}

bool job_owns_terminal(void) {
    return true;
}

bool job_ignores(int signal_number) {
    (void)signal_number;
    return false;
}

void job_suspend(void) {}
