-- No tier rules at all: `underglow fit` chose what each tier gives up. See ../underglow.lock.
local albedo = texture("albedo", { space = "srgb", file = "../textures/glaze_albedo.png" })
local bumps = texture("normal", { space = "normal", file = "../textures/glaze_normal.png" })
local packed = map.maer {
  texture = texture("maer", { space = "linear", file = "../textures/glaze_maer.png" }),
}

return material {
  class = "prop",
  budget = { minimal = 35, low = 50, medium = 70, high = 100 },

  surface = {
    base_color = albedo:sample().rgb,
    metallic = packed.metallic,
    roughness = packed.roughness,
    occlusion = packed.occlusion,
    normal = map.normal { texture = bumps },
  },

  lighting = {
    light.pbr {},
    light.image_based { panorama = require "_base.sky" },
  },
}
