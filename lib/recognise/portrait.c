/* A portrait's outline and its pictures. */
#include "recognise/portrait.h"

#define PROFILE_ROWS 512
#define MEASURING_SIDE 128

/* The chin is where a line of this run for each unit of depth touches the profile from below. */
#define CHIN_TANGENT 0.35F

/* Under a chin the profile stays behind that line for at least this share of the head's height. */
#define LEAST_OVERHANG 0.025F

/* The face is at its widest below this many widths above the chin, and a slender one higher. */
#define CHEEK_HEIGHT 0.65F
#define LONGEST_CHEEK 0.8F

/* Lashes and decals lie within this many widths of the skin, and a fringe mostly further out. */
#define HUGGING 0.045F
#define DEEPEST_EYE 0.3F

static float reach_of(const sight *profile, int row) {
    return CHIN_TANGENT * depth_of(profile, profile->width / 2, row) - row_y(profile, row);
}

/* How many rows from this one the profile stays behind its tangent, up to `limit`. */
static int rows_behind(const sight *profile, int row, int direction, int limit) {
    float reach = reach_of(profile, row);
    int count = 0;
    while (count < limit && reach_of(profile, row + direction * (count + 1)) < reach) {
        count++;
    }
    return count;
}

/* A round chin goes on a little below its tangent, and then the profile ends or leaps back. */
static int lowest_row(const sight *profile, int row, int limit) {
    const float leap = 12; /* pixels of depth */
    int middle = profile->width / 2;
    for (int below = row; below > row - limit; below--) {
        float drop = depth_of(profile, middle, below) - depth_of(profile, middle, below - 1);
        if (drop > leap * profile->step) {
            return below;
        }
    }
    return row;
}

int tb_find_chins(const figure *whole, triangle_list skin, tb_affine frame, tb_box bounds,
                  tb_arena *arena, tb_vec3 chins[MOST_CHINS]) {
    const int least_rows = 16;
    const float clear_overhang = 0.15F;
    sight profile;
    bounds.low.x = bounds.high.x = 0;
    if (!tb_sight_create(&profile, frame, bounds, PROFILE_ROWS, arena)) {
        return -1;
    }
    tb_sight_draw(&profile, whole, skin, FRONT_SIDES);
    float overhangs[MOST_CHINS] = {0};
    int count = 0;
    for (int row = profile.height - least_rows; row >= 0; row--) {
        float above = (float)(profile.height - row);
        int least = (int)(LEAST_OVERHANG * above) + 1;
        if (reach_of(&profile, row) == -INFINITY || rows_behind(&profile, row, 1, least) < least) {
            continue;
        }
        int behind = rows_behind(&profile, row, -1, (int)(clear_overhang * above) + 1);
        /* Hems and belts overhang too, so what is nearer the top counts for more. */
        float overhang = tb_min((float)behind / above, clear_overhang) / sqrtf(above);
        int weakest = 0;
        for (int i = 1; i < MOST_CHINS; i++) {
            weakest = overhangs[i] < overhangs[weakest] ? i : weakest;
        }
        if (behind >= least && overhang > overhangs[weakest]) {
            overhangs[weakest] = overhang;
            int lowest = lowest_row(&profile, row, 2 * least);
            chins[weakest] =
                (tb_vec3){0, row_y(&profile, lowest) - profile.step / 2,
                          depth_of(&profile, profile.width / 2, (row + lowest + 1) / 2)};
            count = tb_min_int(count + 1, MOST_CHINS);
        }
    }
    return count;
}

/* How many pixels the cheek spans from the midline. It ends where it turns away, so that ears and
 * hair are left out; a dip that comes back is an eye or a mouth. */
static int cheek_span(const sight *view, int row, int direction) {
    const float steepest = 3.5F;    /* depth for each unit across */
    const float deepest = 1.25F;    /* behind the midline, for each unit from it */
    const float turned_away = 1.2F; /* a slope */
    const float flare = 0.6F;       /* the share of that to which it falls again */
    int middle = view->width / 2;
    float front = -INFINITY;
    int span = 0;
    float last = -INFINITY;
    float steepest_yet = 0;
    for (int out = 0; out <= middle; out++) {
        float depth = depth_of(view, middle + direction * out, row);
        float across = (float)out * view->step;
        bool is_inner = across < row_y(view, row) / 2;
        front = front == -INFINITY || is_inner ? depth : front;
        float allowed = view->step * tb_max(steepest, deepest * (float)(out - span));
        bool continues = fabsf(last - depth) < allowed && front - depth < deepest * across;
        float slope = (last - depth) / (view->step * (float)(out - span));
        if (!is_inner && continues && front - depth > across / 2) {
            if (steepest_yet > turned_away && slope < flare * steepest_yet) {
                break; /* it flares out again, into an ear */
            }
            steepest_yet = tb_max(slope, steepest_yet);
        }
        if (depth > -INFINITY && (is_inner || continues)) {
            span = out;
            last = depth;
        } else if (!is_inner && out > 4 * span + 2) {
            break;
        }
    }
    return span;
}

