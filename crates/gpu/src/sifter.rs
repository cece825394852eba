//! Hands sets to the kernels, and accounts for every one of them.
//!
//! If a queue is full, the stretch goes back to the processor whole. So it does if the device is lost,
//! miscounts or gives no answer for ten seconds, and then the job goes on without it.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use grundy_core::family::SmallSet;
use grundy_core::{Control, Result};
use grundy_heaps::subtraction::Mode;
use grundy_heaps::subtraction::lanes::{Bar, SmallSets};
use grundy_sweep::Sifter;
use wgpu::BufferUsages as Usage;

use crate::adapter::Gpu;
use crate::kernel::{RUNS_A_THREAD, Shader, WORKGROUP};
use crate::self_test;

/// Chunks grow until they take about this long, of which half is spent behind another chunk. A
/// dispatch of unusually long games may take twice its share, and a desktop waits for it.
const CHUNK_TIME: Duration = Duration::from_millis(60);
const FEWEST_GAMES: u64 = 1 << 10;
const MOST_GAMES: u64 = 1 << 30;
/// The low bits of a rank choose from a table that stays in the GPU's first cache.
const LOW_BITS: u32 = 12;
/// The most parts of sets in a chunk.
const PARTS: u64 = 1 << 20;
/// The sizes that a set may have, and its largest moves, from 0.
const CELLS: usize = 65;

/// How much a [`GpuSifter`] may hold and wait.
#[derive(Clone, Copy, Debug)]
pub struct GpuRoom {
    /// The games in each queue. That of the kept games is read back after every dispatch.
    pub kept: u32,
    pub deferred: u32,
    /// A GPU that takes longer over a dispatch is given up.
    pub patience: Duration,
}

impl Default for GpuRoom {
    fn default() -> Self {
        Self { kept: 1 << 18, deferred: 1 << 24, patience: Duration::from_secs(10) }
    }
}

/// The start of the shader's `Job`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ShaderJob {
    first: u32,
    end: u32,
    low_bits: u32,
    lowest_bar: u32,
}

/// The start of its `Results`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Counts {
    /// It differs for each kernel's turn, so that no earlier answer passes for this one.
    ticket: u32,
    runs: u32,
    finished: u32,
    deferred: u32,
    kept: u32,
}

/// The memory of one chunk.
struct Buffers {
    job: wgpu::Buffer,
    parts: wgpu::Buffer,
    results: wgpu::Buffer,
    copy: wgpu::Buffer,
    /// One for each kernel.
    bindings: Vec<wgpu::BindGroup>,
}

/// The kernels of one job, on one GPU.
pub struct GpuSifter {
    gpu: Gpu,
    kernels: Vec<(Shader, wgpu::ComputePipeline)>,
    window: u32,
    room: GpuRoom,
    spare: Mutex<Vec<Buffers>>,
    tickets: AtomicU32,
    appetite: AtomicU64,
}

