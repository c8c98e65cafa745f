//! Decides where to search for each check, and whether a match is in the right place.

mod ordered;
mod prefilter;
mod unordered;
mod verifier;

pub use ordered::verify;
