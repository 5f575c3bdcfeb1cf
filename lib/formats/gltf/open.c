/* From a file's bytes to its JSON, buffers and views. */
#include "base/bytes.h"
#include "base/text.h"
#include "formats/gltf/document.h"
#include "formats/gltf/uri.h"
#include "formats/references.h"

#include <errno.h>

/* Each buffer is read and saved by itself, so a short list could multiply a large file. */
#define MOST_USES_OF_A_FILE 8

static tb_status refuse_version(const char *version, tb_log *log) {
    return tb_fail(log, TB_UNSUPPORTED, "this is glTF %.8s; export the model as glTF 2.0", version);
}

static tb_status split_chunks(tb_gltf *gltf, tb_span *text, tb_span *stored, tb_log *log) {
    tb_reader reader = {.bytes = gltf->model->bytes, .at = 4};
    uint64_t version = tb_read_uint(&reader, 4);
    uint64_t length = tb_read_uint(&reader, 4);
    if (version == 1) {
        return refuse_version("1.0", log);
    }
    if (reader.overrun || length > reader.bytes.size) {
        return tb_fail(log, TB_BAD_INPUT, "the file is cut off after %zu bytes; copy it again",
                       reader.bytes.size);
    }
    reader.bytes.size = length < GLB_HEADER_SIZE ? GLB_HEADER_SIZE : length;
    uint64_t size = tb_read_uint(&reader, 4);
    bool is_json = tb_read_uint(&reader, 4) == GLB_JSON_CHUNK;
    *text = tb_read_span(&reader, size);
    tb_reader next = reader;
    size = tb_read_uint(&next, 4);
    if (tb_read_uint(&next, 4) == GLB_BIN_CHUNK) {
        *stored = tb_read_span(&next, size);
        reader = next;
    }
    if (version != 2 || !is_json || reader.overrun) {
        return tb_gltf_damaged(log, "%s", "the GLB's header or chunk sizes are damaged");
    }
    gltf->later_chunks = tb_read_span(&reader, tb_reader_left(&reader));
    return TB_OK;
}

static tb_status parse_json(tb_gltf *gltf, tb_span text, tb_log *log) {
    text = tb_skip_bom(text);
    while (text.size > 0 && text.data[text.size - 1] == 0) { /* some exporters' padding */
        text.size--;
    }
    if (text.size > 1 && memchr(text.data, 0, text.size < 4 ? text.size : 4) &&
        memchr(text.data, '{', text.size < 4 ? text.size : 4)) {
        return tb_fail(log, TB_BAD_INPUT, "the text is UTF-16; save it as UTF-8");
    }
    if (!tb_starts_with(tb_trim(text), "{")) {
        return tb_fail(log, TB_BAD_INPUT,
                       "this is not a glTF, GLB or VRM file; check its type and its extension");
    }
    json_error_t error;
    errno = 0;
    gltf->root = json_loadb((const char *)text.data, text.size, JSON_ALLOW_NUL, &error);
    if (!gltf->root && errno == ENOMEM) {
        return tb_out_of_memory(log);
    }
    if (!gltf->root) {
        bool deep = json_error_code(&error) == json_error_stack_overflow;
        bool cut = json_error_code(&error) == json_error_premature_end_of_input;
        return tb_fail(log, deep ? TB_UNSUPPORTED : TB_BAD_INPUT,
                       "the JSON is %s at line %d, column %d: %s; export the model again",
                       cut ? "cut off" : "damaged", error.line, error.column, error.text);
    }
    const char *version = tb_gltf_text(json_object_get(gltf->root, "asset"), "version");
    if (!*version) {
        return tb_gltf_damaged(log, "%s", "this JSON has no asset.version, so it is not glTF");
    }
    return *version == '2' ? TB_OK : refuse_version(version, log);
}

static tb_status refuse_compression(const tb_gltf *gltf, tb_log *log) {
    static const char *const lists[] = {"extensionsUsed", "extensionsRequired"};
    for (size_t i = 0; i < TB_COUNT(lists); i++) {
        const json_t *names = tb_gltf_list(gltf, lists[i]);
        for (size_t k = 0; k < json_array_size(names); k++) {
            const char *name = json_string_value(json_array_get(names, k));
            bool draco = name && strcmp(name, "KHR_draco_mesh_compression") == 0;
            if (draco || (name && strstr(name, "_meshopt_compression"))) {
                return tb_fail(log, TB_UNSUPPORTED,
                               "the meshes are compressed with %s; export without compression, or "
                               "remove it with: npx @gltf-transform/cli copy MODEL plain.glb",
                               draco ? "Draco" : "meshopt");
            }
        }
    }
    return TB_OK;
}

static int earlier_uses(const tb_gltf *gltf, const tb_gltf_buffer *buffer) {
    int uses = 0;
    for (const tb_gltf_buffer *other = gltf->buffers; other < buffer; other++) {
        uses += tb_file_same(&other->file, &buffer->file);
    }
    return uses;
}

