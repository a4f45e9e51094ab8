-- Writes the texts that compiler/cli/starter.h declares. Run it from the repository's root.
--
--     embed_starter.lua OUT.c TEMPLATE...
local catalog = dofile("tools/catalog.lua")
local define = dofile("tools/definitions.lua")

local texts = {
  { "project", catalog.read_file("tools/starter/underglow.lua") },
  { "material", catalog.read_file("tools/starter/materials/stone.lua") },
  { "settings", catalog.read_file("tools/starter/luarc.json") },
  { "definitions", define(catalog, { select(2, ...) }) },
}

local lines = { '#include "compiler/cli/starter.h"\n' }
for _, text in ipairs(texts) do
  local bytes = text[2]:gsub(".", function(letter)
    return letter:byte() .. (letter == "\n" and ",\n" or ",")
  end)
  lines[#lines + 1] = ("const unsigned char ug_starter_%s[] = {\n%s0};\n"):format(text[1], bytes)
end
catalog.write_file(..., table.concat(lines))
