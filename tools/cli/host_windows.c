#include "host.h"

#include "base/wide_windows.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <shellapi.h>
#include <stdlib.h>

static UINT outer_code_page;

static void restore_code_page(void) {
    SetConsoleOutputCP(outer_code_page);
}

char **host_start(int *count, char **words, tb_arena *arena) {
    outer_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_code_page);
    _setmode(_fileno(stdout), _O_BINARY);
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    words = wide ? TB_NEW(arena, char *, (size_t)*count) : NULL;
    for (int i = 0; words && i < *count; i++) {
        words[i] = tb_narrow_text(arena, wide[i]);
        words = words[i] ? words : NULL;
    }
    LocalFree(wide);
    return words;
}

bool host_has_terminal(void) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(errors, &mode) &&
           SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

FILE *host_open_alone(const char *path) {
    const int pause = 50; /* milliseconds */
    tb_arena arena = {0};
    const wchar_t *wide = tb_wide_path(&arena, path);
    FILE *file = NULL;
    while (wide && !(file = _wfsopen(wide, L"ab", _SH_DENYWR)) &&
           _doserrno == ERROR_SHARING_VIOLATION) {
        host_sleep(pause);
    }
    tb_arena_free(&arena);
    return file;
}

bool host_empty_file(FILE *file) {
    return _chsize(_fileno(file), 0) == 0;
}

int64_t host_nanoseconds(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return tb_windows_time((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime);
}

void host_sleep(int milliseconds) {
    Sleep((DWORD)milliseconds);
}
