-- A flag that plays 12 baked frames, in its shadow and motion passes too. Preview it on a plane.
local function baked(name)
  return texture(name, { space = "linear", default = 0.5, file = "../textures/banner_" .. name .. ".png" })
end

-- It was baked for a grid of 33 by 33 vertices, which the uv finds however a mesh orders them.
local cell = round(saturate(mesh.uv) * 32)
local waving = deform.vertex_animation {
  positions = baked "positions", min = -0.3, max = 0.3,
  normals = baked "normals",
  frames = 12, rate = 9.5,
  vertex = cell.x + cell.y * 33,
  form = { minimal = "one_normal", low = "one_normal" },
}

local diamond = abs(mesh.uv.x - 0.5) + abs(mesh.uv.y - 0.5)
return material {
  class = "prop",
  preview = { shape = "plane" },
  cull = "none",
  passes = { "shadow", "motion" },
  deform = { waving },
  surface = { base_color = mix("#a02838", "#e8c060", step(diamond % 0.3, 0.12)) },
  lighting = { light.lambert {}, light.ambient {} },
}
