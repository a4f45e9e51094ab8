-- A health globe on one quad: swirling fluid behind glass. The level reads the same on every tier.
local fill = param.float("fill", 0.62, { min = 0, max = 1 })
local deep, bright = param.color("deep", "#48020c"), param.color("bright", "#ff3020")

local ball = map.sphere { radius = 0.96, form = "stereographic" }
local normal = ball.normal

-- The surface is two waves, which die down when the globe is empty or full.
local waves = dot(sin(normal.x * vec2(5, 9) + frame.time * vec2(2, -3)), vec2(0.06, 0.03))
local depth = gameplay(fill - (normal.y * 0.5 + 0.5) + waves * fill * (1 - fill) * 2)
local wet = saturate(depth * 150)

-- Layers of fluid pan across each other. The higher tiers have more of them.
local function layer(scale, velocity, bend)
  return map.pan(ball.uv * scale + bend, velocity)
end
local swirl = sin(layer(11, vec2(0.5, -0.7), 0).yx)
local broad = fx.noise { position = layer(5, vec2(0.1, 0.3), swirl * 0.5), from = "medium" }
local fine = fx.noise { position = layer(16, vec2(-0.4, 0.5), swirl * 0.6 + broad), from = "high" }
local density = by_tier { low = 0.5 + 0.3 * swirl.x * swirl.y, medium = broad } * (0.4 + fine * 1.2)

local fluid = mix(deep, bright, density ^ 2 * (0.2 + normal.z))
local glow = exp2(-abs(depth) * 45)
fluid = mix(fluid + bright * glow, 1, glow ^ 3)

-- The glass: a rim, a window's highlight and its echo on the far side.
local facing = dot(normal, normalize(vec3(-0.45, 0.6, 0.66)))
local glass = (1 - normal.z) ^ 3 * 0.45 + smoothstep(0.965, 1, facing) * 0.8
  + by_tier { low = 0, medium = saturate(facing) ^ 10 * 0.08 + saturate(-facing * 2) ^ 2 * 0.15 }

return material {
  class = "ui",
  domain = "ui",
  surface = {
    base_color = mix("#120e16", fluid, wet) + rgb(0.85, 0.9, 1) * glass,
    alpha = ball.alpha,
  },
}
