-- One material, compiled for each tier. A term can be cheaper on the lower tiers, or off.
local paint = texture("paint", { space = "srgb", default = "#a08060" })
local bumps = texture("bumps", { space = "normal" })

return material {
  class = "prop",
  surface = {
    base_color = paint:sample().rgb,
    roughness = param.float("roughness", 0.4, { min = 0, max = 1 }),
    normal = map.normal { texture = bumps, from = "medium" },
  },
  lighting = {
    light.half_lambert {},
    light.specular { from = "medium", form = { medium = "blinn_phong" } },
  },
}
