-- Every kind of texture, read in every way that each stage allows.
local coordinates = {
  { "2d", mesh.uv, mesh.uv },
  { "cube", mesh.normal, mesh.normal },
  { "array", vec3(mesh.uv, 1), mesh.uv },
  { "3d", mesh.position, mesh.position },
}

local of_pixels, of_vertices = vec4(0), vec4(0)
for _, entry in ipairs(coordinates) do
  local kind, at, across = table.unpack(entry)
  local image = texture(kind, { kind = kind, space = "linear" })
  local size = image:size().x / 256
  of_pixels = of_pixels + image:sample(at) + image:sample(at, { bias = 1 })
    + image:sample(at, { lod = 1.5 }) + size
    + image:sample(at, { gradients = { dFdx(across) * 2, dFdy(across) } })
  of_vertices = of_vertices + image:sample(at * 0.5) + image:sample(at * 0.25, { lod = 1 }) * size
    + image:sample(at * 0.75, { gradients = { across * 0.01, across * 0.02 } })
end

local shadow = texture("shadow", { kind = "shadow" })
of_pixels = of_pixels + shadow:sample(mesh.uv, { compare = 0.4 }) + shadow:size().y / 256
  + scene.color:sample(screen.uv) + scene.depth_at(screen.uv) / frame.far
of_vertices = of_vertices + shadow:sample(mesh.uv1, { compare = 0.6 })

return material {
  name = "textures",
  surface = { base_color = (of_pixels + per_vertex(of_vertices)).rgb / 32 },
}
