-- Layers of age and use. Each takes a surface and gives one, so they stack in any order.

--- 1 - saturate(normal.up): 0 on a floor, and 1 on a wall or a ceiling.
---@param normal? Value A unit vector in world space. Default: the mesh's normal.
---@return Value
function fx.slope(normal)
  return 1 - saturate(dot(normal or world.normal, frame.up))
end

--- The mesh's curvature, from -1 in hollows to 1 on edges: `radius` over the radius of the bend,
--- from how the normal changes between pixels. It steps from triangle to triangle and misses hard
--- edges, so `map.curvature` is better where there is a map. Off, it is 0.
--- `radius`: in world units. A bend this tight, or tighter, counts in full.
fx.curvature = term {
  name = "curvature",
  role = "value",
  args = { radius = 0.1 },
  types = { radius = "float" },
  forms = {
    { "exact", function(args)
      local how = { any_sign = true }
      local across, up = dFdx(world.position), dFdy(world.position, how)
      local bend = dot(dFdx(world.normal), across) + dot(dFdy(world.normal, how), up)
      return clamp(args.radius * bend / (dot(across, across) + dot(up, up) + 1e-20), -1, 1)
    end },
    { "off", function()
      return 0
    end },
  },
}

--- How much of a point a layer covers: saturate((s - 1 + amount (1 + softness)) / softness), where
--- s is the mean of `exposure` and `grunge`.
---@param exposure Number From 0 to 1. The layer reaches high values first.
---@param grunge Number From 0 to 1: noise or a texture that breaks up the layer's edge.
---@param amount Number 0 covers nothing, and 1 everything.
---@param softness Number The width of the edge, from 0 to 1.
---@return Value
function fx.coverage(exposure, grunge, amount, softness)
  softness = max(softness, 1e-4)
  return saturate((exposure + grunge) * (0.5 / softness) + (amount * (1 + softness) - 1) / softness)
end

--- 1 - sqrt(gloss / 100).
---@param gloss Number In gloss units, from 0 to 100, as paint makers state it.
---@return Value
function fx.gloss_to_roughness(gloss)
  return 1 - sqrt(saturate(gloss / 100))
end

---@param args table
---@return table
local function unchanged(args)
  return complete_surface(args.surface)
end

--- The forms of a layer: with its grunge, with an even 0.5 in its place, and off.
---@param apply fun(args: table, surface: table, grunge: Number) Changes the surface.
---@return table
local function with_grunge(apply)
  local function layered(args, grunge)
    local surface = unchanged(args)
    apply(args, surface, grunge)
    return surface
  end
  return {
    { "exact", function(args)
      return layered(args, args.grunge)
    end },
    { "no_grunge", function(args)
      return not constant_of(args.grunge) and layered(args, 0.5)
    end },
    { "off", unchanged },
  }
end

---@param surface table
---@param args table With the coat's `color` and `roughness`.
---@param metallic Number
---@param cover Value
local function coat(surface, args, metallic, cover)
  surface.base_color = mix(surface.base_color, args.color, cover)
  surface.roughness = mix(surface.roughness, args.roughness, cover)
  surface.metallic = mix(surface.metallic, metallic, cover)
end

--- Smudges and fine scratches: roughness = mix(roughness, 1, saturate(amount grunge)).
--- `surface`: what lies under the layer.
--- `amount`: from 0 to 1.
--- `grunge`: noise or a texture, from 0 to 1.
fx.roughen = term {
  name = "roughen",
  role = "value",
  args = { "surface", amount = 0.5, grunge = 0.5 },
  types = { surface = "table", amount = "float", grunge = "float" },
  forms = with_grunge(function(args, surface, grunge)
    surface.roughness = mix(surface.roughness, 1, saturate(args.amount * grunge))
  end),
}

--- A non-metal that gathers in hollows, settles on what faces up and hides emission. It covers by
--- `fx.coverage`, with exposure = saturate(max(1 - occlusion, -curvature) + settle (1 - slope)).
--- `surface`: what lies under the layer.
--- `amount`, `grunge`, `softness`: as for `fx.coverage`.
--- `color`, `roughness`: the dirt's.
--- `occlusion`: default: the surface's.
--- `curvature`: from -1 in hollows to 1 on edges.
--- `slope`: default: `fx.slope()`.
--- `settle`: how much it favours what faces up, from 0 to 1.
fx.dirt = term {
  name = "dirt",
  role = "value",
  args = {
    "surface", amount = 0.5, grunge = 0.5, softness = 0.25, color = "#54452f", roughness = 0.9,
    occlusion = false, curvature = 0, slope = false, settle = 0.75,
  },
  types = {
    surface = "table", amount = "float", grunge = "float", softness = "float", color = "vec3",
    roughness = "float", occlusion = "float", curvature = "float", slope = "float",
    settle = "float",
  },
  forms = with_grunge(function(args, surface, grunge)
    local hollow = max(1 - (args.occlusion or surface.occlusion), -args.curvature)
    local exposure = saturate(hollow + args.settle * (1 - (args.slope or fx.slope())))
    local cover = fx.coverage(exposure, grunge, args.amount, args.softness)
    coat(surface, args, 0, cover)
    surface.emissive = surface.emissive * (1 - cover)
  end),
}

