//! Every game by its name, in the forms that people type, and the one [`Resolver`] that reads them.

use std::path::Path;
use std::sync::Arc;

use grundy_core::expr::{Expr, Scope, Token, Tokens, integer};
use grundy_core::family::{Form, Function, GameFamily, with_variables};
use grundy_core::game::{Game, MAX_HEAP};
use grundy_core::notation::{
    NAMED_GAMES, is_rule_file, not_one_game, squashed, squashes_to, unquoted,
};
use grundy_core::text::{grouped, is_blank, nearest};
use grundy_core::{Error, Result, setting};
use grundy_graphs::{GraphGame, Played};
use grundy_rules::{NAMED_RULES, NamedRule, Rule, Template};

use crate::games::chomp::Chomp;
use crate::games::euclid::Euclid;
use crate::games::fibonacci_nim::FibonacciNim;
use crate::games::halve_and_flip::HalveAndFlip;
use crate::games::moore::Moore;
use crate::games::negabinary_nim::NegabinaryNim;
use crate::games::nimble::Nimble;
use crate::games::silver_dollar::SilverDollar;
use crate::games::staircase::Staircase;
use crate::games::vector::{MAX_VECTORS, Vector};
use crate::games::welter::Welter;
use crate::games::wythoff::Wythoff;
use crate::numbers;

/// A named game, or an example of a kind of notation.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct GameEntry {
    /// The notation.
    pub game: &'static str,
    /// What the numbers of a position are.
    pub position: &'static str,
    /// The rules in a line.
    pub rules: String,
    /// The typed rule that the name stands for, if it is one.
    pub rule: Option<&'static str>,
}

/// A game that is not played heap by heap.
struct Named {
    name: &'static str,
    /// Other names in use, squashed.
    aliases: &'static [&'static str],
    /// The catalogue's lines.
    examples: &'static [&'static str],
    position: &'static str,
    /// Makes the game from the text after its name.
    make: fn(&str) -> Result<Game>,
}

const GRAPH: &str = "a graph or a board";

macro_rules! plain {
    ($name:literal, graphs $rules:ident, $aliases:expr) => {
        plain!($name, Played::new($name, GraphGame::$rules), GRAPH, $aliases)
    };
    ($name:literal, $game:expr, $position:expr, $aliases:expr) => {
        Named {
            name: $name,
            aliases: &$aliases,
            examples: &[$name],
            position: $position,
            make: |rest| match rest {
                "" => Ok(Game::of($game)),
                _ => Err(Error::input(format!(
                    "{} has no parameter, but '{rest:.40}' follows it",
                    $name
                ))),
            },
        }
    };
}

const NAMED: [Named; 16] = [
    Named {
        name: "moore",
        aliases: &["moores", "mooresnim", "moorenim"],
        examples: &["moore:2"],
        position: "heaps",
        make: |rest| Ok(Game::of(Moore { k: parameter("moore", rest)? as usize })),
    },
    plain!("nimble", Nimble, "coins' squares", []),
    plain!("welter", Welter, "coins' squares", ["welters", "sato"]),
    plain!("silver-dollar", SilverDollar, "coins' squares", []),
    plain!("staircase", Staircase, "coins per step", ["staircasenim"]),
    Named {
        name: "wythoff",
        aliases: &["wythoffs", "wythoffsnim", "wythoffnim"],
        examples: &["wythoff", "wythoff:2"],
        position: "two heaps",
        make: |rest| {
            let k = if rest.is_empty() { 1 } else { parameter("wythoff", rest)? };
            Ok(Game::of(Wythoff { k }))
        },
    },
    plain!("euclid", Euclid, "two heaps", ["euclids"]),
    Named {
        name: "vector",
        aliases: &["vectors"],
        examples: &["vector:(1,0),(1,2)"],
        position: "two heaps",
        make: vector,
    },
    plain!("fibonacci-nim", FibonacciNim, "a heap and the most that may be taken", []),
    plain!("chomp", Chomp, "row lengths", []),
    plain!("halve-and-flip", HalveAndFlip, "signed piles", ["halve&flip"]),
    plain!("negabinary-nim", NegabinaryNim, "signed piles", []),
    plain!("node-kayles", graphs NodeKayles, ["vertexkayles"]),
    plain!("arc-kayles", graphs ArcKayles, ["edgekayles"]),
    plain!("cram", graphs ArcKayles, []),
    Named {
        name: "tiles",
        aliases: &["tile"],
        examples: &["tiles:1x1,2x2"],
        position: GRAPH,
        make: |rest| tiles(rest, &[])?(&[]),
    },
];

