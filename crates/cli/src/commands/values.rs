//! `grundy values`

use std::fmt::{Display, Write};
use std::sync::{Arc, Mutex};

use clap::Args;
use grundy::{Cell, Quantity, Result, Rows, ValuesRequest};
use grundy_core::text::shortened;

use crate::arguments::{AlsoArguments, GamesArguments, RunArguments, count, filled, word};
use crate::console::{Console, print};
use crate::exit;
use crate::output::{LOOPY_KEY, OutputArguments, REFUTING_SHOWN, is_letter, loopy_labels};

/// Values on a line of the screen, and P-positions.
const VALUES_A_LINE: usize = 20;
const HEAPS_A_LINE: usize = 10;
/// The rows of a histogram, or with a genus, that are shown without `-o`.
const PREVIEW: usize = 1024;

/// Give the Grundy values of a range of heaps, for a game or a whole family
#[derive(Args)]
#[command(after_help = "Examples:
  grundy values sub:1,3,4 --to 20
  grundy values sub:1..4 --to 20 --p-positions
  grundy values kayles --to 11 --genus
  grundy values kayles --from 10^18 --to 10^18+11
  grundy values wythoff --at '(n, n)' --to 20
  grundy values sub:squares --of remoteness --to 40
  grundy values sub:1..k --let k=1..50 --to 10^4 --check 'grundy == heap % (k + 1)'
  grundy values take-at-most-half --to 10^4 --check 'G(2*n + 1) == G(n)'
  grundy values sub:1..k --let k=1..10 --to 100 -o values.parquet

Exit code: 1 if --check finds a counterexample.")]
pub struct ValuesCommand {
    #[command(flatten)]
    games: GamesArguments,

    #[command(flatten)]
    others: AlsoArguments,

    /// The last heap
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    to: u64,

    /// The first heap; a far one is reached through the period
    #[arg(long, value_name = "M", value_parser = count, allow_negative_numbers = true, default_value = "0")]
    from: u64,

    /// Give only the heaps of value 0
    #[arg(long)]
    p_positions: bool,

    /// Give how many heaps have each value
    #[arg(long)]
    histogram: bool,

    /// Add each heap's misère genus, and whether it is tame
    #[arg(long)]
    genus: bool,

    /// Give the Grundy values, or how many moves each heap lasts [default: grundy]
    #[arg(long, value_name = "grundy|remoteness", value_parser = word::<Quantity>("grundy or remoteness"))]
    of: Option<Quantity>,

    /// In a loopy game, let a search hold N positions [default: 10^7]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    budget: Option<u64>,

    #[command(flatten)]
    run: RunArguments,

    #[command(flatten)]
    output: OutputArguments,
}

impl ValuesCommand {
    pub fn run(self, console: &Console) -> Result<u8> {
        let request = ValuesRequest::new(self.games.notation(), self.to);
        let mut request = filled!(request.with_options(self.games.options()),
            self => from p_positions histogram genus budget, self.run => at misere limit bound,
            self.others => also);
        request.of = self.of.unwrap_or_default();
        let preview = match request.check {
            Some(_) => REFUTING_SHOWN,
            None if self.histogram || self.genus => PREVIEW,
            None => 0,
        };
        let lines = Arc::new(Mutex::new(ValueLines::new(&request)));
        let listed = !console.json
            && preview == 0
            && self.output.out.is_none()
            && self.output.plot.is_none();
        let mut output = self.output.output(console, preview);
        if listed {
            let lines = lines.clone();
            output = output.watch(move |rows| lines.lock().expect("no watcher panics").add(rows));
        }
        let report = console.work(|control| grundy::values(&request, output, control))?;
        let mut lines = lines.lock().expect("no watcher panics");
        lines.end_line();
        lines.flush()?;
        if lines.has_letters {
            print(LOOPY_KEY)?;
        }
        if listed && report.row_count == 0 && request.shard.is_none() {
            print("No heap in this range is a P-position.")?;
        }
        self.output.report(console, &report, &report.summary)?;
        Ok(exit::of_check(report.summary.counterexamples, false))
    }
}

