#include "base/system.h"

#include "base/text.h"
#include "base/wide_windows.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <string.h>
#include <wchar.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)
#define LONGEST_PATH 32768

wchar_t *tb_wide_path(tb_arena *arena, const char *path) {
    static const wchar_t share_prefix[] = L"\\\\?\\UNC";
    const size_t lead = TB_COUNT(share_prefix);
    size_t size = path ? strlen(path) + 1 : 0;
    wchar_t *typed = TB_NEW(arena, wchar_t, size);
    if (!typed || !path || size > LONGEST_PATH) {
        return NULL;
    }
    MultiByteToWideChar(CP_UTF8, 0, path, -1, typed, (int)size);
    DWORD length = GetFullPathNameW(typed, 0, NULL, NULL);
    wchar_t *room = TB_NEW(arena, wchar_t, lead + length + 1);
    if (!room || GetFullPathNameW(typed, length, room + lead, NULL) == 0) {
        return room ? typed : NULL;
    }
    wchar_t *full = room + lead;
    if (full[0] != L'\\') {
        return wmemcpy(full - 4, share_prefix, 4);
    }
    bool device = full[2] == L'?' || full[2] == L'.';
    return device ? full : wmemcpy(full + 1 - (lead - 1), share_prefix, lead - 1);
}

char *tb_narrow_text(tb_arena *arena, const wchar_t *text) {
    return tb_utf16_text(arena, (tb_span){(const uint8_t *)text, 2 * wcslen(text)}, false);
}

bool tb_windows_failed(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
        errno = ENOENT;
        break;
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS:
        errno = EEXIST;
        break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        errno = ENOSPC;
        break;
    case ERROR_SHARING_VIOLATION:
        errno = EBUSY;
        break;
    default:
        errno = EACCES;
    }
    return false;
}

static HANDLE open_handle(const char *path, DWORD access, DWORD creation) {
    tb_arena arena = {0};
    HANDLE handle = CreateFileW(tb_wide_path(&arena, path), access, SHARE_ALL, NULL, creation,
                                FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        tb_windows_failed();
    }
    tb_arena_free(&arena);
    return handle;
}

static FILE *open_stream(const char *path, bool writing) {
    HANDLE handle = writing ? open_handle(path, GENERIC_WRITE, CREATE_NEW)
                            : open_handle(path, GENERIC_READ, OPEN_EXISTING);
    int file = handle == INVALID_HANDLE_VALUE ? -1 : _open_osfhandle((intptr_t)handle, _O_BINARY);
    return file < 0 ? NULL : _fdopen(file, writing ? "wb" : "rb");
}

tb_file_info tb_system_stat(const char *path) {
    HANDLE handle = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE) {
        return (tb_file_info){.kind = TB_MISSING};
    }
    BY_HANDLE_FILE_INFORMATION facts = {0};
    FILE_BASIC_INFO times = {0};
    bool on_disk =
        GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &facts);
    GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times);
    CloseHandle(handle);
    tb_file_kind kind = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? TB_FOLDER : TB_REGULAR;
    return (tb_file_info){
        .kind = on_disk ? kind : TB_SPECIAL,
        .size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
        .modified = tb_windows_time(times.LastWriteTime.QuadPart),
        .changed = tb_windows_time(times.ChangeTime.QuadPart),
        .device = facts.dwVolumeSerialNumber,
        .id = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
    };
}

FILE *tb_system_open(const char *path) {
    return open_stream(path, false);
}

bool tb_system_make_folder(const char *path) {
    tb_arena arena = {0};
    bool made = CreateDirectoryW(tb_wide_path(&arena, path), NULL) || tb_windows_failed();
    tb_arena_free(&arena);
    return made;
}

bool tb_system_list(const char *folder, tb_arena *arena, tb_strings *names) {
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(tb_wide_path(arena, tb_path_join(arena, folder, "*")), &entry);
    if (listing == INVALID_HANDLE_VALUE) {
        return tb_windows_failed();
    }
    bool listed = true;
    do {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0) {
            listed = tb_strings_add(names, arena, tb_narrow_text(arena, entry.cFileName));
        }
    } while (listed && FindNextFileW(listing, &entry));
    FindClose(listing);
    return listed;
}

