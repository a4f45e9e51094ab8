-- The counter against FXC and AMD's compiler. docs/costs.md gives the method.
local generate = require "generate"
local measure = require "measure"
local plot = require "plot"

-- HALF seeds from the first are for fitting, and as many after them are held out. Once a held-out
-- shader has been studied, add HALF to the first: its half is then for fitting.
local FIRST_SEED, HALF = 721, 240
local LEAST_SLOTS = 20

local METRICS = {
  { name = "instructions", stage = "fragment", ours = "counted", theirs = "fxc",
    reference = "FXC", mean = 5, worst = 15 },
  { name = "vertex_instructions", stage = "vertex", ours = "counted", theirs = "fxc",
    reference = "FXC", mean = 5, worst = 15 },
  { name = "scalar_ops", stage = "fragment", ours = "scalar_ops", theirs = "amd",
    reference = "AMD", mean = 8, worst = 20 },
}

local function generated(name, first_seed)
  local folder = ("%s/%s_sources"):format(measure.WORK, name)
  measure.shell("rm -rf %s && mkdir %s", folder, folder)
  for seed = first_seed, first_seed + HALF - 1 do
    measure.write(("%s/seed%d.lua"):format(folder, seed), generate(seed))
  end
  return measure.variants(name, folder, "")
end

--- The shaders of a set that are large enough, and not yet `seen`, the worst first.
local function compare(rows, metric, seen)
  local points = { outliers = 0 }
  for _, row in ipairs(rows) do
    local shader = row[metric.stage]
    if shader.hash and not seen[shader.hash] and shader.fxc >= LEAST_SLOTS then
      seen[shader.hash] = true
      local ours, theirs = shader[metric.ours], shader[metric.theirs]
      local percent = 100 * math.abs(ours / theirs - 1)
      points[#points + 1] = { path = shader.path, ours = ours, theirs = theirs, error = percent }
    end
  end
  table.sort(points, function(a, b)
    return a.error > b.error or a.error == b.error and a.path < b.path
  end)
  local sum = 0
  for _, point in ipairs(points) do
    sum = sum + point.error
    points.outliers = points.outliers + (point.error > metric.worst and 1 or 0)
  end
  points.mean, points.worst = sum / #points, assert(points[1], "no shaders to compare").error
  return points
end

--- With `fitting_only`, the held-out half is not even made, and the worst shaders are listed.
return function(fitting_only)
  local sets = {
    { name = "examples", rows = measure.variants("examples", "examples/materials", "") },
    { name = "fitting", rows = generated("fitting", FIRST_SEED) },
  }
  if not fitting_only then
    sets[3] = { name = "held out", rows = generated("held_out", FIRST_SEED + HALF),
      has_goals = true }
  end
  local met, panels = true, {}
  print(("%-20s %-4s %-9s %7s %6s %6s %8s")
    :format("metric", "by", "set", "shaders", "mean", "worst", "outliers"))
  for i, metric in ipairs(METRICS) do
    local seen = {}
    panels[i] = { metric = metric }
    for _, set in ipairs(sets) do
      local points, verdict = compare(set.rows, metric, seen), ""
      if set.has_goals then
        local within = points.mean <= metric.mean and points.worst <= metric.worst
        verdict = ("  goal %d%%, %d%%: %s")
          :format(metric.mean, metric.worst, within and "met" or "MISSED")
        met = met and within
      end
      print(("%-20s %-4s %-9s %7d %5.1f%% %5.1f%% %8d%s"):format(metric.name, metric.reference,
        set.name, #points, points.mean, points.worst, points.outliers, verdict))
      for rank = 1, fitting_only and math.min(#points, 8) or 0 do
        local point = points[rank]
        print(("    %4d, not %4d  %s"):format(point.ours, point.theirs, point.path))
      end
      table.insert(panels[i], { name = set.name, points = points })
    end
  end
  if not fitting_only then
    measure.write("docs/calibration.svg", plot(panels))
  end
  return met
end
