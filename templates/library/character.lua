-- Terms that keep a character readable: in shadow, at a distance and against any background.

--- The two values of a range, such as { near, far }.
---@param range any
---@param name string
---@return Number, Number
local function ends_of(range, name)
  if type(range) ~= "table" or #range ~= 2 then
    error(("'%s' must be a list of two values"):format(name))
  end
  return range[1], range[2]
end

--- From 0 at the near end of a range to 1 at its far end.
---@param range Number[]
---@return Value
local function farness(range)
  local near, far = ends_of(range, "range")
  return named(saturate((world.distance - near) / max(far - near, 1e-5)), "far")
end

--- The forms of a term whose costly part can be done at each pixel or at each vertex.
---@param shade fun(args: table, surface: table, light: Source, place: function, n: Value): table
---@return table
local function pixel_or_vertex(shade)
  local function in_place(value)
    return value
  end
  return {
    { "exact", function(args, surface, source)
      return shade(args, surface, source, in_place, surface.normal)
    end },
    { "per_vertex", function(args, surface, source)
      return shade(args, surface, source, per_vertex, world.normal)
    end },
  }
end

--- glow = color mask saturate(N.V)^power falloff(w), with w = 0.5 N.L + 0.5. It fakes light that
--- has scattered under skin, and by default shows most in shadow: falloff(w) = 1 - w.
--- `color`: of the glow.
--- `mask`: where it shows.
--- `power`: higher values keep it to what faces the camera.
--- `falloff`: a ramp or a function of w.
--- `thickness`: with it, glow is times exp(-thickness / depth), so ears and fingers glow most.
--- `underglow bake mesh` makes a map of it.
--- `depth`: the thickness that lets 37% through, in the same units.
light.underglow = term {
  name = "underglow",
  args = { "color", mask = 1, power = 2, falloff = false, thickness = false, depth = 0.1 },
  types = {
    color = "vec3", mask = "vec3", power = "float", falloff = "ramp", thickness = "float",
    depth = "float",
  },
  forms = pixel_or_vertex(function(args, _, source, place, normal)
    local wrapped = dot(normal, source.direction) * 0.5 + 0.5
    local falloff = args.falloff and args.falloff(wrapped) or 1 - wrapped
    local facing = safe_pow(saturate(dot(normal, world.view)), args.power)
    local glow = place(facing * falloff)
    if args.thickness then
      glow = glow * exp(args.thickness * (-1 / max(args.depth, 1e-4)))
    end
    return { glow = args.color * (glow * args.mask) }
  end),
}

--- diffuse_scale and specular_scale = the luminance of object.ambient, clamped to each range. The
--- surroundings dim a character, but never hide it.
--- `diffuse`, `specular`: each { min, max }. One that is left out is not scaled.
light.probe = term {
  name = "probe",
  direct = false,
  args = { diffuse = false, specular = false },
  types = { diffuse = "table", specular = "table" },
  forms = pixel_or_vertex(function(args, _, _, place)
    local ambient = named(color.luminance(object.ambient), "ambient")
    return {
      diffuse_scale = args.diffuse and place(clamp(ambient, ends_of(args.diffuse, "diffuse")))
        or nil,
      specular_scale = args.specular and place(clamp(ambient, ends_of(args.specular, "specular")))
        or nil,
    }
  end),
}

--- scale = 1 + gain far, with far = saturate((distance - near) / (far - near)).
--- `range`: { near, far }, in world units.
--- `gain`: what the far end adds, as a share of the colour.
light.distance_boost = term {
  name = "distance_boost",
  direct = false,
  args = { "range", "gain" },
  types = { range = "table", gain = "vec3" },
  forms = pixel_or_vertex(function(args, _, _, place)
    return { scale = place(1 + args.gain * farness(args.range)) }
  end),
}

--- add = color falloff(g) mix(1, 0.5 Ng.up + 0.5, up_bias) mix(1, height, top_bias), with
--- g = saturate((1 - saturate(Ng.V)) (1 + widen far)) and by default falloff(g) = g^power. Ng is
--- the mesh's normal, so a tier without normal maps shows the same rim.
--- `color`: of the rim.
--- `power`: higher values make it thinner.
--- `falloff`: a ramp or a function of g, in place of the power.
--- `up_bias`: from 0 to 1, how much it favours what faces up.
--- `top_bias`: from 0 to 1, how much it favours the top of the object's bounds.
--- `range`: { near, far }, over which far goes from 0 to 1.
--- `widen`: how much wider it is at the far end.
light.fresnel = term {
  name = "fresnel",
  direct = false,
  args = {
    "color", power = 4, falloff = false, up_bias = 0, top_bias = 0, range = false, widen = 0,
  },
  types = { color = "vec3", power = "float", falloff = "ramp", range = "table", widen = "float" },
  forms = pixel_or_vertex(function(args, _, _, place)
    if args.widen ~= 0 and not args.range then
      error("'widen' needs a 'range' to widen over")
    end
    local edge = 1 - saturate(dot(world.normal, world.view))
    edge = args.widen ~= 0 and saturate(edge * (1 + args.widen * farness(args.range))) or edge
    local rim = args.falloff and args.falloff(edge) or safe_pow(edge, args.power)
    local upward = dot(world.normal, frame.up) * (0.5 * args.up_bias) + (1 - 0.5 * args.up_bias)
    local high = args.top_bias ~= 0 and mix(1, mesh.height, args.top_bias) or 1
    return { add = args.color * place(rim * upward * high) }
  end),
}
