/* Puts directions into the frame that the engine will use, and encodes them. */
#include "base/parallel.h"
#include "mesh/lanes.h"
#include "mesh/surface.h"
#include "mesh/weld.h"
#include "outline/mesh_bake.h"

#include <float.h>
#include <string.h>

/* A frame with less volume than this has its tangent along its normal. */
#define FLATTEST_FRAME 1e-4F

/* By the frame's inverse, since a file's tangents need not be square to its normals. A flat frame
 * can still give the normal. */
TB_INLINE tb_vec3 into_frame(tb_affine frame, tb_vec3 direction) {
    float volume = tb_dot(frame.x, tb_cross(frame.y, frame.z));
    bool solid = fabsf(volume) > FLATTEST_FRAME;
    tb_vec3 vector = {tb_dot(tb_cross(frame.y, frame.z), direction),
                      tb_dot(tb_cross(frame.z, frame.x), direction),
                      tb_dot(tb_cross(frame.x, frame.y), direction)};
    vector = tb_scale(vector, (volume < 0 ? -1.0F : 1.0F) / tb_max(tb_length(vector), FLT_MIN));
    return (tb_vec3){solid ? vector.x : 0, solid ? vector.y : 0, solid ? vector.z : 1};
}

TB_INLINE void into_frames(const tb_frames *frames, const uint32_t *corners, int count,
                           tb_lanes *vectors) {
    tb_lanes normals;
    tb_lanes tangents;
    uint32_t indices[TB_LANES];
    tb_lanes_look_up(frames->normals.indices, corners, count, indices);
    tb_lanes_gather(frames->normals.values, frames->normals.width, indices, 3, &normals);
    tb_lanes_look_up(frames->tangents.indices, corners, count, indices);
    tb_lanes_gather(frames->tangents.values, 4, indices, 3, &tangents);
    float signs[TB_LANES];
    for (int i = 0; i < count; i++) {
        signs[i] = frames->tangents.values[(size_t)4 * indices[i] + 3];
    }
#pragma omp simd
    for (int i = 0; i < count; i++) {
        tb_affine frame = tb_frame_of(tb_lane(&normals, i), tb_lane(&tangents, i), signs[i]);
        tb_lane_put(vectors, i, into_frame(frame, tb_lane(vectors, i)));
    }
}

/* Up to TB_LANES values. One that no corner has is given the first corner's. */
TB_KERNEL static void encode_block(const tb_mesh_bake *bake, const uint32_t *listed, int count,
                                   float *values, int width) {
    const tb_outline_encoding *encoding = &bake->options->encoding;
    uint32_t corners[TB_LANES];
    tb_lanes vectors;
    for (int i = 0; i < count; i++) {
        corners[i] = listed[i] == TB_NO_CORNER ? 0 : listed[i];
    }
    uint32_t indices[TB_LANES];
    tb_lanes_look_up(bake->directions.indices, corners, count, indices);
    tb_lanes_gather(bake->directions.values, 4, indices, 3, &vectors);
    if (encoding->space == TB_TANGENT_SPACE) {
        into_frames(&bake->frames, corners, count, &vectors);
    }
    for (int i = 0; i < count; i++) {
        tb_outline_encode(encoding, tb_lane(&vectors, i), values + (size_t)width * i);
    }
    int colors = encoding->store == TB_STORE_COLOR ? width * count : 0;
#pragma omp simd
    for (int i = 0; i < colors; i++) {
        values[i] = tb_color_channel(values[i]);
    }
}

/* Flat normals stand in for missing ones. A face with no area has none, and gets any. */
static void complete_normals(const tb_mesh_bake *bake, tb_log *log) {
    const tb_mesh *mesh = bake->mesh;
    bool missing = false;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        if (!bake->runs[i] || tb_run_has(mesh, run, TB_NORMAL)) {
            continue;
        }
        missing = true;
        uint32_t end = tb_run_end(mesh, run);
        for (uint32_t corner = tb_run_start(mesh, run); corner < end; corner++) {
            if (tb_length(tb_attribute_vec3(&bake->frames.normals, corner)) == 0) {
                tb_attribute_at(&bake->frames.normals, corner)[2] = 1;
            }
        }
    }
    if (missing && !bake->options->pins_frames &&
        bake->options->encoding.space == TB_TANGENT_SPACE) {
        tb_warn(log,
                "mesh '%s' has no normals, so the bake assumes flat shading; export it with "
                "normals, or import it with a smoothing angle of 0",
                mesh->name);
    }
}

typedef struct flat_count {
    const tb_frames *frames;
    uint32_t first_corner;
    atomic_size_t *count;
} flat_count;

static void count_flat_frames(const void *context, uint32_t first, uint32_t end) {
    const flat_count *self = context;
    size_t count = 0;
    for (uint32_t corner = self->first_corner + first; corner < self->first_corner + end;
         corner++) {
        tb_vec3 side = tb_cross(tb_attribute_vec3(&self->frames->normals, corner),
                                tb_attribute_vec3(&self->frames->tangents, corner));
        count += !(tb_dot(side, side) > FLATTEST_FRAME);
    }
    *self->count += count;
}

