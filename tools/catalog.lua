-- What the templates export, from their definitions and the `---` comments above them. The
-- reference and the editors' definitions are both made from this.
local M = {}

---@class Export
---@field name string As a material writes it, such as "light.specular".
---@field path string
---@field comment string[] Without the dashes.
---@field text string The comment, less its tags and its notes on arguments.
---@field tags string[] Such as "@return Value".
---@field term? { role: string, direct: boolean, arguments: Argument[], forms: string[] }

---@class Argument
---@field name string
---@field required boolean
---@field default? string As Lua.
---@field type string
---@field choices? string[]
---@field note? string

---@param path string
---@return string
function M.read_file(path)
  local file <close> = assert(io.open(path, "rb"))
  return (file:read("a"):gsub("\r\n", "\n"))
end

---@param path string
---@param text string
function M.write_file(path, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  assert(file:close())
end

---@param value any
---@return string
function M.spell(value)
  return type(value) == "string" and ("%q"):format(value) or tostring(value)
end

--- Stands for a shader value while a library file runs, and remembers how it was written.
---@param text string
---@return table
local function symbol(text)
  local meta = {}
  function meta.__tostring()
    return text
  end
  function meta.__index(_, key)
    return symbol(text .. "." .. key)
  end
  function meta.__call(_, ...)
    local words = { ... }
    for i, word in ipairs(words) do
      words[i] = M.spell(word)
    end
    return symbol(("%s(%s)"):format(text, table.concat(words, ", ")))
  end
  for event, sign in pairs { __add = "+", __sub = "-", __mul = "*", __div = "/", __pow = "^" } do
    meta[event] = function(a, b)
      return symbol(("(%s %s %s)"):format(M.spell(a), sign, M.spell(b)))
    end
  end
  return setmetatable({}, meta)
end

--- The globals that a template leaves, with each term as the table that defines it.
---@param path string
---@return table globals
---@return any result
function M.run(path)
  local function define(definition)
    return definition
  end
  local globals = setmetatable({ term = define }, {
    __index = function(known, name)
      known[name] = _G[name] or symbol(name)
      return known[name]
    end,
  })
  return globals, assert(loadfile(path, "t", globals))(symbol("ir"))
end

--- In the order in which the source names them.
---@param definition table
---@param source string From the start of the term.
---@return Argument[]
local function list_arguments(definition, source)
  local arguments, written = {}, source:match("args = (.*)") or ""
  for key, default in pairs(definition.args or {}) do
    local name = math.type(key) and default or key
    local typed_by_default = name == key and default
    arguments[#arguments + 1] = {
      name = name,
      required = name ~= key,
      default = typed_by_default and M.spell(default) or nil,
      type = (definition.types or {})[name] or typed_by_default and "value" or "any",
      choices = (definition.choices or {})[name],
      place = written:find("%f[%w_]" .. name .. "%f[^%w_]") or math.huge,
    }
  end
  table.sort(arguments, function(a, b)
    return a.place < b.place or a.place == b.place and a.name < b.name
  end)
  return arguments
end

--- Sorts a comment's lines into text, tags and notes. A note starts with "`a`, `b`: ", where those
--- are arguments, and runs on to the next.
---@param export Export
local function split_comment(export)
  local by_name, noted, text = {}, {}, {}
  for _, argument in ipairs(export.term and export.term.arguments or {}) do
    by_name[argument.name] = argument
  end
  for _, line in ipairs(export.comment) do
    local names, note = line:match("^ (`[%w_`, ]+`): (.*)")
    if names and by_name[names:match("[%w_]+")] then
      noted, line = {}, " " .. note
      for name in names:gmatch("[%w_]+") do
        noted[#noted + 1] = by_name[name]
      end
    end
    if line:find("^@") then
      export.tags[#export.tags + 1] = line
    elseif #noted == 0 then
      text[#text + 1] = line:sub(2)
    else
      for _, argument in ipairs(noted) do
        argument.note = argument.note and argument.note .. line or line:sub(2)
      end
    end
  end
  export.text = table.concat(text, "\n")
end

---@param definition any
---@param source string
---@return table?
local function describe_term(definition, source)
  if type(definition) ~= "table" or not rawget(definition, "forms") then
    return nil
  end
  local role, forms = definition.role or "light", {}
  for i, form in ipairs(definition.forms) do
    forms[i] = form[1]
  end
  if role ~= "value" and forms[#forms] ~= "off" then
    forms[#forms + 1] = "off"
  end
  local direct = role == "light" and definition.direct ~= false
  local arguments = list_arguments(definition, source)
  return { role = role, direct = direct, forms = forms, arguments = arguments }
end

--- What the unindented lines of these templates define, as templates/embed.c finds it, and the
--- methods of their classes.
---@param paths string[]
---@return Export[]
function M.exports(paths)
  local exports = {}
  for _, path in ipairs(paths) do
    local source, comment = M.read_file(path), {}
    local globals = path:find("/library/") and M.run(path)
    for at, line in source:gmatch("()(.-)\n") do
      local name = line:match("^([%a_][%w_.]*) = ") or line:match("^function ([%w_.]+)%(")
      if name and not name:find("^M%.") and not name:find("^ir%.") then
        local space, key = name:match("^(.*)%.(.*)")
        local export = { name = name, path = path, comment = comment, tags = {} }
        export.term = globals and space and describe_term(globals[space][key], source:sub(at))
        split_comment(export)
        exports[#exports + 1] = export
      end
      if line:find("^%-%-%-") then
        comment[#comment + 1] = line:sub(4)
      else
        comment = {}
      end
    end
  end
  return exports
end

--- The names of a function's parameters, from its tags.
---@param export Export
---@return string
function M.parameters(export)
  local names = {}
  for _, tag in ipairs(export.tags) do
    names[#names + 1] = tag:match("^@param ([%w_.]+)")
  end
  return table.concat(names, ", ")
end

return M
