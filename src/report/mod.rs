//! Reports. Each only reads events.

pub mod failure;
