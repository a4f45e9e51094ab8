-- GLSL's geometric functions that are spelled out, so that their parts fold and are shared.

--- `normalize`, but a zero vector stays zero.
---@param direction Number
---@return Value
function safe_normalize(direction)
  return direction * inversesqrt(dot(direction, direction) + 1e-30)
end

--- `pow` for a base and a power that may both be 0, where some GPUs give NaN.
---@param base Number
---@param power Number
---@return Value
function safe_pow(base, power)
  return base ^ (constant_of(power) and power or max(power, 1e-6))
end

--- length(a - b).
---@param a Number
---@param b Number
---@return Value
function distance(a, b)
  return length(a - b)
end

--- As in GLSL. `normal` has unit length.
---@param incident Number
---@param normal Number
---@return Value
function reflect(incident, normal)
  return incident - normal * (2 * dot(normal, incident))
end

--- As in GLSL: zero where all the light is reflected. `eta` is the ratio of the two indices.
---@param incident Number
---@param normal Number
---@param eta Number
---@return Value
function refract(incident, normal, eta)
  local cosine = dot(normal, incident)
  local k = 1 - eta * eta * (1 - cosine * cosine)
  return (eta * incident - (eta * cosine + sqrt(max(k, 0))) * normal) * step(0, k)
end

--- `normal` if dot(reference, incident) < 0, and else its opposite.
---@param normal Number
---@param incident Number
---@param reference Number
---@return Value
function faceforward(normal, incident, reference)
  return where(less(dot(reference, incident), 0), normal, -normal)
end

--- From degrees.
---@param angle Number
---@return Number
function radians(angle)
  return angle * (math.pi / 180)
end

--- From radians.
---@param angle Number
---@return Number
function degrees(angle)
  return angle * (180 / math.pi)
end
