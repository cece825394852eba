//! Graphs as people give them: by name, in a file, or written out in a word.

mod board;
mod cells;
mod edges;
mod headers;
pub mod nauty;

use std::path::Path;

use cells::{FileLine, cells, is_comment};
use edges::EdgeList;
use grundy_core::notation::{GraphName, unquoted};
use grundy_core::text::shortened;
use grundy_core::words::listed;
use grundy_core::{Error, Result, argument};
use nauty::{Coded, CodedLines};

use crate::graph::Graph;
use crate::named::{GraphNaming, NamedGraph, drawn};

/// The most bytes of a file that holds one graph.
pub const MOST_BYTES: usize = 32 << 20;

/// Gives the text of a file.
pub type Open = fn(&Path) -> Result<String>;

/// Whether `text`, which is no list of numbers, is rather a graph than a faulty list.
pub fn is_graph(text: &str) -> bool {
    let word = unquoted(text);
    word.starts_with(['{', ':', '>']) && word.contains(['"', ':', '>'])
        || word.contains('#')
        || word.contains(['-', ',']) && cells::items(word).is_some_and(|items| items.len() > 1)
        || Coded::new(word).is_ok()
        || names_a_file(word)
}

fn names_a_file(text: &str) -> bool {
    let path = Path::new(text);
    let ending = path.extension().and_then(|ending| ending.to_str()).unwrap_or("");
    path.exists()
        || ending.starts_with(char::is_alphabetic)
        || (text.contains('/') && cells::is_word(text))
}

/// Whether a file is graph6 or sparse6: by its name, or since it has no edge and ends in such a word.
fn is_coded(lines: &[FileLine], source: &str) -> bool {
    let rows = lines.iter().filter(|line| !is_comment(line.text)).map(|line| cells(line.text));
    let mut rows = rows.map(|row| Vec::from_iter(row.into_iter().filter(|cell| !cell.is_empty())));
    let last = rows.rfind(|row| !row.is_empty()).unwrap_or_default();
    let is_coded = match last[..] {
        // A title may stand above a graph.
        [word] if Coded::new(word).is_ok() => rows.filter(|row| row.len() == 2).count() < 2,
        [word] => nauty::is_coded(word) && rows.all(|row| row.len() < 2),
        _ => last.is_empty(),
    };
    is_coded || [".g6", ".s6"].iter().any(|ending| source.to_lowercase().ends_with(ending))
}

impl NamedGraph {
    /// Reads a graph's name, its file, or what such a file would hold. In a word, `/` ends the row
    /// of a board and a comma ends an edge.
    pub fn read(text: &str, open: Option<Open>) -> Result<Self> {
        let (word, shown) = (unquoted(text), |word| shortened(word, 40));
        let is_name = word.split_once('(').is_some_and(|(name, _)| {
            name.trim().chars().all(char::is_alphabetic) && !name.is_empty()
        });
        match open {
            _ if word.starts_with("{\"") => Self::of_json(word),
            _ if word.contains('\n') || text.contains('\n') => {
                Self::of_text(text, "the graph").map(Self::filed)
            }
            _ if GraphName::is_meant(word, &[]) || GraphName::parse(word, &[]).is_ok() => {
                let named = Self::of_name(&GraphName::parse(word, &[])?, &[])?;
                Ok(if word.contains('(') {
                    named
                } else {
                    Self::new(named.graph, word.replace(' ', ""), named.naming)
                })
            }
            _ if let board = word.replace(" by ", "x")
                && board != word
                && GraphName::is_meant(&board, &[]) =>
            {
                Self::read(&board, open)
            }
            _ if word.contains('#') && word.split('/').all(board::is_row) => {
                Self::of_text(&word.replace('/', "\n"), &shown(word))
            }
            Some(open) if names_a_file(word) => {
                Self::of_text(&open(Path::new(word))?, word).map(Self::filed)
            }
            _ if is_name => Self::of_name(&GraphName::parse(word, &[])?, &[]),
            _ if cells::items(word).is_some() => Self::of_text(word, &shown(word)),
            _ if let Ok(coded) = Coded::new(word) => {
                Ok(Self::new(Graph::of_coded(coded), shown(word), GraphNaming::Numbers))
            }
            _ => Err(Error::input(format!(
                "'{word:.40}' is no graph; give one such as 3x5 or cycle(7), a file, or graph6"
            ))),
        }
    }

