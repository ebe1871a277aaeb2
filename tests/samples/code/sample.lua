local scales = require("scales")
local crates = require "crates"

local MAX_LOAD = 40
local Crane = {}

--- Lifts a crate onto a ship.
-- @param crate the crate
function Crane:lift(crate)
  local note = "weigh" -- weigh
  local function check() return true end
  return scales.weigh(crate) < MAX_LOAD
end

function Crane.build(reach)
end

Crane.lower = function(self)
  return self
end

local moor = function(berth) return berth end

function launch() end

return {
  idle = function() return true end,
}
