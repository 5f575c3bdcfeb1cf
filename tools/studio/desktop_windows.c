#define _CRT_RAND_S
#include "desktop.h"

#include <windows.h>

#include <shellapi.h>
#include <stdlib.h>

#define LAST_SHELL_ERROR 32

bool desktop_random(unsigned char *bytes, size_t size) {
    unsigned number = 0;
    for (size_t i = 0; i < size; i++) {
        if (rand_s(&number) != 0) {
            return false;
        }
        bytes[i] = (unsigned char)number;
    }
    return true;
}

bool desktop_browse(const char *address) {
    HINSTANCE result = ShellExecuteA(NULL, "open", address, NULL, NULL, SW_SHOWNORMAL);
    return (INT_PTR)result > LAST_SHELL_ERROR;
}
