//! What other people call our columns.

use grundy_core::family::{RESULT_COLUMNS, STATISTIC_COLUMNS, is_column_name};
use grundy_core::notation::squashed;
use grundy_core::table::{Field, Kind};

/// The column that is always text, however much `0.77` looks like a number.
pub(crate) const GAME: &str = "game";
/// Other names, squashed, with the likeliest first.
const GAMES: &str = "game games code octalcode octal octalgame ruleset rule rules notation";
const VALUES: &str = "grundy gn g grundyvalue grundyvalues grundynumber grundyn nimvalue nimvalues \
                      nimber nimbers sg sgn sgvalue spraguegrundy spraguegrundyvalue gx gk mex";
const HEAPS: &str = "heap heapsize pile pilesize n position tokens stones index x k i";
const TALLIES: &str = "count counts occurrences occurrence frequency frequencies freq times tally";
const OTHERS: [(&str, &str); 5] = [
    ("period", "period periodlength"),
    ("preperiod", "preperiod preperiodlength"),
    ("max_grundy", "maxgrundy maxg"),
    ("outcome_period", "outcomeperiod"),
    ("outcome_preperiod", "outcomepreperiod"),
];

/// What the corner of a matrix says, as in `x \ y` or `period: a \ b`.
pub(crate) struct Corner<'a> {
    pub down: &'a str,
    pub across: &'a str,
    pub value: Option<&'a str>,
}

pub(crate) fn corner(name: &str) -> Option<Corner<'_>> {
    let (down, across) = name.split_once('\\')?;
    let (value, down) = down.split_once(": ").map_or((None, down), |(v, down)| (Some(v), down));
    let (down, across) = (down.trim(), across.trim());
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_name(down) && is_name(across)).then_some(Corner { down, across, value })
}

pub(crate) fn is_game_column(name: &str) -> bool {
    name.eq_ignore_ascii_case(GAME) || corner(name).is_some_and(|names| names.down == GAME)
}

/// The place of a column among the answers of Grundy's tables, if it is one.
pub(crate) fn answer_place(name: &str) -> Option<usize> {
    let answers = RESULT_COLUMNS.iter().chain(&STATISTIC_COLUMNS);
    let others = ["outcome", "value", "grundy", "move", "count", "order", "p_order", "tame"];
    answers.chain(&others).position(|known| *known == name)
}

/// Whether a column holds a number of a position.
pub(crate) fn is_coordinate(name: &str) -> bool {
    ["heap", "x", "y"].contains(&name)
        || name.strip_prefix('h').is_some_and(|place| place.parse::<u32>().is_ok())
}

/// What the cells of a matrix over these two columns are, if its corner need not say: over a
/// position, they are its values.
pub(crate) fn implied_cells(down: &str, across: &str) -> Option<&'static str> {
    (is_coordinate(down) || is_coordinate(across)).then_some("grundy")
}

fn find(names: &[impl AsRef<str>], others: &str) -> Option<usize> {
    let letters = |name: &str| squashed(name).replace(|c: char| !c.is_alphanumeric(), "");
    let names: Vec<String> = names.iter().map(|name| letters(name.as_ref())).collect();
    others.split(' ').find_map(|other| names.iter().position(|name| name == other))
}

/// The place of the column of games.
pub(crate) fn game_column(names: &[impl AsRef<str>]) -> Option<usize> {
    names.iter().position(|name| is_game_column(name.as_ref())).or_else(|| find(names, GAMES))
}

pub(crate) fn is_values_name(name: &str) -> bool {
    find(&[name], VALUES).is_some()
}

pub(crate) fn is_heaps_name(name: &str) -> bool {
    find(&[name], HEAPS).is_some()
}

/// Whether two columns are values, and how often each occurs.
pub(crate) fn is_histogram([values, counts]: [&str; 2]) -> bool {
    (is_values_name(values) || find(&[values], "value values").is_some())
        && find(&[counts], TALLIES).is_some()
}

/// Whether a name is that of one of Grundy's columns, or another for it.
pub(crate) fn is_known(name: &str) -> bool {
    let lists = [GAMES, VALUES, HEAPS, "y h1 h2 h3 h4 outcome remoteness"].into_iter();
    is_column_name(name)
        || lists.chain(OTHERS.map(|(_, others)| others)).any(|list| find(&[name], list).is_some())
}

/// `fields` under the names that Grundy would have given them, such as `grundy` for `G(n)`.
pub(crate) fn own_names(fields: &[Field]) -> Vec<Field> {
    let names: Vec<&str> = fields.iter().map(|field| field.name.as_str()).collect();
    let has = |own: &str| names.iter().any(|name| name.eq_ignore_ascii_case(own));
    let mut renamed = fields.to_vec();
    let mut rename = |own: &str, others: &str, is_text: bool| {
        let place = find(&names, others).filter(|&at| (fields[at].kind == Kind::Text) == is_text);
        if let Some(place) = place.filter(|_| !has(own)) {
            own.clone_into(&mut renamed[place].name);
        }
        place.is_some()
    };
    rename(GAME, GAMES, true);
    OTHERS.iter().for_each(|(own, others)| _ = rename(own, others, false));
    // Beside periods, positions and counts, a short name is a family's variable.
    let is_other = find(&names, "period outcomeperiod status h1 count").is_some()
        || (has("outcome") && game_column(&names).is_some());
    if !is_other && (rename("grundy", VALUES, false) || has("outcome")) && !(has("x") && has("y")) {
        rename("heap", HEAPS, false);
    }
    // Beside a position, only a short name that comes before it can be a family's variable.
    let first = names.iter().position(|name| is_coordinate(&name.to_lowercase())).unwrap_or(0);
    let is_value = |&at: &usize| {
        let is_named = is_values_name(names[at]) || names[at].eq_ignore_ascii_case("value");
        is_named && fields[at].kind == Kind::Int && (at > first || names[at].len() > 3)
    };
    if (has("h1") || (has("x") && has("y")))
        && !has("outcome")
        && !renamed.iter().any(|field| field.name.eq_ignore_ascii_case("grundy"))
        && let Some(at) = (0..names.len()).find(is_value)
    {
        renamed[at].name = "grundy".into();
    }
    renamed
}
