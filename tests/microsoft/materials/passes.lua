-- Every pass and usage, every attribute, and names that are keywords or not identifiers at all.
local NAMES = {
  "dot", "sampler", "input", "signed", "_1x", "gl_x", "a__b", "größe", "main", "float4", "register",
  "cbuffer", "line", "point", "kernel", "vertex", "a b", "*/",
}

local total = vec4(0)
for i, name in ipairs(NAMES) do
  local value = i % 3 == 2 and texture(name, { space = "srgb" }):sample()
    or param.float(name, i / 9)
  total = total + named(value * mesh.uv1.x, name) / 20
end

local tint = param.color("tint", "#ffe0c0")
local level = param.int("level", 1, { per_instance = true })
local lit = param.bool("lit", true, { per_instance = true })

return material {
  name = "passes",
  usage = { "skinned", "instanced" },
  passes = { "shadow", "motion" },
  alpha_cutoff = option("masked") and 0.3 or nil,
  surface = {
    base_color = total.rgb * mesh.color.rgb * where(lit, tint, 0.5) * level,
    alpha = mesh.uv.x,
    normal = map.normal { texture = texture("bumps", { space = "normal" }) },
  },
  lighting = { light.half_lambert {}, light.specular { model = "ggx" } },
}
