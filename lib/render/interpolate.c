/* Perspective-correct attributes and their derivatives, from the unclipped triangle. */
#include "render/batch.h"

#define WIDTH 8 /* floats in a vertex's record */

typedef float record __attribute__((vector_size(4 * WIDTH), aligned(4), may_alias));

_Static_assert(sizeof(surface_vertex) == sizeof(record) && sizeof(paint_vertex) == sizeof(record),
               "a vertex is interpolated as one vector");

/* A partly covered pixel is shaded at the middle of its samples, which lies inside the triangle. */
TB_INLINE void place_fragments(batch *restrict b, const bins *tiles, int tile) {
    int tile_x = tile % tiles->columns * TILE;
    int tile_y = tile / tiles->columns * TILE;
    float left = (float)tile_x - (float)tiles->port.width / 2;
    float top = (float)tile_y - (float)tiles->port.height / 2;
    EACH_LANE(i, b->count) {
        int sum_x = 0;
        int sum_y = 0;
        int covered = 0;
        for (int k = 0; k < SAMPLES; k++) {
            int bit = b->mask[i] >> k & 1;
            sum_x += bit * sample_x[k];
            sum_y += bit * sample_y[k];
            covered += bit;
        }
        int row = b->pixel[i] / TILE;
        b->x[i] =
            left + (float)(b->pixel[i] % TILE) + (float)sum_x / (float)(covered * SAMPLE_GRID);
        b->y[i] = top + (float)row + (float)sum_y / (float)(covered * SAMPLE_GRID);
    }
}

/* After Olano and Greer: with the fragment at the origin, a corner's share is in proportion to the
 * cross product of the other two, whatever their w. */
TB_INLINE void find_shares(batch *restrict b, const draw *source) {
    corner_shares *out = &b->shares;
    clip_point points[3][LANES];
    EACH_LANE(i, b->count) {
        const uint32_t *corners = source->indices + (size_t)3 * b->pieces[i]->triangle;
        for (int k = 0; k < 3; k++) {
            out->corners[k][i] = corners[k];
            points[k][i] = source->points[corners[k]];
        }
    }
    EACH_LANE(i, b->count) {
        tb_vec3 w = {points[0][i].w, points[1][i].w, points[2][i].w};
        tb_vec3 x =
            tb_add_scaled((tb_vec3){points[0][i].x, points[1][i].x, points[2][i].x}, w, -b->x[i]);
        tb_vec3 y =
            tb_add_scaled((tb_vec3){points[0][i].y, points[1][i].y, points[2][i].y}, w, -b->y[i]);
        tb_vec3 raw = tb_cross(x, y);
        tb_vec3 raw_dx = tb_cross(y, w);
        tb_vec3 raw_dy = tb_cross(w, x);
        float sum = raw.x + raw.y + raw.z;
        float scale = copysignf(1 / tb_max(fabsf(sum), 1e-30F), sum);
        float second = tb_saturate(raw.y * scale);
        float third = tb_clamp(raw.z * scale, 0, 1 - second);
        float sum_dx = raw_dx.x + raw_dx.y + raw_dx.z;
        float sum_dy = raw_dy.x + raw_dy.y + raw_dy.z;
        out->value[0][i] = second;
        out->value[1][i] = third;
        out->dx[0][i] = (raw_dx.y - second * sum_dx) * scale;
        out->dx[1][i] = (raw_dx.z - third * sum_dx) * scale;
        out->dy[0][i] = (raw_dy.y - second * sum_dy) * scale;
        out->dy[1][i] = (raw_dy.z - third * sum_dy) * scale;
        out->side[i] = copysignf(1, -sum);
        float first = points[0][i].depth;
        b->depth[i] =
            first + second * (points[1][i].depth - first) + third * (points[2][i].depth - first);
    }
}

/* `dx` and `dy` may be NULL. */
TB_INLINE void blend_records(const void *vertices, const corner_shares *from, int count,
                             void *restrict value, void *restrict dx, void *restrict dy) {
    const record *records = vertices;
    EACH_LANE(i, count) {
        record first = records[from->corners[0][i]];
        record second = records[from->corners[1][i]] - first;
        record third = records[from->corners[2][i]] - first;
        ((record *)value)[i] = first + second * from->value[0][i] + third * from->value[1][i];
        if (dx) {
            ((record *)dx)[i] = second * from->dx[0][i] + third * from->dx[1][i];
            ((record *)dy)[i] = second * from->dy[0][i] + third * from->dy[1][i];
        }
    }
}

