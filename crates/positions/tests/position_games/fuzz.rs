//! Random rules, and random damage to them. No text may panic, the canonical form must be the same
//! game, and whatever the hints choose must agree with the plain evaluator.

use fastrand::Rng;
use grundy_core::expr::Expr;
use grundy_core::game::{Allowance, Game, Moves, Need, Question, Ruleset, Strategy};
use grundy_core::sequence::Play;
use grundy_core::{Control, Error, ErrorKind, Result, simd};
use grundy_positions::solver::strategy;
use grundy_rules::fast::{Feed, false_rows};
use grundy_rules::{NAMED_RULES, Rule};
use grundy_sequencer::Analyst;

/// The seeds of a test's cases. `GRUNDY_TEST_ROUNDS` multiplies their number, for a longer hunt.
fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    let rounds = std::env::var("GRUNDY_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    (0..count * rounds).map(Rng::with_seed)
}

/// One of the `choices` between bars, with each capital replaced by what `fill` makes of it.
fn pick(rng: &mut Rng, choices: &str, fill: &dyn Fn(&mut Rng, char) -> String) -> String {
    let choices: Vec<&str> = choices.split('|').collect();
    let choice = choices[rng.usize(..choices.len())];
    choice.chars().map(|c| if c.is_ascii_uppercase() { fill(rng, c) } else { c.into() }).collect()
}

fn expression(rng: &mut Rng, names: &[&str], depth: u32) -> String {
    let choices = match rng.u32(..=depth) {
        0 if rng.u32(..40) == 0 => "2^31|2^32|10^18|2^63|2^64|2^126|(-2^63)|(-2^126*2)",
        0 => "N|N|N|N|N|0|1|1|2|2|3|5|(-1)",
        _ => {
            "E + E|E - E|(E - E)|E*E|(2N)|-E|E/2|E/E|E % 3|E % E|N^2|gcd(E, E)|lcm(E, E)|min(E, E, E)\
             |max(E, E)|xor(E, E)|abs(E)|isqrt(E)|popcount(E)|bit_length(E)|phi(E)|is_prime(E)\
             |when(E, E, E)|(E < E)|(E <= E != E)|(E == E)|(E > E and E)|(E or E >= E)|(not E)"
        }
    };
    pick(rng, choices, &|rng, letter| match letter {
        'N' => names[rng.usize(..names.len())].into(),
        _ => expression(rng, names, depth - 1),
    })
}

fn qualifiers(rng: &mut Rng, names: &mut Vec<&'static str>, fresh: &[&'static str]) -> String {
    let mut text = String::new();
    for &name in &fresh[..rng.usize(..=fresh.len())] {
        let items =
            "1..|1..|0..|1..3|1, 2, 5|2, 4..6|1..E|0..E - 1|E..E|E..|E, E|primes|divisors(E)";
        text +=
            &format!(" for {name} in {}", pick(rng, items, &|rng, _| expression(rng, names, 1)));
        names.push(name);
        text += &pick(rng, "||| if E| if E < E| if E != E", &|rng, _| expression(rng, names, 2));
    }
    text + &pick(rng, "||| if E > 0", &|rng, _| expression(rng, names, 1))
}

/// Most coordinates stay or fall, so that play often ends.
fn position(rng: &mut Rng, head: &[&str], names: &[&str]) -> String {
    let falls = rng.usize(..head.len());
    let coordinates = head.iter().enumerate().map(|(at, &name)| {
        let choices = match at == falls {
            true => {
                "X - 1|X - 2|X - L|X - L|X - L|X - 2L|X - 1 - L|X - E|X/2 - 1|L - 1|min(E, X - 1)"
            }
            false => "X|X|X|X|X|X - 1|X - L|X - E|0|L|X + 1|E % 3",
        };
        pick(rng, choices, &|rng, letter| match letter {
            'X' => name.into(),
            'L' if names.len() > head.len() => names[rng.usize(head.len()..names.len())].into(),
            'L' => "(1)".into(),
            _ => expression(rng, names, 2),
        })
    });
    format!("({})", coordinates.collect::<Vec<_>>().join(", "))
}

