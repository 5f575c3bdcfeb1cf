#include "desktop.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/random.h>
#include <unistd.h>

#ifdef __APPLE__
#define OPENER "open"
extern char **environ;
#else
#define OPENER "xdg-open"
#endif

bool desktop_random(unsigned char *bytes, size_t size) {
    return getentropy(bytes, size) == 0;
}

/* The browser gets a process group of its own, so that Ctrl+C here does not close it. */
bool desktop_browse(const char *address) {
    posix_spawn_file_actions_t streams;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    char *words[] = {OPENER, (char *)address, NULL};
    pid_t child = 0;
    bool started = posix_spawnp(&child, OPENER, &streams, &attributes, words, environ) == 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&streams);
    return started;
}
