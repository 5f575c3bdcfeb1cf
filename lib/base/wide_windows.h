/* Between our UTF-8 and the UTF-16 of Windows. Results are NULL if memory runs out. */
#ifndef TOONBAKE_BASE_WIDE_WINDOWS_H
#define TOONBAKE_BASE_WIDE_WINDOWS_H

#include "base/memory.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* A full path in the \\?\ form, which has no limit of 260 characters. */
wchar_t *tb_wide_path(tb_arena *arena, const char *path);
char *tb_narrow_text(tb_arena *arena, const wchar_t *text);

/* Sets errno from the last error of Windows, and returns false. */
bool tb_windows_failed(void);

/* Nanoseconds since 1970, from tenths of a microsecond since 1601. */
static inline int64_t tb_windows_time(int64_t ticks) {
    return (int64_t)((uint64_t)(ticks - INT64_C(116444736000000000)) * 100);
}

#endif
