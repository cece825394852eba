//! The one place where the instruction set is chosen.

pub use fearless_simd::Level;

use crate::{Error, Result};

/// Every instruction set of this machine, by name, from the plainest to the best.
pub fn available() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let mut levels = vec![("scalar", Level::fallback())];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(best.as_sse2().map(|simd| ("sse2", Level::Sse2(simd))));
        levels.extend(best.as_sse4_2().map(|simd| ("sse4.2", Level::Sse4_2(simd))));
        levels.extend(best.as_avx2().map(|simd| ("avx2", Level::Avx2(simd))));
        levels.extend(best.as_avx512().map(|simd| ("avx512", Level::Avx512(simd))));
    }
    #[cfg(target_arch = "aarch64")]
    levels.extend(best.as_neon().map(|simd| ("neon", Level::Neon(simd))));
    levels
}

/// The best instruction set, or the one that `GRUNDY_SIMD` names.
pub fn chosen() -> Result<Level> {
    let wanted = std::env::var("GRUNDY_SIMD").unwrap_or_default();
    let wanted = wanted.trim().to_ascii_lowercase();
    if wanted.is_empty() {
        return Ok(Level::new());
    }
    let levels = available();
    let found = levels.iter().find(|(name, _)| *name == wanted);
    found.map(|&(_, level)| level).ok_or_else(|| {
        let names: Vec<_> = levels.iter().map(|(name, _)| *name).collect();
        Error::input(format!(
            "GRUNDY_SIMD is '{wanted}', but this machine has only {}",
            names.join(", ")
        ))
    })
}
