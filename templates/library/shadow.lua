-- Shadows. A shadow takes a source and gives a darker one, so it leaves other lights alone.

local CORNERS = { { -0.5, -0.5 }, { 0.5, -0.5 }, { -0.5, 0.5 }, { 0.5, 0.5 } }

---@param visibility fun(args: table, direction: Value): Number The share of the light that arrives.
---@return function
local function darkened(visibility)
  return function(args)
    local source = args.source or { direction = frame.light_direction, color = frame.light_color }
    if not rawget(source, "direction") or not rawget(source, "color") then
      error("'source' of shadow must be one source: { direction, color }")
    end
    local direction = vec3(source.direction)
    local arriving = mix(1, visibility(args, direction), args.strength)
    return { direction = direction, color = vec3(source.color) * arriving }
  end
end

--- The biases are lengths in the world, so they mean the same under any projection and depth range.
---@param compare fun(map: Texture, at: Value, args: table): Value
---@return function
local function mapped(compare)
  return darkened(function(args, direction)
    local moved = world.position + world.interpolated_normal * args.normal_bias
      + direction * args.bias
    local place = (args.matrix or frame.shadow_matrix) * vec4(moved, 1)
    local at = place.xyz / max(place.w, 1e-6)
    local passed = compare(args.texture or scene.shadow, at, args)
    local inside = all(less(abs(at - 0.5), 0.5))
    return where(inside, where(screen.reversed_z, 1 - passed, passed), 1)
  end)
end

---@param args table
---@param direction Value
---@return Number
local function past_blobs(args, direction)
  local count, visible = math.tointeger(args.blobs), 1
  if not count or count < 1 or count > #object.shadow_blobs then
    error(("'blobs' must be a whole number from 1 to %d"):format(#object.shadow_blobs))
  end
  for i = 1, count do
    local blob = object.shadow_blobs[i]
    local offset = blob.xyz - world.position
    local miss = offset - direction * max(dot(offset, direction), 0)
    local area = blob.w * blob.w
    visible = visible * saturate(1 + (dot(miss, miss) - area) * (2 / max(area, 1e-8)))
  end
  return visible
end

--- A contract need not have the spheres, and the other forms do without.
---@param args table
---@return Source|false
local function blob_form(args)
  local has_blobs = pcall(function()
    return object.shadow_blobs
  end)
  return has_blobs and darkened(past_blobs)(args)
end

--- A source with its colour times mix(1, v, strength). For "filtered", v is the mean of four
--- bilinear comparisons with the shadow map, and for "single_tap" it is one; outside the map it is
--- 1. "blob" reads no map: for each of the engine's spheres, v = saturate(2 (m / r)^2 - 1), where
--- the way to the light passes at m from the centre of a sphere of radius r. Off, v = 1.
--- `source`: the light to darken. Default: the key light.
--- `strength`: from 0 to 1.
--- `softness`: how far apart the four comparisons are, in texels.
--- `bias`, `normal_bias`: how far to move towards the light and along the normal, in world units,
--- so that a surface does not shadow itself.
--- `texture`: a shadow texture. Default: scene.shadow.
--- `matrix`: from world space to its uv and stored depth. Default: frame.shadow_matrix.
--- `blobs`: how many spheres the form "blob" reads, up to 4 under the default contract.
light.shadow = term {
  name = "shadow",
  role = "value",
  args = {
    source = false, strength = 1, softness = 1, bias = 0.02, normal_bias = 0.02, texture = false,
    matrix = false, blobs = 1,
  },
  types = {
    source = "table", strength = "float", softness = "float", bias = "float",
    normal_bias = "float", texture = "texture", matrix = "mat4", blobs = "number",
  },
  forms = {
    { "filtered", mapped(function(depths, at, args)
      local spacing, sum = args.softness / depths:size(), 0
      for _, corner in ipairs(CORNERS) do
        sum = sum + depths:sample(at.xy + spacing * vec2(corner[1], corner[2]), { compare = at.z })
      end
      return sum / #CORNERS
    end) },
    { "single_tap", mapped(function(depths, at)
      return depths:sample(at.xy, { compare = at.z })
    end) },
    { "blob", blob_form },
    { "off", darkened(function()
      return 1
    end) },
  },
}
