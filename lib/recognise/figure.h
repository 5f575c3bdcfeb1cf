/* All that a scene shows, as one list of triangles, with the surfaces that they join into. It is
 * centred and scaled to a size of 1, so that nothing after it depends on the model's units. */
#ifndef TOONBAKE_RECOGNISE_FIGURE_H
#define TOONBAKE_RECOGNISE_FIGURE_H

#include "base/box.h"
#include "base/session.h"
#include "recognise/anatomy.h"
#include "recognise/names.h"

#define NO_INDEX UINT32_MAX

/* Some of the figure's triangles. */
typedef struct triangle_list {
    uint32_t *items;
    uint32_t count;
} triangle_list;

typedef struct figure_triangle {
    uint32_t points[3];  /* counter-clockwise from the front, even where a node mirrors */
    uint32_t corners[3]; /* of its mesh, in the same order */
    uint32_t face;
    uint32_t part;
    uint32_t piece;
    uint32_t patch;
    uint32_t original; /* the triangle that it lies exactly on, or itself */
    float area;
} figure_triangle;

typedef struct figure_part {
    const tb_mesh *mesh;
    const tb_material *material; /* never NULL */
    uint32_t look;               /* its material's number, or one past the last for none */
    uint32_t first;              /* its triangles are consecutive */
    uint32_t end;
    bool is_painted; /* its mesh's vertex colours are colours, and not a bake's data */
    tb_hint hint;    /* from its material's name, or else its node's */
} figure_part;

/* Triangles of one material and one node that hang together. A patch is the same, but is also cut
 * at the seams of the texture. */
typedef struct figure_piece {
    triangle_list triangles;
    uint32_t part;    /* of its first triangle */
    uint32_t surface; /* for a piece, the first of those that it hangs together with */
    float area;
    tb_box bounds;
} figure_piece;

typedef enum point_motion {
    MOVED_BY_SHAPE = 1,
    MOVED_BY_BLINK = 2, /* far, by a blend shape that is named so */
    MOVED_BY_EYE_BONE = 4
} point_motion;

#define UNDECIDED TB_FEATURE_COUNT

/* Why a triangle was taken for its feature. */
typedef enum reason {
    NOTHING_ELSE_FITS,
    ASSIGNED,
    BY_NAME,
    IS_THE_FACE,
    PLACE_ON_FACE,
    JOINED_TO_FACE,
    COLOR_OF_FACE,
    NOT_COLOR_OF_FACE,
    COVERS_HEAD,
    LIKE_HAIR,
    REASON_COUNT
} reason;

typedef struct figure {
    const tb_scene *scene;
    const tb_anatomy_options *options;
    tb_anatomy *anatomy;
    tb_arena *arena; /* the caller's, for the answer */
    tb_arena scratch;
    tb_log *log;

    tb_vec3 centre; /* a place in the world is centre + size × point */
    float size;
    uint32_t point_count; /* each vertex of each node */
    tb_vec3 *points;
    uint32_t *welded;       /* by point: the first that stands at the same place */
    uint32_t *first_points; /* by node */
    uint32_t triangle_count;
    figure_triangle *triangles;
    figure_part *parts; /* beside the anatomy's */
    uint32_t piece_count;
    figure_piece *pieces;
    uint32_t patch_count;
    figure_piece *patches;

    /* What the rig says of each point, and of each node. */
    int *bones;      /* the node that moves it most */
    uint8_t *motion; /* the bits of `point_motion` */
    int *heads;      /* by node: the head bone that it is or hangs from, or -1 */

    const tb_image **base_maps; /* by material, as far as they have been asked for */
    bool *asked;
    uint8_t *features; /* by triangle: a tb_feature, or UNDECIDED */
    uint8_t *reasons;  /* by triangle: a `reason` */
} figure;

/* Fills in the points, triangles and parts. The first group of fields is the caller's to set. */
tb_status tb_figure_gather(figure *self);

/* Of triangles that coincide, makes the first plain and visible one the others' original. */
tb_status tb_figure_find_copies(figure *self);

/* Finds the pieces, patches and surfaces. A hidden part joins no other. */
tb_status tb_figure_join(figure *self);

/* What a later stage decides at once: a piece, or a patch of one that holds some of the face. Only
 * its undecided triangles are listed. */
