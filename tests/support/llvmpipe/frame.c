/* The context, the framebuffers and the order of the draws. */
#include "llvmpipe.h"

#include <string.h>

#define SAMPLE_COUNT 4

static void start_context(void) {
    static const int wanted[] = {OSMESA_PROFILE,
                                 OSMESA_CORE_PROFILE,
                                 OSMESA_CONTEXT_MAJOR_VERSION,
                                 3,
                                 OSMESA_CONTEXT_MINOR_VERSION,
                                 3,
                                 0};
    static uint32_t window;
    OSMesaContext context = OSMesaCreateContextAttribs(wanted, NULL);
    demand(context && OSMesaMakeCurrent(context, &window, GL_UNSIGNED_BYTE, 1, 1) &&
               strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"),
           "OSMesa gives no OpenGL 3.3 on llvmpipe");
}

static void add_buffer(const tb_render_options *options, int samples, GLenum format, GLenum use) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, options->width,
                                     options->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, use, GL_RENDERBUFFER, buffer);
}

static GLuint make_framebuffer(const tb_render_options *options, int samples) {
    GLuint name = 0;
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    add_buffer(options, samples, options->depth == TB_U8 ? GL_SRGB8_ALPHA8 : GL_RGBA32F,
               GL_COLOR_ATTACHMENT0);
    return name;
}

void gl_scene_open(gl_scene *self, const char *manifest, const char *shader) {
    *self = (gl_scene){0};
    job_start(&self->work, NULL, NULL);
    preview_settings settings;
    tb_span source = {0};
    demand(preview_read_manifest(&self->work, manifest, &settings) == TB_OK &&
               preview_open(&self->work, &settings, &self->shown) == TB_OK &&
               preview_stage(&self->shown, 0) == TB_OK &&
               tb_file_read(shader, &self->shown.subject.model.arena, &source, &self->work.log) ==
                   TB_OK,
           self->work.log.error);
    self->source = (const char *)source.data;
    start_context();
    gl_upload_parts(self);
    const tb_render_options *options = &self->shown.render;
    bool lines = options->pass == TB_PASS_COLOR || options->pass == TB_PASS_OUTLINE;
    for (size_t i = 0; i < self->shown.stage->part_count; i++) {
        const stage_part *part = &self->shown.stage->parts[i];
        self->parts[i].surface_program = gl_program_for(self, part, false);
        if (lines && part->style.lines.outline == TB_HULL) {
            self->parts[i].hull_program = gl_program_for(self, part, true);
        }
    }
    int samples = options->aliased ? 0 : SAMPLE_COUNT;
    self->resolved = make_framebuffer(options, 0);
    self->samples = make_framebuffer(options, samples);
    add_buffer(options, samples, GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT);
    glViewport(0, 0, options->width, options->height);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glFrontFace(GL_CW); /* y is turned over */
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    demand(glGetError() == GL_NO_ERROR, "OpenGL refused the scene");
}

static void draw_parts(const gl_scene *self, bool hulls, bool blended, tb_vec2 light) {
    glCullFace(hulls ? GL_FRONT : GL_BACK);
    glDepthFunc(hulls ? GL_LESS : GL_LEQUAL);
    (blended ? glEnable : glDisable)(GL_BLEND);
    glDepthMask(!blended);
    for (size_t i = 0; i < self->shown.stage->part_count; i++) {
        const tb_style *style = &self->shown.stage->parts[i].style;
        const gl_part *part = &self->parts[i];
        bool due = hulls ? part->hull_program != 0 : blended == (style->alpha_mode == TB_BLEND);
        if (due && part->index_count > 0) {
            (style->double_sided && !hulls ? glDisable : glEnable)(GL_CULL_FACE);
            gl_use_part(self, i, hulls ? part->hull_program : part->surface_program, light);
            glDrawElements(GL_TRIANGLES, part->index_count, GL_UNSIGNED_INT, NULL);
        }
    }
}

/* Hulls follow the surfaces, so that the depth test spares most of their shading. */
void gl_scene_draw(const gl_scene *self, tb_vec2 light) {
    int width = self->shown.render.width;
    int height = self->shown.render.height;
    glBindFramebuffer(GL_FRAMEBUFFER, self->samples);
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_parts(self, false, false, light);
    draw_parts(self, true, false, light);
    draw_parts(self, false, true, light);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, self->resolved);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}
