/* Outputs that nothing makes any more. Left alone, a later step would take them for inputs. Only
 * those that are as a build wrote them are removed. */
#ifndef TOONBAKE_JOBS_BUILD_LEFTOVERS_H
#define TOONBAKE_JOBS_BUILD_LEFTOVERS_H

#include "jobs/build/record.h"

/* After a step has run: what `before`, its earlier record, lists in the step's own folders, and
 * `outputs` does not. */
tb_status leftovers_of_step(ledger *records, const build_step *step, record_reader before,
                            json_t *outputs, job *work);

/* Before any step runs: the outputs for what an "each" no longer matches. Those of a step that was
 * taken out of the manifest stay, since they may have become sources. Sets `any` if some went. */
tb_status leftovers_of_matches(ledger *records, bool *any);

#endif
