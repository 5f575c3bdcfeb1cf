/* Cut-off and altered glTF, OBJ and PMX files give an error or a sound scene, which can be patched.
 * Most of what this finds, it finds under the sanitizers. */
#include "base/text.h"
#include "formats/model_file.h"

#include "unit.h"

#include <string.h>

#define ALTERATIONS 4000

static const char gltf_text[] =
    "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],"
    "\"nodes\":[{\"mesh\":0,\"skin\":0,\"children\":[1]},{\"scale\":[1,2,3]}],"
    "\"skins\":[{\"joints\":[1]}],\"images\":[{\"bufferView\":1}],\"textures\":[{\"source\":0}],"
    "\"materials\":[{\"normalTexture\":{\"index\":0}}],"
    "\"meshes\":[{\"weights\":[1],\"primitives\":["
    "{\"attributes\":{\"POSITION\":0,\"JOINTS_0\":3,\"WEIGHTS_0\":3},\"indices\":1,\"mode\":5,"
    "\"targets\":[{\"POSITION\":2}],\"material\":0},"
    "{\"attributes\":{\"POSITION\":0,\"COLOR_0\":3},\"mode\":6}]}],"
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":4,\"type\":\"VEC3\"},"
    "{\"bufferView\":1,\"componentType\":5121,\"count\":4,\"type\":\"SCALAR\"},"
    "{\"componentType\":5126,\"count\":4,\"type\":\"VEC3\",\"sparse\":{\"count\":2,"
    "\"indices\":{\"bufferView\":1,\"componentType\":5121},\"values\":{\"bufferView\":0}}},"
    "{\"bufferView\":0,\"byteOffset\":4,\"componentType\":5121,\"count\":4,\"type\":\"VEC4\"}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":48,\"byteStride\":12},"
    "{\"buffer\":0,\"byteOffset\":48,\"byteLength\":4}],"
    "\"buffers\":[{\"byteLength\":52,\"uri\":\"data:;base64,"
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAAAAECAw==\"}]}";

static const char obj_text[] =
    "# toonbake 0 color a=b\no a\nv 0 0 0 1 0 0\nv 1 0 0 1\nv 0 1 0\nv 1 1 0\nvt 0 1\nvn 0 0 1\n"
    "usemtl b\nf 1/1/1 2/1/1 4/1/1 3/1/1\nf 1 2 \\\n3\no c\nv 2 0 0\nv 2 1 0\nv 2 1 1\nvn 1 0 0\n"
    "#MRGB ff00ff00ff00ff00\nf -1//-1 -2//-1 -3//2\nl 1 2\n";

static void add_zeros(tb_buffer *file, size_t count) {
    for (size_t i = 0; i < count; i++) {
        tb_buffer_append(file, "", 1);
    }
}

/* Bytes, and then so many zeros. */
#define ADD(file, bytes, zeros)                                                                    \
    (tb_buffer_append(file, bytes, sizeof(bytes) - 1), add_zeros(file, zeros))

static tb_buffer small_pmx(void) {
    tb_buffer file = {0};
    ADD(&file, "PMX \0\0\0\x40\x08\0\0\1\1\1\1\1\1", 12);
    ADD(&file, "\2\0\0\0a\0\4", 3); /* the comment, and four vertices */
    for (int vertex = 0; vertex < 4; vertex++) {
        add_zeros(&file, 32);
        ADD(&file, "\1", 10);
    }
    ADD(&file, "\6\0\0\0\0\1\2\2\1\3", 4);
    ADD(&file, "\1", 3 + 82); /* a material */
    ADD(&file, "\6", 3);
    ADD(&file, "\1", 3 + 20); /* a bone */
    ADD(&file, "\xFF\0\0\0\0\1", 2);
    ADD(&file, "\1", 3 + 9); /* a morph */
    ADD(&file, "\1\1\0\0\0\2", 12 + 12);
    return file;
}

static tb_status read_memory(void *context, const char *path, tb_arena *arena, tb_span *bytes,
                             tb_log *log) {
    (void)path;
    (void)log;
    const tb_span *file = context;
    *bytes = (tb_span){(const uint8_t *)tb_arena_text(arena, file->data, file->size), file->size};
    return TB_OK;
}

static void assert_sound(const tb_mesh *mesh) {
    uint32_t faces = 0;
    for (uint32_t run = 0; run < mesh->run_count; run++) {
        assert_int_equal(mesh->runs[run].first_face, faces);
        faces += mesh->runs[run].face_count;
    }
    assert_int_equal(faces, mesh->face_count);
    assert_int_equal(tb_face_start(mesh, faces), mesh->corner_count);
    assert_true(tb_all_finite((const float *)mesh->positions, (size_t)3 * mesh->vertex_count));
    for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
        assert_true(mesh->corner_vertices[corner] < mesh->vertex_count);
        for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
            const tb_attribute *attribute = &mesh->attributes[slot];
            assert_true(!attribute->values ||
                        tb_attribute_index(attribute, corner) < attribute->count);
        }
    }
}

