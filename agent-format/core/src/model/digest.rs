//! A hash for what is written into files.

/// FNV-1a, which unlike the standard library's hasher will never change.
pub fn digest(content: impl AsRef<[u8]>) -> u64 {
    content
        .as_ref()
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3))
}
