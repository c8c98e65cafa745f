//! Broken programs, broken surroundings, and the fork server.

mod fixture;
#[cfg(linux_glibc)]
mod fork_costs;
#[cfg(linux_glibc)]
mod fork_refusals;
#[cfg(linux_glibc)]
mod forking;
mod interrupts;
#[cfg(linux_glibc)]
mod lacking;
#[cfg(linux_glibc)]
mod leftovers;
mod limits;
mod long_output;
mod programs;
mod safety;
mod statuses;
mod surroundings;