fn tiles(text: &str, variables: &[&str]) -> Result<Function> {
    let tiles = GraphGame::tiles(text, variables)?;
    Ok(Arc::new(move |values| {
        tiles(values).map(|rules| Game::of(Played::new(rules.to_string(), rules)))
    }))
}

fn parameter(name: &str, text: &str) -> Result<u32> {
    let text = text.trim_matches(|c| is_blank(c) || "()[]{}".contains(c));
    // `k=2` is 2, but `k+1` is a template.
    let is_sum =
        text.strip_prefix(['k', 'K']).is_some_and(|rest| rest.trim_start().starts_with('+'));
    let text = text.trim_start_matches(['k', 'K', '=', ' ']);
    if text.is_empty() || is_sum {
        return Err(Error::input(format!("{name} needs its parameter, as in {name}:2")));
    }
    let k = integer(text).map_err(|error| error.within(format_args!("in {name}:k")))?;
    u32::try_from(k).ok().filter(|&k| k > 0).ok_or_else(|| {
        Error::input(format!("in {name}:k, k must be from 1 to {}, not {k}", grouped(u32::MAX)))
    })
}

fn vector(text: &str) -> Result<Game> {
    let bad = |cause: String| Error::input(format!("{cause}; write vector:(1,0),(1,2)"));
    let mut moves = Vec::new();
    for typed in text.split([')', ']', '}', ';']) {
        let pair = numbers(typed)?;
        match pair[..] {
            [] => {}
            [0, 0] => return Err(bad("the vector (0,0) is no move, so play would not end".into())),
            [a @ 0..=MAX_HEAP, b @ 0..=MAX_HEAP] => moves.push([a, b]),
            [a, b] => {
                return Err(bad(format!("({a},{b}) has a number that is not from 0 to 2^64 - 1")));
            }
            _ => return Err(bad(format!("a vector has 2 numbers, not {}", pair.len()))),
        }
    }
    moves.sort_unstable();
    moves.dedup();
    match moves.len() {
        0 => Err(bad("no vector is given".into())),
        1..=MAX_VECTORS => Ok(Game::of(Vector { moves, rule: Default::default() })),
        _ => Err(Error::limit(format!("a game has at most {} vectors", grouped(MAX_VECTORS)))),
    }
}

/// The name that `text` starts with, and what follows it.
fn split(text: &str) -> (&str, &str) {
    let text = text.trim_matches(|c| is_blank(c) || "'\"‘’“”".contains(c));
    let end = text.find(|c: char| c.is_ascii_digit() || ":=([{".contains(c));
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    (name, rest.trim_start_matches([':', '=']).trim_matches(is_blank))
}

fn named(name: &str) -> Option<&'static Named> {
    let key = squashed(name);
    let key = key.strip_suffix("game").unwrap_or(&key);
    NAMED.iter().find(|game| squashes_to(game.name, key) || game.aliases.contains(&key))
}

/// Whether `text` names a game that is not played heap by heap, such as `wythoff`.
pub fn is_position_game(text: &str) -> bool {
    named(split(text).0).is_some()
}

/// Whether `text` names a game that is played on nothing but graphs.
pub(crate) fn is_graph_game(text: &str) -> bool {
    named(split(text).0).is_some_and(|named| named.position == GRAPH)
}

/// The games that a template such as `wythoff:k` or `vector:(a,b),(c,d)` stands for. Each is read
/// from the `rest` after its name, with numbers in place of the expressions.
fn template(make: fn(&str) -> Result<Game>, rest: &str, variables: &[&str]) -> Result<Function> {
    let lists = match parameters(rest, variables) {
        Ok(lists) => lists,
        // The notation of one game allows more, as in wythoff(k=2).
        Err(error) => {
            let same = |game: Game| Arc::new(move |_: &[i64]| Ok(game.clone())) as Function;
            return make(rest).map(same).map_err(|_| error);
        }
    };
    Ok(Arc::new(move |values| {
        let mut typed = String::new();
        for list in &lists {
            let numbers = list.iter().map(|expr| Ok(expr.eval(values)?.to_string()));
            typed += &format!("({})", numbers.collect::<Result<Vec<_>>>()?.join(" "));
        }
        make(&typed)
    }))
}

