-- What to add to an error for habits that people bring from other shading languages and engines.

local M = {}

--- By a name that is unknown where it stands, what to write instead.
---@type table<string, table<string, string>>
M.instead = {
  ["unknown global"] = {
    lerp = "mix(a, b, t)", frac = "fract(x)", fmod = "mod(a, b), which rounds down", mul = "a * b",
    rsqrt = "inversesqrt(x)", atan2 = "atan(y, x)", ddx = "dFdx(x)", ddy = "dFdy(x)",
    float2 = "vec2", float3 = "vec3", float4 = "vec4", float3x3 = "mat3", float4x4 = "mat4",
    half = "float", half2 = "vec2", half3 = "vec3", half4 = "vec4",
    tex2D = "t:sample(uv)", texture2D = "t:sample(uv)", PI = "math.pi", pi = "math.pi",
    uv = "mesh.uv", time = "frame.time", normal = "world.normal", position = "world.position",
  },
  ["a surface has no key"] = {
    albedo = "base_color", color = "base_color", diffuse = "base_color", opacity = "alpha",
    metalness = "metallic", emission = "emissive", ao = "occlusion",
    smoothness = "roughness = 1 - smoothness",
  },
}

--- How to make the wanted type of what was given, or "".
---@param given string As ir.describe gives it.
---@param wanted string
---@return string
function M.conversion(given, wanted)
  local parts = ({ float = ".r", vec2 = ".rg", vec3 = ".rgb", vec4 = "" })[wanted]
  if not parts then
    return ""
  elseif given == "a texture" then
    return ("; read it with :sample()%s"):format(parts)
  elseif given:find("^vec%d$") and given:sub(4) + 0 >= #parts and wanted ~= "vec4" then
    return ("; take the part that you want, such as %s"):format(parts)
  elseif given == "a table" and wanted ~= "float" then
    return ("; write %s(...)"):format(wanted)
  elseif given:find("^the string") and (wanted == "vec3" or wanted == "vec4") then
    return '; a colour is written "#rrggbb"'
  end
  return ""
end

return M