typedef struct unit_list {
    figure_piece *items;
    uint32_t count;
} unit_list;

tb_status tb_list_units(figure *whole, unit_list *units);

/* Fills in what the rig says. */
tb_status tb_figure_read_rig(figure *self);

/* The turn that the rig or the node gives a point, with the axes nearest to the world's. */
tb_affine tb_figure_turn(const figure *self, uint32_t triangle);

/* Decodes the base maps of the materials that these triangles have, unless that has been done. */
tb_status tb_figure_read_colors(figure *self, triangle_list triangles);

/* A triangle's sRGB colour and alpha, at these weights of its corners. */
tb_vec4 tb_figure_color(const figure *self, uint32_t triangle, tb_vec3 weights);

/* The mean of a few places on it. */
tb_vec4 tb_figure_mean_color(const figure *self, uint32_t triangle);

/* False where a base map is named and missing, or nothing gives the part a colour. */
bool tb_figure_has_color(const figure *self, uint32_t part);

/* The name that a message should use for a part, as `part` takes it. Never NULL. */
const char *tb_figure_part_name(const figure *self, uint32_t part);

/* Whether a selection holds a triangle. */
bool tb_figure_selects(const figure *self, const tb_selection *selection, uint32_t triangle);

/* How unlike two sRGB colours are: 0 for the same, and about 1 for black and white. */
float tb_color_gap(tb_vec3 a, tb_vec3 b);

#define COLOR_SAMPLES 96

/* The mean of the largest set of like samples, of COLOR_SAMPLES at most. Returns its share. */
float tb_commonest_color(const tb_vec3 *samples, int count, tb_vec3 *color);

/* Serial loops over all triangles or corners call this with their index. */
static inline tb_status carry_on_at(const figure *self, uint32_t index) {
    const uint32_t steps_between_checks = 65536;
    return index % steps_between_checks == 0 ? tb_carry_on(self->log) : TB_OK;
}

static inline void decide(figure *self, uint32_t triangle, tb_feature feature, reason why) {
    if (self->features[triangle] == UNDECIDED) {
        self->features[triangle] = (uint8_t)feature;
        self->reasons[triangle] = (uint8_t)why;
    }
}

static inline void decide_all(figure *self, triangle_list list, tb_feature feature, reason why) {
    for (uint32_t i = 0; i < list.count; i++) {
        decide(self, list.items[i], feature, why);
    }
}

static inline const figure_part *part_of(const figure *self, uint32_t triangle) {
    return &self->parts[self->triangles[triangle].part];
}

static inline bool head_bone_moves(const figure *whole, uint32_t triangle) {
    const uint32_t *points = whole->triangles[triangle].points;
    return whole->heads[whole->bones[points[0]]] >= 0 ||
           whole->heads[whole->bones[points[1]]] >= 0 || whole->heads[whole->bones[points[2]]] >= 0;
}

static inline bool is_hidden(const figure *self, uint32_t part) {
    return self->anatomy->parts[part].hidden != NULL;
}

static inline tb_vec3 triangle_point(const figure *self, uint32_t triangle, int k) {
    return self->points[self->triangles[triangle].points[k]];
}

/* The first of all the points that stand at this corner. */
static inline uint32_t triangle_place(const figure *self, uint32_t triangle, int k) {
    return self->welded[self->triangles[triangle].points[k]];
}

static inline tb_vec3 triangle_centre(const figure *self, uint32_t triangle) {
    tb_vec3 sum = tb_add(triangle_point(self, triangle, 0), triangle_point(self, triangle, 1));
    return tb_scale(tb_add(sum, triangle_point(self, triangle, 2)), 1.0F / 3);
}

/* Of twice its area in length. */
static inline tb_vec3 triangle_normal(const figure *self, uint32_t triangle) {
    tb_vec3 first = triangle_point(self, triangle, 0);
    return tb_cross(tb_sub(triangle_point(self, triangle, 1), first),
                    tb_sub(triangle_point(self, triangle, 2), first));
}

static inline tb_vec3 figure_point(const figure *self, tb_vec3 world) {
    return tb_scale(tb_sub(world, self->centre), 1 / self->size);
}

#endif
