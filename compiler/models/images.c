#include "compiler/models/images.h"

#include "compiler/models/resources.h"
#include "compiler/models/stems.h"
#include "compiler/support/image.h"
#include "compiler/support/paths.h"
#include "compiler/support/text.h"

/* By what it holds, whatever the model says. Null for a format that glTF does not allow. */
static const char *extension_of(ug_bytes bytes) {
    const char *format = ug_image_format(bytes);
    bool is_allowed = format && (strcmp(format, "png") == 0 || strcmp(format, "jpg") == 0);
    return is_allowed ? format : NULL;
}

static const char *name_of(const ug_gltf *model, const cgltf_image *image) {
    static const char *const extensions[] = {".png", ".jpg", ".jpeg"};
    const char *path = ug_uri_path(model, image->uri);
    char *name =
        path ? ug_copy_string(model->arena, ug_path_name(path)) : ug_gltf_text(model, image->name);
    for (size_t i = 0; i < UG_COUNT(extensions); i++)
        if (ug_path_has_extension(name, extensions[i]))
            name[strlen(name) - strlen(extensions[i])] = 0;
    return name;
}

static const char *examine(const ug_gltf *model, ug_bytes bytes, ug_bitmap *header) {
    bool is_pointer = bytes.size && ug_is_lfs_pointer(bytes.data);
    return extension_of(bytes) || is_pointer ? ug_read_image_header(model->arena, bytes, header)
                                             : "it is not a PNG or JPEG image";
}

const ug_model_image *ug_use_image(ug_gltf *model, ug_model_images *images,
                                   const cgltf_image *image, const char *fallback) {
    ptrdiff_t index = image - model->data->images;
    ug_model_image *used = &images->items[index];
    if (used->file)
        return used;
    ug_bitmap header = {0};
    const char *problem = ug_read_gltf_image(model, image, &used->bytes);
    const char *fault = problem ? NULL : examine(model, used->bytes, &header);
    if (fault && ug_uri_path(model, image->uri))
        fault = ug_format_string(model->arena, "'%s': %s", ug_gltf_label(model, image->uri), fault);
    if (problem || fault) {
        ug_report(model->diagnostics, UG_ERROR, UG_FILE(model->path), "image %td: %s", index,
                  problem ? problem : fault);
        return NULL;
    }
    const char *stem = ug_unique_stem(&images->stems, name_of(model, image), fallback);
    used->file = ug_format_string(model->arena, "textures/%s.%s", stem, extension_of(used->bytes));
    used->size[0] = header.width;
    used->size[1] = header.height;
    return used;
}
