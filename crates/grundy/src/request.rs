//! What the requests for a family share. Each such option is declared here, once.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

/// Declares a request that has its own fields, and those that every family takes. The words after
/// it name the further options that it takes, in the order in which they stand here.
macro_rules! family_request {
    (
        $(#[$about:meta])* pub struct $name:ident { $($own:tt)* }
        $(list: $games:ident, $check:ident;)? $(calls: $also:ident;)?
        $(line: $at:ident;)?
    ) => {
        $crate::request::declare! { $(#[$about])* $name { $($own)* }
            /// A template's variables, such as `"b=a+1..100"`, outermost first.
            #[serde(rename = "let")]
            lets: Vec<String>,
            /// A condition that the family's members must meet.
            #[serde(rename = "where")]
            filter: Option<String>,
            $(
                /// A file that lists the games, in place of a notation.
                #[serde(serialize_with = "crate::request::lossy_path")]
                $games: Option<std::path::PathBuf>,
                /// A conjecture over the columns and the variables, and over `is_p` where a row is a
                /// position. Only its counterexamples are given, and a sweep's undecided rows.
                $check: Option<String>,
            )?
            $(
                /// Games that the conjecture calls, such as `"W=wythoff"` for `W(x, y)`. They may use
                /// the variables.
                $also: Vec<String>,
            )?
            $(
                /// A line of positions, such as `"(5, n)"`, whose n stands for the heap, or a grid's
                /// plane, such as `"(x, y, 1)"`. It may use the variables.
                $at: Option<String>,
            )?
            /// The positions that each game's search may hold, by default ten million; in a
            /// sweep, the steps that each quotient may take, by default a million.
            budget: Option<u64>,
            /// Whether the player who moves last loses.
            misere: bool,
            /// The most heaps of each game among which a period is sought, if not its default.
            limit: Option<u64>,
            /// In a loopy game, the largest number that is looked at. By default it grows until the
            /// rows are settled or the budget ends.
            bound: Option<u64>,
            /// Part I, from 0, of N parts of a family. The parts in order are the whole.
            shard: Option<(u64, u64)>,
            /// A file from which the same request goes on.
            #[serde(skip_serializing)]
            checkpoint: Option<std::path::PathBuf>,
            #[doc(hidden)]
            #[serde(rename = "own_rules", skip_deserializing)]
            #[serde(skip_serializing_if = "crate::own::OwnGames::has_notation")]
            own: Option<$crate::own::OwnGames>,
        }
    };
}

macro_rules! declare {
    (
        $(#[$about:meta])* $name:ident { $($own:tt)* }
        $($(#[$doc:meta])* $option:ident: $type:ty,)*
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name { $($own)* $($(#[$doc])* pub $option: $type,)* }

        impl $name {
            /// The options that it shares with other requests.
            #[allow(clippy::needless_update, dead_code, reason = "one of them has every option")]
            pub(crate) fn options(&self) -> $crate::request::FamilyOptions {
                $crate::request::FamilyOptions { $($option: self.$option.clone(),)* ..Default::default() }
            }

            /// The request with those options, for a front end.
            #[doc(hidden)]
            #[allow(clippy::needless_update, reason = "one of them has no other field")]
            pub fn with_options(self, options: $crate::request::FamilyOptions) -> Self {
                Self { $($option: options.$option,)* ..self }
            }
        }
    };
}

pub(crate) use declare;
pub(crate) use family_request;

family_request! {
    /// Which games a request means besides their notation, and how they run.
    pub struct FamilyOptions {}
    list: games, check; calls: also; line: at;
}

/// `request` as a table stores it. The words of `keys` are part of the format: they give the order,
/// and one that ends in `?` is left out if it has its default. So is any other key, which goes last.
pub(crate) fn stored<R: Serialize + Default>(request: &R, keys: &str) -> Map<String, Value> {
    let (given, default) = (json!(request), json!(R::default()));
    let others = given.as_object().into_iter().flat_map(Map::keys).map(|key| (key.as_str(), false));
    let listed =
        keys.split_whitespace().map(|key| (key.trim_end_matches('?'), !key.ends_with('?')));
    let kept = listed.chain(others).filter(|&(key, always)| always || given[key] != default[key]);
    kept.map(|(key, _)| (key.to_owned(), given[key].clone())).collect()
}

/// The first of the words `keys` whose field in `request` is not as by default.
pub(crate) fn first_given<'k, R: Serialize + Default>(
    request: &R,
    keys: &'k str,
) -> Option<&'k str> {
    let (given, default) = (json!(request), json!(R::default()));
    keys.split_whitespace().find(|&key| given[key] != default[key])
}

/// Writes a path into metadata even if it is not UTF-8.
pub(crate) fn lossy_path<S: Serializer>(path: &Option<PathBuf>, to: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(Path::to_string_lossy).serialize(to)
}
