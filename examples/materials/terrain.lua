-- A path through grass. The Laplacian blend keeps stones and blades crisp where the two meet.
local ground = blend.laplacian {
  a = texture("grass", { space = "srgb", file = "../textures/grass.png" }),
  b = texture("cobbles", { space = "srgb", file = "../textures/cobbles.png" }),
  mask = texture("path", { space = "linear", file = "../textures/path.png" }),
  form = { minimal = "linear", low = "one_level", medium = "three_levels" },
}

return material {
  class = "environment",
  preview = { shape = "plane" },
  surface = { base_color = ground.rgb },
  lighting = {
    light.lambert { form = { minimal = "per_vertex", low = "per_vertex" } },
    light.hemisphere { form = { minimal = "per_vertex", low = "per_vertex" } },
  },
}
