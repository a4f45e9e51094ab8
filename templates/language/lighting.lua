-- Combines lighting terms:
--
--   colour = albedo * sum(diffuse) * product(diffuse_scale)
--          + sum(specular) * product(specular_scale) + sum(glow) + emissive
--   then, for each term in turn: colour = colour * scale + add
local ir = ...
local check = ir.import("language/check")
local terms = ir.import("language/terms")

local M = {}

---@class Source
---@field direction Value Unit length, towards the light.
---@field color Value

local FIELDS = { "diffuse", "specular", "glow", "diffuse_scale", "specular_scale", "scale", "add" }
local NEUTRAL =
  { diffuse = 0, specular = 0, glow = 0, diffuse_scale = 1, specular_scale = 1, scale = 1, add = 0 }

---@param given any
---@param found Source[]
---@return Source[]
local function read_sources(given, found)
  check.lua_type(given, "table", "a source", "source")
  if rawget(given, "direction") == nil and rawget(given, "color") == nil then
    for _, item in ipairs(check.list(given, "a list of sources", "source")) do
      read_sources(item, found)
    end
    return found
  end
  check.keys(given, { "direction", "color" }, "a source", "source")
  found[#found + 1] = check.strict({
    direction = check.value(given.direction, "vec3", "a source's direction", "source"),
    color = check.value(given.color, "vec3", "a source's color", "source"),
  }, "a source")
  return found
end

---@param field string
---@param a Number?
---@param b Number
---@return Number
local function combine(field, a, b)
  return a == nil and b or NEUTRAL[field] == 0 and a + b or a * b
end

--- What a form gives over all the sources, or nil if it is not available.
---@param form function
---@param use Term
---@param surface table
---@param sources Source[]
---@return table?
local function run_form(form, use, surface, sources)
  local total, what = {}, "the result of " .. use.definition.name
  for i, source in ipairs(sources) do
    local result = form(use.args, surface, source, i)
    if not result then
      return nil
    end
    for field, value in pairs(check.keys(result, FIELDS, what)) do
      local wanted = ir.type_of(value) == "float" and "float" or "vec3"
      if value then
        value = check.value(value, wanted, field .. " in " .. what)
        total[field] = combine(field, total[field], value)
      end
    end
  end
  total.has_diffuse, total.has_specular = total.diffuse and true, total.specular and true
  return total
end

--- The term's contributions by field.
---@param use Term
---@param surface table
---@return table<string, Value>
local function contribute(use, surface)
  local key_light = { direction = frame.light_direction, color = frame.light_color }
  local sources = read_sources(use.given.source or key_light, {})
  local id, results = terms.run_forms(use, function(form)
    return run_form(form, use, surface, sources)
  end, {})
  local parts = { use = use }
  for _, field in ipairs(FIELDS) do
    parts[field] = terms.yield(id, results, field, NEUTRAL[field])
  end
  parts.has_diffuse = terms.yield(id, results, "has_diffuse", bool(false))
  parts.has_specular = terms.yield(id, results, "has_specular", bool(false))
  return parts
end

---@param contributions table[]
---@param field string
---@return Number
local function total(contributions, field)
  local result
  for _, parts in ipairs(contributions) do
    result = parts[field] and combine(field, result, parts[field]) or result
  end
  return result or NEUTRAL[field]
end

---@param contributions table[]
---@param field string
---@return Value
local function any_has(contributions, field)
  local result = bool(false)
  for _, parts in ipairs(contributions) do
    result = parts[field] and result | parts[field] or result
  end
  return ir.named(result, field)
end

--- Lists what must not vary by tier for one gameplay term: its contributions, all that multiplies
--- them, and all that is added after them.
---@param contributions table[]
---@param index integer
---@param albedo Value
---@param fair table[]
local function list_fair(contributions, index, albedo, fair)
  local own = contributions[index]
  local subject = ("gameplay term '%s'"):format(terms.label(own.use))
  local function keep(value, name)
    fair[#fair + 1] = value and { value = value, name = name, where = own.use.where } or nil
  end
  for _, field in ipairs(FIELDS) do
    keep(own[field], subject)
  end
  keep(own.diffuse and albedo, "the albedo under " .. subject)
  local early = own.diffuse or own.specular or own.glow or own.diffuse_scale or own.specular_scale
  for i, other in ipairs(contributions) do
    keep(own.diffuse and other.diffuse_scale, "what multiplies " .. subject)
    keep(own.specular and other.specular_scale, "what multiplies " .. subject)
    keep((early or i > index) and other.scale, "what multiplies " .. subject)
    keep((early or i > index) and other.add, "what is added over " .. subject)
  end
end

---@param contributions table[]
---@param albedo Value
---@param diffuse Number
---@param emissive Number
---@return Value
local function compose(contributions, albedo, diffuse, emissive)
  local lit = albedo * (diffuse * total(contributions, "diffuse_scale"))
    + total(contributions, "specular") * total(contributions, "specular_scale")
    + total(contributions, "glow")
    + emissive
  for _, parts in ipairs(contributions) do
    lit = lit * (parts.scale or 1) + (parts.add or 0)
  end
  return lit
end

--- The lit colour of a surface. Adds to `fair`, and to `views` if there are any.
---@param uses Term[]
---@param surface table
---@param fair table[]
---@param views? table[]
---@return Value color
---@return Value shiny Whether a specular term is on.
function M.shade(uses, surface, fair, views)
  local contributions = {}
  for i, use in ipairs(uses) do
    contributions[i] = ir.at(use.where, contribute, use, surface)
  end
  -- Nothing turns black on a low tier: a metal without specular keeps its colour, and a surface
  -- without diffuse light is half lit.
  local shiny = any_has(contributions, "has_specular")
  local albedo = where(shiny, surface.base_color * (1 - surface.metallic), surface.base_color)
  local diffuse = where(any_has(contributions, "has_diffuse"),
    total(contributions, "diffuse"), 0.5 * frame.light_color)
  for i, parts in ipairs(contributions) do
    if parts.use.given.gameplay then
      list_fair(contributions, i, albedo, fair)
    end
    if views then
      local scales = (parts.diffuse_scale or parts.specular_scale or 1) * (parts.scale or 1)
      local adds = parts.diffuse or parts.specular or parts.glow or parts.add
      local alone = adds and compose({ parts }, albedo, parts.diffuse or 0, 0) or vec3(0.5 * scales)
      views[#views + 1] = { name = "term." .. terms.label(parts.use), value = alone }
    end
  end
  return compose(contributions, albedo, diffuse, surface.emissive), shiny
end

return M
