-- A pipe that has run hot. Its colours follow the temperature along u, and soot gathers on top.
local steel, metal = require "_base.steel", require "_base.metal"

local hottest = param.float("temperature", 315, { min = 180, max = 400 })
local along = abs(mesh.uv.x - 0.7) * 0.8 + 0.2 * metal.smudges
local tempered = fx.heat { surface = steel.surface, temperature = hottest + 10 - 130 * along }

return material {
  base = steel,
  preview = { shape = "torus" },
  surface = fx.dirt {
    surface = tempered,
    color = "#38332f",
    amount = param.float("soot", 0.22, { min = 0, max = 1 }),
    grunge = metal.blotches,
    from = "medium",
  },
}
