#include "process.h"

#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>

static UINT outer_code_page;

static void restore_code_page(void) {
    SetConsoleOutputCP(outer_code_page);
}

static char *narrow(tb_arena *arena, const wchar_t *word) {
    int size = WideCharToMultiByte(CP_UTF8, 0, word, -1, NULL, 0, NULL, NULL);
    char *text = TB_NEW(arena, char, (size_t)size + 1);
    if (text) {
        WideCharToMultiByte(CP_UTF8, 0, word, -1, text, size, NULL, NULL);
    }
    return text;
}

char **process_start(int *count, char **words, tb_arena *arena) {
    outer_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_code_page);
    _setmode(_fileno(stdout), _O_BINARY);
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    words = wide ? TB_NEW(arena, char *, (size_t)*count) : NULL;
    for (int i = 0; words && i < *count; i++) {
        words[i] = narrow(arena, wide[i]);
        words = words[i] ? words : NULL;
    }
    LocalFree(wide);
    return words;
}

bool process_has_terminal(void) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(errors, &mode) &&
           SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

double process_seconds(void) {
    return (double)GetTickCount64() / 1000;
}
