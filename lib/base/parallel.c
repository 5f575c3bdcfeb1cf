#include "base/parallel.h"

#include <omp.h>

/* Enough for a thread that comes late to find some. libgomp stops sharing tasks past 64 each. */
#define TASKS_PER_THREAD 16

static void do_range(uint32_t count, uint32_t grain, uint32_t range, tb_range_work *work,
                     const void *context) {
    uint32_t first = range * grain;
    work(context, first, count - first < grain ? count : first + grain);
}

void tb_parallel_ranges(uint32_t count, uint32_t grain, tb_range_work *work, const void *context) {
    uint32_t ranges = count / grain + (count % grain > 0);
    if (ranges <= 1) {
        work(context, 0, count);
    } else if (omp_in_parallel()) {
#pragma omp taskloop num_tasks(TASKS_PER_THREAD *omp_get_num_threads())
        for (uint32_t range = 0; range < ranges; range++) {
            do_range(count, grain, range, work, context);
        }
    } else {
#pragma omp parallel for schedule(dynamic)
        for (uint32_t range = 0; range < ranges; range++) {
            do_range(count, grain, range, work, context);
        }
    }
}
