/* A batch of fragments of one draw, from interpolation to colour. All that no light changes is
 * worked out once, so that a sweep repeats only tb_batch_light. */
#ifndef TOONBAKE_RENDER_BATCH_H
#define TOONBAKE_RENDER_BATCH_H

#include "render/depth_map.h"
#include "render/view.h"

/* What all batches of a picture share. */
typedef struct shading {
    const view *seen;
    const tb_render_options *options;
    const depth_map *depths;      /* of the picture, where a term needs them */
    const depth_map *hair_depths; /* likewise */
} shading;

/* A fragment's triangle, and the shares of its second and third corner. */
typedef struct corner_shares {
    uint32_t corners[3][LANES];
    float value[2][LANES];
    float dx[2][LANES];
    float dy[2][LANES];
    float side[LANES]; /* 1 in front, -1 behind */
} corner_shares;

typedef struct batch {
    /* The caller fills these, for `count` lanes. */
    int count;
    const piece *pieces[LANES];
    int pixel[LANES]; /* in the tile */
    int mask[LANES];

    /* tb_batch_interpolate */
    const stage_part *part;
    corner_shares shares;
    float x[LANES]; /* pixels from the picture's centre */
    float y[LANES];
    float depth[LANES];
    tb_lanes normal;
    float smoothing; /* of steps, in pixels: 0 in an aliased picture */
    tb_lanes normal_dx;
    tb_lanes normal_dy;
    uv_lanes uv[2];
    float curvature[LANES];
    lanes4 paint;
    lanes4 tangent;

    /* tb_batch_prepare */
    tb_lanes position;
    tb_lanes to_eye;
    tb_lanes bitangent;
    float facing[LANES]; /* N·V */
    float facing_change[LANES];
    float face_mask[LANES];
    lanes4 base;
    tb_lanes shade; /* the colour of the unlit side */
    lanes4 lightmap;
    float shift[LANES];   /* of N·L or h */
    float table_v[LANES]; /* the ramp's row */
    float skin_share[LANES];
    bool all_skin;
    float ao[LANES];   /* 0 in a painted shadow */
    float edge[LANES]; /* the h from which a ramp is lit */
    float face_value[2][LANES];
    float face_change[2][LANES];
    tb_lanes unscattered; /* skin where no light arrives */
    float sheen[LANES];
    tb_lanes fresnel;
    float depth_rim[LANES];
    float metal[LANES];
    tb_lanes darkest; /* in a cast shadow */
    float ink[LANES];
    tb_lanes steady; /* added whatever the light */
} batch;

/* One light on one batch. */
typedef struct lighting {
    tb_vec3 toward;
    const depth_map *shadow_map; /* or NULL */
    float cosine[LANES];         /* N·L */
    float change[LANES];         /* of that across a pixel, which steps are smoothed over */
    float lit[LANES];            /* cut to two tones */
    tb_lanes color;
} lighting;

/* Pads the batch to a whole group of lanes, which `count` then includes. */
void tb_batch_interpolate(batch *b, const view *seen, int tile);

/* For a pass: puts the outline's direction in `normal`, or the colour as it is stored in `paint`.
 */
void tb_batch_show_stored(batch *b, tb_pass pass);

/* `base` alone. */
void tb_batch_base(batch *b);

/* The texture in a role, at the fragments' own UVs. False, with no change, if there is none. */
bool tb_batch_sample(const batch *b, int map, lanes4 *out);

/* Likewise, at other places. */
bool tb_batch_tap(const batch *b, int map, const float *u, const float *v, lanes4 *out);

/* Likewise, by the normal as the camera sees it. */
bool tb_matcap_tap(const batch *b, const shading *frame, int map, lanes4 *out);

/* A ramp's middle row at `values`, or with no ramp, the values as greys. */
void tb_map_through_ramp(const batch *b, int map, const float *values, lanes4 *colors);

static inline const float *paint_channel(const batch *b, tb_paint channel) {
    const float *channels[] = {NULL, b->paint.rgb.x, b->paint.rgb.y, b->paint.rgb.z, b->paint.a};
    return channels[channel];
}

/* How much N·`toward` changes across a pixel. */
TB_INLINE float cosine_change(const batch *b, int i, tb_vec3 toward) {
    return b->smoothing * (fabsf(tb_dot(tb_lane(&b->normal_dx, i), toward)) +
                           fabsf(tb_dot(tb_lane(&b->normal_dy, i), toward)));
}

/* The parts of shading, in order. Each prepares once for a batch, and then runs for each light. */
void tb_surface_prepare(batch *b, const shading *frame);
void tb_diffuse_prepare(batch *b, const shading *frame);
void tb_diffuse_light(const batch *b, lighting *light);
void tb_shadows_prepare(batch *b);
void tb_shadows_light(const batch *b, const shading *frame, lighting *light);
void tb_specular_prepare(batch *b, const shading *frame);
void tb_specular_light(const batch *b, lighting *light);
void tb_rim_prepare(batch *b, const shading *frame);
void tb_rim_light(const batch *b, lighting *light);

/* Terms that no light changes, added to `steady`. */
void tb_add_matcaps(batch *b, const shading *frame);
void tb_add_emission(batch *b, bool for_bloom);
void tb_add_ink(batch *b);
void tb_color_hull(batch *b);

/* Everything that the pass needs but the lights. True if they add to `steady`. */
bool tb_batch_prepare(batch *b, const shading *frame);

/* Sets the light's `color`, before its own colour and weight. */
void tb_batch_light(const batch *b, const shading *frame, lighting *light);

#endif
