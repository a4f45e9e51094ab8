-- Terms: pieces of a material that come in forms, from best to cheapest. Every form runs, and each
-- value that the term yields becomes one node that holds them all.
local ir = ...
local check = ir.import("language/check")
local project = ir.import("language/project")

local M = {}

---@class TermDefinition
---@field name string Its kind.
---@field role? "light"|"deform"|"output"|"value"
---@field direct? boolean Whether a light term takes a `source`. Default: true.
---@field args? table Defaults by name, false for none; and a list of those that are required.
---@field choices? table<string, string[]>
---@field forms [string, function][]

---@class Term A term with its arguments, waiting for a material.
---@field definition TermDefinition
---@field args table
---@field given table
---@field where integer

local DEFINITION_KEYS = { "name", "role", "direct", "args", "choices", "forms" }
local ROLES = { "light", "deform", "output", "value" }
local COMMON_KEYS = { "from", "form", "gameplay", "name" }
local MOST_FORMS = 15

local meta = { __name = "term" }

function meta.__index(_, key)
  ir.fail(("this term has no value '%s'; put it in a material's list"):format(tostring(key)))
end

---@param value any
---@return boolean
function M.is_term(value)
  return getmetatable(value) == meta
end

---@param use Term
---@param available string[]
---@param name any
---@param key string
---@return integer
local function form_index(use, available, name, key)
  local index = check.find(available, check.lua_type(name, "string", "a form", key))
  if not index and name == "off" then
    ir.fail(("%s cannot be turned off: it has no form 'off'"):format(use.definition.name), key)
  end
  for _, form in ipairs(index and {} or use.definition.forms) do
    if form[1] == name then
      local message = "the form '%s' of %s is not available with these arguments; it has %s"
      ir.fail(message:format(name, use.definition.name, table.concat(available, ", ")), key)
    end
  end
  return index or check.unknown(name, available, use.definition.name .. " has no form", key)
end

--- By tier, the index of the form that the source pins, or 0.
---@param use Term
---@param available string[]
---@return integer[]
local function read_pins(use, available)
  local tiers = project.settings().tiers
  local form, from = use.given.form, use.given.from
  local first = from == nil and 1 or check.choice(from, tiers, "tier", "from")
  local by_name = type(form) == "table"
  for tier in pairs(by_name and form or {}) do
    if check.choice(tier, tiers, "tier", "form") < first and form[tier] ~= "off" then
      ir.fail(("'form' pins '%s', but 'from' turns the term off there"):format(tier), "form")
    end
  end
  local pins = {}
  for i, tier in ipairs(tiers) do
    local pinned = form
    if by_name then
      pinned = form[tier]
    end
    pins[i] = i < first and form_index(use, available, "off", "from")
      or pinned ~= nil and form_index(use, available, pinned, "form")
      or 0
  end
  return pins
end

