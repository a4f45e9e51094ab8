-- Linear blend skinning. Joints may turn, move and scale evenly.

---@return table<string, Value> The skinned vertex, in object space.
return function()
  local basis = mat3(object.skin)
  return {
    position = (object.skin * vec4(mesh.position, 1)).xyz,
    normal = safe_normalize(basis * mesh.normal),
    tangent = vec4(basis * mesh.tangent.xyz, mesh.tangent.w),
  }
end
