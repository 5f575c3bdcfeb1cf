#include "jobs/preview/spots.h"

#include "base/session.h"
#include "jobs/preview/viewpoints.h"
#include "render/stage.h"

#define MOST_TRIES 256 /* triangles of one part, in the search for one that shows */

typedef struct search {
    const preview *shown;
    obstacles around;
    bool exact;
    float best; /* the least distance so far, or infinity */
    tb_vec3 point;
} search;

static tb_vec3 middle_of(const stage_part *part, size_t triangle) {
    const uint32_t *corners = part->indices + 3 * triangle;
    tb_vec3 sum = tb_add(part->positions[corners[0]], part->positions[corners[1]]);
    return tb_scale(tb_add(sum, part->positions[corners[2]]), 1.0F / 3);
}

static void offer(search *self, float distance, tb_vec3 point) {
    if (distance < self->best) {
        self->best = distance;
        self->point = point;
    }
}

/* The triangle whose middle takes its texel from nearest to `place`. */
static void seek_texel(search *self, const stage_part *part, const tb_texture *how, tb_vec2 place) {
    for (size_t i = 0; i < part->triangle_count; i++) {
        tb_vec2 uv = {0};
        for (int k = 0; k < 3; k++) {
            tb_vec2 own = part->surface[part->indices[3 * i + k]].uv[how->uv_set];
            uv = (tb_vec2){uv.x + own.x / 3, uv.y + own.y / 3};
        }
        tb_vec2 tap = tb_texture_place(how, uv);
        offer(self, hypotf(remainderf(tap.x - place.x, 1), remainderf(tap.y - place.y, 1)),
              middle_of(part, i));
    }
}

/* Near the part's own middle, and where it can be, seen from the front. Large parts come first. */
static void seek_part(search *self, const stage_part *part) {
    const float hidden_cost = 1000;
    size_t stride = part->triangle_count / MOST_TRIES + 1;
    tb_vec3 sum = {0};
    float count = 0;
    for (size_t i = 0; i < part->triangle_count; i += stride) {
        sum = tb_add(sum, middle_of(part, i));
        count++;
    }
    for (size_t i = 0; i < part->triangle_count; i += stride) {
        tb_vec3 point = middle_of(part, i);
        float away = tb_length(tb_add_scaled(point, sum, -1 / count)) / self->around.radius;
        float cost = (1 + away) / sqrtf((float)part->triangle_count);
        offer(self, obstacles_hide_from_front(&self->around, point) ? hidden_cost + cost : cost,
              point);
    }
}

static bool lies_on_uvs(int map) {
    return map == TB_BASE_MAP || map == TB_LIGHTMAP || map == TB_FACE_MAP || map == TB_LINES_MAP ||
           map == TB_CURVATURE_MAP || map == TB_HULL_MAP;
}

static void seek_in_map(search *self, const stage_part *part, int map, json_t *place) {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    const tb_image *image = &part->maps[map]->sampled.image;
    self->exact = lies_on_uvs(map) && json_unpack(place, "{si si si si}", "x", &x, "y", &y, "width",
                                                  &width, "height", &height) == 0;
    tb_vec2 middle = {((float)x + (float)width / 2) / (float)image->width,
                      ((float)y + (float)height / 2) / (float)image->height};
    if (self->exact) {
        seek_texel(self, part, &part->style.maps[map], middle);
    } else {
        seek_part(self, part);
    }
}

static void seek_in_file(search *self, const char *file, json_t *place) {
    const preview *shown = self->shown;
    tb_file_info wanted = job_stat(shown->work, file);
    for (size_t i = 0; i < shown->stage->part_count; i++) {
        const stage_part *part = &shown->stage->parts[i];
        for (int map = 0; map < TB_MAP_COUNT && part->triangle_count > 0; map++) {
            const char *name =
                part->maps[map] ? preview_picture_name(shown, part->maps[map]->picture) : NULL;
            tb_file_info own = name ? job_stat(shown->work, name) : (tb_file_info){0};
            if (name && tb_file_same(&wanted, &own)) {
                seek_in_map(self, part, map, place);
            }
        }
    }
}

static json_t *spot_of(search self, json_t *finding) {
    const char *file = json_string_value(json_object_get(finding, "file"));
    json_t *place = json_object_get(finding, "place");
    double at[3];
    self.exact = json_unpack(place, "{s[FFF]}", "point", at, at + 1, at + 2) == 0;
    if (self.exact) {
        tb_vec3 point = {(float)at[0], (float)at[1], (float)at[2]};
        offer(&self, 0, tb_scale(point, self.shown->subject.scale));
    } else if (file) {
        seek_in_file(&self, file, place);
    }
    if (self.best == INFINITY) {
        return NULL;
    }
    /* An outline's fault shows on a contour, and a texture's from straight ahead. */
    bool faces_front =
        !json_object_get(place, "point") && !obstacles_hide_from_front(&self.around, self.point);
    const viewpoint *view = faces_front ? NULL : obstacles_best_view(&self.around, self.point);
    return json_pack("{so s[ff] sb}", "point", job_json_vector(self.point), "view",
                     view ? view->yaw : 0.0, view ? view->pitch : 0.0, "exact", self.exact);
}

tb_status preview_answer_spots(preview *self) {
    job *work = self->work;
    json_t *findings = self->settings.asked.seek;
    search start = {self, .best = INFINITY};
    TB_TRY(obstacles_create(&self->subject.model.scene, &self->parts, &work->arena, &start.around,
                            &work->log));
    json_t *spots = json_array();
    for (size_t i = 0; i < json_count(findings) && tb_carry_on(NULL) == TB_OK; i++) {
        json_t *spot = spot_of(start, json_item(findings, i));
        json_array_append_new(spots, spot ? spot : json_null());
    }
    job_set(work, "spots", spots);
    return tb_carry_on(&work->log);
}
