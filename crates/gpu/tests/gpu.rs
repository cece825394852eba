//! The shaders against the oracle, and sweeps with a GPU against those without one.
//!
//! They need an adapter; lavapipe will do. Where there is none they pass, unless `GRUNDY_TEST_GPU`
//! is set.
#![cfg(feature = "wgpu")]

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use grundy_core::family::{Form, GameFamily, SmallSet};
use grundy_core::sequence::Play;
use grundy_core::simd::Level;
use grundy_core::table::Batch;
use grundy_core::{Control, ErrorKind, HeapGame, Result, oracle};
use grundy_gpu::{Gpu, GpuRoom, GpuSifter};
use grundy_heaps::subtraction::Mode;
use grundy_heaps::subtraction::lanes::{Bar, SmallSets};
use grundy_sequencer::Analyst;
use grundy_sweep::{
    Accelerator, Choice, Destination, Layout, Of, Periods, Selection, Sifter, Sweep,
};

macro_rules! gpu_or_return {
    () => {
        match Gpu::open(true) {
            Ok(gpu) => gpu,
            Err(error) => {
                assert!(std::env::var_os("GRUNDY_TEST_GPU").is_none(), "{error}");
                return eprintln!("skipped: {error}");
            }
        }
    };
}

fn modes() -> impl Iterator<Item = Mode> {
    let both = |play| [true, false].map(|outcomes| Mode { play, outcomes, level: Level::new() });
    [Play::Normal, Play::Misere].into_iter().flat_map(both)
}

/// The heaps of the shortest proof within `heaps`, and the largest value among those.
fn proof(set: SmallSet, mode: Mode, heaps: usize) -> (Option<u64>, u64) {
    let values = oracle::values(&HeapGame::Subtraction(set.moves().collect()), mode.play, heaps);
    let most = if mode.outcomes { 1 } else { u64::MAX };
    let values = Vec::from_iter(values.iter().map(|&value| value.min(most)));
    let (window, mut seen) = (set.largest() as usize, std::collections::HashSet::new());
    let again = values.windows(window).position(|window| !seen.insert(window));
    (again.map(|start| (start + window) as u64), values.into_iter().max().unwrap())
}

#[test]
fn only_sets_with_a_proof_within_their_own_bar_are_dropped() {
    let (gpu, mut rng) = (gpu_or_return!(), fastrand::Rng::with_seed(1));
    for (window, mode) in
        [1, 15, 33, 64].into_iter().flat_map(|m| modes().map(move |mode| (m, mode)))
    {
        let sifter = GpuSifter::new(&gpu, mode, window, GpuRoom::default()).unwrap();
        let all = u64::MAX >> (64 - window);
        let mut random = |turn: u32| {
            let [a, b, c] = [(); 3].map(|()| rng.u64(..));
            let set = [a, a & b & c, a | b, a << (b % 64), a >> (b % 64)][turn as usize % 5];
            SmallSet((set & all).max(1))
        };
        let listed = Vec::from_iter((0..150).map(&mut random));
        // The ranks cross from one high part to the next, and the ground has gaps.
        let ground = SmallSet(all & !0b1_0010_0000);
        let most = ground.0.count_ones().min(48);
        let middle = if most > 12 { rng.u64(1..1 << (most - 12)) << 12 } else { 1 };
        let ranks = middle.saturating_sub(70).max(1)..(middle + 80).min(1 << most);
        let subsets = Vec::from_iter(ranks.clone().map(|rank| ground.subset(rank)));
        for (first, given, sets) in [
            (0, SmallSets::Listed(&listed), &listed),
            (ranks.start, SmallSets::Subsets { ground, ranks }, &subsets),
        ] {
            let bar = |set: SmallSet| (set.cells()[0] % 5 * 190 + 3 * set.cells()[1]) as u64;
            let sift = |bar: &Bar| sifter.sift(&given, bar, &Control::new()).unwrap().unwrap();
            let (kept, long) = (sift(&|set, _| bar(set)), sift(&|_, _| u64::MAX));
            for (place, &set) in (first..).zip(sets) {
                let (heaps, largest) = proof(set, mode, 1000);
                let is_dull = heaps.is_some_and(|heaps| heaps <= bar(set));
                assert!(is_dull || kept.contains(&place), "{set:?} {mode:?} was dropped");
                let is_easy = heaps.is_some() && largest < 31;
                assert!(!is_easy || !long.contains(&place), "{set:?} {mode:?} was kept");
            }
            assert!(kept.len() < sets.len() || window == 1);
        }
    }
}

/// Long games use up the threads' quota, and the rest wait for further dispatches.
#[test]
fn a_chunk_of_long_games_is_done_whole() {
    let (gpu, mode) = (gpu_or_return!(), modes().nth(1).unwrap());
    let sifter = GpuSifter::new(&gpu, mode, 40, GpuRoom::default()).unwrap();
    let is_long = |set: &SmallSet| proof(*set, mode, 1500).0.is_none();
    let long = (0xa5_c3e1_7b29..).step_by(99_991).map(SmallSet).find(is_long).unwrap();
    let sets = Vec::from_iter((0..4000).map(|i| if i % 100 == 7 { SmallSet(1) } else { long }));
    let kept = sifter.sift(&SmallSets::Listed(&sets), &|_, _| 1500, &Control::new()).unwrap();
    assert!(kept.unwrap().into_iter().eq((0..4000).filter(|i| i % 100 != 7)));
}

