/* Every parallel loop goes through here. A loop is cut into ranges that start at multiples of its
 * grain, whatever the number of threads, and free threads take them in rising order. A loop of one
 * range runs on the calling thread, so the grain also says how much work is worth a second one.
 * Loops nest: an inner one is helped by the threads that have finished in the outer one. */
#ifndef TOONBAKE_BASE_PARALLEL_H
#define TOONBAKE_BASE_PARALLEL_H

#include "base/session.h"

/* A grain for work of some tens of nanoseconds on each face or vertex. */
#define TB_ITEMS_PER_RANGE 16384

/* A grain for a loop over rows, each of so many cheap steps. */
static inline uint32_t tb_rows_per_range(size_t steps_per_row) {
    const size_t steps_per_range = 65536;
    return (uint32_t)(steps_per_range / (steps_per_row + 1) + 1);
}

typedef void tb_range_work(const void *context, uint32_t first, uint32_t end);

/* Does `work` on all of 0 to `count`. It cannot fail or be cancelled, so it is for short loops. */
void tb_parallel_ranges(uint32_t count, uint32_t grain, tb_range_work *work, const void *context);

typedef struct tb_range {
    uint32_t first;
    uint32_t end;
    int worker; /* below tb_worker_count(), and never in use twice at once: an index for scratch */
} tb_range;

/* `log` is the task's own. */
typedef tb_status tb_task(void *context, tb_range range, tb_log *log);

/* Does `task` on 0 to `count`, and starts no more ranges after a failure or a cancel. The status,
 * the error and the warnings are those that one thread would have given. */
tb_status tb_parallel_tasks(uint32_t count, uint32_t grain, tb_task *task, void *context,
                            tb_log *log);

/* The same for the main loop of a job, which also reports its progress. */
tb_status tb_parallel_with_progress(uint32_t count, uint32_t grain, tb_task *task, void *context,
                                    tb_log *log);

typedef void tb_node_work(void *context, uint32_t node);

/* For work that finds more work as it goes. Does `work` on each of 0 to `count`, which may ask
 * for it on further nodes with tb_parallel_spawn, and returns when all of those are done too. */
void tb_parallel_graph(uint32_t count, tb_node_work *work, void *context);
void tb_parallel_spawn(uint32_t node);

int tb_worker_count(void);

#endif
