-- Ramps: functions from 0..1 to a number or a colour, baked into rows of one texture.
local ir = ...
local check = ir.import("language/check")

---@class Ramp
---@overload fun(x: Number): Value
local Ramp = {}

--- By ramp: its `stops` as numbers, or the two ramps that it mixes and their `weight`.
local contents = {}

local LANES = { "x", "xy", "xyz", "xyzw" }
local STOP_TYPES = { "float", "vec2", "vec3", "vec4" }

---@param first table
---@param second? table
---@param x Number
---@param weight Number
---@return Value
local function read(first, second, x, weight)
  local strip = ir.declare_strip { first = first.stops, second = second and second.stops }
  return ir.named(ir.ramp(strip, x, weight), "ramp")
end

---@param content table
---@param x Number
---@return Value A vec4.
local function evaluate(content, x)
  if content.stops then
    return read(content, nil, x, 0)
  elseif content.first.stops and content.second.stops then
    return read(content.first, content.second, x, content.weight)
  end
  return mix(evaluate(content.first, x), evaluate(content.second, x), content.weight)
end

local call = ir.entry(function(self, x)
  return evaluate(contents[self], x)[LANES[contents[self].width]]
end)

---@param content table
---@return Ramp
local function new(content)
  local made = check.handle("ramp", Ramp, nil, call)
  contents[made] = content
  return made
end

--- A blend of two ramps. It costs one sample, unless either is itself a blend.
---@param other Ramp
---@param weight Number
---@return Ramp
Ramp.mix = ir.entry(function(self, other, weight)
  local first, second = contents[self], contents[other]
  if not first or not second then
    ir.fail("mix blends two ramps: a:mix(b, weight)")
  end
  return new {
    first = first,
    second = second,
    weight = saturate(check.value(weight, "float", "the weight of a mix of ramps")),
    width = math.max(first.width, second.width),
  }
end)

--- A function from 0..1 to a number or a colour, from stops such as { 0.5, "#c09080" }.
---@type fun(stops: [number, Number][]): Ramp
ramp = ir.entry(function(given)
  given = check.list(given, "a ramp")
  check.integer(#given, 1, 256, "the number of stops in a ramp")
  local stops, width, last = {}, 1, 0
  for i, stop in ipairs(given) do
    if type(stop) ~= "table" or #stop ~= 2 then
      ir.fail("each stop of a ramp is { position, colour }", i)
    end
    local position = check.constant(stop[1], "float", "a stop's position", i)[1]
    if position < last or position > 1 then
      ir.fail("a ramp's stops must rise from 0 to 1", i)
    end
    local type_name = ir.type_of(stop[2])
    type_name = check.find(STOP_TYPES, type_name) and type_name or "vec3"
    local value = check.constant(stop[2], type_name, "a stop's colour", i)
    local fill = #value == 1 and value[1] or 0
    local n = #stops
    stops[n + 1], stops[n + 2], stops[n + 3] = position, value[1], value[2] or fill
    stops[n + 4], stops[n + 5] = value[3] or fill, value[4] or #value == 1 and fill or 1
    width, last = math.max(width, #value), position
  end
  return new { stops = stops, width = width }
end)
