/* Which part of a character is what: its head, the role of each polygon, the face's landmarks, and
 * the shells that should not be drawn. Evidence decides, and names only hint.
 *
 * Places are in the world, in the model's saved pose. "Left" and "right" are those of a picture
 * taken from the front, so right is +X on a character that faces +Z. */
#ifndef TOONBAKE_RECOGNISE_ANATOMY_H
#define TOONBAKE_RECOGNISE_ANATOMY_H

#include "mesh/scene.h"

/* What users pick with `role`. Every polygon has one. */
typedef enum tb_role {
    TB_ROLE_FACE, /* the face's skin alone: the head's outer surface, down to the jaw */
    TB_ROLE_EYES, /* with lashes and brows */
    TB_ROLE_HAIR,
    TB_ROLE_SKIN,  /* the rest of the body, the neck, the mouth's inside and blushes */
    TB_ROLE_CLOTH, /* and all else */
    TB_PART_ROLE_COUNT
} tb_role;

/* What a polygon is, more finely than its role. The first five are the roles' plain cases. */
typedef enum tb_feature {
    TB_FEATURE_FACE,
    TB_FEATURE_EYES, /* whites, irises, highlights and sockets */
    TB_FEATURE_HAIR,
    TB_FEATURE_SKIN,
    TB_FEATURE_CLOTH,
    TB_FEATURE_LASHES,
    TB_FEATURE_BROWS,
    TB_FEATURE_MOUTH,   /* its inside, teeth and tongue, or a card that it is drawn on */
    TB_FEATURE_OVERLAY, /* any other card on or under the face's skin, such as a blush */
    TB_FEATURE_COUNT
} tb_feature;

/* Each gives NULL past the last. */
const char *tb_role_name(int role);
const char *tb_feature_name(int feature);

/* Hair is often sheets, whose backs would show nothing but their outline. A toon material's author
 * has seen that, and is believed. */
static inline bool tb_shows_both_sides(const tb_material *material, tb_feature feature) {
    return material->double_sided || (feature == TB_FEATURE_HAIR && !material->toon);
}

typedef struct tb_head {
    /* Unit axes: x to the right, y up, z where the face looks. The origin is on the midline, level
     * with the eyes, at the centre of a ball of `radius` that the face's front lies on. */
    tb_affine frame;
    float radius; /* half of the face's width */
    int node;     /* the bone that it follows, or else the node that shows the face */
} tb_head;

typedef enum tb_landmark {
    TB_LEFT_EYE, /* the middle of the eye's opening */
    TB_RIGHT_EYE,
    TB_NOSE,  /* its tip */
    TB_MOUTH, /* where the lips meet, on the midline */
    TB_CHIN,  /* the face's lowest point from the front */
    TB_LANDMARK_COUNT
} tb_landmark;

/* "left-eye" and so on, then NULL. */
const char *tb_landmark_name(int landmark);

typedef struct tb_landmarks {
    tb_vec3 points[TB_LANDMARK_COUNT]; /* on the face's surface; the midline is the head's x = 0 */
    const char *evidence[TB_LANDMARK_COUNT];
    float width; /* of the face between the eyes and the nose, without the ears */
} tb_landmarks;

/* One run of a mesh, as one node shows it. */
typedef struct tb_anatomy_part {
    uint32_t node;
    uint32_t run;
    int material;                  /* or -1 */
    float areas[TB_FEATURE_COUNT]; /* in the world, by feature */
    const char *evidence;          /* for the feature with the largest area */
    const char *hidden;            /* why it should not be drawn, or NULL */
} tb_anatomy_part;

/* Evidence is a phrase for people, such as "the bone 'Head' moves it". */
typedef struct tb_anatomy {
    float height;       /* from the soles to the top of the head, of what is drawn */
    uint8_t **features; /* a tb_feature by mesh, then by face; never NULL */
    size_t part_count;  /* of the nodes that are not hidden, in their order and then the runs' */
    tb_anatomy_part *parts;
    /* NULL where a face was found. Otherwise why not, with the candidates and the fix; nothing
     * below is then set, and no polygon is the face. */
    const char *doubt;
    const char *head_evidence;
    const char *face_evidence;
    tb_head head;
    tb_landmarks landmarks;
    /* Solid overlays hide much of the face's skin, as a blush does that is painted on a patch of
     * skin colour. They would hide its shadow too, unless they take the face map. */
    bool is_overlaid;
} tb_anatomy;

/* The user's word on some polygons. Later ones win. */
typedef struct tb_assignment {
    tb_selection where;
    tb_feature feature;
} tb_assignment;

/* Start it zeroed. */
typedef struct tb_anatomy_options {
    /* Optional. Sets `images[material]` to the base map of each material that is `wanted`, or
     * leaves it NULL. It may be called more than once, and the images must outlive the search.
     * Decoding costs more than all the rest, so only those that matter are asked for. */
    tb_status (*read_base_maps)(void *context, const bool *wanted, const tb_image **images,
                                tb_log *log);
    void *context;
    /* Hair, skin and cloth are then told apart without base maps. All else is the same. */
    bool face_only;
    /* Optional: the face is among these polygons, or they are a piece of it. */
    const tb_selection *face_within;
    const tb_assignment *assignments;
    size_t assignment_count;
    const tb_selection *hide; /* optional, as is `show`, which wins */
    const tb_selection *show;
    bool placed[TB_LANDMARK_COUNT];
    tb_vec2 places[TB_LANDMARK_COUNT]; /* the world's X and Y of those that the user has placed */
    float face_width;                  /* or 0 */
} tb_anatomy_options;

/* Finding no face is not a failure: see `doubt`. The scene needs its skins and blend shapes. */
tb_status tb_anatomy_find(const tb_scene *scene, const tb_anatomy_options *options, tb_arena *arena,
                          tb_anatomy *anatomy, tb_log *log);

/* Fails with TB_BAD_INPUT and the doubt, unless a face was found. */
tb_status tb_anatomy_need_face(const tb_anatomy *anatomy, tb_log *log);

/* Sets of features have the bit 1 << feature. This is the set of one role. */
unsigned tb_role_features(tb_role role);

/* The drawn polygons that are one of `features`, among those `within` if that is not NULL. It may
 * be the same as `selection`, and the result may be empty. */
tb_status tb_anatomy_select(const tb_scene *scene, const tb_anatomy *anatomy, unsigned features,
                            const tb_selection *within, tb_arena *arena, tb_selection *selection,
                            tb_log *log);

/* The roles that a material has a fair share of, as bits 1 << role. It has the face's only if a
 * fair share of the face is of this material. */
unsigned tb_material_roles(const tb_anatomy *anatomy, int material);

static inline bool tb_material_holds_face(const tb_anatomy *anatomy, int material) {
    return tb_material_roles(anatomy, material) >> TB_ROLE_FACE & 1;
}

/* A place in the world, in the head's frame. */
static inline tb_vec3 tb_head_point(const tb_head *head, tb_vec3 world) {
    return tb_point_in_frame(&head->frame, world);
}

#endif
