use crate::scales::weigh;
use std::fmt;

pub const MAX_LOAD: u32 = 40;

/// Lifts crates onto a ship.
#[derive(Debug)]
pub struct Crane<'a> {
    name: &'a str,
}

pub trait Hoist {
    type Load;
    fn lower(&self);
}

impl<'a> Crane<'a> {
    pub fn lift<'b>(&mut self, first: &'a Crate, second: &'b Crate, ship: &mut Ship) -> Result<bool, Fault> {
        const LOCAL: &str = "weigh"; // weigh
        println!("{}", scales::weigh(first));
        Ok(true)
    }
}

impl Hoist for &[Crate] {
    fn lower(&self) {}
}

extern "C" {
    fn moor(berth: u32);
}
