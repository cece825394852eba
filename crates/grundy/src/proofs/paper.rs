//! A theorem as a paper states it, in LaTeX.

use std::collections::BTreeMap;

use grundy_core::expr::{LOCAL, ListNode, Node, Relation, Tree};
use grundy_core::game::Order;
use grundy_core::text::counted;
use grundy_core::typeset::{Setter, typeset};
use grundy_core::words::series;
use grundy_plot::automaton::TransitionTable;
use grundy_plot::game_title;
use grundy_prove::{Claim, Role, Subject};
use grundy_research::latex::{self, verbatim};
use grundy_rules::NAMED_RULES;

use super::{Described, ProofAnswer};
use crate::{Result, VERSION};

/// The states in a panel of the table, and the most rows of all panels.
const COLUMNS: usize = 16;
const MOST_ROWS: usize = 30;

const HEAD: &str = "\\ifcsname theorem\\endcsname\\else\\newtheorem{theorem}{Theorem}\\fi
\\ifcsname proof\\endcsname\\else\\newenvironment{proof}{\\par\\noindent\\emph{Proof.}}{\\par}\\fi";

fn prose(text: &str) -> String {
    typeset(text, false, Setter::Latex)
}

fn in_dollars(name: &str) -> String {
    format!("${}$", latex::name(name))
}

/// The numbers of a position, with commas between them.
fn numbers(subject: &Subject) -> String {
    Vec::from_iter(subject.names().iter().map(|name| latex::name(name))).join(", ")
}

fn position(subject: &Subject) -> String {
    if subject.heaps == 1 { numbers(subject) } else { format!("({})", numbers(subject)) }
}

fn display(mathematics: &str) -> String {
    format!("\n\\[\n{mathematics}\n\\]\n")
}

impl ProofAnswer {
    /// The theorem and a word on its proof, to `\input` in a paper that loads amsmath.
    pub fn latex(&self) -> Result<String> {
        let (theorem, subject) = self.theorem()?;
        let of_formula =
            |formula: &String| Claim::of_formula(formula, &subject.names(), theorem.need);
        let formula = self.formula.as_ref().map(of_formula).transpose()?;
        let claim = self.proof.claim.as_ref().or(formula.as_ref());
        let statement = match claim {
            Some(claim) => {
                stated(claim, self.claim.as_deref().unwrap_or_default(), subject, &self.proof.also)
            }
            None => self.by_automaton()?,
        };
        let what = if self.of == Described::Grundy { "Grundy values" } else { "P-positions" };
        let automaton = match claim {
            Some(_) => format!(
                "With numbers written {}, the {what} are given by a finite automaton of {}",
                prose(&theorem.numeration.words()),
                counted(theorem.automaton.live_states(), "state")
            ),
            None => "The automaton was found from small positions".into(),
        };
        let shown = match theorem.lemma {
            Some(_) => "the values of a single part obey the mex rule and that play ends; sums then follow by the Sprague--Grundy theorem".into(),
            None => format!("it obeys the recursion that defines the {what}, and that play ends"),
        };
        let rest = claim.map_or("", |_| " The same procedure then decided the statement.");
        Ok(format!(
            "% Proved for all positions by Grundy {VERSION}. It needs amsmath.\n{HEAD}\n\
             \\begin{{theorem}}\\sloppy\n{}\n{}\n\\end{{theorem}}\n\\begin{{proof}}\n\
             By computer, with Grundy~{VERSION}. {automaton}.\nThe decision procedure for automatic \
             sets showed, for all positions, that {shown}.{rest}\n\\end{{proof}}\n",
            self.setting(subject),
            statement.trim_end(),
        ))
    }

