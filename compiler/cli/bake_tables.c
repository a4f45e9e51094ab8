/* The sub-commands of `bake` that write KTX2. */
#include "compiler/bake/bake.h"
#include "compiler/cli/bakery.h"
#include "compiler/cli/console.h"
#include "compiler/preview/subject.h"
#include "compiler/support/cube.h"
#include "compiler/support/files.h"

static const char *const ktx2[] = {".ktx2", NULL};

static void save(ug_bakery *bakery, ug_texture shape, ug_bytes pixels) {
    if (!pixels.data)
        return;
    UG_PUSH(bakery->arena, &bakery->files,
            (ug_baked_file){bakery->output, ug_encode_ktx2(bakery->arena, &shape, pixels)});
    ug_save_bakery(bakery);
}

static bool open_subject(ug_bakery *bakery, ug_subject *subject) {
    ug_unit *unit = UG_NEW(bakery->arena, ug_unit, 1);
    const ug_source_material *material = ug_load_baked_material(bakery, unit);
    return material &&
           ug_open_subject(bakery->arena, unit, material, subject, &bakery->diagnostics);
}

/* Null after an error. */
static const ug_panorama *find_panorama(ug_bakery *bakery) {
    ug_subject subject;
    if (!open_subject(bakery, &subject))
        return NULL;
    const char *name = bakery->flags[UG_FLAG_TEXTURE].text;
    const ug_panorama *panoramas[UG_MOST_RESOURCES];
    ug_strings names = {0};
    for (uint32_t i = 0; i < subject.layout->textures.count; i++) {
        const ug_declared_texture *declared = &subject.layout->textures.items[i];
        panoramas[names.count] = declared->panorama;
        if (declared->panorama)
            UG_PUSH(bakery->arena, &names, declared->texture.name);
    }
    int index = name ? ug_strings_find(&names, name) : names.count == 1 ? 0 : -1;
    if (names.count && index >= 0)
        return panoramas[index];
    const char *problem = "no panorama";
    if (name)
        problem = ug_format_string(bakery->arena, "no panorama '%s'%s", name,
                                   ug_suggest(bakery->arena, name, names.items, names.count));
    else if (names.count)
        problem = ug_format_string(bakery->arena, "%u panoramas: choose one, as in '--texture %s'",
                                   names.count, names.items[0]);
    ug_report(&bakery->diagnostics, UG_ERROR, subject.material->where, "material '%s' has %s",
              subject.material->name, problem);
    return NULL;
}

static ug_status run_panorama(ug_arena *arena, const ug_arguments *arguments,
                              ug_compile_options options) {
    ug_bakery bakery;
    if (!ug_open_bakery(arena, &ug_bake_panorama_command, arguments, options, ktx2, &bakery))
        return UG_WRONG_CALL;
    uint32_t size = bakery.flags[UG_FLAG_CUBE_SIZE].number;
    if (size && (size < 8 || size > 512 || size & (size - 1)))
        return ug_wrong_call(arena, bakery.command, "--size takes a power of two from 8 to 512");
    const char *path = bakery.paths->items[0];
    const ug_panorama image = {path, {1, 1, 1}, .size = 64, .where = UG_FILE(path)};
    const ug_panorama *found =
        ug_path_has_extension(path, ".lua") ? find_panorama(&bakery) : &image;
    if (found) {
        ug_panorama panorama = *found;
        panorama.size = size ? size : found->size;
        ug_texture shape = {
            .width = panorama.size, .height = panorama.size, .face_count = UG_CUBE_FACES};
        while (panorama.size >> shape.mip_count)
            shape.mip_count++;
        save(&bakery, shape, ug_bake_panorama(arena, &panorama, options.jobs, &bakery.diagnostics));
    }
    return ug_close_bakery(&bakery);
}

static ug_texture table_of(uint32_t width, uint32_t height) {
    return (ug_texture){.width = width, .height = height, .face_count = 1, .mip_count = 1};
}

static ug_status run_ramps(ug_arena *arena, const ug_arguments *arguments,
                           ug_compile_options options) {
    ug_bakery bakery;
    if (!ug_open_bakery(arena, &ug_bake_ramps_command, arguments, options, ktx2, &bakery))
        return UG_WRONG_CALL;
    ug_subject subject;
    if (!open_subject(&bakery, &subject))
        return ug_close_bakery(&bakery);
    uint32_t rows = subject.layout->ramps.count;
    if (rows)
        save(&bakery, table_of(UG_RAMP_WIDTH, rows),
             ug_bake_ramps(arena, subject.layout->ramps.items, rows));
    else
        ug_report(&bakery.diagnostics, UG_ERROR, subject.material->where,
                  "material '%s' reads no ramp from a texture", subject.material->name);
    return ug_close_bakery(&bakery);
}

static ug_status run_brdf(ug_arena *arena, const ug_arguments *arguments,
                          ug_compile_options options) {
    ug_bakery bakery;
    if (!ug_open_bakery(arena, &ug_bake_brdf_command, arguments, options, ktx2, &bakery))
        return UG_WRONG_CALL;
    save(&bakery, table_of(UG_BRDF_SIZE, UG_BRDF_SIZE), ug_bake_brdf(arena));
    return ug_close_bakery(&bakery);
}

const ug_command ug_bake_panorama_command = {
    .name = "bake panorama",
    .usage = "FILE -o X.ktx2",
    .summary = "a panorama to a cube map with blurred mips",
    .description = "FILE is a material that declares a panorama, or an equirectangular image with\n"
                   "Y up. Writes an RGBA16F cube map, each mip blurred for its roughness.",
    .flags = {UG_BAKE_FLAGS, UG_FLAG(PROJECT), UG_FLAG(JOBS), UG_FLAG(MATERIAL), UG_FLAG(TEXTURE),
              UG_FLAG(CUBE_SIZE)},
    .required = {UG_FLAG(OUTPUT)},
    .least_paths = 1,
    .most_paths = 1,
    .run = run_panorama,
};

const ug_command ug_bake_ramps_command = {
    .name = "bake ramps",
    .usage = "FILE -o X.ktx2",
    .summary = "a material's ramps to the rows of one texture",
    .description = "Writes the RGBA16F texture that the material's shaders know as '#ramps'.",
    .flags = {UG_BAKE_FLAGS, UG_FLAG(PROJECT), UG_FLAG(MATERIAL)},
    .required = {UG_FLAG(OUTPUT)},
    .least_paths = 1,
    .most_paths = 1,
    .run = run_ramps,
};

const ug_command ug_bake_brdf_command = {
    .name = "bake brdf",
    .usage = "-o X.ktx2",
    .summary = "the table for split-sum image-based light",
    .description = "Writes an RGBA16F table with N.V along u and roughness along v. Of an even\n"
                   "light, GGX reflects F0 * red + green.",
    .flags = {UG_BAKE_FLAGS},
    .required = {UG_FLAG(OUTPUT)},
    .run = run_brdf,
};
