//! The catalogue of games.

use std::fmt;

pub use grundy_positions::catalogue::GameEntry;
use serde::Serialize;

/// The catalogue. It serialises as a list.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Games {
    /// The heap games, then the others.
    pub entries: Vec<GameEntry>,
}

impl fmt::Display for Games {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.entries.iter().map(|entry| entry.game.len()).max().unwrap_or(0);
        for (at, group) in self.entries.chunk_by(|a, b| a.position == b.position).enumerate() {
            write!(f, "{}Played on {}:", if at > 0 { "\n\n" } else { "" }, group[0].position)?;
            for GameEntry { game, rules, rule, .. } in group {
                write!(f, "\n  {game:<width$}  {rules}")?;
                rule.iter().try_for_each(|rule| write!(f, "\n  {:width$}    {rule}", ""))?;
            }
        }
        Ok(())
    }
}

/// Lists the games, with each one's rules in a line.
pub fn games() -> Games {
    Games { entries: grundy_positions::catalogue::entries() }
}
