use std::cell::Cell;

use grundy::{Control, Error, ErrorKind, Outcome, Output, Result, Rules, Search, TableRequest};

/// Wythoff's game, which fails at a heap of 13 and counts how often it is asked.
#[derive(Default)]
struct Queen {
    asked: Cell<u32>,
}

impl Rules for Queen {
    type Position = (i64, i64);

    fn options(&self, &(x, y): &(i64, i64)) -> Result<Vec<(i64, i64)>> {
        self.asked.set(self.asked.get() + 1);
        if x == 13 {
            return Err(Error::new(ErrorKind::Input, "unlucky"));
        }
        let steps = (1..=x.max(y)).flat_map(|n| [(x - n, y), (x, y - n), (x - n, y - n)]);
        Ok(steps.filter(|&(x, y)| x >= 0 && y >= 0).collect())
    }

    fn describe(&self, position: &(i64, i64)) -> String {
        format!("{position:?}")
    }
}

#[test]
fn own_rules_give_the_catalogues_tables() {
    let mut search = Search::new(Queen::default());
    for (misere, all) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut request = TableRequest::new("wythoff", 2, 12);
        (request.misere, request.all) = (misere, all);
        let pair = |heaps: &[i64]| Ok(Some((heaps[0], heaps[1])));
        let own = search.table(&request, false, pair, Output::memory()).unwrap();
        let known = grundy::table(&request, Output::memory(), &Control::new()).unwrap();
        assert_eq!(own.rows.to_string(), known.rows.to_string());
    }
    assert!(search.rules().asked.get() <= 2 * 13 * 13);
}

#[test]
fn an_error_in_the_rules_is_passed_on_and_spoils_nothing() {
    let mut search = Search::new(Queen::default());
    assert_eq!(search.grundy(&(20, 20), false).unwrap_err().to_string(), "unlucky");
    assert_eq!(search.outcome(&(6, 10), false), Ok(Outcome::P));
    assert_eq!(search.outcome(&(2, 2), true), Ok(Outcome::P));
    assert_eq!(search.winning_moves(&(4, 5), false).unwrap(), [(3, 5), (1, 2)]);
}
