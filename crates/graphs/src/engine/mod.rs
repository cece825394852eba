//! The one engine of all games on graphs.
//!
//! A move needs one set of vertices and removes another. A *part* is a set of vertices that the
//! remaining moves link, and a position is the sum of its parts. `layout` gives each vertex a bit,
//! `frame` lists options, `keys` gives each part its key, `search` asks for values, and `table` holds
//! the answers. `mirror` spares the search of a position with a copying strategy.

mod checkpoint;
mod frame;
mod keys;
mod layout;
mod matching;
mod mirror;
mod room;
mod search;
mod set;
mod table;
mod team;
mod tiny;
mod trees;

use std::any::Any;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use checkpoint::{Fact, Setting, TableCheckpoint};
use frame::{BitFrame, Remains};
use grundy_core::simd::{self, Level};
use grundy_core::{Control, Result};
use layout::BitLayout;
use mirror::Mirrors;
use room::Room;
use search::Worker;
use set::Set;
use table::{Facts, MOST_HOSTS, PartKey, PartTable};
use team::{Team, Workplace};

use crate::game::GraphGame;
use crate::graph::Graph;

/// One thread opens so many parts before mirrors are sought and the other threads are called.
const ALONE_FOR: u64 = 512;

/// A connected piece of a graph.
struct Component {
    vertices: Vec<usize>,
    graph: Graph,
    layout: BitLayout,
    /// Its [`BitFrame`], once there is one.
    frame: Option<Box<dyn Any + Send + Sync>>,
    mirrors: OnceLock<Mirrors>,
}

/// Solves positions of games on graphs. What it learns of one serves the next.
#[derive(Default)]
pub struct GraphSolver {
    room: Room,
    is_alone: bool,
    level: Option<Level>,
    table: Option<PartTable>,
    hosts: HashMap<Setting, u16>,
    checkpoint: Option<Mutex<TableCheckpoint>>,
    /// The game and the graph of the last question.
    last: Option<(GraphGame, Graph, Vec<Component>)>,
}

impl GraphSolver {
    /// A solver on all threads of the current pool, whose table takes at most `memory` bytes, or
    /// half of what is free.
    pub fn new(memory: Option<u64>) -> Self {
        Self { room: Room::new(memory), ..Self::default() }
    }

    /// A solver on one thread, for unrelated graphs: it keeps nothing of one for the next.
    pub fn alone(memory: Option<u64>) -> Self {
        Self { is_alone: true, ..Self::new(memory) }
    }

    /// Goes on from the checkpoint at `path`, and adds to it.
    pub fn with_checkpoint(self, path: &Path) -> Result<Self> {
        let checkpoint = Some(Mutex::new(TableCheckpoint::open(path)?));
        Ok(Self { checkpoint, hosts: HashMap::new(), table: None, last: None, ..self })
    }

    /// Uses this instruction set.
    pub fn with_level(self, level: Level) -> Self {
        Self { level: Some(level), ..self }
    }

    /// The Grundy value of the whole graph.
    pub fn value(&mut self, game: &GraphGame, graph: &Graph, control: &Control) -> Result<u32> {
        self.answer(game, graph, &Vec::from_iter(0..graph.vertices()), None, control)
    }

    /// The value when just the vertices `left` remain or, with a `guess` that is wrong, any other
    /// number. A guess is often far quicker to judge.
    pub fn answer(
        &mut self,
        asked: &GraphGame,
        graph: &Graph,
        left: &[usize],
        guess: Option<u32>,
        control: &Control,
    ) -> Result<u32> {
        let is_last = self.last.as_ref().is_some_and(|last| (&last.0, &last.1) == (asked, graph));
        let game = match asked {
            GraphGame::Tiles(_) if !is_last && !graph.is_board() => {
                return asked.moves(graph).map(|_| 0);
            }
            GraphGame::Tiles(tiles) if matches!(tiles[..], [(1, 2) | (2, 1)]) => {
                &GraphGame::ArcKayles
            }
            _ => asked,
        };
        let takes_edges = *game == GraphGame::ArcKayles;
        if graph.vertices() <= tiny::MOST_VERTICES
            && (takes_edges || *game == GraphGame::NodeKayles)
        {
            return Ok(tiny::value(takes_edges, graph, left));
        }
        let last = self.last.take().filter(|_| is_last);
        let mut last =
            last.unwrap_or_else(|| (asked.clone(), graph.clone(), self.pieces(game, graph)));
        let widest = last.2.iter().map(|piece| piece.layout.width()).max().unwrap_or(0);
        let sum = match widest.div_ceil(64) {
            ..=1 => Self::sum::<1>,
            2 => Self::sum::<2>,
            3 | 4 => Self::sum::<4>,
            5..=8 => Self::sum::<8>,
            _ => Self::sum::<16>,
        };
        let sum = sum(self, game, &mut last.2, left, guess, control);
        if let Some(checkpoint) = &mut self.checkpoint {
            checkpoint.get_mut().unwrap_or_else(PoisonError::into_inner).save(true)?;
        }
        self.last = sum.is_ok().then_some(last);
        sum
    }

