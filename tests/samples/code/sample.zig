const std = @import("std");
const scales = @import("scales.zig");

pub const max_load = 40;
var lifted: u32 = 0;

/// Lifts crates onto a ship.
pub const Crane = struct {
    reach: u32 = 10,

    pub fn lift(self: *Crane, crate: Crate) !bool {
        const note = "weigh"; // weigh
        return scales.weigh(crate) < max_load;
    }
};

const Shift = enum { early, late };
const Load = union(enum) { crate: u32 };
const Fault = error{Overload};

extern fn moor(berth: u32) void;

test "lifts a crate" {
    const crane = Crane{};
}
