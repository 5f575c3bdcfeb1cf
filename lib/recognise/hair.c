/* Finds the hair. What covers the forehead, the temples and the nape shows which material and
 * colour it has, and all on the head that is like that is hair too. */
#include "recognise/stages.h"

#define GLANCE_SIDE 40

/* As tb_color_gap: surely the hair's colour, and one that its own material may still have. */
#define LIKE_HAIR_GAP 0.2F
#define HAIR_RANGE 0.6F
#define LIKE_SKIN_GAP 0.08F

typedef struct hair_search {
    const portrait *face;
    figure *whole;
    unit_list units;
    bool *on_head;      /* by unit */
    float *votes;       /* by look: the share of the scalp that it covers */
    float *head_shares; /* by look: the share of its area that is on the head */
    uint32_t look;      /* the one with the most votes */
    bool colored;
    tb_vec3 color;
} hair_search;

/* By node: whether it is `head` or hangs from it. NULL if memory runs out. */
static const int8_t *mark_family(figure *whole, int head) {
    const tb_scene *scene = whole->scene;
    int8_t *marks =
        TB_NEW(&whole->scratch, int8_t, scene->node_count); /* 1 in, -1 out, 0 unknown */
    for (uint32_t i = 0; marks && i < scene->node_count; i++) {
        int known = (int)i;
        while (known >= 0 && known != head && marks[known] == 0) {
            known = scene->nodes[known].parent;
        }
        bool is_in = known >= 0 && (known == head || marks[known] > 0);
        for (int node = (int)i; node != known; node = scene->nodes[node].parent) {
            marks[node] = is_in ? 1 : -1;
        }
    }
    if (marks && head >= 0) {
        marks[head] = 1;
    }
    return marks;
}

/* It is on the head if the head bone carries it, or if it starts on the skull. */
static bool is_on_head(const hair_search *self, const figure_piece *unit, const int8_t *family) {
    const tb_vec3 skull = {0, 0.65F, -0.45F};
    const float reach = 1;
    const figure *whole = self->whole;
    float carried = 0;
    bool touches = false;
    for (uint32_t i = 0; i < unit->triangles.count; i++) {
        uint32_t triangle = unit->triangles.items[i];
        const figure_triangle *own = &whole->triangles[triangle];
        carried += family[whole->bones[own->points[0]]] > 0 ? own->area : 0;
        tb_vec3 at = face_point(self->face, whole->points[own->points[0]]);
        touches = touches || (at.y > 0.5F && tb_length(tb_sub(at, skull)) < reach);
    }
    return carried > unit->area / 2 || touches;
}

static bool is_skin_colored(const hair_search *self, tb_vec3 color) {
    return self->face->colored && tb_color_gap(color, self->face->color) < LIKE_SKIN_GAP;
}

/* Where hair shows, from which side, and in how many pixels, which is its weight. A hat leaves the
 * locks beside the cheeks, and a hood the fringe. */
static const struct {
    float yaw;
    tb_box band;
    int side;
} glances[] = {
    {0, {{-0.5F, 0.6F}, {0.5F, 1}}, GLANCE_SIDE},
    {0, {{-0.7F, 0.1F}, {-0.42F, 0.7F}}, GLANCE_SIDE * 3 / 4},
    {0, {{0.42F, 0.1F}, {0.7F, 0.7F}}, GLANCE_SIDE * 3 / 4},
    {90, {{-0.5F, 0.35F}, {0.5F, 0.8F}}, GLANCE_SIDE / 2},
    {-90, {{-0.5F, 0.35F}, {0.5F, 0.8F}}, GLANCE_SIDE / 2},
    {180, {{-0.5F, 0.2F}, {0.5F, 0.8F}}, GLANCE_SIDE * 3 / 4},
};

#define MOST_VOTES (TB_COUNT(glances) * (GLANCE_SIDE + 3) * (GLANCE_SIDE + 3))