/// Lays values out for the screen, each line after the heap of its first.
#[derive(Default)]
struct ValueLines {
    p_positions: bool,
    /// The words of `--at`, among which are its variables.
    at: Vec<String>,
    /// The column that is shown.
    column: &'static str,
    /// The digits of the last heap.
    label: usize,
    game: String,
    /// The widest cell so far.
    width: usize,
    /// The cells of the line in hand, each with a space after it, and their count. They are padded
    /// when it ends.
    line: String,
    count: usize,
    text: String,
    /// Whether a loopy game has had a row with no known value.
    has_letters: bool,
}

impl ValueLines {
    fn new(request: &ValuesRequest) -> Self {
        let (p_positions, label) = (request.p_positions, request.to.to_string().len());
        let is_sign = |c: char| !c.is_alphanumeric() && c != '_';
        let column = if p_positions { "heap" } else { request.of.name() };
        let at = request.at.iter().flat_map(|at| at.split(is_sign)).map(str::to_owned).collect();
        Self { p_positions, at, column, label, width: 1, ..Self::default() }
    }

    fn add(&mut self, rows: &Rows) -> Result<()> {
        if let Some(labels) = loopy_labels(rows) {
            let labels: Vec<String> = labels.collect();
            self.has_letters |= labels.iter().any(|label| is_letter(label));
            return self.add_cells(rows, &labels, |cells| cells.iter().map(String::len).max());
        }
        let cells = rows.integers(self.column).unwrap_or_default();
        self.add_cells(rows, &cells, |cells| cells.iter().max().map(|cell| cell.to_string().len()))
    }

    fn add_cells<T: Display>(
        &mut self,
        rows: &Rows,
        cells: &[T],
        widest: fn(&[T]) -> Option<usize>,
    ) -> Result<()> {
        let heaps = rows.integers("heap").unwrap_or_default();
        // Members may differ in nothing but the variables of their line.
        let names = rows.columns().take_while(|&name| name != "heap");
        let names = names.filter(|&name| name == "game" || self.at.iter().any(|it| it == name));
        let columns = Vec::from_iter(
            names.map(|name| (name, Vec::from_iter(rows.column(name).into_iter().flatten()))),
        );
        let members = Vec::from_iter(0..columns.first().map_or(0, |(_, games)| games.len()));
        let mut done = 0;
        for run in members.chunk_by(|&a, &b| columns.iter().all(|(_, cells)| cells[a] == cells[b]))
        {
            let words = columns.iter().map(|(name, cells)| match cells[run[0]] {
                Cell::Text(game) => shortened(game, 80),
                Cell::Int(number) => format!("{name} = {number}"),
                _ => String::new(),
            });
            let game = Vec::from_iter(words).join(", ");
            if game != self.game {
                self.end_line();
                self.text += &format!("{game}\n");
                (self.game, self.width) = (game, 1);
            }
            let own = &cells[done..][..run.len()];
            self.extend(&heaps[done..], own, widest(own));
            done += run.len();
        }
        // The table of one game has no column of games.
        self.extend(&heaps[done..], &cells[done..], widest(&cells[done..]));
        self.flush()
    }

    /// Adds cells of the current game.
    fn extend(&mut self, heaps: &[i64], cells: &[impl Display], widest: Option<usize>) {
        self.width = self.width.max(widest.unwrap_or(0));
        let label = self.label;
        for (heap, cell) in heaps.iter().zip(cells) {
            if self.count == 0 && !self.game.is_empty() {
                self.text += "  ";
            }
            if self.count == 0 && !self.p_positions {
                write!(self.text, "{heap:>label$}: ").ok();
            }
            write!(self.line, "{cell} ").ok();
            self.count += 1;
            if self.count == if self.p_positions { HEAPS_A_LINE } else { VALUES_A_LINE } {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        if std::mem::take(&mut self.count) > 0 {
            for cell in self.line.split_terminator(' ') {
                self.text.extend(std::iter::repeat_n(' ', self.width - cell.len()));
                self.text.extend([cell, " "]);
            }
            self.line.clear();
            self.text.pop();
            self.text.push('\n');
        }
    }

    /// Prints the lines that have ended.
    fn flush(&mut self) -> Result<()> {
        let rest = self.text.split_off(self.text.rfind('\n').map_or(0, |end| end + 1));
        std::mem::replace(&mut self.text, rest).strip_suffix('\n').map_or(Ok(()), print)
    }
}
