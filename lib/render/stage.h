/* A posed model, ready to draw from any side. */
#ifndef TOONBAKE_RENDER_STAGE_H
#define TOONBAKE_RENDER_STAGE_H

#include "conventions/curvature_store.h"
#include "conventions/face_target.h"
#include "conventions/lightmap_layout.h"
#include "conventions/lut_axes.h"
#include "conventions/ramp_layout.h"
#include "mesh/surface.h"
#include "render/render.h"
#include "render/texture.h"

typedef struct surface_vertex {
    tb_vec3 normal;
    tb_vec2 uv[2];
    float curvature; /* as stored */
} surface_vertex;

/* A channel that is absent, or that holds a bake, is 1. */
typedef struct paint_vertex {
    tb_vec4 color;
    tb_vec4 tangent;
} paint_vertex;

typedef struct hull_vertex {
    tb_vec3 direction;
    float width;
    float thinning;
    float push;
    uint8_t stored_color[4]; /* bakes and all, for the pass that shows it */
} hull_vertex;

/* The head's own frame in the world, and the sphere that stands for it. */
typedef struct head_frame {
    tb_vec3 forward;
    tb_vec3 right;
    tb_vec3 centre;
    float radius;
} head_frame;

/* What an image's tag says of it. */
typedef struct map_reading {
    tb_ramp_shape ramp;
    tb_ramp_course ramp_course; /* as it was read; it runs across by now */
    bool ramp_is_tagged;
    bool has_alpha;
    tb_lut_axes lut;
    tb_face_convention face;
    tb_lightmap_layout lightmap;
    tb_curvature_store curvature;
    float spread; /* of a lines texture */
} map_reading;

typedef struct stage_map {
    texture sampled;
    map_reading reading;
    int picture;
    int role;    /* the first that asked for it */
    bool shared; /* its texture is not the stage's to free */
} stage_map;

typedef struct stage_part {
    tb_style style; /* with each `uv_set` turned into 0 or 1, for `uv_sets` */
    int uv_sets[2];
    const stage_map *maps[TB_MAP_COUNT];
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t *indices;
    uint32_t *corners; /* by vertex, the mesh's corner that it was made from */
    tb_vec3 *positions;
    surface_vertex *surface;
    paint_vertex *paint; /* NULL with no colours and no need of tangents */
    hull_vertex *hull;
    bool painted[4]; /* the colour's channels that an artist filled */
    bool has_curvature;
    tb_curvature_store curvature;
    head_frame head;
    bool takes_cloth_band; /* of its ramp, and not the skin's, where no lightmap says which */
    bool sides_swapped;    /* its face map is lit longest on the left of a front view */
} stage_part;

struct tb_stage {
    stage_part *parts; /* as they were given; a hidden one has no triangles */
    size_t part_count;
    stage_map *maps;
    size_t map_count;
    tb_vec3 centre; /* a sphere that holds everything */
    float radius;
    tb_arena arena;
};

/* Whether the codes of a map in this role are sRGB, unless its file says otherwise. */
bool tb_map_is_color(int map);

/* How a part's maps are read, by their own tags under whatever its style says of them. */
tb_ramp_shape tb_part_ramp_shape(const stage_part *part);
tb_ramp_curve tb_part_ramp_curve(const stage_part *part);
int tb_part_band(const stage_part *part, tb_ramp_shape shape, float lightmap_alpha);
bool tb_part_has_ids(const stage_part *part); /* in its lightmap's alpha */
tb_ramp_layout tb_part_id_layout(const stage_part *part);
bool tb_part_ids_tell_skin(const stage_part *part);
bool tb_part_alpha_holds_lines(const stage_part *part); /* the lightmap's */
bool tb_part_shade_is_base(const stage_part *part);
tb_face_convention tb_part_face_convention(const stage_part *part); /* it must have a face map */
/* Fills a map whose `picture` and `role` are set. */
tb_status tb_stage_map_load(stage_map *map, const tb_stage_options *options, tb_log *log);

/* Roughly, in bytes. */
size_t tb_stage_map_size(const stage_map *map);

/* Gets the options' `context`, and may fill `map` with one that outlives the stage. */
typedef tb_status tb_map_sharer(void *context, stage_map *map, tb_log *log);

/* As tb_stage_create, but each map is first asked of `share`, unless that is NULL. */
tb_status tb_stage_create_sharing(const tb_scene *scene, const tb_parts *parts,
                                  const tb_stage_options *options, tb_map_sharer *share,
                                  tb_stage **stage, tb_log *log);

/* Loads each map that a visible part names, in parallel. */
tb_status tb_stage_load_maps(tb_stage *stage, const tb_stage_options *options, tb_map_sharer *share,
                             tb_log *log);

/* A copy of `scene` that shares all but what the pose changes. */
tb_status tb_pose_scene(const tb_scene *scene, const tb_pose *pose, tb_arena *arena,
                        tb_scene *posed, tb_log *log);

/* Fills the vertices and triangles of parts that share a node. */
tb_status tb_stage_build_node(const tb_scene *scene, const tb_part *parts, size_t count,
                              stage_part *built, tb_arena *arena, tb_log *log);

static inline bool is_in_part(const tb_part *part, uint32_t face) {
    return !part->labels || part->labels[face] == part->label;
}

uint32_t tb_part_triangle_count(const tb_mesh *mesh, const tb_part *part);

/* Lists the mesh's corners for each of those triangles, backward if `mirrored`. */
void tb_part_corners(const tb_mesh *mesh, const tb_triangles *triangles, const tb_part *wanted,
                     bool mirrored, uint32_t *corners);

bool tb_part_needs_tangents(const stage_part *part);
bool tb_part_needs_head(const stage_part *part);

/* Gives the built parts their heads. `rest` is the scene before posing. */
void tb_stage_place_heads(const tb_scene *rest, const tb_scene *scene, const tb_parts *parts,
                          stage_part *built);

/* The end of the parts, from `first` on, that share its node. */
static inline size_t node_end(const tb_parts *parts, size_t first) {
    size_t end = first;
    while (end < parts->count && parts->items[end].node == parts->items[first].node) {
        end++;
    }
    return end;
}

#endif
