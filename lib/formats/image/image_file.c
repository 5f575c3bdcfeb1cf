#include "formats/image/image_file.h"

#include "base/bytes.h"
#include "base/file.h"
#include "formats/image/codecs.h"

static const struct {
    const char *signature;
    tb_status (*decode)(tb_span bytes, tb_image *image, tb_log *log);
    const char *unread; /* the name of a format that we know and do not read */
} readers[] = {
    {"\x89PNG", tb_png_decode}, {"v/1\x01", tb_exr_decode}, {"\xFF\xD8\xFF", tb_jpeg_decode},
    {"BM", tb_bmp_decode},      {"8BPS", tb_psd_decode},    {"GIF8", NULL, "GIF"},
    {"RIFF", NULL, "WebP"},     {"II*", NULL, "TIFF"},      {"MM", NULL, "TIFF"},
    {"DDS ", tb_dds_decode},    {"\xABKTX", NULL, "KTX"},   {"#?RADIANCE", NULL, "HDR"},
};

static tb_status decode(tb_span bytes, tb_image *image, tb_log *log) {
    if (bytes.size == 0) {
        return tb_fail(log, TB_BAD_INPUT, "the file is empty; save the image again");
    }
    for (size_t i = 0; i < TB_COUNT(readers); i++) {
        if (tb_starts_with(bytes, readers[i].signature)) {
            return readers[i].decode
                       ? readers[i].decode(bytes, image, log)
                       : tb_fail(log, TB_UNSUPPORTED, "%s images are not read; save it as PNG",
                                 readers[i].unread);
        }
    }
    if (tb_looks_like_tga(bytes)) {
        return tb_tga_decode(bytes, image, log);
    }
    if (tb_starts_with(bytes, "version https://git-lfs")) {
        return tb_fail(log, TB_BAD_INPUT, "this is a Git LFS pointer; run git lfs pull");
    }
    return tb_fail(log, TB_BAD_INPUT,
                   "this is not an image; use a PNG, TGA, JPEG, BMP, EXR, DDS or PSD");
}

tb_status tb_image_decode(tb_span bytes, tb_image *image, tb_log *log) {
    *image = (tb_image){0};
    tb_status status = decode(bytes, image, log);
    if (status != TB_OK) {
        tb_image_free(image);
    }
    return status;
}

static const struct {
    const char *extensions[2];
    tb_depth least;
    tb_depth most;
    tb_status (*encode)(const tb_image *image, tb_buffer *file, tb_log *log);
} writers[] = {
    [TB_PNG] = {{"png", "apng"}, TB_U8, TB_U16, tb_png_encode},
    [TB_TGA] = {{"tga", "tga"}, TB_U8, TB_U8, tb_tga_encode},
    [TB_JPEG] = {{"jpg", "jpeg"}, TB_U8, TB_U8, tb_jpeg_encode},
    [TB_EXR] = {{"exr", "exr"}, TB_HALF, TB_FLOAT, tb_exr_encode},
};

tb_status tb_image_format_for(const char *path, tb_image_format *format, tb_log *log) {
    for (size_t i = 0; i < TB_COUNT(writers); i++) {
        if (tb_path_has_extension(path, writers[i].extensions[0]) ||
            tb_path_has_extension(path, writers[i].extensions[1])) {
            *format = (tb_image_format)i;
            return TB_OK;
        }
    }
    return tb_fail(log, TB_BAD_USAGE,
                   "%s: the extension picks the format; end the name in .png, .tga, .exr or .jpg",
                   path);
}

tb_depth tb_image_format_depth(tb_image_format format, tb_depth wanted) {
    bool held = wanted >= writers[format].least && wanted <= writers[format].most;
    return held ? wanted : writers[format].most;
}

tb_status tb_image_encode(const tb_image *image, tb_image_format format, tb_buffer *file,
                          tb_log *log) {
    if (tb_image_format_depth(format, image->depth) != image->depth) {
        return tb_fail(log, TB_BAD_USAGE, ".%s cannot hold the depth '%s'",
                       writers[format].extensions[0], tb_depth_name((int)image->depth));
    }
    TB_TRY(writers[format].encode(image, file, log));
    return file->failed ? tb_out_of_memory(log) : TB_OK;
}
