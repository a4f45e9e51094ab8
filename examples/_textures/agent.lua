-- A head in a helmet, for the preview's sphere. Alpha marks the skin.
local paint = require "_paint"
local inside, EDGE = paint.inside, 0.008

-- Longitude from the nose, either way, and latitude, in radians.
local x, y = abs(mesh.uv.x - 0.5) * math.pi, (0.5 - mesh.uv.y) * math.pi

local opening = paint.box(vec2(x, y + 0.02), vec2(0.8, 0.56), 0.36)
local visor = paint.box(vec2(x, y - 0.27 - 0.06 * x), vec2(0.86, 0.21), 0.14)
visor = max(visor, 0.13 - length(vec2(x * 0.8, y)))
local eye = paint.box(vec2(x - 0.36, y - 0.2 - 0.22 * x), vec2(0.19, 0.045), 0.04)
local mouth = paint.box(vec2(x, y + 0.24 - 0.45 * x * x), vec2(0.2, 0.016), 0.016)
local nose = exp(-(x * x * 110 + (y - 0.02) ^ 2 * 90))
local ear = length(vec2(x - 1.3, y - 0.1)) - 0.3
local across = x * cos(y)
local crest = max(across - 0.17, 0.5 - y)
local stripe = max(abs(across - 0.27) - 0.03, 0.5 - y)
local jaw = y + 0.2 - 0.1 * x
local seam = min(abs(crest), abs(jaw), abs(ear), abs(opening - 0.07))

local shell = 1 - inside(min(opening, visor), EDGE)
local skin = inside(max(opening, -visor + 0.03), EDGE)
local surface = paint.coats {
  { 1, color = "#2f7f96", roughness = 0.3 },
  { inside(jaw, EDGE), color = "#34405a", roughness = 0.45 },
  { inside(crest, EDGE), color = "#e9e4d8", roughness = 0.3 },
  { inside(stripe, EDGE), color = "#ee9a35", roughness = 0.35 },
  { inside(ear, EDGE), color = "#e9e4d8", roughness = 0.3 },
  { inside(ear + 0.12, EDGE), color = "#e8b860", metallic = 1, roughness = 0.3 },
  { inside(opening - 0.07, EDGE), color = "#e9e4d8", roughness = 0.3 },
  { inside(opening, EDGE), color = mix("#d9a07c", "#d9947a", nose), roughness = 0.6 },
  { inside(mouth, EDGE), color = "#7a3c38", roughness = 0.5 },
  { inside(visor - 0.03, EDGE), color = "#ee9a35", roughness = 0.35 },
  { inside(visor, EDGE), color = "#1f2840", roughness = 0.1 },
  { inside(eye, 0.02), color = "#50d8ee", roughness = 0.1, glow = 1 },
}
local groove = inside(seam - 0.008, 0.016) * shell
surface.alpha = skin
surface.roughness = surface.roughness + 0.06 * paint.noise(24, 24, 1) * shell
surface.occlusion = (1 - 0.6 * groove) * (1 - 0.5 * skin * smoothstep(-0.12, 0, max(opening, -visor)))
surface.normal = paint.relief(0.02 * smoothstep(-0.05, 0.05, opening) * smoothstep(0, 0.1, visor)
  + 0.024 * inside(visor, 0.07) + 0.008 * inside(crest, 0.04) + 0.012 * inside(ear, 0.05)
  - 0.004 * groove + 0.016 * nose - 0.003 * inside(mouth, 0.03))
return paint.material(surface)
