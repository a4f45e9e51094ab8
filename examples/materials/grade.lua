-- The last pass of a frame: a player's picture settings, a tonemap and the display's encoding.
-- Draw it to a target that does not encode. With the option "hdr" it writes HDR10.
local lit = scene.color:sample(screen.uv).rgb
lit = color.brightness(lit, param.float("brightness", 0, { min = -0.1, max = 0.1 }))
lit = color.contrast(lit, param.float("contrast", 1.1, { min = 0.5, max = 2 }), 0.18)
lit = color.saturation(lit, param.float("saturation", 1.15, { min = 0, max = 2 }))

local hdr = option("hdr")
local white = hdr and param.float("white_nits", 203, { min = 80, max = 500 })
local peak = hdr and param.float("peak_nits", 1000, { min = 400, max = 10000 }) / white or 1

return material {
  class = "post",
  domain = "post",
  surface = { base_color = lit },
  output = {
    output.exposure { stops = param.float("exposure", 0.3, { min = -4, max = 4 }) },
    output.tonemap { peak = peak, form = { minimal = "neutral_curve", low = "neutral_curve" } },
    hdr and output.pq { white = white } or output.srgb {},
  },
}
