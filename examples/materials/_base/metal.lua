-- What all bare metal shares. A folder that starts with `_` is not built, only required.
local grunge = texture("grunge", { space = "linear", file = "../../textures/grunge.png" }):sample()

return {
  blotches = grunge.r,
  smudges = grunge.g,
  curvature = grunge.b - 0.5,
  bare = material {
    name = "metal",
    class = "prop",
    surface = { metallic = 1 },
    lighting = {
      light.image_based {
        panorama = require "_base.sky",
        form = { minimal = "plain", low = "plain", medium = "analytic" },
      },
      light.pbr { form = { minimal = "lambert", low = "lambert", medium = "blinn_phong" } },
    },
  },
}
