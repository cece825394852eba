//! How long a job has left, said only while its progress gives a basis for it.

use std::time::Instant;

/// The rises of the count that make a basis. The first is not timed: it may be a checkpoint's.
const FEWEST_RISES: u32 = 3;
/// The units whose cost may grow with their count, as a heap's options do.
const GROWING: [&str; 2] = ["heaps", "positions"];
/// The time to a count is taken to grow as a power of it: a multiple of a half, up to this.
const HIGHEST_POWER: u32 = 6;

/// Watches the count of a job's current stage.
#[derive(Debug, Default)]
pub struct Pace {
    stage: (u64, String),
    done: u64,
    rises: u32,
    /// The count and the time at the first rise, at the latest, and at each sixteenth of growth.
    marks: Vec<(u64, Instant)>,
}

impl Pace {
    /// Notes the count, and gives words such as `, about 3 min left`, or none.
    pub fn left(&mut self, done: u64, total: u64, unit: &str) -> String {
        let Some(seconds) = self.seconds(Instant::now(), done, total, unit) else {
            return String::new();
        };
        let units = [("years", 31_557_600.0), ("days", 86_400.0), ("h", 3600.0), ("min", 60.0)];
        match units.into_iter().find(|(_, length)| seconds >= 2.0 * length) {
            Some((unit, length)) => format!(", about {:.0} {unit} left", seconds / length),
            None => format!(", about {} s left", seconds.ceil()),
        }
    }

    fn seconds(&mut self, now: Instant, done: u64, total: u64, unit: &str) -> Option<f64> {
        if (self.stage.0, &*self.stage.1) != (total, unit) || done < self.done {
            *self = Self { stage: (total, unit.to_owned()), done, ..Self::default() };
        }
        if done > self.done {
            if matches!(self.marks[..], [.., (before, _), (last, _)] if last - before < before / 16)
            {
                self.marks.pop();
            }
            self.marks.push((done, now));
            (self.done, self.rises) = (done, self.rises + 1);
        }
        let &(_, latest) = self.marks.last().filter(|_| self.rises >= FEWEST_RISES)?;
        let (marks, power) = match GROWING.contains(&unit) {
            true => self.growth(),
            false => (&self.marks[..], 1.0),
        };
        let (first, since) = marks[0];
        let left = (now - since).as_secs_f64() * ratio([first, done, total], power);
        // After a pause as long as what should be left, the past says nothing about the rest.
        (left > (now - latest).as_secs_f64()).then_some(left)
    }

    /// The marks of the last three quarters of the count, and the power that fits their times best.
    fn growth(&self) -> (&[(u64, Instant)], f64) {
        let early = self.marks.partition_point(|&(count, _)| count <= self.done / 4);
        let marks = &self.marks[early.saturating_sub(1).min(self.marks.len().saturating_sub(3))..];
        let three = [0, marks.len() / 2, marks.len() - 1].map(|at| marks[at]);
        // Over a short way, growth cannot be told from noise.
        if marks.len() < 3 || self.done - marks[0].0 < self.done / 4 {
            return (marks, 1.0);
        }
        let measured = (three[2].1 - three[1].1).div_duration_f64(three[1].1 - three[0].1);
        let misfit = |power| (ratio(three.map(|mark| mark.0), power) / measured).ln().abs();
        let powers = (2..=2 * HIGHEST_POWER).map(|halves| f64::from(halves) / 2.0);
        (marks, powers.min_by(|&a, &b| misfit(a).total_cmp(&misfit(b))).unwrap_or(1.0))
    }
}

/// The time from the second count to the third, for each unit of that from the first to the second.
fn ratio(counts: [u64; 3], power: f64) -> f64 {
    let [first, second, third] = counts.map(|count| (count as f64).powf(power));
    (third - second) / (second - first)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// The estimate after each count, with a second between them.
    fn estimates(counts: &[u64], total: u64) -> Vec<Option<f64>> {
        let (mut pace, start) = (Pace::default(), Instant::now());
        let at = |second| start + Duration::from_secs(second);
        let timed = counts.iter().zip(0..);
        timed.map(|(&done, second)| pace.seconds(at(second), done, total, "games")).collect()
    }

    #[test]
    fn an_estimate_needs_a_basis() {
        assert_eq!(estimates(&[0, 0, 0, 0], 1), [None; 4]);
        assert_eq!(estimates(&[0, 1, 2, 3], 0), [None; 4]);
        assert_eq!(estimates(&[0, 1, 2, 3], 3), [None; 4]);
        // The jump of a resumed run does not count, and a count that falls starts again.
        assert_eq!(estimates(&[0, 50, 51, 52, 3], 100), [None, None, None, Some(48.0), None]);
        // The last game is far slower than the others.
        assert_eq!(estimates(&[0, 1, 5, 9, 9], 10)[3..], [Some(0.25), None]);
    }

    #[test]
    fn an_estimate_follows_the_growth() {
        for (power, resumed) in [(1.0, 0.0), (1.5, 0.0), (2.0, 0.0), (3.0, 0.0), (3.0, 8.0)] {
            // Heap 10,000 is reached after a minute, and every tenth of a second is seen.
            let (mut pace, start) = (Pace::default(), Instant::now());
            let estimates = (1..=600).map(|tick| {
                let second = resumed + f64::from(tick) / 10.0;
                let done = 1e4 * (second / 60.0).powf(1.0 / power);
                pace.seconds(
                    start + Duration::from_secs_f64(second),
                    done as u64,
                    1_000_000,
                    "heaps",
                )
            });
            let (left, whole) =
                (estimates.fold(None, |_, left| left).unwrap(), 60.0 * 100f64.powf(power));
            assert!((left / whole - 1.0).abs() < 0.05, "power {power}: {left} of {whole}");
        }
    }
}