    /// The game, its positions and the convention.
    fn setting(&self, subject: &Subject) -> String {
        let (shape, summary, given) =
            (subject.game.shape(), subject.game.summary(), subject.game.given_name());
        let name = prose(&given.map_or_else(|| game_title(&self.game), str::to_owned));
        let rules = match subject.game.rule_text().filter(|_| summary.contains("->")) {
            Some(rule) => format!(
                "{}In Grundy's notation, where no number may become negative, the moves are\n\
                 \\begin{{quote}}\\raggedright\\upshape\n{}\n\\end{{quote}}",
                match given.map(in_words) {
                    Some(words) => format!("Consider the game ``{name}''. {words}"),
                    None => "Consider this game. ".into(),
                },
                set_rule(&rule, subject),
            ),
            None => format!("Consider the game ``{name}''. {}", prose(&summary)),
        };
        let order = match shape.order {
            Order::Set => ", no two equal",
            Order::Partition => ", which never grow and start above~0",
            Order::Multiset | Order::Tuple => "",
        };
        let numbers = match (subject.heaps, shape.least.max(0)) {
            (1, least) => format!("an integer ${} \\ge {least}$", position(subject)),
            (_, least) => format!("${}$, with integers from~{least} on{order}", position(subject)),
        };
        let sum = match subject.heaps / subject.part().heaps {
            1 => String::new(),
            parts => format!(" It is a sum of {parts} parts, and a move is made in one of them."),
        };
        let play = match self.misere {
            true => "mis\\`ere: a player who cannot move wins",
            false => "normal: a player who cannot move loses",
        };
        let blocking = match self.proof.subjects[0].game.manner().blocked() {
            0 => String::new(),
            most => {
                format!(" Before each move the opponent may forbid up to {most} of the options.")
            }
        };
        format!("{rules}\nPlay is {play}.{blocking}\nLet the position be {numbers}.{sum}")
    }

    fn by_automaton(&self) -> Result<String> {
        let automaton = self.shown()?;
        let mut text = self.reading_with(&in_dollars).unwrap_or_default().replace('…', "\\dots");
        let (states, names) = (automaton.accepts.len(), automaton.tracks.iter());
        let panels = states.div_ceil(COLUMNS);
        let is_small = |table: &TransitionTable| panels * (table.letters.len() + 2) <= MOST_ROWS;
        text += &format!("\nThe automaton has {}", counted(states, "state"));
        let Some(TransitionTable { letters, next }) = automaton.table().filter(is_small) else {
            return Ok(text + ", and the certificate of the proof lists its transitions.");
        };
        text += ". It starts in state~0, and those that accept are underlined.\nThe table gives the \
                 next state for each letter";
        if names.len() > 1 {
            let names = Vec::from_iter(names.map(|name| in_dollars(name)));
            text += &format!(", which has one digit of each of {}", series(&names, "and"));
        }
        let columns = states.div_ceil(panels);
        text += &format!(
            ". A dot rejects, and so does a letter with no row.\n\\begin{{center}}\\normalfont\\small\\renewcommand{{\\arraystretch}}{{1.2}}\\setlength{{\\tabcolsep}}{{4pt}}\n\
             \\begin{{tabular}}{{c|*{{{columns}}}{{c}}}}\n"
        );
        for first in (0..states).step_by(columns) {
            let row = |head: &str, cell: &dyn Fn(usize) -> String| {
                let cells = Vec::from_iter((first..states.min(first + columns)).map(cell));
                format!("{head} & {} \\\\\n", cells.join(" & "))
            };
            text += if first > 0 { "\\noalign{\\medskip}\n" } else { "" };
            text += &row("state", &|state| match automaton.accepts[state] {
                true => format!("\\underline{{{state}}}"),
                false => state.to_string(),
            });
            text += "\\hline\n";
            for (at, letter) in letters.iter().enumerate() {
                text += &row(letter, &|state| {
                    next[state][at].map_or("$\\cdot$".into(), |to| to.to_string())
                });
            }
        }
        Ok(text + "\\end{tabular}\n\\end{center}")
    }
}

/// The rules in words of the named rule with this title, if there is one.
fn in_words(title: &str) -> String {
    let named = NAMED_RULES.iter().find(|rule| title.split(" (k = ").next() == Some(rule.title));
    named.map_or(String::new(), |rule| format!("{}. ", prose(rule.words)))
}

/// A rule as mathematics if that leaves no doubt, and else as it is typed.
fn set_rule(rule: &str, subject: &Subject) -> String {
    let is_plain = subject.typed().is_ok_and(|typed| !typed.has_lists());
    match is_plain && !rule.contains(['%', '^', ';', '[', '{', '_']) {
        true => prose(&grundy_plot::formula(rule, true).replace("==", "=")),
        false => verbatim(rule),
    }
}

