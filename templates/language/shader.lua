-- `shader { }`: hand-written GLSL, HLSL or SPIR-V, compiled for each tier and option.
local ir = ...
local check = ir.import("language/check")
local materials = ir.import("language/material")
local project = ir.import("language/project")
local states = ir.import("language/state")
local fill_tiers = ir.import("language/tiers").fill

local M = {}

local KEYS = states.with_keys {
  "precision",
  "name", "vertex", "fragment", "compute", "defines", "options", "class", "budget", "domain",
  "tags", "from", "cosmetic", "defaults", "lint", "bindings", "passes", "preview",
}
local PASS_KEYS = states.with_keys { "vertex", "fragment", "defines" }
local STAGES = { "vertex", "fragment", "compute" }
local EXTENSIONS = { vert = "vertex", frag = "fragment", comp = "compute" }
local MOST_OPTIONS, MOST_PASSES = 6, 16

---@class Stage
---@field file? string Without one, it is the file being loaded.
---@field stage? string
---@field entry? string

---@class WrittenPass
---@field name string
---@field sources Stage[]
---@field defines table<string, any>
---@field state table

---@param name any
---@param key string
---@return string
local function check_macro(name, key)
  if not check.name(name, "a macro's name", key):find("^[%a_][%w_]*$") then
    ir.fail(("'%s' cannot be a macro's name"):format(name), key)
  elseif name:find("^UG_") then
    ir.fail(("'%s' cannot be a macro's name: those with UG_ are Underglow's"):format(name), key)
  end
  return name
end