/* A bare cheek goes on for a few pixels after it has turned away, and then ends. */
static int with_rim(const sight *view, int row, int direction) {
    int span = cheek_span(view, row, direction);
    for (int out = span; out <= span + span / 10; out++) {
        if (depth_of(view, view->width / 2 + direction * (out + 1), row) == -INFINITY) {
            return out;
        }
    }
    return span;
}

static float row_width(const sight *view, int row) {
    int span = tb_min_int(with_rim(view, row, 1), with_rim(view, row, -1));
    return span > 0 ? (float)(2 * span + 2) * view->step : 0;
}

/* The jaw widens steadily from the chin. A sudden widening above it is a brim or a fringe. */
bool tb_portrait_measure(portrait *self, float height) {
    const float sudden = 1.3F;
    const float pause = 0.1F; /* in widths */
    float widened_at = 0;
    const float tip_share = 0.1F; /* of the height: a chin may be as sharp as it likes there */
    sight view;
    tb_box bounds = {{-height, 0, 0}, {height, height, 0}};
    if (!tb_sight_create(&view, self->frame, bounds, MEASURING_SIDE, self->arena)) {
        return false;
    }
    tb_sight_draw(&view, self->whole, self->skin, FRONT_SIDES);
    self->width = 0;
    for (int row = 1; row < view.height; row++) {
        float y = row_y(&view, row);
        float width = row_width(&view, row);
        bool is_above_jaw = y > tip_share * height && y > CHEEK_HEIGHT / 2 * self->width;
        bool still_widens = y - widened_at < pause * self->width && y < LONGEST_CHEEK * self->width;
        bool is_past_cheeks = y > CHEEK_HEIGHT * self->width && !still_widens;
        if (is_above_jaw && (is_past_cheeks || width > sudden * self->width)) {
            break;
        }
        widened_at = width > self->width ? y : widened_at;
        self->width = tb_max(width, self->width);
    }
    return true;
}

float tb_portrait_cheeks(const portrait *self) {
    const sight *view = &self->front;
    float eyes = self->places[TB_RIGHT_EYE].y * self->width;
    float widest = 0;
    for (int row = tb_max_int(row_at(view, eyes / 2), 0); row < row_at(view, eyes); row++) {
        widest = tb_max(row_width(view, row), widest);
    }
    bool holds_eyes = widest > 2 * self->places[TB_RIGHT_EYE].x * self->width;
    return holds_eyes && widest > 0 ? widest : self->width;
}

/* A hole has skin above and below it at a like depth, and is bridged straight across. It need not
 * be closed at the sides, since a large eye may open to the temple. */
static void bridge_holes(portrait *self) {
    const float tallest_hole = 0.55F;
    const float most_step = 0.3F; /* in depth, from its bottom to its top */
    const sight *view = &self->front;
    float tallest = tallest_hole * self->width / view->step;
    for (int column = 0; column < view->width; column++) {
        int below = -1;
        for (int row = 0; row < view->height; row++) {
            float depth = self->filled[row * view->width + column] = depth_of(view, column, row);
            if (depth == -INFINITY) {
                continue;
            }
            float start = depth_of(view, column, below);
            bool is_hole =
                (float)(row - below) < tallest && fabsf(depth - start) < most_step * self->width;
            for (int between = below + 1; is_hole && between < row; between++) {
                self->filled[between * view->width + column] =
                    tb_mix(start, depth, (float)(between - below) / (float)(row - below));
            }
            below = row;
        }
    }
}

bool tb_portrait_draw(portrait *self, int side) {
    tb_box bounds = {tb_scale((tb_vec3){-0.62F, -0.06F, 0}, self->width),
                     tb_scale((tb_vec3){0.62F, 1.2F, 0}, self->width)};
    if (!tb_sight_create(&self->front, self->frame, bounds, side, self->arena)) {
        return false;
    }
    tb_sight_draw(&self->front, self->whole, self->skin, FRONT_SIDES);
    self->filled = TB_NEW_UNSET(self->arena, float, pixel_count(self));
    if (self->filled) {
        bridge_holes(self);
    }
    return self->filled != NULL;
}

/* A piece hugs the face if all of it is near the skin's front, and none stands far out of it. */
static bool hugs(const portrait *self, const figure_piece *patch) {
    const float stray_share = 0.1F;
    uint32_t strays = 0;
    for (uint32_t i = 0; i < patch->triangles.count; i++) {
        tb_vec3 at = face_point(self, triangle_centre(self->whole, patch->triangles.items[i]));
        if (fabsf(at.x) > 0.6F || at.y < 0 || at.y > 1) {
            return false;
        }
        strays += at.z > face_depth(self, at.x, at.y) + 2 * HUGGING;
    }
    return (float)strays <= stray_share * (float)patch->triangles.count;
}

