-- Nine-slice scaling in three dimensions. Everything here is per axis: t runs from 0 at the centre
-- of the bounds to 1 at their edge, and s is the magnitude of the object's scale.

local TINY = 1e-6

--- For s >= 1: vertices past `stretch` keep their world distance to the edge.
---@param t Value
---@param s Value
---@param stretch Value
---@param softness Value
---@return Value moved The new t, before the model matrix.
---@return Value slope Its derivative.
local function grow(t, s, stretch, softness)
  local through = (t - stretch) / softness
  local mask = saturate(through)
  local slack = (s - 1) / s
  local mask_slope = where(less(abs(through - 0.5), 0.5), 1 / softness, 0)
  return t + (1 - t) * slack * mask, 1 + slack * ((1 - t) * mask_slope - mask)
end

--- For s < 1: the middle shrinks first, and the borders only once it is gone.
---@param t Value
---@param s Value
---@param stretch Value
---@return Value moved
---@return Value slope
local function shrink(t, s, stretch)
  local border = min(1, s / max(1 - stretch, TINY))
  local middle = (s - (1 - stretch) * border) / max(stretch, TINY)
  local in_border = less_equal(stretch, t)
  return where(in_border, s - (1 - t) * border, t * middle) / s,
    where(in_border, border, middle) / s
end

--- Scales the middle of a mesh and leaves its corners and edges their size.
--- `stretch`: the share of each half extent that stretches: a float or a vec3.
--- `softness`: the share over which that fades: a float or a vec3.
deform.slice27 = term {
  name = "slice27",
  role = "deform",
  args = { stretch = 0.5, softness = 0.05 },
  forms = {
    { "exact", function(args, at)
      local centre = (object.bounds_min + object.bounds_max) * 0.5
      local half_extent = max((object.bounds_max - object.bounds_min) * 0.5, TINY)
      local offset = at.position - centre
      local t, s = abs(offset) / half_extent, max(object.scale, TINY)
      local stretch = vec3(args.stretch)
      local grown, grown_slope = grow(t, s, stretch, max(args.softness, TINY))
      local shrunk, shrunk_slope = shrink(t, s, stretch)
      local shrinks = less(s, 1)
      local slope = max(where(shrinks, shrunk_slope, grown_slope), 1e-4)
      return {
        position = centre + sign(offset) * half_extent * where(shrinks, shrunk, grown),
        normal = safe_normalize(at.normal / slope),
        tangent = vec4(at.tangent.xyz * slope, at.tangent.w),
      }
    end },
  },
}
