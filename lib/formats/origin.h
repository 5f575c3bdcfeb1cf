/* Who made a file: its seal tells, and for an output of 0.1.0, which has none, its tag. */
#ifndef TOONBAKE_FORMATS_ORIGIN_H
#define TOONBAKE_FORMATS_ORIGIN_H

#include "formats/seal.h"

/* As tb_seal_read, but a tagged output of 0.1.0 counts as whole. A model may hold bakes of several
 * kinds: it is of the `likely` kind, which may be NULL, if that is one of them. Fails only for lack
 * of memory or a cancel. */
tb_status tb_origin_of(const char *path, tb_span bytes, const char *likely, tb_seal *origin,
                       tb_log *log);

#endif
