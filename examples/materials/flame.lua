-- A flame on a card that stays upright and turns to the camera. Preview it on a plane.
-- Each instance starts at its own frame, and fades out where it meets the ground.
local fire = map.flipbook {
  texture = texture("frames", { space = "srgb", wrap = "clamp", file = "../textures/flame.png" }),
  columns = 4,
  rows = 4,
  frame = frame.time * 15 + param.float("start", 0.25, { per_instance = true }),
}
local softness = param.float("softness", 0.6, { min = 0.01, max = 10 })

-- Players can hide behind it, so every tier keeps the best forms.
return material {
  class = "effect",
  preview = { shape = "plane", scale = 1.6 },
  usage = { "instanced" },
  blend = "alpha",
  deform = { deform.billboard { axis = frame.up } },
  surface = { base_color = fire.rgb * 1.2, alpha = fire.a * fx.soft_edge { distance = softness } },
}
