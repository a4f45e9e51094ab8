#include "compiler/preview/staging.h"

#include <string.h>

#include "compiler/meshes/model.h"
#include "compiler/support/files.h"

typedef struct loading {
    ug_arena *arena, scratch;
    const char *path, *part;
    ug_strings *files;
    ug_diagnostics *diagnostics;
    const ug_geometry *made;
} loading;

static void load(void *context) {
    loading *work = context;
    ug_strings files = {0};
    ug_model model = {&work->scratch, work->diagnostics, work->path, .files = &files};
    bool is_loaded = ug_load_model(&model);
    for (uint32_t i = 0; i < files.count; i++)
        UG_PUSH(work->arena, work->files, ug_copy_string(work->arena, files.items[i]));
    int part = is_loaded ? ug_find_part(&model, work->part) : -1;
    if (!is_loaded || !ug_require_uvs(&model, part))
        return;
    const ug_geometry geometry = ug_model_geometry(work->arena, &model, part);
    work->made = ug_copy(work->arena, &geometry, sizeof geometry);
}

bool ug_stage_material(ug_arena *arena, const ug_source_material *material, const char *mesh,
                       ug_studio_desc *desc, ug_strings *files, ug_diagnostics *diagnostics) {
    const ug_showing *own = &material->preview;
    /* Its scale and distance are for its own mesh or shape, if it names one. */
    bool is_other = (mesh && (own->mesh || own->shape)) || (desc->shape && own->mesh);
    if (desc->scale[0] == 0 && !is_other)
        memcpy(desc->scale, own->scale, sizeof desc->scale);
    if (desc->distance == 0 && !is_other)
        desc->distance = own->distance;
    loading work = {arena, .path = mesh || desc->shape ? mesh : own->mesh, .part = material->name,
                    .files = files, .diagnostics = diagnostics};
    desc->shape = desc->shape ? desc->shape : own->shape;
    if (!work.path || material->domain == UG_DOMAIN_POST)
        return true;
    if (!mesh && ug_file_kind_of(work.path) == UG_MISSING) {
        UG_PUSH(arena, files, work.path);
        return ug_report(diagnostics, UG_ERROR, own->where,
                         "the preview's mesh '%s' does not exist", work.path);
    }
    ug_with_scratch(&work.scratch, load, &work);
    desc->mesh = work.made;
    return work.made != NULL;
}
