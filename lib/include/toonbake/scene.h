/* The scene that every model format fills.
 *
 * Mesh data keeps the file's own order, units, axes and V direction, so that an attribute computed
 * for it can be patched back. `world` transforms lead to glTF's space: metres, +Y up, facing +Z.
 * Readers guarantee that every index is in range, that positions are finite, that a face has at
 * least three corners, and that nodes form a forest. An index of -1 means none. Names are never
 * NULL. A mesh's arrays may be the file's own bytes, so never write to those that were read. */
#ifndef TOONBAKE_SCENE_H
#define TOONBAKE_SCENE_H

#include "toonbake/image.h"

TB_BEGIN_C

#define TB_MAX_UV_SETS 8
#define TB_INFLUENCES 4
#define TB_NO_CORNER UINT32_MAX

typedef enum tb_slot {
    TB_NORMAL,  /* 3 wide */
    TB_TANGENT, /* 4 wide: the bitangent is cross(normal, xyz)·w and points up the image */
    TB_COLOR,   /* 4 wide, as stored: colour set 0, the one that engines read */
    TB_UV0,     /* 2 wide, and 4 for PMX's extra sets; set n is TB_UV0 + n */
    TB_SLOT_COUNT = TB_UV0 + TB_MAX_UV_SETS
} tb_slot;

/* A value for each corner of a mesh. */
typedef struct tb_attribute {
    float *values; /* count × width; NULL when the mesh has no such attribute */
    uint32_t count;
    int width;
    const uint32_t *indices; /* by corner, and often the mesh's `corner_vertices` itself; NULL when
                                corner i has value i */
    tb_tag tag;              /* what we baked into it */
} tb_attribute;

/* Consecutive faces with one material: a glTF primitive, or a stretch of an FBX or OBJ mesh. */
typedef struct tb_mesh_run {
    uint32_t first_face;
    uint32_t face_count;
    int material_slot; /* into the `materials` of a node that shows the mesh, if it has so many */
    uint32_t absent;   /* bit 1 << slot: the mesh has that attribute but this run does not, and its
                          values here are filler (white, or else zero) */
    uint32_t untagged; /* the same bits: the attribute's tag is about other runs, not this one */
} tb_mesh_run;

/* A blend shape, as offsets for the vertices that move. */
typedef struct tb_shape {
    const char *name;
    float weight; /* as saved, where 1 is the full shape */
    uint32_t count;
    uint32_t *vertices;
    tb_vec3 *offsets;
    tb_vec3 *normal_offsets; /* or NULL */
} tb_shape;

/* A vertex's strongest joints, as indices into its node's skin. Weights sum to 1, or to 0 for a
 * vertex that follows the node alone. */
typedef struct tb_influence {
    uint16_t joints[TB_INFLUENCES];
    float weights[TB_INFLUENCES];
} tb_influence;

/* Polygons, counter-clockwise from the front. Points and lines are not in the scene. */
typedef struct tb_mesh {
    const char *name;
    uint32_t vertex_count;
    tb_vec3 *positions;
    tb_influence *influences; /* by vertex, or NULL */
    uint32_t face_count;
    uint32_t *face_starts; /* face_count + 1 corner numbers; NULL when all faces are triangles */
    uint32_t corner_count;
    uint32_t *corner_vertices;
    tb_attribute attributes[TB_SLOT_COUNT];
    uint32_t run_count; /* the runs cover the faces, in order */
    tb_mesh_run *runs;
    uint32_t shape_count;
    tb_shape *shapes;
} tb_mesh;

/* A vertex is posed by the sum of weight × joint's world × inverse bind. */
typedef struct tb_skin {
    uint32_t joint_count;
    int *joints; /* nodes */
    tb_affine *inverse_binds;
} tb_skin;

typedef struct tb_node {
    const char *name;
    int parent;
    tb_affine local;
    tb_affine world;    /* the scene's `root`, then each `local` from the top down */
    tb_affine geometry; /* moves the node's own mesh, and not its children */
    int mesh;
    int skin;
    uint32_t material_count;
    int *materials;
    bool hidden; /* outside the default scene, switched off, or a lower level of detail */
} tb_node;

/* An encoded image, in the model's file or beside it. */
typedef struct tb_picture {
    const char *name; /* as the model spells it */
    const char *path; /* the local file that it was found at, or NULL */
    tb_span bytes;    /* when it is embedded */
} tb_picture;

