/* The compiler makes the images, and the engine's Lua file the text. That is given the material's
 * reflection, with its code and the images' paths: see docs/guides/own-engine.md. */
#include "compiler/build/engine_files.h"

#include <string.h>

#include "compiler/bake/bake.h"
#include "compiler/build/outputs.h"
#include "compiler/emit/statements.h"
#include "compiler/pack/reflection.h"
#include "compiler/support/files.h"
#include "compiler/support/image.h"
#include "compiler/support/text.h"

typedef struct exporter {
    ug_arena *arena;
    ug_compile_result *result;
    const ug_compiled *material;
    const ug_compile_options *options;
    cJSON *root;
    ug_engine_call call;
} exporter;

static void add_place(exporter *e, cJSON *object, ug_location where) {
    ug_json_number(object, "where", e->call.places.count);
    UG_PUSH(e->arena, &e->call.places, where.line ? where : e->material->where);
}

/* ---- Images --------------------------------------------------------------------------------- */

static bool loads(const exporter *e, const char *extension) {
    return ug_strings_find(&e->material->engine->images, extension) >= 0;
}

static void add_image(exporter *e, cJSON *texture, const char *path, ug_bytes contents) {
    ug_json_string(texture, "path", path);
    UG_PUSH(e->arena, &e->call.files, (ug_exported_file){path, contents, false});
}

/* As in the project, so that materials share it. A step out of the project becomes "_". */
static const char *place_image(const exporter *e, const char *file) {
    const ug_unit *unit = e->result->unit;
    const char *folder =
        ug_path_folder(e->arena, (unit->project ? unit->project : unit->source)->path);
    const char *path = ug_path_from(e->arena, folder, file);
    ug_buffer placed = {.arena = e->arena};
    for (path += ug_path_root(path); ug_starts_with(path, "../"); path += strlen("../"))
        ug_buffer_print(&placed, "_/");
    ug_buffer_print(&placed, "%s", path);
    return placed.data;
}

static void skip_row(void *context, const ug_image_row *row) {
    (void)context;
    (void)row;
}

static const char *copy_image(exporter *e, cJSON *texture, const char *file, ug_arena *scratch) {
    ug_bitmap image;
    ug_bytes contents;
    const char *problem = ug_scan_image(scratch, file, UG_IMAGE_RAW, &image, skip_row, NULL);
    if (problem || (problem = ug_read_file(e->arena, file, UG_IMAGE_LARGEST_FILE, &contents)))
        return problem;
    const char *format = ug_image_format(contents);
    if (!loads(e, format) && image.bits == 32)
        return ug_format_string(e->arena, "%s loads no HDR image; save it as a PNG",
                                e->material->engine->name);
    if (!loads(e, format)) {
        if ((problem = ug_load_image(scratch, file, UG_IMAGE_RAW, &image)))
            return problem;
        contents = ug_encode_bitmap_png(e->arena, &image, UG_IMAGE_RAW);
        format = "png";
    }
    const char *path = place_image(e, file);
    const char *extension = ug_format_string(e->arena, ".%s", format);
    if (!ug_path_has_extension(path, extension))
        path = ug_format_string(e->arena, "%s%s", path, extension);
    add_image(e, texture, path, contents);
    return NULL;
}

typedef struct copying {
    exporter *e;
    cJSON *texture;
    const ug_declared_texture *declared;
    ug_arena scratch;
} copying;

static void copy_texture(void *context) {
    copying *work = context;
    ug_compile_result *result = work->e->result;
    const char *file = work->declared->path;
    UG_PUSH(&result->arena, &result->dependencies, file);
    const char *problem = copy_image(work->e, work->texture, file, &work->scratch);
    if (problem)
        ug_report(&result->diagnostics, UG_ERROR, work->declared->where, "cannot export '%s': %s",
                  file, problem);
}

static void describe_texture(exporter *e, cJSON *texture, uint32_t index) {
    const ug_compiled_texture *compiled = &e->material->textures.items[index];
    const ug_declared_texture *declared = &e->material->layout->textures.items[index];
    add_place(e, texture, declared->where);
    if (compiled->pixels.size) {
        bool is_dds = loads(e, "dds");
        add_image(e, texture,
                  ug_format_string(e->arena, "%s.%s.%s", e->material->name,
                                   compiled->texture.identifier, is_dds ? "dds" : "ktx2"),
                  (is_dds ? ug_encode_dds : ug_encode_ktx2)(e->arena, &compiled->texture,
                                                            compiled->pixels));
    } else if (declared->path) {
        copying work = {e, texture, .declared = declared};
        ug_with_scratch(&work.scratch, copy_texture, &work);
    }
}

/* ---- Code ----------------------------------------------------------------------------------- */

