-- Twelve terms and no tier rules, for timing `underglow fit`.
local fill = { direction = normalize(vec3(1, -0.3, 0.4)), color = "#405070" }
local back = { direction = normalize(vec3(0.2, 0.6, -1)), color = "#806040" }
local sky = panorama("sky", {
  color = "#404858",
  hotspots = { { direction = vec3(0.5, 0.7, 0.5), size = 12, intensity = 40 } },
})

return material {
  budget = { low = 30, medium = 70, high = 200 },
  surface = {
    base_color = param.color("tint", "#b08a70"),
    roughness = param.float("roughness", 0.4, { min = 0.2, max = 0.8 }),
  },
  lighting = {
    light.gradient_lambert { ramp = ramp { { 0, "#202030" }, { 0.5, "#808080" }, { 1, 1 } } },
    light.half_lambert { source = fill },
    light.smoothstep_lambert { source = back },
    light.specular {},
    light.specular { source = fill, model = "blinn_phong" },
    light.specular { source = back, model = "phong" },
    light.specular { model = "panorama", panorama = sky },
    light.underglow { color = "#601808" },
    light.probe { diffuse = { 0.4, 1.3 } },
    light.distance_boost { range = { 5, 30 }, gain = 0.3 },
    light.fresnel { color = "#4060a0", up_bias = 0.5 },
    light.fresnel { color = "#301008", power = 1.5 },
  },
}
