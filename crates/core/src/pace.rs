//! How long a job has left, said only while its progress gives a basis for it.

use std::time::Instant;

/// The rises of the count that make a basis. The first is not timed: it may be a checkpoint's.
const FEWEST_RISES: u32 = 3;

/// Watches the count of a job's current stage.
#[derive(Debug, Default)]
pub struct Pace {
    stage: (u64, String),
    done: u64,
    rises: u32,
    /// The count after its first rise, and the times of that rise and of the latest.
    timed: Option<(u64, Instant, Instant)>,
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
            self.timed.get_or_insert((done, now, now)).2 = now;
            (self.done, self.rises) = (done, self.rises + 1);
        }
        let (first, since, latest) = self.timed.filter(|_| self.rises >= FEWEST_RISES)?;
        let each = (now - since).as_secs_f64() / (done - first) as f64;
        let left = each * total.checked_sub(done)? as f64;
        // After a pause as long as what should be left, the past says nothing about the rest.
        (left > (now - latest).as_secs_f64()).then_some(left)
    }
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
}
