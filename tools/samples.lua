-- The material on which the reference measures and draws each term. A lighting term with no
-- required argument needs no entry.

---@class Sample
---@field [1] string The material's keys, with `@` for the term.
---@field args? string
---@field by_form? table<string, string> Other arguments, for forms that need them.
---@field without? table<string, string> Forms that it cannot show, and what they need.
---@field flags? string For `underglow preview`.

local M = {}

--- What any sample may use. tools/swatches.lua paints the files.
M.prelude = [[
local bricks = texture("bricks", { space = "srgb", file = "bricks.png", default = "#a06048" })
local moss = texture("moss", { space = "srgb", file = "moss.png" })
local bumps = texture("bumps", { space = "normal", file = "bumps.png" })
local maer = texture("maer", { space = "linear", file = "maer.png", default = rgb(0, 0.5, 0.5) })
local mask = texture("mask", { space = "linear", file = "mask.png" })
local baked = texture("baked", { space = "srgb", file = "baked.png", default = "#908070" })
local slant = texture("slant", { space = "linear", default = rgb(0.2, 0.75, 0.75) })
local glyph = texture("glyph", { space = "linear", file = "glyph.png", wrap = "clamp" })
local clock = texture("clock", { space = "srgb", file = "clock.png" })
local swell = texture("swell", { space = "linear", file = "swell.png" })
local swell_normals = texture("swell_normals", { space = "linear", file = "swell_normals.png" })
local sky = panorama("sky", { color = "#788090", size = 32, hotspots = {
  { direction = vec3(-1, 1.2, 1), size = 25, intensity = 14 },
  { direction = vec3(0, 1, 0), size = 150, color = "#a0b8d8" },
} })
local uv = mesh.uv * vec2(4, 2)
local grunge = moss:sample(uv).g * 2.5
local ridges = sin(mesh.position.y * 9)
local clay = { base_color = "#c08060", roughness = 0.35 }
local copper = { base_color = "#f0b090", metallic = 1, roughness = 0.35 }
local steel = { base_color = "#c4c7c7", metallic = 1, roughness = 0.35 }
local matte = light.half_lambert {}
local glossy = { matte, light.specular { model = "panorama", panorama = sky } }
local function painted(box)
  local color = bricks:sample(box.uv, { gradients = box.gradients }).rgb
  return { base_color = color, alpha = box.fade, position = box.position, normal = box.normal }
end
local function recessed(at)
  return { base_color = bricks:sample(at).rgb * mix(0.03, 1, maer:sample(at).r ^ 4) }
end
local function inked(text)
  return { base_color = text.color, alpha = text.alpha }
end
local function globe(ball)
  return { base_color = bricks:sample(ball.uv * 2).rgb * ball.normal.z, alpha = ball.alpha }
end
]]

---@param keys string
---@param flags? string
---@return fun(args?: string, by_form?: table<string, string>): Sample
local function kind(keys, flags)
  return function(args, by_form)
    return { keys, args = args, by_form = by_form, flags = flags }
  end
end

local alone = kind("surface = clay, lighting = { @ }")
local added = kind("surface = clay, lighting = { matte, @ }")
local metal = kind("surface = copper, lighting = { @ }")
local source = kind("surface = clay, lighting = { light.lambert { source = @ } }")
local normal = kind("surface = { base_color = 0.5, normal = @ }, lighting = { light.lambert {} }")
local layer = kind("surface = @, lighting = glossy")
local grey = kind("surface = { base_color = @ }", "--shape plane")
local flat = kind("surface = { base_color = @.rgb }", "--shape plane")
local screen = kind('domain = "post", surface = { base_color = scene.color:sample(screen.uv).rgb '
  .. "* 1.5 }, output = { @ }")
local shaped = "surface = { base_color = bricks:sample().rgb }, lighting = matte, deform = { @ }"

M.default = alone()