struct Rows(Vec<String>);

impl Destination for Rows {
    fn wants_rows(&self) -> bool {
        true
    }

    fn write(&mut self, batch: Batch) -> Result<()> {
        let cells = |row| Vec::from_iter(batch.columns.iter().map(|column| column.cell(row)));
        self.0.extend((0..batch.rows()).map(|row| format!("{:?}", cells(row))));
        Ok(())
    }

    fn skip(&mut self, _: u64) {}
}

#[derive(Clone, Debug)]
struct Plan<'a> {
    family: &'a str,
    filter: Option<&'a str>,
    slots: Option<Range<u64>>,
    of: Of,
    play: Play,
    limit: Option<u64>,
    /// The column for whose cells there are three records each, unless there is a check.
    per: Option<&'a str>,
    check: Option<&'a str>,
    checkpoint: Option<&'a Path>,
}

const RECORDS: Plan = Plan {
    family: "sub:subsets(1..22)",
    filter: None,
    slots: None,
    of: Of::Grundy,
    play: Play::Normal,
    limit: None,
    per: Some("largest"),
    check: None,
    checkpoint: None,
};

impl Plan<'_> {
    /// The rows, and then the account.
    fn run(&self, accelerator: Option<&Accelerator>, control: &Control) -> Result<Vec<String>> {
        let family = &GameFamily::new(Form::of_heaps(self.family, &[])?, &[], self.filter)?;
        let analyst = Analyst::new(self.play, self.limit, control)?;
        let measure = &Periods { analyst, of: self.of, statistics: false };
        let layout = &Layout::new(family, measure);
        let (check, is_top) = (self.check.map(Into::into), self.check.is_none());
        let (top, per) = (is_top.then_some(3), self.per.filter(|_| is_top).map(Into::into));
        let selection =
            &Selection::new(layout, &Choice { top, by: None, per, check, is_typed: true })?;
        let (slots, typed) = (self.slots.clone().unwrap_or(0..family.slots()), "it");
        let sweep =
            Sweep { family, typed, slots, measure, layout, selection, accelerator, control };
        let (pool, mut rows) =
            (rayon::ThreadPoolBuilder::new().num_threads(1).build(), Rows(Vec::new()));
        let account = pool.unwrap().install(|| sweep.run(self.checkpoint, &mut rows))?;
        rows.0.push(format!("{account:?}"));
        Ok(rows.0)
    }

    /// Checks it against the processor, with `before` called ahead of each chunk with its number.
    fn agrees(&self, gpu: &Gpu, room: GpuRoom, before: impl Hook) -> Arc<Chunks> {
        let (accelerator, chunks) = watched(gpu, room, before);
        let found = self.run(Some(&accelerator), &Control::new()).unwrap();
        let plain = Plan { checkpoint: None, ..self.clone() }.run(None, &Control::new()).unwrap();
        assert!(found == plain, "{self:?}");
        chunks
    }
}

trait Hook: Fn(u64) + Clone + Send + Sync + 'static {}
impl<T: Fn(u64) + Clone + Send + Sync + 'static> Hook for T {}

/// What came of the chunks that the GPU was given.
#[derive(Debug, Default)]
struct Chunks {
    given: AtomicU64,
    sifted: AtomicU64,
    overflowed: AtomicU64,
    failed: AtomicU64,
}

struct Watched<H>(GpuSifter, Arc<Chunks>, H);

impl<H: Hook> Sifter for Watched<H> {
    fn appetite(&self) -> u64 {
        20_011
    }

    fn sift(&self, sets: &SmallSets, bar: &Bar, control: &Control) -> Result<Option<Vec<u64>>> {
        let Self(sifter, chunks, before) = self;
        before(chunks.given.fetch_add(1, Relaxed));
        let kept = sifter.sift(sets, bar, control);
        let count = match kept {
            Ok(Some(_)) => &chunks.sifted,
            Ok(None) => &chunks.overflowed,
            Err(_) => &chunks.failed,
        };
        count.fetch_add(1, Relaxed);
        kept
    }
}

fn watched(gpu: &Gpu, room: GpuRoom, before: impl Hook) -> (Accelerator, Arc<Chunks>) {
    let (gpu, chunks) = (gpu.clone(), Arc::<Chunks>::default());
    let counts = chunks.clone();
    let open = move |mode, window| -> Result<Box<dyn Sifter>> {
        let sifter = GpuSifter::new(&gpu, mode, window, room)?;
        Ok(Box::new(Watched(sifter, counts.clone(), before.clone())))
    };
    (Accelerator { open: Box::new(open), is_demanded: true }, chunks)
}