static tb_status read_buffer_file(const tb_gltf *gltf, const char *uri, tb_gltf_buffer *buffer,
                                  tb_log *log) {
    tb_model *model = gltf->model;
    const char *name = tb_uri_to_path(&model->arena, uri);
    if (!name) {
        return tb_out_of_memory(log);
    }
    if (tb_reference_is_url(name)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "%.200s is a URL, and only local files are opened; save it beside the model "
                       "and name it there",
                       uri);
    }
    buffer->path = tb_reference_locate(model, model->path, name);
    if (!buffer->path) {
        return tb_fail(log, TB_IO_ERROR,
                       "%.500s is missing or is not a regular file; keep it with the model", name);
    }
    buffer->file = tb_file_stat(buffer->path);
    if (earlier_uses(gltf, buffer) == MOST_USES_OF_A_FILE) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "over %d buffers name %.500s; export the model with one buffer",
                       MOST_USES_OF_A_FILE, name);
    }
    buffer->outside = !tb_reference_is_in_root(model, buffer->path);
    return tb_model_read_file(model, buffer->path, &buffer->bytes, log);
}

static tb_status read_buffer(tb_gltf *gltf, const json_t *json, tb_gltf_buffer *buffer,
                             tb_log *log) {
    const char *uri = tb_gltf_text(json, "uri");
    if (tb_uri_is_data(uri)) {
        TB_TRY(tb_uri_decode_data(&gltf->model->arena, uri, &buffer->bytes, log));
    } else if (*uri) {
        TB_TRY(read_buffer_file(gltf, uri, buffer, log));
        gltf->stored_size += buffer->bytes.size;
    }
    int64_t length = tb_gltf_whole(json_object_get(json, "byteLength"), -1);
    if ((uint64_t)length > buffer->bytes.size) {
        return tb_gltf_damaged(log, "%s is cut off, with %zu bytes of %lld",
                               buffer->path ? buffer->path : "the data", buffer->bytes.size,
                               (long long)length);
    }
    buffer->bytes.size = (size_t)length;
    return TB_OK;
}

static tb_status read_view(tb_gltf *gltf, size_t index, tb_log *log) {
    const int64_t longest_stride = 252;
    const json_t *json = json_array_get(tb_gltf_list(gltf, "bufferViews"), index);
    int buffer = tb_gltf_index(json_object_get(json, "buffer"), gltf->buffer_count);
    int64_t offset = tb_gltf_whole(json_object_get(json, "byteOffset"), 0);
    int64_t length = tb_gltf_whole(json_object_get(json, "byteLength"), -1);
    int64_t stride = tb_gltf_whole(json_object_get(json, "byteStride"), 0);
    if (buffer < 0 || offset < 0 || length < 0 || stride < 0 || stride > longest_stride ||
        (uint64_t)(offset + length) > gltf->buffers[buffer].bytes.size) {
        return tb_gltf_damaged(log, "buffer view %zu does not fit its buffer", index);
    }
    gltf->views[index] =
        (tb_gltf_view){(size_t)buffer,
                       (size_t)offset,
                       (size_t)stride,
                       {gltf->buffers[buffer].bytes.data + offset, (size_t)length}};
    return TB_OK;
}

static tb_status read_buffers(tb_gltf *gltf, tb_span stored, tb_log *log) {
    const json_t *buffers = tb_gltf_list(gltf, "buffers");
    gltf->buffer_count = json_array_size(buffers);
    gltf->buffers = TB_NEW(&gltf->model->arena, tb_gltf_buffer, gltf->buffer_count);
    gltf->view_count = json_array_size(tb_gltf_list(gltf, "bufferViews"));
    gltf->views = TB_NEW(&gltf->model->arena, tb_gltf_view, gltf->view_count);
    if (!gltf->buffers || !gltf->views) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < gltf->buffer_count; i++) {
        char place[32];
        tb_format(place, sizeof place, "buffer %zu", i);
        gltf->buffers[i].bytes = i == 0 ? stored : tb_span_of("");
        TB_TRY(tb_blame(log, read_buffer(gltf, json_array_get(buffers, i), &gltf->buffers[i], log),
                        place));
    }
    for (size_t i = 0; i < gltf->view_count; i++) {
        TB_TRY(read_view(gltf, i, log));
    }
    return TB_OK;
}

tb_status tb_gltf_open(tb_gltf *gltf, tb_log *log) {
    tb_span text = gltf->model->bytes;
    tb_span stored = tb_span_of("");
    gltf->stored_size = text.size;
    gltf->binary = tb_starts_with(text, "glTF");
    if (gltf->binary) {
        TB_TRY(split_chunks(gltf, &text, &stored, log));
    }
    TB_TRY(parse_json(gltf, text, log));
    TB_TRY(refuse_compression(gltf, log));
    return read_buffers(gltf, stored, log);
}
