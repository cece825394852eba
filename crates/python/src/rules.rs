//! A Python function as a game.
//!
//! A position is a list of *parts*, each one number. A heap that fits in 64 bits is its own number.
//! Any other object is numbered when it is first met.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use grundy::OwnGames;
use grundy_core::game::*;
use grundy_core::sequence::Play;
use grundy_core::text::grouped;
use grundy_core::words::changes;
use grundy_core::{Control, Result};
use grundy_search::GameSearch;
use grundy_search::key::Key;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};

use crate::waiting::{Running, in_python};

/// The number of the first object.
const OBJECTS: i128 = 1 << 64;
/// The options that an explanation lists.
const EXPLAINED: usize = 20;
/// How deep lists within a position become tuples.
const NESTING: usize = 200;
/// Options between looks at Python's signals.
const CHECK_EVERY: u64 = 1 << 16;

/// The options of one part, each as its number of parts and then the parts.
type Options = Vec<i128>;

/// What is known of one function's game.
#[pyclass(frozen, module = "grundy._native", name = "Memo")]
pub struct OwnMemo {
    on_heaps: bool,
    /// The class of an option that is a sum.
    sum: Py<PyAny>,
    objects: Py<PyList>,
    places: Py<PyDict>,
    /// In normal and in misère play.
    values: [Arc<grundy_search::Memo<Key>>; 2],
    /// Of the parts that have stood in a sum, which a misère search meets again and again.
    options: Mutex<HashMap<i128, Arc<Options>>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pymethods]
impl OwnMemo {
    #[new]
    fn new(py: Python<'_>, on_heaps: bool, sum: Py<PyAny>) -> Self {
        let (objects, places) = (PyList::empty(py).unbind(), PyDict::new(py).unbind());
        let (values, options) = Default::default();
        Self { on_heaps, sum, objects, places, values, options }
    }

    #[inline]
    fn number(&self, part: &Bound<'_, PyAny>) -> PyResult<i128> {
        let py = part.py();
        if self.on_heaps {
            match part.extract::<i64>() {
                Err(error) if error.is_instance_of::<PyOverflowError>(py) => {}
                heap => return heap.map(i128::from),
            }
        }
        let (part, places) = (hashable(part, NESTING)?, self.places.bind(py));
        if let Some(place) = places.get_item(&*part)? {
            return Ok(OBJECTS + i128::from(place.extract::<i64>()?));
        }
        let objects = self.objects.bind(py);
        objects.append(&*part)?;
        places.set_item(&*part, objects.len() - 1)?;
        Ok(OBJECTS + objects.len() as i128 - 1)
    }

    fn part<'py>(&self, py: Python<'py>, number: i128) -> PyResult<Bound<'py, PyAny>> {
        match i64::try_from(number) {
            Ok(heap) => Ok(heap.into_pyobject(py)?.into_any()),
            Err(_) => self.objects.bind(py).get_item((number - OBJECTS) as usize),
        }
    }
}

impl OwnMemo {
    #[inline]
    fn push(&self, option: &Bound<'_, PyAny>, options: &mut Options) -> PyResult<()> {
        let is_sum = match self.on_heaps {
            true => option.is_instance_of::<PyTuple>() || option.is_instance_of::<PyList>(),
            false => option.get_type_ptr().cast() == self.sum.as_ptr(),
        };
        if !is_sum {
            options.extend([1, self.number(option)?]);
            return Ok(());
        }
        let Ok(parts) = option.cast::<PyTuple>() else {
            return self.push(&option.cast::<PyList>()?.to_tuple(), options);
        };
        options.push(parts.len() as i128);
        parts.iter_borrowed().try_for_each(|part| self.number(&part).map(|n| options.push(n)))
    }
}

/// `part`, with tuples in place of lists.
#[inline]
fn hashable<'a, 'py>(
    part: &'a Bound<'py, PyAny>,
    depth: usize,
) -> PyResult<Cow<'a, Bound<'py, PyAny>>> {
    if depth == 0 || !part.is_instance_of::<PyList>() {
        return Ok(Cow::Borrowed(part));
    }
    let list = part.cast::<PyList>()?;
    if !list.iter().any(|item| item.is_instance_of::<PyList>()) {
        return Ok(Cow::Owned(list.to_tuple().into_any()));
    }
    let items = list.iter().map(|item| hashable(&item, depth - 1).map(Cow::into_owned));
    let items = items.collect::<PyResult<Vec<_>>>()?;
    Ok(Cow::Owned(PyTuple::new(part.py(), items)?.into_any()))
}

