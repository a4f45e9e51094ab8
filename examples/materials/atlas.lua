-- A block of pixel art. Each side reads its own cell of one atlas, and no distance shows a neighbour.
local cells = require("_base.blocks").cells
local sheet = texture("blocks", { space = "srgb", filter = "nearest", file = "../textures/blocks.png" })

local function corner(cell)
  return vec2(cell.x, cell.y)
end

-- The cells are equally large, so choosing a corner chooses a cell.
local side = where(param.bool("ore", false), corner(cells.ore), corner(cells.bank))
local cap = where(greater(mesh.normal.y, 0), corner(cells.turf), corner(cells.soil))
local at = where(greater(abs(mesh.normal.y), 0.7), cap, side)
local cell = { x = at.x, y = at.y, size = cells.turf.size, mips = cells.turf.mips }

return material {
  class = "environment",
  preview = { shape = "box" },
  surface = { base_color = map.atlas { texture = sheet, cell = cell, wrap = "clamp" }.rgb },
  lighting = {
    light.lambert { form = { minimal = "per_vertex", low = "per_vertex" } },
    light.hemisphere { form = { minimal = "constant", low = "per_vertex", medium = "per_vertex" } },
  },
}
