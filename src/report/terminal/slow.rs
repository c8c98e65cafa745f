//! Naming the tests that run long. Without a progress bar, a log would not show what holds up a run.

use std::time::Duration;

use crate::text::{counted, visible};

#[derive(Default)]
pub struct SlowTests {
    /// Each running test that has been named, and after how many minutes.
    named: Vec<(String, u64)>,
}

impl SlowTests {
    /// One line for each test that has completed another minute.
    pub fn notices(&mut self, running: &[(&str, Duration)]) -> String {
        let slow = running.iter().filter(|(_, time)| time.as_secs() >= 60);
        let slow = slow.map(|&(test, time)| (test.to_owned(), time.as_secs() / 60));
        let before = std::mem::replace(&mut self.named, slow.collect());
        let line = |(test, minutes): &(String, u64)| {
            let minutes = counted(*minutes as usize, "minute");
            format!("still running after {minutes}: {}\n", visible(test))
        };
        let new = self.named.iter().filter(|each| !before.contains(each));
        new.map(line).collect()
    }
}

// Through the binary, this would take minutes.
#[test]
fn each_slow_test_is_named_once_a_minute() {
    let mut slow = SlowTests::default();
    let mut after = |a, b| {
        slow.notices(&[("a", a), ("b", b)].map(|(test, time)| (test, Duration::from_secs(time))))
    };
    assert_eq!(after(59, 30), "");
    assert_eq!(after(60, 31), "still running after 1 minute: a\n");
    assert_eq!(after(89, 60), "still running after 1 minute: b\n");
    assert_eq!(after(90, 61), "");
    assert_eq!(after(120, 91), "still running after 2 minutes: a\n");
}
