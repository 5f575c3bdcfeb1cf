/* Face shadow threshold maps: from masks painted for a few light angles to the last angle at which
 * each texel is lit. Reduce each mask as it is read, arrange the masks into a set, and bake it.
 * A call that returns a status checks its arguments, and fails with TB_BAD_USAGE. */
#ifndef TOONBAKE_FACE_H
#define TOONBAKE_FACE_H

#include "toonbake/face_target.h"

TB_BEGIN_C

/* Closed loops with a point at each traced texel, clockwise about what is covered. A shape
 * that the image's frame cuts off is closed by points outside the frame, which are no edge. */
typedef struct tb_contours {
    int width;
    int height;
    tb_vec2 *points;
    size_t point_count;
    uint32_t *loop_ends; /* one past each loop's last point */
    size_t loop_count;
} tb_contours;

/* What shows through a mask's transparent texels. */
typedef enum tb_face_ground {
    TB_GROUND_AUTO, /* white under dark strokes, and black under any others */
    TB_GROUND_BLACK,
    TB_GROUND_WHITE,
    TB_GROUND_IGNORED /* the alpha means nothing, as in many TGA files */
} tb_face_ground;

/* What is painted on a transparent layer. */
typedef enum tb_face_ink {
    TB_INK_OPAQUE, /* the mask has no transparency */
    TB_INK_NONE,
    TB_INK_DARK,
    TB_INK_LIGHT,
    TB_INK_BOTH
} tb_face_ink;

typedef enum tb_face_look {
    TB_LOOKS_LIKE_MASK,
    TB_LOOKS_SHADED, /* gradients: a soft mask, a picture or an untagged map */
    TB_LOOKS_COLOURED,
    TB_LOOKS_BAKED /* by its tag */
} tb_face_look;

typedef struct tb_screentone tb_screentone;

typedef struct tb_face_mask {
    /* The caller may set these, and zeroes the rest. */
    const char *name;  /* for messages */
    const char *label; /* the name without folder and extension, which may hold an angle */
    bool bottom_layer; /* of a document, so perhaps only its paper */
    /* From tb_face_mask_reduce. */
    tb_contours contours;
    tb_face_ink ink;
    tb_face_look look;
    float shaded; /* the share of the image that lies in gradients */
    int dark;     /* its two grey levels, 0 to 255; equal where it is all one grey */
    int light;
    /* From tb_face_arrange. */
    const char *skipped; /* why it is no mask, or NULL */
    bool odd_name;       /* it is named unlike most of the others */
    float lit;           /* the lit share of the image */
    float angle;
    /* From tb_face_mask_reduce: dots that are too many for the contours, or NULL. */
    tb_screentone *tone;
} tb_face_mask;

/* Keeps only the contours of an image of any depth and channels, in place of any that it had. White
 * is lit, or black with `invert`. Threads may reduce different masks. */
TB_API tb_status tb_face_mask_reduce(const tb_image *image, tb_face_ground ground, bool invert,
                                     tb_face_mask *mask, tb_log *log);

/* An empty layer, or a black shape on one, means what the rest of its set says it does. Once all
 * are reduced with TB_GROUND_AUTO, reduce again each mask for which this is anything else. */
TB_API tb_face_ground tb_face_mask_ground(const tb_face_mask *masks, size_t count, size_t index);

TB_API void tb_face_masks_free(tb_face_mask *masks, size_t count);

typedef enum tb_face_side { TB_SIDE_RIGHT, TB_SIDE_LEFT, TB_SIDE_UNSTATED } tb_face_side;

typedef enum tb_face_spacing {
    TB_ANGLES_AUTO, /* from names that run from 0 to 180 or carry "deg", and otherwise even */
    TB_ANGLES_NAMES,
    TB_ANGLES_EVEN,
    TB_ANGLES_LISTED
} tb_face_spacing;

typedef struct tb_face_arrangement {
    bool invert; /* as the masks were reduced */
    /* Where the light is. Unstated, it is on the right, and a set lit from the left is refused,
     * because it may as well be a set with black for lit. */
    tb_face_side side;
    tb_face_spacing spacing;
    const double *angles; /* for TB_ANGLES_LISTED, in any order: the least is the most lit mask's */
    size_t angle_count;
    /* The masks were cut from a map and painted on, so the numbers in their labels give their
     * order, even where a stroke has made one darker than the next. */
    bool repainted;
} tb_face_arrangement;

/* Masks in the order of their angles. It borrows them. */
typedef struct tb_face_set {
    const tb_face_mask *masks;
    int count;
} tb_face_set;

/* Sorts the masks, the most lit first and then the strays, and gives each its angle. What is
 * ambiguous fails with TB_BAD_INPUT and the cause. `how` may be NULL. */
TB_API tb_status tb_face_arrange(tb_face_mask *masks, size_t count, const tb_face_arrangement *how,
                                 tb_face_set *set, tb_log *log);

#define TB_FACE_SIZE_AUTO (-1)

/* What the automatic size allows, in texels of the full size: the mean shift of all moving edges,
 * of those in any one square of 32, and of the edges near a jump, such as the island's border. */
#define TB_FACE_MEAN_SHIFT 0.25F
#define TB_FACE_LOCAL_SHIFT 1.0F
#define TB_FACE_JUMP_SHIFT 1.5F

/* The map to make. */
typedef struct tb_face_output {
    tb_face_target_id target;
    tb_depth depth;
    /* Of the longer side. 0: the input's. TB_FACE_SIZE_AUTO: the least power of two that keeps the
     * edges in place under bilinear sampling. */
    int size;
    const tb_image *into; /* optional: a texture whose size and other channels the map takes */
} tb_face_output;

typedef enum tb_face_ease { TB_EASE_SMOOTH, TB_EASE_LINEAR } tb_face_ease;
typedef enum tb_face_ends { TB_ENDS_SEAMLESS, TB_ENDS_PAINTED } tb_face_ends;

typedef struct tb_face_mesh tb_face_mesh; /* the library makes these for its own jobs */

typedef struct tb_face_options {
    tb_face_output output;
    tb_face_ease ease;
    tb_face_ends ends;
    const tb_face_mesh *mesh; /* optional */
    float neck; /* with a mesh: the width of lilToon's blend into the neck, over the face's width */
} tb_face_options;

TB_API tb_face_options tb_face_defaults(void);

typedef struct tb_face_report {
    /* By side: where the first and last masks show, which seamless ends may move inward. */
    float first_angle[2];
    float last_angle[2];
    size_t repaired; /* texels where the masks did not nest */
} tb_face_report;

/* `sets` are by tb_face_side. One may have no masks, and is then the other's mirror image; a target
 * that mirrors takes only one. Cut at an inner mask's angle, a map of the masks' size gives that
 * mask back wherever they nest. The map is tagged. `report` may be NULL. */
TB_API tb_status tb_face_bake(const tb_face_set sets[2], const tb_face_options *options,
                              tb_image *map, tb_face_report *report, tb_log *log);

/* Smooths away a map's bands, moving no value by more than half a band, and encodes it anew. Where
 * the target stays, so do the other channels. */
TB_API tb_status tb_face_refine(const tb_image *source, tb_face_convention from,
                                const tb_face_output *output, tb_image *map, tb_log *log);

/* Cuts a map into `count` anti-aliased 8-bit masks, evenly from 0 to 180 degrees, with `size` as in
 * tb_face_output. On failure all are left freed. */
TB_API tb_status tb_face_cut(const tb_image *map, tb_face_convention convention, tb_face_side side,
                             int size, int count, tb_image *masks, tb_log *log);

TB_END_C

#endif
