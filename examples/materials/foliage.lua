-- A frond on a card: cut out, lit on both sides and blown by the wind. Preview it on a plane.
-- Players hide behind it, so its shape and its sway are the same on every tier.
local across, along = abs(mesh.uv.x - 0.5) * 2, 1 - mesh.uv.y

-- Leaflets sweep up from the stem, and taper to the frond's outline.
local sweep = (along - across * (0.12 + across * 0.2)) * 11
local off_vein = abs(fract(sweep) - 0.5) * 2
local reach = across / max(sqrt(saturate(along * 4 - 0.3)) * (1 - along) * 1.25, 0.001)
local leaflet = 0.85 - reach ^ 3 - off_vein
local stem = 1 - across * 50 - along

local green = mix(param.color("heart", "#2f6b2a"), param.color("tips", "#9cc43e"), saturate(reach))
local veined = green * (0.75 + 0.5 * sqrt(off_vein))

-- Light from behind shines through the leaf.
local translucency = term {
  name = "translucency",
  args = { color = "#c8e060" },
  forms = {
    { "exact", function(args, surface, source)
      local behind = saturate(-dot(surface.normal, source.direction))
      return { diffuse = source.color * args.color * behind }
    end },
  },
}

return material {
  class = "effect",
  preview = { shape = "plane" },
  cull = "none",
  alpha_cutoff = 0,
  deform = { deform.wind { strength = param.float("wind", 0.15, { min = 0, max = 1 }) } },
  surface = {
    base_color = by_tier { minimal = green, low = veined },
    alpha = max(leaflet, stem),
    roughness = 0.45 + 0.2 * off_vein,
  },
  lighting = {
    light.half_lambert { form = { minimal = "per_vertex" } },
    translucency { from = "low" },
    light.specular { model = "blinn_phong", from = "medium" },
  },
}
