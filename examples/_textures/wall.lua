-- Courses of sandstone, of which one in eight is glazed.
local paint = require "_paint"

local row = floor(mesh.uv.y * 8)
local at = mesh.uv * vec2(4, 8) + vec2(row % 2 / 2, 0)
local stone = paint.random(floor(at) % vec2(4, 8))
local grain = paint.noise(12, 12, 3)
local edge = paint.box((fract(at) - 0.5) * vec2(2, 1), vec2(0.97, 0.47), 0.14) + 0.05 * grain
local face = paint.inside(edge, 0.025)

local surface = paint.coats {
  { 1, color = "#8a7a68", roughness = 0.9 },
  { face, color = mix("#c4905e", "#e6cba0", stone * 0.7 + grain * 0.3), roughness = 0.5 },
  { face * float(equal(row, 3)), color = mix("#1f7f8c", "#45b0a8", stone), roughness = 0.15 },
}
surface.roughness = surface.roughness + 0.1 * grain
surface.occlusion = mix(0.5, 1, face)
surface.normal = paint.relief(0.012 * paint.inside(edge + 0.04, 0.1) + 0.004 * grain)
return paint.material(surface)
