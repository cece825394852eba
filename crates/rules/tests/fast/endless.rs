//! Endless ranges against the same rules with a bound far past any move.

use std::collections::BTreeSet;

use grundy_core::Result;
use grundy_rules::Rule;

use crate::random::{chosen, expression};
use crate::{rule, seeds};

fn options(rule: &Rule, position: &[i128]) -> Result<BTreeSet<Vec<i128>>> {
    let mut options = BTreeSet::new();
    rule.options(position, &mut |option| {
        options.insert(option.to_vec());
        Ok(())
    })?;
    Ok(options)
}

/// Checks that the members up to `far`, one by one, make no option that the endless range lacks.
/// One that fails makes none. It is false if the rule is refused.
#[track_caller]
fn drops_no_move(text: &str, position: &[i128], far: i64) -> bool {
    let Ok(found) = options(&rule(&text.replace('T', "1..")), position) else { return false };
    let each = Rule::parse(&text.replace('T', "member"), &["member"]).unwrap();
    for member in (1..far).chain([1_000, 1_001, 65_537, 1 << 40]) {
        let own = options(&each.bind(&[member]).unwrap(), position).unwrap_or_default();
        assert!(own.is_subset(&found), "{text} at {position:?} drops a move of {member}");
    }
    true
}

#[test]
fn random_arithmetic_drops_no_move() {
    let mut accepted = 0;
    for mut rng in seeds(1500) {
        let shape = "n -> {n - (A)|n - (A)|A|min(A, n)} for t in T{|| if B| if (B) <= n}";
        let [option, condition] = [3, 2].map(|depth| expression(&mut rng, &["n", "t", "t"], depth));
        let text = chosen(&mut rng, shape).replace('A', &option).replace('B', &condition);
        // A rule that is true to its text may still have a hundred million moves.
        let is_small = !["46341", "21474", "40000"].iter().any(|large| text.contains(large));
        accepted += usize::from(is_small && drops_no_move(&text, &[rng.i128(0..12)], 60));
    }
    assert!(accepted > 300, "{accepted}");
}

#[test]
fn inner_loops_and_sums_drop_no_move() {
    let templates = [
        "(x, y) -> (x - {i|t|t - i|i/2}, y - {t - i|i|t/3|i*i - t}) for t in T \
         for i in {0..min(t, 40)|t..t + 2|t/2|1, 3|divisors(t)}{|| if i != y| if i + t > x or i < 2}",
        "(x, y) -> [({i|x - i}, y) for i in {x - t|1|t}..{min(t, 50)|x - 1|3}] for t in T{|| if t < y}",
        "(x, y) -> [(x / t, y), (max(x - t, 0), {y % t|y - i})] for t in T for i in 0..{1|y}",
    ];
    let mut accepted = 0;
    for mut rng in seeds(300) {
        let template = templates[rng.usize(..templates.len())];
        let text = chosen(&mut rng, template);
        accepted += usize::from(drops_no_move(&text, &[rng.i128(0..9), rng.i128(0..9)], 50));
    }
    assert!(accepted > 200, "{accepted}");
}
