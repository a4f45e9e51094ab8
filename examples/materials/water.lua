-- Clear water that bends and tints what lies behind it. Draw it after copying the scene's colour.
-- Every tier sees equally far through it; lower ones have fewer ripples and plainer reflections.
local at = mesh.uv * param.float("ripples", 5) * 2 * math.pi

-- The slope of four waves at once. Whole wave numbers make it tile.
local function ripple(x, y, speed)
  local waves = cos(at.x * x + at.y * y + frame.time * speed)
  return vec2(dot(waves, x), dot(waves, y)) / dot(x, x)
end
local swell = ripple(vec4(1, -0.6, 0.4, 1.4), vec4(0.4, 1, -1.2, -0.6), vec4(1.1, 1.3, 1.5, 1.9))
local chop = ripple(vec4(2.6, -1.8, 3.4, 1.2), vec4(1.6, 3, -2.2, -3.8), vec4(2.3, 2.9, 3.1, 3.7))
local slope = by_tier { low = swell, medium = swell + chop } * param.float("height", 0.3)

local behind = scene.color:sample(screen.uv + slope * param.float("refraction", 0.06)).rgb
local normal = map.tangent_to_world(vec3(slope, 1))

local sky = panorama("sky", {
  color = "#9fc0e0",
  size = 32,
  hotspots = { { direction = vec3(-0.5, 0.7, 0.5), size = 14, color = "#fff4e0", intensity = 60 } },
})
local grazing = (1 - saturate(dot(by_tier { minimal = world.normal, low = normal }, world.view))) ^ 3
local mirrored = sky:sample(reflect(-world.view, normal), { lod = 0 }).rgb
local reflected = by_tier { low = "#9fc0e0", medium = mirrored }

local through = behind * param.color("tint", "#80d0dc") + param.color("haze", "#0a3c50")

return material {
  class = "effect",
  surface = { base_color = mix(through, reflected, mix(0.03, 1, grazing)) },
}
