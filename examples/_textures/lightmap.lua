-- What a level's light baker would give the preview's sphere: sun through leaves, and its bounce.
local paint = require "_paint"

local around, down = (mesh.uv.x * 2 - 1) * math.pi, mesh.uv.y * math.pi
local normal = vec3(sin(down) * sin(around), cos(down), sin(down) * cos(around))
local to_sun = normalize(vec3(-0.6, 0.6, 0.55))
local leaves = smoothstep(0.25, 0.4, paint.noise(20, 10, 2, 5))
local sun = saturate(dot(normal, to_sun)) * mix(0.25, 1, leaves)
local bounce = rgb(0.05, 0.035, 0.02)
local way = mix(normalize(normal + vec3(0, 0.6, 0)) * 0.7, to_sun, sun / (sun + 0.05))

return {
  material { name = "lightmap", surface = { base_color = bounce + sun * rgb(0.85, 0.68, 0.42) } },
  material { name = "lightmap_direction", surface = { base_color = way * 0.5 + 0.5 } },
}
