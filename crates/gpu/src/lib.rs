//! The GPU back end: a [`Sifter`] on wgpu, whose threads each run one game at a time.
//!
//! It only drops games that are proved dull. Every row is still computed on the processor. Without
//! the feature `wgpu`, no GPU can be opened.
//!
//! This crate is internal: only the `grundy` library keeps its interface from release to release.

#[cfg(feature = "wgpu")]
mod adapter;
#[cfg(feature = "wgpu")]
mod kernel;
#[cfg(feature = "wgpu")]
mod self_test;
#[cfg(feature = "wgpu")]
mod sifter;

#[cfg(feature = "wgpu")]
pub use adapter::Gpu;
use grundy_core::{Error, Result, setting};
use grundy_heaps::subtraction::Mode;
use grundy_sweep::{Accelerator, Sifter};
#[cfg(feature = "wgpu")]
pub use sifter::{GpuRoom, GpuSifter};

/// A hardware GPU, which is looked for only once a job proves long.
pub fn if_it_pays() -> Option<Accelerator> {
    let open = |mode, window| sifter(&Gpu::open(false)?, mode, window);
    cfg!(feature = "wgpu").then(|| Accelerator { open: Box::new(open), is_demanded: false })
}

/// Any adapter, a software one too, or the reason why there is none.
pub fn demanded() -> Result<Accelerator> {
    let blame = |error: Error| error.within(setting("device", "gpu"));
    let gpu = Gpu::open(true).map_err(blame)?;
    let open = move |mode, window| sifter(&gpu, mode, window).map_err(blame);
    Ok(Accelerator { open: Box::new(open), is_demanded: true })
}

#[cfg(feature = "wgpu")]
fn sifter(gpu: &Gpu, mode: Mode, window: u32) -> Result<Box<dyn Sifter>> {
    Ok(Box::new(GpuSifter::new(gpu, mode, window, GpuRoom::default())?))
}

#[cfg(not(feature = "wgpu"))]
enum Gpu {}

#[cfg(not(feature = "wgpu"))]
impl Gpu {
    fn open(_takes_software: bool) -> Result<Self> {
        Err(Error::input("this build has no GPU back end; build it with the cargo feature gpu"))
    }
}

#[cfg(not(feature = "wgpu"))]
fn sifter(gpu: &Gpu, _: Mode, _: u32) -> Result<Box<dyn Sifter>> {
    match *gpu {}
}
