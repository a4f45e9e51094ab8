-- The `lint` key of a project, a class and a material.
local ir = ...
local check = ir.import("language/check")

local M = {}

local RULES, LEVELS = ir.names("lint_rule"), ir.names("lint_level")
local KEYS = { "max_texture_size", "name_pattern", "first_person" }
table.move(RULES, 1, #RULES, #KEYS + 1, KEYS)

---@param given any
---@param settings table
local function read_into(given, settings)
  if type(next(check.lua_type(given, "table", "lint", "lint"))) == "number" then
    ir.fail('lint takes a level for each rule, as in lint = { albedo = "off" }', "lint")
  end
  for key, value in pairs(check.keys(given, KEYS, "lint", "lint")) do
    if key == "max_texture_size" then
      value = value and check.integer(value, 1, 65536, key, key)
    elseif key == "first_person" then
      check.lua_type(value, "boolean", key, key)
    elseif key == "name_pattern" then
      value = value and check.name(value, key, key)
      settings.pattern_where = ir.here("lint", key)
    else
      value = LEVELS[check.choice(value or "off", LEVELS, "level", key)]
    end
    settings[key] = value
  end
end

--- What a `lint` key says. With false, every rule is off.
---@param given any
---@return table
function M.read(given)
  local settings = {}
  if given == false then
    for _, rule in ipairs(RULES) do
      settings[rule] = "off"
    end
  else
    read_into(given, settings)
  end
  return settings
end

--- Notes whether a material's name misses the pattern. Lua finds a pattern's faults only in use.
---@param settings table
---@param name string
function M.match_name(settings, name)
  local fine, found = pcall(string.find, name, settings.name_pattern)
  if not fine then
    ir.at(settings.pattern_where, ir.fail, "name_pattern is not a Lua pattern: " .. found)
  end
  settings.missed_pattern = not found and settings.name_pattern or nil
end

return M
