#include "host.h"

#include <signal.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#endif

/* A short job spends a fifth of its time in page faults on small blocks. So the heap starts large,
 * on huge pages, and keeps what is freed. Untouched pages cost nothing. */
static void prepare_heap(void) {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
    const int size = 16 << 20;
    const int page = 4096;
    mallopt(M_MMAP_THRESHOLD, 2 * size);
    mallopt(M_TRIM_THRESHOLD, 4 * size);
    char *block = malloc(size);
    if (block) {
        madvise(block - (uintptr_t)block % page, size, MADV_HUGEPAGE);
    }
    free(block);
#endif
}

char **host_start(int *count, char **words, tb_arena *arena) {
    (void)count;
    (void)arena;
    signal(SIGXFSZ, SIG_IGN); /* a cap on file size is then a write error like any other */
    prepare_heap();
    return words;
}

bool host_has_terminal(void) {
    return isatty(STDERR_FILENO);
}

FILE *host_open_alone(const char *path) {
    FILE *file = fopen(path, "ab");
    if (file) {
        flock(fileno(file), LOCK_EX); /* some network drives have no locks; outputs stay atomic */
    }
    return file;
}

bool host_empty_file(FILE *file) {
    return ftruncate(fileno(file), 0) == 0;
}

int64_t host_nanoseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void host_sleep(int milliseconds) {
    usleep((useconds_t)milliseconds * 1000);
}
