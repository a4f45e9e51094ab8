local metal = require "_base.metal"

return material {
  name = "steel",
  base = metal.bare,
  surface = fx.roughen {
    surface = { base_color = "#d2d4d6", metallic = 1, roughness = fx.gloss_to_roughness(65) },
    amount = 0.25,
    grunge = metal.smudges,
    from = "low",
  },
}
