//! From tokens to an expression's operations, by recursive descent of bounded depth.

use std::ops::Range;
use std::sync::Arc;

use super::{Binary, Expr, FUNCTIONS, MORE_FUNCTIONS, Op, Orders, Token, Tokens, Unary};
use crate::Result;
use crate::text::suggestion;

/// How deep brackets, signs and powers may nest.
const MAX_DEPTH: usize = 64;

/// The names that the expressions in one text may use.
pub struct Scope<'a> {
    source: Arc<str>,
    names: &'a [&'a str],
    /// Says what to do about a name that is not among them.
    pub advise: fn(&str, &[&str]) -> String,
}

impl<'a> Scope<'a> {
    pub fn new(source: &str, names: &'a [&'a str]) -> Self {
        let advise = |name: &str, names: &[&str]| match suggestion(
            name,
            names.iter().copied().chain(FUNCTIONS).chain(MORE_FUNCTIONS),
        ) {
            hint if hint.is_empty() && !names.is_empty() => {
                format!("; the names here are {}", names.join(", "))
            }
            hint => hint,
        };
        Self { source: source.into(), names, advise }
    }

    /// The same text and advice, with other names.
    pub fn with_names<'b>(&self, names: &'b [&'b str]) -> Scope<'b> {
        Scope { source: self.source.clone(), names, advise: self.advise }
    }

    /// Parses one expression and leaves the tokens after it.
    pub fn expression(&self, tokens: &mut Tokens) -> Result<Expr> {
        self.parse(tokens, |parser| parser.logic(true))
    }

    /// Parses arithmetic alone. With `dash_ends`, a dash outside brackets ends it.
    pub fn arithmetic(&self, tokens: &mut Tokens, dash_ends: bool) -> Result<Expr> {
        self.parse(tokens, |parser| parser.sum(dash_ends))
    }

    fn parse(&self, tokens: &mut Tokens, rule: impl Fn(&mut Parser) -> Result<()>) -> Result<Expr> {
        let start = tokens.span().start;
        let mut parser = Parser { scope: self, tokens, ops: Vec::new(), depth: 0 };
        rule(&mut parser)?;
        let span = start..parser.tokens.taken_to();
        Ok(Expr { ops: parser.ops, source: self.source.clone(), span })
    }
}

struct Parser<'p, 't> {
    scope: &'p Scope<'p>,
    tokens: &'p mut Tokens<'t>,
    ops: Vec<(Op, Range<usize>)>,
    depth: usize,
}

impl Parser<'_, '_> {
    /// Adds an operation that stands for the text from `start` to here.
    fn emit(&mut self, op: Op, start: usize) {
        self.ops.push((op, start..self.tokens.taken_to()));
    }

    fn start(&self) -> usize {
        self.tokens.span().start
    }

    /// Points the jumps at `places` to the next operation.
    fn land(&mut self, places: &[usize]) {
        let here = self.ops.len();
        for &place in places {
            if let Op::Link(_, end) | Op::Decide(_, end) | Op::Branch(end) | Op::Jump(end) =
                &mut self.ops[place].0
            {
                *end = here;
            }
        }
    }

    fn nested(&mut self, rule: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.depth == MAX_DEPTH {
            let message = format!("the expression is nested more than {MAX_DEPTH} deep");
            return Err(self.tokens.error(message, self.tokens.span()));
        }
        self.depth += 1;
        rule(self)?;
        self.depth -= 1;
        Ok(())
    }

    /// A chain of `or` (if `is_or`) or of `and`.
    fn logic(&mut self, is_or: bool) -> Result<()> {
        let (start, mut jumps) = (self.start(), Vec::new());
        loop {
            if is_or {
                self.logic(false)?
            } else {
                self.negation()?
            }
            if !self.tokens.accept(if is_or { "or" } else { "and" }) {
                break;
            }
            jumps.push(self.ops.len());
            self.emit(Op::Decide(is_or, 0), start);
        }
        if !jumps.is_empty() {
            self.land(&jumps);
            self.emit(Op::Truth(true), start);
        }
        Ok(())
    }

    fn negation(&mut self) -> Result<()> {
        let start = self.start();
        if !self.tokens.accept("not") {
            return self.comparison();
        }
        self.nested(Self::negation)?;
        self.emit(Op::Truth(false), start);
        Ok(())
    }

    fn orders(&self) -> Option<Orders> {
        match self.tokens.peek() {
            Token::Sign(sign @ ("<" | "<=" | "=" | ">=" | ">")) => {
                Some(['<', '=', '>'].map(|order| sign.contains(order)))
            }
            Token::Sign("!=") => Some([true, false, true]),
            _ => None,
        }
    }

    fn comparison(&mut self) -> Result<()> {
        let (start, mut jumps) = (self.start(), Vec::new());
        self.sum(false)?;
        while let Some(orders) = self.orders() {
            self.tokens.take();
            self.sum(false)?;
            if self.orders().is_some() {
                jumps.push(self.ops.len());
                self.emit(Op::Link(orders, 0), start);
            } else {
                self.emit(Op::Compare(orders), start);
            }
        }
        self.land(&jumps);
        Ok(())
    }

    fn sum(&mut self, dash_ends: bool) -> Result<()> {
        let start = self.start();
        self.product()?;
        loop {
            let op = match self.tokens.peek() {
                Token::Sign("+") => Binary::Add,
                Token::Sign("-") if !dash_ends => Binary::Subtract,
                _ => return Ok(()),
            };
            self.tokens.take();
            self.product()?;
            self.emit(Op::Binary(op), start);
        }
    }

