-- Copper at three ages. Each starts from the one before.
local metal = require "_base.metal"

local dents = texture("dents", { space = "normal", file = "../../textures/hammered_normal.png" })

local pure = material {
  name = "copper_pure",
  base = metal.bare,
  surface = {
    base_color = "#f7ae88",
    roughness = 0.16,
    normal = map.normal { texture = dents, from = "low" },
  },
}

local tarnished = blend.surface {
  a = pure.surface,
  b = { base_color = "#b8623c", metallic = 1, normal = pure.surface.normal },
  mask = smoothstep(0.3, 0.6, metal.blotches),
}
local worn = material {
  name = "copper_worn",
  base = pure,
  surface = fx.roughen { surface = tarnished, amount = 0.15, grunge = metal.smudges, from = "medium" },
}

local oxidized = material {
  name = "copper_oxidized",
  base = worn,
  surface = { base_color = mix("#1f5048", "#62ac94", metal.smudges), metallic = 0, roughness = 0.85 },
}

return { pure = pure, worn = worn, oxidized = oxidized }
