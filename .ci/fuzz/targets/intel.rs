//! The Intel decoder, its printer, and the check of the manuals' rules.

#![no_main]

use tepui_eu::{Device, Kernel, decode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for device in [Device::Gen9, Device::Gen75] {
        for instruction in decode(device, bytes).into_iter().flatten() {
            _ = instruction.to_string();
        }
        _ = Kernel::new(device, bytes);
    }
});
