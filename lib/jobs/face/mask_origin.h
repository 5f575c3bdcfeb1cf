/* Masks keep a copy of the map that they were cut from, so that an artist's strokes can be told
 * from a later change to that map. It is a hidden file in their folder, or a hidden layer of their
 * document: paint programs drop the other notes in a PSD, and keep layers and their names. */
#ifndef TOONBAKE_JOBS_FACE_MASK_ORIGIN_H
#define TOONBAKE_JOBS_FACE_MASK_ORIGIN_H

#include "jobs/face/map_file.h"

#define MASK_ORIGIN_FILE ".base.png"
#define MASK_ORIGIN_KIND "face-masks-base"

/* How the names of a document's guide layers start, and the name of this one before its tag. */
#define MASK_GUIDE "Guide: "
#define MASK_ORIGIN_LAYER MASK_GUIDE "the base map (keep this) "

/* The copy of one side of `map`, at the size of `mask`. It is 8-bit RGB, as a layer must be, with
 * the high bytes in red and the low in green. Its tag says how to read it, and has a checksum. */
tb_status mask_origin_make(const map_file *map, tb_face_side side, const tb_image *mask,
                           tb_image *copy, tb_log *log);

/* Whether a tag is that of a copy for this side. */
bool mask_origin_is_for(const tb_tag *tag, tb_face_side side);

/* Fills `origin` from a copy, unless that is of `base` as it is now. A copy may have lost its
 * pixels, and then fails only if they are needed. `base_path` is for messages. */
tb_status mask_origin_recall(const tb_image *copy, const map_file *base, const char *base_path,
                             tb_face_side side, tb_face_origin *origin, tb_log *log);

#endif
