-- Value noise. Its hash cubes whole numbers modulo 251, which permutes them. The cubes stay below
-- 2^24, where floats are exact, so the pattern does not hang on a GPU's precision.

local PERIOD = 251

--- From about -125 to 125: rounding can leave it two further out.
---@param whole Value
---@return Value
local function wrap(whole)
  return whole - PERIOD * round(whole * (1 / PERIOD))
end

---@param whole Value
---@return Value
local function permute(whole)
  return wrap(whole * whole * whole + 97)
end

--- The cell that a position lies in, and the step to the next one along each axis.
---@param position Value
---@param period Number|false
---@return Value cell
---@return Value onward
local function lattice(position, period)
  local function repeated(whole)
    -- The half keeps an inexact division from landing in the period before.
    return wrap(period and whole - period * floor((whole + 0.5) / period) or whole)
  end
  local cell = repeated(floor(position))
  return cell, period and repeated(floor(position) + 1) - cell or vec3(1)
end

--- The hashes are read without their sign, in which GPUs that round differently might disagree.
---@param position Number
---@param period Number|false
---@return Value
local function value_noise(position, period)
  local size = ({ float = 1, int = 1, vec2 = 2, vec3 = 3 })[type_of(position)]
    or error("'position' must be a float, a vec2 or a vec3")
  position = size == 1 and vec2(position, 0) or position
  local within, cell, onward = fract(position), lattice(position, period)
  local fade = within * within * (3 - 2 * within)
  local columns = permute(cell.x + vec4(0, 1, 0, 1) * onward.x)
  local corners = permute(columns + cell.y + vec4(0, 0, 1, 1) * onward.y)
  local values = size < 3 and abs(corners)
    or mix(abs(permute(corners + cell.z)), abs(permute(corners + cell.z + onward.z)), fade.z)
  local edge = mix(values.xy, values.zw, fade.y)
  return saturate(mix(edge.x, edge.y, fade.x) * (1 / 125))
end

---@return number
local function middle()
  return 0.5
end

--- Value noise from 0 to 1: a random number at each whole position, and smoothstep between them. It
--- repeats every 251 units. Off, it is 0.5.
--- `position`: a float, a vec2 or a vec3.
--- `period`: makes it tile. A whole number of units above 0, or one for each axis.
fx.noise = term {
  name = "noise",
  role = "value",
  args = { "position", period = false },
  types = { position = "value", period = "value" },
  forms = {
    { "exact", function(args)
      return value_noise(args.position, args.period)
    end },
    { "off", middle },
  },
}

--- The first octaves of the sum. The others count as their mean, so the large shapes stay put.
---@param args table
---@param count integer
---@return Value
local function sum_octaves(args, count)
  local position, period, weight, sum, total = args.position, args.period, 1, 0, 0
  for octave = 1, args.octaves do
    sum = sum + weight * (octave <= count and value_noise(position, period) or 0.5)
    total, weight = total + weight, weight * args.gain
    position, period = position * args.lacunarity + 17.3, period and period * args.lacunarity
  end
  return sum / total
end

---@param count integer
---@return function
local function with_fewer(count)
  return function(args)
    return count < args.octaves and sum_octaves(args, count)
  end
end

--- Fractional Brownian motion from 0 to 1: the mean of octaves of `fx.noise`, where octave k has
--- the weight gain^k and the position p(k) = lacunarity p(k - 1) + 17.3. The cheaper forms take 0.5
--- for the finer octaves. Off, it is 0.5.
--- `position`: a float, a vec2 or a vec3.
--- `octaves`: from 1 to 8.
--- `lacunarity`: how much finer each octave is.
--- `gain`: how much of the last octave's weight each has, from 0 to 1.
--- `period`: as for `fx.noise`. It needs a whole `lacunarity`.
fx.fbm = term {
  name = "fbm",
  role = "value",
  args = { "position", octaves = 4, lacunarity = 2, gain = 0.5, period = false },
  types = {
    position = "value", octaves = "number", lacunarity = "float", gain = "float", period = "value",
  },
  forms = {
    { "exact", function(args)
      if args.octaves % 1 ~= 0 or args.octaves < 1 or args.octaves > 8 then
        error("'octaves' must be a whole number from 1 to 8")
      end
      return sum_octaves(args, args.octaves)
    end },
    { "three_octaves", with_fewer(3) },
    { "two_octaves", with_fewer(2) },
    { "one_octave", with_fewer(1) },
    { "off", middle },
  },
}
