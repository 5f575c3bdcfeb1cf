/* Draws what each point of the face needs into the textures, and then reads them back as each VRM
 * program would, to learn how well they serve. */
#include "face/mtoon_face.h"

#include "base/parallel.h"
#include "conventions/tag.h"
#include "face/mtoon_point.h"
#include "mesh/uv_raster.h"

#include <float.h>
#include <stdlib.h>

#define MTOON_FACE_KIND "mtoon-face"

#define SIZE 1024
#define SMALL_FACE 0.15F /* with less of the texture than this, it is drawn at twice the size */

#define SURVEY_STEP 4 /* texels between those that choose the range of edges */

/* A normal further than 20 degrees from what a point needs was drawn for another point. */
#define FOREIGN_COSINE 0.94F
#define CLEARLY_FRONT 0.1F /* a cosine, by which no triangle differs from its mirror image */
#define MOST_FOREIGN 0.1   /* of the face */

typedef struct ranked_triangle {
    float facing;
    uint32_t index;
} ranked_triangle;

typedef struct baker {
    const tb_mtoon_source *source;
    tb_mtoon_face *face;
    tb_arena scratch;
    tb_mtoon_tangent *tangents;
    const ranked_triangle *ranks; /* by triangle, as they were sorted */
    tb_uv_raster raster;
} baker;

static tb_status rasterize(baker *self, tb_log *log) {
    const tb_mtoon_source *source = self->source;
    tb_uv_layout layout = {source->triangle_count};
    layout.uvs = TB_NEW(&self->scratch, tb_vec2, 3 * (size_t)layout.count);
    if (!layout.uvs) {
        return tb_out_of_memory(log);
    }
    float area = 0;
    for (uint32_t triangle = 0; triangle < layout.count; triangle++) {
        tb_vec2 *uvs = layout.uvs + 3 * (size_t)triangle;
        for (size_t k = 0; k < 3; k++) {
            uvs[k] = source->vertices[source->indices[3 * (size_t)triangle + k]].uv;
        }
        if (!tb_uv_move_onto_image(uvs)) {
            return tb_fail(log, TB_BAD_INPUT, "some of the face's UVs are not numbers; unwrap it");
        }
        area += fabsf(tb_mtoon_sides_of(source, triangle).uv_area) / 2;
    }
    int size = area < SMALL_FACE ? 2 * SIZE : SIZE;
    return tb_uv_rasterize(&layout, size, size, &self->raster, log);
}

/* A triangle's area, of which less counts where it faces away from the front. */
static float seen_area(const tb_mtoon_source *source, const tb_mtoon_sides *sides) {
    const float least_share = 0.1F;
    tb_vec3 area = tb_cross(sides->space[0], sides->space[1]);
    return tb_max(tb_dot(area, source->forward), least_share * tb_length(area));
}

/* False for a texel off the face. */
static bool find_point(const baker *self, int x, int y, uint32_t *triangle, tb_mtoon_point *point) {
    size_t texel = (size_t)y * self->raster.width + x;
    if (self->raster.counts[texel] == 0) {
        return false;
    }
    *triangle = self->raster.triangles[texel];
    *point = tb_mtoon_point_at(self->source, self->tangents, *triangle,
                               tb_uv_raster_weights(&self->raster, x, y));
    return true;
}

static tb_mtoon_edges choose_edges(const baker *self) {
    const float sample_area = powf((float)SURVEY_STEP / (float)self->raster.width, 2);
    double areas[TB_HALF_ARCS] = {0};
    for (int y = 0; y < self->raster.height; y += SURVEY_STEP) {
        for (int x = 0; x < self->raster.width; x += SURVEY_STEP) {
            uint32_t triangle = 0;
            tb_mtoon_point point;
            if (find_point(self, x, y, &triangle, &point)) {
                tb_mtoon_sides sides = tb_mtoon_sides_of(self->source, triangle);
                int half = (int)lroundf(tb_mtoon_half_arc(point.edge));
                areas[tb_clamp_int(half, 0, TB_HALF_ARCS - 1)] +=
                    seen_area(self->source, &sides) / tb_max(fabsf(sides.uv_area), sample_area);
            }
        }
    }
    return tb_mtoon_fit_edges(areas, self->source->viewer, self->source->old);
}

