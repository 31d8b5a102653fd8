#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| gatewright::internals::expression(text));
