//! Browsers can only be relied on to unpack gzip, and zstd makes the page's wasm a fifth smaller.
//! `src/js/boot.js` calls `reserve`, fills that memory, and calls `unpack`. Nothing is freed but the whole instance.

use std::sync::Mutex;

use ruzstd::decoding::FrameDecoder;

static PACKED: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Where to put `size` bytes of zstd.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(size: usize) -> *mut u8 {
    let mut packed = PACKED.lock().expect("one thread");
    packed.resize(size, 0);
    packed.as_mut_ptr()
}

/// Where the `size` bytes are that they unpack to.
#[unsafe(no_mangle)]
pub extern "C" fn unpack(size: usize) -> *const u8 {
    let unpacked = vec![0; size].leak();
    let written = FrameDecoder::new().decode_all(&PACKED.lock().expect("one thread"), unpacked);
    assert!(written.is_ok_and(|written| written == size));
    unpacked.as_ptr()
}
