/* Skinned vertices and textures, as an engine's importer would give them to a shader. */
#include "llvmpipe.h"

#include "conventions/outline_encoding.h"
#include "formats/image/image_file.h"
#include "mesh/surface.h"

#include <string.h>

enum { POSITION, NORMAL, TANGENT, COLOR, UV0, UV1, ATTRIBUTE_COUNT };

typedef struct gl_vertex {
    tb_vec4 attributes[ATTRIBUTE_COUNT];
} gl_vertex;

typedef struct node_data {
    const tb_scene *scene;
    const tb_mesh *mesh;
    tb_posed_mesh posed;
    tb_frames frames;
    tb_triangles triangles;
} node_data;

static tb_vec4 widen(tb_vec3 v, float w) {
    return (tb_vec4){v.x, v.y, v.z, w};
}

static tb_vec4 stored(const tb_mesh *mesh, const tb_mesh_run *run, int slot, uint32_t corner) {
    tb_vec4 value = {1, 1, 1, 1};
    if (tb_run_has(mesh, run, slot)) {
        const tb_attribute *attribute = &mesh->attributes[slot];
        memcpy(&value, tb_attribute_at(attribute, corner), attribute->width * sizeof(float));
    }
    return value;
}

static gl_vertex skin_corner(const node_data *node, const tb_mesh_run *run, uint32_t corner) {
    uint32_t vertex = node->mesh->corner_vertices[corner];
    tb_affine transform = tb_posed_transform(&node->posed, vertex);
    tb_affine for_normals = tb_affine_for_normals(transform);
    tb_vec3 normal = tb_attribute_vec3(&node->frames.normals, corner);
    tb_vec3 tangent = tb_attribute_vec3(&node->frames.tangents, corner);
    gl_vertex made = {{
        widen(node->posed.positions[vertex], 1),
        widen(tb_normalize(tb_transform_vector(&for_normals, normal)), 0),
        widen(tb_normalize(tb_transform_vector(&transform, tangent)),
              tb_attribute_at(&node->frames.tangents, corner)[3]),
        stored(node->mesh, run, TB_COLOR, corner),
        stored(node->mesh, run, TB_UV0, corner),
        stored(node->mesh, run, TB_UV0 + 1, corner),
    }};
    made.attributes[UV0].y =
        node->scene->v_up ? 1 - made.attributes[UV0].y : made.attributes[UV0].y;
    return made;
}

static void fill_buffer(GLenum target, const void *data, size_t size) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
}

/* Corners share a vertex where they are equal, so that llvmpipe can reuse its work. */
static void upload_run(const node_data *node, const tb_part *wanted, tb_arena *arena,
                       gl_part *part) {
    const tb_mesh_run *run = &node->mesh->runs[wanted->run];
    uint32_t count = 3 * tb_part_triangle_count(node->mesh, wanted);
    gl_vertex *vertices = TB_NEW(arena, gl_vertex, count + 1);
    uint32_t *indices = TB_NEW(arena, uint32_t, count);
    uint32_t *latest = TB_NEW(arena, uint32_t, node->mesh->vertex_count);
    demand(vertices && indices && latest, "out of memory");
    tb_part_corners(node->mesh, &node->triangles, wanted, false, indices);
    uint32_t made = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t corner = indices[i];
        uint32_t *shared = &latest[node->mesh->corner_vertices[corner]];
        gl_vertex vertex = skin_corner(node, run, corner);
        if (memcmp((const char *)&vertex, (const char *)&vertices[*shared], sizeof vertex) != 0) {
            *shared = ++made;
            vertices[made] = vertex;
        }
        indices[i] = *shared;
        part->to_world = tb_posed_transform(&node->posed, node->mesh->corner_vertices[corner]);
    }
    part->index_count = (GLsizei)count;
    glGenVertexArrays(1, &part->vertices);
    glBindVertexArray(part->vertices);
    fill_buffer(GL_ARRAY_BUFFER, vertices, (made + 1) * sizeof *vertices);
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, count * sizeof *indices);
    for (GLuint k = 0; k < ATTRIBUTE_COUNT; k++) {
        glEnableVertexAttribArray(k);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer */
        const void *offset = (const void *)(k * sizeof(tb_vec4));
        glVertexAttribPointer(k, 4, GL_FLOAT, GL_FALSE, sizeof *vertices, offset);
    }
}