static bool is_bare(const hair_search *self, uint32_t triangle) {
    const figure *whole = self->whole;
    return tb_figure_has_color(whole, whole->triangles[triangle].part) &&
           is_skin_colored(self, tb_xyz(tb_figure_mean_color(whole, triangle)));
}

static tb_status take_votes(hair_search *self, triangle_list worn, triangle_list *voters) {
    const portrait *face = self->face;
    for (size_t k = 0; k < TB_COUNT(glances); k++) {
        tb_affine frame = face->frame;
        frame.origin = tb_add_scaled(frame.origin, frame.z, -face->width / 2);
        frame = tb_affine_multiply(frame, tb_affine_rotation((tb_vec3){0, 1, 0}, glances[k].yaw));
        tb_box band = {tb_scale(glances[k].band.low, face->width),
                       tb_scale(glances[k].band.high, face->width)};
        sight view;
        if (!tb_sight_create(&view, frame, band, glances[k].side, face->arena)) {
            return tb_out_of_memory(self->whole->log);
        }
        tb_sight_draw(&view, self->whole, worn, BOTH_SIDES);
        for (int pixel = 0; pixel < view.width * view.height; pixel++) {
            uint32_t triangle = view.triangles[pixel];
            voters->items[voters->count] = triangle;
            voters->count += triangle != NO_INDEX && !is_bare(self, triangle);
        }
        TB_TRY(tb_carry_on(self->whole->log));
    }
    return TB_OK;
}

static tb_status learn_hair(hair_search *self, triangle_list worn) {
    const float name_favour = 4;
    figure *whole = self->whole;
    triangle_list voters = {TB_NEW_UNSET(&whole->scratch, uint32_t, MOST_VOTES), 0};
    TB_TRY(voters.items ? take_votes(self, worn, &voters) : tb_out_of_memory(whole->log));
    for (uint32_t i = 0; i < voters.count; i++) {
        const figure_part *part = part_of(whole, voters.items[i]);
        self->votes[part->look] +=
            (part->hint == TB_HINT_HAIR ? name_favour : 1) / (float)voters.count;
        self->look = self->votes[part->look] > self->votes[self->look] ? part->look : self->look;
    }
    tb_vec3 samples[COLOR_SAMPLES];
    int count = 0;
    for (uint32_t i = 0; voters.count > 0 && i < COLOR_SAMPLES; i++) {
        uint32_t triangle = voters.items[(size_t)i * voters.count / COLOR_SAMPLES];
        if (part_of(whole, triangle)->look == self->look &&
            tb_figure_has_color(whole, whole->triangles[triangle].part)) {
            samples[count++] = tb_xyz(tb_figure_mean_color(whole, triangle));
        }
    }
    self->colored = tb_commonest_color(samples, count, &self->color) > 0;
    return TB_OK;
}

/* Shares of a unit's area. */
typedef struct color_fit {
    float near_hair;
    float in_hair_range;
    float like_skin;
} color_fit;

static color_fit color_shares(const hair_search *self, const figure_piece *unit) {
    const uint32_t most_samples = 48;
    uint32_t stride = (unit->triangles.count - 1) / most_samples + 1;
    tb_vec3 shares = {0, 0, 0};
    float total = 0;
    for (uint32_t i = 0; i < unit->triangles.count; i += stride) {
        uint32_t triangle = unit->triangles.items[i];
        tb_vec3 color = tb_xyz(tb_figure_mean_color(self->whole, triangle));
        float gap = tb_color_gap(color, self->color);
        float area = self->whole->triangles[triangle].area;
        tb_vec3 fits = {(float)(gap < LIKE_HAIR_GAP), (float)(gap < HAIR_RANGE),
                        (float)is_skin_colored(self, color)};
        shares = tb_add_scaled(shares, fits, area);
        total += area;
    }
    shares = tb_scale(shares, total > 0 ? 1 / total : 0);
    return (color_fit){shares.x, shares.y, shares.z};
}

