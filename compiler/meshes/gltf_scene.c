/* The triangles of a glTF file's scene, where its nodes and skins put them. */
#include <string.h>

#include "compiler/meshes/accessors.h"
#include "compiler/meshes/readers.h"
#include "compiler/models/resources.h"
#include "compiler/support/files.h"
#include "compiler/support/set.h"

/* The columns of an affine transform. */
typedef struct transform {
    ug_vector axes[3], origin;
} transform;

static const transform IDENTITY = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};

typedef struct reading {
    ug_model *model;
    ug_gltf file;
    transform *worlds;      /* By node. */
    const double **numbers; /* By accessor, once it is read. */
    uint32_t **vertices;    /* By accessor of positions: what each last became, from 1. */
    uint32_t *parts;        /* By material. */
    uint64_t work;          /* Triangles, and primitives that have none. */
} reading;

enum { POSITION, NORMAL, TANGENT, UV, UV1, COLOR, JOINTS, WEIGHTS, ATTRIBUTES };

static const char *const attribute_names[ATTRIBUTES] = {"POSITION",   "NORMAL",     "TANGENT",
                                                        "TEXCOORD_0", "TEXCOORD_1", "COLOR_0",
                                                        "JOINTS_0",   "WEIGHTS_0"};

typedef struct primitive {
    const cgltf_accessor *accessors[ATTRIBUTES];
    const cgltf_skin *skin;
    transform world;
    uint32_t first_vertex;
} primitive;

static ug_vector turn(const transform *by, ug_vector v) {
    return ug_along(ug_along(ug_times(by->axes[0], v.x), by->axes[1], v.y), by->axes[2], v.z);
}

/* `inner` is a 4 by 4 matrix, by columns. */
static transform compose(const transform *outer, const float inner[16]) {
    transform made = {.origin = ug_along(outer->origin, turn(outer, ug_vector_at(inner + 12)), 1)};
    for (size_t i = 0; i < 3; i++)
        made.axes[i] = turn(outer, ug_vector_at(inner + 4 * i));
    return made;
}

static bool mirrors(const transform *t) {
    return ug_inner(t->axes[0], ug_outer(t->axes[1], t->axes[2])) < 0;
}

static bool refuse(const reading *r, const char *fault) {
    return ug_report(r->model->diagnostics, UG_ERROR, UG_FILE(r->model->path), "%s", fault);
}

static bool load(reading *r, const cgltf_accessor *accessor) {
    const double **numbers = &r->numbers[accessor - r->file.data->accessors];
    *numbers = *numbers ? *numbers : ug_read_accessor(&r->file, accessor);
    return *numbers != NULL;
}

/* Leaves what the accessor lacks as it is. */
static void read_element(const reading *r, const cgltf_accessor *accessor, size_t index,
                         float *element, size_t room) {
    size_t count = accessor ? cgltf_num_components(accessor->type) : 0;
    for (size_t i = 0; i < count && i < room; i++)
        element[i] = (float)r->numbers[accessor - r->file.data->accessors][index * count + i];
}

/* The joints' transforms in the pose that the file is saved in, mixed by a vertex's weights. */
static bool find_skinning(const reading *r, const primitive *p, size_t index, transform *mixed) {
    float joints[4] = {0}, weights[4] = {0};
    read_element(r, p->accessors[JOINTS], index, joints, 4);
    read_element(r, p->accessors[WEIGHTS], index, weights, 4);
    float total = weights[0] + weights[1] + weights[2] + weights[3];
    *mixed = total > 0 ? (transform){0} : p->world;
    for (int i = 0; total > 0 && i < 4; i++) {
        if (weights[i] == 0)
            continue;
        if (!(joints[i] >= 0 && joints[i] < (float)p->skin->joints_count))
            return refuse(r, "a vertex follows a joint that its skin does not have");
        float unbind[16] = {[0] = 1, [5] = 1, [10] = 1};
        read_element(r, p->skin->inverse_bind_matrices, (size_t)joints[i], unbind, 16);
        const transform joint =
            compose(&r->worlds[p->skin->joints[(size_t)joints[i]] - r->file.data->nodes], unbind);
        for (int c = 0; c < 3; c++)
            mixed->axes[c] = ug_along(mixed->axes[c], joint.axes[c], weights[i] / total);
        mixed->origin = ug_along(mixed->origin, joint.origin, weights[i] / total);
    }
    return true;
}