const char *tb_system_resolve(tb_arena *arena, const char *path) {
    HANDLE handle = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    DWORD length = GetFinalPathNameByHandleW(handle, NULL, 0, 0);
    wchar_t *final = TB_NEW(arena, wchar_t, length + 1);
    if (!final || GetFinalPathNameByHandleW(handle, final, length + 1, 0) == 0) {
        final = tb_wide_path(arena, path); /* RAM disks and some shares cannot tell */
    }
    CloseHandle(handle);
    char *resolved = final ? tb_narrow_text(arena, final) : NULL;
    for (char *at = resolved; at && *at; at++) {
        *at = *at == '\\' ? '/' : *at;
    }
    if (resolved && strncmp(resolved, "//?/UNC/", strlen("//?/UNC/")) == 0) {
        return memcpy(resolved + strlen("//?/UN"), "/", 1);
    }
    return resolved && strncmp(resolved, "//?/", 4) == 0 ? resolved + 4 : resolved;
}

bool tb_draft_open(tb_draft *draft, tb_arena *arena, const char *target) {
    const char *folder = tb_path_folder(arena, target);
    *draft = (tb_draft){.target = target};
    draft->path = folder ? tb_arena_format(arena, "%s/.toonbake-%u-%u-%p.tmp", folder,
                                           (unsigned)GetCurrentProcessId(),
                                           (unsigned)GetTickCount(), (void *)draft)
                         : NULL;
    draft->stream = draft->path ? open_stream(draft->path, true) : NULL;
    draft->named = draft->stream != NULL;
    return draft->named;
}

/* An editor's importer or a virus scanner often holds a file for a moment. */
static bool replace_patiently(const wchar_t *from, const wchar_t *to) {
    const int tries = 20;
    const DWORD pause = 50; /* milliseconds */
    for (int tried = 0; !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING); tried++) {
        tb_windows_failed();
        if (tried == tries || (errno != EBUSY && errno != EACCES)) {
            return false;
        }
        Sleep(pause);
    }
    return true;
}

bool tb_draft_publish(tb_draft *draft) {
    tb_arena arena = {0};
    bool closed = fclose(draft->stream) == 0;
    draft->stream = NULL;
    draft->named = !closed || !replace_patiently(tb_wide_path(&arena, draft->path),
                                                 tb_wide_path(&arena, draft->target));
    tb_arena_free(&arena);
    return !draft->named;
}

void tb_draft_discard(tb_draft *draft) {
    tb_arena arena = {0};
    if (draft->stream) {
        fclose(draft->stream);
    }
    if (draft->named) {
        DeleteFileW(tb_wide_path(&arena, draft->path));
    }
    tb_arena_free(&arena);
    *draft = (tb_draft){0};
}

bool tb_system_remove(const char *path) {
    tb_arena arena = {0};
    bool removed = DeleteFileW(tb_wide_path(&arena, path)) || tb_windows_failed();
    tb_arena_free(&arena);
    return removed;
}

/* A link or a junction is followed by tb_system_resolve, as long as its target exists. */
const char *tb_system_read_link(tb_arena *arena, const char *path) {
    tb_arena scratch = {0};
    DWORD attributes = GetFileAttributesW(tb_wide_path(&scratch, path));
    tb_arena_free(&scratch);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT)) {
        return NULL;
    }
    return arena ? tb_system_resolve(arena, path) : "";
}

bool tb_system_link(const char *target, const char *path) {
    (void)target;
    (void)path;
    errno = EPERM;
    return false;
}

FILE *tb_system_open_alone(const char *path) {
    tb_arena arena = {0};
    const wchar_t *wide = tb_wide_path(&arena, path);
    FILE *file = wide ? _wfsopen(wide, L"ab", _SH_DENYWR) : NULL;
    bool held = wide && !file && _doserrno == ERROR_SHARING_VIOLATION;
    tb_arena_free(&arena);
    errno = held ? EAGAIN : errno;
    return file;
}

bool tb_system_empty(FILE *file) {
    return _chsize(_fileno(file), 0) == 0;
}

int64_t tb_system_nanoseconds(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return tb_windows_time((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime);
}

void tb_system_sleep(int milliseconds) {
    Sleep((DWORD)milliseconds);
}
