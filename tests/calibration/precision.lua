-- What `precision = "half"` does to the lit examples. docs/reference/optimization.md has the
-- method. Arithmetic is the scalar lanes of the SPIR-V's float operations and built-in functions,
-- each counted once. A dot product has the lanes of its operands. Samples, comparisons, selections
-- and moves do not count. A lane is 16-bit if it is RelaxedPrecision. Registers need Mesa's shims.
local measure = require "measure"

local LIT = [[M_Copper_Aged_001 M_Steel_Exhaust_001 atlas banner character crate decal dissolve
  environment foliage hair paving smoke standard stylised terrain tiles velvet water weapon]]
local GPU, UNDERGLOW = "adreno660", measure.UNDERGLOW

-- The figures that docs/reference/optimization.md gives, in percent. A run fails a point below
-- either.
local RECORDED_SHARE, RECORDED_SAVING = 51.4, 13.0

-- For each tier's colour pass with no options: its loose file, and the chip's counts.
local VARIANTS = [[.materials[] | .name as $name | .variants[] |
  select(.pass == "color" and .options == []) | [$name, .tier, .gpus.%s.registers // 0,
  .gpus.%s.instructions // 0] | @tsv]]

-- SPIR-V's numbers.
local EXT_INST, TYPE_FLOAT, TYPE_VECTOR, TYPE_MATRIX, DECORATE = 12, 22, 23, 24, 71
local RELAXED_PRECISION, LENGTH, DISTANCE = 0, 66, 67
local BY_RESULT, BY_OPERAND = {}, {}
for _, op in ipairs { 127, 129, 131, 133, 136, 140, 141, 142, 143, 207, 208, 209, EXT_INST } do
  BY_RESULT[op] = true -- From OpFNegate to OpMatrixTimesScalar, and the derivatives.
end
for _, op in ipairs { 144, 145, 146, 148 } do
  BY_OPERAND[op] = true -- The products of matrices, and OpDot.
end

--- The scalar lanes of a module's float arithmetic: those that are relaxed, and all.
local function count_lanes(path)
  local file <close> = assert(io.open(path, "rb"))
  local bytes = file:read("a")
  local of_type, of_value, relaxed = {}, {}, {}
  local half, all, at = 0, 0, 21
  while at < #bytes do
    local op, size = string.unpack("<I2I2", bytes, at)
    local words = { string.unpack("<" .. ("I4"):rep(size - 1), bytes, at + 4) }
    at = at + 4 * size
    if op == DECORATE and words[2] == RELAXED_PRECISION then
      relaxed[words[1]] = true
    elseif op == TYPE_FLOAT then
      of_type[words[1]] = 1
    elseif op == TYPE_VECTOR or op == TYPE_MATRIX then
      of_type[words[1]] = of_type[words[2]] and of_type[words[2]] * words[3]
    elseif size > 2 and of_type[words[1]] then
      local lanes = of_type[words[1]]
      of_value[words[2]] = lanes
      if BY_OPERAND[op] then
        lanes = math.max(of_value[words[3]], of_value[words[4]])
      elseif op == EXT_INST and (words[4] == LENGTH or words[4] == DISTANCE) then
        lanes = of_value[words[5]]
      elseif not BY_RESULT[op] then
        lanes = 0
      end
      all, half = all + lanes, half + (relaxed[words[2]] and lanes or 0)
    end
  end
  return half, all
end

--- Sums for each material, and for all of them under `total`.
local function measure_examples(precision, gpu_flag)
  local out = measure.WORK .. "/" .. precision
  measure.shell("rm -rf %s && mkdir %s && cp -r examples %s", out, out, out)
  measure.shell([[sed -i 's/^return project {/& precision = "%s",/' %s/examples/underglow.lua]],
    precision, out)
  local sources = LIT:gsub("(%S+)%s*", out .. "/examples/materials/%1.lua ")
  measure.shell("%s build %s -o %s/loose --loose --target spirv 2>&1", UNDERGLOW, sources, out)
  measure.shell("%s stats %s %s --format json 2>&1 >%s.json", UNDERGLOW, sources, gpu_flag, out)
  local rows = measure.shell("jq -r '%s' %s.json", VARIANTS:format(GPU, GPU), out)
  local sums = {}
  for name, tier, registers, instructions in rows:gmatch(("([^\t\n]+)."):rep(4)) do
    local half, all = count_lanes(("%s/loose/%s/%s.color.frag.spv"):format(out, name, tier))
    local counts =
      { shaders = 1, half = half, lanes = all, registers = registers, instructions = instructions }
    for _, key in ipairs { name, "total" } do
      sums[key] = sums[key] or {}
      for metric, count in pairs(counts) do
        sums[key][metric] = (sums[key][metric] or 0) + count
      end
    end
  end
  return sums
end

return function()
  local has_chip = os.execute(("%s stats examples/materials/banner.lua --gpu %s >/dev/null"):format(
    UNDERGLOW, GPU))
  local flag = has_chip and "--gpu " .. GPU or ""
  local full, half = measure_examples("full", flag), measure_examples("half", flag)
  print("material             shaders  16-bit"
    .. (has_chip and "      registers   instructions" or ""))
  for name in (LIT .. " total"):gmatch("%S+") do
    local a, b = full[name], half[name]
    local on_chip = (" %6d > %5d"):rep(2):format(a.registers, b.registers, a.instructions,
      b.instructions)
    print(("%-20s %7d %6.1f%%%s"):format(name, b.shaders, 100 * b.half / b.lanes,
      has_chip and on_chip or ""))
  end
  local share = 100 * half.total.half / half.total.lanes
  print(("%.1f%% of %d lanes are 16-bit"):format(share, half.total.lanes))
  if not has_chip then
    print("Registers were not measured: " .. GPU .. " is not available.")
    return share > RECORDED_SHARE - 1
  end
  local saved = 100 - 100 * half.total.registers / full.total.registers
  print(("%s needs %.1f%% fewer registers"):format(GPU, saved))
  return share > RECORDED_SHARE - 1 and saved > RECORDED_SAVING - 1
end
