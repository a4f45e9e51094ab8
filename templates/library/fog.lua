-- Fog between the camera and the surface.

--- The mean of exp(-height_falloff (h - height)) along the way to the camera. It is measured from
--- the lower end, so that nothing overflows.
---@param args table
---@return Number
local function thinning(args)
  if args.height_falloff == 0 then
    return 1
  end
  local here, camera = dot(world.position, frame.up), dot(frame.camera_position, frame.up)
  local densest = exp(min((args.height - min(here, camera)) * args.height_falloff, 40))
  local span = max(abs(here - camera) * args.height_falloff, 1e-3)
  return densest * (1 - exp(-span)) / span
end

---@param args table
---@return Value
local function transmittance(args)
  local crossed = max(world.distance - (args.start or frame.fog_start), 0)
  return exp(-(args.density or frame.fog_density) * crossed * thinning(args))
end

---@param args table
---@param clear Value
---@return table
local function veil(args, clear)
  return { scale = clear, add = vec3(args.color or frame.fog_color) * (1 - clear) }
end

--- scale = T and add = color (1 - T), with T = exp(-density max(distance - start, 0)) by Beer and
--- Lambert's law. It covers the terms before it, so put it last.
--- `color`: default: frame.fog_color. Give an additive material black.
--- `density`: for each world unit. Default: frame.fog_density.
--- `start`: the distance up to which the air is clear. Default: frame.fog_start.
--- `height_falloff`: 0 or more. The density is times exp(-height_falloff (h - height)) at height h.
--- `height`: where the density is as given.
light.fog = term {
  name = "fog",
  direct = false,
  args = { color = false, density = false, start = false, height_falloff = 0, height = 0 },
  types = {
    color = "vec3", density = "float", start = "float", height_falloff = "float", height = "float",
  },
  forms = {
    { "exact", function(args)
      return veil(args, transmittance(args))
    end },
    { "per_vertex", function(args)
      return veil(args, per_vertex(transmittance(args)))
    end },
  },
}
