-- GLSL functions that a material calls like its own.
local ir = ...
local check = ir.import("language/check")

--- The functions of some GLSL, by name. Calling the table calls the last of them.
---@type fun(code: string|{ file: string }): table<string, function>
glsl = ir.entry(function(code)
  local file = type(code) ~= "string"
    and check.text(check.keys(code, { "file" }, "glsl").file, "file", "file"):gsub("\\", "/")
  local library, names = ir.compile_glsl(not file and code or nil, file)
  if #names == 0 then
    ir.fail("this GLSL defines no function")
  end
  local functions = {}
  for _, name in ipairs(names) do
    functions[name] = ir.entry(function(...)
      return ir.call_glsl(library, name, ir.import("language/textures").indices, ...)
    end)
  end
  local last = functions[names[#names]]
  return setmetatable(functions, {
    __index = function(_, name)
      check.unknown(name, names, "this GLSL has no function")
    end,
    __call = ir.entry(function(_, ...)
      return last(...)
    end),
  })
end)
