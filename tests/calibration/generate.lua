-- Writes the source of a random material. The same seed gives the same text everywhere.
local state, declarations

local function random(count)
  state = state * 6364136223846793005 + 1442695040888963407
  return (state >> 33) % count + 1
end

local function chance(percent)
  return random(100) <= percent
end

local function pick(list)
  return list[random(#list)]
end

local function declare(expression)
  declarations[#declarations + 1] = ("local v%d = %s"):format(#declarations + 1, expression)
  return "v" .. #declarations
end

-- In a pattern, $1 to $4 stand for values of that width, and $n for one of the result's width.
local ANY_WIDTH = {
  "$n + $n", "$n - $n", "$n * $n", "$n * $n", "$n * $1", "$n * $n + $n", "$n * $1 + $n", "1 - $n",
  "$n * 2 - 1", "$n * 0.5 + 0.5", "$n / $n", "$n / $1", "-$n", "abs($n)", "saturate($n)",
  "saturate($n * $n)", "min($n, $n)", "max($n, $n)", "max($n, 0)", "clamp($n, 0.2, 0.9)",
  "mix($n, $n, $1)", "mix($n, $n, $n)", "floor($n)", "fract($n)", "ceil($n)", "round($n)",
  "sqrt(abs($n))", "inversesqrt(abs($n) + 0.1)", "sin($n)", "cos($n)", "exp($n)", "exp2($n)",
  "log2(abs($n) + 1)", "log(abs($n) + 1)", "saturate($n) ^ 2.2", "$n ^ 2", "$n ^ 3",
  "abs($n) ^ $1", "step($n, $n)", "smoothstep(0.1, 0.8, $n)", "smoothstep($n, $n + 1, $n)",
  "$n % 0.7", "sign($n)", "where(less($1, $1), $n, $n)", "where(greater($n, 0.5), $n, $n)",
}
local BY_WIDTH = {
  { "dot($3, $3)", "dot($2, $2)", "dot($4, $4)", "saturate(dot($3, $3))", "length($3)",
    "length($2)", "distance($3, $3)", "$3.y", "$4.w", "$2.x", "color.luminance($3)",
    "atan($1, $1)", "acos(saturate($1))", "asin(saturate($1))", "tan($1)", "tanh($1)" },
  { "vec2($1, $1)", "$3.xz", "$4.zw", "$2.yx", "normalize($2)",
    'param.mat2("turn", mat2(1)) * $2' },
  { "vec3($1, $1, $1)", "vec3($2, $1)", "$4.xyz", "$3.zxy", "cross($3, $3)", "normalize($3)",
    "safe_normalize($3)", "reflect($3, $3)", "refract($3, $3, 0.75)",
    'param.mat3("grade", mat3(1)) * $3' },
  { "vec4($3, $1)", "vec4($2, $2)", "$4.wzyx", 'param.mat4("project", mat4(1)) * $4' },
}
-- Only the fragment stage has these.
local PER_PIXEL = {
  { "@:sample($2).r", "@:sample($2).g", "fwidth($1)" },
  { "@:sample($2).rg", "dFdx($2)" },
  { "@:sample($2).rgb", "@:sample().rgb", "@:sample($2, { lod = $1 }).rgb",
    'texture("sky", { space = "srgb", kind = "cube" }):sample($3).rgb' },
  { "@:sample($2)", "@:sample()" },
}
local LIBRARY = {
  { "fx.noise { position = $2 }", "fx.noise { position = $3 }", "fx.coverage($1, $1, $1, 0.2)",
    "fx.fbm { position = $2, octaves = 3, form = { low = 'one_octave' } }",
    "blend.height_mask($1, $1, $1, 0.1)" },
  { "map.rotate($2, $1)", "map.pan($2, $2)" },
  { "color.hue_shift($3, $1)", "color.saturation($3, $1)", "color.to_oklab($3)", "color.to_hsv($3)",
    "color.from_hsv($3)", "color.from_srgb($3)", "color.tint($3, $3)",
    "map.triplanar { texture = @, form = { low = 'one_sample', medium = 'biplanar' } }.rgb",
    "map.no_repeat { texture = @, uv = $2, form = { low = 'off', medium = 'waves' } }.rgb",
    "blend.height { a = $3, b = $3, height_a = $1, height_b = $1, mask = $1 }" },
  { "blend.contrast { a = @, b = @, mask = $1, form = { low = 'linear' } }",
    "blend.laplacian { a = @, b = @, mask = @, levels = 2, form = { low = 'linear' } }" },
}
local INPUTS = {
  vertex = {
    { "mesh.color.r", "mesh.position.y", "frame.time" },
    { "mesh.uv", "mesh.position.xz" },
    { "mesh.position", "mesh.normal", "mesh.color.rgb" },
    { "mesh.color", "mesh.tangent" },
  },
  pixel = {
    { "mesh.color.r", "mesh.uv.x", "world.distance", "world.position.y", "frame.time",
      "@:sample().a" },
    { "mesh.uv", "mesh.uv", "mesh.uv1", "screen.uv", "world.position.xz" },
    { "world.normal", "world.view", "world.position", "mesh.color.rgb", "@:sample().rgb" },
    { "mesh.color", "@:sample()" },
  },
}
local TYPES = { "float", "vec2", "vec3", "vec4" }

local function parameter(width)
  return ('param.%s("%s_%d", %s(0.5))'):format(TYPES[width], TYPES[width], random(5), TYPES[width])
end

local function constant(width)
  local parts = {}
  for i = 1, width do
    parts[i] = ("0.%02d"):format(random(99))
  end
  return ("%s(%s)"):format(TYPES[width], table.concat(parts, ", "))
end

local function any_texture()
  return ('texture("map%d", { space = "linear" })'):format(random(4))
end

local known

--- An expression that depends on an input: only later operands are parameters or constants.
local function value(stage, width, depth)
  local earlier = known[stage][width]
  if #earlier > 0 and chance(depth > 0 and 8 or 35) then
    return pick(earlier)
  elseif depth <= 0 then
    return (pick(INPUTS[stage][width]):gsub("@", any_texture))
  end
  local patterns = chance(68) and ANY_WIDTH or BY_WIDTH[width]
  patterns = stage == "pixel" and chance(8) and PER_PIXEL[width] or patterns
  patterns = stage == "pixel" and chance(7) and LIBRARY[width] or patterns
  local operands = 0
  local name = declare((pick(patterns):gsub("@", any_texture):gsub("%$(.)", function(kind)
    local wanted = tonumber(kind) or width
    operands = operands + 1
    if operands > 1 and chance(40) then
      return chance(60) and parameter(wanted) or constant(wanted)
    end
    return value(stage, wanted, #declarations < 150 and depth - random(2) or 0)
  end)))
  earlier[#earlier + 1] = name
  return name
end

local function setting(width)
  return chance(60) and parameter(width) or constant(width)
end

-- In a term, #1 to #4 stand for parameters or constants, and [text] is there half the time.
local RAMP = 'ramp { { 0, "#402830" }, { 0.5, "#c09080" }, { 1, "#ffffff" } }'
local SKY = 'panorama("studio", { color = "#404858", size = 8 })'
local DIFFUSE = {
  "light.lambert { [form = { low = 'per_vertex' },]",
  "light.half_lambert { [power = #1,] [form = { low = 'per_vertex' },]",
  "light.gradient_lambert { [ramp = RAMP,] [shadow = #3,] [shadow_edge = #1,]",
  "light.smoothstep_lambert { [low = #1,] [high = #1,] [form = { low = 'per_vertex' },]",
  "light.pbr { [form = { low = 'lambert', medium = 'blinn_phong' },]",
}
local LIGHTS = {
  "light.specular { [form = { low = 'phong', medium = 'blinn_phong' },] [source = SOURCES,]",
  "light.specular { model = 'beckmann', [form = { low = 'blinn_phong' },]",
  "light.specular { model = 'panorama', panorama = SKY,",
  "light.underglow { color = #3, [mask = mesh.color.r,] [power = #1,] [falloff = RAMP,]",
  "light.probe { diffuse = { 0.4, 1.3 }, [specular = { 0.1, 1.2 },]",
  "light.distance_boost { range = { #1, 50 }, gain = #1, [form = { low = 'per_vertex' },]",
  "light.fresnel { color = #3, [power = #1,] [up_bias = #1,] [top_bias = 0.6,]"
    .. " [range = { 5, 40 }, widen = #1,] [form = { low = 'per_vertex' },]",
  "light.lambert { source = SOURCES,",
}
local DEFORMS = {
  "deform.slice27 { [stretch = #3,] [softness = #1,]",
  "deform.wind { [strength = #1,] [direction = #3,] [form = { low = 'sway' },]",
  "deform.push { distance = #1, [units = 'pixels',]",
}
local OUTPUTS = {
  "output.exposure { stops = #1,", "output.tonemap { [model = 'reinhard',]",
  "output.tonemap { model = 'aces', [form = { low = 'aces_curve' },]",
  "output.gamma { [gamma = #1,]", "output.srgb { [form = { low = 'gamma' },]", "output.pq {",
  "output.hlg {",
}
local NORMALS = {
  "map.normal { [strength = #1,]", "map.normal { [green = 'down',]",
  "map.detail_normal { [scale = #2,]", "map.triplanar_normal { [sharpness = #1,]",
}
local LAYERS = {
  "fx.dirt { [amount = #1,]", "fx.oxidize { [color = #3,]", "fx.roughen { [amount = #1,]",
  "fx.edge_wear { curvature = mesh.color.g, [amount = #1,]",
}

local function spell(pattern)
  local sources = {}
  for i = 1, random(3) do
    sources[i] = "{ direction = normalize(#3), color = #3 }"
  end
  return (pattern:gsub("%[(.-)%]", function(part) return chance(50) and part or "" end)
    :gsub("SOURCES", "{ " .. table.concat(sources, ", ") .. " }")
    :gsub("#(%d)", function(width) return setting(tonumber(width)) end)
    :gsub("@", any_texture):gsub("RAMP", RAMP):gsub("SKY", SKY))
end

local function terms(patterns, count, into)
  for _ = 1, count do
    local text = spell(pick(patterns))
    if not text:find("form = ") and chance(45) then
      text = ("%s from = '%s',"):format(text, pick { "medium", "high" })
    end
    into[#into + 1] = text .. " }"
  end
  return into
end

local function free_deform()
  local offset = value("vertex", 3, random(4))
  local normal = chance(30) and (", normal = normalize(at.normal + %s)"):format(offset) or ""
  return ([[term { name = "moved", role = "deform", forms = { { "exact", function(_, at)
      return { position = at.position + %s%s }
    end } } } {}]]):format(offset, normal)
end

local function lit_surface(surface)
  if chance(40) then
    local packed = declare(spell("map.maer { texture = @, [from = 'medium'] }"))
    for _, key in ipairs { "metallic", "roughness", "occlusion" } do
      surface[#surface + 1] = ("%s = %s.%s"):format(key, packed, key)
    end
  else
    surface[#surface + 1] = spell("roughness = #1, [metallic = #1,] specular = #1")
  end
  if chance(45) then
    surface[#surface + 1] = spell("normal = " .. pick(NORMALS)
      .. " [from = 'medium',] texture = texture('bumps', { space = 'normal' }) }")
  end
end

return function(seed)
  state, declarations = seed * 0x9e3779b97f4a7c15, {}
  known = { vertex = { {}, {}, {}, {} }, pixel = { {}, {}, {}, {} } }
  local keys = { "cosmetic = true" }
  local function add_list(key, list)
    keys[#keys + 1] = ("%s = {\n    %s\n  }"):format(key, table.concat(list, ",\n    "))
  end

  local lit = chance(60)
  local surface = { "base_color = " .. value("pixel", 3, lit and random(4) - 1 or random(4) + 3) }
  if chance(30) then
    surface[#surface + 1] =
      ("emissive = by_tier { low = 0, high = %s }"):format(value("pixel", 3, 3))
  end
  if chance(35) then
    surface[#surface + 1] = "alpha = " .. value("pixel", 1, random(3) - 1)
    keys[#keys + 1] =
      pick { "alpha_cutoff = 0.4", "alpha_cutoff = " .. parameter(1), "blend = 'alpha'" }
  end
  if lit then
    lit_surface(surface)
    add_list("lighting", terms(LIGHTS, random(5) - 1, { spell(pick(DIFFUSE)) .. " }" }))
  end
  local fields = ("{ %s }"):format(table.concat(surface, ",\n    "))
  if lit and chance(20) then
    fields = spell(pick(LAYERS) .. " [grunge = @:sample().r,]")
      .. (" surface = %s }"):format(fields)
  end
  keys[#keys + 1] = "surface = " .. fields
  add_list("deform", terms(DEFORMS, chance(35) and 1 or 0, { chance(25) and free_deform() or nil }))
  add_list("output", terms(OUTPUTS, chance(25) and 1 or 0, {}))
  if chance(35) then
    keys[#keys + 1] = pick { "usage = { 'skinned' }", "usage = { 'instanced' }" }
  end
  if chance(12) then
    keys[#keys + 1] = pick { "passes = { 'shadow' }", "passes = { 'motion' }" }
  end
  return ("%s\nreturn material {\n  %s\n}\n")
    :format(table.concat(declarations, "\n"), table.concat(keys, ",\n  "))
end
