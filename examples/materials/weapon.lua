-- A gun. Only the one in the player's own hands takes shadows, so they hide nothing from anyone.
local albedo = texture("albedo", { space = "srgb", file = "../textures/rifle_albedo.png" }):sample().rgb
local bumps = texture("normal", { space = "normal", file = "../textures/rifle_normal.png" })
local packed = map.maer {
  texture = texture("maer", { space = "linear", file = "../textures/rifle_maer.png" }),
}

local shadowed = option("first_person")
  and light.shadow { form = { medium = "single_tap" }, from = "medium" }

return material {
  class = "weapon",
  preview = { shape = "box" },
  budget = { low = 55, medium = 77 },

  surface = {
    base_color = albedo,
    metallic = packed.metallic,
    roughness = packed.roughness,
    occlusion = packed.occlusion,
    emissive = albedo * packed.emissive * param.float("charge", 1, { min = 0, max = 4 }),
    normal = map.normal { texture = bumps, from = "low" },
  },

  lighting = {
    light.smoothstep_lambert { high = 0.9, source = shadowed or nil, from = "medium" },
    light.ambient { color = object.ambient * 0.35, from = "medium" },
    light.specular { model = "panorama", panorama = require "_base.sky" },
    light.fresnel { name = "sheen", color = object.ambient * 0.4, from = "high" },
  },
}
