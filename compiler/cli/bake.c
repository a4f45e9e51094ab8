#include "compiler/cli/bakery.h"

static const ug_command *const jobs[] = {
    &ug_bake_surface_command,    &ug_bake_color_command,
    &ug_bake_mesh_command,       &ug_bake_panorama_command,
    &ug_bake_ramps_command,      &ug_bake_brdf_command,
    &ug_bake_atlas_command,      &ug_bake_flood_command,
    &ug_bake_difference_command, NULL,
};

const ug_command ug_bake_command = {
    .name = "bake",
    .summary = "make textures from materials, images and meshes",
    .description = "Makes textures from materials, images and meshes, on the CPU.",
    .parts = jobs,
};
