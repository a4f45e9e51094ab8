-- Hand-made tiles: octagons with a gilt ring, and small squares between them.
local paint = require "_paint"

local at = mesh.uv * 4
local within = abs(fract(at) - 0.5)
local corner = (0.72 - within.x - within.y) * 0.707
local octagon = max(max(within.x, within.y) - 0.5, -corner) + 0.022
local edge = min(octagon, corner + 0.022)
local ring = abs(length(within) - 0.22 - 0.04 * cos(8 * atan(within.y, within.x))) - 0.028
local pooling = paint.noise(12, 12, 2)

local blue = mix("#17488f", "#2f9cb8", paint.random(floor(at), 2) * 0.6 + pooling * 0.4)
local surface = paint.coats {
  { 1, color = "#b8ad9a", roughness = 0.9 },
  { paint.inside(octagon, 0.01), color = blue, roughness = 0.2 + 0.15 * pooling },
  { paint.inside(corner + 0.022, 0.01), color = "#e8e0cc", roughness = 0.25 },
  { paint.inside(ring, 0.008), color = "#eec878", metallic = 1, roughness = 0.3 },
}
surface.occlusion = mix(0.55, 1, paint.inside(edge, 0.02))
surface.normal = paint.relief(0.008 * paint.inside(edge + 0.03, 0.05) + 0.004 * pooling
  + 0.002 * paint.inside(ring, 0.03))
return paint.material(surface)
