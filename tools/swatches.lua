-- The textures of the reference's samples: functions from a point of a tile to three channels.
local M = {}

local TURN = 2 * math.pi

--- 0 in the mortar and 1 on a brick, and a shade that each brick has to itself.
local function brick(u, v)
  local row = math.floor(v * 4) % 4
  local along = u * 2 + row / 2
  local inset = math.min((0.5 - math.abs(along % 1 - 0.5)) * 2, 0.5 - math.abs(v * 4 % 1 - 0.5))
  return math.max(0, math.min(1, inset * 10 - 0.4)), (row * 3 + math.floor(along) % 2 * 2) % 5 / 4
end

function M.bricks(u, v)
  local height, shade = brick(u, v)
  return 0.8 - height * 0.2 * shade, 0.76 - height * (0.3 + 0.15 * shade), 0.7 - height * 0.45
end

function M.bumps(u, v)
  local x = (brick(u - 0.01, v) - brick(u + 0.01, v)) * 0.8
  local y = (brick(u, v + 0.01) - brick(u, v - 0.01)) * 0.8
  local half = 0.5 / math.sqrt(x * x + y * y + 1)
  return x * half + 0.5, y * half + 0.5, half + 0.5
end

function M.maer(u, v)
  local height, shade = brick(u, v)
  return height, 0.2 + 0.3 * height, 0.15 + 0.5 * shade
end

function M.moss(u, v)
  local sum = 0
  for wave = 1, 14 do
    sum = sum + math.sin(TURN * (u * (wave * 5 % 13 - 6) + v * (wave * 7 % 17 - 8)) + wave ^ 2)
  end
  local shade = math.max(0, math.min(1, 0.5 + sum / 12))
  return 0.15 + 0.4 * shade, 0.25 + 0.45 * shade, 0.12 + 0.15 * shade
end

function M.baked(u, v)
  local pool = math.exp(-3 * ((u - 0.3) ^ 2 + (v - 0.3) ^ 2))
  return 0.2 + 0.7 * pool, 0.22 + 0.58 * pool, 0.3 + 0.35 * pool
end

function M.mask(u, v)
  local side = u + 0.1 * math.sin(TURN * v) > 0.5 and 1 or 0
  return side, side, side
end

return M
