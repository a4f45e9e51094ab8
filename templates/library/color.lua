-- Operations on linear colours.

--- Rec. 709 luminance.
---@param value Number
---@return Value
function color.luminance(value)
  return dot(vec3(value), vec3(0.2126, 0.7152, 0.0722))
end

--- value tint / luminance(tint): a neutral colour keeps its luminance. Meant for subtle tints.
---@param value Number
---@param tint Number
---@return Value
function color.tint(value, tint)
  return value * (tint / max(color.luminance(tint), 0.0001))
end
