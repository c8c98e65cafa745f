#![no_main]

use regress::fuzzing::{List, Source};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    for name in ["Makefile.tests", "CMakeLists.txt", "tests.txt"] {
        let source = Source::new(name.as_ref(), name, text.to_vec());
        for entry in List::parse(source.clone())
            .into_iter()
            .flat_map(|list| list.entries)
        {
            assert!(!source.span(entry.range).bytes().is_empty());
        }
    }
});
