//! A proof as a script for Walnut, a prover for the same logic that shares no code with this one.
//!
//! The moves and the claim are written from their trees, in Walnut's own formulas. Each automaton that
//! the script takes from Grundy is pinned down by statements that Walnut decides.

mod formula;
mod game;
mod script;
mod terms;
mod translate;

use std::path::PathBuf;

use grundy_core::expr::Relation;
use grundy_core::game::Need;
use grundy_core::sequence::Play;
use grundy_core::text::counted;
use grundy_core::{Control, Error, Result};

use self::formula::{Formula, Predicate, variable};
use self::game::{establish, is_zero, legal};
use self::script::{Script, comment};
use self::terms::ScriptTerm;
use self::translate::{ScriptBinding, ScriptTranslator};
use crate::claim::{Claim, Role};
use crate::logic::Logic;
use crate::stop::{Step, StepMeter};
use crate::subject::Subject;
use crate::theorem::GameTheorem;
use crate::tracks::{VALUE, coordinate, coordinates};

/// A script on which Walnut prints TRUE.
pub struct WalnutScript {
    pub text: String,
    /// The automata that it reads, by their paths from its folder.
    pub files: Vec<(PathBuf, String)>,
}

/// A game whose automaton the script has checked.
struct CheckedGame<'t> {
    subject: &'t Subject,
    need: Need,
    automaton: Predicate,
}

impl WalnutScript {
    /// The theorems come as in [`Finding::Proved`](crate::Finding::Proved). The files take the script's `name`.
    pub fn new(
        name: &str,
        (subjects, theorems): (&[Subject], &[GameTheorem]),
        claim: Option<&Claim>,
        budget: u64,
        control: &Control,
    ) -> Result<Self> {
        let meter = StepMeter::new(budget, control);
        let logic = Logic::new(&theorems[0].numeration, &meter);
        written(name, (subjects, theorems), claim, &logic).or_else(|stop| {
            let cause = stop.reason("it is too large")?;
            Err(Error::limit(format!(
                "the theorem is proved, but has no script for Walnut: {cause}"
            )))
        })
    }
}

fn written(
    name: &str,
    (subjects, theorems): (&[Subject], &[GameTheorem]),
    claim: Option<&Claim>,
    logic: &Logic,
) -> Step<WalnutScript> {
    let (mut script, mut games) = (Script::new(name, logic)?, Vec::new());
    for (subject, theorem) in subjects.iter().zip(theorems) {
        let play = if subject.play == Play::Misere { "misère" } else { "normal" };
        script.note(&format!("The game {}, in {play} play.", subject.game.name()));
        let names = subject.names().into_iter().zip(coordinates(subject.heaps, 0));
        let names =
            Vec::from_iter(names.map(|(own, track)| format!("{} = {own}", variable(track))));
        let rule = subject.typed()?.text;
        if rule != subject.game.name() {
            script.text += &comment(&format!("Its rule: {rule}"));
        }
        script.text += &comment(&format!("Its positions: {}", names.join(", ")));
        let automaton = establish(subject, theorem, &mut script)?;
        games.push(CheckedGame { subject, need: theorem.need, automaton });
    }
    let formula = theorems[0].formula.as_deref();
    let formula =
        formula.filter(|&own| claim.and_then(|claim| claim.formula(games[0].need)) != Some(own));
    let formula = formula.map(|own| Claim::of_formula(own, &subjects[0].names(), games[0].need));
    for own in formula.transpose()?.iter().chain(claim) {
        script.note(&format!("The theorem: {}", own.expr.source()));
        state(own, &games, &mut script)?;
    }
    let head = [
        "A proof by Grundy, for Walnut 7 to check. In this folder, run",
        "    java -jar PATH/TO/Walnut-all.jar < THIS-FILE",
        &format!("Each of its {} must come out true.", counted(script.statements, "statement")),
        &format!("Numbers are written {}.", logic.numeration.words()),
    ];
    Ok(WalnutScript { text: head.map(comment).concat() + &script.text, files: script.files })
}

impl CheckedGame<'_> {
    fn is_position(&self) -> Formula {
        legal(self.subject, &coordinates(self.subject.heaps, 0))
    }

    /// Each position with its value or, for outcomes, with 0 if it is P and else 1.
    fn function(&self, script: &mut Script) -> Step<Predicate> {
        if self.need == Need::Value {
            return Ok(self.automaton.clone());
        }
        let is_bit = Formula::bound(VALUE, Relation::AtMost, 1);
        let all = [self.is_position(), is_bit, self.automaton.own().iff(is_zero(VALUE))];
        script.define("outcome", Formula::all(all))
    }
}

/// States that a claim holds at each position of the first game.
fn state(claim: &Claim, games: &[CheckedGame], script: &mut Script) -> Step<()> {
    let (tree, game, mut translator) =
        (claim.expr.short()?, &games[0], ScriptTranslator::new(script));
    let position = coordinates(game.subject.heaps, 0);
    for (slot, role) in claim.roles.iter().enumerate() {
        let terms = &mut translator.terms;
        let binding = match role {
            Role::Coordinate(place) => ScriptBinding::Number(ScriptTerm::of(coordinate(*place, 0))),
            Role::Constant(number) => ScriptBinding::Number(ScriptTerm::new(i128::from(*number))),
            Role::IsP if game.need == Need::Outcome => ScriptBinding::Truth(game.automaton.own()),
            Role::IsP => ScriptBinding::Truth(
                game.automaton.own().and(is_zero(VALUE)).exists(|own| own == VALUE),
            ),
            Role::Value if tree.reads(slot) => {
                let function = game.function(terms.script)?;
                ScriptBinding::Number(terms.the(true, |_, value| {
                    Ok(function.moved(&position, value.form.as_track().expect("it is natural")))
                })?)
            }
            Role::Function(called) if tree.find_call(&|own| own == slot).is_some() => {
                let all = games.iter().filter(|own| own.subject.game.name() == called.name());
                let all = all.map(|own| Ok((own.subject.heaps, own.function(terms.script)?)));
                ScriptBinding::Function(all.collect::<Step<_>>()?)
            }
            Role::Value | Role::Function(_) => continue,
        };
        translator.slots.insert(slot, binding);
    }
    let holds = translator.condition(tree)?;
    script.assert("theorem", game.is_position().implies(holds))
}