/// What follows a game's name: one expression, or lists of them in brackets.
fn parameters(text: &str, variables: &[&str]) -> Result<Vec<Vec<Expr>>> {
    if !text.contains(',') || !text.starts_with(['(', '[', '{']) {
        return Ok(vec![Expr::list(text, variables)?]);
    }
    let (scope, mut tokens) = (Scope::new(text, variables), Tokens::new(text, 0)?);
    if !matches!(tokens.peek(), Token::Sign("(")) {
        tokens.unwrap_brackets();
    }
    let mut lists = Vec::new();
    while lists.is_empty() || tokens.accept(",") || tokens.peek() != Token::End {
        tokens.expect("(")?;
        let mut list = vec![scope.expression(&mut tokens)?];
        while tokens.accept(",") {
            list.push(scope.expression(&mut tokens)?);
        }
        tokens.expect(")")?;
        lists.push(list);
    }
    Ok(lists)
}

/// Reads a game's text: a typed rule or its file, a name of the catalogue, or the notation of heaps.
#[derive(Clone, Copy)]
pub struct Resolver {
    /// For what a user types, the way to read a `.game` file.
    pub open: Option<fn(&Path) -> Result<String>>,
    /// The same for the file of a graph.
    pub open_graph: Option<fn(&Path) -> Result<String>>,
}

/// What a text stands for.
pub struct Resolved {
    pub form: Form,
    /// For a rule or a template of the catalogue, a text that fixes the games and needs no file.
    pub rule: Option<String>,
    pub given_name: Option<String>,
}

impl From<Form> for Resolved {
    fn from(form: Form) -> Self {
        Self { form, rule: None, given_name: None }
    }
}

impl Resolved {
    pub fn family(self, lets: &[String], filter: Option<&str>) -> Result<GameFamily> {
        self.rule.iter().try_for_each(|rule| refuse_braced_sets(rule, lets))?;
        let mut family = GameFamily::new(self.form, lets, filter)?;
        (family.rule, family.given_name) = (self.rule, self.given_name);
        Ok(family)
    }
}

/// Fails if a variable that runs through numbers in braces stands where a set would.
fn refuse_braced_sets(rule: &str, lets: &[String]) -> Result<()> {
    let Ok(tokens) = Tokens::of_rule(rule) else { return Ok(()) };
    for (name, set) in lets.iter().filter_map(|clause| clause.split_once('=')) {
        let (name, set) = (name.trim(), set.trim());
        let is_set = |at: usize| {
            [tokens.ahead(at), tokens.ahead(at + 1)] == [Token::Sign("in"), Token::Name(name)]
                && matches!(
                    tokens.ahead(at + 2),
                    Token::End | Token::Sign("for" | "if" | "and" | "or" | ";" | ")" | "]")
                )
        };
        if set.starts_with('{') && (0..tokens.rest().len()).any(is_set) {
            return Err(Error::input(format!(
                "{} gives {name} each of these numbers in turn, but the rule uses it as a set; for \
                 that one set, write it in the rule in place of {name}, and for a family of sets, \
                 {name}=subsets(…); for the numbers, leave out the braces",
                setting("let", format_args!("{name}={set:.60}"))
            )));
        }
    }
    Ok(())
}

impl Resolver {
    /// For the text in a table, which may come from a stranger. It opens no file, and takes a range
    /// that runs backwards as empty, since a member of a family may have one.
    pub const STORED: Self = Self { open: None, open_graph: None };

    /// The rule that `text` is, names, or names the file of.
    pub fn rule(self, text: &str, variables: &[&str]) -> Result<Option<Rule>> {
        let rule = match (is_rule_file(text), self.open) {
            (false, _) => Rule::find(text, variables).transpose()?,
            (true, Some(open)) => {
                let file = unquoted(text);
                Some(Rule::of_file(file, &open(Path::new(file))?, variables)?)
            }
            (true, None) => {
                let fault =
                    format!("'{text:.60}' names a file, but the rule itself is needed here");
                return Err(Error::input(fault));
            }
        };
        if self.open.is_some() { rule.map(Rule::as_typed).transpose() } else { Ok(rule) }
    }

    /// The game or the games that `text` stands for, in which `variables` may stand for numbers.
    pub fn resolve(self, text: &str, variables: &[&str]) -> Result<Resolved> {
        if let Some(rule) = self.rule(text, variables)? {
            let (text, given_name) = (rule.text.clone(), rule.title.clone());
            let form = if rule.variables.is_empty() {
                Form::One(rule.game())
            } else {
                let template = Template::new(rule)?;
                Form::Function(Arc::new(move |values| template.game(values)))
            };
            return Ok(Resolved { form, rule: Some(text), given_name });
        }
        let mut clauses =
            unquoted(text).split(';').skip(1).filter_map(|own| own.split_whitespace().next());
        if let Some(clause) = clauses.find(|word| ["block", "loopy", "coins"].contains(word)) {
            return Err(Error::input(format!(
                "the clause '{clause}' needs a typed rule, and cannot follow a game's name; type the \
                 moves before it, as in 'n -> n - 1, n - 2; {}'",
                if clause == "block" { "block 1" } else { clause }
            )));
        }
        let (name, rest) = split(text);
        match named(name) {
            Some(named) if variables.is_empty() => Ok(Form::One((named.make)(rest)?).into()),
            Some(named) => {
                let form = Form::Function(match named.name {
                    "tiles" => tiles(rest, variables)?,
                    _ => template(named.make, rest, variables)?,
                });
                Ok(Resolved { form, rule: Some(unquoted(text).to_owned()), given_name: None })
            }
            None => Form::of_heaps(text, variables)
                .map(Resolved::from)
                .map_err(|refusal| misspelt(text).unwrap_or(refusal)),
        }
    }

