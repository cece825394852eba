//! The commands of a script, and the files of the automata that it reads.

use std::path::{Path, PathBuf};

use grundy_core::expr::Relation;
use grundy_core::text::grouped;
use grundy_core::words::listed;
use hashbrown::HashMap;

use super::formula::{Formula, Predicate, variable};
use crate::automaton::{Automaton, StoredAutomaton, Track};
use crate::logic::{LinearForm, Logic};
use crate::stop::{Step, open};

/// The most lines of a file, and the most bytes of a script.
const MOST_TRANSITIONS: usize = 2_000_000;
const MOST_BYTES: usize = 1 << 24;

pub struct Script<'a> {
    pub logic: &'a Logic<'a>,
    /// Walnut's name for the numeration.
    base: String,
    /// Every name starts with it, so that several scripts may share a folder.
    prefix: String,
    pub text: String,
    pub files: Vec<(PathBuf, String)>,
    pub statements: usize,
    /// How often each word has been made into a name.
    uses: HashMap<&'static str, usize>,
    /// The predicates that are defined once, by what defines them.
    known: HashMap<String, Predicate>,
}

/// Any text as a line that Walnut skips.
pub fn comment(text: &str) -> String {
    let breaks = |own: char| own.is_control() || own.is_whitespace();
    format!("# {}\n", text.replace(breaks, " "))
}

/// An automaton in Walnut's format, with this alphabet for each track.
fn listing(automaton: &Automaton, alphabet: &str) -> Step<String> {
    let Some(StoredAutomaton { states, accepting, transitions }) =
        automaton.listed(MOST_TRANSITIONS)
    else {
        return open(format!(
            "an automaton has more than {} transitions",
            grouped(MOST_TRANSITIONS)
        ));
    };
    let mut text = vec![alphabet; automaton.tracks().len()].join(" ") + "\n";
    let mut transitions = transitions.into_iter().peekable();
    for state in 0..states {
        text += &format!("\n{state} {}\n", u8::from(accepting.binary_search(&state).is_ok()));
        while let Some((_, digits, to)) = transitions.next_if(|own| own.0 == state) {
            for digit in digits {
                text += &digit.map_or("* ".into(), |digit| format!("{digit} "));
            }
            text += &format!("-> {to}\n");
        }
    }
    Ok(text)
}

impl<'a> Script<'a> {
    pub fn new(name: &str, logic: &'a Logic<'a>) -> Step<Self> {
        let plain = name.bytes().map(|byte| match byte.is_ascii_alphanumeric() || byte == b'_' {
            true => char::from(byte).to_string(),
            false => format!("_{byte:02x}"),
        });
        let coefficients = listed(logic.numeration.coefficients(), "x").replace('-', "m");
        let is_base = logic.numeration.is_base();
        let (text, files, statements, uses, known) = Default::default();
        let base = format!("msd_{}{coefficients}", if is_base { "" } else { "grundy" });
        let prefix = format!("g_{}", String::from_iter(plain));
        let mut own = Self { logic, base, prefix, text, files, statements, uses, known };
        if !is_base {
            own.custom_base()?;
        }
        Ok(own)
    }

    /// Walnut orders the valid words by itself. From that order it proves the addition, by induction.
    fn custom_base(&mut self) -> Step<()> {
        let logic = self.logic;
        let digits = format!("{{{}}}", listed(0..logic.numeration.radix(), ","));
        let valid = logic.valid(logic.truth(true), &[0])?;
        let addition = logic.holding(2, &LinearForm::of(0).plus(1, &LinearForm::of(1))?)?;
        for (automaton, end) in [(valid, ""), (addition, "_addition")] {
            let path = Path::new("Custom Bases").join(format!("{}{end}.txt", self.base));
            self.files.push((path, listing(&automaton, &digits)?));
        }
        self.note("The custom base adds rightly, by induction.");
        let next = self.name("next");
        self.command("def", &next, "x<y & ~(Ez (x<z & z<y))")?;
        self.state("add", "Ax,y,z ((~(Et t<y)) => (x+y=z <=> x=z))")?;
        self.state("add", "Ax,y,z (x+y=z => y<=z)")?;
        self.state(
            "add",
            &format!("Ax,y,z,u,v ((${next}(y,u) & ${next}(z,v)) => (x+y=z <=> x+u=v))"),
        )
    }

    pub fn note(&mut self, text: &str) {
        self.text += &format!("\n{}", comment(text));
    }

    fn name(&mut self, word: &'static str) -> String {
        let uses = self.uses.entry(word).or_default();
        *uses += 1;
        format!("{}_{word}{uses}", self.prefix)
    }

    fn command(&mut self, verb: &str, name: &str, formula: &str) -> Step<()> {
        self.text += &format!("{verb} {name} \"?{} {formula}\";\n", self.base);
        if self.text.len() > MOST_BYTES {
            return open(format!("the script would pass {} MB", MOST_BYTES >> 20));
        }
        self.logic.meter.spend(formula.len())
    }

