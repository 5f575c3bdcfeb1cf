/* Which step of which manifest writes a file. */
#ifndef TOONBAKE_JOBS_CHECK_ORIGIN_H
#define TOONBAKE_JOBS_CHECK_ORIGIN_H

#include "jobs/check/asset.h"
#include "jobs/manifest/plan.h"

/* Sets the asset's origin, if a step of the plan writes it. The origin outlives the plan. */
tb_status origin_in_plan(job *work, const build_plan *plan, asset *item);

/* The same for each asset that was named alone and whose fixes would rewrite it, by the nearest
 * manifest in the folders above it. One that cannot be read builds nothing, so that is no failure.
 */
tb_status origins_find(job *work, asset *assets, size_t count);

#endif