fn random_rule(rng: &mut Rng) -> String {
    let head = &["x", "y", "z"][..[1, 1, 1, 2, 2, 3][rng.usize(..6)]];
    let clauses = (0..[1, 1, 1, 2, 2, 3][rng.usize(..6)]).map(|_| {
        let mut names = head.to_vec();
        let tail = qualifiers(rng, &mut names, &["s", "t"]);
        let options = "P|P|P|P|P|P, P|P, P|P, P, P|[P, P]|[P, P], P|[], P|[P]|[P, P, P]|S";
        let options = pick(rng, options, &|rng, letter| {
            if letter == 'P' {
                return position(rng, head, &names);
            }
            let mut names = names.clone();
            let tail = qualifiers(rng, &mut names, &["i"]);
            format!("[{}{tail}]", position(rng, head, &names))
        });
        format!("({}) -> {options}{tail}", head.join(", "))
    });
    clauses.collect::<Vec<_>>().join("; ")
}

fn damaged(rng: &mut Rng, text: &str) -> String {
    const PIECES: &str = "(|)|[|]|{|}|,|;|..|->|→|-|−|+|*|/|%|^|<|=|!|²| |\n|\r|#|'|\u{feff}|é|0|1|e|.|_\
                          |x|n|t| for | in | if | or |primes|divisors|min|name:|1e39";
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..rng.u32(1..=3) {
        let start = rng.usize(..=chars.len());
        let end = chars.len().min(start + rng.usize(..4));
        let piece = match rng.u32(..4) {
            0 => String::new(),
            1 => chars.iter().skip(rng.usize(..=chars.len())).take(rng.usize(..12)).collect(),
            _ => pick(rng, PIECES, &|_, letter| letter.into()),
        };
        chars.splice(start..end, piece.chars());
    }
    chars.into_iter().collect()
}

/// The plain evaluator, kept to small positions so that every case is quick.
struct Small(Rule);

impl Ruleset for Small {
    fn name(&self) -> String {
        self.0.text.clone()
    }

    fn moves(&self, position: &[i128], moves: &mut Moves<'_>) -> Result<()> {
        if position.iter().any(|&coordinate| coordinate > 40) {
            return Err(Error::limit("too large"));
        }
        self.0.options(position, &mut |option| moves.to(option))
    }

    fn coordinates(&self) -> usize {
        self.0.coordinates
    }
}

fn options(rule: &Rule, position: &[i128]) -> Option<Vec<Vec<i128>>> {
    let mut options = Vec::new();
    let walk = rule.options(position, &mut |option| {
        options.push(option.to_vec());
        if options.len() > 10_000 { Err(Error::limit("too many")) } else { Ok(()) }
    });
    walk.ok().map(|()| options)
}

/// Checks `text` if it is a rule, and says whether values could be compared.
fn check(rng: &mut Rng, text: &str) -> bool {
    let Ok(rule) = Rule::parse(text, &[]) else { return false };
    if rule.is_list || rule.manner != Default::default() {
        return false;
    }
    let again = Rule::parse(&rule.text, &[]).unwrap_or_else(|error| panic!("{text}: {error}"));
    let largest = [24, 7, 4, 2][rule.coordinates.min(4) - 1];
    let start: Vec<i128> = (0..rule.coordinates).map(|_| rng.i128(0..=largest)).collect();
    assert_eq!(again.text, rule.text, "{text}");
    assert_eq!(options(&again, &start), options(&rule, &start), "{text}");
    let play = Play::new(rng.u32(..3) == 0);
    agrees(rule, &start, play, if rng.bool() { Need::Value } else { Need::Outcome })
}

