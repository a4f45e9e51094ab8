-- One material, compiled for each tier. A term can be cheaper on the lower tiers, or off.
local paint = texture("paint", { space = "srgb", default = "#a08060" })
local finish = texture("finish", { space = "linear", default = 0.4 })
local bumps = texture("bumps", { space = "normal" })

return material {
  class = "prop",
  surface = {
    base_color = paint:sample().rgb,
    roughness = finish:sample().r * param.float("roughness", 1, { min = 0, max = 2 }),
    normal = map.normal { texture = bumps, from = "medium" },
  },
  lighting = {
    light.half_lambert {},
    light.specular { from = "medium", form = { medium = "blinn_phong" } },
  },
}
