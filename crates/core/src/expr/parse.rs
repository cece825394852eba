//! From tokens to an expression's tree, by recursive descent of bounded depth.

use std::sync::Arc;

use super::expression::TOO_LONG;
use super::tree::{MAX_HEIGHT, MAX_NODES};
use super::{
    Binary, Expr, Fold, ForItem, LOCAL, ListNode, Node, Relation, Token, Tokens, Tree, Unary,
};
use crate::text::{is_blank, suggestion};
use crate::{Error, Result};

/// The functions whose names no variable may take.
pub const FUNCTIONS: [&str; 4] = ["gcd", "lcm", "min", "max"];
/// The other functions. A variable of the same name hides one.
pub const MORE_FUNCTIONS: [&str; 8] =
    ["abs", "isqrt", "xor", "popcount", "bit_length", "is_prime", "phi", "when"];

/// The functions that take lists, or that were added with them. Any variable may hide one.
pub const LIST_FUNCTIONS: [&str; 12] = [
    "len",
    "places",
    "sum",
    "all",
    "any",
    "sorted",
    "reversed",
    "bit_and",
    "bit_or",
    "subsets",
    "partitions",
    "lower",
];

/// Among the names of a [`Scope`], `*` stands before that of a list and `@` before that of a
/// function. This takes it off.
pub fn bare(name: &str) -> &str {
    name.strip_prefix(['*', '@']).unwrap_or(name)
}

const QUOTES: [char; 6] = ['\'', '"', '‘', '’', '“', '”'];

/// How deep brackets, signs and powers may nest.
const MAX_DEPTH: usize = 64;

impl Expr {
    /// Parses all of `text`, in which `names[i]` is variable i.
    pub fn parse(text: &str, names: &[&str]) -> Result<Self> {
        Self::of_rest(Tokens::new(text, 0)?, names)
    }

    /// The same for [`Tree::real`], so that `text` may have decimal fractions.
    pub fn with_decimals(text: &str, names: &[&str]) -> Result<Self> {
        Self::of_rest(Tokens::with_decimals(text)?, names)
    }

    /// Parses all the `tokens` that are left.
    pub fn of_rest(tokens: Tokens, names: &[&str]) -> Result<Self> {
        let mut tokens = tokens.with_loops(names);
        let expr = Scope::new(tokens.source, names).expression(&mut tokens)?;
        tokens.finish()?;
        Ok(expr)
    }

    /// Parses all of `text` as expressions between commas, with or without brackets around them.
    pub fn list(text: &str, names: &[&str]) -> Result<Vec<Self>> {
        let (scope, mut tokens) = (Scope::new(text, names), Tokens::new(text, 0)?);
        tokens.unwrap_brackets();
        let mut list = vec![scope.expression(&mut tokens)?];
        while tokens.accept(",") {
            list.push(scope.expression(&mut tokens)?);
        }
        tokens.finish()?;
        Ok(list)
    }

    /// The same for the numbers of a position, among which a list gives all of its own.
    pub fn position(text: &str, names: &[&str]) -> Result<Vec<Self>> {
        let (scope, mut tokens) =
            (Scope::new(text, names), Tokens::new(text, 0)?.with_loops(names));
        let is_whole =
            tokens.peek() == Token::Sign("(") && tokens.find_within(1, &["for"]).is_some();
        if !is_whole {
            tokens.unwrap_brackets();
        }
        let mut list = Vec::new();
        while list.is_empty() || (tokens.accept(",") && tokens.peek() != Token::End) {
            list.push(scope.parse(&mut tokens, |parser| parser.entry())?);
        }
        tokens.finish()?;
        Ok(list)
    }

    /// Parses `text` as something that is true or false, such as a comparison. A name may stand in
    /// quotes, as in `status == 'open'`. A fraction is refused, since it would be rounded.
    pub fn condition(text: &str, names: &[&str]) -> Result<Self> {
        let text = &text.replace(QUOTES, " ");
        if let Some(span) = Tokens::with_decimals(text)?.decimal {
            let message = "a condition is in whole numbers, so it takes no decimal point; write \
                           x > 1.5 as 2*x > 3, and 2.5e4 as 25e3";
            return Err(Error::input(message).at(text, span));
        }
        Self::stored_condition(text, names)?.without_fractions()
    }

