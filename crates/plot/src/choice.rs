//! Choices from a closed list, which a request holds as text.

use grundy_core::text::{shortened, suggestion};
use grundy_core::{Error, Result};

/// Declares an enum that converts to and from text. Each member has a list of names, of which the
/// first is the one that is shown. `$what` is what a message calls a member.
#[macro_export]
macro_rules! choice {
    ($(#[$doc:meta])* $choice:ident, $what:literal {
        $($(#[$about:meta])* $member:ident = $names:expr,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $choice {
            $($(#[$about])* $member,)*
        }

        impl $choice {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$member),*];
            const NAMES: &[&[&str]] = &[$(&$names),*];

            /// The name in a request.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize][0]
            }
        }

        impl std::str::FromStr for $choice {
            type Err = grundy_core::Error;

            fn from_str(typed: &str) -> grundy_core::Result<Self> {
                Ok(Self::ALL[$crate::find_choice($what, typed, Self::NAMES)?])
            }
        }

        impl From<$choice> for String {
            fn from(choice: $choice) -> Self {
                choice.name().into()
            }
        }
    };
}

/// The place of the member that `typed` names.
pub fn find_choice(what: &str, typed: &str, members: &[&[&str]]) -> Result<usize> {
    let matches = |name: &&str| name.eq_ignore_ascii_case(typed.trim());
    members.iter().position(|names| names.iter().any(matches)).ok_or_else(|| {
        let names: Vec<&str> = members.iter().map(|names| names[0]).collect();
        let (shown, all) = (shortened(typed, 60), names.join(", "));
        let hint = suggestion(typed, names);
        Error::input(format!("there is no {what} '{shown}' (the {what}s are {all}){hint}"))
    })
}
