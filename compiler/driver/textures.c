/* Fills a material's baked textures. */
#include "compiler/bake/bake.h"
#include "compiler/driver/stages.h"
#include "compiler/support/cache.h"

typedef struct baking {
    ug_material_build *build;
    const ug_panorama *panorama;
} baking;

static ug_bytes make_panorama(void *context) {
    const baking *work = context;
    ug_material_build *build = work->build;
    return ug_bake_panorama(&build->arena, work->panorama, build->options->jobs,
                            &build->diagnostics);
}

static ug_bytes bake_panorama(ug_material_build *build, const ug_panorama *panorama) {
    ug_buffer key = {.arena = &build->arena};
    ug_buffer_print(&key, "panorama %u %d %u ", panorama->size, panorama->z_up,
                    panorama->hotspot_count);
    ug_buffer_append(&key, panorama->color, sizeof panorama->color);
    ug_buffer_append(&key, panorama->hotspots, panorama->hotspot_count * sizeof(ug_hotspot));
    if (panorama->path)
        UG_PUSH(&build->arena, &build->dependencies, panorama->path);
    return ug_derive(
        build->options->cache, &build->arena,
        &(ug_derivation){
            {key.data, key.size}, panorama->path, make_panorama, &(baking){build, panorama}});
}

static ug_bytes make_brdf(void *arena) {
    return ug_bake_brdf(arena);
}

static ug_bytes bake_brdf(ug_material_build *build) {
    static const char name[] = "brdf";
    return ug_derive(build->options->cache, &build->arena,
                     &(ug_derivation){{name, sizeof name}, NULL, make_brdf, &build->arena});
}

bool ug_bake_textures(ug_material_build *build) {
    const ug_layout *layout = build->layout;
    for (uint32_t i = 0; i < layout->textures.count; i++) {
        const ug_declared_texture *declared = &layout->textures.items[i];
        ug_bytes *pixels = &build->compiled.textures.items[i].pixels;
        if (declared->panorama)
            *pixels = bake_panorama(build, declared->panorama);
        else if (declared->is_brdf)
            *pixels = bake_brdf(build);
        else if (declared->texture.origin == UG_ORIGIN_BAKED)
            *pixels = ug_bake_ramps(&build->arena, layout->ramps.items, layout->ramps.count);
    }
    return !build->diagnostics.error_count;
}
