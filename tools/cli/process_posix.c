#include "process.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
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
    mallopt(M_ARENA_MAX, ((int)sysconf(_SC_NPROCESSORS_ONLN) + 3) / 4);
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

/* Under a cap on address space, a stack that cannot grow is a crash, where an allocation that fails
 * is a clear error. So the stack takes its room first. Only the page that is touched costs. */
__attribute__((noinline)) static char reserve_stack(void) {
    enum { DEEPEST_JOB = 1 << 20 };
    volatile char room[DEEPEST_JOB];
    room[0] = 0;
    return room[0];
}

char **process_start(int *count, char **words, tb_arena *arena) {
    (void)count;
    (void)arena;
    signal(SIGXFSZ, SIG_IGN); /* a cap on file size is then a write error like any other */
    reserve_stack();
    prepare_heap();
    return words;
}

bool process_has_terminal(void) {
    return isatty(STDERR_FILENO);
}

double process_seconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
