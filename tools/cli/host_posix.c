#include "host.h"

#include <signal.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <omp.h>
#include <stdlib.h>
#include <sys/mman.h>
#endif

/* Page faults on small pages cost a job up to a fifth of its time. So the main heap starts
 * large, on huge pages, and keeps that size, and up to four cores share it before glibc makes
 * another. Untouched pages cost nothing. */
static void prepare_heap(void) {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
    const int reserve = 128 << 20;
    const int largest_block = 32 << 20; /* where glibc's own tuning, which this turns off, ends */
    const int usual_pad = 128 << 10;
    const int page = 4096;
    mallopt(M_ARENA_MAX, (omp_get_num_procs() + 3) / 4);
    mallopt(M_MMAP_THRESHOLD, largest_block);
    mallopt(M_TRIM_THRESHOLD, 2 * reserve);
    mallopt(M_TOP_PAD, reserve);
    char *block = malloc(largest_block / 2);
    mallopt(M_TOP_PAD, usual_pad); /* or under a cap on address space, all growth would fail */
    if (block) {
        madvise(block - (uintptr_t)block % page, reserve, MADV_HUGEPAGE);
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