typedef enum tb_wrap { TB_REPEAT, TB_CLAMP, TB_MIRROR } tb_wrap;

typedef struct tb_texture {
    int picture;
    int uv_set;
    tb_wrap wrap_u;
    tb_wrap wrap_v;
    bool nearest;
    float transform[2][3]; /* rows that take (u, v, 1), with v down the image, to the tap */
} tb_texture;

typedef enum tb_texture_role {
    TB_BASE_MAP,
    TB_SHADE_MAP,
    TB_SHADE_SHIFT_MAP, /* R */
    TB_NORMAL_MAP,
    TB_EMISSION_MAP,
    TB_MATCAP_MAP,
    TB_RIM_MAP,
    TB_OUTLINE_WIDTH_MAP, /* G */
    TB_TOON_MAP,          /* PMX's upright ramp, lit at the top */
    TB_TEXTURE_ROLE_COUNT
} tb_texture_role;

typedef enum tb_alpha_mode { TB_OPAQUE, TB_CUTOUT, TB_BLEND } tb_alpha_mode;
typedef enum tb_width_mode { TB_NO_WIDTH, TB_WORLD_WIDTH, TB_SCREEN_WIDTH } tb_width_mode;

/* Colours are linear. The toon values mean what they do in MToon 1.0. */
typedef struct tb_material {
    const char *name;
    tb_vec4 base_color;
    tb_vec3 emission;
    float metallic;
    float roughness;
    tb_texture textures[TB_TEXTURE_ROLE_COUNT];
    tb_alpha_mode alpha_mode;
    float alpha_cutoff;
    int draw_order; /* among blended materials, lowest first */
    bool double_sided;
    bool unlit;
    bool toon; /* the file states the values below */
    tb_vec3 shade_color;
    float shade_shift;
    float shade_shift_scale;
    float toony;
    tb_vec3 matcap_color;
    bool matcap_multiplies; /* PMX's .sph; otherwise a matcap adds */
    tb_vec3 rim_color;
    float rim_power;
    float rim_lift;
    tb_width_mode outline_mode;
    float outline_width; /* metres, or a share of the picture's height */
    tb_vec3 outline_color;
    const char *other_name; /* PMX's English one; may be NULL */
} tb_material;

typedef struct tb_scene {
    tb_affine root;     /* from the file's units and axes to glTF's */
    bool v_up;          /* v = 0 is the image's bottom, as in FBX and OBJ */
    bool tangents_used; /* engines take the file's tangents (glTF) and do not compute their own */
    int head;           /* the node that the file calls the humanoid's head */
    uint32_t mesh_count;
    tb_mesh *meshes;
    uint32_t node_count;
    tb_node *nodes;
    uint32_t skin_count;
    tb_skin *skins;
    uint32_t material_count;
    tb_material *materials;
    uint32_t picture_count;
    tb_picture *pictures;
    bool vrm;         /* the file has a VRM extension, of either version */
    int neck;         /* more nodes of the humanoid */
    int eyes[2];      /* its left, then its right */
    bool edge_scales; /* vertex alpha is PMX's edge scale: the outline's width, which may pass 1 */
} tb_scene;

/* An empty scene; a node with nothing on it; a white, opaque material with no textures. */
TB_API tb_scene tb_scene_defaults(void);
TB_API tb_node tb_node_defaults(void);
TB_API tb_material tb_material_defaults(void);

/* Sets every node's `world`. Refuses a node that is its own ancestor. */
TB_API tb_status tb_scene_update(tb_scene *scene, tb_log *log);

/* Which runs of which meshes a name stands for. */
typedef struct tb_selection {
    bool **runs;  /* by mesh, then by run; NULL for a mesh with none selected */
    bool **faces; /* NULL, or NULL for a mesh, where whole runs are meant; else by mesh, then by
                     face */
} tb_selection;

/* Selects the union of `parts`: each a mesh, node or material name, or MESH/MATERIAL. No parts
 * select everything. A part that matches nothing fails with the list of names. */
TB_API tb_status tb_scene_select(const tb_scene *scene, const char *const *parts, size_t part_count,
                                 tb_arena *arena, tb_selection *selection, tb_log *log);

TB_END_C

#endif
