#include "jobs/picture_kinds.h"

#include "formats/psd/psd.h"
#include "toonbake/image_file.h"

picture_kind picture_kind_of(const char *path) {
    static const char *const flat[] = {"png", "tga", "jpg", "jpeg", "bmp", "exr", "dds", NULL};
    static const char *const unread[] = {"tif", "tiff",    "webp",      "gif", "avif", "heic",
                                         "jxl", "jfif",    "hdr",       "pgm", "ppm",  "svg",
                                         "kra", "ora",     "clip",      "xcf", "sai",  "sai2",
                                         "mdp", "afphoto", "procreate", "pdn", NULL};
    if (tb_path_has_extension_among(path, flat)) {
        return FLAT_PICTURE;
    }
    if (tb_is_psd_path(path)) {
        return LAYERED_PICTURE;
    }
    return tb_path_has_extension_among(path, unread) ? UNREAD_PICTURE : NO_PICTURE;
}

tb_status picture_refuse(const char *path, tb_log *log) {
    return tb_fail(log, TB_BAD_INPUT,
                   "%s: it seems to belong with the pictures beside it, but .%s files cannot be "
                   "read; save it as PNG, TGA, EXR or PSD, or move it away",
                   path, tb_path_extension(path));
}

bool picture_is_writable(const char *path) {
    tb_image_format format = TB_PNG;
    return tb_image_format_for(path, &format, NULL) == TB_OK;
}

bool picture_is_lossless(const char *path) {
    tb_image_format format = TB_PNG;
    return tb_image_format_for(path, &format, NULL) == TB_OK && format != TB_JPEG;
}