/* Gives each corner a normal of its own, and appends the output. */
static tb_status patch(tb_model *model, const char *path, tb_buffer *output) {
    const tb_mesh *mesh = model->scene.meshes;
    size_t edit_count = model->scene.mesh_count > 0;
    uint32_t corners = edit_count ? mesh->corner_count : 0;
    tb_edit edit = {0, TB_NORMAL, {TB_NEW(&model->arena, float, (size_t)3 * corners), corners, 3}};
    for (size_t corner = 0; corner < corners; corner++) {
        edit.attribute.values[3 * corner] = (float)corner;
    }
    tb_model_files files = {0};
    TB_TRY(tb_model_patch(model, &edit, edit_count, path, &files, NULL));
    const tb_output *last = &files.outputs[files.count - 1];
    for (size_t i = 0; i < last->piece_count; i++) {
        tb_buffer_append(output, last->pieces[i].data, last->pieces[i].size);
    }
    return TB_OK;
}

/* With `output_path`, whatever is read and patched must be read again. */
static tb_status try_file(const char *path, tb_span file, const char *output_path) {
    tb_log log = {0};
    tb_model model;
    tb_status status =
        tb_model_read(path, &(tb_model_options){false, read_memory, &file}, &model, &log);
    assert_true(status == TB_OK || strncmp(log.error, path, strlen(path)) == 0);
    for (uint32_t i = 0; status == TB_OK && i < model.scene.mesh_count; i++) {
        assert_sound(&model.scene.meshes[i]);
    }
    tb_buffer output = {0};
    if (status == TB_OK && output_path && patch(&model, output_path, &output) == TB_OK) {
        assert_int_equal(try_file(output_path, tb_buffer_span(&output), NULL), TB_OK);
    }
    tb_buffer_free(&output);
    tb_model_free(&model);
    return status;
}

/* Text has a digit or a mark changed, which more often leaves it readable. */
static void try_damaged(const char *path, tb_span whole, const char *output_path) {
    static const char marks[] = "0123456789012345-/ \n#\\";
    bool is_obj = tb_path_has_extension(path, "obj");
    bool is_text = is_obj || tb_path_has_extension(path, "gltf");
    assert_int_equal(try_file(path, whole, output_path), TB_OK);
    for (size_t size = 0; size < whole.size; size++) {
        tb_status status = try_file(path, (tb_span){whole.data, size}, output_path);
        assert_true(status == TB_BAD_INPUT || is_obj); /* nothing marks an OBJ's end */
    }
    uint64_t seed = 1;
    for (int i = 0; i < ALTERATIONS; i++) {
        tb_buffer file = {0};
        tb_buffer_append(&file, whole.data, whole.size);
        for (int changes = 1 + i % 2; changes > 0;) {
            uint8_t *byte = &file.data[(size_t)(random_unit(&seed) * (float)(file.size - 1))];
            int value = (int)(random_unit(&seed) * 256);
            if (!is_text || strchr(marks, *byte)) {
                *byte = (uint8_t)(is_text ? marks[value % strlen(marks)] : value >> i % 8);
                changes--;
            }
        }
        try_file(path, tb_buffer_span(&file), output_path);
        tb_buffer_free(&file);
    }
}

TEST(damaged_gltf) {
    try_damaged("a.gltf", tb_span_of(gltf_text), "b.glb");
}

TEST(damaged_glb) {
    tb_span text = tb_span_of(gltf_text);
    tb_model model;
    tb_buffer glb = {0};
    tb_model_options options = {false, read_memory, &text};
    assert_int_equal(tb_model_read("a.gltf", &options, &model, NULL), TB_OK);
    assert_int_equal(tb_scene_encode_glb(&model.scene, &glb, NULL), TB_OK);
    try_damaged("a.glb", tb_buffer_span(&glb), "b.glb");
    tb_buffer_free(&glb);
    tb_model_free(&model);
}

TEST(damaged_obj) {
    try_damaged("a.obj", tb_span_of(obj_text), "b.obj");
    try_damaged("a.obj", tb_span_of(obj_text), "b.glb");
}

TEST(damaged_pmx) {
    tb_buffer file = small_pmx();
    try_damaged("a.pmx", tb_buffer_span(&file), "b.pmx");
    tb_buffer_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_gltf),
                                       cmocka_unit_test(damaged_glb), cmocka_unit_test(damaged_obj),
                                       cmocka_unit_test(damaged_pmx)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
