-- Burns away as `progress` runs from 0 to 1. The holes are the same on every tier.
local progress = param.float("progress", 0.45, { min = 0, max = 1 })

-- From 0 to 1: when each point goes. Waves bent by waves need no texture and have no seam.
local at = mesh.position * param.float("scale", 5)
at = at + sin(at.yzx * 1.9) * 0.6
at = at + sin(at.zxy * 4.3) * 0.2
local lifetime = dot(sin(at), vec3(0.16)) + 0.5

-- How far behind the burning edge, in widths of the scorch.
local behind = (lifetime - progress) * 8 + 1 - saturate(progress * 8)
local embers = ramp { { 0, rgb(6, 4, 1.2) }, { 0.12, rgb(3, 0.5, 0.03) }, { 0.3, "#701000" }, { 0.5, 0 } }

return material {
  class = "effect",
  cull = "none",
  alpha_cutoff = progress,
  surface = {
    base_color = param.color("paint", "#6f8fa8") * mix(0.15, 1, saturate(behind)),
    alpha = lifetime,
    emissive = embers(behind),
    roughness = mix(0.9, 0.35, saturate(behind)),
  },
  lighting = {
    light.half_lambert {},
    light.specular { form = { medium = "blinn_phong" }, from = "medium" },
  },
}
