-- Each option changes the shaders, so no two of the 256 combinations are the same.
local uv = option("tiled") and mesh.uv * param.float("tiling", 2) or mesh.uv
local base = texture("albedo", { space = "srgb" }):sample(uv).rgb
if option("tinted") then base = color.tint(base, param.color("tint", "#c08040")) end
if option("painted") then base = base * mesh.color.rgb end

local surface = { base_color = base, roughness = param.float("roughness", 0.5) }
if option("bumpy") then
  surface.normal = map.normal { texture = texture("normal", { space = "normal" }), uv = uv }
end
if option("glowing") then surface.emissive = base * param.float("glow", 2) end

local lighting = { option("soft") and light.half_lambert {} or light.lambert {} }
if option("shiny") then
  lighting[#lighting + 1] =
    light.specular { model = "ggx", form = { medium = "blinn_phong" }, from = "medium" }
end
if option("rimmed") then
  lighting[#lighting + 1] = light.fresnel { color = param.color("rim", "#7fb4ff"), power = 3 }
end

return material { name = "eight_options", surface = surface, lighting = lighting }
