//! The progress bar, for a person at a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::text::{seconds, visible};

/// A run that ends sooner needs none.
const FIRST_DRAWN: Duration = Duration::from_millis(150);

/// Dropping it clears it from the screen.
pub struct Progress {
    bar: ProgressBar,
    is_shown: bool,
}

impl Progress {
    pub fn new(tests: usize) -> Progress {
        let style = ProgressStyle::with_template(
            "{elapsed_precise:.dim} {bar:20.cyan/blue} {pos}/{len}  {wide_msg}",
        );
        let style = style
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .progress_chars("━╸─");
        Progress {
            bar: ProgressBar::new(tests as u64).with_style(style),
            is_shown: false,
        }
    }

    pub fn show(&mut self, done: usize, counts: String, slowest: Option<(&str, Duration)>) {
        self.is_shown = self.bar.elapsed() >= FIRST_DRAWN;
        if self.is_shown {
            let slowest = slowest
                .map(|(test, time)| format!("  {} {}", seconds(time.as_secs_f64()), visible(test)));
            self.bar.update(|state| state.set_pos(done as u64));
            self.bar.set_message(counts + &slowest.unwrap_or_default());
        }
    }

    /// Keeps the bar out of the way of other output.
    pub fn above<T>(&self, print: impl FnOnce() -> T) -> T {
        if self.is_shown {
            self.bar.suspend(print)
        } else {
            print()
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