static tb_vec3 into_frame(tb_affine frame, tb_vec3 normal) {
    const float flattest = 1e-4F;
    if (!(fabsf(tb_affine_determinant(&frame)) > flattest)) {
        return (tb_vec3){0, 0, 1};
    }
    tb_affine inverse = tb_affine_inverse(frame);
    return tb_normalize(tb_transform_vector(&inverse, normal));
}

static tb_vec3 normal_to_store(const baker *self, const tb_mtoon_point *point) {
    const tb_mtoon_source *source = self->source;
    float degrees =
        tb_mtoon_turn(&self->face->edges, tb_mtoon_arc_of(source, point->normal, point->edge));
    if (degrees == 0) {
        return point->normal;
    }
    tb_affine turn = tb_affine_rotation(tb_cross(source->forward, source->right), degrees);
    return tb_transform_vector(&turn, point->normal);
}

static tb_status draw_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const baker *self = context;
    tb_mtoon_face *face = self->face;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        for (int x = 0; x < self->raster.width; x++) {
            uint32_t triangle = 0;
            tb_mtoon_point point;
            if (find_point(self, x, y, &triangle, &point)) {
                tb_vec3 local =
                    into_frame(point.frames[self->source->viewer], normal_to_store(self, &point));
                const float values[] = {(local.x + 1) / 2, (local.y + 1) / 2, (local.z + 1) / 2,
                                        tb_mtoon_encode_edge(&face->edges, point.edge)};
                tb_samples_store(tb_image_at(&face->normals, x, y), TB_U8, values, 3);
                tb_samples_store(tb_image_at(&face->edge_texture, x, y), TB_U8, values + 3, 1);
            }
        }
    }
    return TB_OK;
}

static tb_vec3 read_normal(const tb_mtoon_face *face, const tb_mtoon_point *point,
                           tb_mtoon_viewer reader) {
    tb_vec4 texel = tb_image_sample(&face->normals, point->uv.x, point->uv.y);
    tb_vec3 local = {2 * texel.x - 1, 2 * texel.y - 1, 2 * texel.z - 1};
    local.z = reader == TB_UNIVRM ? fabsf(local.z) : local.z;
    return tb_normalize(tb_transform_vector(&point->frames[reader], local));
}

/* The share of all level lights under which the reader shows the point as it should be. */
static float agreement_at(const baker *self, const tb_mtoon_point *point, tb_mtoon_viewer reader) {
    const float turn = 360;
    const tb_mtoon_face *face = self->face;
    float stored = tb_image_sample(&face->edge_texture, point->uv.x, point->uv.y).x;
    tb_lit_arc wanted = tb_mtoon_arc_of(self->source, point->normal, point->edge);
    tb_lit_arc shown = tb_mtoon_arc_of(self->source, read_normal(face, point, reader),
                                       tb_mtoon_decode_edge(&face->edges, reader, stored));
    float turned = fabsf(remainderf(shown.middle - wanted.middle, turn));
    return 1 - 2 * tb_max(turned, fabsf(shown.half - wanted.half)) / turn;
}

static bool is_displaced(const baker *self, uint32_t triangle) {
    const tb_uv_raster *raster = &self->raster;
    const tb_vec2 *uvs = raster->uvs + 3 * (size_t)triangle;
    int x = (int)(tb_saturate((uvs[0].x + uvs[1].x + uvs[2].x) / 3) * (float)raster->width);
    int y = (int)(tb_saturate((uvs[0].y + uvs[1].y + uvs[2].y) / 3) * (float)raster->height);
    size_t texel = (size_t)tb_min_int(y, raster->height - 1) * raster->width +
                   tb_min_int(x, raster->width - 1);
    return self->ranks[triangle].facing < 0 && raster->counts[texel] > 1 &&
           self->ranks[raster->triangles[texel]].facing > CLEARLY_FRONT;
}

