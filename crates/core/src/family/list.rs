//! A family that is a list of games, kept in a temporary file so that its length costs no memory.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::Mutex;

use super::key::Names;
use super::{Family, Form, Members};
use crate::notation::heap_game;
use crate::{Error, Game, HeapGame, Result};

/// Lines between two entries of the index.
const INDEX_STEP: u64 = 256;

fn failed(cause: io::Error) -> Error {
    Error::io("keep the list of games in", &std::env::temp_dir(), cause)
}

/// Makes any game from its name.
pub type ReadRule = fn(&str) -> Result<Game>;

/// Collects games, one by one, into a [`Family`].
pub struct ListBuilder {
    file: BufWriter<File>,
    index: Vec<u64>,
    count: u64,
    bytes: u64,
    names: Names,
    takes_and_breaks: bool,
    read_rule: Option<ReadRule>,
}

impl ListBuilder {
    pub fn new() -> Result<Self> {
        let file = BufWriter::new(tempfile::tempfile().map_err(failed)?);
        Ok(Self {
            file,
            index: Vec::new(),
            count: 0,
            bytes: 0,
            names: Names::default(),
            takes_and_breaks: false,
            read_rule: None,
        })
    }

    /// Adds the game that `text` names.
    pub fn push(&mut self, text: &str) -> Result<()> {
        let game = heap_game(text)?;
        self.push_line(&game, game.takes_and_breaks())
    }

    /// Adds any other game, such as a typed rule's, which `read` makes again from its name.
    pub fn push_rule(&mut self, game: &Game, read: ReadRule) -> Result<()> {
        self.read_rule = Some(read);
        self.push_line(game, game.heap_game().is_some_and(HeapGame::takes_and_breaks))
    }

    fn push_line(&mut self, game: impl Display, takes_and_breaks: bool) -> Result<()> {
        if self.count.is_multiple_of(INDEX_STEP) {
            self.index.push(self.bytes);
        }
        let line = format!("{game}\n");
        self.file.write_all(line.as_bytes()).map_err(failed)?;
        self.names.push(line.trim_end());
        self.takes_and_breaks |= takes_and_breaks;
        self.bytes += line.len() as u64;
        self.count += 1;
        Ok(())
    }

    pub fn finish(self) -> Result<Family> {
        let list = List {
            file: Mutex::new(self.file.into_inner().map_err(|e| failed(e.into_error()))?),
            index: self.index,
            names: self.names,
            takes_and_breaks: self.takes_and_breaks,
            read_rule: self.read_rule,
        };
        Family::new(Form::List(list), self.count, &[], None)
    }
}

pub struct List {
    /// One canonical name a line.
    file: Mutex<File>,
    index: Vec<u64>,
    pub names: Names,
    pub takes_and_breaks: bool,
    read_rule: Option<ReadRule>,
}

impl List {
    pub fn read(&self, slots: Range<u64>, members: &mut Members) -> Result<()> {
        for line in self.lines(slots).map_err(failed)?.lines() {
            match self.read_rule {
                Some(read) => members.push_game(Some(read(line)?), &[]),
                None => members.push(Some(heap_game(line)?), &[]),
            }
        }
        Ok(())
    }

    /// The lines of `slots`, or of the first megabyte of them.
    fn lines(&self, slots: Range<u64>) -> io::Result<String> {
        let mut file = self.file.lock().expect("no reader panics");
        file.seek(SeekFrom::Start(self.index[(slots.start / INDEX_STEP) as usize]))?;
        let (mut reader, mut lines) = (BufReader::new(&*file), String::new());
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
}
