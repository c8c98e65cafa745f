// A binding without `mut` takes one value.

fn main() {
    let total = 1;
    total = 2; //~ ERROR cannot assign twice
}