TB_INLINE tb_vec3 normal_of(const surface_vertex *vertex) {
    return (tb_vec3){vertex->normal.x, vertex->normal.y, vertex->normal.z};
}

TB_INLINE void spread_surface(batch *restrict b) {
    const corner_shares *from = &b->shares;
    surface_vertex value[LANES];
    surface_vertex dx[LANES];
    surface_vertex dy[LANES];
    blend_records(b->part->surface, from, b->count, value, dx, dy);
    EACH_LANE(i, b->count) {
        tb_vec3 raw = normal_of(&value[i]);
        float scale = from->side[i] / sqrtf(tb_max(tb_dot(raw, raw), 1e-12F));
        tb_vec3 normal = tb_scale(raw, scale);
        tb_vec3 along_x = tb_scale(normal_of(&dx[i]), scale);
        tb_vec3 along_y = tb_scale(normal_of(&dy[i]), scale);
        tb_lane_put(&b->normal, i, normal);
        tb_lane_put(&b->normal_dx, i, tb_add_scaled(along_x, normal, -tb_dot(along_x, normal)));
        tb_lane_put(&b->normal_dy, i, tb_add_scaled(along_y, normal, -tb_dot(along_y, normal)));
        b->curvature[i] = value[i].curvature;
        for (int set = 0; set < 2; set++) {
            b->uv[set].u[i] = value[i].uv[set].x;
            b->uv[set].v[i] = value[i].uv[set].y;
            b->uv[set].du_dx[i] = dx[i].uv[set].x;
            b->uv[set].dv_dx[i] = dx[i].uv[set].y;
            b->uv[set].du_dy[i] = dy[i].uv[set].x;
            b->uv[set].dv_dy[i] = dy[i].uv[set].y;
        }
    }
}

TB_INLINE void spread_paint(batch *restrict b) {
    paint_vertex value[LANES];
    blend_records(b->part->paint, &b->shares, b->count, value, NULL, NULL);
    EACH_LANE(i, b->count) {
        tb_lane_put(&b->paint.rgb, i,
                    (tb_vec3){value[i].color.x, value[i].color.y, value[i].color.z});
        b->paint.a[i] = value[i].color.w;
        tb_lane_put(&b->tangent.rgb, i,
                    (tb_vec3){value[i].tangent.x, value[i].tangent.y, value[i].tangent.z});
        b->tangent.a[i] = value[i].tangent.w;
    }
}

TB_KERNEL static void interpolate(batch *restrict b, const view *seen, int tile) {
    place_fragments(b, &seen->tiles, tile);
    find_shares(b, &seen->draws[b->pieces[0]->draw]);
    spread_surface(b);
    if (b->part->paint) {
        spread_paint(b);
        return;
    }
    fill_lanes(&b->paint.rgb, b->count, grey(1));
    EACH_LANE(i, b->count) {
        b->paint.a[i] = 1;
    }
}

void tb_batch_interpolate(batch *b, const view *seen, int tile) {
    for (; b->count % LANE_GROUP != 0; b->count++) {
        b->pieces[b->count] = b->pieces[0];
        b->pixel[b->count] = b->pixel[0];
        b->mask[b->count] = b->mask[0];
    }
    b->part = seen->purposes[b->pieces[0]->draw].part;
    b->smoothing = seen->lens.port.aliased ? 0 : 1;
    interpolate(b, seen, tile);
}

void tb_batch_show_stored(batch *b, tb_pass pass) {
    const corner_shares *shares = &b->shares;
    EACH_LANE(i, b->count) {
        tb_vec3 at[3];
        for (int k = 0; k < 3; k++) {
            const hull_vertex *vertex = &b->part->hull[shares->corners[k][i]];
            const uint8_t *codes = vertex->stored_color;
            tb_vec3 color = tb_scale((tb_vec3){codes[0], codes[1], codes[2]}, 1.0F / 255);
            at[k] = pass == TB_PASS_VERTEX_COLOR ? color : vertex->direction;
        }
        tb_vec3 value = tb_add_scaled(tb_mix3(at[0], at[1], shares->value[0][i]),
                                      tb_sub(at[2], at[0]), shares->value[1][i]);
        tb_lane_put(&b->paint.rgb, i, value);
        tb_lane_put(&b->normal, i, unit(value));
    }
}
