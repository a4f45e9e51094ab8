-- A material for each way to read a texture, a parameter, a buffer or an input, in each stage.
local materials = {}

local function flatten(value)
  if type_of(value):find("^mat") then
    value = value[1]
  end
  return vec4(float(type_of(value):find("%d$") and value.x or value))
end

local function add(name, value, keys)
  keys = keys or {}
  keys.name, keys.cosmetic = name, true
  keys.surface = { emissive = flatten(value).rgb }
  materials[#materials + 1] = material(keys)
end

-- The language refuses the methods that a kind lacks.
local AXES = { ["2d"] = 2, cube = 3, array = 3, ["3d"] = 3, shadow = 2, shadow_array = 3,
  cube_shadow = 3, cube_array = 4 }
for kind, axes in pairs(AXES) do
  local at = mesh.color[("xyzw"):sub(1, axes)]
  local slope = kind:find("array") and at[("xyz"):sub(1, axes - 1)] or at
  local texel = (axes == 2 and ivec2 or ivec3)(at[("xyz"):sub(1, math.min(axes, 3))])
  local reads = {
    plain = { "sample", at, {} }, lod = { "sample", at, { lod = at.x } },
    bias = { "sample", at, { bias = at.x } },
    gradients = { "sample", at, { gradients = { slope, slope } } },
    compare = { "sample", at, { compare = at.y } },
    gather = { "gather", at, { channel = "g" } },
    gather_compare = { "gather", at, { compare = at.y } },
    fetch = { "fetch", texel, { lod = texel.x } }, size = { "size", nil, {} },
  }
  for _, type in ipairs { "float", "int", "uint" } do
    local space = type == "float" and not kind:find("shadow") and "linear" or nil
    local declared, image =
      pcall(texture, kind .. type, { kind = kind, type = type, space = space })
    local count = #materials
    for name, read in pairs(declared and reads or {}) do
      for _, offset in ipairs { false, kind == "3d" and ivec3(1) or ivec2(1) } do
        read[3].offset = offset or nil
        local allowed, value = pcall(image[read[1]], image, read[2], read[2] and read[3])
        if allowed then
          add(("%s %s %s %s"):format(kind, type, name, offset and "offset" or "plain"), value)
        end
      end
    end
    assert(type ~= "float" or #materials >= count + 4, kind)
  end
end

local defaults = { bool = true, mat2 = mat2(1), mat3 = mat3(1), mat4 = mat4(1) }
for _, type in ipairs { "float", "vec2", "vec3", "vec4", "int", "uint", "bool", "mat2", "mat3",
  "mat4" } do
  local default = defaults[type] or 1
  add(type, param[type](type, default))
  add(type .. " array", param[type](type .. "s", default, { count = 3 })[int(mesh.uv.x) + 1])
  local allowed, own = pcall(param[type], type .. " own", default, { per_instance = true })
  if allowed then
    add(type .. " per instance", own, { usage = { "instanced" } })
  end
end

local fields = {}
for _, type in ipairs { "float", "vec2", "vec3", "vec4", "int", "ivec2", "ivec3", "ivec4",
  "uint", "uvec2", "uvec3", "uvec4", "mat4" } do
  fields[#fields + 1] = { name = "a_" .. type, type = type }
end
local stored = buffer("stored", { count = 4, members = fields })[int(mesh.uv.x) + 1]
for _, field in ipairs(fields) do
  add("stored " .. field.type, stored[field.name])
end

add("vertex index", per_vertex(mesh.index // 3))
add("instance index", instance.index)
add("pixel", screen.uv)
add("facing", screen.front_facing)
add("skinned", world.normal, { usage = { "skinned" } })
add("vertex texture",
  per_vertex(texture("2dfloat", { space = "linear" }):sample(mesh.uv, { lod = 0 })))
add("depth", mesh.uv, { passes = { "own" } })
return materials
