// The fields of a tuple are dropped from first to last.
//@ run-pass
//@ edition: 2021

use std::cell::RefCell;

struct Logged<'a>(u8, &'a RefCell<Vec<u8>>);

impl Drop for Logged<'_> {
    fn drop(&mut self) {
        self.1.borrow_mut().push(self.0);
    }
}

fn main() {
    let log = RefCell::default();
    drop((Logged(1, &log), Logged(2, &log)));
    assert_eq!(log.take(), [1, 2]);
}
