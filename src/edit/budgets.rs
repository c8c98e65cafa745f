//! The level that a test's time calls for.

use std::ops::RangeFrom;

use crate::suite::Config;

/// A test moves down only when it takes less than this share of the lower budget, so that one
/// near a border does not move back and forth.
const HEADROOM: f64 = 0.5;

/// The lowest of `levels` whose budget holds this time, or else the highest.
pub fn level_for(config: &Config, levels: RangeFrom<u32>, seconds: f64) -> u32 {
    let numbers = || {
        config
            .levels
            .range(levels.clone())
            .map(|(&number, _)| number)
    };
    let holds_it = |&level: &u32| budget(config, level).is_none_or(|budget| seconds <= budget);
    numbers()
        .find(holds_it)
        .or(numbers().next_back())
        .unwrap_or(levels.start)
}

/// Where a test that took this long belongs, when that is not where it is.
pub fn better_level(config: &Config, level: u32, seconds: f64) -> Option<u32> {
    let best = match budget(config, level).is_some_and(|budget| seconds > budget) {
        true => level_for(config, level.., seconds),
        false => level_for(config, 0.., seconds / HEADROOM).min(level),
    };
    (best != level).then_some(best)
}

/// In seconds.
pub fn budget(config: &Config, level: u32) -> Option<f64> {
    Some(config.levels.get(&level)?.budget?.as_secs_f64())
}
