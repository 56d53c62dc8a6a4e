#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| invariants::importing(text, oitin_engine::Format::GeoJson));