/// The symbol of each slot in `tree`, a part of `text`. A variable of `all` or `any` keeps its name,
/// with primes if that is taken.
fn name_slots(
    tree: &Tree,
    text: &str,
    claim: &Claim,
    subject: &Subject,
    all: &mut BTreeMap<usize, String>,
) {
    let typed = || text.get(tree.span.clone()).unwrap_or_default();
    match (&tree.node, tree.list()) {
        (&Node::Variable(slot), _) if slot >= LOCAL && !all.contains_key(&slot) => {
            let own = Vec::from_iter(subject.names().iter().map(|name| latex::name(name)));
            let mut name = latex::name(typed().trim_matches(['(', ')', ' ']));
            while own.iter().chain(all.values()).any(|known| *known == name) {
                name.push('\'');
            }
            all.insert(slot, name);
        }
        (&Node::Variable(slot), _) if slot < LOCAL => {
            let symbol = match claim.roles[slot] {
                Role::Coordinate(place) => latex::name(&subject.names()[place]),
                Role::Value | Role::Function(_) => format!("\\mathcal{{G}}({})", numbers(subject)),
                Role::IsP => format!("[{} \\in \\mathcal{{P}}]", position(subject)),
                Role::Constant(value) if value < 0 => format!("({value})"),
                Role::Constant(value) => value.to_string(),
            };
            all.insert(slot, symbol);
        }
        (_, Some(ListNode::Call(slot, _))) => {
            let name =
                typed().trim_start_matches(['(', ' ']).split('(').next().unwrap_or_default().trim();
            all.insert(*slot, if name == "G" { "\\mathcal{G}".into() } else { latex::name(name) });
        }
        _ => {}
    }
    tree.children().for_each(|child| name_slots(child, text, claim, subject, all));
}

/// The sentence of a claim, with what its symbols mean.
fn stated(claim: &Claim, text: &str, subject: &Subject, also: &[String]) -> String {
    let (tree, mut symbols) = (&claim.expr.tree, BTreeMap::new());
    let others = also.iter().filter_map(|clause| clause.split_once('='));
    let others = others.map(|(name, game)| {
        format!(
            "${}$ gives the Grundy values of {}",
            latex::name(name.trim()),
            verbatim(game.trim())
        )
    });
    let mut meanings = Vec::from_iter(others);
    if claim.expr.short().is_err() || !latex::can_set(tree) {
        meanings.insert(0, "the claim is in Grundy's notation".into());
        return format!(
            "Then\n\\begin{{quote}}\\raggedright\\upshape\n{}\n\\end{{quote}}\nwhere {}.",
            verbatim(claim.expr.text()),
            series(&meanings, "and")
        );
    }
    let is_p = |tree: &Tree| match tree.node {
        Node::Variable(slot) => matches!(claim.roles.get(slot), Some(Role::IsP)),
        _ => false,
    };
    let (lead, shown) = match &tree.node {
        Node::Compare(Relation::Equal, a, b)
            if let Some((_, condition)) = [(a, b), (b, a)]
                .into_iter()
                .find(|(own, other)| is_p(own) && latex::is_condition(other)) =>
        {
            ("It is a $\\mathcal{P}$-position if and only if", &**condition)
        }
        _ => ("Then", tree),
    };
    name_slots(shown, text, claim, subject, &mut symbols);
    let mathematics = latex::statement(shown, &|slot| {
        symbols.get(&slot).cloned().unwrap_or_else(|| format!("i_{{{}}}", slot % LOCAL))
    });
    let keys = [
        ("\\mathcal{G}", "$\\mathcal{G}$ is the Grundy value"),
        (
            "\\mathcal{P}",
            "$[p \\in \\mathcal{P}]$ is 1, or true, at a $\\mathcal{P}$-position $p$ and 0 elsewhere",
        ),
        ("\\oplus", "$\\oplus$ is the nim-sum"),
    ];
    let used = keys.iter().filter(|(sign, _)| mathematics.contains(sign));
    meanings.splice(..0, used.map(|(_, meaning)| (*meaning).to_owned()));
    // Punctuation goes inside a display's last row.
    let (body, end) = ["\n\\end{gathered}", "\n\\end{cases}"]
        .into_iter()
        .find_map(|end| Some((mathematics.strip_suffix(end)?, end)))
        .unwrap_or((&mathematics, ""));
    match meanings.is_empty() {
        true => format!("{lead}{}", display(&format!("{body}.{end}"))),
        false => format!(
            "{lead}{}where {}.",
            display(&format!("{body},{end}")),
            series(&meanings, "and")
        ),
    }
}