---@param defines table<string, any>
---@param tier integer
---@return string
local function spell_defines(defines, tier)
  local lines = {}
  for name, value in pairs(defines) do
    if type(value) == "table" then
      value = ir.import("language/tiers").fill(value, "a define", "defines")[tier]
    end
    if type(value) == "string" and (value:find("[%z\r\n]") or value:find("\\$"))
      or type(value) ~= "string" and type(value) ~= "boolean"
      and (type(value) ~= "number" or value - value ~= 0) then
      check.mismatch(value, "a line of text, a finite number or a boolean", "a define", "defines")
    end
    check_macro(type(name) == "string" and name:match("^(.+)%([%w_, ]*%)$") or name, "defines")
    lines[#lines + 1] = value and ("#define %s %s\n"):format(name, value == true and 1 or value)
      or nil
  end
  table.sort(lines)
  return table.concat(lines)
end

--- A macro for each tier whose name is in ASCII. Of two that are spelled alike, the first has it.
---@param tiers string[]
---@return string
local function spell_tiers(tiers)
  local lines, taken = {}, {}
  for i, tier in ipairs(tiers) do
    local name = tier:upper():gsub("[_-]+", "_")
    if not taken[name] and not name:find("[\128-\255]") then
      lines[#lines + 1], taken[name] = ("#define UG_TIER_%s %d\n"):format(name, i - 1), true
    end
  end
  return table.concat(lines)
end

--- The stage's module on each tier. A source that names no tier is compiled once.
---@param source Stage
---@param pass WrittenPass
---@param options string[] Those that are on.
---@param built table
---@return integer[] modules, string stage, boolean is_hlsl
local function compile_tiers(source, pass, options, built)
  local tiers = project.settings().tiers
  local common = ("#define UG_%s 1\n"):format((source.stage or "binary"):upper())
  for _, name in ipairs(options) do
    common = ("%s#define %s 1\n"):format(common, name)
  end
  common = common .. spell_tiers(tiers)
  local modules, last, stage, reads_tier, is_hlsl = {}, nil, nil, nil, nil
  local first, keeps = built.first_tier + 1, built.keeps_bindings
  for tier = first, #tiers do
    local own = spell_defines(pass.defines, tier)
      .. ((built.half_tiers or 0) >> tier - 1 & 1 == 1 and "#define UG_HALF 1\n" or "")
    if own ~= last or reads_tier or own:find("UG_TIER") then
      -- An error in the first variant is most likely in all.
      local variant = (tier > first or #options > 0 or pass.name ~= "color")
        and table.concat({ tiers[tier], pass.name, table.unpack(options) }, ".")
      modules[tier], stage, reads_tier, is_hlsl = ir.compile_shader(source.file, source.stage,
        source.entry, ("%s%s#define UG_TIER %d\n"):format(common, own, tier - 1), variant, keeps)
    end
    modules[tier], last = modules[tier] or modules[tier - 1], own
  end
  return modules, stage, is_hlsl
end

--- Adds a variant for each tier, with the options that `bits` turns on.
---@param built table
---@param pass WrittenPass
---@param given table
---@param bits integer
local function add_variants(built, pass, given, bits)
  local usage, options, variants, languages = {}, {}, {}, {}
  for i, name in ipairs(given.options or {}) do
    usage[i] = { name = name, on = bits >> i - 1 & 1 == 1 }
    options[#options + 1] = usage[i].on and name or nil
  end
  for tier = built.first_tier + 1, #project.settings().tiers do
    variants[tier] = check.copy(pass.state)
    variants[tier].pass = pass.name
    variants[tier].tier, variants[tier].usage, variants[tier].modules = tier - 1, usage, {}
    table.insert(built.written, variants[tier])
  end
  for i, source in ipairs(pass.sources) do
    local modules, stage, is_hlsl = ir.at(source.file and ir.here(source.stage) or built.where,
      compile_tiers, source, pass, options, built)
    for tier, variant in pairs(variants) do
      variant.modules[i] = { number = modules[tier] }
    end
    built.domain, languages[i] = stage == "compute" and stage or built.domain, is_hlsl
  end
  if languages[1] ~= languages[#languages] then
    ir.fail("if one stage is HLSL the other must be too", "fragment")
  end
end

---@param given table
---@return Stage[]
local function read_sources(given)
  local sources = {}
  for _, stage in ipairs(STAGES) do
    local source = type(given[stage]) == "string" and { file = given[stage] } or given[stage]
    if source ~= nil then
      check.keys(source, { "file", "entry" }, "a stage", stage)
      if type(source.file) == "string" and source.file:find("[\n;]") then
        ir.fail(("'%s' takes the name of a file, not code"):format(stage), stage)
      end
      sources[#sources + 1] = {
        stage = stage,
        file = check.text(source.file, "a stage's file", stage),
        entry = source.entry ~= nil and check.name(source.entry, "an entry point", stage) or nil,
      }
    end
  end
  return sources
end

--- Another pass. It has from the shader whatever it does not say.
---@param name string
---@param description table
---@param state table The shader's.
---@return WrittenPass
local function read_pass(name, description, state)
  local given = check.keys(description.passes[name], PASS_KEYS, ("pass '%s'"):format(name), name)
  local stages, defines = {}, check.copy(description.defines)
  for _, stage in ipairs { "vertex", "fragment" } do
    stages[stage] = given[stage] == nil and description[stage] or given[stage]
  end
  for macro, value in pairs(given.defines ~= nil
    and check.lua_type(given.defines, "table", "defines", "defines") or {}) do
    if check.find(description.options or {}, macro) then
      ir.fail(("'%s' is both an option and a define"):format(macro), name)
    end
    defines[macro] = value
  end
  return {
    name = name,
    sources = read_sources(stages),
    defines = defines,
    state = states.for_pack(states.read(given, state)),
  }
end

--- `color`, and then the others by name.
---@param description table
---@param sources Stage[]
---@param state table
---@return WrittenPass[]
local function read_passes(description, sources, state)
  local names = {}
  for name in pairs(description.passes) do
    if type(name) ~= "string" then
      ir.fail("a shader's passes have names and stages, as in "
        .. 'passes = { shadow = { fragment = "shadow.frag" } }', "passes")
    elseif name == "color" then
      ir.fail("the pass 'color' is the shader's own 'vertex' and 'fragment'", "passes")
    elseif description.compute then
      ir.fail("a compute shader has no passes", "passes")
    end
    names[#names + 1] = check.name(name, "a pass's name", "passes")
  end
  check.integer(#names, 0, MOST_PASSES, "the number of passes besides 'color'", "passes")
  table.sort(names)
  local passes = {
    { name = "color", sources = sources, defines = description.defines,
      state = states.for_pack(state) },
  }
  for i, name in ipairs(names) do
    passes[i + 1] = read_pass(name, description, state)
  end
  return passes
end

---@param given table
---@param sources Stage[]
---@return table
local function build(given, sources)
  local description = check.copy(given)
  for _, key in ipairs { "defaults", "defines", "passes" } do
    description[key] = given[key] ~= nil and check.lua_type(given[key], "table", key, key) or {}
  end
  local options = given.options ~= nil and check.list(given.options, "options", "options") or {}
  check.integer(#options, 0, MOST_OPTIONS, "the number of options", "options")
  for i, name in ipairs(options) do
    if check.find(options, check_macro(name, "options")) ~= i then
      ir.fail(("two options are called '%s'"):format(name), "options")
    elseif description.defines[name] ~= nil then
      ir.fail(("'%s' is both an option and a define"):format(name), "options")
    end
  end
  local passes = read_passes(description, sources, states.of_material(description))
  description.lint = materials.merge_lint(nil, given.lint)
  local built = materials.read_header(description, given, passes[1].state)
  built.written = {}
  built.keeps_bindings = project.keeps_bindings(given.bindings or ir.bindings
    or project.settings().bindings)
  for _, pass in ipairs(passes) do
    for bits = 0, (1 << #options) - 1 do
      add_variants(built, pass, description, bits)
    end
  end
  local made = check.handle("shader", description, KEYS)
  materials.built[made] = built
  return made
end

--- Hand-written code. Each stage is a file's name, or `{ file = ..., entry = ... }`.
---@type fun(given: ShaderKeys): table
shader = ir.entry(function(given)
  check.keys(given, KEYS, "a shader")
  local sources = read_sources(given)
  if #sources == 0 or given.compute ~= nil and #sources > 1 then
    ir.fail("a shader needs 'vertex', 'fragment' or both, or else 'compute' alone")
  end
  return build(given, sources)
end)

--- Each item is N, METRIC=N, TIER=N or TIER.METRIC=N, as the command line has checked.
---@param items string[]
---@return table?
local function read_budget_flag(items)
  local tiers, everywhere, budget = project.settings().tiers, {}, {}
  for _, item in ipairs(items) do
    local key, number = item:match("^(.+)=(%d+)$")
    key, number = key or "instructions", tonumber(number or item)
    local tier, metric = key:match("^(.+)%.(.+)$")
    tier = tier or check.find(tiers, key) and key
    if tier then
      budget[tier] = budget[tier] or {}
      budget[tier][metric or "instructions"] = number
    else
      everywhere[key] = number
    end
  end
  local filled = next(budget) and fill_tiers(budget, "--budget") or {}
  for i, tier in ipairs(tiers) do
    local own = budget[tier] or {}
    budget[tier] = check.copy(filled[i] or {})
    for metric, limit in pairs(everywhere) do
      budget[tier][metric] = own[metric] or limit
    end
  end
  return items[1] and budget
end

--- A file that the command line names. It keeps its extension, so that stages do not collide.
---@param file_name string
---@return table
function M.lone(file_name)
  local lower, defines = file_name:lower(), {}
  local stage = EXTENSIONS[ir.lone.stage]
  if not stage and not lower:find("%.spv$") then
    ir.fail("its name does not tell its stage; give --stage vert, frag or comp")
  end
  for _, define in ipairs(ir.lone.defines) do
    local name, value = define:match("^(.-)=(.*)$")
    defines[name or define] = value or true
  end
  local sources = { { stage = stage, entry = ir.lone.entry } }
  if ir.lone.vertex then
    table.insert(sources, 1, { stage = "vertex", entry = ir.lone.entry, file = ir.lone.vertex })
  end
  return build({
    name = ir.lone.name or file_name,
    defines = defines,
    budget = read_budget_flag(ir.lone.budget),
  }, sources)
end

return M
