-- The operations whose results depend on their operands alone. Their meanings come from
-- docs/reference/language.md, and from the specifications of GLSL and of Lua where it defers to
-- them.
local real = require "real"
local types = require "types"

local map, vector, matrix, order = types.map, types.vector, types.matrix, real.order

---@type Operation[]
local M = {}

local function call_of(name, count)
  return name .. "(" .. ("%s"):rep(count, ", ") .. ")"
end

---- Component by component ----

---@class Traits
---@field text? string Default: a call.
---@field gives? string The result's kind, if it is not the operands'.
---@field takes? integer The count of operands. Default: as many as the function names.
---@field shifts? boolean Its second operand is an int or a uint, whichever the first is.
---@field degree? "most"|"sum"
---@field weight? integer

--- One operation for each kind. A scalar beside a vector is repeated, and an integer becomes a
--- float beside one, or where only floats are taken.
---@param traits? Traits
local function each(name, kinds, compute, traits)
  traits = traits or {}
  local count = traits.takes or debug.getinfo(compute, "u").nparams
  for kind in kinds:gmatch("%a+") do
    M[#M + 1] = {
      name = name .. " of " .. kind,
      text = traits.text or call_of(name, count),
      degree = traits.degree,
      weight = traits.weight,
      takes_lua_numbers = true,
      choose = function(random)
        local rows, widest, operands = random(4), random(count), {}
        local may_convert = kind == "float" and (count > 1 or kinds == "float" and name ~= "abs")
        local converted = may_convert and random(8) == 1 and random(count)
        for i = 1, count do
          local is_either = i == converted or i == 2 and traits.shifts
          local own = is_either and types.KINDS[random(2, 3)] or kind
          operands[i] = vector(own, (i == widest or random(4) > 1) and rows or 1)
        end
        return vector(traits.gives or kind, rows), operands
      end,
      compute = function(node, ...)
        local result, operands = {}, { ... }
        for i = 1, node.type.rows do
          local parts = {}
          for j, operand in ipairs(operands) do
            parts[j] = operand[#operand == 1 and 1 or i]
            parts[j] = kind == "float" and real.from(parts[j]) or parts[j]
          end
          result[i] = compute(table.unpack(parts))
          if math.type(result[i]) then
            result[i] = kind == "float" and real.new(result[i]) or types.wrap(kind, result[i])
          end
        end
        return result
      end,
    }
  end
end

local NUMBERS, INTEGERS = "float int uint", "int uint"

local function least(a, b)
  return math.type(a) and math.min(a, b) or real.min(a, b)
end

local function greatest(a, b)
  return math.type(a) and math.max(a, b) or real.max(a, b)
end

local function compare(a, b)
  if math.type(a) then
    return a < b and -1 or a > b and 1 or 0
  end
  return type(a) == "boolean" and (a == b and 0 or 1) or order(a, b)
end

local function saturate(a)
  return real.min(real.max(a, 0), 1)
end

local function float_mod(a, b)
  return a - b * real.floor(a / b)
end

local function integer_mod(a, b)
  return b == 0 and 0 or a % b
end

--- GLSL leaves out a negative base, and 0 to a power that is not positive.
local function power(base, exponent)
  local sign = order(base, 0)
  real.defined_if(sign > 0 or sign == 0 and order(exponent, 0) > 0)
  return sign == 0 and base or real.exp(exponent * real.log(base))
end

--- Lua's own shifts give 0 from 64, and the wrap to 32 bits does the rest.
local function unsigned(a)
  return a & 0xffffffff
end

local function sinh(a)
  return (real.exp(a) - real.exp(-a)) * 0.5
end

local function cosh(a)
  return (real.exp(a) + real.exp(-a)) * 0.5
end

--- a + (b - a) * t is as good a mix as a * (1 - t) + b * t, but rounds elsewhere.
local function mix(a, b, t)
  local one, other = a * (1 - t) + b * t, a + (b - a) * t
  return real.new(one.value, math.max(one.bound, other.bound))
end

local function operator(text, degree, weight)
  return { text = text, degree = degree, weight = weight or 2 }
end

local TEST, ONE = { gives = "bool" }, { takes = 1 }
local LEFT = { text = "%s << %s", weight = 2, shifts = true }
local RIGHT = { text = "%s >> %s", weight = 2, shifts = true }
local LN2 = math.log(2)

-- The passes do most of their work on the first few.
each("add", NUMBERS, function(a, b) return a + b end, operator("%s + %s", "most", 8))
each("subtract", NUMBERS, function(a, b) return a - b end, operator("%s - %s", "most", 4))
each("multiply", NUMBERS, function(a, b) return a * b end, operator("%s * %s", "sum", 8))
each("minus", NUMBERS, function(a) return -a end, operator("-%s", "most"))
each("divide", "float", function(a, b) return a / b end, operator("%s / %s", nil, 6))
each("quotient", "float", function(a, b) return real.floor(a / b) end, operator("%s // %s"))
each("quotient", INTEGERS, function(a, b) return b == 0 and 0 or a // b end, operator("%s // %s"))
each("remainder", "float", float_mod, operator("%s %% %s"))
each("remainder", INTEGERS, integer_mod, operator("%s %% %s"))
each("mod", "float", float_mod)
each("mod", INTEGERS, integer_mod)
each("power", "float", power, operator("%s ^ %s"))
each("pow", "float", power)

each("and", INTEGERS, function(a, b) return a & b end, operator("%s & %s"))
each("or", INTEGERS, function(a, b) return a | b end, operator("%s | %s"))
each("xor", INTEGERS, function(a, b) return a ~ b end, operator("%s ~ %s"))
each("not", INTEGERS, function(a) return ~a end, operator("~%s"))
each("left", INTEGERS, function(a, b) return a << unsigned(b) end, LEFT)
each("right", INTEGERS, function(a, b) return unsigned(a) >> unsigned(b) end, RIGHT)
each("and", "bool", function(a, b) return a and b end, operator("%s & %s"))
each("or", "bool", function(a, b) return a or b end, operator("%s | %s"))
each("xor", "bool", function(a, b) return a ~= b end, operator("%s ~ %s"))
each("not", "bool", function(a) return not a end, operator("~%s"))
each("negate", "bool", function(a) return not a end)

each("less", NUMBERS, function(a, b) return compare(a, b) < 0 end, TEST)
each("less_equal", NUMBERS, function(a, b) return compare(a, b) <= 0 end, TEST)
each("greater", NUMBERS, function(a, b) return compare(a, b) > 0 end, TEST)
each("greater_equal", NUMBERS, function(a, b) return compare(a, b) >= 0 end, TEST)
each("equal", NUMBERS .. " bool", function(a, b) return compare(a, b) == 0 end, TEST)
each("not_equal", NUMBERS .. " bool", function(a, b) return compare(a, b) ~= 0 end, TEST)

each("abs", "float", real.abs, { weight = 2 })
each("abs", INTEGERS, math.abs, ONE)
each("sign", NUMBERS, function(a) return compare(a, 0) end)
each("min", NUMBERS, least, { weight = 2 })
each("max", NUMBERS, greatest, { weight = 2 })
each("min of three", NUMBERS, function(a, b, c) return least(least(a, b), c) end,
  { text = call_of("min", 3) })
each("clamp", NUMBERS, function(a, low, high)
  real.defined_if(compare(low, high) <= 0)
  return least(greatest(a, low), high)
end, { weight = 4 })
each("saturate", "float", saturate, { weight = 3 })

for name in ("floor ceil round trunc sqrt exp log sin cos asin acos atan"):gmatch("%a+") do
  each(name, "float", real[name])
end
each("fract", "float", function(a) return a - real.floor(a) end)
each("inversesqrt", "float", function(a) return 1 / real.sqrt(a) end)
each("exp2", "float", function(a) return real.exp(a * LN2) end)
each("log2", "float", function(a) return real.log(a) / LN2 end)
each("tan", "float", function(a) return real.sin(a) / real.cos(a) end)
each("atan of two", "float", real.atan2, { text = call_of("atan", 2) })
each("sinh", "float", sinh)
each("cosh", "float", cosh)
each("tanh", "float", function(a) return sinh(a) / cosh(a) end)
each("radians", "float", function(a) return a * (math.pi / 180) end, { degree = "most" })
each("degrees", "float", function(a) return a * (180 / math.pi) end, { degree = "most" })
each("mix", "float", mix, { weight = 3 })
each("step", "float", function(edge, a) return order(a, edge) < 0 and 0 or 1 end)
each("smoothstep", "float", function(low, high, a)
  real.defined_if(order(low, high) < 0)
  local t = saturate((a - low) / (high - low))
  return t * t * (3 - 2 * t)
end, { weight = 2 })

---- Whole values ----

--- `choose` takes the random source and a size from 2 to 4, and `compute` the node and operands.
local function whole(name, text, choose, compute, degree, weight)
  M[#M + 1] = {
    name = name,
    text = text,
    degree = degree,
    weight = weight,
    compute = compute,
    choose = function(random)
      return choose(random, random(2, 4))
    end,
  }
end

local function sum(count, term)
  local total = term(1)
  for i = 2, count do
    total = total + term(i)
  end
  return total
end

local FLOAT, BOOL = vector("float", 1), vector("bool", 1)

-- Any base has a power that is a whole constant.
whole("whole power", function(node, base)
  return ("%s ^ %d"):format(base, node.detail)
end, function(random)
  local floats = vector("float", random(4))
  return floats, { floats }, random(3) == 1 and random(-12, 33) or random(-3, 10)
end, function(node, base)
  return map(#base, function(i)
    local product = real.new(1)
    for _ = 1, math.abs(node.detail) do
      product = product * base[i]
    end
    return node.detail < 0 and 1 / product or product
  end)
end, nil, 4)

whole("divide of integers", "%s / %s", function(random)
  local integers = vector(types.KINDS[random(2, 3)], random(4))
  return vector("float", integers.rows), { integers, integers }
end, function(_, a, b)
  return map(#a, function(i) return real.from(a[i]) / b[i] end)
end)

--- As GLSL's constructors do.
local function convert(kind, part)
  if kind == "float" then
    return real.from(part)
  elseif kind == "bool" then
    return part == true or part and compare(part, 0) ~= 0
  elseif type(part) == "table" then
    local number = math.tointeger(real.trunc(part).value)
    real.defined_if(types.wrap(kind, number) == number and (kind == "int" or order(part, 0) >= 0))
    return number
  end
  return types.wrap(kind, part == true and 1 or part or 0)
end

local function constructor(node, ...)
  return node.type.name .. "(" .. table.concat({ ... }, ", ") .. ")"
end

--- A lone scalar is repeated, and a lone vector may be too long.
local function construct(node, ...)
  local parts = {}
  for _, operand in ipairs { ... } do
    table.move(operand, 1, #operand, #parts + 1, parts)
  end
  return map(node.type.size, function(i)
    return convert(node.type.kind, parts[#parts == 1 and 1 or i])
  end)
end

for _, kind in ipairs(types.KINDS) do
  for _, from in ipairs(types.KINDS) do
    whole(kind .. " from " .. from, constructor, function(random)
      local rows = random(4)
      return vector(kind, rows), { vector(from, random(3) == 1 and 1 or random(rows, 4)) }
    end, construct, from == kind and "most" or nil, 2)
  end

  whole("vector of " .. kind, constructor, function(random, rows)
    local parts, left = {}, rows
    while left > 0 do
      local size = random(#parts == 0 and left - 1 or left)
      parts[#parts + 1] = vector(random(6) == 1 and types.KINDS[random(4)] or kind, size)
      left = left - size
    end
    return vector(kind, rows), parts
  end, construct, nil, 2)

  whole("swizzle of " .. kind, function(node, a)
    local letters = node.detail.letters
    return #node.detail == 1 and not letters and ("%s[%d]"):format(a, node.detail[1])
      or a .. "." .. table.concat(map(#node.detail, function(i)
        return (letters or "xyzw"):sub(node.detail[i], node.detail[i])
      end))
  end, function(random)
    local from = vector(kind, random(4))
    local lanes = map(random(4), function() return random(from.rows) end)
    lanes.letters = ({ "xyzw", "rgba" })[random(3)]
    return vector(kind, #lanes), { from }, lanes
  end, function(node, a)
    return map(#node.detail, function(i) return a[node.detail[i]] end)
  end, "most")

  whole("where of " .. kind, call_of("where", 3), function(random)
    local rows, widest = random(4), random(3)
    return vector(kind, rows), map(3, function(i)
      return vector(i == 1 and "bool" or kind, (i == widest or random(3) > 1) and rows or 1)
    end)
  end, function(node, condition, a, b)
    return map(node.type.rows, function(i)
      local chosen = condition[math.min(i, #condition)] and a or b
      return chosen[math.min(i, #chosen)]
    end)
  end, nil, 3)

  whole("array of " .. kind, "array({ %s, %s, %s })[%s]", function(random)
    local item = vector(kind, random(4))
    return item, { item, item, item, vector(types.KINDS[random(3)], 1) }
  end, function(_, a, b, c, index)
    return types.element({ a, b, c }, math.type(index[1]) and index[1] or convert("int", index[1]))
  end)
end

for _, name in ipairs { "all", "any" } do
  local decisive = name == "any"
  whole(name, call_of(name, 1), function(random)
    return BOOL, { vector("bool", random(4)) }
  end, function(_, a)
    for _, part in ipairs(a) do
      if part == decisive then
        return { decisive }
      end
    end
    return { not decisive }
  end)
end

---- Geometry ----

local function dot(a, b)
  return sum(#a, function(i) return a[i] * b[i] end)
end

local function length(a)
  return real.sqrt(dot(a, a))
end

local function normalize(a)
  local size = length(a)
  return map(#a, function(i) return a[i] / size end)
end

--- `signature` has a letter for the result and each operand: v for a vector, f for a float, m for a
--- matrix, 3 for a vec3.
local function shaped(name, signature, compute, traits)
  traits = traits or {}
  whole(name, traits.text or call_of(name, #signature - 1), function(_, rows)
    local by_letter = { v = vector("float", rows), f = FLOAT, m = matrix(rows), b = BOOL }
    local list = map(#signature, function(i)
      return by_letter[signature:sub(i, i)] or vector("float", 3)
    end)
    return table.remove(list, 1), list
  end, function(_, ...)
    return compute(...)
  end, traits.degree, traits.weight)
end

shaped("dot", "fvv", function(a, b) return { dot(a, b) } end, { degree = "sum", weight = 4 })
shaped("length", "fv", function(a) return { length(a) } end, { weight = 2 })
shaped("distance", "fvv", function(a, b)
  return { length(map(#a, function(i) return a[i] - b[i] end)) }
end)
shaped("normalize", "vv", normalize, { weight = 3 })
shaped("safe_normalize", "vv", function(a)
  return order(dot(a, a), 0) == 0 and a or real.certain_if(length(a).value > 1e-9) and normalize(a)
end)
shaped("cross", "333", function(a, b)
  return { a[2] * b[3] - b[2] * a[3], a[3] * b[1] - b[3] * a[1], a[1] * b[2] - b[1] * a[2] }
end, { degree = "sum" })
shaped("reflect", "vvv", function(incident, normal)
  return map(#normal, function(i) return incident[i] - 2 * dot(normal, incident) * normal[i] end)
end)
shaped("refract", "vvvf", function(incident, normal, ratio)
  local eta, cosine = ratio[1], dot(normal, incident)
  local k = 1 - eta * eta * (1 - cosine * cosine)
  return map(#normal, function(i)
    return order(k, 0) < 0 and real.new(0)
      or eta * incident[i] - (eta * cosine + real.sqrt(k)) * normal[i]
  end)
end)
shaped("faceforward", "vvvv", function(normal, incident, reference)
  local faces = order(dot(reference, incident), 0) < 0
  return map(#normal, function(i) return faces and normal[i] or -normal[i] end)
end)

---- Matrices ----

local SIDES = { [4] = 2, [9] = 3, [16] = 4 }

local function at(m, column, row)
  return m[(column - 1) * SIDES[#m] + row]
end

local function square(side, compute)
  return map(side * side, function(i) return compute((i - 1) // side + 1, (i - 1) % side + 1) end)
end

local determinant

local function cofactor(m, column, row)
  local rest = square(SIDES[#m] - 1, function(c, r)
    return at(m, c < column and c or c + 1, r < row and r or r + 1)
  end)
  return (column + row) % 2 == 0 and determinant(rest) or -determinant(rest)
end

function determinant(m)
  return #m == 1 and m[1] or sum(SIDES[#m], function(c) return at(m, c, 1) * cofactor(m, c, 1) end)
end

local PRODUCT = { text = "%s * %s", degree = "sum" }

shaped("matrix times vector", "vmv", function(m, v)
  return map(#v, function(r) return sum(#v, function(c) return at(m, c, r) * v[c] end) end)
end, PRODUCT)
shaped("vector times matrix", "vvm", function(v, m)
  return map(#v, function(c) return sum(#v, function(r) return v[r] * at(m, c, r) end) end)
end, PRODUCT)
shaped("matrix times matrix", "mmm", function(a, b)
  return square(SIDES[#a], function(c, r)
    return sum(SIDES[#a], function(k) return at(a, k, r) * at(b, c, k) end)
  end)
end, PRODUCT)
shaped("float times matrix", "mfm", function(k, m)
  return map(#m, function(i) return k[1] * m[i] end)
end, PRODUCT)
shaped("matrix over float", "mmf", function(m, k)
  return map(#m, function(i) return m[i] / k[1] end)
end, { text = "%s / %s" })
shaped("add of matrices", "mmm", function(a, b)
  return map(#a, function(i) return a[i] + b[i] end)
end, { text = "%s + %s" })
shaped("matrix less float", "mmf", function(m, k)
  return map(#m, function(i) return m[i] - k[1] end)
end, { text = "%s - %s" })
shaped("minus of matrix", "mm", function(m)
  return map(#m, function(i) return -m[i] end)
end, { text = "-%s" })
shaped("mix of matrices", "mmmf", function(a, b, t)
  return map(#a, function(i) return mix(a[i], b[i], t[1]) end)
end, { text = call_of("mix", 3) })
shaped("where of matrices", "mbmm", function(condition, a, b)
  return condition[1] and a or b
end, { text = call_of("where", 3) })
shaped("transpose", "mm", function(m)
  return square(SIDES[#m], function(c, r) return at(m, r, c) end)
end, { degree = "most" })
shaped("determinant", "fm", function(m) return { determinant(m) } end)
shaped("inverse", "mm", function(m)
  local divisor = determinant(m)
  return square(SIDES[#m], function(c, r) return cofactor(m, r, c) / divisor end)
end)

whole("column", function(node, m)
  return ("%s[%d]"):format(m, node.detail)
end, function(random, rows)
  return vector("float", rows), { matrix(rows) }, random(rows)
end, function(node, m)
  return map(node.type.rows, function(r) return at(m, node.detail, r) end)
end, "most")

whole("matrix of columns", constructor, function(_, rows)
  return matrix(rows), map(rows, function() return vector("float", rows) end)
end, construct, "most", 2)

-- A scalar fills the diagonal, and the identity fills what a smaller matrix lacks.
whole("matrix of another size", constructor, function(random, rows)
  return matrix(rows), { random(3) == 1 and FLOAT or matrix(random(2, 4)) }
end, function(node, from)
  return square(node.type.rows, function(c, r)
    if #from > 1 and math.max(c, r) <= SIDES[#from] then
      return at(from, c, r)
    end
    return c == r and #from == 1 and from[1] or real.from(c == r)
  end)
end, "most")

return M
