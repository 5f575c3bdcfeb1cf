/* A preview's scene, drawn by Mesa's llvmpipe with scene.glsl and the shipped toonbake.glsl.
 *
 * The preview gives the materials, the pose and the camera. Bakes reach the shader as the files
 * store them, so none of the preview's decoding is used. Any failure ends the program. */
#ifndef TOONBAKE_TESTS_LLVMPIPE_H
#define TOONBAKE_TESTS_LLVMPIPE_H

#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>

#include "jobs/preview/preview.h"
#include "render/stage.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_PROGRAMS 64

typedef struct gl_part {
    GLuint vertices;
    GLsizei index_count;
    tb_affine to_world;
    GLuint textures[TB_MAP_COUNT];
    GLuint surface_program;
    GLuint hull_program; /* 0 where it has no outline */
} gl_part;

typedef struct gl_program {
    const char *defines;
    GLuint name;
} gl_program;

typedef struct gl_scene {
    job work;
    preview shown;
    const char *source;
    gl_part *parts;
    gl_program programs[MOST_PROGRAMS];
    int program_count;
    GLuint samples; /* framebuffers */
    GLuint resolved;
} gl_scene;

static inline void demand(bool met, const char *message) {
    if (!met) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

/* Reads a manifest and a shader, uploads everything and compiles the programs. */
void gl_scene_open(gl_scene *self, const char *manifest, const char *shader);

/* Queues one frame and the resolve of its samples. Row 0 is the top. */
void gl_scene_draw(const gl_scene *self, tb_vec2 light);

/* The steps of those. */
void gl_upload_parts(gl_scene *self);
GLuint gl_program_for(gl_scene *self, const stage_part *part, bool hull);
void gl_use_part(const gl_scene *self, size_t index, GLuint program, tb_vec2 light);

#endif
