/* Effects on the whole picture. No light changes them, so a sweep makes them once. */
#ifndef TOONBAKE_RENDER_POST_H
#define TOONBAKE_RENDER_POST_H

#include "render/depth_map.h"

/* How much of each pixel is an edge line, as one channel of bytes, from the `normal` pass. */
tb_status tb_find_edges(const tb_image *normals, const depth_map *depths,
                        const tb_render_options *options, tb_image *edges, tb_log *log);

/* Blurs the float `bloom` pass in place, by about `radius` of its pixels. */
tb_status tb_spread_bloom(tb_image *glow, float radius, tb_log *log);

#endif