--- Rubs edges through to what lies beneath, by default bare steel. It covers by `fx.coverage`, with
--- exposure = saturate(curvature) occlusion.
--- `surface`: what is worn away.
--- `curvature`: from -1 in hollows to 1 on edges: `map.curvature` or `fx.curvature`.
--- `amount`, `grunge`, `softness`: as for `fx.coverage`.
--- `color`, `metallic`, `roughness`: those of what lies beneath.
--- `occlusion`: default: the surface's.
fx.edge_wear = term {
  name = "edge_wear",
  role = "value",
  args = {
    "surface", "curvature", amount = 0.5, grunge = 0.5, softness = 0.05, color = "#c4c7c7",
    metallic = 1, roughness = 0.3, occlusion = false,
  },
  types = {
    surface = "table", curvature = "float", amount = "float", grunge = "float", softness = "float",
    color = "vec3", metallic = "float", roughness = "float", occlusion = "float",
  },
  forms = with_grunge(function(args, surface, grunge)
    local exposure = saturate(args.curvature) * (args.occlusion or surface.occlusion)
    coat(surface, args, args.metallic, fx.coverage(exposure, grunge, args.amount, args.softness))
  end),
}

--- Turns metal to a non-metal crust, by default copper's verdigris: sheltered places first, and
--- edges last. It covers by metallic times `fx.coverage`, with
--- exposure = saturate(1 - (occlusion + curvature) / 2).
--- `surface`: what lies under the layer. Its non-metal parts stay.
--- `amount`, `grunge`, `softness`: as for `fx.coverage`.
--- `color`, `roughness`: the oxide's. Rust is near "#8a4520".
--- `occlusion`: default: the surface's.
--- `curvature`: from -1 in hollows to 1 on edges.
fx.oxidize = term {
  name = "oxidize",
  role = "value",
  args = {
    "surface", amount = 0.5, grunge = 0.5, softness = 0.1, color = "#5fa58e", roughness = 0.8,
    occlusion = false, curvature = 0,
  },
  types = {
    surface = "table", amount = "float", grunge = "float", softness = "float", color = "vec3",
    roughness = "float", occlusion = "float", curvature = "float",
  },
  forms = with_grunge(function(args, surface, grunge)
    local exposure = saturate(1 - ((args.occlusion or surface.occlusion) + args.curvature) * 0.5)
    local cover = fx.coverage(exposure, grunge, args.amount, args.softness)
    coat(surface, args, 0, cover * surface.metallic)
  end),
}

local COLD, HOT = 180, 330

--- What heat multiplies steel's colour by. It is white up to 180 degrees Celsius. Then, as on
--- Sheffield Gauge Plate's tempering chart, it is pale yellow at 210, straw at 220, gold at 240,
--- brown at 255, purple at 270, blue at 290 and grey from 330. One channel stays bright, as a
--- metal's must.
---@param temperature Number The highest that the steel has reached, in degrees Celsius.
---@return Value
function fx.heat_color(temperature)
  local stops = {
    { COLD, "#ffffff" }, { 210, "#fff7d2" }, { 220, "#ffe9a8" }, { 240, "#ffcb68" },
    { 255, "#eb9c68" }, { 270, "#c078eb" }, { 290, "#688cf0" }, { HOT, "#dce3eb" },
  }
  for _, stop in ipairs(stops) do
    stop[1] = (stop[1] - COLD) / (HOT - COLD)
  end
  return ramp(stops)((temperature - COLD) / (HOT - COLD))
end

--- Steel's tempering colours: base_color times mix(1, fx.heat_color(temperature), amount metallic).
--- The film is too thin to hide the metal, so nothing else changes.
--- `surface`: what is heated. Its non-metal parts stay.
--- `temperature`: in degrees Celsius.
--- `inverse_thickness`: in place of a temperature, as thin parts heat most. 0 to 1 stands for 180
--- to 330 degrees.
--- `amount`: from 0 to 1.
fx.heat = term {
  name = "heat",
  role = "value",
  args = { "surface", temperature = false, inverse_thickness = false, amount = 1 },
  types = {
    surface = "table", temperature = "float", inverse_thickness = "float", amount = "float",
  },
  forms = {
    { "exact", function(args)
      if (args.temperature == false) == (args.inverse_thickness == false) then
        error("heat needs one of 'temperature' and 'inverse_thickness'")
      end
      local surface = unchanged(args)
      local film = fx.heat_color(args.temperature or mix(COLD, HOT, args.inverse_thickness))
      surface.base_color = surface.base_color * mix(1, film, args.amount * surface.metallic)
      return surface
    end },
    { "off", unchanged },
  },
}
