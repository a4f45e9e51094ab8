-- Graphs as the Lua of a material.
local control = require "control"
local inputs = require "inputs"
local literals = require "literals"
local reference = require "reference"
local scene = require "scene"
local types = require "types"

local M = {}

--- In a frozen material, every input has the value that it has at one pixel of its quad.
---@class Freezing
---@field as "constants"|"parameters"
---@field pixel integer

local function is_plain(node, freezing)
  return not (freezing and node.operation.is_input and node.loops == 0)
end

--- The nodes that a graph's channels depend on, operands first.
---@param graph Graph
---@param freezing? Freezing
---@return Node[]
function M.nodes(graph, freezing)
  local list, seen = {}, {}
  local function visit(node)
    if not seen[node] then
      seen[node] = true
      for _, operand in ipairs(is_plain(node, freezing) and node.operands or {}) do
        visit(operand)
      end
      list[#list + 1] = node
    end
  end
  for _, shown in ipairs(graph.shown) do
    visit(shown.node)
  end
  return list
end

--- With these, a Lua integer may be any 32 bits, signed or not.
local ANY_BITS = {}
for symbol in ("+-*&|~"):gmatch(".") do
  ANY_BITS["%s " .. symbol .. " %s"] = true
end

--- A scalar constant as a plain Lua value, where the operand `beside` keeps the meaning the same.
local function bare(node, beside, text)
  local is_scalar = node.operation == inputs.constant and node.type.size == 1
  local spelling = is_scalar and node.detail.spelling
  if not spelling or spelling == 1 or beside.type.kind ~= node.type.kind then
    return nil
  end
  local part, kind = node.detail.value[1], node.type.kind
  if kind == "int" and part < 0 and text:find("[<>]") then
    return nil -- Lua would shift the other way, so the language refuses it.
  elseif spelling == 2 and kind == "float" then
    part = math.tointeger(part.value) or part
  elseif spelling == 2 and kind ~= "bool" and ANY_BITS[text] then
    part = types.wrap(kind == "int" and "uint" or "int", part)
  end
  return (literals.part(part):gsub("^%-.*", "(%0)"))
end

local function expression(node, scope, freezing)
  local operation, operands = node.operation, node.operands
  if not is_plain(node, freezing) then
    local value = reference.evaluate(node, scope)[freezing.pixel]
    if freezing.as == "constants" then
      return literals.constant(node.type, value)
    end
    local range = operation == inputs.parameter and node.detail.range or nil
    return literals.parameter(node.name, node.type, value, range)
  elseif freezing and operation.stands_for then
    return operands[operation.stands_for].name
  end
  local texts, is_uniform = {}, operation.takes_lua_numbers
  for i, operand in ipairs(operands) do
    texts[i] = operand.name
    is_uniform = is_uniform and operand.type.kind == operands[1].type.kind
  end
  -- One of the first two stays a shader value, or Lua would do the arithmetic itself.
  for i = #operands, 1, -1 do
    local beside = operands[i == 1 and 2 or 1]
    if is_uniform and beside and (i > 1 or texts[2] == beside.name) then
      texts[i] = bare(operands[i], beside, operation.text) or texts[i]
    end
  end
  if type(operation.text) == "string" then
    return operation.text:format(table.unpack(texts))
  end
  return operation.text(node, table.unpack(texts))
end

--- A float holds either half of an integer exactly.
local function channels(graph)
  local list = {}
  for _, shown in ipairs(graph.shown) do
    local of, i = shown.node.type, shown.component - 1
    local text = shown.node.name
      .. (of.columns > 1 and ("[%d]"):format(i // of.rows + 1) or "")
      .. (of.rows > 1 and ("[%d]"):format(i % of.rows + 1) or "")
    if of.kind:find("int") then
      table.move({ text .. " >> 16", text .. " & 0xffff" }, 1, 2, #list + 1, list)
    else
      list[#list + 1] = text
    end
  end
  for i = 1, 4 do
    list[i] = list[i] and "float(" .. list[i] .. ")" or "0"
  end
  return table.concat(list, ", ")
end

local HEAD = [[
local function is(wanted, value)
  return type_of(value) == wanted and value or error(type_of(value) .. " is not " .. wanted, 2)
end
local color]]

-- A long chain of named values comes first. It does not change the picture.
local LONG_START = [[
local long = uint(screen.uv.x * 9)
for _ = 1, 1030 do long = long ~ long >> 1 end]]
local LONG_END = 'color = where(equal(long, param.uint("never", 99)), 0, color)'

-- No alpha is as far from 0 as these.
local CUTOFF = ("branch(%s, function() return -1e20 end, function() return 1e20 end)")
  :format(inputs.is_left.text)

local TAIL = [[
return material {
  cosmetic = %s, cull = "none", depth_write = false, alpha_cutoff = %s,
  surface = { base_color = color.rgb, alpha = color.a },
}
]]

--- Adds a line for the node, after those for its operands, unless it is `visible` there. So what a
--- loop or a branch is the first to use is written inside it.
local function write(writer, node, visible, indent)
  if visible[node] then
    return
  end
  local function add(text)
    writer.lines[#writer.lines + 1] = indent .. text
  end
  local function write_all(nodes, ...)
    for _, each in ipairs(nodes) do
      write(writer, each, ...)
    end
  end
  if not node.operation.parts then
    write_all(is_plain(node, writer.freezing) and node.operands or {}, visible, indent)
    local text = expression(node, writer.scope, writer.freezing)
    add(('local %s = is("%s", %s)'):format(node.name, node.type.name, text))
  else
    local before, opening, functions, closing = node.operation.parts(node)
    write_all(before, visible, indent)
    add(("local %s = %s"):format(node.name, opening))
    for i, inner in ipairs(functions) do
      add(inner.head)
      write_all(inner, setmetatable({}, { __index = visible }), indent .. "  ")
      add("  return " .. inner.result)
      add("end" .. (i < #functions and "," or closing))
    end
  end
  visible[node] = true
end

---@class Extras
---@field is_long? boolean
---@field discards? boolean The right column of each quad.

---@param graphs Graph[] From left to right.
---@param freezing? Freezing
---@param extras Extras
---@return string
function M.material(graphs, freezing, extras)
  local lines, has_tiers = { HEAD, extras.is_long and LONG_START or nil }, false
  local function add(text, ...)
    lines[#lines + 1] = text:format(...)
  end
  for i, graph in ipairs(graphs) do
    add("do")
    local has_loop, visible = false, {}
    for _, node in ipairs(M.nodes(graph, freezing)) do
      has_loop = has_loop or node.operation == control.loop
      has_tiers = has_tiers or node.operation == inputs.by_tier or node.operation == inputs.term
        or node.operation == control.loop and node.detail.tiers ~= nil
    end
    for _, shown in ipairs(graph.shown) do
      write({ lines = lines, scope = graph.scope, freezing = freezing }, shown.node, visible, "  ")
    end
    add("  local shown = vec4(%s)", channels(graph))
    if freezing and freezing.as == "constants" and not has_loop then
      add('  assert(constant_of(shown), "it was not folded")')
    end
    local left = 2 * (graph.scope.quad - 1) / scene.WIDTH
    add("  color = " .. (i == 1 and "shown" or "where(less(screen.uv.x, %g), color, shown)"), left)
    add("end")
  end
  lines[#lines + 1] = extras.is_long and LONG_END or nil
  add(TAIL, has_tiers, extras.discards and CUTOFF or nil)
  return table.concat(lines, "\n")
end

return M
