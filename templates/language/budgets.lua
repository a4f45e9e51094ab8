-- Budgets, as a list by tier of limits by metric. That of a GPU is spelled "registers on navi21".
local ir = ...
local check = ir.import("language/check")
local tiers = ir.import("language/tiers")

local M = {}

local METRICS = ir.names("metric")
local KEYS = ir.names("gpu")
table.move(METRICS, 1, #METRICS, #KEYS + 1, KEYS)

---@alias Limits integer|table<string, integer>
---@alias Budget integer|table<string, integer|table<string, Limits>>

---@param limit any
---@return integer
local function read_limit(limit)
  return check.integer(limit, 0, 1000000000, "a limit", "budget")
end

---@param gpu string
---@param given Limits
---@param into table<string, integer>
local function read_gpu(gpu, given, into)
  given = type(given) == "number" and { instructions = given } or given
  check.keys(given, ir.names("gpu_metric"), "a GPU's budget", "budget")
  for metric, limit in pairs(given) do
    into[metric .. " on " .. gpu] = read_limit(limit)
  end
end

---@param budget Budget
---@param tier_names string[]
---@return table<string, integer>[]
function M.read(budget, tier_names)
  local limits = tiers.fill(type(budget) == "number" and { [tier_names[1]] = budget } or budget,
    "a budget", "budget")
  for i, given in ipairs(limits) do
    given = type(given) == "number" and { instructions = given } or given
    limits[i] = {}
    for key, limit in pairs(check.keys(given, KEYS, "a tier's budget", "budget")) do
      if check.find(METRICS, key) then
        limits[i][key] = read_limit(limit)
      else
        read_gpu(key, limit, limits[i])
      end
    end
  end
  return limits
end

--- The limits that name a GPU.
---@param limits table<string, integer>[]
---@param tier_names string[]
---@return { tier: string, gpu: string, metric: string, most: integer }[]
function M.of_gpus(limits, tier_names)
  local list = {}
  for i, own in ipairs(limits) do
    for key, most in pairs(own) do
      local metric, gpu = key:match("^(.*) on (.*)$")
      list[#list + 1] =
        gpu and { tier = tier_names[i], gpu = gpu, metric = metric, most = most }
    end
  end
  return list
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
