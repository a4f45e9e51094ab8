-- Writes a crate as a GLB file: a unit cube with a bevelled frame round a sunken panel on each side.
--
--     underglow_run_lua crate.lua OUTPUT.glb    in this folder
local output = assert(..., "usage: crate.lua OUTPUT.glb")
local glb = dofile("../_models/glb.lua")

-- From a side's edge inwards, squares as their half width and their distance from the centre.
local RINGS = { { 0.485, 0.485 }, { 0.47, 0.5 }, { 0.36, 0.5 }, { 0.34, 0.455 }, { 0, 0.455 } }
local CORNERS = { { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 }, { -1, -1 } }

local positions, normals, uvs, indices = {}, {}, {}, {}

--- Adds a vector that is given along a side's right, up and outward axes.
---@param list number[]
---@param side integer From 0 to 5.
---@param vector number[]
local function put(list, side, vector)
  local facing, start = side < 3 and 1 or -1, #list
  for i, part in ipairs { vector[1] * facing, vector[2], vector[3] * facing } do
    list[start + (i + side) % 3 + 1] = part
  end
end

for side = 0, 5 do
  for ring = 1, #RINGS - 1 do
    local outer, inner = RINGS[ring], RINGS[ring + 1]
    local rise, run = inner[2] - outer[2], outer[1] - inner[1]
    local slope = math.sqrt(rise * rise + run * run)
    for edge = 1, 4 do
      local a, b, first = CORNERS[edge], CORNERS[edge + 1], #positions // 3
      local lean = rise / slope / 2
      for _, at in ipairs { { a, outer }, { b, outer }, { b, inner }, { a, inner } } do
        put(positions, side, { at[1][1] * at[2][1], at[1][2] * at[2][1], at[2][2] })
        put(normals, side, { (a[1] + b[1]) * lean, (a[2] + b[2]) * lean, run / slope })
        -- Each side has a cell of a grid of 3 by 2.
        uvs[#uvs + 1] = (side % 3 + 0.5 + at[1][1] * at[2][1]) / 3
        uvs[#uvs + 1] = (side // 3 + 0.5 - at[1][2] * at[2][1]) / 2
      end
      for _, corner in ipairs(inner[1] > 0 and { 0, 1, 2, 0, 2, 3 } or { 0, 1, 2 }) do
        indices[#indices + 1] = first + corner
      end
    end
  end
end

local primitive = {
  attributes = {
    POSITION = glb.accessor(positions, "VEC3", "f", glb.VERTICES, true),
    NORMAL = glb.accessor(normals, "VEC3", "f", glb.VERTICES),
    TEXCOORD_0 = glb.accessor(uvs, "VEC2", "f", glb.VERTICES),
  },
  material = 0,
  indices = glb.accessor(indices, "SCALAR", "I2", glb.INDICES),
}
glb.write(output, {
  scene = 0,
  scenes = { { nodes = { 0 } } },
  nodes = { { name = "crate", mesh = 0 } },
  materials = {
    {
      name = "painted",
      pbrMetallicRoughness = {
        baseColorFactor = { 0.55, 0.16, 0.04, 1 }, metallicFactor = 0, roughnessFactor = 0.5,
      },
    },
  },
  meshes = { { name = "crate", primitives = { primitive } } },
})
