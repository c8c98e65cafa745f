//! The three formats of this front end. They differ only in their readers and defaults.

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// CVC4's. With no `run` or `compile`, the `binary` is run on the test. Both streams are always
    /// judged, and a test that expects nothing is an error.
    Directives,
    /// Also reads `<Expects>` tags, which speak of `compile`. `run` starts in the scratch folder.
    Expects,
    /// A test needs no directive, and its first comment is its title.
    Golden,
}