/// A function in one call: the attributes of `Own` in python/grundy/_own.py.
#[derive(FromPyObject)]
struct OwnRules {
    name: String,
    options: Py<PyAny>,
    ordered: bool,
    loopy: bool,
    budget: u64,
    memo: Py<OwnMemo>,
    label: Py<PyAny>,
    start: Vec<i128>,
}

/// What the numbers of a request are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NumberKind {
    /// The heaps of a sequence, from 0. Their options may still be negative.
    Heaps,
    Parts,
    /// Heaps or, in other rules, the items of one tuple.
    Coordinates,
}

impl NumberKind {
    /// Those of a sequence, along the line `at` if there is one.
    pub fn along(at: &Option<String>) -> Self {
        if at.is_some() { Self::Coordinates } else { Self::Heaps }
    }
}

impl Running {
    /// The job's own rules, if it has any: one game, or the `family` of a function from its
    /// variables' values to rules.
    pub fn games(&self, family: Option<&str>, numbers: NumberKind) -> Result<Option<OwnGames>> {
        let Some(rules) = self.2.first() else { return Ok(None) };
        let Some(name) = family else {
            return Ok(Some(OwnGames::one(game(in_python(|py| rules.extract(py))?, numbers).0)));
        };
        let member = in_python(|py| Ok(rules.clone_ref(py)))?;
        let family = grundy::Family::from_fn(name, move |values| {
            Ok(game(in_python(|py| member.call1(py, (values,))?.extract(py))?, numbers))
        });
        Ok(family.own)
    }

    /// The position that each of the job's own rules is asked about.
    pub fn positions(&self) -> impl Iterator<Item = Result<grundy::Position>> {
        self.2.iter().map(|own| {
            let mut own: OwnRules = in_python(|py| own.extract(py))?;
            let start = std::mem::take(&mut own.start);
            game(own, NumberKind::Parts).position(start)
        })
    }
}

fn game(own: OwnRules, numbers: NumberKind) -> grundy::Game {
    grundy::Game(Game::of(OwnGame { own: Arc::new(own), numbers }))
}

impl OwnRules {
    /// Calls the function.
    fn listed(&self, py: Python<'_>, number: i128) -> PyResult<Options> {
        let (Self { name, budget, .. }, memo) = (self, self.memo.get());
        let part = memo.part(py, number)?;
        let given = self.options.bind(py).call1((&part,))?;
        let items = given.try_iter().map_err(|error| match given.hasattr("__iter__") {
            Ok(true) => error,
            _ => PyTypeError::new_err(format!(
                "{name}({part:?}) must give a list of options, not {given:?}"
            )),
        })?;
        let mut options = Vec::with_capacity(32);
        for (count, option) in (1..).zip(items) {
            memo.push(&option?, &mut options).map_err(|error| {
                if !memo.on_heaps || !error.is_instance_of::<PyTypeError>(py) {
                    return error;
                }
                PyTypeError::new_err(format!(
                    "an option of {name}({part}) is not a heap or a tuple of heaps: {}",
                    error.value(py)
                ))
            })?;
            if count > *budget {
                return Err(PyValueError::new_err(format!(
                    "{part:?} has more than {} options; budget= allows more",
                    grouped(budget)
                )));
            }
            if count.is_multiple_of(CHECK_EVERY) {
                py.check_signals()?;
            }
        }
        Ok(options)
    }

    fn kept(&self, part: i128) -> Option<Arc<Options>> {
        locked(&self.memo.get().options).get(&part).cloned()
    }
}

#[derive(Clone)]
struct OwnGame {
    own: Arc<OwnRules>,
    numbers: NumberKind,
}

