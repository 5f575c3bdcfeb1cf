/* Timing for the benchmark programs, which print one "label<TAB>seconds" line for each figure. */
#ifndef TOONBAKE_TESTS_STOPWATCH_H
#define TOONBAKE_TESTS_STOPWATCH_H

#include "base/status.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

/* Prints the best of at least three calls, and of more while they take under a second in all. */
static inline void time_call(const char *label, tb_status (*call)(void *context, tb_log *log),
                             void *context) {
    double best = 0;
    double total = 0;
    for (int runs = 0; runs < 3 || (total < 1 && runs < 20); runs++) {
        tb_log log = {0};
        double start = omp_get_wtime();
        if (call(context, &log) != TB_OK) {
            fprintf(stderr, "%s: %s\n", label, log.error);
            exit(EXIT_FAILURE);
        }
        double seconds = omp_get_wtime() - start;
        best = runs == 0 || seconds < best ? seconds : best;
        total += seconds;
    }
    printf("%s\t%.9f\n", label, best);
}

#endif