static bool may_show(const portrait *self, const figure_piece *patch) {

    tb_vec3 middle = tb_add_scaled(self->frame.origin, self->frame.y, self->width / 2);
    tb_vec3 nearest = tb_box_nearest(patch->bounds, middle);
    return !is_hidden(self->whole, patch->part) && tb_length(tb_sub(nearest, middle)) < self->width;
}

static bool draw_near(portrait *self, sight_sides sides) {
    if (!tb_sight_create_like(&self->near, &self->front, self->arena)) {
        return false;
    }
    tb_sight_draw(&self->near, self->whole, self->hugging, sides);
    for (int pixel = 0; pixel < pixel_count(self); pixel++) {
        float depth = self->near.depths[pixel];
        bool is_buried = depth < self->front.depths[pixel] ||
                         depth < self->filled[pixel] - DEEPEST_EYE * self->width;
        self->near.triangles[pixel] = is_buried ? NO_INDEX : self->near.triangles[pixel];
    }
    return true;
}

bool tb_portrait_surround(portrait *self) {
    const figure *whole = self->whole;
    bool *is_skin = TB_NEW(self->arena, bool, whole->triangle_count);
    self->hugging = (triangle_list){TB_NEW_UNSET(self->arena, uint32_t, whole->triangle_count), 0};
    if (!is_skin || !self->hugging.items ||
        !tb_sight_create_like(&self->cover, &self->front, self->arena)) {
        return false;
    }
    for (uint32_t i = 0; i < self->skin.count; i++) {
        is_skin[self->skin.items[i]] = true;
    }
    for (uint32_t i = 0; i < whole->patch_count; i++) {
        const figure_piece *patch = &whole->patches[i];
        triangle_list others = {self->hugging.items + self->hugging.count, 0};
        uint32_t count = may_show(self, patch) ? patch->triangles.count : 0;
        for (uint32_t k = 0; k < count; k++) {
            uint32_t triangle = patch->triangles.items[k];
            others.items[others.count] = triangle;
            others.count += !is_skin[whole->triangles[triangle].original];
        }
        if (others.count > 0 && hugs(self, patch)) {
            self->hugging.count += others.count;
        } else {
            tb_sight_draw(&self->cover, whole, others, FRONT_SIDES);
        }
    }
    return draw_near(self, FRONT_SIDES);
}

tb_status tb_portrait_cut_out(portrait *self) {
    TB_TRY(tb_figure_read_colors(self->whole, self->hugging));
    return draw_near(self, SOLID_FRONTS) ? TB_OK : tb_out_of_memory(self->whole->log);
}

static tb_vec4 color_seen(const portrait *self, const sight *view, int pixel) {
    uint32_t triangle = view->triangles[pixel];
    return tb_figure_color(self->whole, triangle,
                           tb_sight_weights(view, self->whole, triangle, pixel));
}

tb_status tb_portrait_read_color(portrait *self) {
    const int columns = 12;
    const float plain_share = 0.4F; /* a face with less of one colour has the wrong texture */
    int pixels[COLOR_SAMPLES];
    uint32_t triangles[COLOR_SAMPLES];
    triangle_list seen = {triangles, 0};
    for (int i = 0; i < COLOR_SAMPLES; i++) {
        int row = i / columns;
        tb_vec2 place = {0.05F * ((float)(i % columns) - 5.5F), 0.07F + 0.04F * (float)row};
        int pixel = face_pixel(self, place.x, place.y);
        if (in_lower_face(place) && pixel >= 0 && self->front.triangles[pixel] != NO_INDEX) {
            pixels[seen.count] = pixel;
            triangles[seen.count++] = self->front.triangles[pixel];
        }
    }
    TB_TRY(tb_figure_read_colors(self->whole, seen));
    tb_vec3 samples[COLOR_SAMPLES];
    int count = 0;
    for (uint32_t i = 0; i < seen.count; i++) {
        if (tb_figure_has_color(self->whole, self->whole->triangles[triangles[i]].part)) {
            samples[count++] = tb_xyz(color_seen(self, &self->front, pixels[i]));
        }
    }
    self->colored = tb_commonest_color(samples, count, &self->color) > plain_share;
    return TB_OK;
}

float tb_portrait_mark(const portrait *self, int pixel) {
    const figure *whole = self->whole;
    uint32_t piece = self->near.triangles[pixel];
    uint32_t skin = self->front.triangles[pixel];
    float mark = 0;
    if (self->colored && skin != NO_INDEX &&
        tb_figure_has_color(whole, whole->triangles[skin].part)) {
        mark = tb_color_gap(tb_xyz(color_seen(self, &self->front, pixel)), self->color);
    }
    if (piece == NO_INDEX) {
        return mark;
    }
    if (!self->colored || !tb_figure_has_color(whole, whole->triangles[piece].part)) {
        return part_of(whole, piece)->hint >= TB_HINT_BLUSH ? mark : 1;
    }
    tb_vec4 color = color_seen(self, &self->near, pixel);
    return tb_mix(mark, tb_color_gap(tb_xyz(color), self->color), color.w);
}
