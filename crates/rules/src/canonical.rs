//! The canonical form: a rule's own tokens, each in its plain spelling, with even spacing.

use grundy_core::Result;
use grundy_core::expr::{FUNCTIONS, MORE_FUNCTIONS, Token, Tokens};

/// The canonical form of clauses that parse, with the variables in `values` replaced.
pub(crate) fn spaced(text: &str, values: &[(&str, i64)]) -> Result<String> {
    let mut tokens = Tokens::of_rule(text)?;
    let mut out = String::new();
    // Whether the last token ends a value, so that `-` subtracts and `2t` multiplies.
    let mut after_value = false;
    loop {
        let token = tokens.take();
        let starts_value = matches!(token, Token::Name(_) | Token::Sign("("));
        if after_value && starts_value {
            out.push('*');
        }
        let is_powers = |name| name == "powers" && values.iter().all(|value| value.0 != name);
        let is_call = matches!(token, Token::Name(name) if is_function(name) || is_powers(name))
            && tokens.peek() == Token::Sign("(");
        match token {
            Token::End => return Ok(out.trim_end_matches([';', ' ']).to_owned()),
            Token::Number(value) => out += &value.to_string(),
            Token::Name(name) if is_call => out += &name.to_lowercase(),
            Token::Name(name) => match values.iter().find(|(variable, _)| *variable == name) {
                Some((_, value @ ..0)) => out += &format!("({value})"),
                Some((_, value)) => out += &value.to_string(),
                None => out += name,
            },
            Token::Sign(";") if out.is_empty() || out.ends_with("; ") => {}
            Token::Sign(sign @ ("," | ";" | "not")) => out.extend([sign, " "]),
            Token::Sign("=") => out += " == ",
            Token::Sign(sign @ ("+" | "-")) if !after_value => out += sign,
            Token::Sign(sign @ ("*" | "/" | "^" | ".." | "(" | ")" | "[" | "]" | "{" | "}")) => {
                out += sign;
            }
            Token::Sign(sign) => out.extend([" ", sign, " "]),
        }
        after_value = !is_call
            && matches!(token, Token::Number(_) | Token::Name(_) | Token::Sign(")" | "]" | "}"));
    }
}

/// Whether a rule calls `name`, so that no variable of it can be named so.
pub(crate) fn is_function(name: &str) -> bool {
    let mut functions = FUNCTIONS.iter().chain(&MORE_FUNCTIONS).chain(&["divisors"]);
    functions.any(|function| function.eq_ignore_ascii_case(name))
}
