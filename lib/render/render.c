/* One view under many lights: what the passes and terms need first, and then the pictures. */
#include "render/paint.h"
#include "render/post.h"
#include "render/progress.h"

#define LIGHTS_AT_ONCE 36 /* so that a tile's canvases stay in the cache */
#define SHADOWS_AT_ONCE 4 /* each takes a map */
#define SMALLEST_SHADOW_MAP 256
#define LARGEST_SHADOW_MAP 2048
#define BLOOM_HEIGHT 256 /* bloom is blurred at about this size */

typedef struct preparation {
    render_loan loan;
    view seen;
    depth_map depths;
    depth_map hair_depths;
    tb_image edges;
    tb_image bloom;
} preparation;

tb_render_options tb_render_defaults(void) {
    return (tb_render_options){.width = 1024,
                               .height = 1024,
                               .key = {{45, 30}, {1, 1, 1}, 1},
                               .bloom_radius = 0.04F,
                               .edge_depth = 0.03F,
                               .edge_normal = 50};
}

static tb_status find_depths(const tb_stage *stage, const depth_lender *lender,
                             const projection *lens, view_content content, depth_map *map,
                             tb_log *log) {
    return lender ? lender->lend(lender->context, lens, content, map, log)
                  : tb_depth_map_create(stage, lens, content, map, log);
}

static tb_status make_edges(const tb_stage *stage, const tb_render_options *options,
                            preparation *made, tb_log *log) {
    tb_render_options plain = *options;
    plain.pass = TB_PASS_NORMAL;
    plain.depth = TB_U8;
    plain.background = (tb_vec4){0};
    tb_image normals = {0};
    TB_TRY(tb_render(stage, &plain, &normals, log));
    tb_status status = tb_find_edges(&normals, &made->depths, options, &made->edges, log);
    tb_image_free(&normals);
    return status;
}

static tb_status make_bloom(const tb_stage *stage, const tb_render_options *options,
                            tb_image *bloom, tb_log *log) {
    int shrink = tb_max_int(options->height / BLOOM_HEIGHT, 1);
    tb_render_options small = *options;
    small.pass = TB_PASS_BLOOM;
    small.depth = TB_FLOAT;
    small.background = (tb_vec4){0};
    small.width = tb_max_int((options->width + shrink / 2) / shrink, 1);
    small.height = (options->height + shrink / 2) / shrink;
    TB_TRY(tb_render(stage, &small, bloom, log));
    return tb_spread_bloom(bloom, options->bloom_radius * (float)small.height, log);
}

static tb_status prepare(const tb_stage *stage, const tb_render_options *options, preparation *made,
                         tb_log *log) {
    tb_pass pass = options->pass;
    bool color = pass == TB_PASS_COLOR;
    bool lines = color || pass == TB_PASS_OUTLINE;
    bool edges = lines && options->edges != TB_NO_EDGES;
    bool rims = false;
    bool hair = false;
    bool bloom = false;
    for (size_t i = 0; i < stage->part_count; i++) {
        const tb_style *style = &stage->parts[i].style;
        rims = rims || style->rim.depth > 0 || style->rim.fill > 0;
        hair = hair || style->shadow.hair_offset > 0;
        bloom = bloom || style->glow.bloom > 0;
    }
    projection lens = tb_camera_project(stage, &options->camera, options->width, options->height);
    lens.port.aliased = options->aliased;
    if (edges || (rims && (color || pass == TB_PASS_RIM))) {
        TB_TRY(find_depths(stage, made->loan.depths, &lens, SOLIDS_ONLY, &made->depths, log));
    }
    if (hair && (color || pass == TB_PASS_SHADOW)) {
        TB_TRY(find_depths(stage, made->loan.depths, &lens, HAIR_ONLY, &made->hair_depths, log));
    }
    TB_TRY(edges ? make_edges(stage, options, made, log) : TB_OK);
    TB_TRY(bloom && color ? make_bloom(stage, options, &made->bloom, log) : TB_OK);
    return tb_view_create(stage, &lens, lines ? SURFACES_AND_LINES : SURFACES_ONLY, &made->seen,
                          log);
}

/* Its texels are about the size of the picture's pixels. */
static projection shadow_lens(const tb_stage *stage, const tb_render_options *options,
                              tb_vec2 direction) {
    float pixels = stage->radius / options->camera.half_height * (float)options->height;
    int side = (int)tb_clamp(pixels, SMALLEST_SHADOW_MAP, LARGEST_SHADOW_MAP);
    tb_camera light = {direction.x, direction.y, stage->centre, .half_height = stage->radius,
                       .ortho = true};
    return tb_camera_project(stage, &light, side, side);
}

