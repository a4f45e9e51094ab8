-- An inverted hull: draw a mesh again with this, and only a rim of its back faces shows round it.
-- It marks enemies, so it is the same on every tier, and equally wide at any distance.
return material {
  class = "effect",
  cull = "front",
  deform = {
    deform.push {
      distance = param.float("width", 6, { min = 0, max = 32 }),
      units = "pixels",
      gameplay = true,
    },
  },
  surface = { base_color = gameplay(param.color("color", "#ff2a20")) },
}
