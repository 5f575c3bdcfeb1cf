/* The preview renderer. A style says how one part of a model is drawn: a diffuse model, the terms
 * that it switches on, and its lines. A stage is a posed model with its textures: make it once, and
 * render it from any camera, under any lights.
 *
 * Colours are linear, lengths are metres, angles are degrees, and a term with a strength of 0 is
 * off. docs/reference/shading.md gives each formula. */
#ifndef TOONBAKE_RENDER_H
#define TOONBAKE_RENDER_H

#include "toonbake/scene.h"

TB_BEGIN_C

/* A style's textures: a material's own roles, and then these. */
enum {
    TB_LIGHTMAP = TB_TEXTURE_ROLE_COUNT,
    TB_FACE_MAP,
    TB_FACE_MASK, /* R */
    TB_SOFTNESS_MAP,
    TB_CURVATURE_MAP,
    TB_SHEEN_MASK,
    TB_BLOOM_MASK,
    TB_LINES_MAP,
    TB_HULL_MAP, /* outline directions baked to a texture */
    TB_METAL_MATCAP,
    TB_EYE_HIGHLIGHT_MAP,
    TB_EYE_REFLECTION_MAP,
    TB_RAMP,
    TB_SPECULAR_RAMP,
    TB_STRAND_RAMP,
    TB_FRESNEL_RAMP,
    TB_SKIN_LUT,
    TB_PAINT_LUT,
    TB_SKIN_MASK,  /* R */
    TB_DETAIL_MAP, /* hand-drawn lines that multiply the colour */
    TB_MAP_COUNT
};

typedef enum tb_diffuse {
    TB_DIFFUSE_TOON, /* MToon 1.0 */
    TB_DIFFUSE_RAMP,
    TB_DIFFUSE_CEL,
    TB_DIFFUSE_FACE,
    TB_DIFFUSE_SKIN,
    TB_DIFFUSE_PBR,
    TB_DIFFUSE_BANDS,
    TB_DIFFUSE_TONE, /* cool to warm */
    TB_DIFFUSE_UNLIT
} tb_diffuse;

typedef enum tb_outline_style { TB_NO_OUTLINE, TB_HULL, TB_DEPTH_BIAS } tb_outline_style;

/* TB_SHARE_UNITS is a share of the picture's height. */
typedef enum tb_width_units { TB_PIXEL_UNITS, TB_WORLD_UNITS, TB_SHARE_UNITS } tb_width_units;

/* A channel of the vertex colour. */
typedef enum tb_paint { TB_NO_PAINT, TB_PAINT_R, TB_PAINT_G, TB_PAINT_B, TB_PAINT_A } tb_paint;

/* What a part was recognised as. TB_EYE is all that lies on or in the face. It chooses the
 * defaults, and hair is what casts the hair's shadow and what brows show through. */
typedef enum tb_part_kind { TB_OTHER, TB_HAIR, TB_FACE, TB_EYE, TB_SKIN } tb_part_kind;

typedef struct tb_toon_style {
    float shift;
    float shift_scale; /* of the shift map */
    float toony;
} tb_toon_style;

#define TB_STACKED_BANDS (-2) /* every band, in stripes down the surface's v */

#define TB_MAX_RAMP_IDS 8

typedef struct tb_ramp_style {
    int layout; /* a tb_ramp_layout, or -1 to go by the image */
    int axes;   /* a tb_ramp_axes, or -1 */
    int bands;  /* or 0 */
    int band;   /* from the top, or -1 to go by lightmap alpha, or TB_STACKED_BANDS */
    bool night;
    bool three_states;
    float threshold;
    float mix;
    float dark;
    float bright;
    float vertex_shift; /* h gains this times (vertex G − 0.5) */
    float softness;     /* a hard-to-soft ramp's v, times the softness map and the channel */
    tb_paint softness_paint;
    int curve;                /* 0 for the layout's own; 1 smooth, 2 straight, 3 starrail */
    tb_paint occlusion_paint; /* multiplies the lightmap's G */
    /* For each of the layout's ids, by rising alpha: its band by day plus 1, or 0 for the usual. */
    uint8_t id_bands[TB_MAX_RAMP_IDS];
    int untagged_layout; /* and curve: what a ramp with no tag has, or 0 to go by its rows */
    int untagged_curve;
} tb_ramp_style;

typedef struct tb_cel_style {
    tb_vec3 second_color;
    float threshold;
    float second_threshold;
    float gloss;
    float highlight;
    bool highlight_in_any_model; /* and there it takes the base colour, on the lit side alone */
} tb_cel_style;

typedef struct tb_face_style {
    int target;   /* a face target, or -1 to go by the map's tag */
    float sphere; /* how far normals turn toward a sphere's, in any model */
    tb_paint sphere_paint;
    bool either_side; /* the map may be for light from either side: the face's own UVs tell */
    bool whole;       /* with no map, all of it darkens at once as the light goes behind the head */
    float fixed_shadow; /* how far the lightmap's G holds the face dark, as under a fringe */
} tb_face_style;