    fn state(&mut self, word: &'static str, sentence: &str) -> Step<()> {
        let name = self.name(word);
        self.statements += 1;
        self.command("eval", &name, sentence)
    }

    /// Has Walnut decide that a formula holds for all values of its variables.
    pub fn assert(&mut self, word: &'static str, formula: Formula) -> Step<()> {
        self.state(word, &formula.always().to_string())
    }

    /// Walnut takes the arguments in the order of their names.
    pub fn define(&mut self, word: &'static str, formula: Formula) -> Step<Predicate> {
        let (formula, name) = (formula.opened(), self.name(word));
        self.command("def", &name, &formula.to_string())?;
        let mut tracks = Vec::from_iter(formula.free);
        tracks.sort_by_key(|&track| variable(track));
        Ok(Predicate { name, tracks })
    }

    /// One of Grundy's automata, as a file.
    pub fn import(&mut self, word: &'static str, automaton: &Automaton) -> Step<Predicate> {
        let name = self.name(word);
        let path = Path::new("Automata Library").join(format!("{name}.txt"));
        self.files.push((path, listing(automaton, &self.base)?));
        Ok(Predicate { name, tracks: automaton.tracks().to_vec() })
    }

    /// The words on the tracks 0, 1, 2, … that match a regular expression.
    pub fn regular(&mut self, word: &'static str, width: usize, pattern: String) -> Predicate {
        if !self.known.contains_key(&pattern) {
            let (name, bases) = (self.name(word), vec![&*self.base; width].join(" "));
            self.text += &format!("reg {name} {bases} \"{pattern}\";\n");
            let tracks = Vec::from_iter(0..width as Track);
            self.known.insert(pattern.clone(), Predicate { name, tracks });
        }
        self.known[&pattern].clone()
    }

    /// The triples in which each digit of the last is this function of the others' digits.
    pub fn digitwise(&mut self, digit: impl Fn(i128, i128) -> i128) -> Predicate {
        let radix = self.logic.numeration.radix() as i128;
        let pairs = (0..radix * radix).map(|pair| (pair / radix, pair % radix));
        let letters = Vec::from_iter(pairs.map(|(a, b)| format!("[{a},{b},{}]", digit(a, b))));
        self.regular("bits", 3, format!("({})*", letters.join("|")))
    }

    /// That a form stands in this relation to 0. A constant past Walnut's 32 bits is given by its digits.
    pub fn sign(&mut self, form: &LinearForm, relation: Relation, spare: Track) -> Step<Formula> {
        let size = form.constant.unsigned_abs();
        if form.terms.iter().any(|term| i32::try_from(term.1.abs()).is_err()) {
            return open("a factor is past Walnut's 32 bits");
        }
        if form.terms.is_empty() || i32::try_from(size).is_ok() {
            return Ok(Formula::sign(form, relation));
        }
        let digits = self.logic.numeration.digits(size).into_iter().map(|own| format!("[{own}]"));
        let number = self.regular("number", 1, format!("[0]*{}", String::from_iter(digits)));
        let form = LinearForm { constant: 0, ..form.clone() }
            .plus(form.constant.signum(), &LinearForm::of(spare))?;
        Ok(number.of(&[spare]).and(Formula::sign(&form, relation)).exists(|own| own == spare))
    }

    /// The pairs (n, ⌊βn⌋), with the statements of `logic/beatty.rs` that pin them down.
    pub fn beatty(&mut self) -> Step<Predicate> {
        if let Some(known) = self.known.get("beatty") {
            return Ok(known.clone());
        }
        let own = self.import("beatty", self.logic.beatty()?)?;
        let [a, b] = [0, 1].map(|at| self.logic.numeration.coefficients()[at]);
        let (f, left, right) = (&own.name, (-b).max(0), b.max(0));
        self.note(&format!(
            "{f} is the floor of c*n, where c > 1 and c*c = {a}*c + {b}: it is a function, it adds to within 1, and its slope is c."
        ));
        let plus = |factor: i64| if factor == 0 { String::new() } else { format!("+{factor}*n") };
        let (square, lower) = (format!("v{}", plus(left)), format!("{a}*u{}", plus(right)));
        for sentence in [
            format!("An Eu ${f}(n,u)"),
            format!("An,u ((${f}(n,u) & n=1) => u>0)"),
            format!("An,u,v ((${f}(n,u) & ${f}(n,v)) => u=v)"),
            format!("Au,v,w ((Em,n (${f}(m,u) & ${f}(n,v) & ${f}(m+n,w))) => (w=u+v | w=u+v+1))"),
            format!(
                "An,u,v ((${f}(n,u) & ${f}(u,v)) => ({square}<={lower}+2 & {lower}<={square}+2))"
            ),
        ] {
            self.state("slope", &sentence)?;
        }
        self.known.insert("beatty".into(), own.clone());
        Ok(own)
    }
}
