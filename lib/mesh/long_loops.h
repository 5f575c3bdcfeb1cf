/* Cancelling the serial loops over a mesh's vertices and faces, which on the largest meshes last
 * for seconds. Such a loop just ends early. Its caller asks tb_step_status before it uses what the
 * loop has made. */
#ifndef TOONBAKE_MESH_LONG_LOOPS_H
#define TOONBAKE_MESH_LONG_LOOPS_H

#include "base/parallel.h"

/* For a loop's condition, where `done` items are behind it. It asks only now and then, so the
 * loop's step must be a power of two. */
static inline bool tb_loop_goes_on(uint32_t done) {
    return done % TB_ITEMS_PER_RANGE != 0 || !tb_cancelled();
}

/* The status of a step that stops either for a cancel or, unless `finished`, for lack of memory. */
static inline tb_status tb_step_status(bool finished, tb_log *log) {
    TB_TRY(tb_carry_on(log));
    return finished ? TB_OK : tb_out_of_memory(log);
}

#endif
