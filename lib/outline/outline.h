/* Bakes one outline direction for each position, so that a pushed-out hull does not tear. */
#ifndef TOONBAKE_OUTLINE_OUTLINE_H
#define TOONBAKE_OUTLINE_OUTLINE_H

#include "conventions/outline_encoding.h"
#include "outline/width/widths.h"

/* How the faces at a position count. */
typedef enum tb_outline_weight {
    TB_WEIGHT_ANGLE, /* by their corner's angle, so that triangulation does not matter */
    TB_WEIGHT_AREA,
    TB_WEIGHT_EVEN /* the direction that moves them all out most evenly */
} tb_outline_weight;

/* NULL past the last. */
const char *tb_outline_weight_name(int weight);

/* The most that a corner's width is stretched. Alpha holds the width divided by this. */
#define TB_LONGEST_MITER 2

#define TB_WIDEST_WELD 0.01F /* as a share of the diagonal */

/* What the file that takes the edits is like. */
typedef struct tb_outline_file {
    uint32_t slots;  /* bit 1 << slot: an edit may write it */
    int uv_width;    /* of a new UV set */
    bool per_vertex; /* it cannot give the corners of a vertex different values */
    bool gltf;       /* engines use its tangents, and plain viewers show its colours */
} tb_outline_file;

typedef struct tb_outline_options {
    tb_outline_encoding encoding;
    tb_outline_weight weight;
    float weld_share;   /* the welding radius, as a share of the diagonal */
    bool across_meshes; /* weld where they stand in the world; needs the scene's skins */
    bool replace;       /* overwrite painted channels */
    bool new_tangents;  /* replace the file's by MikkTSpace's, whatever depends on them */
    const char *advice; /* optional: ends a refusal to overwrite paint */

    /* The model will be drawn with other materials than its own. Otherwise a VRM gets no colours,
     * and a glTF no width, where its own materials would show them. */
    bool recolors_vrm;
    bool fades_gltf;

    /* With any of these, the colour's alpha gets their product. Otherwise paint is kept, and
     * an earlier bake of ours is erased. */
    float width;               /* from 0 to 1, or negative for none */
    const tb_image *width_map; /* on UV set 0, or NULL */
    int width_channel;         /* of that map: 0 for R */
    bool miter;                /* lengthens corners, so that their faces move by the full width */
    /* Optional, from tb_measure_widths. A painted width is then a factor too, and is not refused.
     */
    const tb_line_widths *measured;
    bool keep_width; /* erases nothing */

    int texture_size; /* pixels a side, for the texture store */

    tb_outline_file file;
} tb_outline_options;

tb_outline_options tb_outline_defaults(void);

static inline bool tb_outline_writes_width(const tb_outline_options *options) {
    return options->width >= 0 || options->width_map || options->miter || options->measured;
}

/* The product of `width`, the width map and the measured width, at a corner of one of the scene's
 * meshes. The mesh must have UVs if there is a map. */
float tb_outline_width_at(const tb_scene *scene, const tb_outline_options *options, uint32_t mesh,
                          uint32_t corner);

/* Fails with TB_BAD_USAGE where options do not fit together. Baking checks this too. */
tb_status tb_outline_check_options(const tb_outline_options *options, tb_log *log);

typedef struct tb_outline_counts {
    size_t meshes;
    size_t corners;
    size_t two_sided; /* positions where sheets stand back to back, and each side has its own */
    size_t fallbacks; /* corners whose UVs give no tangent */
    size_t redone;    /* earlier bakes whose frames this one moved */
    size_t imported;  /* meshes of an FBX whose own tangents are the frame */
    size_t foreign_tangents; /* meshes of an FBX whose tangents hold another baker's directions */
    size_t uncolored;        /* runs of a VRM that were left out, since they would show colours */
    size_t unfaded;          /* runs of a glTF that got no width, since it would be their opacity */
} tb_outline_counts;

typedef struct tb_outline_result {
    tb_edit *edits; /* none where the scene holds this very bake already */
    size_t edit_count;
    tb_image texture; /* for the texture store; release it with tb_image_free */
    tb_outline_counts counts;
} tb_outline_result;

/* Bakes what is selected. All faces of a mesh shape its directions, selected or not, so that parts
 * which are baked apart still meet. The edits live in `arena` and may point into the scene. Fails
 * with TB_BAD_INPUT rather than overwrite painted channels. */
tb_status tb_outline_bake(const tb_scene *scene, const tb_selection *selection,
                          const tb_outline_options *options, tb_arena *arena,
                          tb_outline_result *result, tb_log *log);

#endif
