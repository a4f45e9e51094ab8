std = "lua54"
max_line_length = 100
codes = true

-- What the material language gives every file.
stds.underglow = {
  read_globals = {},
}

files["templates"] = { std = "+underglow" }
files["examples"] = { std = "+underglow" }
files["tests"] = { std = "+underglow" }
