/* Puts directions into the frame that the engine will use, and encodes them. */
#include "base/parallel.h"
#include "mesh/lanes.h"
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
    const tb_outline_encoding *encoding = &bake->encoding;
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

typedef struct comparison {
    const tb_mesh_bake *bake;
    uint32_t start; /* the corner that ranges are counted from */
    atomic_uint differing;
} comparison;

static tb_status count_differing(void *context, tb_range range, tb_log *log) {
    (void)log;
    const float noticeable = 0.03F;
    comparison *self = context;
    const tb_attribute *encoded = &self->bake->encoded;
    uint32_t differing = 0;
    for (uint32_t first = range.first; first < range.end; first += TB_LANES) {
        int count = tb_min_int(TB_LANES, (int)(range.end - first));
        uint32_t corners[TB_LANES];
        float own[3 * TB_LANES];
        for (int i = 0; i < TB_LANES; i++) {
            corners[i] = self->start + first + (uint32_t)tb_min_int(i, count - 1);
        }
        encode_block(self->bake, corners, count, own, encoded->width);
        for (int i = 0; i < count; i++) {
            const float *shared = tb_attribute_at(encoded, corners[i]);
            bool differs = false;
            for (int k = 0; k < encoded->width; k++) {
                differs = differs || fabsf(own[i * encoded->width + k] - shared[k]) > noticeable;
            }
            differing += differs;
        }
    }
    self->differing += differing;
    return TB_OK;
}

/* In a format with one value for each vertex, refuses corners that would want another. */
static tb_status check_vertices_agree(const tb_mesh_bake *bake, tb_log *log) {
    const double tolerated_share = 5e-3; /* of corners: a stray doubled face makes no sheet */
    const tb_mesh *mesh = &bake->mesh;
    comparison work = {bake};
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        work.start = tb_run_start(mesh, &mesh->runs[i]);
        uint32_t size = bake->runs[i] ? tb_run_end(mesh, &mesh->runs[i]) - work.start : 0;
        TB_TRY(tb_parallel_tasks(size, TB_ITEMS_PER_RANGE, count_differing, &work, log));
    }
    size_t count = work.differing;
    bool tolerable = (double)count <= tolerated_share * mesh->corner_count;
    return tolerable ? TB_OK
                     : tb_fail(log, TB_UNSUPPORTED,
                               "in mesh '%s' both sides of a sheet share vertices, and this format "
                               "has one colour "
                               "for each, so %zu corners would point inward; write -o model.glb, "
                               "or use `store` normal",
                               mesh->name, count);
}

static tb_tag tag_of(const tb_mesh_bake *bake) {
    tb_tag tag = tb_outline_tag(&bake->encoding);
    if (bake->options->weight != TB_WEIGHT_ANGLE) {
        tb_tag_set(&tag, TB_OUTLINE_WEIGHT_KEY, "%s",
                   tb_outline_weight_name((int)bake->options->weight));
    }
    if (bake->options->across_meshes) {
        tb_tag_set(&tag, TB_OUTLINE_ACROSS_KEY, "1");
    }
    return tag;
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
    const tb_mesh *mesh = &bake->mesh;
    bool per_vertex = bake->options->file.per_vertex;
    const tb_attribute *base =
        bake->encoding.space == TB_TANGENT_SPACE ? &bake->frames.tangents : &bake->directions;
    bool splits =
        base->indices != mesh->corner_vertices || bake->directions.indices != mesh->corner_vertices;
    tb_attribute by_vertex = {.count = mesh->vertex_count, .indices = mesh->corner_vertices};
    tb_sharing sharing = {0};
    TB_TRY(tb_share_corners(mesh->corner_count, per_vertex ? &by_vertex : base,
                            per_vertex ? by_vertex.indices : bake->directions.indices, arena,
                            &sharing, log));
    int width = (int)strlen(bake->encoding.channels);
    float *values = TB_NEW_UNSET(arena, float, (size_t)width *sharing.count);
    if (!values) {
        return tb_out_of_memory(log);
    }
    bake->encoded = (tb_attribute){values, sharing.count, width, sharing.indices, tag_of(bake)};
    TB_TRY(tb_parallel_tasks(sharing.count, TB_ITEMS_PER_RANGE / 4, encode_range,
                             &(encoder){bake, sharing.corners}, log));
    return per_vertex && splits ? check_vertices_agree(bake, log) : TB_OK;
}