/* Exporters write +X where UVs give no tangent, even if the normal is +X too. */
static void warn_of_flat_frames(const tb_mesh_bake *bake, tb_log *log) {
    const tb_mesh *mesh = bake->mesh;
    atomic_size_t count = 0;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        bool own = bake->runs[i] && !(bake->frames.computed && bake->frames.computed[i]);
        uint32_t start = tb_run_start(mesh, &mesh->runs[i]);
        uint32_t end = own ? tb_run_end(mesh, &mesh->runs[i]) : start;
        tb_parallel_ranges(end - start, TB_ITEMS_PER_RANGE, count_flat_frames,
                           &(flat_count){&bake->frames, start, &count});
    }
    if (count > 0) {
        tb_warn(log,
                "mesh '%s': at %zu corners the file's tangent lies along the normal, so no shader "
                "can read a direction and the outline will tear; pass `new-tangents`",
                mesh->name, (size_t)count);
    }
}

tb_status tb_find_frames(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = bake->mesh;
    const tb_outline_encoding *encoding = &bake->options->encoding;
    if (encoding->space == TB_TANGENT_SPACE) {
        bool ours = tb_channels_of(&mesh->attributes[TB_TANGENT], TB_OUTLINE_BAKE).count > 0;
        TB_TRY(tb_mesh_frames(bake->scene, mesh,
                              encoding->recomputed || ours || bake->options->new_tangents, arena,
                              &bake->frames, log));
        bake->counts.fallbacks = bake->frames.fallbacks;
        warn_of_flat_frames(bake, log);
    } else if (encoding->store == TB_STORE_TANGENT) {
        TB_TRY(tb_mesh_shading_normals(mesh, arena, &bake->frames.normals, log));
    }
    if (bake->frames.normals.values) {
        complete_normals(bake, log);
    }
    return TB_OK;
}

/* In a format with one value for each vertex, counts the corners that would want another. */
static void warn_of_compromise(const tb_mesh_bake *bake, tb_log *log) {
    const float noticeable = 0.03F;
    size_t count = 0;
    for (uint32_t corner = 0; corner < bake->mesh->corner_count; corner++) {
        float own[3];
        encode_block(bake, &corner, 1, own, bake->encoded.width);
        const float *shared = tb_attribute_at(&bake->encoded, corner);
        bool differs = false;
        for (int k = 0; k < bake->encoded.width; k++) {
            differs = differs || fabsf(own[k] - shared[k]) > noticeable;
        }
        count += differs;
    }
    if (count > 0) {
        tb_warn(log,
                "mesh '%s': %zu corners need a direction of their own, but this format has one "
                "for each vertex; write -o model.glb, or split the vertices of two-sided sheets",
                bake->mesh->name, count);
    }
}

typedef struct encoder {
    const tb_mesh_bake *bake;
    const uint32_t *corners; /* by value */
} encoder;

static tb_status encode_range(void *context, tb_range range, tb_log *log) {
    (void)log;
    const encoder *self = context;
    const tb_attribute *encoded = &self->bake->encoded;
    for (size_t i = range.first; i < range.end; i += TB_LANES) {
        encode_block(self->bake, self->corners + i, tb_min_int(TB_LANES, (int)(range.end - i)),
                     encoded->values + encoded->width * i, encoded->width);
    }
    return TB_OK;
}

tb_status tb_encode_directions(tb_mesh_bake *bake, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = bake->mesh;
    const tb_outline_options *options = bake->options;
    const tb_attribute *base =
        options->encoding.space == TB_TANGENT_SPACE ? &bake->frames.tangents : &bake->directions;
    bool splits =
        base->indices != mesh->corner_vertices || bake->directions.indices != mesh->corner_vertices;
    tb_attribute by_vertex = {.count = mesh->vertex_count, .indices = mesh->corner_vertices};
    tb_sharing sharing = {0};
    TB_TRY(tb_share_corners(mesh->corner_count, options->per_vertex ? &by_vertex : base,
                            options->per_vertex ? by_vertex.indices : bake->directions.indices,
                            arena, &sharing, log));
    int width = (int)strlen(options->encoding.channels);
    float *values = TB_NEW_UNSET(arena, float, (size_t)width *sharing.count);
    if (!values) {
        return tb_out_of_memory(log);
    }
    bake->encoded = (tb_attribute){values, sharing.count, width, sharing.indices,
                                   tb_outline_tag(&options->encoding)};
    TB_TRY(tb_parallel_tasks(sharing.count, TB_ITEMS_PER_RANGE / 4, encode_range,
                             &(encoder){bake, sharing.corners}, log));
    if (options->per_vertex && splits) {
        warn_of_compromise(bake, log);
    }
    return TB_OK;
}