static bool add_vertex(const reading *r, const primitive *p, size_t index) {
    ug_vertex v = {.color = {1, 1, 1, 1}};
    float *const fields[] = {v.position, v.normal, v.tangent, v.uv, v.uv1, v.color};
    static const size_t sizes[] = {3, 3, 4, 2, 2, 4};
    read_element(r, p->accessors[UV], index, v.uv1, 2);
    for (size_t i = 0; i < UG_COUNT(fields); i++)
        read_element(r, p->accessors[i], index, fields[i], sizes[i]);
    transform to = p->world;
    if (p->skin && !find_skinning(r, p, index, &to))
        return false;
    const transform cofactors = {.axes = {ug_outer(to.axes[1], to.axes[2]),
                                          ug_outer(to.axes[2], to.axes[0]),
                                          ug_outer(to.axes[0], to.axes[1])}};
    float side = mirrors(&to) ? -1 : 1;
    ug_put_vector(ug_along(to.origin, turn(&to, ug_vector_at(v.position)), 1), v.position);
    ug_put_vector(ug_times(ug_direction_of(turn(&cofactors, ug_vector_at(v.normal))), side),
                  v.normal);
    ug_put_vector(ug_direction_of(turn(&to, ug_vector_at(v.tangent))), v.tangent);
    v.tangent[3] *= side;
    UG_PUSH(r->model->arena, &r->model->vertices, v);
    return true;
}

static bool open_primitive(reading *r, const cgltf_primitive *given, primitive *p) {
    if (given->has_draco_mesh_compression)
        return refuse(r, "its mesh is compressed with Draco; export it without");
    for (int i = 0; i < ATTRIBUTES; i++)
        if (p->accessors[i] && !load(r, p->accessors[i]))
            return false;
    for (int i = 0; i < ATTRIBUTES; i++)
        if (p->accessors[i] && p->accessors[i]->count != p->accessors[POSITION]->count)
            return refuse(r, "the attributes of a primitive differ in their counts");
    const cgltf_accessor *unbind = p->skin ? p->skin->inverse_bind_matrices : NULL;
    if (unbind && unbind->count < p->skin->joints_count)
        return refuse(r, "a skin has fewer inverse bind matrices than joints");
    return (!unbind || load(r, unbind)) && (!given->indices || load(r, given->indices));
}

/* Which of a primitive's indices a triangle's corner has. */
static size_t index_of(cgltf_primitive_type type, size_t triangle, size_t corner) {
    if (type == cgltf_primitive_type_triangle_fan)
        return corner ? triangle + corner : 0;
    if (type == cgltf_primitive_type_triangle_strip)
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    return 3 * triangle + corner;
}

static bool add_triangles(reading *r, const cgltf_primitive *given, const primitive *p,
                          size_t count) {
    const cgltf_data *data = r->file.data;
    ug_model *model = r->model;
    size_t vertex_count = p->accessors[POSITION]->count;
    uint32_t **numbers = &r->vertices[p->accessors[POSITION] - data->accessors];
    *numbers = *numbers ? *numbers : UG_NEW(model->arena, uint32_t, vertex_count);
    ug_model_triangle triangle = {
        .part = given->material ? r->parts[given->material - data->materials] : 0,
        .has_uvs = p->accessors[UV] != NULL};
    for (size_t i = 0; i < 3 * count; i++) {
        size_t place = index_of(given->type, i / 3, i % 3);
        double index =
            given->indices ? r->numbers[given->indices - data->accessors][place] : (double)place;
        if (!(index >= 0 && index < (double)vertex_count))
            return refuse(r, "a triangle names a vertex that its primitive does not have");
        uint32_t *number = *numbers + (size_t)index;
        if (*number <= p->first_vertex) {
            if (!add_vertex(r, p, (size_t)index))
                return false;
            *number = model->vertices.count;
        }
        triangle.corners[!p->skin && mirrors(&p->world) ? 2 - i % 3 : i % 3] = *number - 1;
        if (i % 3 == 2)
            UG_PUSH(model->arena, &model->triangles, triangle);
    }
    return true;
}

