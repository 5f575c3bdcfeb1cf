/* Triangles drawn where their UVs put them on a texture, and padding past their islands. */
#ifndef TOONBAKE_MESH_UV_RASTER_H
#define TOONBAKE_MESH_UV_RASTER_H

#include "mesh/scene.h"

/* The selected triangles that have a UV set, in the order of meshes and faces. */
typedef struct tb_uv_layout {
    uint32_t count;
    uint32_t *meshes;  /* by triangle */
    uint32_t *corners; /* three for each: corners of its mesh */
    tb_vec2 *uvs;      /* three for each, with v down the image. Each triangle is moved by whole
                          tiles until its centre is on the image */
} tb_uv_layout;

/* Leaves out runs without the UV set and triangles whose UVs are not numbers. Fails with
 * TB_BAD_INPUT if none is left. */
tb_status tb_uv_layout_gather(const tb_scene *scene, const tb_selection *selection, int uv_set,
                              tb_arena *arena, tb_uv_layout *layout, tb_log *log);

/* Moves one triangle as a layout has it. False where the UVs are not numbers. */
bool tb_uv_move_onto_image(tb_vec2 uvs[3]);

/* Of the covered texels: more than neighbouring islands share by accident. */
#define TB_MIXED_OVERLAP 0.05

/* Fails with TB_BAD_INPUT if two selected materials have base textures of their own. Their UVs mean
 * different things, so where they overlap, no one texture serves both. */
tb_status tb_check_one_texture(const tb_scene *scene, const tb_selection *selection, tb_log *log);

/* A texel belongs to the triangles that hold its centre, in either winding. A centre on an edge
 * goes to one side, so neighbours leave no gap and share no texel. A triangle that would vanish
 * between centres takes the texel that it lies in, if that is free. */
typedef struct tb_uv_raster {
    int width;
    int height;
    const tb_vec2 *uvs;  /* the layout's, borrowed */
    uint8_t *counts;     /* by texel: how many triangles lie on it, up to 255 */
    uint32_t *triangles; /* by texel: the first of them; unset where the count is 0 */
    size_t covered;      /* texels with a count of 1 or more */
    size_t overlapped;   /* and of 2 or more */
} tb_uv_raster;

/* Reads only the layout's `count` and `uvs`. What lies off the image is cut. */
tb_status tb_uv_rasterize(const tb_uv_layout *layout, int width, int height, tb_uv_raster *raster,
                          tb_log *log);

/* Safe on a zeroed or freed raster. */
void tb_uv_raster_free(tb_uv_raster *raster);

/* The weights of a covered texel's centre on its triangle's corners: none negative, with sum 1. */
tb_vec3 tb_uv_raster_weights(const tb_uv_raster *raster, int x, int y);

/* Row `y` as `channels` floats for each texel, from `values`, which has as many for each of the
 * layout's corners. Uncovered texels are 0. Threads may take different rows. */
void tb_uv_raster_row(const tb_uv_raster *raster, int y, const float *values, int channels,
                      float *row);

/* Fills a texture of the raster's size from `values`, as tb_uv_raster_row does for each row, and
 * pads its islands. */
tb_status tb_uv_raster_paint(const tb_uv_raster *raster, const float *values, tb_image *texture,
                             tb_log *log);

/* Gives each texel whose byte of `covered` is 0 the value of the nearest one whose byte is not, so
 * that filtering and mipmaps bleed nothing. A raster's `counts` will do. Takes linear time. */
tb_status tb_pad_islands(tb_image *image, const uint8_t *covered, tb_log *log);

#endif
