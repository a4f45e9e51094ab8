-- A post-process for a blinded player: sight ends at a hard range. What can be seen is marked as
-- gameplay, so the build fails if a tier changes it. Only the murk beyond it varies.
local range = param.float("range", 13, { min = 1, max = 100 })
local murk = param.color("murk", "#1c1030")
local edge = param.color("edge", "#8a4fe0")

local reach = scene.depth_at(screen.uv) / range
local hidden = gameplay(step(1, reach))

-- The world drains of colour towards the limit, and a line marks it.
local behind = scene.color:sample(screen.uv).rgb
local near = mix(behind, murk, saturate(reach) ^ 4 * 0.85)
local seen = gameplay(near + edge * saturate(reach * 12 - 11) ^ 3)

local drift = screen.uv * 5 + sin(screen.uv.yx * 7 + frame.time * 0.5) * 0.6
local clouds = fx.noise { position = drift, from = "medium" }

return material {
  class = "post",
  domain = "post",
  surface = { base_color = mix(seen, murk * (0.3 + 1.4 * clouds), hidden) },
}
