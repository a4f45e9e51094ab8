#include "compiler/models/resources.h"

#include "compiler/support/files.h"
#include "compiler/support/image.h"
#include "compiler/support/text.h"

static const uint64_t MOST_TAKEN = UINT64_C(4) << 30;

/* Many images may name the same bytes, so the model's size bounds nothing. */
const char *ug_take_gltf_bytes(ug_gltf *model, size_t size) {
    model->taken += size;
    return model->taken > MOST_TAKEN ? "the model's images and buffers pass the limit of 4 GiB"
                                     : NULL;
}

static void *allocate(void *arena, cgltf_size size) {
    return ug_alloc(arena, size + 1, 1);
}

static void release(void *arena, void *memory) {
    (void)arena;
    (void)memory;
}

static const char *read_data(const ug_gltf *model, const char *uri, ug_bytes *bytes) {
    const char *digits = strstr(uri, ";base64,");
    if (!digits)
        return "its data: URI is not in base64";
    digits += strlen(";base64,");
    size_t size = strcspn(digits, "=") * 3 / 4;
    const cgltf_options options = {.memory = {allocate, release, model->arena}};
    void *data;
    if (cgltf_load_buffer_base64(&options, size, digits, &data) != cgltf_result_success)
        return "its data: URI holds a character that is not base64";
    *bytes = (ug_bytes){data, size};
    return NULL;
}

char *ug_uri_path(const ug_gltf *model, const char *uri) {
    if (!uri || ug_starts_with(uri, "data:"))
        return NULL;
    char *path = ug_gltf_text(model, uri);
    if (!strstr(path, "%00"))
        cgltf_decode_uri(path);
    for (char *at = path; *at; at++)
        if (*at == '\\')
            *at = '/';
    return path;
}

static bool climbs_out(const char *path) {
    int depth = 0;
    for (const char *at = path; *at && depth >= 0; at += strspn(at, "/")) {
        size_t length = strcspn(at, "/");
        if (length == 2 && ug_starts_with(at, ".."))
            depth--;
        else if (length != 1 || *at != '.')
            depth++;
        at += length;
    }
    return depth < 0;
}

static bool lies_in(const char *real_folder, const char *real_file) {
    const char *rest = real_folder ? ug_after(real_file, real_folder) : NULL;
    return rest && (rest[0] == '/' || rest[-1] == '/');
}

static const char *read_beside(const ug_gltf *model, const char *name, size_t limit,
                               ug_bytes *bytes) {
    if (name[0] == '/' || strchr(name, ':'))
        return "it is remote or absolute, and only files in the model's folder are read";
    if (climbs_out(name))
        return "it lies outside the model's folder";
    const char *folder = ug_path_folder(model->arena, model->path);
    const char *path = ug_path_join(model->arena, folder, name);
    const char *real = ug_real_path(model->arena, path);
    if (real && *name && !lies_in(ug_real_path(model->arena, folder), real))
        return "a link leads from it out of the model's folder";
    return ug_read_file(model->arena, path, limit, bytes);
}

static const char *read_uri(ug_gltf *model, const char *uri, size_t limit, ug_bytes *bytes) {
    const char *name = ug_uri_path(model, uri);
    const char *problem = name ? read_beside(model, name, limit, bytes)
                               : read_data(model, ug_gltf_text(model, uri), bytes);
    if (problem && name)
        return ug_format_string(model->arena, "'%s': %s", ug_gltf_label(model, uri), problem);
    return problem ? problem : ug_take_gltf_bytes(model, bytes->size);
}

static const char *load_buffer(ug_gltf *model, cgltf_buffer *buffer) {
    ug_bytes bytes = {model->data->bin, model->data->bin_size};
    if (!buffer->uri && (buffer != model->data->buffers || !bytes.data))
        return "it has no URI, and is not the binary chunk of a GLB file";
    const char *problem =
        buffer->uri ? read_uri(model, buffer->uri, UG_LARGEST_MODEL, &bytes) : NULL;
    if (!problem && bytes.size < buffer->size)
        return "it is shorter than its byteLength";
    buffer->data = problem ? NULL : (void *)bytes.data;
    return problem;
}

const char *ug_read_gltf_view(ug_gltf *model, const cgltf_buffer_view *view, ug_bytes *bytes) {
    cgltf_buffer *buffer = view->buffer;
    const char *problem = buffer->data ? NULL : load_buffer(model, buffer);
    if (problem)
        return ug_format_string(model->arena, "buffer %td: %s", buffer - model->data->buffers,
                                problem);
    if (view->offset > buffer->size || view->size > buffer->size - view->offset)
        return "its bufferView runs past the end of its buffer";
    *bytes = (ug_bytes){(const char *)buffer->data + view->offset, view->size};
    return NULL;
}

const char *ug_read_gltf_image(ug_gltf *model, const cgltf_image *image, ug_bytes *bytes) {
    if (!image->buffer_view && !image->uri)
        return "it has no URI and no bufferView";
    const char *problem = image->buffer_view
                              ? ug_read_gltf_view(model, image->buffer_view, bytes)
                              : read_uri(model, image->uri, UG_IMAGE_LARGEST_FILE, bytes);
    if (!problem && bytes->size > UG_IMAGE_LARGEST_FILE)
        return "it is larger than the limit of 512 MiB";
    return problem || !image->buffer_view ? problem : ug_take_gltf_bytes(model, bytes->size);
}
