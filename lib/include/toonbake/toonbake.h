/* toonbake as a library. tb_run does whatever the command line does, on the disk or on the host's
 * own files. Two flat calls work on the caller's arrays. docs/library.md has examples.
 *
 * All text is UTF-8. Nothing here prints, exits or aborts. */
#ifndef TOONBAKE_TOONBAKE_H
#define TOONBAKE_TOONBAKE_H

#include "toonbake/face.h"
#include "toonbake/file.h"

TB_BEGIN_C

typedef enum tb_message_kind {
    TB_MESSAGE_ANSWER, /* what the command line prints on standard output */
    TB_MESSAGE_NOTE,   /* what was written, and how to import it */
    TB_MESSAGE_WARNING,
    TB_MESSAGE_ERROR
} tb_message_kind;

/* The names in a folder, as a host's `list` gives them. */
typedef struct tb_listing tb_listing;

/* Copies one name, without its folder. */
TB_API void tb_listing_add(tb_listing *listing, const char *name);

/* What a program gives to the library. Start it zeroed: every member is optional. A callback may
 * come from any thread of a run, but never two at once. */
typedef struct tb_host {
    void *user; /* the first argument of each callback */

    /* The host's own files. With `stat` set nothing touches the disk, and what a missing callback
     * would do fails with TB_IO_ERROR. A path has forward slashes and no "." or inner ".." in it,
     * and is relative wherever the options were; the top folder is ".".
     *
     * `stat` gets a zeroed `info`, which means that nothing is there, and sets `kind` and `size`.
     * It may set `modified` to any number that changes with the contents; otherwise the library
     * reads the file to tell. The others return whether they succeeded. */
    void (*stat)(void *user, const char *path, tb_file_info *info);
    bool (*read)(void *user, const char *path, void *data, size_t size); /* all `size` bytes */
    bool (*list)(void *user, const char *folder, tb_listing *listing);
    /* Replaces the whole file, making folders as needed. With `data` NULL, removes it. */
    bool (*write)(void *user, const char *path, const void *data, size_t size);

    /* From 0 to 1, for each long stage of a job. */
    void (*progress)(void *user, double fraction);

    /* One or more lines, with no line end after the last. An option's name stands between
     * backticks, as in "pass `replace`". */
    void (*message)(void *user, tb_message_kind kind, const char *text);

    /* Asked every few milliseconds. Once it says true the run ends with TB_CANCELLED, and every
     * output is whole: the old one, or a new one that was finished. */
    bool (*cancelled)(void *user);

    int threads; /* 0 for one on each core */

    /* Roughly how many bytes of decoded models and textures to keep between runs. A file that has
     * changed is always read again. */
    size_t cache_size;
} tb_host;

/* A context does one run at a time. Several contexts may run side by side. */
typedef struct tb_context tb_context;

/* Copies `host`; NULL means the disk and every core. Returns NULL if memory runs out. */
TB_API tb_context *tb_context_create(const tb_host *host);

/* Safe on NULL. */
TB_API void tb_context_destroy(tb_context *context);

/* Runs the command with this name, such as "face bake". `options_json` is an object with the keys
 * of a manifest's step, or NULL for none; its paths start from the working folder.
 *
 * Unless `result_json` is NULL it receives the answer of `--json`, also after a failure, whose
 * cause is its "error". Release it with tb_free. It is NULL only if memory ran out. */
TB_API tb_status tb_run(tb_context *context, const char *name, const char *options_json,
                        char **result_json);

/* Safe on NULL. */
TB_API void tb_free(void *result);

/* In the flat calls `context`, which gives threads, progress and cancelling, may be NULL, and so
 * may `log`. An argument that cannot be right fails with TB_BAD_USAGE. */

/* Outline directions for a triangle mesh: one unit vector for each vertex, the same for all
 * vertices at one position. `positions` and `normals` hold three floats for each vertex, and
 * `indices` three vertices for each triangle, counter-clockwise from the front. A vertex that no
 * triangle uses gets zeros. */
TB_API tb_status tb_smooth_normals(tb_context *context, const float *positions, size_t vertex_count,
                                   const uint32_t *indices, size_t index_count, float *normals,
                                   tb_log *log);

/* A face shadow map from masks in any order, white where lit, with the light on the right. `angles`
 * has one for each mask, the least for the most lit, or is NULL for even steps from 0 to 180.
 * `options` may be NULL for tb_face_defaults(). Release `map` with tb_image_free. */
TB_API tb_status tb_face_map(tb_context *context, const tb_image *masks, size_t count,
                             const double *angles, const tb_face_options *options, tb_image *map,
                             tb_log *log);

TB_END_C

#endif
