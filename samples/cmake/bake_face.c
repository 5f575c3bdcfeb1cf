/* Bakes a face shadow map with the library: bake_face MAP.png MASK... */
#include <toonbake/face.h>
#include <toonbake/file.h>
#include <toonbake/image_file.h>

#include <stdio.h>

static tb_status read_mask(const char *path, tb_arena *arena, tb_face_mask *mask, tb_log *log) {
    *mask = (tb_face_mask){.name = path, .label = tb_path_stem(arena, path)};
    tb_span bytes;
    tb_image image;
    TB_TRY(tb_file_read(path, arena, &bytes, log));
    TB_TRY(tb_blame(log, tb_image_decode(bytes, &image, log), path));
    tb_status status = tb_face_mask_reduce(&image, TB_GROUND_AUTO, false, mask, log);
    tb_image_free(&image);
    return status;
}

static tb_status bake(tb_face_mask *masks, size_t count, tb_buffer *png, tb_log *log) {
    tb_face_set sets[2] = {{0}};
    tb_face_arrangement how = {.side = TB_SIDE_UNSTATED};
    TB_TRY(tb_face_arrange(masks, count, &how, &sets[TB_SIDE_RIGHT], log));
    tb_face_options options = tb_face_defaults();
    tb_face_report report;
    tb_image map;
    TB_TRY(tb_face_bake(sets, &options, &map, &report, log));
    tb_status status = tb_image_encode(&map, TB_PNG, png, log);
    tb_image_free(&map);
    return status;
}

int main(int count, char **words) {
    if (count < 4) {
        fputs("usage: bake_face MAP.png MASK...\n", stderr);
        return TB_BAD_USAGE;
    }
    tb_log log = {0};
    tb_arena arena = {0};
    tb_buffer png = {0};
    size_t mask_count = (size_t)count - 2;
    tb_face_mask *masks = TB_NEW(&arena, tb_face_mask, mask_count);
    tb_status status = masks ? TB_OK : tb_out_of_memory(&log);
    for (size_t i = 0; status == TB_OK && i < mask_count; i++) {
        status = read_mask(words[i + 2], &arena, &masks[i], &log);
    }
    status = status == TB_OK ? bake(masks, mask_count, &png, &log) : status;
    status = status == TB_OK ? tb_file_write(words[1], tb_buffer_span(&png), &log) : status;
    if (status != TB_OK) {
        fprintf(stderr, "%s\n", log.error);
    }
    tb_face_masks_free(masks, masks ? mask_count : 0);
    tb_buffer_free(&png);
    tb_arena_free(&arena);
    return (int)status;
}