typedef struct tb_skin_style {
    float floor;
    bool floor_is_shade; /* the shadow colour stays instead of that share of the base */
    float curvature_scale;
    tb_vec3 sheen_color;
    float sheen;
    bool sheen_by_light;    /* N·L instead of N·V */
    tb_diffuse otherwise;   /* the model of texels that a mask or the lightmap says are not skin */
    bool only_where_marked; /* with no mask and no ids, none of it is skin */
    float metre; /* for derived curvature: how long a metre is on this model, or 0 for 1 */
} tb_skin_style;

typedef struct tb_pbr_style {
    float metallic;
    float roughness;
    float ramp_mix;
} tb_pbr_style;

typedef struct tb_specular_style {
    tb_vec3 color; /* of every highlight */
    float layered;
    float width;
    float metal_gloss;
    float metal_cut; /* of the metal's matcap */
    float blinn;
    float gloss;
    float hair_band;
    float hair_range;
    float hair_view_range;
    float hair_dark; /* what is left of it in shadow */
    float strand;    /* Kajiya-Kay */
    float strand_gloss;
    float strand_shift;
    bool strand_along_u;
} tb_specular_style;

typedef struct tb_rim_style {
    tb_vec3 toon_color; /* MToon's own rim */
    float lift;
    float power;
    float fresnel;
    float from; /* the ends of its smoothstep */
    float to;
    tb_vec3 lit_color;
    tb_vec3 dark_color;
    float depth;
    float depth_width; /* pixels */
    float depth_gap;
    float fill;
    float fill_width;
    tb_vec3 fill_color;
} tb_rim_style;

typedef struct tb_glow_style {
    tb_vec3 color;
    float strength;
    float by_alpha; /* adds base alpha × base × `alpha_color` */
    tb_vec3 alpha_color;
    float bloom;
} tb_glow_style;

typedef struct tb_shadow_style {
    float floor; /* how much light is left in a cast shadow */
    tb_vec3 fringe_color;
    float fringe;
    float hair_offset; /* how far the hair's shadow falls on this part */
} tb_shadow_style;

typedef struct tb_eye_style {
    float parallax; /* the iris's depth behind the surface */
    float highlight;
    float reflection;
    float through_hair; /* opacity */
    float through_depth;
} tb_eye_style;

typedef struct tb_line_style {
    tb_outline_style outline;
    float width;
    tb_width_units units;
    float least_pixels; /* so that a width in metres does not vanish from a small picture */
    bool unbaked;       /* use the shading normal even where there is a bake */
    int target;         /* the outline target that an untagged bake is for, or -1 */
    float thin_from;    /* beyond this distance, lines with a vertex G of 1 get thinner */
    float recess;       /* how many of its own widths the hull is moved back */
    float push;         /* how far back a vertex B of 1 moves the line */
    tb_vec3 color;
    bool from_base; /* the colour is a tint on the darkened base */
    float inner;    /* the strength of inner lines */
    tb_vec3 inner_color;
} tb_line_style;

typedef struct tb_style {
    tb_diffuse model;
    tb_part_kind kind;
    bool hidden;
    bool double_sided;
    tb_alpha_mode alpha_mode;
    float alpha_cutoff;
    int draw_order;
    tb_texture maps[TB_MAP_COUNT];
    tb_vec4 base_color;
    bool vertex_tint; /* the vertex colour is a colour, and drives nothing */
    tb_vec3 shadow_color;
    bool shadow_tints_base; /* otherwise the shade map takes the base map's place, as in MToon */
    bool squared;           /* h */
    int steps;              /* of the bands model, and of pbr, where 0 is smooth */
    tb_vec3 cool_color;
    tb_vec3 warm_color;
    tb_vec3 matcap_color;
    bool matcap_multiplies;
    float normal_strength;
    tb_toon_style toon;
    tb_ramp_style ramp;
    tb_cel_style cel;
    tb_face_style face;
    tb_skin_style skin;
    tb_pbr_style pbr;
    tb_specular_style specular;
    tb_rim_style rim;
    tb_glow_style glow;
    tb_shadow_style shadow;
    tb_eye_style eye;
    tb_line_style lines;
    bool own_shade; /* faces and skin keep `shadow_color`, though there is a ramp or toon map */
    bool decal;     /* a blended base map darkens below middle grey, and lightens above it */
} tb_style;

/* A white toon surface with an outline and no textures. */
TB_API tb_style tb_style_defaults(void);

/* One run of faces on one node, or those of its faces that have one label. */
typedef struct tb_part {
    uint32_t node;
    uint32_t run;
    tb_style style;
    const uint8_t *labels; /* by the mesh's face; NULL for the whole run */
    uint8_t label;
} tb_part;

/* Where a head is before posing. */
typedef struct tb_head_place {
    bool found;
    tb_affine frame; /* x is right in a front view, y up and z forward, about its centre */
    float radius;
    int node; /* that it follows, or -1 */
} tb_head_place;

typedef struct tb_parts {
    tb_part *items; /* those of one node stand together */
    size_t count;
    tb_head_place head; /* if none is found, face parts follow their own mesh's axes */
} tb_parts;

