-- Four planks, each with two nails. Alpha holds the roughness.
local paint = require "_paint"

local plank = paint.random(vec2(floor(mesh.uv.y * 4), 5))
local across = fract(mesh.uv.y * 4) - 0.5
local gap = smoothstep(0.42, 0.49, abs(across))
local rings = sin(paint.noise(2, 8, 2) * 22 + plank * 40 + across * 14) * 0.5 + 0.5
local grain = 0.45 * rings + 0.55 * paint.noise(4, 64, 1, 1)
local nail = length(vec2(fract(mesh.uv.x + plank) - 0.5, (abs(across) - 0.22) / 4)) - 0.012

local timber = mix("#8f5f34", "#d2a266", grain * 0.6 + plank * 0.4)
local wood = mix(timber, "#40291c", max(gap, paint.inside(nail, 0.004)))
return paint.material {
  base_color = wood,
  alpha = 0.75 - 0.6 * wood.r,
  normal = paint.relief(0.0012 * grain - 0.012 * gap - 0.003 * paint.inside(nail, 0.008)),
}
