#include "base/system.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

tb_file_info tb_system_stat(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return (tb_file_info){.kind = TB_MISSING};
    }
    tb_file_kind other = S_ISDIR(facts.st_mode) ? TB_FOLDER : TB_SPECIAL;
    return (tb_file_info){
        .kind = S_ISREG(facts.st_mode) ? TB_REGULAR : other,
        .size = (uint64_t)facts.st_size,
        .modified = (int64_t)facts.st_mtim.tv_sec * 1000000000 + facts.st_mtim.tv_nsec,
        .changed = (int64_t)facts.st_ctim.tv_sec * 1000000000 + facts.st_ctim.tv_nsec,
        .device = facts.st_dev,
        .id = facts.st_ino,
    };
}

FILE *tb_system_open(const char *path) {
    return fopen(path, "rb");
}

bool tb_system_make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

bool tb_system_list(const char *folder, tb_arena *arena, tb_strings *names) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return false;
    }
    bool listed = true;
    for (struct dirent *entry = readdir(listing); entry && listed; entry = readdir(listing)) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) {
            listed = tb_strings_add(names, arena, tb_arena_text(arena, name, strlen(name)));
        }
    }
    closedir(listing);
    return listed;
}

const char *tb_system_resolve(tb_arena *arena, const char *path) {
    char *resolved = realpath(path, NULL);
    return resolved ? tb_arena_adopt(arena, resolved) : NULL;
}

bool tb_system_remove(const char *path) {
    return unlink(path) == 0;
}

const char *tb_system_read_link(tb_arena *arena, const char *path) {
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    if (length <= 0) {
        return NULL;
    }
    return arena ? tb_arena_text(arena, target, (size_t)length) : "";
}

bool tb_system_link(const char *target, const char *path) {
    return symlink(target, path) == 0;
}

FILE *tb_system_open_alone(const char *path) {
    FILE *file = fopen(path, "abe");
    /* Any other failure is passed over: some network drives have no locks. */
    if (file && flock(fileno(file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        fclose(file);
        errno = EAGAIN;
        return NULL;
    }
    return file;
}

bool tb_system_empty(FILE *file) {
    return ftruncate(fileno(file), 0) == 0;
}

int64_t tb_system_nanoseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void tb_system_sleep(int milliseconds) {
    usleep((useconds_t)milliseconds * 1000);
}

/* A file with no name vanishes if the process is killed. Not every file system has them. */
static int open_nameless(const char *folder) {
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0) {
        return open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    }
#endif
    return -1;
}

bool tb_draft_open(tb_draft *draft, tb_arena *arena, const char *target) {
    const char *folder = tb_path_folder(arena, target);
    *draft = (tb_draft){.target = target};
    draft->path =
        folder ? tb_arena_format(arena, "%s/.toonbake-%d-%p.tmp", folder, getpid(), (void *)draft)
               : NULL;
    if (!draft->path) {
        return false;
    }
    int file = open_nameless(folder);
    if (file < 0) {
        file = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        draft->named = file >= 0;
    }
    if (file < 0) {
        return false;
    }
    struct stat old;
    if (stat(target, &old) == 0) {
        fchmod(file, old.st_mode & 0777);
    }
    draft->stream = fdopen(file, "wb");
    if (!draft->stream) {
        close(file);
    }
    return draft->stream != NULL;
}

bool tb_draft_publish(tb_draft *draft) {
    if (!draft->named) {
        char handle[64];
        tb_format(handle, sizeof handle, "/proc/self/fd/%d", fileno(draft->stream));
        if (linkat(AT_FDCWD, handle, AT_FDCWD, draft->path, AT_SYMLINK_FOLLOW) != 0) {
            return false;
        }
        draft->named = true;
    }
    bool closed = fclose(draft->stream) == 0;
    draft->stream = NULL;
    if (!closed || rename(draft->path, draft->target) != 0) {
        return false;
    }
    draft->named = false;
    return true;
}

void tb_draft_discard(tb_draft *draft) {
    if (draft->stream) {
        fclose(draft->stream);
    }
    if (draft->named) {
        unlink(draft->path);
    }
    *draft = (tb_draft){0};
}