/* Every visible run, cut where its faces are of different kinds, with a style that suits its
 * material and its kind. Effect shells are listed as hidden. */
TB_API tb_status tb_scene_parts(const tb_scene *scene, tb_arena *arena, tb_parts *parts,
                                tb_log *log);

typedef struct tb_stage tb_stage;

/* Turns a node about the world's X, then Y, then Z axis as they lie before posing. */
typedef struct tb_bone_turn {
    const char *name;
    tb_vec3 degrees;
} tb_bone_turn;

typedef struct tb_shape_weight {
    const char *name;
    float weight;
} tb_shape_weight;

typedef struct tb_pose {
    tb_bone_turn *bones;
    size_t bone_count;
    tb_shape_weight *shapes;
    size_t shape_count;
} tb_pose;

typedef struct tb_stage_options {
    tb_pose pose;
    /* Decodes the picture with a number that a style names, for the stage to own. It is called
     * from several threads, each with its own log, once for each way that the picture is used:
     * `map` is one such use. Leaving `image` empty draws the part without it. `name` may be set,
     * for errors about the image to start with. */
    tb_status (*load)(void *context, int picture, int map, tb_image *image, const char **name,
                      tb_log *log);
    void *context;
    const char *name; /* of the model, for errors about it to start with; optional */
    bool shapes_only; /* for passes that show no colour: leave out the maps that only add it */
    /* Optional, and tried before `load` for maps that the stage reads as they are. Setting `image`
     * lends the stage a picture that outlives it, which saves a copy. Colour is taken for sRGB. */
    void (*lend)(void *context, int picture, int map, const tb_image **image);
} tb_stage_options;

/* The stage keeps nothing of its arguments but what was lent. A pose with an unknown name fails
 * with the nearest. */
TB_API tb_status tb_stage_create(const tb_scene *scene, const tb_parts *parts,
                                 const tb_stage_options *options, tb_stage **stage, tb_log *log);

/* Safe on NULL. */
TB_API void tb_stage_free(tb_stage *stage);

typedef struct tb_camera {
    float yaw;
    float pitch;
    tb_vec3 target;
    float distance;    /* from the target */
    float half_height; /* of the view at the target */
    bool ortho;
} tb_camera;

typedef struct tb_framing {
    float yaw;
    float pitch;
    float fov; /* vertical */
    bool ortho;
    float zoom;
    float distance;    /* or 0 to fit */
    int turns;         /* above 1, one camera fits so many even turns of its yaw */
    const bool *focus; /* by part, those to frame; NULL for all */
} tb_framing;

TB_API tb_framing tb_framing_defaults(void);

/* A camera that shows the parts and their outlines in a picture of this size. */
TB_API tb_camera tb_stage_frame(const tb_stage *stage, const tb_framing *framing, int width,
                                int height);

typedef enum tb_pass {
    TB_PASS_COLOR,
    TB_PASS_SHADOW,
    TB_PASS_OUTLINE,
    TB_PASS_NORMAL,
    TB_PASS_OUTLINE_NORMAL,
    TB_PASS_CURVATURE,
    TB_PASS_BAND,
    TB_PASS_SPECULAR,
    TB_PASS_RIM,
    TB_PASS_DEPTH,
    TB_PASS_UV,
    TB_PASS_VERTEX_COLOR,
    TB_PASS_BLOOM
} tb_pass;

typedef enum tb_edge_filter { TB_NO_EDGES, TB_SOBEL, TB_LAPLACE } tb_edge_filter;

typedef struct tb_light {
    tb_vec2 direction; /* azimuth and elevation */
    tb_vec3 color;
    float weight;
} tb_light;

typedef struct tb_render_options {
    int width;
    int height;
    tb_depth depth; /* colour is sRGB in codes and linear in floats; a data pass is as it is */
    bool aliased;   /* one sample at each pixel's centre, instead of four */
    tb_pass pass;
    tb_camera camera;
    tb_light key; /* the picture is the weighted mean of all lights; only this one casts shadows */
    const tb_light *lights;
    size_t light_count;
    tb_vec3 ambient;
    tb_vec4 background;
    bool cast_shadows;
    float bloom_radius; /* a share of the height */
    tb_edge_filter edges;
    tb_vec3 edge_color;
    float edge_depth;  /* the step in metres, and */
    float edge_normal; /* the angle, that make a line */
} tb_render_options;

/* All but the camera. */
TB_API tb_render_options tb_render_defaults(void);

/* One RGBA picture. Several threads may render one stage at once. */
TB_API tb_status tb_render(const tb_stage *stage, const tb_render_options *options, tb_image *frame,
                           tb_log *log);

/* A picture for each direction of the key light, each the same as tb_render's, for a fraction of
 * its cost. On failure all frames are empty. */
TB_API tb_status tb_render_sweep(const tb_stage *stage, const tb_render_options *options,
                                 const tb_vec2 *directions, size_t count, tb_image *frames,
                                 tb_log *log);

TB_END_C

#endif