    /// A condition that a table has from the release which wrote it, and so may round a fraction.
    pub fn stored_condition(text: &str, names: &[&str]) -> Result<Self> {
        let expr = Self::parse(&text.replace(QUOTES, " "), names)?;
        match expr.tree.node {
            Node::Compare(..) | Node::Not(_) | Node::And(_) | Node::Or(_) => Ok(expr),
            Node::Unary(Unary::IsPrime, _) | Node::When(..) => Ok(expr),
            Node::List(ref list)
                if matches!(
                    **list,
                    ListNode::In(..)
                        | ListNode::Compare(..)
                        | ListNode::Fold(Fold::All | Fold::Any, _)
                ) =>
            {
                Ok(expr)
            }
            _ => Err(expr.error("expected a condition, such as x == 1 or x % 2 != 0")),
        }
    }
}

/// One whole number, typed as `1000000`, `1_000_000`, `1,000,000`, `1e6`, `2.5e6`, `10^6`,
/// `10**6` or `2^64-1`.
pub fn integer(typed: &str) -> Result<i128> {
    let text = typed.trim_matches(is_blank);
    let groups: Vec<&str> = text.split([',', ' ', '\u{a0}', '\u{202f}', '\'']).collect();
    let digits = |group: &str| group.bytes().all(|b| b.is_ascii_digit());
    let first = groups[0].trim_start_matches(['-', '+']);
    let in_thousands = (1..=3).contains(&first.len())
        && digits(first)
        && !first.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3 && digits(group));
    let plain = if in_thousands { groups.concat() } else { text.to_owned() };
    if let Ok(value) = plain.parse() {
        return Ok(value);
    }
    // `7/2` would round, and `1-20` was most likely meant as a range.
    let is_range =
        plain.split_once('-').is_some_and(|(a, b)| !a.is_empty() && digits(a) && digits(b));
    if plain.contains(['/', ',']) || is_range || !plain.contains(|c: char| c.is_ascii_digit()) {
        return Err(Error::input(format!("'{text:.40}' is not a whole number")));
    }
    let mut tokens = Tokens::new(&plain, 0)?;
    let expr = Scope::new(&plain, &[]).arithmetic(&mut tokens, false)?;
    tokens.finish()?;
    expr.eval(&[])
}

/// The names that the expressions in one text may use.
pub struct Scope<'a> {
    source: Arc<str>,
    pub(super) names: &'a [&'a str],
    /// Says what to do about a name that is not among them.
    pub advise: fn(&str, &[&str]) -> String,
}

