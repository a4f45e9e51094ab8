-- Budgets, as a list by tier of limits by metric.
local ir = ...
local check = ir.import("language/check")
local tiers = ir.import("language/tiers")

local M = {}

local METRICS = ir.names("metric")

---@alias Budget integer|table<string, integer|table<string, integer>>

---@param budget Budget
---@param tier_names string[]
---@return table<string, integer>[]
function M.read(budget, tier_names)
  local limits = tiers.fill(type(budget) == "number" and { [tier_names[1]] = budget } or budget,
    "a budget", "budget")
  for i, given in ipairs(limits) do
    given = type(given) == "number" and { instructions = given } or given
    limits[i] = {}
    for metric, limit in pairs(check.keys(given, METRICS, "a tier's budget", "budget")) do
      limits[i][metric] = check.integer(limit, 0, 1000000000, "a limit", "budget")
    end
  end
  return limits
end

--- A material may tighten its class's budget, but not loosen it.
---@param own table<string, integer>[]
---@param class table<string, integer>[]
---@param class_name string
---@param tier_names string[]
function M.tighten(own, class, class_name, tier_names)
  for i, limits in ipairs(class) do
    own[i] = own[i] or {}
    for metric, limit in pairs(limits) do
      own[i][metric] = own[i][metric] or limit
      if own[i][metric] > limit then
        local message = "the budget of %d %s on '%s' is looser than the %d of class '%s'"
        ir.fail(message:format(own[i][metric], metric, tier_names[i], limit, class_name), "budget")
      end
    end
  end
end

return M
