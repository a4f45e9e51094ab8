-- `cycles.total` against the installed GPU's clock. docs/reference/cycles.md gives the method.
local generate = require "generate"
local measure = require "measure"

-- The model was fitted to the examples and the first range. Once a held-out shader has been
-- studied, hold out a new range.
local SEEDS = { fitting = { 2001, 2160 }, held_out = { 3001, 3120 } }
local GOAL = { shaders = 200, error = 12, misordered = 6 }
local APART = 1.1

local UNDERGLOW = os.getenv("UNDERGLOW") or "build/underglow"
local PROFILE = os.getenv("PROFILE") or "hopper"

local ROWS = [[.variants[] | [.material + " " + (.cycles | tojson), .cycles.total, .nanoseconds]
  | @tsv]]

--- Variants of a material that have the same estimate for every unit count as one shader.
local function time(name, sources)
  local json = ("%s/time_%s.json"):format(measure.WORK, name)
  measure.shell("%s measure %s --variants --profile %s --format json 2>&1 >%s", UNDERGLOW, sources,
    PROFILE, json)
  local shaders, seen = {}, {}
  local rows = measure.shell("jq -r '%s' %s", ROWS, json)
  for key, cycles, taken in rows:gmatch(("([^\t\n]+)."):rep(3)) do
    if not seen[key] then
      shaders[#shaders + 1], seen[key] = { cycles = tonumber(cycles), time = tonumber(taken) }, true
    end
  end
  return shaders
end

local function generated(name)
  local folder = ("%s/time_%s"):format(measure.WORK, name)
  measure.shell("rm -rf %s && mkdir %s", folder, folder)
  for seed = SEEDS[name][1], SEEDS[name][2] do
    measure.write(("%s/seed%d.lua"):format(folder, seed), generate(seed))
  end
  return folder
end

--- In percent: the mean error after one scale, and the pairs that are tied or in the wrong order.
local function judge(shaders)
  local logarithms, errors, pairs_apart, wrong = 0, 0, 0, 0
  for _, shader in ipairs(shaders) do
    logarithms = logarithms + math.log(shader.time / shader.cycles)
  end
  local scale = math.exp(logarithms / #shaders)
  for _, slower in ipairs(shaders) do
    errors = errors + math.abs(scale * slower.cycles / slower.time - 1)
    for _, faster in ipairs(shaders) do
      if slower.time > APART * faster.time then
        pairs_apart = pairs_apart + 1
        wrong = wrong + (slower.cycles <= faster.cycles and 1 or 0)
      end
    end
  end
  return 100 * errors / #shaders, 100 * wrong / pairs_apart
end

--- Whether the held-out shaders meet the goal. Only the mode "time" makes them.
return function(mode)
  local met = true
  print(("%-9s %7s %6s %10s"):format("set", "shaders", "error", "misordered"))
  for _, name in ipairs { "examples", "fitting", mode == "time" and "held_out" or nil } do
    local shaders = time(name, SEEDS[name] and generated(name) or "examples")
    local mean, misordered = judge(shaders)
    print(("%-9s %7d %5.1f%% %9.1f%%"):format(name, #shaders, mean, misordered))
    if name == "held_out" then
      met = #shaders >= GOAL.shaders and mean <= GOAL.error and misordered <= GOAL.misordered
    end
  end
  return met
end