    /// The pieces of a graph, from the smallest to the largest.
    fn pieces(&mut self, game: &GraphGame, graph: &Graph) -> Vec<Component> {
        let mut pieces = graph.pieces(&(0..graph.vertices()).collect::<Vec<_>>());
        pieces.sort_by_key(Vec::len);
        if self.is_alone || self.hosts.len() + 3 * pieces.len() > MOST_HOSTS {
            self.hosts.clear();
            self.table = None;
        }
        let piece = |vertices: Vec<usize>| {
            let graph = graph.induced(&vertices);
            let is_board = matches!(game, GraphGame::Tiles(_));
            let layout = if is_board { BitLayout::of_board(&graph) } else { BitLayout::of(&graph) };
            Component { vertices, graph, layout, frame: None, mirrors: OnceLock::new() }
        };
        pieces.into_iter().map(piece).collect()
    }

    fn sum<const W: usize>(
        &mut self,
        game: &GraphGame,
        pieces: &mut [Component],
        left: &[usize],
        guess: Option<u32>,
        control: &Control,
    ) -> Result<u32> {
        let threads = if self.is_alone { 1 } else { rayon::current_num_threads() };
        let level = *self.level.insert(self.level.map_or_else(simd::chosen, Ok)?);
        let table = RwLock::new(self.room.fit(self.table.take(), W, threads)?);
        let (mut sum, count) = (0, pieces.len());
        for (index, piece) in pieces.iter_mut().enumerate() {
            if piece.frame.is_none() {
                piece.frame = Some(Box::new(self.frame::<W>(game, piece, &table)?));
            }
            let places = left.iter().filter_map(|vertex| piece.vertices.binary_search(vertex).ok());
            let set = Set::of(places.map(|place| piece.layout.bits[place]));
            let guess = guess.filter(|_| index + 1 == count).map(|guess| guess ^ sum);
            let (room, checkpoint) = (&self.room, self.checkpoint.as_ref());
            let place = Workplace { level, table: &table, room, checkpoint, control };
            sum ^= self.search::<W>(piece, place, set, guess, threads)?;
        }
        self.table = table.into_inner().ok();
        Ok(sum)
    }

    /// A piece's frame. The table gets what the checkpoint knows of its hosts.
    fn frame<const W: usize>(
        &mut self,
        game: &GraphGame,
        piece: &Component,
        table: &RwLock<PartTable>,
    ) -> Result<BitFrame<W>> {
        let mut new = Vec::new();
        let frame = BitFrame::new(game, &piece.graph, &piece.layout, |host| {
            let next = self.hosts.len() as u16;
            *self.hosts.entry((game.to_string(), host)).or_insert_with_key(|setting| {
                new.push((next, setting.clone()));
                next
            })
        })?;
        let Some(checkpoint) = &self.checkpoint else { return Ok(frame) };
        let mut checkpoint = checkpoint.lock().unwrap_or_else(PoisonError::into_inner);
        for (host, setting) in new {
            for Fact { mut words, facts, .. } in checkpoint.enter(host, &setting)? {
                words.resize(words.len().max(W), 0);
                if let Ok(words) = words.try_into() {
                    self.learn::<W>(table, &PartKey { bits: Set(words), host }, Facts(facts));
                }
            }
        }
        Ok(frame)
    }

    fn search<const W: usize>(
        &self,
        piece: &Component,
        place: Workplace,
        set: Set<W>,
        guess: Option<u32>,
        threads: usize,
    ) -> Result<u32> {
        let frame = piece.frame.as_ref().and_then(|frame| frame.downcast_ref::<BitFrame<W>>());
        let frame = frame.expect("a graph has one width");
        let found = OnceLock::new();
        let work = |team: &Team| {
            let mut worker = Worker::new(team, frame, set.len());
            let value = match guess {
                Some(guess) => worker.sum_is(set, guess).map(|is| guess ^ u32::from(!is)),
                None => worker.sum(set),
            };
            if let Ok(value) = value {
                found.get_or_init(|| value);
            }
            team.end();
        };
        let run = |threads, allowance| {
            let team = Team::new(place, threads, allowance);
            // The entries of many short searches add up.
            team.make_room();
            match threads {
                1 => work(&team),
                _ => rayon::in_place_scope(|scope| {
                    (1..threads).for_each(|_| scope.spawn(|_| work(&team)));
                    work(&team);
                }),
            }
            team.result().map(|()| found.get().copied())
        };
        if let Some(value) = run(1, ALONE_FOR)? {
            return Ok(value);
        }
        let mirrors = piece.mirrors.get_or_init(|| Mirrors::of(&piece.graph, &piece.layout, frame));
        if mirrors.answer(frame, set) {
            return Ok(0);
        }
        let options = frame.moves.iter().filter(|(needs, _)| set.holds(*needs));
        for left in options.map(|(_, it)| set - it.removes).filter(|&it| mirrors.answer(frame, it))
        {
            let Remains { part, others, sum } = frame.split(left);
            if others.is_empty() && !part.is_empty() {
                self.learn(place.table, &frame.keys.of(part), Facts::exactly(sum));
            }
        }
        Ok(run(threads, u64::MAX)?.expect("such a team ends with an answer or an error"))
    }

    /// Adds to the table while no search runs.
    fn learn<const W: usize>(&self, table: &RwLock<PartTable>, key: &PartKey<W>, facts: Facts) {
        let mut table = table.write().unwrap_or_else(PoisonError::into_inner);
        if table.is_full_with(table.learn(key, facts).into()) {
            self.room.make(&mut table);
        }
    }
}
