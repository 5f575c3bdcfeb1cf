/* A rig's curves as they stand at one angle of light, for an editor to show. */
#ifndef TOONBAKE_FACE_RIG_OUTLINE_H
#define TOONBAKE_FACE_RIG_OUTLINE_H

#include "face/rig.h"

typedef struct tb_rig_outline {
    tb_vec2 *points; /* none where the shape does not show */
    size_t count;
    const tb_rig_key *key; /* the nearest in angle */
    bool on_key;
    /* Points that would make a key of this curve: the key's own if it is at this angle, and
     * otherwise that key's moved onto the curve. As many as the key has, or NULL. */
    tb_rig_point *handles;
} tb_rig_outline;

/* Of `shape`, or of the terminator if that is NULL. It lives in the arena. */
tb_status tb_rig_outline_at(const tb_rig *rig, const tb_rig_shape *shape, float angle,
                            tb_arena *arena, tb_rig_outline *outline, tb_log *log);

#endif
