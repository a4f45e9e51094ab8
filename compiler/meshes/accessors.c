/* cgltf's own readers trust an accessor's sizes, and ignore `sparse` for indices. */
#include "compiler/meshes/accessors.h"

#include <math.h>
#include <string.h>

#include "compiler/meshes/model.h"
#include "compiler/models/resources.h"

typedef struct run {
    const cgltf_buffer_view *view;
    size_t offset, stride, count, components;
    cgltf_component_type type;
    bool normalized;
} run;

static const struct {
    size_t size;
    bool is_signed;
} formats[] = {
    [cgltf_component_type_r_8] = {1, true},    [cgltf_component_type_r_8u] = {1, false},
    [cgltf_component_type_r_16] = {2, true},   [cgltf_component_type_r_16u] = {2, false},
    [cgltf_component_type_r_32u] = {4, false}, [cgltf_component_type_r_32f] = {4, false}};

static double read_number(const run *of, const uint8_t *at) {
    size_t size = formats[of->type].size;
    uint32_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits |= (uint32_t)at[i] << 8 * i;
    if (of->type == cgltf_component_type_r_32f) {
        float number;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    double end = (double)(UINT64_C(1) << (8 * size - formats[of->type].is_signed));
    double whole = bits < end ? bits : bits - 2 * end;
    return of->normalized ? fmax(whole / (end - 1), -1) : whole;
}

/* Returns null, or why it cannot. */
static const char *read_run(ug_gltf *file, run of, double *numbers) {
    size_t size = formats[of.type].size, element = size * of.components;
    if (!element)
        return "it has no type";
    if (of.view->has_meshopt_compression)
        return "it is compressed with EXT_meshopt_compression; export it without";
    ug_bytes bytes;
    const char *problem = ug_read_gltf_view(file, of.view, &bytes);
    if (problem)
        return problem;
    of.stride = of.stride ? of.stride : element;
    if (of.offset > bytes.size || element > bytes.size - of.offset ||
        of.count - 1 > (bytes.size - of.offset - element) / of.stride)
        return "it runs past the end of its bufferView";
    for (size_t i = 0; i < of.count; i++)
        for (size_t c = 0; c < of.components; c++)
            *numbers++ = read_number(&of, (const uint8_t *)bytes.data + of.offset + i * of.stride +
                                              c * size);
    return NULL;
}

static const char *read_sparse(ug_gltf *file, const cgltf_accessor_sparse *sparse, run of,
                               double *numbers) {
    size_t count = of.count;
    if (!sparse->count || sparse->count > count)
        return "it has more sparse elements than elements, or none";
    double *places = UG_NEW(file->arena, double, sparse->count);
    double *values = UG_NEW(file->arena, double, sparse->count *of.components);
    const char *problem =
        read_run(file,
                 (run){sparse->indices_buffer_view, sparse->indices_byte_offset, 0, sparse->count,
                       1, sparse->indices_component_type, false},
                 places);
    of = (run){sparse->values_buffer_view,
               sparse->values_byte_offset,
               0,
               sparse->count,
               of.components,
               of.type,
               of.normalized};
    problem = problem ? problem : read_run(file, of, values);
    for (size_t i = 0; !problem && i < sparse->count; i++) {
        if (!(places[i] >= 0 && places[i] < (double)count))
            return "a sparse index leads nowhere";
        memcpy(numbers + (size_t)places[i] * of.components, values + i * of.components,
               of.components * sizeof *values);
    }
    return problem;
}

const double *ug_read_accessor(ug_gltf *file, const cgltf_accessor *accessor) {
    const run of = {accessor->buffer_view,
                    accessor->offset,
                    accessor->buffer_view ? accessor->buffer_view->stride : 0,
                    accessor->count,
                    cgltf_num_components(accessor->type),
                    accessor->component_type,
                    accessor->normalized};
    const char *problem = !of.count || of.count > 3 * (size_t)UG_MOST_TRIANGLES
                              ? "its count is 0, or more than the limit of 6000000"
                              : ug_take_gltf_bytes(file, of.count * of.components * sizeof(double));
    double *numbers = problem ? NULL : UG_NEW(file->arena, double, of.count *of.components);
    if (!problem && of.view)
        problem = read_run(file, of, numbers);
    if (!problem && accessor->is_sparse)
        problem = read_sparse(file, &accessor->sparse, of, numbers);
    if (problem)
        ug_report(file->diagnostics, UG_ERROR, UG_FILE(file->path), "accessor %td: %s",
                  accessor - file->data->accessors, problem);
    return problem ? NULL : numbers;
}