static void describe_statements(cJSON *code, const ug_statements *statements) {
    static const char *const names[UG_FUNCTION_COUNT] = {"vertex", "fragment", "light"};
    for (int i = 0; i < UG_FUNCTION_COUNT; i++)
        if (statements->of[i])
            ug_json_string(code, names[i], statements->of[i]);
    cJSON *varyings = ug_json_add(code, "varyings", cJSON_CreateArray());
    cJSON *shared = ug_json_add(code, "shared", cJSON_CreateArray());
    for (uint32_t i = 0; i < statements->varyings.count; i++) {
        const ug_varying *varying = &statements->varyings.items[i];
        cJSON *item = ug_json_add(i < statements->from_vertex ? varyings : shared, NULL,
                                  cJSON_CreateObject());
        ug_json_string(item, "identifier", varying->identifier);
        ug_json_string(item, "type", ug_type_name(varying->type));
        ug_json_bool(item, "flat", varying->flat);
    }
}

/* An engine has one target, which is text. */
static void describe_code(cJSON *code, const ug_compiled_variant *variant) {
    static const char *const names[UG_STAGE_COUNT] = {"vertex", "fragment"};
    if (variant->statements)
        describe_statements(code, variant->statements);
    for (int target = 0; target < UG_TARGET_COUNT; target++)
        for (int stage = 0; stage < UG_STAGE_COUNT; stage++)
            if (variant->code[target][stage].size)
                ug_json_string(code, names[stage], variant->code[target][stage].data);
}

/* ---- The whole ------------------------------------------------------------------------------ */

static cJSON *first_of(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key)->child;
}

static void describe(exporter *e) {
    const ug_compiled *material = e->material;
    ug_fill_reflection(e->arena, e->root, material);
    add_place(e, e->root, material->where);
    uint32_t i = 0;
    for (cJSON *item = first_of(e->root, "textures"); item; item = item->next)
        describe_texture(e, item, i++);
    i = 0;
    for (cJSON *item = first_of(e->root, "variants"); item; item = item->next)
        describe_code(ug_json_add(item, "code", cJSON_CreateObject()),
                      &material->variants.items[i++]);
    i = 0;
    for (const cJSON *block = first_of(e->root, "blocks"); block; block = block->next) {
        if (!cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(block, "parameters")))
            continue;
        for (cJSON *item = first_of(block, "members"); item; item = item->next) {
            const ug_declared_parameter *declared = material->layout->parameters.items[i++];
            add_place(e, item, declared->where);
            ug_json_bool(item, "per_instance", declared->per_instance);
        }
    }
}

static bool is_safe_path(ug_arena *arena, const char *path) {
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1)
        if (!ug_is_safe_name(ug_copy(arena, path, (size_t)(slash - path))))
            return false;
    return ug_is_safe_name(path);
}

static void call_engine(void *context) {
    exporter *e = context;
    ug_diagnostics *diagnostics = &e->result->diagnostics;
    uint32_t errors = diagnostics->error_count;
    describe(e);
    const ug_load_desc desc = {e->result->unit->source->path,
                               {"", 0},
                               e->options->project,
                               .engine = e->options->engine,
                               .call = &e->call};
    if (diagnostics->error_count == errors)
        ug_load(e->arena, &desc, UG_NEW(e->arena, ug_unit, 1), &e->result->dependencies,
                diagnostics);
    for (uint32_t i = 0; i < e->call.files.count; i++)
        if (!is_safe_path(e->arena, e->call.files.items[i].path))
            ug_report(diagnostics, UG_ERROR, e->material->where,
                      "'%s' is not safe as a path inside the folder that is exported to",
                      e->call.files.items[i].path);
    if (diagnostics->error_count > errors)
        e->call.files.count = 0;
}

ug_exported_files ug_make_engine_files(ug_compile_result *result, const ug_compiled *material,
                                       const ug_compile_options *options) {
    /* An error that repeats one is not counted again, so each material starts with none. */
    const ug_diagnostics earlier = result->diagnostics;
    result->diagnostics = (ug_diagnostics){.arena = &result->arena};
    exporter e = {&result->arena, result, material, options, .root = NULL};
    if (!material->source || material->source->written.count) {
        ug_report(&result->diagnostics, UG_ERROR, material->where,
                  "'%s' is %s, and only Lua materials can be exported; 'underglow build --loose' "
                  "writes its code",
                  material->name, material->source ? "a hand-written shader" : "in a pack");
    } else if (ug_check_file_names(material, &result->diagnostics)) {
        e.call.material = e.root = cJSON_CreateObject();
        bool had_memory = ug_guard(call_engine, &e);
        cJSON_Delete(e.root);
        if (!had_memory)
            ug_out_of_memory();
    }
    const ug_diagnostics own = result->diagnostics;
    result->diagnostics = earlier;
    ug_diagnostics_merge(&result->diagnostics, &own);
    return e.call.files;
}