impl<'a> Scope<'a> {
    pub fn new(source: &str, names: &'a [&'a str]) -> Self {
        let advise = |name: &str, names: &[&str]| match suggestion(
            name,
            names.iter().map(|name| bare(name)).chain(FUNCTIONS).chain(MORE_FUNCTIONS),
        ) {
            hint if hint.is_empty() && !names.is_empty() => {
                format!("; the names here are {}", names.join(", ").replace(['*', '@'], ""))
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
        self.parse(tokens, |parser| parser.logic(true).and_then(|tree| parser.number(tree)))
    }

    /// The same, which may also be a list.
    pub fn value(&self, tokens: &mut Tokens) -> Result<Expr> {
        self.parse(tokens, |parser| parser.logic(true))
    }

    /// Parses arithmetic alone. With `dash_ends`, a dash outside brackets ends it.
    pub fn arithmetic(&self, tokens: &mut Tokens, dash_ends: bool) -> Result<Expr> {
        self.parse(tokens, |parser| parser.sum(dash_ends).and_then(|tree| parser.number(tree)))
    }

    /// Parses what follows the `in` of a `for`.
    pub fn items(&self, tokens: &mut Tokens) -> Result<Vec<ForItem>> {
        let mut parser = Grammar::new(self, tokens);
        let items = parser.items()?;
        for tree in items.iter().flat_map(ForItem::expressions) {
            parser.check_kinds(tree)?;
            if !tree.is_short() {
                return Err(parser.tokens.error(TOO_LONG, tree.span.clone()));
            }
        }
        Ok(items)
    }

    /// Whether `name` is that of a list.
    pub fn is_list(&self, name: &str) -> bool {
        self.names.iter().any(|known| known.strip_prefix('*') == Some(name))
    }

    fn parse(&self, tokens: &mut Tokens, rule: impl Fn(&mut Grammar) -> Parsed) -> Result<Expr> {
        let start = tokens.span().start;
        let mut parser = Grammar::new(self, tokens);
        let (tree, span) = (rule(&mut parser)?, start..parser.tokens.taken_to());
        parser.check_kinds(&tree)?;
        Ok(Expr { tree, mentions: parser.mentions, source: self.source.clone(), span })
    }
}

pub(super) type Parsed = Result<Tree>;

/// Its rules for lists are in `parse_lists.rs`.
pub(super) struct Grammar<'p, 't> {
    pub scope: &'p Scope<'p>,
    pub tokens: &'p mut Tokens<'t>,
    mentions: Vec<usize>,
    /// The variables of the `for`s around the place in hand, and whether each is a list.
    pub locals: Vec<(&'t str, bool)>,
    pub has_lists: bool,
    depth: usize,
    /// The nodes that stand twice, as `b` does in `a < b < c`.
    copied: usize,
}

impl<'p, 't> Grammar<'p, 't> {
    fn new(scope: &'p Scope<'p>, tokens: &'p mut Tokens<'t>) -> Self {
        let (mentions, locals, has_lists, depth, copied) = Default::default();
        Self { scope, tokens, mentions, locals, has_lists, depth, copied }
    }

    /// The slot of a variable, and whether it is a list.
    pub fn variable(&self, name: &str) -> Option<(usize, bool)> {
        let local = self.locals.iter().rposition(|local| local.0 == name);
        local.map(|at| (LOCAL + at, self.locals[at].1)).or_else(|| {
            let is_it = |known: &&str| bare(known) == name && !known.starts_with('@');
            let slot = self.scope.names.iter().position(is_it)?;
            Some((slot, self.scope.names[slot].starts_with('*')))
        })
    }

    /// A tree that stands for the text from `start` to here.
    pub fn tree(&self, node: Node, start: usize) -> Tree {
        Tree { node, span: start..self.tokens.taken_to() }
    }

    fn binary(&self, op: Binary, a: Tree, b: Tree, start: usize) -> Tree {
        let node = match (op, &a.node, &b.node) {
            (Binary::Subtract, Node::Number(0), Node::Number(b @ 1..)) => Node::Number(-b),
            _ => Node::Binary(op, Box::new(a), Box::new(b)),
        };
        self.tree(node, start)
    }

    pub fn start(&self) -> usize {
        self.tokens.span().start
    }

    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            let message = format!("the expression is nested more than {MAX_DEPTH} deep");
            return Err(self.tokens.error(message, self.tokens.span()));
        }
        self.depth += 1;
        rule(self).inspect(|_| self.depth -= 1)
    }

    /// A list of `or` (if `is_or`) or of `and`.
    pub fn logic(&mut self, is_or: bool) -> Parsed {
        let (start, mut all) = (self.start(), Vec::new());
        loop {
            let operand = if is_or { self.logic(false)? } else { self.negation()? };
            let is_last = !self.tokens.accept(if is_or { "or" } else { "and" });
            if is_last && all.is_empty() {
                return Ok(operand);
            }
            all.push(operand);
            if is_last {
                return Ok(self.tree(if is_or { Node::Or(all) } else { Node::And(all) }, start));
            }
        }
    }

    fn negation(&mut self) -> Parsed {
        let start = self.start();
        if !self.tokens.accept("not") {
            return self.comparison();
        }
        let negated = self.nested(Self::negation)?;
        Ok(self.tree(Node::Not(Box::new(negated)), start))
    }

    /// Takes the sign of a comparison, if one comes next.
    fn relation(&mut self) -> Option<Relation> {
        let relation = match self.tokens.peek() {
            Token::Sign("<") => Relation::Less,
            Token::Sign("<=") => Relation::AtMost,
            Token::Sign("=") => Relation::Equal,
            Token::Sign("!=") => Relation::Unequal,
            Token::Sign(">=") => Relation::AtLeast,
            Token::Sign(">") => Relation::Greater,
            _ => return None,
        };
        self.tokens.take();
        Some(relation)
    }

    fn comparison(&mut self) -> Parsed {
        let (start, mut a, mut links) = (self.start(), self.sum(false)?, Vec::new());
        let Some(mut relation) = self.relation() else { return self.membership(a, start) };
        loop {
            let b = self.sum(false)?;
            let span = start..self.tokens.taken_to();
            let next = self.relation().map(|next| (next, b.clone()));
            let node = match a.is_list() && b.is_list() {
                true => Node::List(Box::new(ListNode::Compare(relation, a, b))),
                false => Node::Compare(relation, Box::new(a), Box::new(b)),
            };
            links.push(Tree { node, span });
            let Some(next) = next else { break };
            (relation, a) = next;
            // Chains within chains would double at each depth.
            self.copied += a.size();
            if self.copied > MAX_NODES + 2 * self.tokens.source.len() {
                return Err(self.tokens.error(TOO_LONG, start..self.tokens.taken_to()));
            }
        }
        Ok(if links.len() > 1 { self.tree(Node::And(links), start) } else { links.remove(0) })
    }

    /// Operations from left to right, for as long as `next` reads one with its second operand.
    #[inline(always)]
    fn run(
        &mut self,
        start: usize,
        mut tree: Tree,
        mut next: impl FnMut(&mut Self, &Tree) -> Result<Option<(Binary, Tree)>>,
    ) -> Parsed {
        let mut height = None;
        while let Some((op, operand)) = next(self, &tree)? {
            let below = height.unwrap_or_else(|| tree.height());
            height = Some(below.max(operand.height()) + 1);
            tree = match tree.node {
                Node::Run(mut steps) => {
                    steps.push((op, operand));
                    self.tree(Node::Run(steps), start)
                }
                _ if below <= MAX_HEIGHT => self.binary(op, tree, operand, start),
                _ => self.tree(Node::Run(vec![(Binary::Add, tree), (op, operand)]), start),
            };
        }
        Ok(tree)
    }

    pub fn sum(&mut self, dash_ends: bool) -> Parsed {
        // A list of games has millions of these.
        if let (Token::Number(_), Token::Sign(",")) = (self.tokens.peek(), self.tokens.ahead(1)) {
            return self.atom();
        }
        let (start, first) = (self.start(), self.product()?);
        self.run(start, first, |parser, _| {
            let op = match parser.tokens.peek() {
                Token::Sign("+") => Binary::Add,
                Token::Sign("-") if !dash_ends => Binary::Subtract,
                _ => return Ok(None),
            };
            parser.tokens.take();
            Ok(Some((op, parser.product()?)))
        })
    }

    fn product(&mut self) -> Parsed {
        let (start, first) = (self.start(), self.signed()?);
        // `4s` is 4*s, but readers disagree on `1/4s` and `2^4s`, so those need their `*`.
        let mut may_imply = true;
        self.run(start, first, |parser, before| {
            let op = match parser.tokens.peek() {
                Token::Sign("*") => Binary::Multiply,
                Token::Sign("/") => Binary::Divide,
                Token::Sign("%") => Binary::Remainder,
                Token::Name(_) | Token::Sign("(") if parser.tokens.touches() => {
                    let after_power = matches!(before.node, Node::Binary(Binary::Power, ..))
                        && before.span.end == parser.tokens.taken_to();
                    if !may_imply || after_power {
                        return Err(parser.tokens.unexpected("'*' or brackets"));
                    }
                    return Ok(Some((Binary::Multiply, parser.signed()?)));
                }
                _ => return Ok(None),
            };
            may_imply = op == Binary::Multiply;
            parser.tokens.take();
            Ok(Some((op, parser.signed()?)))
        })
    }

    fn signed(&mut self) -> Parsed {
        let start = self.start();
        if self.tokens.accept("+") {
            return self.nested(Self::signed);
        }
        let (op, a) = match self.tokens.accept("-") {
            true => (Binary::Subtract, self.tree(Node::Number(0), start)),
            false => (Binary::Power, self.atom().and_then(|atom| self.placed(atom))?),
        };
        if op == Binary::Power && !self.tokens.accept("^") {
            return Ok(a);
        }
        let b = self.nested(Self::signed)?;
        Ok(self.binary(op, a, b, start))
    }

    fn atom(&mut self) -> Parsed {
        let start = self.start();
        let node = match self.tokens.peek() {
            Token::Number(value) => Node::Number(value),
            Token::Sign("(") => {
                self.tokens.take();
                return self.in_brackets(start);
            }
            Token::Sign("{") => return self.braces(),
            Token::Name(name) => {
                let is = |function: &str| function.eq_ignore_ascii_case(name);
                if let Some(at) = FUNCTIONS.into_iter().position(is) {
                    return self.call([Binary::Gcd, Binary::Lcm, Binary::Min, Binary::Max][at]);
                }
                let Some((slot, is_list)) = self.variable(name) else {
                    return self.other_name(name);
                };
                self.mentions.extend((slot < LOCAL).then_some(slot));
                if is_list {
                    self.tokens.take();
                    let variable = self.tree(Node::Variable(slot), start);
                    return Ok(self.list(ListNode::Variable(variable), start));
                }
                Node::Variable(slot)
            }
            _ => return Err(self.tokens.unexpected("a number")),
        };
        self.tokens.take();
        Ok(self.tree(node, start))
    }

    /// A name that is no variable's, and so must be a function of the scope or one of
    /// [`MORE_FUNCTIONS`].
    fn other_name(&mut self, name: &str) -> Parsed {
        let is_it = |known: &&str| known.strip_prefix('@') == Some(name);
        if let Some(slot) = self.scope.names.iter().position(is_it) {
            return self.own_call(name, slot);
        }
        let is_call = self.tokens.ahead(1) == Token::Sign("(");
        let is = |function: &str| is_call && function.eq_ignore_ascii_case(name);
        if let Some(function) = Unary::ALL.into_iter().find(|unary| is(unary.name())) {
            let (start, a) = (self.open_call()?, self.argument(")")?);
            return Ok(self.tree(Node::Unary(function, Box::new(a)), start));
        }
        let hint = match name {
            _ if is("xor") => return self.call(Binary::Xor),
            "bit_and" if is_call => return self.call(Binary::BitAnd),
            "bit_or" if is_call => return self.call(Binary::BitOr),
            "len" | "places" | "sum" | "all" | "any" | "sorted" | "reversed" if is_call => {
                return self.list_function(name);
            }
            "subsets" | "partitions" | "lower" if is_call => {
                "; it stands alone after 'in', as in for p in partitions(n)"
            }
            _ if is("when") => {
                let (start, test) = (self.open_call()?, self.argument(",")?.into());
                let node = Node::When(test, self.argument(",")?.into(), self.argument(")")?.into());
                return Ok(self.tree(node, start));
            }
            "floor" | "int" if is_call => "; / already rounds down",
            "ceil" if is_call => "; write a/b rounded up as (a + b - 1)/b",
            "sqrt" if is_call => "; isqrt is the square root, rounded down",
            "mod" | "rem" if is_call => "; write a remainder as a % b",
            "pow" if is_call => "; write a power as a^b",
            "range" if is_call => "; write 1..3 for 1, 2 and 3",
            _ => &(self.scope.advise)(name, self.scope.names),
        };
        Err(self.tokens.error(format!("unknown name '{name:.40}'{hint}"), self.tokens.span()))
    }

    /// An expression in brackets, and the sign that must follow it.
    pub fn argument(&mut self, then: &'static str) -> Parsed {
        let argument = self.nested(|parser| parser.logic(true))?;
        self.tokens.expect(then).map(|()| argument)
    }

    /// Takes a function's name and its opening bracket, and returns where they start.
    pub fn open_call(&mut self) -> Result<usize> {
        let start = self.start();
        self.tokens.take();
        self.tokens.expect("(").map(|()| start)
    }

    /// A function of two or more numbers, or of a list.
    fn call(&mut self, function: Binary) -> Parsed {
        let start = self.open_call()?;
        let folds = !matches!(function, Binary::BitAnd | Binary::BitOr);
        let fold =
            |parser: &mut Self, list| parser.list(ListNode::Fold(Fold::Of(function), list), start);
        if folds && self.holds_list() {
            return self.in_brackets(start).map(|list| fold(self, list));
        }
        let (first, mut is_second) = (self.nested(|parser| parser.logic(true))?, true);
        if folds && first.is_list() && self.tokens.accept(")") {
            return Ok(fold(self, first));
        }
        self.tokens.expect(",")?;
        let call = self.run(start, first, |parser, _| {
            if !std::mem::take(&mut is_second) && !parser.tokens.accept(",") {
                return parser.tokens.expect(")").map(|()| None);
            }
            Ok(Some((function, parser.nested(|parser| parser.logic(true))?)))
        })?;
        Ok(self.tree(call.node, start))
    }
}