--- Runs each form, and records the term with those that are available.
---@param use Term
---@param run fun(form: function): any
---@param off? any The result of the form "off", for a role that always has one.
---@return integer id
---@return any[] results
function M.run_forms(use, run, off)
  local names, results = {}, {}
  for _, form in ipairs(use.definition.forms) do
    local result = run(form[2])
    if result ~= nil then
      names[#names + 1], results[#results + 1] = form[1], result
    end
  end
  if #names == 0 then
    ir.fail(("no form of %s is available with these arguments"):format(use.definition.name))
  end
  if off and not check.find(names, "off") then
    names[#names + 1], results[#results + 1] = "off", off
  end
  local id = ir.term {
    kind = use.definition.name,
    name = use.given.name,
    where = use.where,
    gameplay = use.given.gameplay,
    forms = names,
    pins = read_pins(use, names),
  }
  return id, results
end

--- One node for a field of each form's result. Nil if no form has the field.
---@param id integer
---@param results table[]
---@param field string
---@param neutral? Number For the forms that leave it out.
---@return Value?
function M.yield(id, results, field, neutral)
  local values, present = {}, false
  for i = 1, #results do
    local value = rawget(results[i], field)
    present = present or value ~= nil
    values[i] = value == nil and neutral or value
    if values[i] == nil then
      ir.fail(("every form of this term must return '%s'"):format(field))
    end
  end
  if present then
    return ir.yield(id, table.unpack(values))
      or ir.fail(("the forms of this term give '%s' different types"):format(field))
  end
end

--- A value term runs at once, and gives what its forms give: a value, or a table of them.
---@param use Term
---@return Value|table<string, Value>
local function evaluate(use)
  local single = false
  local id, results = M.run_forms(use, function(form)
    local result = form(use.args)
    single = single or result ~= nil and type(result) ~= "table"
    return (result == nil or type(result) == "table") and result or result and { value = result }
  end)
  local values = {}
  for _, result in ipairs(results) do
    for field in pairs(result) do
      local value = values[field] or M.yield(id, results, field)
      values[field] = values[field] or use.given.gameplay and ir.gameplay(value) or value
    end
  end
  return single and ir.named(values.value, use.definition.name)
    or check.strict(values, use.definition.name)
end

---@param definition TermDefinition
---@param keys string[] All that it takes.
---@param given any
---@return table
local function read_arguments(definition, keys, given)
  check.keys(given, keys, definition.name)
  local args = {}
  for key, default in pairs(definition.args) do
    if math.type(key) then
      args[default] = given[default]
      if given[default] == nil then
        ir.fail(("%s needs '%s'"):format(definition.name, default))
      end
    elseif given[key] == nil then
      args[key] = default
    else
      args[key] = given[key]
    end
    if definition.choices and definition.choices[key] and args[key] then
      check.choice(args[key], definition.choices[key], key, key)
    end
  end
  check.flag(given, "gameplay", false)
  if given.name ~= nil then
    check.name(given.name, "a term's name", "name")
  end
  return check.strict(args, "the table of arguments")
end

---@param forms any
local function check_forms(forms)
  check.integer(#check.lua_type(forms, "table", "forms"), 1, MOST_FORMS, "the number of forms")
  for i, form in ipairs(forms) do
    if type(form) ~= "table" or type(form[2]) ~= "function" then
      ir.fail("each form is { name, function }", "forms")
    end
    check.word(form[1], "a form's name", "forms")
    for earlier = 1, i - 1 do
      if forms[earlier][1] == form[1] then
        ir.fail(("two forms are called '%s'"):format(form[1]), "forms")
      end
    end
  end
end

--- Checks a definition, and returns the keys that its uses take.
---@param definition TermDefinition
---@return string[]
local function prepare(definition)
  check.keys(definition, DEFINITION_KEYS, "a term's definition")
  check.name(definition.name, "a term's name", "name")
  definition.role = definition.role or "light"
  check.choice(definition.role, ROLES, "role", "role")
  definition.direct = definition.role == "light" and check.flag(definition, "direct", true)
  definition.args = check.lua_type(definition.args or {}, "table", "args", "args")
  check_forms(definition.forms)
  local keys = {}
  for key, default in pairs(definition.args) do
    local name = check.lua_type(math.type(key) and default or key, "string", "an argument's name")
    if check.find(COMMON_KEYS, name) or definition.direct and name == "source" then
      ir.fail(("every term has the key '%s', so it cannot be an argument"):format(name), "args")
    end
    keys[#keys + 1] = name
  end
  keys[#keys + 1] = definition.direct and "source" or nil
  return table.move(COMMON_KEYS, 1, #COMMON_KEYS, #keys + 1, keys)
end

--- Defines a kind of term. The result takes a table of arguments.
---@type fun(definition: TermDefinition): fun(args?: table): Term|Value|table
term = ir.entry(function(definition)
  local keys = prepare(definition)
  return ir.entry(function(given)
    given = given == nil and {} or given
    local args = read_arguments(definition, keys, given)
    local use = { definition = definition, args = args, given = {}, where = ir.here() }
    for key, value in pairs(given) do
      use.given[key] = value
    end
    return definition.role == "value" and evaluate(use) or setmetatable(use, meta)
  end)
end)

--- The terms of a material's list, with nested lists opened and false entries left out.
---@param list any
---@param key string
---@param role string
---@param found? Term[]
---@return Term[]
function M.list(list, key, role, found)
  found = found or {}
  for _, item in ipairs(M.is_term(list) and { list } or check.list(list, key, key)) do
    if M.is_term(item) and item.definition.role == role then
      found[#found + 1] = item
    elseif M.is_term(item) then
      local message = "%s is a %s term, so it does not belong in '%s'"
      ir.at(item.where, ir.fail, message:format(item.definition.name, item.definition.role, key))
    elseif type(item) == "table" and not getmetatable(item) then
      M.list(item, key, role, found)
    else
      local hint = type(item) == "function" and "; call it, as in light.lambert {}" or ""
      ir.fail(("'%s' holds terms, not %s%s"):format(key, ir.describe(item), hint), key)
    end
  end
  return found
end

--- What messages and views call a term.
---@param use Term
---@return string
function M.label(use)
  return use.given.name or use.definition.name
end

return M
