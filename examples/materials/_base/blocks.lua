-- Made by `underglow bake atlas`. Each cell is for map.atlas.
return {
  width = 32,
  height = 32,
  mips = 4, -- The last mip that keeps every cell apart.
  cells = {
    ["bank"] = { x = 0, y = 0, size = vec2(0.5, 0.5), mips = 4 },
    ["ore"] = { x = 0.5, y = 0, size = vec2(0.5, 0.5), mips = 4 },
    ["soil"] = { x = 0, y = 0.5, size = vec2(0.5, 0.5), mips = 4 },
    ["turf"] = { x = 0.5, y = 0.5, size = vec2(0.5, 0.5), mips = 4 },
  },
}
