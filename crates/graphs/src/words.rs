//! How the positions and the moves of a game on graphs read, and how a player types them.

use std::ops::Range;

use grundy_core::game::Presentation;
use grundy_core::words::listed;

use crate::game::GraphGame;
use crate::named::{column_name, drawn};
use crate::played::{GraphMember, Played};
use crate::vertices::Vertices;

/// The widest board, and the most vertices and edges, that are shown in text.
const WIDEST_SHOWN: usize = 26;
const MOST_SHOWN: usize = 200;

impl Played {
    /// In Node Kayles, the vertices whose move removes just these.
    pub fn centres<'a>(
        &self,
        member: &'a GraphMember,
        from: &[i128],
        removed: &'a [usize],
    ) -> impl Iterator<Item = usize> + use<'a> {
        let (left, is_node) = (member.set(from), self.rules == GraphGame::NodeKayles);
        let stays = left.without(Vertices::of(removed.iter().copied()));
        removed.iter().copied().filter(move |&vertex| {
            is_node
                && left.without(Vertices::of(member.named.graph.neighbours(vertex).chain([vertex])))
                    == stays
        })
    }

    /// Whether `typed` names the move from one position to the next: by its vertices in any order, or
    /// in Node Kayles by one.
    pub fn is_typed(&self, typed: &str, from: &[i128], to: &[i128]) -> bool {
        let Ok(member) = self.member(from) else { return false };
        let removed = member.removed(from, to);
        let words = |text: &str| {
            let is_mark = |c: char| c.is_whitespace() || ",;+-()[]{}".contains(c);
            let is_name = |word: &&str| !["", "remove", "take", "with"].contains(word);
            Vec::from_iter(text.to_lowercase().split(is_mark).filter(is_name).map(str::to_owned))
        };
        // A name such as (0, 1) has several words.
        let names = |vertices: &[usize]| {
            let mut waiting =
                Vec::from_iter(vertices.iter().map(|&v| words(&member.named.vertex_name(v))));
            let mut typed = &words(typed)[..];
            while let Some(at) = waiting.iter().position(|name| typed.starts_with(name)) {
                typed = &typed[waiting.swap_remove(at).len()..];
            }
            waiting.is_empty() && typed.is_empty()
        };
        self.centres(&member, from, &removed).any(|centre| names(&[centre])) || names(&removed)
    }
}

impl Presentation for Played {
    fn summary(&self) -> String {
        self.rules.summary().into()
    }

    fn describe(&self, position: &[i128]) -> String {
        self.label(position, true).unwrap_or_default()
    }

    fn label(&self, position: &[i128], brackets: bool) -> Option<String> {
        let member = self.member(position).ok()?;
        let (named, gone) = (&member.named, member.removed(&Self::WHOLE, position));
        Some(match (brackets, &gone[..]) {
            (false, _) => {
                format!("{{{}}}", named.listed(&member.left(position)).replace(", ", ","))
            }
            (true, []) => named.title.clone(),
            (true, gone) => format!("{} without {}", named.title, named.listed(gone)),
        })
    }

    fn phrase(&self, from: &[i128], at: Range<usize>, with: &[i128]) -> String {
        let Ok(member) = self.member(from) else { return String::new() };
        let mut removed = member.removed(&from[at], with);
        // In Node Kayles a player names a move by one vertex.
        let centre = self.centres(&member, from, &removed).next();
        let chosen = centre.map_or_else(|| removed.clone(), |centre| vec![centre]);
        removed.retain(|vertex| !chosen.contains(vertex));
        let with = if removed.is_empty() { "" } else { " with " };
        format!("remove {}{with}{}", member.named.listed(&chosen), member.named.listed(&removed))
    }

    fn board(&self, position: &[i128]) -> Option<String> {
        let member = self.member(position).ok()?;
        let (named, left) = (&member.named, member.left(position));
        let Some(squares) = named.squares() else {
            let rest = named.graph.induced(&left);
            let line = |(at, &vertex)| {
                let neighbours = Vec::from_iter(rest.neighbours(at).map(|other| left[other]));
                format!("  {}: {}", named.vertex_name(vertex), named.listed(&neighbours))
                    .trim_end()
                    .to_owned()
            };
            let is_shown = !left.is_empty() && left.len() + rest.edge_count() <= MOST_SHOWN;
            return is_shown.then(|| Vec::from_iter(left.iter().enumerate().map(line)).join("\n"));
        };
        let rows = drawn(squares, |square| left.iter().any(|&vertex| squares[vertex] == square));
        let columns = rows.first().filter(|row| row.len() <= WIDEST_SHOWN)?.len();
        let head = listed((0..columns as i32).map(column_name), " ");
        let rows = rows.iter().zip(1..).map(|(row, at)| format!("{at:>4} {}", listed(row, " ")));
        Some(format!("     {head}\n{}", listed(rows, "\n")))
    }
}
