-- Textures that describe a surface.

---@param packed Value
---@return table<string, Value>
local function unpack_maer(packed)
  return {
    metallic = packed.r,
    occlusion = saturate(2 * packed.g),
    emissive = saturate(2 * packed.g - 1),
    roughness = packed.b,
  }
end

--- Metallic in red and roughness in blue. Green is occlusion below one half, and emission above.
--- Off, it reads as the texture's default.
--- `texture`: a linear texture.
--- `uv`: default: mesh.uv.
map.maer = term {
  name = "maer",
  role = "value",
  args = { "texture", uv = false },
  types = { texture = "texture", uv = "value" },
  forms = {
    { "exact", function(args)
      return unpack_maer(args.texture:sample(args.uv or mesh.uv))
    end },
    { "off", function(args)
      return unpack_maer(args.texture.default)
    end },
  },
}

--- 2 red - 1: the curvature that `underglow bake mesh` stores, from -1 in hollows to 1 on edges, as
--- the `fx` layers take it. Off, it is 0.
--- `texture`: a linear texture.
--- `uv`: default: mesh.uv.
map.curvature = term {
  name = "curvature_map",
  role = "value",
  args = { "texture", uv = false },
  types = { texture = "texture", uv = "value" },
  forms = {
    { "exact", function(args)
      return args.texture:sample(args.uv or mesh.uv).r * 2 - 1
    end },
    { "off", function()
      return 0
    end },
  },
}

--- The tangent-space normal in a sample of a normal map: 2 rgb - 1. Where the map has two channels,
--- z = sqrt(1 - x^2 - y^2), or 0 if there is no such number.
---@param texture Texture
---@param texel Value
---@return Value
function map.unpack_normal(texture, texel)
  if texture.channels ~= 2 then
    return texel.xyz * 2 - 1
  end
  local slope = texel.xy * 2 - 1
  return vec3(slope, sqrt(saturate(1 - dot(slope, slope))))
end

--- A normal in MikkTSpace's tangent space, as a unit vector in world space.
---@param bump Value
---@return Value
function map.tangent_to_world(bump)
  local normal, tangent = world.interpolated_normal, world.tangent
  local bitangent = cross(normal, tangent.xyz)
  return safe_normalize(tangent.xyz * bump.x + bitangent * (bump.y * tangent.w) + normal * bump.z)
end

--- The world-space normal from a tangent-space normal map. Off, it is the mesh's normal.
--- `texture`: in MikkTSpace.
--- `uv`: default: mesh.uv.
--- `strength`: scales the slopes.
--- `green`: "up" for glTF and OpenGL maps, and "down" for DirectX ones.
map.normal = term {
  name = "normal",
  role = "value",
  args = { "texture", uv = false, strength = 1, green = "up" },
  types = { texture = "texture", uv = "value", strength = "float" },
  choices = { green = { "up", "down" } },
  forms = {
    { "exact", function(args)
      if args.strength == 0 then
        return world.normal
      end
      local bump = map.unpack_normal(args.texture, args.texture:sample(args.uv or mesh.uv))
      local flip = args.green == "up" and 1 or -1
      return map.tangent_to_world(bump * vec3(args.strength, args.strength * flip, 1))
    end },
    { "off", function()
      return world.normal
    end },
  },
}

--- Adds a fine normal map to a world-space normal: normalize(x tangent + y bitangent + z normal).
--- A flat detail changes nothing. Off, it is `normal`.
--- `texture`: a tangent-space normal map that repeats.
--- `normal`: what to add to, such as the result of `map.normal`. Default: the mesh's.
--- `uv`: default: mesh.uv.
--- `scale`: repeats in each unit of uv.
--- `strength`: scales the slopes.
--- `green`: "up" for glTF and OpenGL maps, and "down" for DirectX ones.
map.detail_normal = term {
  name = "detail_normal",
  role = "value",
  args = { "texture", normal = false, uv = false, scale = 8, strength = 1, green = "up" },
  types = { texture = "texture", normal = "vec3", uv = "vec2", scale = "vec2", strength = "float" },
  choices = { green = { "up", "down" } },
  forms = {
    { "exact", function(args)
      local texel = args.texture:sample((args.uv or mesh.uv) * args.scale)
      local bump = map.unpack_normal(args.texture, texel)
      local slope = bump.xy * (vec2(1, args.green == "up" and 1 or -1) * args.strength)
      local tangent = world.tangent
      local bitangent = cross(world.interpolated_normal, tangent.xyz)
      return safe_normalize(tangent.xyz * slope.x + bitangent * (slope.y * tangent.w)
        + (args.normal or world.normal) * bump.z)
    end },
    { "off", function(args)
      return args.normal or world.normal
    end },
  },
}
