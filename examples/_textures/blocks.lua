-- Pixel art, 16 texels square.
local paint = require "_paint"

local texel = floor(mesh.uv * 16)

local function speckled(dark, bright, seed)
  return mix(dark, bright, floor(paint.random(texel, seed) * 3.99) / 3)
end

local turf, soil = speckled("#4a8a30", "#7cbc48", 1), speckled("#6a4a30", "#96704a", 2)
local fringe = 3 + 3 * paint.random(vec2(texel.x, 0), 3)
local bank = where(less(texel.y, fringe), turf, soil * where(less(texel.y, fringe + 1), 0.5, 1))
local vein = greater(paint.random(floor(texel / 2), 4), 0.84)
local ore = where(vein, speckled("#d09020", "#eed060", 5), speckled("#686c74", "#8c9098", 6))

local blocks = {}
for i, block in ipairs { { "turf", turf }, { "bank", bank }, { "soil", soil }, { "ore", ore } } do
  blocks[i] = material { name = block[1], surface = { base_color = block[2] } }
end
return blocks
