/* An OBJ file's faces as triangles. */
#include <string.h>

#include "compiler/meshes/obj_library.h"
#include "compiler/meshes/readers.h"
#include "compiler/models/gltf.h"
#include "compiler/support/files.h"
#include "compiler/support/set.h"
#include "compiler/support/text.h"

enum { MOST_CORNERS = 1024 };

typedef struct reading {
    ug_model *model;
    const char *text;
    const ug_obj *obj;
    ug_set corners, parts; /* Numbered as the model's vertices and parts are. */
    bool had_memory, fine;
} reading;

static bool refuse(const reading *r, const char *at, const char *fault) {
    uint32_t line = 1;
    for (const char *c = r->text; c < at; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    return ug_report(r->model->diagnostics, UG_ERROR,
                     (ug_location){&(ug_source){.path = r->model->path}, line}, "%s", fault);
}

/* How many words of these letters end a line, or -1 if it has others. */
static int count_words(const char *at, const char *letters) {
    for (int count = 0;; count++) {
        at += strspn(at, " \t");
        size_t length = strspn(at, letters);
        if (!length)
            return strchr("\r\n#", *at) ? count : -1;
        at += length;
    }
}

/* The library reads what is not a number as 0, and has no limits. It also takes a comment after a
 * face for corners, so that is blanked. */
static bool check_lines(const reading *r, char *text) {
    int64_t triangles = 0, items = 0;
    for (char *line = text; *line; line += strcspn(line, "\r\n"), line += strspn(line, "\r\n")) {
        line += strspn(line, " \t");
        size_t length = strcspn(line, " \t\r\n");
        if (length == 1 && *line == 'f') {
            int corners = count_words(line + 1, "0123456789-/");
            if (corners < 3 || corners > MOST_CORNERS)
                return refuse(r, line,
                              "a face needs from 3 to 1024 corners, each as 1, 1/2 or 1/2/3");
            triangles += corners - 2;
            line += strcspn(line, "#\r\n");
            memset(line, ' ', strcspn(line, "\r\n"));
        } else if (*line == 'v' && (length == 1 || (length == 2 && strchr("tn", line[1])))) {
            if (count_words(line + length, "0123456789+-.eE") < (line[1] == 't' ? 1 : 3))
                return refuse(r, line, "a coordinate is missing, or is not a number");
            items++;
        }
        if (triangles > UG_MOST_TRIANGLES || items > 9 * (int64_t)UG_MOST_TRIANGLES)
            return ug_refuse_huge_model(r->model);
    }
    return true;
}

/* Its number among the model's, or -1 if an index leads nowhere. */
static int64_t add_vertex(reading *r, const ug_obj_corner *corner) {
    ug_vertex vertex = {.color = {1, 1, 1, 1}};
    float uv[3] = {0};
    float *const places[UG_OBJ_LISTS] = {vertex.position, uv, vertex.normal};
    for (int i = 0; i < UG_OBJ_LISTS; i++) {
        int32_t item = corner->items[i];
        if (item < (i == UG_OBJ_POSITION) || (size_t)item > r->obj->counts[i])
            return -1;
        if (item)
            memcpy(places[i], r->obj->lists[i] + 3 * (size_t)(item - 1), sizeof uv);
    }
    vertex.uv[0] = vertex.uv1[0] = uv[0];
    vertex.uv[1] = vertex.uv1[1] = 1 - uv[1]; /* OBJ's images start at the bottom. */
    uint32_t number = ug_set_add(&r->corners, corner, sizeof *corner);
    if (number == r->model->vertices.count)
        UG_PUSH(r->model->arena, &r->model->vertices, vertex);
    return number;
}

typedef struct polygon {
    uint32_t vertices[MOST_CORNERS];
    ug_vector points[MOST_CORNERS], facing;
    size_t count;
} polygon;

static bool turns_left(const polygon *p, ug_vector a, ug_vector b, ug_vector c) {
    return ug_inner(ug_facing(a, b, c), p->facing) > 0;
}

/* Whether the triangle at a corner is inside the polygon. A corner on its inner side spoils it. */
static bool is_ear(const polygon *p, size_t at) {
    const ug_vector a = p->points[(at + p->count - 1) % p->count], b = p->points[at],
                    c = p->points[(at + 1) % p->count];
    bool is_clear = turns_left(p, a, b, c);
    for (size_t i = 2; is_clear && i + 1 < p->count; i++) {
        const ug_vector other = p->points[(at + i) % p->count];
        is_clear = !turns_left(p, a, b, other) || !turns_left(p, b, c, other) ||
                   turns_left(p, a, c, other);
    }
    return is_clear;
}

/* Ear clipping. One that crosses itself has its corners cut as they come. */
static void add_triangles(ug_model *model, polygon *p, ug_model_triangle triangle) {
    for (size_t at = 1, patience = 8 * p->count; p->count > 2; at %= p->count) {
        if (p->count > 3 && patience && !is_ear(p, at)) {
            at++;
            patience--;
            continue;
        }
        for (size_t c = 0; c < 3; c++)
            triangle.corners[c] = p->vertices[(at + p->count - 1 + c) % p->count];
        UG_PUSH(model->arena, &model->triangles, triangle);
        p->count--;
        memmove(p->vertices + at, p->vertices + at + 1, (p->count - at) * sizeof *p->vertices);
        memmove(p->points + at, p->points + at + 1, (p->count - at) * sizeof *p->points);
    }
}

static bool add_face(reading *r, const ug_obj_face *face, const ug_obj_corner *corners,
                     polygon *p) {
    ug_model *model = r->model;
    const char *name = r->obj->names + face->material;
    ug_model_triangle triangle = {.part = ug_set_add(&r->parts, name, strlen(name)),
                                  .has_uvs = true};
    if (triangle.part == model->parts.count)
        UG_PUSH(model->arena, &model->parts,
                ug_plain_text(model->arena, r->parts.keys.items[triangle.part].data));
    p->facing = (ug_vector){0};
    for (p->count = 0; p->count < face->corner_count; p->count++) {
        int64_t number = p->count < MOST_CORNERS ? add_vertex(r, &corners[p->count]) : -1;
        if (number < 0)
            return refuse(r, r->text + face->end - (r->text[face->end - 1] == '\r'),
                          "the face names a position, UV or normal that the file does not have");
        triangle.has_uvs &= corners[p->count].items[UG_OBJ_UV] > 0;
        p->vertices[p->count] = (uint32_t)number;
        p->points[p->count] = ug_vector_at(model->vertices.items[number].position);
        if (p->count > 1)
            p->facing =
                ug_along(p->facing,
                         ug_facing(p->points[0], p->points[p->count - 1], p->points[p->count]), 1);
    }
    add_triangles(model, p, triangle);
    return true;
}

static void add_faces(void *context) {
    reading *r = context;
    polygon *room = UG_NEW(r->model->arena, polygon, 1);
    const ug_obj_corner *corners = r->obj->corners;
    ug_set_add(&r->parts, "", 0);
    for (size_t i = 0; r->fine && i < r->obj->face_count;
         corners += r->obj->faces[i++].corner_count)
        r->fine = add_face(r, &r->obj->faces[i], corners, room);
}

static void take(void *context, const ug_obj *obj) {
    reading *r = context;
    r->obj = obj;
    r->had_memory = ug_guard(add_faces, r);
}

bool ug_read_obj(ug_model *model) {
    ug_bytes file;
    const char *problem = ug_read_file(model->arena, model->path, UG_LARGEST_MODEL, &file);
    char *text = (char *)file.data;
    if (!problem && strlen(text) != file.size)
        problem = "it is not text in UTF-8 or ASCII";
    if (!problem && ug_is_lfs_pointer(text))
        problem = "it is only a Git LFS pointer; run 'git lfs pull'";
    if (problem)
        return ug_report(model->diagnostics, UG_ERROR, UG_FILE(model->path), "cannot read it: %s",
                         problem);
    text += ug_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    reading r = {model, text, .corners.arena = model->arena, .parts.arena = model->arena,
                 .fine = true};
    if (!check_lines(&r, text))
        return false;
    ug_parse_obj(text, strlen(text), take, &r);
    if (!r.had_memory)
        ug_out_of_memory();
    return r.fine;
}