static tb_status paint_group(const tb_stage *stage, const depth_lender *lender, painting task,
                             const tb_vec2 *directions, bool shadows, tb_log *log) {
    tb_vec3 toward[LIGHTS_AT_ONCE];
    depth_map maps[SHADOWS_AT_ONCE] = {0};
    tb_status status = TB_OK;
    for (size_t i = 0; status == TB_OK && i < task.count; i++) {
        toward[i] = tb_direction(directions[i].x, directions[i].y);
        if (shadows) {
            projection lens = shadow_lens(stage, task.frame.options, directions[i]);
            status = find_depths(stage, lender, &lens, SOLIDS_ONLY, &maps[i], log);
        }
    }
    task.toward_key = toward;
    task.shadow_maps = shadows ? maps : NULL;
    status = status == TB_OK ? tb_paint_pictures(&task, log) : status;
    for (size_t i = 0; i < TB_COUNT(maps); i++) {
        tb_depth_map_free(&maps[i]);
    }
    return status;
}

static tb_status paint_all(const tb_stage *stage, const tb_render_options *options,
                           const preparation *made, const tb_vec2 *directions, size_t count,
                           tb_image *frames, tb_log *log) {
    bool codes = options->depth == TB_U8 || options->depth == TB_U16;
    const tb_image *earlier = made->loan.faces.earlier;
    for (size_t i = 0; i < count; i++) {
        TB_TRY(earlier ? tb_image_convert(earlier, 4, options->depth, &frames[i], log)
                       : tb_image_create(&frames[i], options->width, options->height, 4,
                                         options->depth, log));
        if (tb_pass_is_light(options->pass)) {
            frames[i].transfer = codes ? TB_SRGB : TB_LINEAR;
        }
    }
    painting task = {.frame = {&made->seen, options, made->depths.codes ? &made->depths : NULL,
                               made->hair_depths.codes ? &made->hair_depths : NULL},
                     .edges = made->edges.pixels ? &made->edges : NULL,
                     .bloom = made->bloom.pixels ? &made->bloom : NULL,
                     .faces = made->loan.faces};
    bool shadows = options->cast_shadows && tb_pass_takes_light(options->pass);
    size_t group = shadows ? SHADOWS_AT_ONCE : LIGHTS_AT_ONCE;
    for (size_t first = 0; first < count; first += group) {
        task.count = count - first < group ? count - first : group;
        task.pictures = frames + first;
        progress_share share;
        enter_share(log, &share, (double)first / (double)count, (double)task.count / (double)count);
        tb_status status =
            paint_group(stage, made->loan.depths, task, directions + first, shadows, log);
        leave_share(log, &share);
        TB_TRY(status);
    }
    return TB_OK;
}

tb_status tb_render_borrowing(const tb_stage *stage, const tb_render_options *options,
                              render_loan loan, const tb_vec2 *directions, size_t count,
                              tb_image *frames, tb_log *log) {
    for (size_t i = 0; i < count; i++) {
        frames[i] = (tb_image){0};
    }
    TB_TRY(tb_image_check_size(options->width, options->height, 4, options->depth, log));
    preparation made = {loan};
    progress_share none; /* the pictures that effects are made from do not count */
    enter_share(log, &none, 0, 0);
    tb_status status = prepare(stage, options, &made, log);
    leave_share(log, &none);
    if (status == TB_OK) {
        status = paint_all(stage, options, &made, directions, count, frames, log);
    }
    tb_view_free(&made.seen);
    tb_depth_map_free(&made.depths);
    tb_depth_map_free(&made.hair_depths);
    tb_image_free(&made.edges);
    tb_image_free(&made.bloom);
    for (size_t i = 0; status != TB_OK && i < count; i++) {
        tb_image_free(&frames[i]);
    }
    return status;
}

tb_status tb_render_sweep(const tb_stage *stage, const tb_render_options *options,
                          const tb_vec2 *directions, size_t count, tb_image *frames, tb_log *log) {
    return tb_render_borrowing(stage, options, (render_loan){0}, directions, count, frames, log);
}

tb_status tb_render(const tb_stage *stage, const tb_render_options *options, tb_image *frame,
                    tb_log *log) {
    return tb_render_sweep(stage, options, &options->key.direction, 1, frame, log);
}
