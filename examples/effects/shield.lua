-- One hand-written effect, twice. Declaring a uniform here gives it a default and a range.
param.color("tint", "#40c0ff")
param.float("scale", 3, { min = 0.5, max = 16 })
texture("pattern", { space = "linear" })

return {
  shader {
    name = "shield_glsl", class = "effect", blend = "additive",
    vertex = "shield.vert", fragment = "shield.frag",
    defines = { RIPPLES = { medium = 2, high = 5 } },
  },
  shader {
    name = "shield_hlsl", class = "effect", blend = "additive",
    vertex = { file = "shield.hlsl", entry = "place" },
    fragment = { file = "shield.hlsl", entry = "shade" },
    defines = { RIPPLES = { medium = 2, high = 5 } },
  },
}