static void upload_mesh(gl_scene *self, const tb_scene *scene, size_t index) {
    const tb_part *part = &self->shown.parts.items[index];
    const tb_node *node = &scene->nodes[part->node];
    node_data data = {scene, &scene->meshes[node->mesh]};
    tb_outline_encoding encoding = {0};
    tb_outline_find(data.mesh, &encoding);
    tb_arena arena = {0};
    tb_log *log = &self->work.log;
    demand(tb_node_pose(scene, node, &arena, &data.posed, log) == TB_OK &&
               tb_mesh_frames(scene, data.mesh, encoding.recomputed, &arena, &data.frames, log) ==
                   TB_OK &&
               tb_mesh_triangulate(data.mesh, &arena, &data.triangles, log) == TB_OK,
           log->error);
    upload_run(&data, part, &arena, &self->parts[index]);
    tb_arena_free(&arena);
}

static tb_image read_picture(gl_scene *self, uint32_t number) {
    const tb_scene *scene = &self->shown.subject.model.scene;
    tb_log *log = &self->work.log;
    tb_image image = {0};
    tb_image rgba = {0};
    tb_status status = TB_OK;
    if (number >= scene->picture_count) {
        const char *path = self->shown.files.items[number - scene->picture_count];
        status = job_read_image(&self->work, path, &image, log);
    } else if (scene->pictures[number].path) {
        status = job_read_image(&self->work, scene->pictures[number].path, &image, log);
    } else {
        status = tb_image_decode(scene->pictures[number].bytes, &image, log);
    }
    demand(status == TB_OK && tb_image_convert(&image, 4, image.depth, &rgba, log) == TB_OK,
           log->error);
    tb_image_free(&image);
    return rgba;
}

/* With the import settings that the bakers print. */
static GLuint upload_texture(gl_scene *self, const stage_map *map, const tb_texture *how) {
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    static const GLint formats[] = {GL_RGBA8, GL_RGBA16, GL_RGBA32F, GL_RGBA32F};
    static const GLenum types[] = {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_FLOAT, GL_FLOAT};
    tb_image image = read_picture(self, (uint32_t)map->picture);
    bool srgb = map->role < TB_SKIN_LUT ? tb_map_is_color(map->role) : image.transfer == TB_SRGB;
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0,
                 srgb && image.depth == TB_U8 ? GL_SRGB8_ALPHA8 : formats[image.depth], image.width,
                 image.height, 0, GL_RGBA, types[image.depth], image.pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[how->wrap_u]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[how->wrap_v]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    if (map->sampled.level_count > 1) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    tb_image_free(&image);
    return name;
}

void gl_upload_parts(gl_scene *self) {
    const tb_stage *stage = self->shown.stage;
    tb_arena *arena = &self->shown.subject.model.arena;
    tb_scene scene;
    demand(tb_pose_scene(&self->shown.subject.model.scene, &self->shown.pose, arena, &scene,
                         &self->work.log) == TB_OK,
           self->work.log.error);
    GLuint *textures = TB_NEW(arena, GLuint, stage->map_count);
    self->parts = TB_NEW(arena, gl_part, stage->part_count);
    demand(textures && self->parts, "out of memory");
    for (size_t i = 0; i < stage->part_count; i++) {
        const stage_part *part = &stage->parts[i];
        if (part->triangle_count > 0) {
            upload_mesh(self, &scene, i);
        }
        for (int role = 0; role < TB_MAP_COUNT; role++) {
            const stage_map *map = part->maps[role];
            if (map) {
                GLuint *name = &textures[map - stage->maps];
                *name = *name ? *name : upload_texture(self, map, &part->style.maps[role]);
                self->parts[i].textures[role] = *name;
            }
        }
    }
}
