-- What the metals age by.
local paint = require "_paint"

local dent = paint.cells(20, 0)
local streaks = paint.noise(7, 5, 5, 10) * 0.85 + paint.noise(40, 4, 1, 4) * 0.15

return {
  -- Red is blotches and drips, green is smudges, and blue is 0 in a dent and 1 on its rim.
  material {
    name = "grunge",
    surface = { base_color = vec3(streaks, paint.noise(6, 6, 3, 7), saturate(dent * 1.3)) },
  },
  material {
    name = "hammered",
    base = paint.material { normal = paint.relief(0.0045 * dent * dent) },
  },
}