impl OwnGame {
    /// The moves of one part, which stands `at` these places.
    fn moves_of(&self, part: i128, at: Range<usize>, moves: &mut Moves<'_>) -> Result<()> {
        let (kept, mut listed) = (self.own.kept(part), Options::new());
        if kept.is_none() {
            listed = in_python(|py| self.own.listed(py, part))?;
        }
        let mut options = &kept.as_deref().unwrap_or(&listed)[..];
        while let [count, rest @ ..] = options {
            let parts;
            (parts, options) = rest.split_at(*count as usize);
            // As in the built-in games, a heap of 0 stands just where nothing else is left.
            let has_zero = parts.len() != 1 && (parts.is_empty() || parts.contains(&0));
            if has_zero && self.own.memo.get().on_heaps && self.is_idle(0) {
                let left: Vec<_> = parts.iter().copied().filter(|&heap| heap != 0).collect();
                moves.edit(at.clone(), if left.is_empty() { &[0] } else { &left })?;
            } else {
                moves.edit(at.clone(), parts)?;
            }
        }
        Ok(())
    }

    fn is_on_tuples(&self) -> bool {
        self.numbers == NumberKind::Coordinates && !self.own.memo.get().on_heaps
    }

    fn parts<'a>(&self, position: &'a [i128]) -> Result<Cow<'a, [i128]>> {
        if !self.is_on_tuples() || position.iter().all(|&n| n >= OBJECTS) {
            return Ok(position.into());
        }
        let items = position.iter().map(|&coordinate| coordinate as i64);
        in_python(|py| {
            Ok(vec![self.own.memo.get().number(PyTuple::new(py, items)?.as_any())?].into())
        })
    }
}

impl Definition for OwnGame {
    fn name(&self) -> String {
        self.own.name.clone()
    }

    fn moves(&self, position: &[i128], moves: &mut Moves<'_>) -> Result<()> {
        match self.parts(position)?[..] {
            [part] => self.moves_of(part, 0..position.len(), moves),
            _ => (0..position.len())
                .try_for_each(|at| self.moves_of(position[at], at..at + 1, moves)),
        }
    }

    fn manner(&self) -> Manner {
        if self.own.loopy { Manner::Loopy } else { Manner::Plain }
    }

    /// That of an object is its largest number, if it is one or a tuple.
    fn largest(&self, position: &[i128]) -> u128 {
        let size = |item: &Bound<'_, PyAny>| match item.extract::<i128>() {
            Err(error) if error.is_instance_of::<PyOverflowError>(item.py()) => u128::MAX,
            number => number.map_or(0, i128::unsigned_abs),
        };
        let of_object = |py: Python<'_>, number| {
            let part = self.own.memo.get().part(py, number)?;
            Ok(part.cast::<PyTuple>().map_or(size(&part), |items| {
                items.iter().map(|item| size(&item)).fold(0, u128::max)
            }))
        };
        let of_part = |&number: &i128| match number < OBJECTS {
            true => number.unsigned_abs(),
            false => in_python(|py| of_object(py, number)).unwrap_or(0),
        };
        position.iter().map(of_part).fold(0, u128::max)
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Remembered
    }

    fn shape(&self) -> Shape {
        let order = if self.own.ordered { Order::Tuple } else { Order::Multiset };
        match self.numbers {
            NumberKind::Heaps => Shape::HEAPS,
            NumberKind::Coordinates if self.is_on_tuples() => {
                Shape { order, part: None, ..Shape::PILES }
            }
            NumberKind::Coordinates | NumberKind::Parts => Shape::PILES,
        }
    }

    /// If the function fails here, it fails again when the search comes to the part.
    fn is_idle(&self, part: i128) -> bool {
        let options = self.own.kept(part).or_else(|| {
            let options = Arc::new(in_python(|py| self.own.listed(py, part)).ok()?);
            locked(&self.own.memo.get().options).insert(part, options.clone());
            Some(options)
        });
        options.is_some_and(|options| options.is_empty())
    }

    fn reduce(&self, parts: &mut Vec<i128>) {
        // Play may come back to the coordinates that it started from, as an object.
        if self.own.loopy
            && let Ok(Cow::Owned(object)) = self.parts(parts)
        {
            *parts = object;
        }
        if parts.len() > 1 || (self.own.memo.get().on_heaps && parts[..] == [0]) {
            parts.retain(|&part| !self.is_idle(part));
            parts.sort_unstable();
        }
    }

    fn strategy(
        &self,
        Question { play, .. }: Question,
        Allowance { control, .. }: Allowance,
    ) -> Result<Option<Shortcut>> {
        let OwnRules { memo, budget, .. } = &*self.own;
        // A table counts the positions that it has asked for, and one position counts its search.
        let shown =
            if self.numbers == NumberKind::Parts { control.clone() } else { control.quiet() };
        if control.progress().unit.is_empty() {
            control.begin(0, "positions");
        }
        let game = Game::of(Self { numbers: NumberKind::Parts, ..self.clone() });
        let search = GameSearch::new(
            &game,
            play,
            Need::Value,
            Allowance { budget: *budget, ..Allowance::new(&shown) },
        );
        let search =
            search.remembering(memo.get().values[usize::from(play == Play::Misere)].clone());
        shortcut(Solved { function: self.clone(), game, search, play, control: control.clone() })
    }
}

