-- A smoke grenade's cloud. It is an opaque sphere, seen from inside too, so it hides exactly the
-- same on every tier. The wisps on high are only paint on it.
local light_color, dark_color = param.color("light", "#c9c4ea"), param.color("dark", "#5d5690")

-- Each fold bends space by a wave of itself, which curls the blobs below into wisps.
local at = mesh.position * 3.5
for fold = 1, 4 do
  at = at + sin(at.yzx * (0.7 + 0.5 * fold) + frame.time * 0.4 + fold) * (1.1 / fold)
end
local wisps = (dot(sin(at), vec3(1 / 6)) + 0.5) ^ 2

return material {
  class = "smoke",
  cull = "none",
  surface = { base_color = mix(dark_color, light_color, by_tier { low = 0.5, high = 0.2 + 0.8 * wisps }) },
  lighting = {
    light.gradient_lambert { ramp = ramp { { 0, "#75709c" }, { 0.5, "#b4b0cc" }, { 1, "#ffffff" } } },
    light.fresnel { color = light_color * 0.5, power = 3 },
  },
}
