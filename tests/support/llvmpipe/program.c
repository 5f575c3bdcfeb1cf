/* A program for each set of features, so that no material pays for another's, and its uniforms. */
#include "llvmpipe.h"

#include <string.h>

static const struct {
    int role;
    const char *name;
} samplers[] = {
    {TB_BASE_MAP, "base_map"},       {TB_LIGHTMAP, "lightmap"}, {TB_FACE_MAP, "face_map"},
    {TB_RAMP, "ramp_map"},           {TB_SKIN_LUT, "skin_lut"}, {TB_PAINT_LUT, "paint_lut"},
    {TB_LINES_MAP, "lines_map"},     {TB_HULL_MAP, "hull_map"}, {TB_CURVATURE_MAP, "curvature_map"},
    {TB_SOFTNESS_MAP, "probed_map"},
};

static void attach(GLuint program, GLenum type, const char *defines, const char *source) {
    const char *texts[] = {"#version 330 core\n",
                           type == GL_VERTEX_SHADER ? "#define VERTEX\n" : "", defines, source};
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, TB_COUNT(texts), texts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char message[4096] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof message, NULL, message);
    demand(compiled, message);
    glAttachShader(program, shader);
}

static GLuint link_program(const char *defines, const char *source) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, defines, source);
    attach(program, GL_FRAGMENT_SHADER, defines, source);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    demand(linked, "the shaders do not link");
    glUseProgram(program);
    for (int k = 0; k < (int)TB_COUNT(samplers); k++) {
        glUniform1i(glGetUniformLocation(program, samplers[k].name), k);
    }
    return program;
}

static void define(tb_buffer *text, bool wanted, const char *prefix, const char *name) {
    if (wanted) {
        tb_buffer_print(text, "#define %s%s\n", prefix, name);
    }
}

GLuint gl_program_for(gl_scene *self, const stage_part *part, bool hull) {
    const tb_style *style = &part->style;
    const tb_render_options *options = &self->shown.render;
    bool color = options->pass == TB_PASS_COLOR && (!hull || style->lines.from_base);
    bool shaded = !hull && options->pass != TB_PASS_OUTLINE;
    tb_buffer text = {0};
    define(&text, true, "PASS_", tb_pass_name((int)options->pass));
    define(&text, shaded, "MODEL_", tb_diffuse_name((int)style->model));
    define(&text, shaded && style->face.sphere > 0, "", "SPHERE");
    define(&text, hull, "", "HULL");
    define(&text, hull && color, "", "FROM_BASE");
    define(&text, options->aliased, "", "ALIASED");
    define(&text, style->alpha_mode == TB_CUTOUT, "", "CUTOUT");
    define(&text, style->alpha_mode == TB_BLEND, "", hull ? "CUTOUT" : "BLEND");
    for (size_t k = 0; k < TB_COUNT(samplers); k++) {
        int role = samplers[k].role;
        bool used = role == TB_BASE_MAP ? color || style->alpha_mode != TB_OPAQUE
                                        : hull == (role == TB_HULL_MAP);
        define(&text, used && part->maps[role], "HAS_", samplers[k].name);
    }
    const char *defines = tb_arena_text(&self->shown.subject.model.arena, text.data, text.size);
    demand(defines && !text.failed, "out of memory");
    tb_buffer_free(&text);
    for (int i = 0; i < self->program_count; i++) {
        if (strcmp(self->programs[i].defines, defines) == 0) {
            return self->programs[i].name;
        }
    }
    demand(self->program_count < MOST_PROGRAMS, "too many kinds of material");
    GLuint name = link_program(defines, self->source);
    self->programs[self->program_count++] = (gl_program){defines, name};
    return name;
}

static void set_number(GLuint program, const char *name, float value) {
    glUniform1f(glGetUniformLocation(program, name), value);
}

static void set_vector(GLuint program, const char *name, tb_vec3 value) {
    glUniform3f(glGetUniformLocation(program, name), value.x, value.y, value.z);
}

static void set_transform(GLuint program, const char *name, tb_affine value) {
    glUniformMatrix4x3fv(glGetUniformLocation(program, name), 1, GL_FALSE, (const float *)&value);
}

/* The projection turns y over, so that rows and samples lie as in the preview's pictures. */
static void set_camera(const gl_scene *self, GLuint program) {
    const tb_render_options *options = &self->shown.render;
    const tb_camera *camera = &options->camera;
    tb_vec3 back = tb_direction(camera->yaw, camera->pitch);
    tb_vec3 right = tb_direction(camera->yaw + 90, 0);
    tb_affine place = {right, tb_cross(back, right), back,
                       tb_add_scaled(camera->target, back, camera->distance)};
    set_transform(program, "to_view", tb_affine_inverse(place));
    set_vector(program, "eye",
               camera->ortho ? tb_add_scaled(place.origin, back, 1e6F) : place.origin);
    float middle = tb_dot(tb_sub(place.origin, self->shown.stage->centre), back);
    float near = tb_max(middle - 2 * self->shown.stage->radius, camera->distance / 100);
    float far = middle + 2 * self->shown.stage->radius;
    float y = (camera->ortho ? 1 : camera->distance) / camera->half_height;
    float x = y * (float)options->height / (float)options->width;
    float deep = 1 / (near - far);
    const float flat[4][4] = {{x}, {0, -y}, {0, 0, 2 * deep}, {0, 0, (near + far) * deep, 1}};
    const float tapered[4][4] = {
        {x}, {0, -y}, {0, 0, (near + far) * deep, -1}, {0, 0, 2 * near * far * deep}};
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE,
                       (const float *)(camera->ortho ? flat : tapered));
    set_number(program, "height", (float)options->height);
}

void gl_use_part(const gl_scene *self, size_t index, GLuint program, tb_vec2 light) {
    const stage_part *part = &self->shown.stage->parts[index];
    const tb_style *style = &part->style;
    float unit_pixels = style->lines.units == TB_SHARE_UNITS ? (float)self->shown.render.height : 1;
    glUseProgram(program);
    set_camera(self, program);
    set_transform(program, "to_world", self->parts[index].to_world);
    set_vector(program, "to_light", tb_direction(light.x, light.y));
    set_vector(program, "base_color", tb_xyz(style->base_color));
    set_number(program, "base_alpha", style->base_color.w);
    set_number(program, "alpha_cutoff", style->alpha_cutoff);
    set_vector(program, "shadow_color", style->shadow_color);
    set_number(program, "shift", style->toon.shift);
    set_number(program, "toony", style->toon.toony);
    set_number(program, "sphere", style->face.sphere);
    set_vector(program, "head_centre", part->head.centre);
    set_number(program, "line_pixels",
               tb_max(style->lines.width * unit_pixels, style->lines.least_pixels));
    set_number(program, "line_recess", style->lines.recess);
    set_vector(program, "line_tint", style->lines.color);
    set_vector(program, "ink_color", style->lines.inner_color);
    for (size_t k = 0; k < TB_COUNT(samplers); k++) {
        if (part->maps[samplers[k].role]) {
            glActiveTexture(GL_TEXTURE0 + k);
            glBindTexture(GL_TEXTURE_2D, self->parts[index].textures[samplers[k].role]);
        }
    }
    glBindVertexArray(self->parts[index].vertices);
}