    fn product(&mut self) -> Result<()> {
        let start = self.start();
        // `4s` is 4*s, but readers disagree on `1/4s` and `2^4s`, so those need their `*`.
        let mut may_imply = true;
        self.signed()?;
        loop {
            let op = match self.tokens.peek() {
                Token::Sign("*") => Binary::Multiply,
                Token::Sign("/") => Binary::Divide,
                Token::Sign("%") => Binary::Remainder,
                Token::Name(_) | Token::Sign("(") if self.tokens.touches() => {
                    let after_power = self.ops.last().is_some_and(|(op, span)| {
                        *op == Op::Binary(Binary::Power) && span.end == self.tokens.taken_to()
                    });
                    if !may_imply || after_power {
                        return Err(self.tokens.unexpected("'*' or brackets"));
                    }
                    self.signed()?;
                    self.emit(Op::Binary(Binary::Multiply), start);
                    continue;
                }
                _ => return Ok(()),
            };
            may_imply = op == Binary::Multiply;
            self.tokens.take();
            self.signed()?;
            self.emit(Op::Binary(op), start);
        }
    }

    fn signed(&mut self) -> Result<()> {
        let start = self.start();
        if self.tokens.accept("+") {
            return self.nested(Self::signed);
        }
        if self.tokens.accept("-") {
            self.emit(Op::Number(0), start);
            self.nested(Self::signed)?;
            self.emit(Op::Binary(Binary::Subtract), start);
            return Ok(());
        }
        self.atom()?;
        if self.tokens.accept("^") {
            self.nested(Self::signed)?;
            self.emit(Op::Binary(Binary::Power), start);
        }
        Ok(())
    }

    fn atom(&mut self) -> Result<()> {
        let span = self.tokens.span();
        let op = match self.tokens.peek() {
            Token::Number(value) => Op::Number(value),
            Token::Sign("(") => {
                self.tokens.take();
                self.nested(|parser| parser.logic(true))?;
                return self.tokens.expect(")");
            }
            Token::Name(name) => {
                if let Some(function) = FUNCTIONS.iter().position(|f| f.eq_ignore_ascii_case(name))
                {
                    return self
                        .call([Binary::Gcd, Binary::Lcm, Binary::Min, Binary::Max][function]);
                }
                let Scope { names, advise, .. } = self.scope;
                if !names.contains(&name) && self.tokens.ahead(1) == Token::Sign("(") {
                    let is = |function: &str| function.eq_ignore_ascii_case(name);
                    match Unary::ALL.into_iter().find(|unary| is(unary.name())) {
                        Some(unary) => return self.call_on_one(unary),
                        None if is("xor") => return self.call(Binary::Xor),
                        None if is("when") => return self.when(),
                        None => {}
                    }
                }
                Op::Variable(names.iter().position(|known| *known == name).ok_or_else(|| {
                    let is_call = self.tokens.ahead(1) == Token::Sign("(");
                    let hint = match name {
                        "floor" | "int" if is_call => "; / already rounds down".to_owned(),
                        "ceil" if is_call => "; write a/b rounded up as (a + b - 1)/b".to_owned(),
                        "sqrt" if is_call => "; isqrt is the square root, rounded down".to_owned(),
                        "pow" if is_call => "; write a power as a^b".to_owned(),
                        "range" if is_call => "; write 1..3 for 1, 2 and 3".to_owned(),
                        _ => advise(name, names),
                    };
                    let message = format!("unknown name '{name:.40}'{hint}");
                    self.tokens.error(message, span.clone())
                })?)
            }
            _ => return Err(self.tokens.unexpected("a number")),
        };
        self.tokens.take();
        self.emit(op, span.start);
        Ok(())
    }

    /// An argument of a function, and the sign that must follow it.
    fn argument(&mut self, then: &'static str) -> Result<()> {
        self.nested(|parser| parser.logic(true))?;
        self.tokens.expect(then)
    }

    /// Takes a function's name and its opening bracket, and returns where they start.
    fn open_call(&mut self) -> Result<usize> {
        let start = self.start();
        self.tokens.take();
        self.tokens.expect("(").map(|()| start)
    }

    fn call_on_one(&mut self, function: Unary) -> Result<()> {
        let start = self.open_call()?;
        self.argument(")")?;
        self.emit(Op::Unary(function), start);
        Ok(())
    }

    /// `when(condition, a, b)`, which evaluates only the one that it chooses.
    fn when(&mut self) -> Result<()> {
        let start = self.open_call()?;
        self.argument(",")?;
        let branch = self.ops.len();
        self.emit(Op::Branch(0), start);
        self.argument(",")?;
        let jump = self.ops.len();
        self.emit(Op::Jump(0), start);
        self.land(&[branch]);
        self.argument(")")?;
        self.land(&[jump]);
        self.emit(Op::Chosen, start);
        Ok(())
    }

    /// A function of two or more arguments.
    fn call(&mut self, function: Binary) -> Result<()> {
        let start = self.open_call()?;
        self.argument(",")?;
        loop {
            self.nested(|parser| parser.logic(true))?;
            self.emit(Op::Binary(function), start);
            if !self.tokens.accept(",") {
                return self.tokens.expect(")");
            }
        }
    }
}
