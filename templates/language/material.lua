-- `material { }`: merges with its base, checks its keys, and builds its shadings.
local ir = ...
local check = ir.import("language/check")
local project = ir.import("language/project")
local states = ir.import("language/state")
local surfaces = ir.import("language/surface")

local M = {}

local KEYS = states.with_keys {
  "precision",
  "name", "base", "class", "budget", "domain", "surface", "lighting", "deform", "output", "usage",
  "passes", "tags", "from", "cosmetic", "defaults", "lint", "preview",
  "alpha_cutoff", "depth_position",
}

--- By material: the keys that it and its bases were given, and what ir.hand_over takes.
local descriptions = {}
M.built = {}

---@param ... table?
---@return table
local function merge(...)
  local merged = {}
  for i = 1, select("#", ...) do
    for key, value in pairs(select(i, ...) or {}) do
      merged[key] = value
    end
  end
  return merged
end

---@param settings table?
---@param given any A `lint` key, or nil.
---@return table?
local function merge_lint(settings, given)
  return given ~= nil and merge(settings, ir.import("language/lint").read(given)) or settings
end
M.merge_lint = merge_lint

---@param inherited table?
---@param given any A `preview` key, or nil.
---@return table?
local function read_preview(inherited, given)
  return given ~= nil and ir.import("language/preview")(inherited, given) or inherited
end

---@param given table
---@return table
local function derive(given)
  local base = given.base ~= nil
      and (descriptions[given.base] or check.mismatch(given.base, "a material", "base", "base"))
    or {}
  local description = merge(base, given)
  description.name, description.base = given.name, given.base
  description.surface = merge(base.surface,
    given.surface ~= nil and check.keys(given.surface, surfaces.keys(), "a surface", "surface"))
  description.defaults = merge(base.defaults,
    given.defaults ~= nil and check.lua_type(given.defaults, "table", "defaults", "defaults"))
  description.lint = merge_lint(base.lint, given.lint)
  description.showing = read_preview(base.showing, given.preview)
  return description
end

---@param description table
---@return table<string, integer>[] budgets
---@return table[]? gpu_limits
local function read_budgets(description)
  if description.budget == nil and description.class == nil then
    return {}
  end
  local budgets, settings = ir.import("language/budgets"), project.settings()
  local own = description.budget ~= nil and budgets.read(description.budget, settings.tiers) or {}
  if description.class ~= nil then
    if next(settings.classes) == nil then
      ir.fail(("unknown class '%s': no project file (underglow.lua) declares any classes")
        :format(check.name(description.class, "the class", "class")), "class")
    end
    check.choice(description.class, check.keys_of(settings.classes), "class", "class")
    local class = settings.classes[description.class]
    budgets.tighten(own, class.budgets, description.class, settings.tiers)
  end
  return own, budgets.of_gpus(own, settings.tiers)
end

