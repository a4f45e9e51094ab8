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

--- Tints only what is already colourful, and leaves greys, such as bare metal and dirt, alone:
--- mix(value, color.tint(value, tint), saturate((s - low) / (high - low))). s is HSV's saturation.
---@param value Number A linear colour.
---@param tint Number A linear colour.
---@param low? Number The saturation up to which nothing changes. Default: 0.1.
---@param high? Number The saturation from which the tint is full. Default: 0.4.
---@return Value
function color.tint_saturated(value, tint, low, high)
  value, low, high = vec3(value), low or 0.1, high or 0.4
  local saturation = color.to_hsv(value).y
  return mix(value, color.tint(value, tint), saturate((saturation - low) / max(high - low, 1e-5)))
end

--- value Y^(exponent - 1), which raises the luminance Y to a power. Hue and saturation stay, and
--- so do black and white.
---@param value Number A linear colour.
---@param exponent Number Above 0. Below 1 it lightens, and above 1 it darkens.
---@return Value
function color.luminance_power(value, exponent)
  return vec3(value) * max(color.luminance(value), 1e-6) ^ (exponent - 1)
end

--- Turns a colour about the axis of greys, by Rodrigues' formula. The sum of the channels stays,
--- except that a channel stops at 0.
---@param value Number A linear colour.
---@param turns Number 1/3 takes red to green, and green to blue.
---@return Value
function color.hue_shift(value, turns)
  value = vec3(value)
  local angle = turns * (2 * math.pi)
  local kept, across = cos(angle), sin(angle) / math.sqrt(3)
  local shared = (1 - kept) / 3
  local row = vec3(shared + kept, shared - across, shared + across)
  return max(vec3(dot(value, row), dot(value, row.zxy), dot(value, row.yzx)), 0)
end

--- max(value + amount, 0).
---@param value Number A colour.
---@param amount Number 0 changes nothing.
---@return Value
function color.brightness(value, amount)
  return max(vec3(value) + amount, 0)
end

--- max((value - pivot) amount + pivot, 0).
---@param value Number A colour.
---@param amount Number 0 gives a flat grey, and 1 changes nothing.
---@param pivot? Number The level that stays. Default: 0.5. Middle grey in linear light is 0.18.
---@return Value
function color.contrast(value, amount, pivot)
  return max(vec3(value) * amount + (pivot or 0.5) * (1 - amount), 0)
end

--- max(mix(luminance, value, amount), 0).
---@param value Number A linear colour.
---@param amount Number 0 gives grey, and 1 changes nothing.
---@return Value
function color.saturation(value, amount)
  return max(mix(color.luminance(value), vec3(value), amount), 0)
end

--- saturate(target + 2 difference - 1). The texture is linear, and holds
--- 0.5 + (colour - placeholder) / 2, with both in linear RGB. With the placeholder as the target,
--- the painted colours come back.
---@param difference Value A sample of that texture.
---@param target Number The linear colour that takes the placeholder's place.
---@return Value
function color.recolor(difference, target)
  return saturate(difference.rgb * 2 + (vec3(target) - 1))
end

--- saturate(from_oklab(to_oklab(target) + 2 difference - 1)). The texture is linear, and holds
--- 0.5 + (to_oklab(colour) - to_oklab(placeholder)) / 2, with L, a and b in red, green and blue.
--- Details look as strong on a dark target as on a light one.
---@param difference Value A sample of that texture.
---@param target Number The linear colour that takes the placeholder's place.
---@return Value
function color.recolor_oklab(difference, target)
  return saturate(color.from_oklab(difference.rgb * 2 + (color.to_oklab(target) - 1)))
end
