#![no_main]

use regress::fuzzing::Expectation;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let runs = regress_fuzz::plan("expects", text).runs;
    for expectation in runs.iter().flat_map(|run| &run.steps[0].expectations) {
        if let Expectation::Lines(patterns) = expectation {
            // A pattern is compiled when it is first used.
            patterns
                .iter()
                .for_each(|each| _ = each.pattern.is_match(text));
        }
    }
});
