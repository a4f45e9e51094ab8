-- Grass, cobbles, and the path that the cobbles take.
local paint = require "_paint"

local _, joint, stone = paint.cells(12, 4)
local cobble = mix("#8a8078", "#d0c0a4", stone) * mix(0.6, 1, smoothstep(0, 0.45, joint))
local cobbles = mix("#4a3c2c", cobble, smoothstep(0.04, 0.12, joint))

local blades = paint.noise(96, 48, 1, 1) * 0.45 + paint.noise(6, 6, 4, 2) * 0.55
local petal, _, flower = paint.cells(12, 8)
local grass = mix(mix("#2c5a24", "#8fb648", blades), "#ece098",
  paint.inside(petal - 0.1, 0.04) * step(0.75, flower))

local bend = 0.16 * sin(mesh.uv.y * 2 * math.pi) + 0.14 * (paint.noise(8, 8, 3) - 0.5)
local path = step(abs(mesh.uv.x - 0.5 + bend), 0.2)

return {
  material { name = "cobbles", surface = { base_color = cobbles } },
  material { name = "grass", surface = { base_color = grass } },
  material { name = "path", surface = { base_color = path } },
}
