-- Textures, and the panoramas that are baked into the pack.
local ir = ...
local check = ir.import("language/check")

local M = {}

---@class Texture
---@field name string
---@field kind string
---@field space string
---@field filter string
---@field default Value A vec4.
---@field mips? integer Of a panorama: the mip that holds a roughness of 1.
local Texture = {}
local indices = {}
M.indices = indices

local SAMPLE_KEYS = { "lod", "bias", "gradients", "compare" }

---@param self any
---@return integer
local function index_of(self)
  return indices[self] or ir.fail("call a texture's methods with a colon: texture:sample(uv)")
end

--- A vec4, or with `compare` the share of the texels that pass, as a float.
---@param uv? Number|SampleKeys Default: mesh.uv.
---@param how? SampleKeys
---@return Value
Texture.sample = ir.entry(function(self, uv, how)
  local index = index_of(self)
  if how == nil and type(uv) == "table" and not getmetatable(uv) and uv[1] == nil then
    uv, how = nil, uv
  end
  local method, argument
  if how ~= nil then
    method, argument = next(check.keys(how, SAMPLE_KEYS, "sample"))
    if method and next(how, method) then
      ir.fail("sample takes one of lod, bias, gradients and compare")
    end
  end
  if (method == "compare") ~= (self.kind == "shadow") then
    ir.fail("a shadow texture, and no other kind, is sampled with { compare = depth }")
  end
  uv = uv == nil and mesh.uv or uv
  if method == "gradients" then
    check.lua_type(argument, "table", "gradients", "gradients")
    return ir.sample(index, method, uv, argument[1], argument[2])
  end
  return ir.sample(index, method or "plain", uv, argument)
end)

--- The size of the largest mip in texels: a vec2, or a vec3 for an array or a 3D texture.
---@return Value
Texture.size = ir.entry(function(self)
  local size = ir.sample(index_of(self), "size")
  return ir.coerce(size, ir.type_of(size) == "ivec2" and "vec2" or "vec3")
end)

--- Declares a texture from checked fields.
---@param declaration table
---@return Texture
function M.declare(declaration)
  local made = check.handle(declaration.hotspots and "panorama" or "texture", {
    sample = Texture.sample,
    size = Texture.size,
    mips = declaration.hotspots and math.log(declaration.size // 4, 2),
    name = declaration.name,
    kind = declaration.kind,
    space = declaration.space,
    filter = declaration.filter or "linear",
    default = vec4(table.unpack(declaration.default)),
  })
  indices[made] = ir.declare_texture(declaration)
  return made
end

local CHOICES = { "kind", "space", "wrap", "filter" }

--- Checks the keys that every texture has, and fills in their defaults.
---@param name string
---@param options table
---@return table
function M.describe(name, options)
  local declaration = { name = check.name(name, "a texture's name"), kind = "2d" }
  if options.space == nil and options.kind ~= "shadow" then
    local message = "texture '%s' needs a space: 'srgb' for colours, 'linear' for data, or 'normal'"
    ir.fail(message:format(name))
  end
  declaration.space = "linear"
  declaration.wrap = (options.kind == "cube" or options.kind == "shadow") and "clamp" or "repeat"
  for _, key in ipairs(CHOICES) do
    local given = options[key]
    if given ~= nil then
      given = type(given) == "string" and given:lower() or given
      check.choice(given, ir.names(key), key, key)
      declaration[key] = given
    end
  end
  declaration.says_wrap = options.wrap ~= nil
  local default = options.default or declaration.space == "normal" and vec3(0.5, 0.5, 1) or 1
  local type_name = ir.type_of(default) == "vec4" and "vec4" or "vec3"
  declaration.default = check.constant(default, type_name, "default", "default")
  declaration.default[4] = declaration.default[4] or 1
  declaration.file = options.file and check.text(options.file, "file", "file"):gsub("\\", "/")
  return declaration
end

local TEXTURE_KEYS = { "space", "file", "default", "kind", "wrap", "filter" }

--- A texture that the engine binds.
---@type fun(name: string, options: TextureKeys): Texture
texture = ir.entry(function(name, options)
  return M.declare(M.describe(name, check.keys(options or {}, TEXTURE_KEYS, "a texture")))
end)

---@param given any
---@return table
local function read_hotspot(given)
  check.keys(given, { "direction", "size", "color", "intensity" }, "a hotspot")
  local direction = check.value(given.direction, "vec3", "a hotspot's direction", "direction")
  if ir.constant(length(direction)) == 0 then
    ir.fail("a hotspot's direction must not be zero", "direction")
  end
  -- A sky is described with Y up and turns with the project's axes, so that a file looks the same
  -- in any engine.
  if ir.import("language/project").settings().z_up then
    direction = vec3(direction.x, -direction.z, direction.y)
  end
  local size = check.constant(given.size or 10, "float", "size", "size")[1]
  if size <= 0 or size > 360 then
    ir.fail("a hotspot's size must be above 0 and at most 360 degrees", "size")
  end
  local intensity = check.value(given.intensity or 1, "float", "intensity", "intensity")
  local light = check.value(given.color or 1, "vec3", "color", "color") * intensity
  return {
    direction = check.constant(normalize(direction), "vec3", "direction", "direction"),
    size = size,
    color = check.constant(light, "vec3", "a hotspot's color and intensity", "color"),
  }
end

--- A cube map whose mips are blurred for rising roughness.
---@type fun(name: string, options: PanoramaKeys): Texture
panorama = ir.entry(function(name, options)
  check.keys(options, { "file", "color", "hotspots", "size" }, "a panorama")
  local declaration = M.describe(name, { kind = "cube", space = "linear", file = options.file })
  declaration.origin = "baked"
  local sky = options.color or options.file and 1 or 0
  declaration.color = check.constant(sky, "vec3", "color", "color")
  local size = check.integer(options.size or 64, 8, 512, "size", "size")
  if size & (size - 1) ~= 0 then
    ir.fail("a panorama's size must be a power of two", "size")
  end
  declaration.size = size
  declaration.hotspots = check.list(options.hotspots or {}, "hotspots", "hotspots")
  check.integer(#declaration.hotspots, 0, 64, "the number of hotspots", "hotspots")
  for i, hotspot in ipairs(declaration.hotspots) do
    declaration.hotspots[i] = ir.at(ir.here("hotspots", i), read_hotspot, hotspot)
  end
  return M.declare(declaration)
end)

--- The split sum's table for GGX. At (N.V, roughness), a surface reflects F0 red + green of an even
--- light.
---@type fun(): Texture
brdf_table = ir.entry(function()
  local declaration = M.describe("brdf", { space = "linear", wrap = "clamp" })
  declaration.name, declaration.origin, declaration.is_brdf = "#brdf", "baked", true
  return M.declare(declaration)
end)

return M
