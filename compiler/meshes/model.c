#include "compiler/meshes/model.h"

#include <ctype.h>
#include <string.h>

#include "compiler/meshes/readers.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"

/* Squares of areas must stay within a float. */
static const float FURTHEST = 1e8F;

static bool check_vertices(const ug_model *model) {
    for (uint32_t i = 0; i < model->vertices.count; i++) {
        float numbers[sizeof(ug_vertex) / sizeof(float)];
        memcpy(numbers, &model->vertices.items[i], sizeof numbers);
        for (size_t k = 0; k < UG_COUNT(numbers); k++)
            if (!(fabsf(numbers[k]) <= FURTHEST))
                return ug_report(model->diagnostics, UG_ERROR, UG_FILE(model->path),
                                 "a vertex has a value that is not a number, or is beyond %.0f",
                                 (double)FURTHEST);
    }
    return true;
}

/* Or thinner than a float can tell, as at the pole of a computed sphere. */
static bool is_empty(const ug_model *model, uint32_t triangle) {
    float around = 0;
    for (size_t c = 0; c < 3; c++)
        around += ug_length_of(ug_minus(ug_corner_position(model, triangle, c),
                                        ug_corner_position(model, triangle, c + 1)));
    return ug_length_of(ug_triangle_facing(model, triangle)) <= 2e-7F * around * around + 1e-30F;
}

static void drop_empty_triangles(ug_model *model) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < model->triangles.count; i++)
        if (!is_empty(model, i))
            model->triangles.items[kept++] = model->triangles.items[i];
    model->triangles.count = kept;
}

bool ug_load_model(ug_model *model) {
    UG_PUSH(model->arena, model->files, model->path);
    UG_PUSH(model->arena, &model->parts, "");
    bool is_obj = ug_path_has_extension(model->path, ".obj");
    if (!is_obj && !ug_path_has_extension(model->path, ".gltf") &&
        !ug_path_has_extension(model->path, ".glb"))
        return ug_report(model->diagnostics, UG_ERROR, UG_FILE(model->path),
                         "a mesh's name must end in .gltf, .glb or .obj");
    if (!(is_obj ? ug_read_obj(model) : ug_read_gltf_scene(model)) || !check_vertices(model))
        return false;
    drop_empty_triangles(model);
    if (!model->triangles.count)
        return ug_report(model->diagnostics, UG_ERROR, UG_FILE(model->path),
                         "it has no triangles with any area");
    if (!ug_require_uvs(model, -1))
        return false;
    ug_add_frames(model);
    return true;
}

static const char *next_letter(const char *text) {
    while (*text > 0 && (unsigned char)*text < 0x80 && !isalnum((unsigned char)*text))
        text++;
    return text;
}

static bool have_same_letters(const char *a, const char *b) {
    for (a = next_letter(a), b = next_letter(b); *a && ug_lower_case(*a) == ug_lower_case(*b);) {
        a = next_letter(a + 1);
        b = next_letter(b + 1);
    }
    return !*a && !*b;
}

int ug_find_part(const ug_model *model, const char *name) {
    int found = *name ? ug_strings_find(&model->parts, name) : -1;
    for (uint32_t i = 1; found < 0 && i < model->parts.count; i++)
        found = have_same_letters(model->parts.items[i], name) ? (int)i : -1;
    return found;
}

static bool has_uv_area(const ug_model *model, const ug_model_triangle *triangle) {
    const float *a = model->vertices.items[triangle->corners[0]].uv;
    const float *b = model->vertices.items[triangle->corners[1]].uv;
    const float *c = model->vertices.items[triangle->corners[2]].uv;
    return (b[0] - a[0]) * (c[1] - a[1]) != (c[0] - a[0]) * (b[1] - a[1]);
}

bool ug_require_uvs(const ug_model *model, int part) {
    for (uint32_t i = 0; i < model->triangles.count; i++)
        if (ug_is_chosen(&model->triangles.items[i], part) &&
            has_uv_area(model, &model->triangles.items[i]))
            return true;
    return ug_report(model->diagnostics, UG_ERROR, UG_FILE(model->path),
                     "%s has no UVs: unwrap it, and export it with its texture coordinates",
                     part < 0 ? "the mesh"
                              : ug_format_string(model->arena, "the part with material '%s'",
                                                 model->parts.items[part]));
}

ug_geometry ug_model_geometry(ug_arena *arena, const ug_model *model, int part) {
    ug_vertex *vertices = ug_reserve(arena, model->vertices.count, sizeof *vertices);
    uint32_t *indices = ug_reserve(arena, model->triangles.count, 3 * sizeof *indices);
    uint32_t *numbers = UG_NEW(model->arena, uint32_t, model->vertices.count); /* From 1. */
    ug_geometry made = {vertices, .indices = indices};
    for (uint32_t i = 0; i < model->triangles.count; i++) {
        const ug_model_triangle *triangle = &model->triangles.items[i];
        for (int c = 0; c < 3 && ug_is_chosen(triangle, part); c++) {
            uint32_t *number = &numbers[triangle->corners[c]];
            if (!*number) {
                vertices[made.vertex_count] = model->vertices.items[triangle->corners[c]];
                *number = ++made.vertex_count;
            }
            indices[made.index_count++] = *number - 1;
        }
    }
    return made;
}
