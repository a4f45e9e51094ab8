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

--- A normal in MikkTSpace's tangent space, as a unit vector in world space.
---@param bump Value
---@return Value
function map.tangent_to_world(bump)
  local normal, tangent = world.interpolated_normal, world.tangent
  local bitangent = cross(normal, tangent.xyz)
  return safe_normalize(tangent.xyz * bump.x + bitangent * (bump.y * tangent.w) + normal * bump.z)
end

--- The world-space normal from a tangent-space normal map. `green` is "up" for glTF and OpenGL
--- maps, and "down" for DirectX ones. Off, it is the mesh's normal.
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
      local bump = args.texture:sample(args.uv or mesh.uv).xyz * 2 - 1
      local flip = args.green == "up" and 1 or -1
      return map.tangent_to_world(bump * vec3(args.strength, args.strength * flip, 1))
    end },
    { "off", function()
      return world.normal
    end },
  },
}
