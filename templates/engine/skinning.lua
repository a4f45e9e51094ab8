-- Linear blend skinning. Joints may turn, move and scale evenly.
local ir = ...
local has = ir.import("language/inputs").has

---@return table<string, Value> The skinned vertex, in object space.
return function()
  local basis = mat3(object.skin)
  return {
    position = (object.skin * vec4(mesh.position, 1)).xyz,
    normal = has("mesh", "normal") and safe_normalize(basis * mesh.normal) or nil,
    tangent = has("mesh", "tangent") and vec4(basis * mesh.tangent.xyz, mesh.tangent.w) or nil,
  }
end
