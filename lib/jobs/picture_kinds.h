/* What a file in an artist's folder is, by its extension. */
#ifndef TOONBAKE_JOBS_PICTURE_KINDS_H
#define TOONBAKE_JOBS_PICTURE_KINDS_H

#include "base/status.h"

typedef enum picture_kind {
    NO_PICTURE,
    FLAT_PICTURE,
    LAYERED_PICTURE, /* a PSD or PSB */
    UNREAD_PICTURE   /* a painting in a format that we do not read */
} picture_kind;

picture_kind picture_kind_of(const char *path);

/* Fails with TB_BAD_INPUT, for an UNREAD_PICTURE that the result would be wrong without. */
tb_status picture_refuse(const char *path, tb_log *log);

/* Whether the extension names a format that is written, and one that loses nothing. */
bool picture_is_writable(const char *path);
bool picture_is_lossless(const char *path);

#endif
