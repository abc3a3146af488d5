#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| anyget_wais::fuzz::reply(data));