static tb_status read_back(baker *self, tb_log *log) {
    static const tb_vec3 places[] = {{0.6F, 0.2F, 0.2F}, {0.2F, 0.6F, 0.2F}, {0.2F, 0.2F, 0.6F}};
    const tb_mtoon_source *source = self->source;
    double whole = DBL_MIN;
    double foreign = 0;
    double agreed[TB_UNIVRM + 1] = {0};
    for (uint32_t triangle = 0; triangle < source->triangle_count; triangle++) {
        if (is_displaced(self, triangle)) {
            self->face->displaced[self->ranks[triangle].index] = true;
            continue;
        }
        tb_mtoon_sides sides = tb_mtoon_sides_of(source, triangle);
        float area = seen_area(source, &sides);
        for (size_t i = 0; i < TB_COUNT(places); i++) {
            tb_mtoon_point point = tb_mtoon_point_at(source, self->tangents, triangle, places[i]);
            tb_vec3 shown = read_normal(self->face, &point, source->viewer);
            whole += area;
            foreign += tb_dot(shown, normal_to_store(self, &point)) > FOREIGN_COSINE ? 0 : area;
            agreed[TB_THREE_VRM] += area * agreement_at(self, &point, TB_THREE_VRM);
            agreed[TB_UNIVRM] += area * agreement_at(self, &point, TB_UNIVRM);
        }
    }
    for (size_t i = 0; i < TB_COUNT(agreed); i++) {
        self->face->agreement[i] = (float)(agreed[i] / whole);
    }
    if (foreign > MOST_FOREIGN * whole) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the first UV set, the only one that VRM programs read, overlaps or has no "
                       "area on %.0f%% of the face; unwrap the face there, whole or mirrored",
                       100 * foreign / whole);
    }
    return TB_OK;
}

static int compare_ranks(const void *first, const void *second) {
    const ranked_triangle *a = first;
    const ranked_triangle *b = second;
    if (a->facing != b->facing) {
        return a->facing > b->facing ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

/* Where UVs overlap the first triangle wins, so those that face the front most are put first. */
static tb_status put_front_first(baker *self, tb_mtoon_source *source, tb_log *log) {
    tb_arena *arena = &self->scratch;
    ranked_triangle *ranks = TB_NEW(arena, ranked_triangle, source->triangle_count);
    uint32_t *indices = TB_NEW(arena, uint32_t, 3 * (size_t)source->triangle_count);
    if (!ranks || !indices) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        tb_mtoon_sides sides = tb_mtoon_sides_of(source, i);
        float facing =
            tb_dot(tb_normalize(tb_cross(sides.space[0], sides.space[1])), source->forward);
        ranks[i] = (ranked_triangle){isnan(facing) ? -1 : facing, i};
    }
    qsort(ranks, source->triangle_count, sizeof *ranks, compare_ranks);
    for (size_t i = 0; i < 3 * (size_t)source->triangle_count; i++) {
        indices[i] = source->indices[3 * (size_t)ranks[i / 3].index + i % 3];
    }
    source->indices = indices;
    self->ranks = ranks;
    return TB_OK;
}

static tb_status bake(baker *self, tb_log *log) {
    tb_mtoon_face *face = self->face;
    self->tangents = TB_NEW(&self->scratch, tb_mtoon_tangent, self->source->vertex_count);
    TB_TRY(self->tangents ? rasterize(self, log) : tb_out_of_memory(log));
    tb_mtoon_sum_tangents(self->source, self->tangents);
    face->edges = choose_edges(self);
    int size = self->raster.width;
    TB_TRY(tb_image_create(&face->normals, size, size, 3, TB_U8, log));
    TB_TRY(tb_image_create(&face->edge_texture, size, size, 1, TB_U8, log));
    const uint32_t rows_per_task = 8;
    TB_TRY(tb_parallel_with_progress((uint32_t)size, rows_per_task, draw_rows, self, log));
    TB_TRY(tb_pad_islands(&face->normals, self->raster.counts, log));
    TB_TRY(tb_pad_islands(&face->edge_texture, self->raster.counts, log));
    tb_tag_set(&face->normals.tag, "kind", MTOON_FACE_KIND);
    return read_back(self, log);
}

tb_status tb_mtoon_face_bake(const tb_mtoon_source *source, tb_mtoon_face *face, tb_log *log) {
    /* The normals of an earlier export are replaced, and are no detail to keep. */
    tb_mtoon_source own = *source;
    own.bump = own.bump && tb_tag_is(&own.bump->tag, "kind", MTOON_FACE_KIND) ? NULL : own.bump;
    baker self = {&own, face};
    tb_status status = put_front_first(&self, &own, log);
    status = status == TB_OK ? bake(&self, log) : status;
    tb_uv_raster_free(&self.raster);
    tb_arena_free(&self.scratch);
    return status;
}