impl Presentation for OwnGame {
    fn summary(&self) -> String {
        format!("The game is {}.", self.name())
    }

    fn describe(&self, position: &[i128]) -> String {
        let part = |&part| in_python(|py| Ok(format!("{:?}", self.own.memo.get().part(py, part)?)));
        position.iter().flat_map(part).collect::<Vec<_>>().join(" + ")
    }

    fn label(&self, position: &[i128], brackets: bool) -> Option<String> {
        in_python(|py| self.own.label.call1(py, (position.to_vec(), brackets))?.extract(py)).ok()
    }

    fn phrase(&self, from: &[i128], at: Range<usize>, with: &[i128]) -> String {
        if from.iter().chain(with).all(|&part| part < OBJECTS) && !with.is_empty() {
            return changes(&from[at], with);
        }
        let [from, to] = [&from[at], with].map(|parts| self.label(parts, true).unwrap_or_default());
        format!("{from} → {to}")
    }
}

/// Answers from the function's memo.
struct Solved {
    function: OwnGame,
    /// The same function, on parts.
    game: Game,
    search: GameSearch,
    play: Play,
    control: Control,
}

impl Strategy for Solved {
    fn value(&self, position: &[i128]) -> Result<u128> {
        let value = self.search.value(&self.function.parts(position)?);
        self.control.advance(1);
        value
    }

    /// Where the order of a tuple does not matter, its other orders are left out.
    fn moves_to(&self, position: &[i128], target: u128, visit: &mut Visit<'_>) -> Result<bool> {
        let OwnRules { memo, ordered, .. } = &*self.function.own;
        let mut seen = HashSet::new();
        let mut is_new = |py: Python<'_>, part| {
            let part = memo.get().part(py, part)?;
            let Ok(items) = part.cast::<PyTuple>() else { return Ok(true) };
            let items = items.iter().map(|item| memo.get().number(&item));
            let mut items = items.collect::<PyResult<Vec<_>>>()?;
            items.sort_unstable();
            Ok(seen.insert(items))
        };
        Game::of(self.function.clone()).options(position, &mut |at, with| {
            let is_alone = !ordered && position.len() == 1 && with.len() == 1;
            if self.value(&edited(position, at.clone(), with))? == target
                && (!is_alone || in_python(|py| is_new(py, with[0]))?)
            {
                visit(at, with)?;
            }
            Ok(())
        })?;
        Ok(true)
    }

    fn is_additive(&self) -> bool {
        self.play == Play::Normal && self.function.own.memo.get().on_heaps
    }

    fn explain(&self, position: &[i128], _: Allowance<'_>) -> Result<Vec<String>> {
        let (mut text, mut seen) = ("The options:".to_owned(), HashSet::new());
        let adds = self.play == Play::Normal;
        self.game.options(position, &mut |at, with| {
            let option = edited(position, at, with);
            if seen.insert(option.clone()) && seen.len() <= EXPLAINED {
                let (label, value) = (self.game.label(&option, true), self.value(&option)?);
                let outcome = if value == 0 { 'P' } else { 'N' };
                text += &format!("\n  {} is {outcome}", label.unwrap_or_default());
                text.extend(adds.then(|| format!(", with value {value}")));
            }
            Ok(())
        })?;
        if let more @ 1.. = seen.len().saturating_sub(EXPLAINED) {
            text += &format!("\n  … and {} more", grouped(more));
        }
        let value = self.value(position)?;
        text += match value {
            0 => "\nNo move reaches a P-position.",
            _ => "\nA move to a P-position wins.",
        };
        text.extend(adds.then(|| format!(" The least value that no option has is {value}.")));
        Ok(vec![text])
    }
}
