-- A wall under a baked sun and a live sky. Low keeps the diffuse light and gives up the specular.
local sky = require "_base.sky"
local albedo = texture("albedo", { space = "srgb", file = "../textures/wall_albedo.png" })
local bumps = texture("normal", { space = "normal", file = "../textures/wall_normal.png" })
local packed = map.maer {
  texture = texture("maer", { space = "linear", file = "../textures/wall_maer.png" }),
}

local baked = light.lightmap {
  texture = texture("lightmap", { space = "srgb", wrap = "clamp", file = "../textures/lightmap.png" }),
  direction = texture("lightmap_direction", {
    space = "linear", wrap = "clamp", file = "../textures/lightmap_direction.png",
  }),
  form = { minimal = "flat", low = "flat" },
}

return material {
  class = "environment",
  budget = { low = 30, medium = 60, high = 75 },

  surface = {
    base_color = albedo:sample().rgb,
    roughness = packed.roughness,
    occlusion = packed.occlusion,
    normal = map.normal { texture = bumps, from = "low" },
  },

  lighting = {
    light.lambert { source = baked, form = { minimal = "per_vertex" } },
    light.hemisphere { form = { minimal = "per_vertex" } },
    light.specular { name = "reflection", model = "panorama", panorama = sky, from = "medium" },
    light.specular { name = "glint", model = "blinn_phong", source = baked, from = "high" },
  },
}
