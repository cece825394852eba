//! The shaders' text, and the constants that tune them.

use grundy_core::sequence::Play;
use grundy_heaps::subtraction::Mode;

/// The threads of a workgroup.
pub const WORKGROUP: u32 = 64;
/// A dispatch has a thread for this many runs. Fewer leave threads idle at its end, and more leave a
/// large GPU part empty.
pub const RUNS_A_THREAD: u32 = 16;

/// One shader. It runs games in *blocks* of steps, and its threads take them in *runs*.
#[derive(Clone, Copy, Debug)]
pub struct Shader {
    text: &'static str,
    /// Whether its games are those that the kernel before it deferred.
    pub is_second: bool,
    /// The games of a run. More spare the shared counter, and fewer end a dispatch more evenly.
    pub run: u32,
    /// A block is `turns` times `steps` steps. Longer ones begin fewer games, but overshoot more.
    turns: u32,
    steps: u32,
    /// The blocks that a game may take on average, before the rest wait for another dispatch.
    allowance: u32,
    /// A game is left to the processor after this many blocks. A dispatch ends with its longest game.
    most_blocks: u32,
}

const OUTCOMES: Shader = Shader {
    text: include_str!("shaders/outcomes.wgsl"),
    is_second: false,
    run: 64,
    turns: 1,
    steps: 8,
    allowance: 6,
    most_blocks: 1024,
};
/// Values below 16, as 96% of the sets with a largest move of 33 have.
const SMALL_VALUES: Shader = Shader {
    text: include_str!("shaders/values.wgsl"),
    is_second: false,
    run: 16,
    turns: 6,
    steps: 8,
    allowance: 16,
    most_blocks: 1024,
};
/// Values below 31.
const LARGE_VALUES: Shader =
    Shader { is_second: true, run: 2, turns: 12, steps: 4, allowance: 48, ..SMALL_VALUES };

impl Shader {
    /// The kernels that run one after the other, for moves up to `window`.
    pub fn all(mode: Mode, window: u32) -> &'static [Self] {
        match (mode.outcomes, window) {
            (true, _) => &[OUTCOMES],
            (false, ..16) => &[SMALL_VALUES],
            (false, _) => &[SMALL_VALUES, LARGE_VALUES],
        }
    }

    /// Its WGSL. A line that ends in `// each …` is written out for each `#`, since an array stays in
    /// registers only if its indices are constants.
    pub fn source(&self, play: Play, window: u32) -> String {
        let words = if self.is_second { window } else { window.div_ceil(2) };
        let numbers = [
            ("WORKGROUP", WORKGROUP),
            ("WORDS", words),
            ("RUN", self.run),
            ("TURNS", self.turns),
            ("STEPS", self.steps),
            ("QUOTA", RUNS_A_THREAD * self.run * self.allowance),
            ("MOST_BLOCKS", self.most_blocks),
        ];
        let mut lines = Vec::from(numbers.map(|(name, value)| format!("const {name} = {value}u;")));
        lines.push(format!("const MISERE = {};", play == Play::Misere));
        lines.push(format!("const IS_SECOND = {};", self.is_second));
        for line in include_str!("shaders/sift.wgsl").lines().chain(self.text.lines()) {
            let places = match line.split_once("// each ").map(|(_, what)| what) {
                Some("word") => 0..words,
                Some("word but the first") => 1..words,
                Some("step") => 0..self.steps,
                _ => 0..1,
            };
            lines.extend(places.map(|place| line.replace('#', &format!("{place}u"))));
        }
        lines.join("\n")
    }
}
