//! Why a step of a proof gives no automaton, and what it may spend.

use std::cell::Cell;
use std::ops::Range;

use grundy_core::{Control, Error, argument};

/// The states that one step may build, unless the user says otherwise.
pub const DEFAULT_BUDGET: u64 = 500_000;
/// What all the steps of a proof may spend, and one of them hold, for each of those states.
const WORK_PER_STATE: u64 = 150;
const HELD_PER_STATE: u64 = 128;
/// The work between looks at the [`Control`].
const CHECK_EVERY: u64 = 1 << 14;

#[derive(Debug)]
pub enum Stop {
    /// An automaton is past the budget.
    Budget,
    /// No automaton can say this part of an expression, at least in this numeration.
    Outside {
        what: &'static str,
        span: Range<usize>,
    },
    /// There is no proof, for this reason.
    Open(String),
    Failed(Error),
}

pub type Step<T> = Result<T, Stop>;

/// There is no proof, for this reason.
pub fn open<T>(reason: impl Into<String>) -> Step<T> {
    Err(Stop::Open(reason.into()))
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Stop {
    /// Why there is no result, where a step that is past the budget is `too_large`.
    pub fn reason(self, too_large: &str) -> grundy_core::Result<String> {
        Ok(match self {
            Self::Failed(error) => return Err(error),
            Self::Open(reason) => reason,
            Self::Outside { what, .. } => format!("no automaton can read {what}"),
            Self::Budget => format!("{too_large}; try a higher {}", argument("budget")),
        })
    }

    /// Says where in `source`, which is the text of `whose`, an expression leaves the logic.
    pub fn placed(self, whose: &str, source: &str) -> Self {
        let Self::Outside { what, span } = self else { return self };
        let part = source.get(span).filter(|part| !part.is_empty());
        let place = part.map(|part| format!(", in '{part:.60}'")).unwrap_or_default();
        Self::Open(format!(
            "{whose} has {what}{place}, which no automaton can read; try {} on a table, for evidence",
            argument("check")
        ))
    }
}

/// It counts steps and not time, so that a result depends on the request alone.
pub struct StepMeter {
    pub states: u64,
    left: Cell<u64>,
    pub control: Control,
}

impl StepMeter {
    pub fn new(budget: u64, control: &Control) -> Self {
        Self {
            states: budget,
            left: budget.saturating_mul(WORK_PER_STATE).into(),
            control: control.quiet(),
        }
    }

    #[inline]
    pub fn spend(&self, work: usize) -> Step<()> {
        let before = self.left.get();
        self.left.set(before.saturating_sub(work as u64));
        if self.left.get() / CHECK_EVERY != before / CHECK_EVERY {
            self.control.check()?;
        }
        if self.left.get() == 0 { Err(Stop::Budget) } else { Ok(()) }
    }

    /// Fails if one step has so many states, or holds so many words of memory.
    #[inline]
    pub fn allow(&self, states: usize, held: usize) -> Step<()> {
        let most_held = self.states.saturating_mul(HELD_PER_STATE).min(1 << 31);
        if states as u64 > self.states || held as u64 > most_held {
            Err(Stop::Budget)
        } else {
            Ok(())
        }
    }

    /// Runs an attempt that may spend one part in `parts` of the work that is left.
    pub fn share<T>(&self, parts: u64, attempt: impl FnOnce() -> Step<T>) -> Step<T> {
        let kept = self.left.get() - self.left.get() / parts;
        self.left.set(self.left.get() - kept);
        let done = attempt();
        self.left.set(self.left.get() + kept);
        done
    }
}

/// What a step has made, or `None` if it found nothing and no error.
pub fn settled<T>(step: Step<T>) -> grundy_core::Result<Option<T>> {
    match step {
        Err(Stop::Failed(error)) => Err(error),
        step => Ok(step.ok()),
    }
}