---@type table<string, Sample>
M.terms = {
  ["light.gradient_lambert"] = alone('shadow = "#504870", midtone = "#b0a0a0"'),
  ["light.specular"] = added("panorama = sky"),
  ["light.underglow"] = added('color = "#c02810"'),
  ["light.probe"] = added("diffuse = { 0.4, 1.3 }"),
  ["light.distance_boost"] = added("range = { 1, 3 }, gain = 1"),
  ["light.fresnel"] = added('color = "#7fb4ff", power = 2, up_bias = 0.8'),
  ["light.clear_coat"] = added("roughness = 0.2, panorama = sky"),
  ["light.hair"] = added("shift = grunge * 0.1, spread = 0.2"),
  ["light.sheen"] = {
    'surface = { base_color = "#582030" }, lighting = { light.lambert {}, @ }',
    args = 'color = "#ffc0d0"',
  },
  ["light.thin_film"] = { "surface = steel, lighting = { glossy, @ }" },
  ["light.multiscatter"] = {
    'surface = { base_color = "#f0c060", metallic = 1, roughness = 0.8 }, lighting = { glossy, @ }',
  },
  ["light.image_based"] = metal("panorama = sky"),
  ["light.fog"] = added('color = "#b0c0d0", density = 0.9, start = 3.2'),
  ["light.hemisphere"] = alone('sky = "#d0e8ff", ground = "#403020"'),
  ["light.ambient"] = alone('color = "#90b0ff"'),
  ["light.key"] = source(),
  ["light.point"] = source("position = vec3(-1, 1, 1.5), color = 2"),
  ["light.spot"] = source("position = vec3(0, 1, 3), direction = vec3(0, -1, -3), color = 5, "
    .. "outer = 16"),
  ["light.point_lights"] = source("count = 8"),
  ["light.spot_lights"] = {
    "surface = clay, lighting = { light.lambert { source = @ } }",
    args = "count = 4",
    without = { four = "a contract with more than four spot lights" },
  },
  ["light.shadow"] = source(),
  ["light.cascaded_shadow"] = source(),
  ["light.point_shadow"] = source(),
  ["light.clustered"] = source(),
  ["light.lightmap"] = {
    "surface = { normal = map.normal { texture = bumps } }, "
      .. "lighting = { light.lambert { source = @ } }",
    args = "texture = baked, direction = slant",
    flags = "--shape plane",
  },

  ["map.maer"] = layer("texture = maer, uv = uv"),
  ["map.curvature"] = { "surface = { base_color = 0.5 + 0.5 * @ }",
    args = "texture = mask, uv = uv" },
  ["map.normal"] = normal("texture = bumps, uv = uv"),
  ["map.detail_normal"] = normal("texture = bumps, scale = vec2(10, 5)"),
  ["map.triplanar_normal"] = normal("texture = bumps"),
  ["map.triplanar"] = { "surface = { base_color = @.rgb }", args = "texture = bricks" },
  ["map.no_repeat"] = flat("texture = moss, uv = mesh.uv * 3, patch = 1"),
  ["map.atlas"] = flat("texture = bricks, cell = { x = 0, y = 0, size = 0.5, mips = 6 }, "
    .. "uv = mesh.uv * 2"),
  ["map.decal"] = {
    'blend = "alpha", cull = "front", depth_test = false, surface = painted(@), lighting = matte',
  },
  ["map.parallax"] = {
    "surface = recessed(@)",
    args = "texture = maer, uv = mesh.uv * 1.5, depth = 0.12",
  },
  ["map.flipbook"] = flat("texture = clock, columns = 2, rows = 2, frame = 0.4"),
  ["map.text"] = {
    'domain = "ui", surface = inked(@)',
    args = 'texture = glyph, channels = "single", range = 32, outline = 6, '
      .. 'outline_color = "#c04020"',
  },
  ["map.sphere"] = { 'domain = "ui", surface = globe(@)' },

  ["blend.height"] = grey("a = bricks:sample().rgb, b = moss:sample().rgb, "
    .. "height_a = maer:sample().r, height_b = 0.5, mask = mesh.uv.x"),
  ["blend.contrast"] = flat("a = bricks, b = moss, mask = mesh.uv.x"),
  ["blend.laplacian"] = flat("a = bricks, b = moss, mask = mask"),
  ["blend.surface"] = layer("a = clay, b = steel, mask = ridges * 4"),

  ["fx.curvature"] = { "surface = { base_color = @ }", args = "radius = 0.15",
    flags = "--shape torus" },
  ["fx.roughen"] = layer("surface = copper, amount = 0.8, grunge = grunge"),
  ["fx.dirt"] = layer("surface = steel, amount = 0.6, grunge = grunge"),
  ["fx.edge_wear"] = layer("surface = clay, curvature = ridges, grunge = grunge"),
  ["fx.oxidize"] = layer("surface = copper, curvature = ridges, grunge = grunge"),
  ["fx.heat"] = layer("surface = steel, inverse_thickness = mesh.height"),
  ["fx.soft_edge"] = {
    'blend = "alpha", surface = { base_color = "#c04020", alpha = @ }',
    args = "distance = 2",
    flags = "--scale 1.6",
  },
  ["fx.noise"] = grey("position = mesh.uv * 6"),
  ["fx.fbm"] = grey("position = mesh.uv * 4"),

  ["deform.slice27"] = { shaped, flags = "--shape box --scale 2.5,1,1" },
  ["deform.wind"] = { shaped, args = "strength = 0.3, flutter = 0.3" },
  ["deform.billboard"] = { shaped, args = "roll = 0.2", flags = "--shape box" },
  ["deform.vertex_animation"] = {
    shaped,
    args = "positions = swell, normals = swell_normals, min = -0.1, max = 0.1, frames = 128, "
      .. "frame = 20.4, vertex = mesh.height * 127",
  },
  ["deform.push"] = { shaped, args = "distance = ridges * 0.08" },

  ["output.exposure"] = screen("stops = -2"),
  ["output.tonemap"] = screen("", {
    aces = 'model = "aces"', aces_curve = 'model = "aces"', reinhard = 'model = "reinhard"',
  }),
  ["output.srgb"] = screen(),
  ["output.gamma"] = screen("gamma = 2.6"),
  ["output.pq"] = screen(),
  ["output.hlg"] = screen(),
}

return M
