#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    cairn_formats::minecraft::read(bytes, &mut |part| assert!((0.0..=1.0).contains(&part))).ok();
});