    fn filed(mut self) -> Self {
        self.is_from_file = true;
        self
    }

    /// The graph that has these vertices and edges, and any other ends of those.
    pub fn of_edges<'a>(
        vertices: impl IntoIterator<Item = &'a str>,
        edges: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self> {
        let mut list = EdgeList::default();
        vertices.into_iter().try_for_each(|name| list.vertex(name).map(drop))?;
        edges.into_iter().try_for_each(|(one, other)| list.edge(one, other))?;
        let mut named = Self::of_list(list, "")?;
        named.title = format!("({})", named.size());
        Ok(named)
    }

    /// The form in which Python hands a graph over.
    fn of_json(text: &str) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct Given {
            vertices: Vec<String>,
            edges: Vec<(String, String)>,
        }
        let given: Given = serde_json::from_str(text)
            .map_err(|cause| Error::input(format!("this is no graph: {cause}")))?;
        Self::of_edges(
            given.vertices.iter().map(String::as_str),
            given.edges.iter().map(|(a, b)| (&**a, &**b)),
        )
    }

    fn of_list(EdgeList { names, edges }: EdgeList, title: &str) -> Result<Self> {
        // Numbers keep their order, which the engine's moves and the answers then have too.
        let mut order = Vec::from_iter(0..names.len());
        if names.iter().all(|name| name.parse::<i64>().is_ok()) {
            order.sort_by_key(|&vertex| names[vertex].parse::<i64>().ok());
        }
        let mut graph = Graph::new(names.len())?;
        edges.into_iter().for_each(|(a, b)| graph.join(a, b));
        let names = order.iter().map(|&vertex| names[vertex].clone()).collect();
        Ok(Self::new(graph.induced(&order), title, GraphNaming::Given(names)))
    }

    /// The one graph of a file's `text`, in any of the formats.
    fn of_text(text: &str, source: &str) -> Result<Self> {
        let line =
            |(at, text): (usize, _)| FileLine { source, number: at + 1, text: str::trim_end(text) };
        let lines: Vec<FileLine> =
            text.trim_start_matches('\u{feff}').lines().enumerate().map(line).collect();
        if board::is_board(&lines) {
            return Ok(Self::new(
                Graph::board(board::squares(&lines)?)?,
                source,
                GraphNaming::Squares,
            ));
        }
        if !is_coded(&lines, source) {
            return Self::of_list(edges::read(&lines)?, source);
        }
        let (mut reader, mut found) = (CodedLines::default(), None);
        for line in &lines {
            if let Some((_, coded)) = reader.read(line.text).map_err(|error| line.blame(error))?
                && found.replace(coded).is_some()
            {
                let graphs = argument("graphs");
                return Err(
                    line.fault(format!("here is a second graph; sweep takes many, with {graphs}"))
                );
            }
        }
        let coded = found.ok_or_else(|| Error::input(format!("{source} holds no graph")))?;
        Ok(Self::new(Graph::of_coded(coded), source, GraphNaming::Numbers))
    }

    /// A word that [`NamedGraph::read`] reads as the same graph, apart from its names.
    pub fn word(&self) -> String {
        let Some(squares) =
            self.squares().filter(|squares| !squares.is_empty() && self.graph.is_board())
        else {
            return nauty::graph6(self.graph.vertices(), self.graph.edges());
        };
        let rows = drawn(squares, |square| squares.contains(&square));
        listed(rows.into_iter().map(String::from_iter), "/")
    }
}

impl Graph {
    #[inline]
    pub fn of_coded(coded: Coded) -> Self {
        let mut graph = Self::new(coded.vertices).expect("its size was checked");
        coded.edges(|a, b| graph.join(a, b));
        graph
    }
}
