//! The files that name games: a `.game` file, and a list, which is kept on disk so that its length
//! costs no memory.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};

use grundy_core::HeapGame;
use grundy_core::claims::{Purpose, claim};
use grundy_core::family::{Admit, Form, GameFamily, GameList, Members, key};
use grundy_core::game::Structure;
use grundy_core::notation::{heap_game, is_rule_file, unquoted};
use grundy_positions::catalogue::Resolver;
use grundy_tables::GameVisitor;

use crate::stored::{Saved, open_table, shown};
use crate::{Control, Error, Result};

/// Lines between two entries of a list's index.
const INDEX_STEP: u64 = 256;
/// The most rules of a list whose names in words are kept.
const MOST_NAMED: usize = 1000;

/// Reads what a user types. A text that comes from a table goes to [`Resolver::STORED`].
pub(crate) const TYPED: Resolver = Resolver { open: Some(rule_text), open_graph: Some(graph_text) };

fn rule_text(path: &Path) -> Result<String> {
    claim(path, Purpose::Rule)?;
    grundy_tables::short_text(path, grundy_rules::MAX_BYTES)
}

fn graph_text(path: &Path) -> Result<String> {
    claim(path, Purpose::Graph)?;
    let file = Saved::new(path, &Control::new())?;
    file.read(|path| grundy_tables::short_text(path, grundy_graphs::read::MOST_BYTES))
}

/// Visits the games of a list or a table, each with its line or row number. A `.game` file in a
/// list comes as its rule. It is sought beside the list, and then in the current folder.
pub fn listed_games(path: &Path, control: &Control, visit: &mut GameVisitor) -> Result<()> {
    if path.is_dir() {
        return grundy_tables::games_of(&*open_table(path, control)?, path, visit);
    }
    claim(path, Purpose::Games)?;
    let mut visit = |line, game: &str, is_typed| {
        if !is_rule_file(game) {
            return visit(line, game, is_typed);
        }
        let beside = path.with_file_name(unquoted(game));
        let file = beside.to_str().filter(|_| beside.exists()).unwrap_or(game);
        let rule =
            TYPED.game(file).map_err(|e| e.within(format!("{}, line {line}", shown(path))))?;
        let name = rule.given_name().map(|name| format!("name: {name}\n"));
        visit(line, &(name.unwrap_or_default() + &rule.name()), is_typed)
    };
    Saved::new(path, control)?.read(|path| grundy_tables::games(path, &mut visit))
}

fn failed(cause: io::Error) -> Error {
    Error::io("keep the list of games in", &std::env::temp_dir(), cause)
}

/// Adds the member of a name to a run.
type Push = Arc<dyn Fn(&str, &mut Members) -> Result<()> + Send + Sync>;

/// The canonical names of a list's members, one a line.
pub(crate) struct NameFile {
    file: BufWriter<File>,
    index: Vec<u64>,
    names: key::NameChecksum,
    count: u64,
    bytes: u64,
}

impl NameFile {
    pub fn new() -> Result<Self> {
        let file = BufWriter::new(tempfile::tempfile().map_err(failed)?);
        Ok(Self { file, index: Vec::new(), names: Default::default(), count: 0, bytes: 0 })
    }

    pub fn push(&mut self, name: &str) -> Result<()> {
        self.index.extend(self.count.is_multiple_of(INDEX_STEP).then_some(self.bytes));
        self.names.push(name);
        (self.count, self.bytes) = (self.count + 1, self.bytes + name.len() as u64 + 1);
        writeln!(self.file, "{name}").map_err(failed)
    }

    pub fn into_list(self, push: Push) -> Result<GameList> {
        let Self { file, index, names, count, .. } = self;
        let file = Mutex::new(file.into_inner().map_err(|cause| failed(cause.into_error()))?);
        let read = move |slots: Range<u64>, members: &mut Members| {
            let lines =
                lines(&file.lock().expect("no reader panics"), &index, slots).map_err(failed)?;
            lines.lines().try_for_each(|name| push(name, members))
        };
        let (read, given_names) = (Arc::new(read), BTreeMap::new());
        Ok(GameList { count, names, takes_and_breaks: false, read, given_names })
    }
}

/// The family of the games at `path`, each as `admit` gives it.
pub(crate) fn listed(path: &Path, admit: Admit, control: &Control) -> Result<GameFamily> {
    let mut file = NameFile::new()?;
    let (mut takes_and_breaks, mut are_heap_games) = (false, true);
    let mut given_names = BTreeMap::new();
    listed_games(path, control, &mut |line, text, is_typed| {
        control.check()?;
        let game = if is_typed { TYPED } else { Resolver::STORED }.game(text).and_then(admit);
        let game = game.map_err(|error| error.within(format!("{}, line {line}", shown(path))))?;
        takes_and_breaks |= game.heap_game().is_some_and(HeapGame::takes_and_breaks);
        are_heap_games &= matches!(game.structure(), Structure::Heaps(_));
        let name = game.name();
        let given = game.given_name().filter(|_| given_names.len() < MOST_NAMED);
        let given = given.filter(|_| grundy_core::expr::Tokens::has_arrow(&name));
        given_names.extend(given.map(|given| (name.clone(), given.to_owned())));
        file.push(&name)
    })?;
    let push = move |name: &str, members: &mut Members| {
        match are_heap_games {
            true => members.push(Some(heap_game(name)?), &[]),
            false => members.push_game(Some(Resolver::STORED.game(name)?), &[]),
        }
        Ok(())
    };
    let list = GameList { takes_and_breaks, given_names, ..file.into_list(Arc::new(push))? };
    GameFamily::new(Form::List(list), &[], None).map_err(|error| error.within(shown(path)))
}

/// The lines of `slots`, or of the first megabyte of them.
fn lines(mut file: &File, index: &[u64], slots: Range<u64>) -> io::Result<String> {
    file.seek(SeekFrom::Start(index[(slots.start / INDEX_STEP) as usize]))?;
    let (mut reader, mut lines) = (BufReader::new(file), String::new());
    for _ in 0..slots.start % INDEX_STEP {
        reader.skip_until(b'\n')?;
    }
    for _ in slots {
        if lines.len() >= 1 << 20 || reader.read_line(&mut lines)? == 0 {
            break;
        }
    }
    Ok(lines)
}