/* Points and lines have none. */
static size_t count_triangles(const cgltf_primitive *given, primitive *p) {
    for (size_t i = 0; i < given->attributes_count; i++)
        for (int k = 0; k < ATTRIBUTES; k++)
            if (strcmp(given->attributes[i].name, attribute_names[k]) == 0)
                p->accessors[k] = given->attributes[i].data;
    if (!p->accessors[POSITION] || given->type < cgltf_primitive_type_triangles)
        return 0;
    size_t count = (given->indices ? given->indices : p->accessors[POSITION])->count;
    return given->type == cgltf_primitive_type_triangles || count < 3 ? count / 3 : count - 2;
}

/* Without `adds` it only counts, so that a huge scene is refused before it is built. */
static bool visit_mesh(reading *r, const cgltf_node *node, bool adds) {
    for (size_t i = 0; node->mesh && i < node->mesh->primitives_count; i++) {
        const cgltf_primitive *given = &node->mesh->primitives[i];
        primitive p = {.skin = node->skin,
                       .world = r->worlds[node - r->file.data->nodes],
                       .first_vertex = r->model->vertices.count};
        size_t count = count_triangles(given, &p);
        r->work += adds ? 0 : count + !count;
        if (count > UG_MOST_TRIANGLES || r->work > UG_MOST_TRIANGLES)
            return ug_refuse_huge_model(r->model);
        if (adds && count && !(open_primitive(r, given, &p) && add_triangles(r, given, &p, count)))
            return false;
    }
    return true;
}

typedef UG_ARRAY(const cgltf_node *) nodes;

/* Parents come first. cgltf has seen that no node has two, and that a scene's roots have none. */
static nodes place_nodes(reading *r) {
    const cgltf_data *data = r->file.data;
    const cgltf_scene *scene = data->scene || !data->scenes_count ? data->scene : data->scenes;
    bool *is_root = UG_NEW(r->model->arena, bool, data->nodes_count);
    for (size_t i = 0; scene && i < scene->nodes_count; i++)
        is_root[scene->nodes[i] - data->nodes] = true;
    nodes placed = {0};
    for (size_t i = 0; i < data->nodes_count; i++) {
        r->worlds[i] = IDENTITY;
        if (scene ? is_root[i] : !data->nodes[i].parent)
            UG_PUSH(r->model->arena, &placed, &data->nodes[i]);
    }
    for (uint32_t i = 0; i < placed.count; i++) {
        const cgltf_node *node = placed.items[i];
        float local[16];
        cgltf_node_transform_local(node, local);
        r->worlds[node - data->nodes] =
            compose(node->parent ? &r->worlds[node->parent - data->nodes] : &IDENTITY, local);
        for (size_t k = 0; k < node->children_count; k++)
            UG_PUSH(r->model->arena, &placed, node->children[k]);
    }
    return placed;
}

/* Materials of one name are one part. */
static uint32_t *name_parts(reading *r) {
    ug_model *model = r->model;
    const cgltf_data *data = r->file.data;
    uint32_t *parts = UG_NEW(model->arena, uint32_t, data->materials_count);
    ug_set names = {.arena = model->arena};
    ug_set_add(&names, "", 0);
    for (size_t i = 0; i < data->materials_count; i++) {
        const char *name = ug_gltf_label(&r->file, data->materials[i].name);
        name = *name ? name : ug_format_string(model->arena, "material_%zu", i);
        parts[i] = ug_set_add(&names, name, strlen(name));
        if (parts[i] == model->parts.count)
            UG_PUSH(model->arena, &model->parts, name);
    }
    return parts;
}

bool ug_read_gltf_scene(ug_model *model) {
    ug_arena *arena = model->arena;
    reading r = {model, .file = {arena, model->diagnostics, .path = model->path}};
    if (!ug_open_gltf(&r.file))
        return false;
    const cgltf_data *data = r.file.data;
    for (size_t i = 0; i < data->buffers_count; i++) {
        const char *name = ug_uri_path(&r.file, data->buffers[i].uri);
        if (name)
            UG_PUSH(arena, model->files,
                    ug_path_join(arena, ug_path_folder(arena, model->path), name));
    }
    r.worlds = UG_NEW(arena, transform, data->nodes_count);
    r.numbers = UG_NEW(arena, const double *, data->accessors_count);
    r.vertices = UG_NEW(arena, uint32_t *, data->accessors_count);
    r.parts = name_parts(&r);
    const nodes placed = place_nodes(&r);
    for (int adds = 0; adds < 2; adds++)
        for (uint32_t i = 0; i < placed.count; i++)
            if (!visit_mesh(&r, placed.items[i], adds))
                return false;
    return true;
}
