-- An equirectangular sky with a few clouds, over hills.
local paint = require "_paint"

local height = cos(mesh.uv.y * math.pi)
local air = mix(rgb(1.1, 0.95, 0.8), rgb(0.2, 0.36, 0.75), sqrt(saturate(height * 1.2)))
local clouds = smoothstep(0.55, 0.85, paint.noise(8, 10, 3)) * smoothstep(0.1, 0.3, height)
local land = mix(rgb(0.13, 0.125, 0.12), rgb(0.5, 0.42, 0.34), saturate(-height * 1.3))
local skyline = smoothstep(0, 0.04, height - 0.16 * paint.noise(10, 1, 2, 1))

return material { surface = { base_color = mix(land, mix(air, 1.4, clouds), skyline) } }
