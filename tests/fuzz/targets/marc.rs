#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| anyget_z3950::fuzz::record(data));