static bool is_hair(const hair_search *self, uint32_t index, reason *why) {
    const float least_scalp = 0.12F;
    const float mostly_on_head = 0.7F;
    const float mostly_skin = 0.6F;
    const float partly_hair = 0.3F;
    const figure_piece *unit = &self->units.items[index];
    const figure_part *part = &self->whole->parts[unit->part];
    bool covers = self->votes[part->look] > least_scalp;
    bool is_hair_look = covers && self->head_shares[part->look] > mostly_on_head;
    *why = covers ? COVERS_HEAD : LIKE_HAIR;
    if (part->hint == TB_HINT_HAIR && self->head_shares[part->look] > 0) {
        *why = covers ? COVERS_HEAD : BY_NAME;
        return true;
    }
    bool is_named_otherwise = part->hint == TB_HINT_CLOTH || part->hint == TB_HINT_NECK;
    if (is_named_otherwise || !(self->on_head[index] || is_hair_look)) {
        return false;
    }
    if (!self->colored || !tb_figure_has_color(self->whole, unit->part)) {
        return covers && part->hint != TB_HINT_SKIN;
    }
    color_fit shares = color_shares(self, unit);
    if (shares.like_skin > mostly_skin) {
        return false;
    }
    return shares.near_hair > partly_hair || (is_hair_look && shares.in_hair_range > 0.5F);
}

/* Lists what is on the head and may be hair, and notes how much of each material that is. */
static tb_status list_worn(hair_search *self, int head, triangle_list *worn) {
    figure *whole = self->whole;
    uint32_t look_count = whole->scene->material_count + 1;
    float *areas = TB_NEW(&whole->scratch, float, look_count);
    const int8_t *family = mark_family(whole, head);
    if (!areas || !family) {
        return tb_out_of_memory(whole->log);
    }
    for (uint32_t i = 0; i < self->units.count; i++) {
        const figure_piece *unit = &self->units.items[i];
        const figure_part *part = &whole->parts[unit->part];
        self->on_head[i] = is_on_head(self, unit, family);
        areas[part->look] += unit->area;
        self->head_shares[part->look] += self->on_head[i] ? unit->area : 0;
        bool may_be_hair = self->on_head[i] && part->hint != TB_HINT_CLOTH;
        for (uint32_t k = 0; may_be_hair && k < unit->triangles.count; k++) {
            worn->items[worn->count++] = unit->triangles.items[k];
        }
    }
    for (uint32_t look = 0; look < look_count; look++) {
        self->head_shares[look] /= areas[look] > 0 ? areas[look] : 1;
    }
    return whole->options->face_only ? TB_OK : tb_figure_read_colors(whole, *worn);
}

tb_status tb_find_hair(const portrait *face, int head) {
    figure *whole = face->whole;
    tb_arena *scratch = &whole->scratch;
    hair_search self = {face, whole};
    TB_TRY(tb_list_units(whole, &self.units));
    self.on_head = TB_NEW(scratch, bool, self.units.count);
    self.votes = TB_NEW(scratch, float, whole->scene->material_count + 1);
    self.head_shares = TB_NEW(scratch, float, whole->scene->material_count + 1);
    triangle_list worn = {TB_NEW_UNSET(scratch, uint32_t, whole->triangle_count), 0};
    if (!self.on_head || !self.votes || !self.head_shares || !worn.items) {
        return tb_out_of_memory(whole->log);
    }
    TB_TRY(list_worn(&self, head, &worn));
    TB_TRY(learn_hair(&self, worn));
    for (uint32_t i = 0; i < self.units.count; i++) {
        reason why = COVERS_HEAD;
        if (is_hair(&self, i, &why)) {
            decide_all(whole, self.units.items[i].triangles, TB_FEATURE_HAIR, why);
        }
    }
    return TB_OK;
}
