/* Loops that take whichever threads are free. */
#ifndef TOONBAKE_BASE_PARALLEL_H
#define TOONBAKE_BASE_PARALLEL_H

#include <stdint.h>

/* A grain for work of some tens of nanoseconds on each face or vertex. */
#define TB_ITEMS_PER_RANGE 16384

typedef void tb_range_work(const void *context, uint32_t first, uint32_t end);

/* Does `work` on all of 0 to `count`, in ranges that start at multiples of `grain`. Unlike a
 * parallel for, inside a parallel region it is helped by the threads that have finished there. */
void tb_parallel_ranges(uint32_t count, uint32_t grain, tb_range_work *work, const void *context);

#endif
