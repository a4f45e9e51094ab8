-- The `preview` key: how a material is best seen.
local ir = ...
local check = ir.import("language/check")

local KEYS = { "mesh", "shape", "scale", "distance" }
local SHAPES = { "sphere", "plane", "torus", "box" }

---@param value any
---@param wanted string
---@param key string
---@param most number
---@return number[]
local function read_lengths(value, wanted, key, most)
  local what = "the preview's " .. key
  local numbers = check.constant(value, wanted, what, key)
  for _, number in ipairs(numbers) do
    if number < 0.000999 or number > most then
      ir.fail(("%s must be from 0.001 to %d"):format(what, most), key)
    end
  end
  return numbers
end

--- Puts a material's own key over what its base has.
---@param inherited table?
---@param given any
---@return table
return function(inherited, given)
  check.keys(given, KEYS, "a preview", "preview")
  local preview = check.copy(inherited or {})
  if given.mesh ~= nil and given.shape ~= nil then
    ir.fail("a preview takes 'mesh' or 'shape', not both", "preview")
  elseif given.mesh ~= nil then
    preview.mesh, preview.shape = check.text(given.mesh, "the preview's mesh", "mesh"), nil
    preview.where = ir.here("preview", "mesh")
  elseif given.shape ~= nil then
    preview.mesh, preview.shape = nil, SHAPES[check.choice(given.shape, SHAPES, "shape", "shape")]
  end
  if given.scale ~= nil then
    preview.scale = read_lengths(given.scale, "vec3", "scale", 1000)
  end
  if given.distance ~= nil then
    preview.distance = read_lengths(given.distance, "float", "distance", 1000000)[1]
  end
  return preview
end
