/* Builds the mesh from patches, each a function of two numbers from 0 to 1. */
#ifndef TOONBAKE_SAMPLES_SCULPT_H
#define TOONBAKE_SAMPLES_SCULPT_H

#include "base/memory.h"
#include "character/curve.h"
#include "character/layout.h"

typedef enum part {
    PART_FACE,
    PART_SKIN,
    PART_HAIR,
    PART_EYES,
    PART_BROWS,
    PART_CLOTH,
    PART_METAL,
    PART_COUNT
} part;

typedef struct sculpt_vertex {
    tb_vec3 position;
    tb_vec3 normal;
    tb_vec2 uv;
    float turn; /* how far it follows the head: 0 on the chest, 1 on the neck, 2 on the head */
} sculpt_vertex;

typedef struct sculpture {
    tb_buffer vertices;
    tb_buffer corners[PART_COUNT]; /* uint32_t, three for each triangle */
} sculpture;

/* Seen from outside, s runs to the right and t down. A normal that the function gives is added to
 * the surface's own, to round off the shading. */
typedef struct patch {
    part part;
    int columns;
    int rows;
    sculpt_vertex (*at)(const void *shape, float s, float t);
    const void *shape;
    bool mirrored; /* add its mirror image in X too */
} patch;

void sculpt_patch(sculpture *self, patch surface);

/* A point of a strand's middle, with the ways to its right edge and to its ridge. */
typedef struct strand_section {
    sculpt_vertex middle;
    tb_vec3 across;
    tb_vec3 out;
} strand_section;

/* A lock of hair or a ribbon: a lens in section, with hard edges. The middle's v is used, and u
 * runs across `texture`. */
typedef struct strand {
    part part;
    int rows;
    area texture;
    strand_section (*at)(const void *shape, float t);
    const void *shape;
    bool mirrored;
} strand;

void sculpt_strand(sculpture *self, strand lock);

/* A strand along a free curve. */
typedef struct ribbon {
    curve path;
    curve size; /* x: half the width; y: half the thickness */
    tb_vec3 facing;
    area texture;
    float turn;
} ribbon;

void sculpt_ribbon(sculpture *self, part kind, const ribbon *shape, bool mirrored);

/* A point of a superellipse of radius 1, as x and z. Azimuth 0 is the front. */
tb_vec3 sculpt_ring(float degrees, float squareness);

void sculpt_head(sculpture *self);
void sculpt_hair(sculpture *self);
void sculpt_body(sculpture *self);

#endif
