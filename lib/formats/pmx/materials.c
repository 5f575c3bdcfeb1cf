/* PMX's textures and materials, in the scene's terms, as MikuMikuDance shows them. */
#include "base/text.h"
#include "formats/pmx/document.h"
#include "formats/references.h"
#include "image/color.h"

#define SHARED_TOONS 10         /* toon01.bmp and on, which come with MikuMikuDance */
#define DEFAULT_LIGHT 0.6F      /* MikuMikuDance's, to which the ambient colour is added */
#define SHADE 0.6F              /* of the lit colour, for a toon texture that is not at hand */
#define EDGE_WIDTH (1.0F / 600) /* of the picture's height, at size 1 */
/* Modellers use an alpha of 0.98 or 0.999 as a switch, for self-shadow or for back faces. */
#define MEANT_SOLID 0.975F

enum { DOUBLE_SIDED = 0x1, HAS_EDGE = 0x10 };
enum { MULTIPLYING_SPHERE = 1, ADDING_SPHERE = 2 };

tb_status tb_pmx_read_textures(tb_pmx_reader *reader) {
    tb_model *model = reader->model;
    uint32_t count = tb_pmx_count(reader, 4);
    tb_span *names = reader->pmx->texture_names = tb_pmx_room(reader, count, sizeof *names);
    tb_picture *pictures = tb_pmx_room(reader, (size_t)count + SHARED_TOONS, sizeof *pictures);
    for (uint32_t i = 0; i < count && !reader->out_of_memory; i++) {
        names[i] = tb_pmx_text(reader);
        pictures[i].name = tb_pmx_decode(reader, names[i]);
        pictures[i].path = tb_picture_find(model, model->path, pictures[i].name);
    }
    reader->pmx->texture_count = model->scene.picture_count = count;
    model->scene.pictures = pictures;
    return TB_OK;
}

/* The picture of a shared toon texture, if a copy of it is with the model. */
static int shared_toon(tb_pmx_reader *reader, int number) {
    tb_model *model = reader->model;
    tb_scene *scene = &model->scene;
    const char *name = tb_arena_format(&model->arena, "toon%02d.bmp", number + 1);
    if (!name || number >= SHARED_TOONS) {
        return -1;
    }
    for (uint32_t i = reader->pmx->texture_count; i < scene->picture_count; i++) {
        if (strcmp(scene->pictures[i].name, name) == 0) {
            return (int)i;
        }
    }
    const char *path = tb_picture_find(model, model->path, name);
    if (!path) {
        return -1;
    }
    scene->pictures[scene->picture_count] = (tb_picture){name, path};
    return (int)scene->picture_count++;
}

static tb_vec3 linear_color(tb_vec3 shown) {
    return tb_srgb_to_linear3(
        (tb_vec3){tb_saturate(shown.x), tb_saturate(shown.y), tb_saturate(shown.z)});
}

static void read_maps(tb_pmx_reader *reader, tb_material *material) {
    uint32_t count = reader->pmx->texture_count;
    tb_texture *textures = material->textures;
    textures[TB_BASE_MAP].picture = tb_pmx_index(reader, PMX_TEXTURE, count);
    textures[TB_SHADE_MAP] = textures[TB_BASE_MAP];
    int sphere = tb_pmx_index(reader, PMX_TEXTURE, count);
    uint64_t mode = tb_read_uint(&reader->in, 1);
    material->matcap_multiplies = mode == MULTIPLYING_SPHERE;
    textures[TB_MATCAP_MAP].picture =
        mode == MULTIPLYING_SPHERE || mode == ADDING_SPHERE ? sphere : -1;
    bool shared = tb_read_uint(&reader->in, 1) != 0;
    int toon = shared ? shared_toon(reader, (int)tb_read_uint(&reader->in, 1))
                      : tb_pmx_index(reader, PMX_TEXTURE, count);
    textures[TB_TOON_MAP].picture = toon;
    textures[TB_TOON_MAP].wrap_u = textures[TB_TOON_MAP].wrap_v = TB_CLAMP;
    material->shade_color = tb_scale(tb_xyz(material->base_color), shared || toon >= 0 ? SHADE : 1);
}

static void read_material(tb_pmx_reader *reader, tb_material *material) {
    const char *japanese = tb_pmx_decode(reader, tb_pmx_text(reader));
    material->other_name = tb_pmx_decode(reader, tb_pmx_text(reader));
    material->name = *japanese ? japanese : material->other_name;
    tb_vec3 diffuse = tb_pmx_vec3(reader);
    float alpha = tb_saturate(tb_read_float(&reader->in));
    alpha = alpha > MEANT_SOLID ? 1 : alpha;
    tb_read_span(&reader->in, 4 * sizeof(float)); /* specular colour and power */
    tb_vec3 base = linear_color(tb_add_scaled(tb_pmx_vec3(reader), diffuse, DEFAULT_LIGHT));
    material->base_color = (tb_vec4){base.x, base.y, base.z, alpha};
    material->alpha_mode = alpha < 1 ? TB_BLEND : TB_CUTOUT;
    material->toon = true;
    uint64_t flags = tb_read_uint(&reader->in, 1);
    material->double_sided = (flags & DOUBLE_SIDED) != 0;
    material->outline_mode = flags & HAS_EDGE ? TB_SCREEN_WIDTH : TB_NO_WIDTH;
    material->outline_color = linear_color(tb_pmx_vec3(reader));
    tb_read_span(&reader->in, sizeof(float)); /* the edge's alpha */
    material->outline_width = tb_saturate(tb_read_float(&reader->in) * EDGE_WIDTH);
    read_maps(reader, material);
    tb_pmx_text(reader); /* a memo */
}

/* Each material takes the next faces. Those left over get none. */
tb_status tb_pmx_read_materials(tb_pmx_reader *reader) {
    const size_t smallest_material = 86;
    tb_scene *scene = &reader->model->scene;
    tb_mesh *mesh = scene->meshes;
    scene->material_count = tb_pmx_count(reader, smallest_material);
    scene->materials = tb_pmx_room(reader, scene->material_count, sizeof(tb_material));
    mesh->runs = tb_pmx_room(reader, (size_t)scene->material_count + 1, sizeof(tb_mesh_run));
    uint32_t face = 0;
    for (uint32_t i = 0; i <= scene->material_count && !reader->out_of_memory; i++) {
        uint64_t corners = (uint64_t)3 * (mesh->face_count - face);
        if (i < scene->material_count) {
            scene->materials[i] = tb_material_defaults();
            scene->materials[i].draw_order = (int)i;
            read_material(reader, &scene->materials[i]);
            corners = tb_read_uint(&reader->in, 4);
        }
        if (corners % 3 != 0 || corners / 3 > mesh->face_count - face) {
            return tb_pmx_damaged(reader, "a material claims faces that are not there");
        }
        if (corners > 0) {
            mesh->runs[mesh->run_count++] = (tb_mesh_run){face, (uint32_t)(corners / 3), (int)i};
            face += (uint32_t)(corners / 3);
        }
    }
    return TB_OK;
}
