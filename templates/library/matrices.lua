-- Determinants and inverses, by cofactors.

--- The determinant of what is left of a matrix in these columns and rows.
---@param matrix Value
---@param columns integer[]
---@param rows integer[]
---@return Number
local function minor(matrix, columns, rows)
  local sum = #rows == 0 and 1 or 0
  for i = 1, #rows do
    local others = { table.unpack(rows) }
    local row = table.remove(others, i)
    local product = matrix[columns[1]][row] * minor(matrix, { table.unpack(columns, 2) }, others)
    sum = i % 2 == 1 and sum + product or sum - product
  end
  return sum
end

---@param matrix any
---@param without? integer
---@return integer[]
local function indices(matrix, without)
  if not (type_of(matrix) or ""):find("^mat") then
    error("expected a matrix")
  end
  local list = {}
  for i = 1, #matrix do
    list[#list + 1] = i ~= without and i or nil
  end
  return list
end

--- The determinant of a mat2, a mat3 or a mat4.
---@param matrix Value
---@return Value
function determinant(matrix)
  return minor(matrix, indices(matrix), indices(matrix))
end

--- The inverse of a matrix whose determinant is not 0.
---@param matrix Value
---@return Value
function inverse(matrix)
  local adjugate = {}
  for _, column in ipairs(indices(matrix)) do
    for row = 1, #matrix do
      local cofactor = minor(matrix, indices(matrix, row), indices(matrix, column))
      adjugate[#adjugate + 1] = (row + column) % 2 == 0 and cofactor or -cofactor
    end
  end
  return ({ nil, mat2, mat3, mat4 })[#matrix](table.unpack(adjugate)) * (1 / determinant(matrix))
end
