-- What varies by tier and by option.
local ir = ...
local check = ir.import("language/check")
local project = ir.import("language/project")

local M = {}

M.USAGES = { "skinned", "instanced" }

--- A list by tier. A tier that is not named takes the nearest named tier below it, else the lowest.
---@param named table<string, any>
---@param what string
---@param key? string
---@return any[]
function M.fill(named, what, key)
  local tiers = project.settings().tiers
  for tier in pairs(check.lua_type(named, "table", what, key)) do
    check.choice(tier, tiers, "tier", type(tier) == "string" and tier or key)
  end
  local filled, current = {}, nil
  for i, tier in ipairs(tiers) do
    if named[tier] ~= nil then
      current = named[tier]
    end
    filled[i] = current
  end
  if current == nil then
    ir.fail(what .. " must name at least one tier", key)
  end
  for i = #tiers - 1, 1, -1 do
    if filled[i] == nil then
      filled[i] = filled[i + 1]
    end
  end
  return filled
end

--- A value for each tier. One that is not named takes the nearest below, or else the lowest.
---@type fun(values: table<string, Number>): Value
by_tier = ir.entry(function(values)
  return ir.by_tier(table.unpack(M.fill(values, "by_tier")))
    or ir.fail("the values of by_tier must have one type")
end)

--- Whether an option is on. The file runs once for each combination that it reads.
---@type fun(name: string): boolean
option = ir.entry(function(name)
  project.settings()
  if check.find(M.USAGES, name) then
    ir.fail(("'%s' is not an option to read; write usage = { \"%s\" }"):format(name, name))
  end
  return ir.option(check.word(name, "an option's name"))
end)

return M
