#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    regress_fuzz::plan("lit", text);
    regress_fuzz::plan("lit-shell", text);
});