impl GpuSifter {
    /// Compiles the kernels for moves up to `window`, and tests them against the oracle.
    pub fn new(gpu: &Gpu, mode: Mode, window: u32, room: GpuRoom) -> Result<Self> {
        let compiled = |kernel: &Shader| {
            let source = wgpu::ShaderSource::Wgsl(kernel.source(mode.play, window).into());
            let module = wgpu::ShaderModuleDescriptor { label: None, source };
            let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &gpu.device.create_shader_module(module),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            });
            (*kernel, pipeline)
        };
        let tested = Self {
            gpu: gpu.clone(),
            kernels: Shader::all(mode, window).iter().map(compiled).collect(),
            window,
            room: GpuRoom::default(),
            spare: Mutex::default(),
            tickets: AtomicU32::new(1),
            appetite: FEWEST_GAMES.into(),
        };
        if !self_test::passes(&tested, mode, window)? {
            return Err(gpu.give_up("it disagrees with the oracle"));
        }
        Ok(Self { room, spare: Mutex::default(), appetite: FEWEST_GAMES.into(), ..tested })
    }

    fn buffers(&self) -> Buffers {
        let device = &self.gpu.device;
        let buffer = |size: usize, usage| {
            let (size, usage) = (size as u64, usage | Usage::COPY_DST);
            let label = None;
            device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        let answer = size_of::<Counts>() + 4 * self.room.kept as usize;
        let deferred = if self.kernels.len() > 1 { self.room.deferred } else { 1 };
        let bound = [
            buffer(size_of::<ShaderJob>() + 4 * CELLS * CELLS, Usage::STORAGE),
            buffer(8 * PARTS as usize, Usage::STORAGE),
            buffer(answer, Usage::STORAGE | Usage::COPY_SRC),
            buffer(4 * deferred as usize, Usage::STORAGE),
        ];
        let entries = Vec::from_iter((0..).zip(&bound).map(|(binding, buffer)| {
            wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
        }));
        let bindings = Vec::from_iter(self.kernels.iter().map(|(_, pipeline)| {
            let (layout, entries) = (&pipeline.get_bind_group_layout(0), &entries[..]);
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
        }));
        let [job, parts, results, _] = bound;
        Buffers { job, parts, results, copy: buffer(answer, Usage::MAP_READ), bindings }
    }

    /// Uploads the sets and their bars. A game's place is its number plus the second result.
    fn upload(&self, buffers: &Buffers, sets: &SmallSets, bar: &Bar) -> (ShaderJob, u64) {
        let (parts, low_bits, origin, places, largest) = match sets {
            SmallSets::Listed(sets) => {
                let any = SmallSet(sets.iter().fold(0, |any, set| any | set.0));
                let parts = Vec::from_iter([0].into_iter().chain(sets.iter().map(|set| set.0)));
                (parts, 0, 0, 0..sets.len() as u64, 1..=any.largest())
            }
            SmallSets::Subsets { ground, ranks } => {
                let origin = ranks.start >> LOW_BITS << LOW_BITS;
                let parts = (0..1 << LOW_BITS).chain((origin..ranks.end).step_by(1 << LOW_BITS));
                let parts = parts.map(|rank| ground.subset(rank).0).collect();
                let [first, last] = [ranks.start, ranks.end - 1].map(|rank| ground.subset(rank));
                (parts, LOW_BITS, origin, ranks.clone(), first.largest()..=last.largest())
            }
        };
        assert!(*largest.end() <= self.window, "the kernels have room for every move");
        assert!(parts.len() as u64 <= PARTS && places.end - places.start <= MOST_GAMES);
        let (mut bars, mut lowest_bar) = (vec![0; CELLS * CELLS], u32::MAX);
        for (largest, size) in largest.flat_map(|most| (1..=most).map(move |size| (most, size))) {
            let set = SmallSet(1 << (largest - 1) | ((1 << (size - 1)) - 1));
            // A state that repeats at a heap has a proof that reads one window more.
            let heap = bar(set, set).saturating_sub(largest.into()).min(u32::MAX.into()) as u32;
            bars[CELLS * largest as usize + size as usize] = heap;
            lowest_bar = lowest_bar.min(heap);
        }
        self.gpu.queue.write_buffer(&buffers.parts, 0, cast_slice(&parts));
        self.gpu.queue.write_buffer(&buffers.job, size_of::<ShaderJob>() as u64, cast_slice(&bars));
        let [first, end] = [places.start, places.end].map(|place| (place - origin) as u32);
        (ShaderJob { first, end, low_bits, lowest_bar }, origin)
    }

    /// Runs a kernel on all the games of `job`, in as many dispatches as they need. The queues go on
    /// from `before`. Gives their lengths, and the games in that of the kept ones.
    fn run(
        &self,
        turn: usize,
        buffers: &Buffers,
        (job, before): (ShaderJob, Counts),
        control: &Control,
    ) -> Result<(Counts, Vec<u32>)> {
        let (Gpu { device, queue, .. }, (kernel, pipeline)) = (&self.gpu, &self.kernels[turn]);
        let (ticket, games) = (self.tickets.fetch_add(1, Relaxed), job.end - job.first);
        let start = Counts { ticket, runs: 0, finished: 0, ..before };
        queue.write_buffer(&buffers.job, 0, bytes_of(&job));
        queue.write_buffer(&buffers.results, 0, bytes_of(&start));
        let (runs, mut taken) = (games.div_ceil(kernel.run), 0);
        loop {
            let mut encoder = device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &buffers.bindings[turn], &[]);
            pass.dispatch_workgroups(runs.div_ceil(RUNS_A_THREAD * WORKGROUP).min(65535), 1, 1);
            drop(pass);
            encoder.copy_buffer_to_buffer(&buffers.results, 0, &buffers.copy, 0, None);
            queue.submit([encoder.finish()]);
            let (counts, kept) =
                self.gpu.read(&buffers.copy, self.room.patience, control, |all| {
                    let (counts, kept) = all.split_at(size_of::<Counts>() / 4);
                    let counts: Counts = cast_slice(counts)[0];
                    (counts, kept[..kept.len().min(counts.kept as usize)].to_vec())
                })?;
            let finished = counts.runs.saturating_mul(kernel.run).min(games);
            if counts.ticket != ticket || counts.runs <= taken || counts.finished != finished {
                return Err(self.gpu.give_up("it left games undone"));
            }
            taken = counts.runs;
            if taken >= runs {
                return Ok((counts, kept));
            }
        }
    }
}

impl Sifter for GpuSifter {
    fn appetite(&self) -> u64 {
        self.appetite.load(Relaxed)
    }

    fn sift(&self, sets: &SmallSets, bar: &Bar, control: &Control) -> Result<Option<Vec<u64>>> {
        self.gpu.check()?;
        let spare = || self.spare.lock().expect("no scout panics");
        let buffers = spare().pop().unwrap_or_else(|| self.buffers());
        let (job, origin) = self.upload(&buffers, sets, bar);
        let began = Instant::now();
        let (mut counts, mut kept) = self.run(0, &buffers, (job, Counts::default()), control)?;
        let share = |length: u32, room: u32| f64::from(length) / f64::from(room);
        if counts.deferred > 0 && counts.deferred <= self.room.deferred {
            let second = ShaderJob { first: 0, end: counts.deferred, ..job };
            (counts, kept) = self.run(1, &buffers, (second, counts), control)?;
        }
        spare().push(buffers);

        // The next chunk should fill at most a quarter of each queue.
        let filled =
            share(counts.kept, self.room.kept).max(share(counts.deferred, self.room.deferred));
        let load = began.elapsed().div_duration_f64(CHUNK_TIME).max(4.0 * filled);
        let suits = (f64::from(job.end - job.first) / load) as u64;
        let appetite = suits.min(2 * self.appetite()).clamp(FEWEST_GAMES, MOST_GAMES);
        self.appetite.store(appetite, Relaxed);

        kept.sort_unstable();
        let is_given = |game: &u32| (job.first..job.end).contains(game);
        if !kept.iter().all(is_given) || !kept.is_sorted_by(|a, b| a < b) {
            return Err(self.gpu.give_up("it kept games that it was not given"));
        }
        Ok((filled <= 1.0).then(|| kept.iter().map(|&game| origin + u64::from(game)).collect()))
    }
}