#[test]
fn the_rows_are_those_of_the_processor() {
    let gpu = gpu_or_return!();
    let outcomes = Plan { family: "sub:subsets(1..24)", of: Of::Outcome, ..RECORDS };
    let far = |first: u64| Some(first..first + (1 << 21));
    for plan in [
        RECORDS,
        Plan { of: Of::Both, play: Play::Misere, per: Some("size"), ..RECORDS },
        Plan { check: Some("preperiod < 60 * largest"), limit: Some(2000), ..RECORDS },
        Plan { filter: Some("size % 3 > 0"), per: None, ..RECORDS },
        outcomes.clone(),
        Plan { play: Play::Misere, check: Some("outcome_period < 400"), ..outcomes.clone() },
        Plan { family: "sub:subsets(1..48)", slots: far(0xb3c9_5a71_0fff), ..outcomes.clone() },
        Plan {
            family: "sub:subsets(1..64,size=12)",
            slots: far(0x2f0_1234_5678),
            ..outcomes.clone()
        },
    ] {
        let chunks = plan.agrees(&gpu, GpuRoom::default(), |_| {});
        assert!(chunks.sifted.load(Relaxed) > 0, "{plan:?}");
        assert_eq!(chunks.failed.load(Relaxed), 0, "{plan:?}");
    }
}

#[test]
fn a_full_queue_loses_no_game() {
    let gpu = gpu_or_return!();
    let dense =
        Plan { family: "sub:subsets(1..30)", slots: Some(0x3fe0_0000..0x3fff_ffff), ..RECORDS };
    let room = GpuRoom::default();
    for (plan, room) in
        [(RECORDS, GpuRoom { kept: 1, ..room }), (dense, GpuRoom { deferred: 9, ..room })]
    {
        let chunks = plan.agrees(&gpu, room, |_| {});
        assert!(
            chunks.overflowed.load(Relaxed) > 0 && chunks.failed.load(Relaxed) == 0,
            "{chunks:?}"
        );
    }
}

#[test]
fn a_lost_device_loses_no_game() {
    let gpu = gpu_or_return!();
    let device = gpu.device.clone();
    let lose = move |chunk| {
        if chunk == 2 {
            device.destroy();
        }
    };
    assert!(RECORDS.agrees(&gpu, GpuRoom::default(), lose).failed.load(Relaxed) > 0);
    // It is not taken for another job.
    let error = RECORDS.run(Some(&watched(&gpu, GpuRoom::default(), |_| {}).0), &Control::new());
    assert!(error.unwrap_err().to_string().contains("failed"));
}

#[test]
fn a_timeout_loses_no_game() {
    let (gpu, room) =
        (gpu_or_return!(), GpuRoom { patience: Duration::ZERO, ..GpuRoom::default() });
    assert!(RECORDS.agrees(&gpu, room, |_| {}).failed.load(Relaxed) > 0);
}

#[test]
fn a_panic_in_the_driver_loses_no_game() {
    let chunks = RECORDS.agrees(&gpu_or_return!(), GpuRoom::default(), |chunk| assert!(chunk < 1));
    assert!(chunks.given.load(Relaxed) > 1);
}

#[test]
fn a_checkpoint_moves_between_devices() {
    let (gpu, folder) = (gpu_or_return!(), tempfile::tempdir().unwrap());
    for (name, check) in [("records", None), ("check", Some("period < 30 * largest"))] {
        let path = folder.path().join(name);
        let plan = Plan { family: "sub:subsets(1..23)", check, checkpoint: Some(&path), ..RECORDS };
        // The GPU starts, the processor goes on alone, and the GPU ends the job.
        for (stop, has_gpu) in [(1 << 21, true), (1 << 22, false)] {
            let (control, accelerator) =
                (Control::new(), watched(&gpu, GpuRoom::default(), |_| {}));
            let stopped = std::thread::scope(|threads| {
                let run = threads.spawn(|| plan.run(has_gpu.then_some(&accelerator.0), &control));
                while control.progress().done < stop && !run.is_finished() {
                    std::thread::sleep(Duration::from_millis(1));
                }
                control.cancel();
                run.join().unwrap()
            });
            assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
            assert_eq!(accelerator.1.sifted.load(Relaxed) > 0, has_gpu);
        }
        assert!(plan.agrees(&gpu, GpuRoom::default(), |_| {}).sifted.load(Relaxed) > 0);
    }
}

#[test]
fn a_gpu_that_is_not_demanded_joins_a_long_job() {
    let (demanded, chunks) = watched(&gpu_or_return!(), GpuRoom::default(), |_| {});
    let (accelerator, control) = (Accelerator { is_demanded: false, ..demanded }, Control::new());
    let plan = Plan { family: "sub:subsets(1..44)", of: Of::Outcome, ..RECORDS };
    let stopped = std::thread::scope(|threads| {
        let run = threads.spawn(|| plan.run(Some(&accelerator), &control));
        while chunks.sifted.load(Relaxed) == 0 && control.progress().done < 1 << 32 {
            assert!(!run.is_finished());
            std::thread::sleep(Duration::from_millis(5));
        }
        control.cancel();
        run.join().unwrap()
    });
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
    assert!(chunks.sifted.load(Relaxed) > 0);
}
