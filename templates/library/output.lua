-- From scene light to a display's signal. A material lists them in order: exposure, tonemap, and
-- one encoding.

--- colour 2^stops.
--- `stops`: each one doubles the light.
output.exposure = term {
  name = "exposure",
  role = "output",
  args = { stops = 0 },
  types = { stops = "float" },
  forms = {
    { "exact", function(args, lit)
      return lit * exp2(args.stops)
    end },
  },
}

local KNEE = 0.76

--- The shoulder of Khronos PBR Neutral: x up to the knee, and from there a hyperbola towards 1.
---@param x Value
---@return Value
local function shoulder(x)
  return min(x, 1 - (1 - KNEE) ^ 2 / (max(x, KNEE) + (1 - 2 * KNEE)))
end

---@param lit Value
---@return Value
local function neutral(lit)
  local least = min(lit.r, lit.g, lit.b, 0.08)
  lit = lit - least * (1 - 6.25 * least)
  local most = max(lit.r, lit.g, lit.b, KNEE)
  local peak = shoulder(most)
  return mix(peak, lit * (peak / most), 1 / (0.15 * (most - peak) + 1))
end

---@param lit Value
---@return Value
local function neutral_curve(lit)
  local toe = min(lit, 0.08)
  return shoulder(lit - toe * (1 - 6.25 * toe))
end

--- Dividing by 0.6 gives it the exposure of the plain curve below.
---@param lit Value
---@return Value
local function aces(lit)
  local x = lit * (mat3(
    0.59719, 0.35458, 0.04823,
    0.07600, 0.90834, 0.01566,
    0.02840, 0.13383, 0.83777) * (1 / 0.6))
  local fitted = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081)
  return saturate(fitted * mat3(
    1.60475, -0.53108, -0.07367,
    -0.10208, 1.10813, -0.00605,
    -0.00327, -0.07276, 1.07602))
end

---@param x Value
---@return Value
local function aces_curve(x)
  return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14))
end

---@param lit Value
---@return Value
local function reinhard(lit)
  return lit / (1 + lit)
end

--- A form of the tonemap that only one model offers.
---@param model string
---@param curve fun(lit: Value): Value
---@return function
local function offered_by(model, curve)
  return function(args, lit)
    return args.model == model and curve(max(lit / args.peak, 0)) * args.peak
  end
end

--- peak curve(colour / peak), which brings any light into 0..peak. The forms that end in "_curve"
--- treat each channel alone, so bright colours shift in hue. "aces_curve" is Narkowicz's fit.
--- `model`: "neutral" is Khronos PBR Neutral, which keeps base colours true. "aces" is Hill's fit
--- of the ACES film look. "reinhard" is c / (1 + c).
--- `peak`: the display's brightest level, as a multiple of white. Above 1 only for HDR.
output.tonemap = term {
  name = "tonemap",
  role = "output",
  args = { model = "neutral", peak = 1 },
  types = { peak = "float" },
  choices = { model = { "neutral", "aces", "reinhard" } },
  forms = {
    { "neutral", offered_by("neutral", neutral) },
    { "neutral_curve", offered_by("neutral", neutral_curve) },
    { "aces", offered_by("aces", aces) },
    { "aces_curve", offered_by("aces", aces_curve) },
    { "reinhard", offered_by("reinhard", reinhard) },
  },
}

--- The sRGB encoding, for a render target that does not encode by itself. The form "gamma" is
--- colour^(1/2.2), which lifts the darkest shades by up to 9 of 255.
output.srgb = term {
  name = "srgb",
  role = "output",
  encodes = true,
  forms = {
    { "exact", function(_, lit)
      return color.to_srgb(saturate(lit))
    end },
    { "gamma", function(_, lit)
      return saturate(lit) ^ (1 / 2.2)
    end },
  },
}

--- saturate(colour)^(1 / gamma).
--- `gamma`: the display's exponent, above 0.
output.gamma = term {
  name = "gamma",
  role = "output",
  encodes = true,
  args = { gamma = 2.2 },
  types = { gamma = "float" },
  forms = {
    { "exact", function(args, lit)
      return saturate(lit) ^ (1 / args.gamma)
    end },
  },
}

---@param args table
---@param lit Value
---@return Value
local function in_primaries(args, lit)
  return args.primaries == "rec2020" and color.to_rec2020(lit) or lit
end

--- The perceptual quantiser of SMPTE ST 2084, for HDR10. It clips at 10,000 nits.
--- `white`: the nits of a colour of 1. The default is the reference white of ITU-R BT.2408.
--- `primaries`: the display's. "rec709" leaves the colour's own.
output.pq = term {
  name = "pq",
  role = "output",
  encodes = true,
  args = { white = 203, primaries = "rec2020" },
  types = { white = "float" },
  choices = { primaries = { "rec2020", "rec709" } },
  forms = {
    { "exact", function(args, lit)
      local y = saturate(in_primaries(args, lit) * (args.white / 10000)) ^ (2610 / 16384)
      return ((3424 / 4096 + 2413 / 128 * y) / (1 + 2392 / 128 * y)) ^ (2523 / 32)
    end },
  },
}

--- Hybrid log-gamma, from ITU-R BT.2100: sqrt(3 E) up to E = 1/12, then a ln(12 E - b) + c, with
--- E = saturate(colour white).
--- `white`: the E of a colour of 1. The default gives BT.2408's reference signal, 0.75.
--- `primaries`: the display's. "rec709" leaves the colour's own.
output.hlg = term {
  name = "hlg",
  role = "output",
  encodes = true,
  args = { white = 0.26496256, primaries = "rec2020" },
  types = { white = "float" },
  choices = { primaries = { "rec2020", "rec709" } },
  forms = {
    { "exact", function(args, lit)
      local e = saturate(in_primaries(args, lit) * args.white)
      local high = log2(max(12 * e - 0.28466892, 0.5)) * (0.17883277 * math.log(2)) + 0.55991073
      return where(less_equal(e, 1 / 12), sqrt(3 * e), high)
    end },
  },
}
