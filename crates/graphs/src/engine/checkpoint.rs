//! A journal of the facts that took long to learn. Each is true of its host whatever was asked,
//! so any job on graphs can go on from any such checkpoint.

use std::path::Path;

use grundy_core::{Error, Result};
use grundy_heaps::checkpoint::{Journal, Request};
use serde::{Deserialize, Serialize};

use super::layout::Host;
use super::table::Facts;

/// A fact is kept if it took 2 to this power of parts, or more.
pub const WORTH_KEEPING: usize = 8;

/// A game's notation, and a host.
pub type Setting = (String, Host);

/// What is known of the part with these words, in the setting of this number.
#[derive(Serialize, Deserialize)]
pub struct Fact {
    pub setting: u32,
    pub words: Vec<u64>,
    pub facts: u64,
}

/// Settings are numbered in the order of their records.
#[derive(Serialize, Deserialize)]
enum TableRecord {
    Setting(Setting),
    Facts(Vec<Fact>),
}

pub struct TableCheckpoint {
    journal: Journal<TableRecord>,
    /// Each setting of the file, with the facts that the file held of it.
    settings: Vec<(Setting, Vec<Fact>)>,
    /// The number here of each host of the table.
    numbers: Vec<u32>,
    unsaved: Vec<Fact>,
}

impl TableCheckpoint {
    pub fn open(path: &Path) -> Result<Self> {
        let request = Request { key: "graphs 1".into(), description: "a game on a graph".into() };
        let mut settings: Vec<(Setting, Vec<Fact>)> = Vec::new();
        let journal = Journal::open(path, &request, |record| {
            match record {
                TableRecord::Setting(setting) => settings.push((setting, Vec::new())),
                TableRecord::Facts(facts) => {
                    for fact in facts {
                        let damaged = || Error::input(format!("{} is damaged", path.display()));
                        settings.get_mut(fact.setting as usize).ok_or_else(damaged)?.1.push(fact);
                    }
                }
            }
            Ok(())
        })?;
        Ok(Self { journal, settings, numbers: Vec::new(), unsaved: Vec::new() })
    }

    /// Notes that the table calls this setting `host`, and hands over the facts of it.
    pub fn enter(&mut self, host: u16, setting: &Setting) -> Result<Vec<Fact>> {
        let known = self.settings.iter().position(|(known, _)| known == setting);
        let number = known.unwrap_or(self.settings.len());
        if known.is_none() {
            self.journal.append(&TableRecord::Setting(setting.clone()))?;
            self.settings.push((setting.clone(), Vec::new()));
        }
        self.numbers.truncate(host.into());
        self.numbers.push(number as u32);
        Ok(std::mem::take(&mut self.settings[number].1))
    }

    pub fn keep(&mut self, host: u16, words: &[u64], facts: Facts) -> Result<()> {
        let words =
            words[..words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1)].to_vec();
        self.unsaved.push(Fact { setting: self.numbers[usize::from(host)], words, facts: facts.0 });
        self.save(false)
    }

    /// Commits the facts, if that is due or must be `now`.
    pub fn save(&mut self, now: bool) -> Result<()> {
        let unsaved = &mut self.unsaved;
        self.journal
            .save(now && !unsaved.is_empty(), || TableRecord::Facts(std::mem::take(unsaved)))
    }
}
