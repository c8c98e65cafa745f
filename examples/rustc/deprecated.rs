// A deprecated function still compiles, with a warning.
//@ check-pass

#[deprecated]
fn old() {}

fn main() {
    old();
    //~^ WARN use of deprecated function
}
