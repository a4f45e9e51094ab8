-- The counter against FXC and AMD's compiler. docs/reference/costs.md gives the method. FXC is the
-- d3dcompiler_47.dll of the npm package webgpu, under wine, on the emitted HLSL. A shader that
-- repeats counts once, in the first set that has it. Loops are left out, as FXC's slots count a
-- body once. To change a rule, use `./run calibrate fitting`, which shows no held-out shader.
local generate = require "generate"
local measure = require "measure"
local plot = require "plot"

-- HALF seeds from the first are for fitting, and as many after them are held out. Once a held-out
-- shader has been studied, add HALF to the first: its half is then for fitting.
local FIRST_SEED, HALF = 721, 240
local LEAST_SLOTS = 20

-- `./run calibrate quick` takes only this many of the seeds for fitting.
local QUICK = 30

-- Any change to the compiler changes the shaders a little. In points of a percentage.
local SLACK = { mean = 0.1, worst = 1 }

-- `recorded` holds each set's mean and worst error in percent. Lower them as the counter improves.
-- A shader that is off by more than `outlier` percent is counted as one.
local METRICS = {
  { name = "instructions", stage = "fragment", ours = "counted", theirs = "fxc",
    reference = "FXC", outlier = 15, recorded = {
      examples = { 1.7, 8.3 }, fitting = { 1.4, 10.0 }, held_out = { 1.3, 35.0 },
      quick = { 1.4, 5.4 },
    } },
  { name = "vertex_instructions", stage = "vertex", ours = "counted", theirs = "fxc",
    reference = "FXC", outlier = 15, recorded = {
      examples = { 1.3, 4.2 }, fitting = { 0.8, 16.7 }, held_out = { 0.8, 12.2 },
      quick = { 0.6, 2.9 },
    } },
  { name = "scalar_ops", stage = "fragment", ours = "scalar_ops", theirs = "amd",
    reference = "AMD", outlier = 20, recorded = {
      examples = { 4.5, 29.0 }, fitting = { 2.8, 11.8 }, held_out = { 2.5, 14.0 },
      quick = { 2.9, 10.3 },
    } },
}

local function generated(name, first_seed, count)
  local folder = ("%s/%s_sources"):format(measure.WORK, name)
  measure.shell("rm -rf %s && mkdir %s", folder, folder)
  for seed = first_seed, first_seed + count - 1 do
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
    points.outliers = points.outliers + (point.error > metric.outlier and 1 or 0)
  end
  points.mean, points.worst = sum / #points, assert(points[1], "no shaders to compare").error
  return points
end

local function measure_sets(mode)
  if mode == "quick" then
    return { { name = "quick", rows = generated("quick", FIRST_SEED, QUICK) } }
  end
  local sets = {
    { name = "examples", rows = measure.variants("examples", "examples/materials", "") },
    { name = "fitting", rows = generated("fitting", FIRST_SEED, HALF) },
  }
  if mode == "accuracy" then
    sets[3] = { name = "held_out", rows = generated("held_out", FIRST_SEED + HALF, HALF) }
  end
  return sets
end

--- Whether no error has grown. Only the mode "accuracy" makes the held-out half, and "fitting"
--- lists the worst shaders.
return function(mode)
  local sets = measure_sets(mode)
  local met, panels = true, {}
  print(("%-20s %-4s %-9s %7s %6s %6s %8s")
    :format("metric", "by", "set", "shaders", "mean", "worst", "outliers"))
  for i, metric in ipairs(METRICS) do
    local seen = {}
    panels[i] = { metric = metric }
    for _, set in ipairs(sets) do
      local points = compare(set.rows, metric, seen)
      local mean, worst = table.unpack(metric.recorded[set.name])
      local within = points.mean <= mean + SLACK.mean and points.worst <= worst + SLACK.worst
      local verdict = within and "" or ("  GREW from %.1f%%, %.1f%%"):format(mean, worst)
      met = met and within
      print(("%-20s %-4s %-9s %7d %5.1f%% %5.1f%% %8d%s"):format(metric.name, metric.reference,
        set.name, #points, points.mean, points.worst, points.outliers, verdict))
      for rank = 1, mode == "fitting" and math.min(#points, 8) or 0 do
        local point = points[rank]
        print(("    %4d, not %4d  %s"):format(point.ours, point.theirs, point.path))
      end
      table.insert(panels[i], { name = set.name:gsub("_", " "), points = points })
    end
  end
  if mode == "accuracy" then
    measure.write("docs/images/calibration.svg", plot(panels))
  end
  return met
end
