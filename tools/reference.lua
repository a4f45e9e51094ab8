-- Writes FOLDER/terms.md, and on request its pictures. Run it from the repository's root.
--
--     reference.lua UNDERGLOW FOLDER [--pictures]
local program, out, with_pictures = ...
local catalog = dofile("tools/catalog.lua")
local measure = dofile("tools/measure.lua")

local INTRODUCTION = [[
# Terms and library functions

<!-- `./run reference` writes this from templates/library/ and tools/samples.lua. -->

Besides its arguments, every term takes `from`, `form`, `gameplay` and `name`, and a direct light
takes `source`. [The language](language.md#terms) explains those, and how contributions combine.

In the formulas, N is the shading normal and Ng the mesh's. V and L are unit vectors towards the
camera and the source, H is their half vector, C the source's colour, and w = 0.5 N.L + 0.5. An
argument of a shader type may be a constant, a parameter or any expression. A `value` may have
any shader type.

Forms run from best to cheapest, in the picture as in the table. The [counts](costs.md) are from
`underglow stats`, for the whole sample shown, so compare a form with the others or with `off`.
[samples.lua](../../tools/samples.lua) defines the names that the samples use.
]]

local lines = { INTRODUCTION }

local function put(format, ...)
  lines[#lines + 1] = format:format(...)
end

--- Keeps Markdown from reading a formula's signs, outside code.
---@param text string
---@return string
local function escape(text)
  return (text:gsub("([^`]*)(`?[^`]*`?)", function(prose, code)
    return prose:gsub("[*<|]", "\\%0") .. code
  end))
end

---@param argument Argument
local function put_argument(argument)
  local kind = argument.choices and '`"' .. table.concat(argument.choices, '"`, `"') .. '"`'
  local default = argument.required and "required" or argument.default
    and "`" .. argument.default .. "`" or ""
  local note = (argument.note or ""):gsub("^%l", string.upper)
  put("| `%s` | %s | %s | %s |", argument.name, kind or argument.type, default, escape(note))
end

---@param export Export
---@param counts table<string, string>
local function put_term(export, counts)
  local term, forms, notes = export.term, measure.forms(export)
  assert(export.text ~= "", export.name .. " needs a `---` comment in " .. export.path)
  put("### %s\n\n%s\n", export.name, escape(export.text))
  if #term.arguments > 0 then
    put("| argument | type | default | meaning |\n| --- | --- | --- | --- |")
    for _, argument in ipairs(term.arguments) do
      put_argument(argument)
    end
    put("")
  end
  put("`%s`\n", measure.keys(export))
  put("![%s](terms/%s.jpg)\n", table.concat(forms, ", "), export.name)
  put("| form | instructions | vertex instructions | samples |\n| --- | --: | --: | --: |")
  for _, form in ipairs(forms) do
    put("| `%s` | %s |", form, counts[export.name .. "." .. form])
  end
  put("")
  for _, note in ipairs(notes) do
    put("%s\n", note)
  end
end

---@param export Export
local function put_function(export)
  put("- **`%s(%s)`** %s", export.name, catalog.parameters(export),
    escape(export.text:gsub("\n", "\n  ")))
  for _, tag in ipairs(export.tags) do
    local name, note = tag:match("^@param ([%w_]+)%?? %S+ (.+)")
    if name then
      put("  - `%s`: %s", name, escape(note))
    end
  end
end

---@param terms Export[]
local function put_index(terms)
  local last
  put("| library | terms |\n| --- | --- |")
  for _, export in ipairs(terms) do
    local space, name = export.name:match("(.*)%.(.*)")
    local link = ("[`%s`](#%s%s)"):format(name, space, name)
    if space == last then
      lines[#lines] = ("%s, %s |"):format(lines[#lines]:sub(1, -3), link)
    else
      put("| `%s` | %s |", space, link)
    end
    last = space
  end
  put("\nThe [plain functions](#functions) come last.\n\n## Terms\n")
end

local paths, terms, functions = {}, {}, {}
for path in measure.shell("ls templates/library/*.lua"):gmatch("[^\n]+") do
  paths[#paths + 1] = path
end
local exports = catalog.exports(paths)
table.sort(exports, function(a, b)
  return a.name < b.name
end)
for _, export in ipairs(exports) do
  table.insert(export.term and terms or functions, export)
end

local scratch = measure.shell("mktemp -d"):sub(1, -2)
local _ <close> = setmetatable({}, {
  __close = function()
    measure.shell("rm -r %s", scratch)
  end,
})
local counts = measure.count(program, scratch, terms)
put_index(terms)
for _, export in ipairs(terms) do
  put_term(export, counts)
end
put("## Functions\n")
for _, export in ipairs(functions) do
  put_function(export)
end
if with_pictures then
  measure.draw(program, scratch, terms, out .. "/terms")
end
catalog.write_file(out .. "/terms.md", table.concat(lines, "\n") .. "\n")
