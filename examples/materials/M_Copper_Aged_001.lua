-- A hammered copper pot, left outside. Verdigris starts in the dents and runs down in streaks.
local copper, metal = require "_base.copper", require "_base.metal"

local age = param.float("age", 0.44, { min = 0, max = 1 })

return material {
  base = copper.worn,
  surface = blend.surface {
    a = copper.worn.surface,
    b = copper.oxidized.surface,
    mask = fx.coverage(0.5 - 0.12 * metal.curvature, metal.blotches, age, 0.04),
  },
}