---@param given any
---@return table[]
local function read_tags(given)
  local tags, seen = {}, {}
  for name, value in pairs(check.lua_type(given, "table", "tags", "tags")) do
    if math.type(name) then
      name, value = value, true
    end
    if type(value) == "string" then
      check.text(value, "a tag's value", "tags")
    elseif type(value) ~= "boolean" and (type(value) ~= "number" or value - value ~= 0) then
      check.mismatch(value, "a string, a finite number or a boolean", "a tag's value", name)
    end
    if seen[check.name(name, "a tag's name", "tags")] then
      ir.fail(("two tags are called '%s'"):format(name), "tags")
    end
    tags[#tags + 1], seen[name] = { name = name, value = value }, true
  end
  return tags
end

---@param name any
---@param value any
---@return number[]
local function read_default(name, value)
  local what = ("the default of '%s'"):format(check.name(name, "a parameter's name"))
  local numbers = {}
  for _, element in ipairs(type(value) == "table" and check.lua_type(value, "table", what)
    or { value }) do
    local components = check.constant(element, ir.type_of(element) or "float", what)
    table.move(components, 1, #components, #numbers + 1, numbers)
  end
  check.integer(#numbers, 1, 16384, "the number of components in " .. what)
  return numbers
end

---@param all table<string, any>
---@param own table<string, any> Those that do not come from a base.
---@return table[]
local function read_defaults(all, own)
  local defaults = {}
  for name, value in pairs(all) do
    local place = ir.here("defaults", name)
    local numbers = ir.at(place, read_default, name, value)
    defaults[#defaults + 1] =
      { name = name, value = numbers, where = place, inherited = rawget(own, name) == nil }
  end
  return defaults
end

---@param description table
---@return integer From 0.
local function read_first_tier(description)
  local cosmetic = check.flag(description, "cosmetic", false)
  if description.from == nil then
    return 0
  end
  local first = check.choice(description.from, project.settings().tiers, "tier", "from")
  if first > 1 and not cosmetic then
    ir.fail("only a material with cosmetic = true may be absent from the lower tiers", "from")
  end
  return first - 1
end

--- The project's settings, then the class's, then the material's.
---@param description table
---@return table
local function read_lint(description)
  local settings = project.settings()
  local class = settings.classes[description.class]
  local lint = merge(settings.lint, class and class.lint, description.lint)
  lint.name_where = lint.name_pattern and ir.here("name")
  return lint
end

--- The rules for files' names apply only once it becomes one.
---@param name any
---@return string
function M.check_name(name)
  if check.name(name, "a material's name", "name"):find("^%.") then
    ir.fail(("'%s' cannot be a material's name: it starts with '.'"):format(name), "name")
  end
  return name
end

--- The material's own, else its class's, else the project's. Statements are all 32-bit.
---@param description table
---@return integer?
local function read_half_tiers(description)
  local settings = project.settings()
  local class = settings.classes[description.class]
  local tiers = description.precision ~= nil
    and ir.import("language/precision").read(description.precision)
    or class and class.half_tiers
    or settings.half_tiers
  return settings.engine and settings.engine.takes_statements and 0 or tiers
end

--- What ir.hand_over takes of a material or a shader, apart from its code.
---@param description table
---@param given table The part of it that does not come from a base.
---@param state table
---@return table
function M.read_header(description, given, state)
  local budgets, gpu_limits = read_budgets(description)
  return {
    name = description.name ~= nil and M.check_name(description.name) or nil,
    class = description.class,
    domain = state.domain,
    where = ir.here(),
    budget_where = ir.here(given.budget ~= nil and "budget" or "class"),
    budgets = budgets,
    gpu_limits = gpu_limits,
    cosmetic = description.cosmetic,
    half_tiers = read_half_tiers(description),
    first_tier = read_first_tier(description),
    tags = description.tags ~= nil and read_tags(description.tags) or nil,
    lint = read_lint(description),
    preview = { description.showing or read_preview(nil, given.preview) },
    defaults = read_defaults(description.defaults, given.defaults or {}),
    declared = ir.declared(),
  }
end

--- A surface, with the terms that light, deform and output it.
---@type fun(given: MaterialKeys): Material
material = ir.entry(function(given)
  check.lua_type(given, "table", "a material")
  for _, key in ipairs(surfaces.keys()) do
    if rawget(given, key) ~= nil and not check.find(KEYS, key) then
      ir.fail(("'%s' belongs to the surface: write surface = { %s = ... }"):format(key, key), key)
    end
  end
  local description = derive(check.keys(given, KEYS, "a material"))
  local surface, state = surfaces.read(description.surface), states.of_material(description)
  local built = M.read_header(description, given, state)
  built.shadings = ir.import("language/shadings")(description, surface, state)
  local fields = merge(description, state)
  fields.surface = check.read_only(surface, "a material's surface")
  fields.lint, fields.showing = given.lint, nil
  local made = check.handle("material", fields, KEYS)
  descriptions[made], M.built[made] = description, built
  return made
end)

return M
