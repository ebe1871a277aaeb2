"""Rust. Modules follow `mod` and `#[path]`, crates follow Cargo.toml, and every arm of a `cfg` counts.

Macros are not expanded: their arguments are read as code where they are valid Rust, and otherwise as doubtful words.
Types are inferred forwards only, so the result of `into()` or `collect()` is unknown unless a type is written.
"""
