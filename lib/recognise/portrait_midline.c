/* Finds the nose and the mouth, along a portrait's midline. */
#include "recognise/portrait.h"

#include <stdlib.h>

/* As shares of the eyes' height above the chin, and of the nose's. */
#define USUAL_NOSE 0.68F
#define USUAL_MOUTH 0.55F

#define USUAL_BRIDGE 0.16F /* widths from the nose up to the eyes */

/* A nose is measured against the skin this many widths around it. A ball of the face's width stands
 * out by 0.006 there. */
#define NOSE_REACH 0.08F
#define LEAST_NOSE 0.016F

static float eye_height(const portrait *self) {
    return (self->places[TB_LEFT_EYE].y + self->places[TB_RIGHT_EYE].y) / 2;
}

static float pixel_size(const portrait *self) {
    return self->front.step / self->width;
}

/* How far the midline stands out of the skin around it, or 0 at the face's edge. A ridge that does
 * not also stand out along its length is a low-poly face's crease, and counts for little. */
static float prominence(const portrait *self, float y) {
    float own = face_depth(self, 0, y);
    float across = own - (face_depth(self, -NOSE_REACH, y) + face_depth(self, NOSE_REACH, y)) / 2;
    float along =
        own - (face_depth(self, 0, y - NOSE_REACH) + face_depth(self, 0, y + NOSE_REACH)) / 2;
    float both = tb_min((across + along) / 2, 2 * tb_min(across, along));
    return isfinite(across + along) ? both : 0;
}

/* The lips stand out too, but less far forward. Eyes that nothing shows follow the nose. */
void tb_portrait_find_nose(portrait *self) {
    const float forward_weight = 0.5F;
    const float lowest_share = 0.42F; /* of the eyes' height */
    const float highest_alone = 0.7F; /* in widths, where no eyes show */

    if (self->clues[TB_NOSE] == CLUE_USER) {
        return;
    }
    float eyes = eye_height(self);
    bool eyes_known = self->clues[TB_RIGHT_EYE] != CLUE_PROPORTION;
    float lowest = lowest_share * eyes;
    float highest = eyes_known ? eyes - self->eye_size.y / 4 : highest_alone;
    float best = -INFINITY;
    self->places[TB_NOSE] = (tb_vec2){0, USUAL_NOSE * eyes};
    self->clues[TB_NOSE] = CLUE_PROPORTION;
    for (int row = 0; row < self->front.height; row++) {
        float y = row_y(&self->front, row) / self->width;
        float height = y > lowest && y < highest ? prominence(self, y) : 0;
        bool is_peak = height > LEAST_NOSE && prominence(self, y + NOSE_REACH / 3) < height &&
                       prominence(self, y - NOSE_REACH / 3) < height;
        float score = height + forward_weight * face_depth(self, 0, y);
        if (is_peak && score > best) {
            best = score;
            self->places[TB_NOSE].y = y;
            self->clues[TB_NOSE] = CLUE_PROFILE;
        }
    }
    for (int eye = TB_LEFT_EYE; eye <= TB_RIGHT_EYE; eye++) {
        if (self->clues[eye] == CLUE_PROPORTION && self->clues[TB_NOSE] == CLUE_PROFILE) {
            self->places[eye].y = self->places[TB_NOSE].y + USUAL_BRIDGE;
        }
    }
}

bool tb_portrait_has_nose(const portrait *self) {
    static const tb_vec2 steps[] = {{0, 0.1F}, {0, 0.18F}, {0.09F, 0}, {0, -0.08F}};
    const float least_hollow = 0.006F;
    float y = self->places[TB_NOSE].y;
    bool is_hollow = false;
    for (size_t i = 0; i < TB_COUNT(steps); i++) {
        float chord =
            (face_depth(self, 0, y) + face_depth(self, 2 * steps[i].x, y + 2 * steps[i].y)) / 2;
        is_hollow =
            is_hollow || chord - face_depth(self, steps[i].x, y + steps[i].y) > least_hollow;
    }
    return self->clues[TB_NOSE] == CLUE_PROFILE && is_hollow;
}

/* 1 at the mouth's usual height, and 0 where it cannot be. */
static float mouth_likelihood(const portrait *self, float y) {
    const float spread = 0.36F;
    float off = (y / self->places[TB_NOSE].y - USUAL_MOUTH) / spread;
    return tb_max(1 - off * off, 0);
}

/* An open mouth has a slit at each lip, and lies between them. */
static bool find_lips(const portrait *self, const float *slits, size_t count, float *mouth) {
    const float lip_thickness = 0.015F;
    float best = 0;
    for (size_t i = 0; i < count; i++) {
        float likelihood = mouth_likelihood(self, slits[i]);
        *mouth = likelihood > best ? slits[i] : *mouth;
        best = tb_max(likelihood, best);
    }
    int width = self->front.width;
    for (int direction = -1; best > 0 && direction <= 1; direction += 2) {
        int pixel = face_pixel(self, 0, *mouth + (float)direction * lip_thickness);
        int rows = 0;
        while (pixel >= 0 && pixel < pixel_count(self) && self->filled[pixel] > -INFINITY &&
               self->front.triangles[pixel] == NO_INDEX) {
            pixel += direction * width;
            rows++;
        }
        if (rows > 0) {
            *mouth += (float)direction * (lip_thickness + (float)rows * pixel_size(self)) / 2;
            break;
        }
    }
    return best > 0;
}