fn agrees(rule: Rule, start: &[i128], play: Play, need: Need) -> bool {
    let case = format!("{} at {start:?}, {play:?}, {need:?}", rule.text);
    let control = Control::new();
    let allowance = Allowance { budget: 2_000, ..Allowance::new(&control) };
    let plain = grundy_search::GameSearch::new(
        &Game::new(Small(rule.clone())),
        play,
        Need::Value,
        allowance,
    );
    let expected = plain.value(start);
    let (game, question) = (rule.clone().game(), Question { reach: start, play, need });
    if expected.as_ref().is_err_and(|error| error.kind() == ErrorKind::Limit) {
        // Even where play is too long to follow, no table may leave out an option.
        if let Ok(Some(table)) =
            game.rule().unwrap().table(question, Allowance { budget: 50, ..allowance })
        {
            let options = options(&rule, start).unwrap_or_default();
            assert!(options.iter().all(|option| table.value(option).is_ok()), "{case}");
        }
        return false;
    }
    let found = strategy(&game, question, Allowance { budget: 100_000, ..allowance })
        .and_then(|strategy| strategy.value(start));
    let Ok(expected) = expected else {
        // One winning move can settle an outcome before the fault is met.
        assert!(found.is_err() || need == Need::Outcome, "{case}: a fault is missed");
        return false;
    };
    let found = found.unwrap_or_else(|error| panic!("{case}: {error}"));
    match need {
        Need::Value => assert_eq!(found, expected, "{case}"),
        Need::Outcome => assert_eq!(found == 0, expected == 0, "{case}"),
    }
    if let [heap] = *start
        && let Ok(expected) = (0..=heap).map(|n| plain.value(&[n])).collect::<Result<Vec<_>>>()
    {
        let found =
            Analyst::new(play, None, &control).unwrap().values(&game, heap as u64, heap as u64);
        let found = found.unwrap_or_else(|error| panic!("{case}: {error}"));
        let found: Vec<u128> = (0..=heap as u64).map(|n| found.get(n).unwrap().into()).collect();
        assert_eq!(found, expected, "{case}");
    }
    true
}

#[test]
fn random_rules_agree_with_the_plain_evaluator() {
    let compared = seeds(1500).filter(|rng| {
        let rng = &mut rng.clone();
        let text = random_rule(rng);
        Rule::parse(&text, &[]).unwrap_or_else(|error| panic!("{error}"));
        check(rng, &text)
    });
    assert!(compared.count() > 300);
}

#[test]
fn damaged_rules_are_refused_or_agree() {
    let compared = seeds(10_000).filter(|rng| {
        let rng = &mut rng.clone();
        let text = match NAMED_RULES.get(rng.usize(..2 * NAMED_RULES.len())) {
            Some(named) => named.text.to_owned(),
            None => random_rule(rng),
        };
        let text = damaged(rng, &text);
        check(rng, &text)
    });
    assert!(compared.count() > 100);
}

#[test]
fn the_fast_and_the_plain_evaluator_agree() {
    for mut rng in seeds(5_000) {
        let mut text = expression(&mut rng, &["a", "b"], 5);
        if rng.u8(..100) == 0 {
            text =
                format!("({text}){}", [" + a", " - b/2", " or a == b"][rng.usize(..3)].repeat(500));
        }
        let (rows, most) = (rng.usize(1..20), [9, 1 << 20, 1 << 40][rng.usize(..3)]);
        let [a, b] = [9, most].map(|most| Vec::from_iter((0..rows).map(|_| rng.i64(-3..most))));
        let Ok(expr) = Expr::parse(&text, &["a", "b"]) else { continue };
        // It is false wherever the expression has the value of the first row.
        let first = expr.eval(&[a[0], b[0]]).unwrap_or(0);
        let Ok(expr) = Expr::parse(&format!("({text}) != {first}"), &["a", "b"]) else { continue };
        let value = |row: usize| expr.eval(&[a[row], b[row]]).map_err(|error| (row, error));
        let plain = (0..rows).map(value).collect::<Result<Vec<_>, _>>();
        let plain = plain.map(|values| (0..rows).filter(|&row| values[row] == 0).collect());
        for (_, level) in simd::available() {
            let call = |_, _: &[i128]| unreachable!("the scope has no function");
            let fast = false_rows(&expr, &[Feed::Column(&a), Feed::Column(&b)], &call, rows, level);
            assert_eq!(fast, plain, "{text} at {a:?} and {b:?}");
        }
    }
}
