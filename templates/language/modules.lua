-- `require` and `print`, as the sandbox has them.
local ir = ...
local check = ir.import("language/check")

local sources, results, loading = {}, {}, {}

--- Runs a module once. "a.b" and "a/b" both mean a/b.lua.
---@param name string
---@return any
require = ir.entry(function(name)
  if not sources[check.text(name, "a module's name")] then
    local file = name:gsub("%.[Ll][Uu][Aa]$", "")
    local extension = #file < #name and name:sub(-4) or ".lua"
    file = file:find("[/\\]") and file:gsub("\\", "/") or file:gsub("%.", "/")
    sources[name] = ir.find_module(file .. extension)
  end
  local source = sources[name]
  if results[source] == nil then
    for i, step in ipairs(loading) do
      if sources[step] == source then
        ir.fail("require cycle: " .. table.concat(loading, " -> ", i) .. " -> " .. name)
      end
    end
    loading[#loading + 1] = name
    local _ <close> = setmetatable({}, {
      __close = function()
        loading[#loading] = nil
      end,
    })
    local result = ir.load(source, ir.user_globals)(name)
    results[source] = result == nil or result
  end
  return results[source]
end)

--- Shows its arguments as a note, with the file and line.
---@param ... any
print = ir.entry(function(...)
  local words = table.pack(...)
  for i = 1, words.n do
    words[i] = tostring(words[i])
  end
  ir.note(table.concat(words, " "))
end)
