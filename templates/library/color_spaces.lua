-- Between linear Rec. 709 colours and other spaces. The matrices are written row by row, so each
-- stands to the right of its colour.

--- The sRGB encoding of IEC 61966-2-1: 12.92 c up to 0.0031308, then 1.055 c^(1/2.4) - 0.055.
---@param value Number A linear colour.
---@return Value
function color.to_srgb(value)
  value = max(vec3(value), 0)
  return where(less_equal(value, 0.0031308), value * 12.92, value ^ (1 / 2.4) * 1.055 - 0.055)
end

--- The inverse of `color.to_srgb`.
---@param encoded Number Channels from 0 to 1. A colour such as "#808080" is already decoded.
---@return Value
function color.from_srgb(encoded)
  encoded = vec3(encoded)
  local curved = abs(encoded * (1 / 1.055) + 0.055 / 1.055) ^ 2.4
  return where(less_equal(encoded, 0.04045), encoded * (1 / 12.92), curved)
end

--- Hue in turns from red, saturation and value, in Smith's hexcone (1978). Greys have hue 0.
---@param value Number A colour with no negative channel.
---@return Value
function color.to_hsv(value)
  value = vec3(value)
  local most = max(value.r, value.g, value.b)
  local chroma = most - min(value.r, value.g, value.b)
  local hues = (value.gbr - value.brg) / max(6 * chroma, 1e-10) + vec3(0, 1 / 3, 2 / 3)
  local leads = equal(value, most)
  local hue = fract(where(leads.r, hues.r, where(leads.g, hues.g, hues.b)))
  return vec3(hue, chroma / max(most, 1e-10), most)
end

--- The inverse of `color.to_hsv`.
---@param hsv Value Hue in turns, which wraps round, then saturation and value.
---@return Value
function color.from_hsv(hsv)
  local pure = saturate(abs(fract(hsv.x + vec3(0, 2 / 3, 1 / 3)) * 6 - 3) - 1)
  return mix(1, pure, hsv.y) * hsv.z
end

--- L, a and b in Ottosson's Oklab (2020), where equal steps look about equal.
---@param value Number A linear colour.
---@return Value
function color.to_oklab(value)
  local cones = vec3(value) * mat3(
    0.4122214708, 0.5363325363, 0.0514459929,
    0.2119034982, 0.6806995451, 0.1073969566,
    0.0883024619, 0.2817188376, 0.6299787005)
  local roots = cones * max(abs(cones), 1e-18) ^ (-2 / 3) -- A cube root that keeps the sign.
  return roots * mat3(
    0.2104542553, 0.7936177850, -0.0040720468,
    1.9779984951, -2.4285922050, 0.4505937099,
    0.0259040371, 0.7827717662, -0.8086757660)
end

--- The inverse of `color.to_oklab`. Outside Rec. 709's gamut, a channel is negative.
---@param lab Value L, a and b.
---@return Value
function color.from_oklab(lab)
  local roots = vec3(lab) * mat3(
    1, 0.3963377774, 0.2158037573,
    1, -0.1055613458, -0.0638541728,
    1, -0.0894841775, -1.2914855480)
  return (roots * roots * roots) * mat3(
    4.0767416621, -3.3077115913, 0.2309699292,
    -1.2684380046, 2.6097574011, -0.3413193965,
    -0.0041960863, -0.7034186147, 1.7076147010)
end

--- The same light in Rec. 2020's primaries, by the matrix of ITU-R BT.2087.
---@param value Number A linear colour.
---@return Value
function color.to_rec2020(value)
  return vec3(value) * mat3(
    0.627404, 0.329283, 0.043313,
    0.069097, 0.919541, 0.011362,
    0.016391, 0.088013, 0.895596)
end