    /// The one game that `text` names.
    pub fn game(self, text: &str) -> Result<Game> {
        let Form::One(game) = self.resolve(text, &[])?.form else { return Err(not_one_game(text)) };
        Ok(game)
    }

    /// The games that `text` stands for as its `variables` vary, and the same text without a file.
    pub fn template(self, text: &str, variables: &[&str]) -> Result<(Function, String)> {
        let Resolved { form, rule, .. } = self.resolve(text, variables)?;
        let games = form.function().ok_or_else(|| not_one_game(text))?;
        Ok((games, rule.unwrap_or_else(|| unquoted(text).to_owned())))
    }

    /// The family of `text`, with the variables of `lets`.
    pub fn family(self, text: &str, lets: &[String], filter: Option<&str>) -> Result<GameFamily> {
        with_variables(lets, |variables| self.resolve(text, variables))?.family(lets, filter)
    }
}

/// The game that a stored text names.
pub fn game(text: &str) -> Result<Game> {
    Resolver::STORED.game(text)
}

/// The refusal of `text` if it is nearest to a name that the notation of heap games, which suggests
/// its own, does not know.
fn misspelt(text: &str) -> Option<Error> {
    let (name, rules) = (split(text).0.trim(), || NAMED_RULES.iter().map(|rule| rule.name));
    let names = NAMED_GAMES.iter().map(|game| game.name).chain(NAMED.iter().map(|game| game.name));
    nearest(name, names.chain(["sub", "allbut"]).chain(rules()))
        .filter(|&near| is_position_game(near) || rules().any(|rule| rule == near))
        .map(|near| {
            let name = if name == near { text.trim() } else { name };
            Error::input(format!("unknown game '{name:.60}'; did you mean '{near}'?"))
        })
}

/// Every named game, and an example of each kind of notation.
pub fn entries() -> Vec<GameEntry> {
    const FORMS: [(&str, &str); 11] = [
        ("sub:1,3,4", "Take a listed number from one heap; sub:1..4 is a range"),
        ("sub:squares", "Take a square number from one heap"),
        ("sub:cubes", "Take a cube from one heap"),
        ("sub:primes", "Take a prime number from one heap"),
        ("sub:fibonacci", "Take a Fibonacci number from one heap"),
        ("sub:factorials", "Take a factorial from one heap"),
        ("sub:powers(2)", "Take 1 or a power of this base from one heap"),
        ("allbut:2,3,7", "Take any number but these from one heap"),
        ("0.77", "An octal code: digit k adds 1, 2, 4 if taking k may leave 0, 1, 2 heaps"),
        ("0.f6", "A hexadecimal code: a digit also adds 8 if 3 heaps may be left"),
        ("0.1(3)", "A code whose digits in brackets repeat for ever"),
    ];
    let heaps = |name, rules| GameEntry { game: name, position: "heaps", rules, rule: None };
    let mut entries: Vec<GameEntry> = Vec::new();
    entries.extend(NAMED_GAMES.iter().map(|game| match game.notation == game.name {
        true => heaps(game.name, game.rules.into()),
        false => heaps(game.name, format!("{} ({})", game.rules, game.notation)),
    }));
    entries.extend(FORMS.iter().map(|&(name, rules)| heaps(name, rules.into())));
    let entry = |&NamedRule { name, position, words, text, .. }: &NamedRule| GameEntry {
        game: name,
        position,
        rules: words.into(),
        rule: Some(text),
    };
    let (on_heaps, others): (Vec<_>, Vec<_>) =
        NAMED_RULES.iter().map(entry).partition(|entry| entry.position == "heaps");
    entries.extend(on_heaps);
    for named in &NAMED {
        entries.extend(named.examples.iter().filter_map(|&name| {
            let rules = game(name).ok()?.summary().trim_end_matches('.').into();
            Some(GameEntry { game: name, position: named.position, rules, rule: None })
        }));
    }
    entries.extend(others);
    entries
}