/* The mean mark across the middle of a row. */
static float row_mark(const portrait *self, int row) {
    const float half_width = 0.07F;
    int reach = (int)(half_width / pixel_size(self));
    float sum = 0;
    for (int column = -reach; column <= reach; column++) {
        sum += tb_portrait_mark(self, row * self->front.width + self->front.width / 2 + column);
    }
    return sum / (float)(2 * reach + 1);
}

/* The middle of the band of rows round the most marked one. */
static bool find_painted_mouth(const portrait *self, float *mouth, clue *kind) {
    const float least_mark = 0.04F;
    const sight *view = &self->front;
    int peak = -1;
    float best = least_mark;
    for (int row = 0; row < view->height; row++) {
        float likelihood = mouth_likelihood(self, row_y(view, row) / self->width);
        float score = likelihood > 0 ? likelihood * row_mark(self, row) : 0;
        peak = score > best ? row : peak;
        best = tb_max(score, best);
    }
    if (peak < 0) {
        return false;
    }
    float edge = row_mark(self, peak) / 2;
    int ends[2] = {peak, peak};
    for (int end = 0; end < 2; end++) {
        int next = peak + 2 * end - 1;
        while (next >= 0 && next < view->height && row_mark(self, next) > edge &&
               mouth_likelihood(self, row_y(view, next) / self->width) > 0) {
            ends[end] = next;
            next += 2 * end - 1;
        }
    }
    *mouth = (row_y(view, ends[0]) + row_y(view, ends[1])) / 2 / self->width;
    bool on_piece = self->near.triangles[peak * view->width + view->width / 2] != NO_INDEX;
    *kind = on_piece ? CLUE_PIECE : CLUE_PAINT;
    return true;
}

static void place_mouth(portrait *self, const float *slits, size_t slit_count) {
    if (self->clues[TB_MOUTH] == CLUE_USER) {
        return;
    }
    float mouth = 0;
    clue kind = CLUE_LIPS;
    if (!find_lips(self, slits, slit_count, &mouth) && !find_painted_mouth(self, &mouth, &kind)) {
        mouth = USUAL_MOUTH * self->places[TB_NOSE].y;
        kind = CLUE_PROPORTION;
    }
    self->places[TB_MOUTH] = (tb_vec2){0, mouth};
    self->clues[TB_MOUTH] = kind;
}

/* Where the plane just beside the midline crosses an edge of a triangle. */
typedef struct crossing {
    float y;
    float z;
    bool on_skin;
} crossing;

static int compare_crossings(const void *first, const void *second) {
    const crossing *a = first;
    const crossing *b = second;
    if (a->y != b->y) {
        return a->y < b->y ? -1 : 1;
    }
    return a->z != b->z ? (a->z < b->z ? -1 : 1) : (int)a->on_skin - (int)b->on_skin;
}

static size_t list_crossings(const portrait *face, triangle_list head, const bool *in_front,
                             crossing *crossings) {
    const float plane = 0.0123F; /* where no modeller puts a vertex */
    size_t count = 0;
    for (uint32_t i = 0; i < head.count; i++) {
        uint32_t triangle = head.items[i];

        for (int k = 0; k < 3; k++) {
            tb_vec3 a = face_point(face, triangle_point(face->whole, triangle, k));
            tb_vec3 b = face_point(face, triangle_point(face->whole, triangle, (k + 1) % 3));
            if ((a.x < plane) != (b.x < plane)) {
                tb_vec3 at = tb_mix3(a, b, (plane - a.x) / (b.x - a.x));
                crossings[count++] = (crossing){at.y, at.z, in_front[i]};
            }
        }
    }
    return count;
}

/* Along smooth skin, each crossing is shared by two triangles of it and by nothing else. */
tb_status tb_portrait_find_mouth(portrait *face, triangle_list head, const bool *in_front) {
    const float same_within = 2e-4F;
    const size_t most_together = 8;
    tb_arena *scratch = &face->whole->scratch;
    crossing *crossings = TB_NEW_UNSET(scratch, crossing, 2 * (size_t)head.count);
    float *slits = TB_NEW_UNSET(scratch, float, 2 * (size_t)head.count);
    if (!crossings || !slits) {
        return tb_out_of_memory(face->whole->log);
    }
    size_t count = list_crossings(face, head, in_front, crossings);
    qsort(crossings, count, sizeof *crossings, compare_crossings);
    size_t slit_count = 0;
    for (size_t i = 0; i < count; i++) {
        int on_skin = 0;
        int off_skin = 0;
        for (size_t k = i < most_together ? 0 : i - most_together;
             k < count && k < i + most_together; k++) {
            if (fabsf(crossings[k].y - crossings[i].y) + fabsf(crossings[k].z - crossings[i].z) <
                same_within) {
                on_skin += crossings[k].on_skin;
                off_skin += !crossings[k].on_skin;
            }
        }
        if (crossings[i].on_skin && (on_skin != 2 || off_skin > 0)) {
            slits[slit_count++] = crossings[i].y;
        }
    }
    place_mouth(face, slits, slit_count);
    return TB_OK;
}
