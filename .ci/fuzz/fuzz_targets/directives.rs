#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    regress_fuzz::plan("directives", text);
});
