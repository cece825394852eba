//! Names and expressions as LaTeX mathematics.

use grundy_core::Result;
use grundy_core::expr::{
    Binary, Expr, Fold, ForItem, ListNode, Node, Qualifier, Relation, Tree, Unary,
};
use grundy_core::typeset::latex_character;

/// The sign of a conjectured equality.
pub(super) const PERHAPS_EQUALS: &str = "\\stackrel{?}{=}";

/// The most signs and operands in a row of a display.
const ROW: usize = 24;

/// How each slot is set.
type Symbols<'a> = &'a dyn Fn(usize) -> String;

/// How tightly the outermost operation of some mathematics binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tightness {
    Quantified,
    Or,
    And,
    Comparison,
    Remainder,
    Sum,
    Product,
    Power,
    Atom,
}

/// A column's name. Signs that LaTeX would obey become underscores.
pub fn name(name: &str) -> String {
    let letter = |c: char| match c.is_alphanumeric() || "()".contains(c) {
        true => c.to_string(),
        false => "\\_".to_owned(),
    };
    let letters: String = name.chars().map(letter).collect();
    match name
        .strip_prefix('h')
        .filter(|place| place.parse::<u8>().is_ok_and(|n| n.to_string() == *place))
    {
        Some(place) => format!("h_{{{place}}}"),
        None if name.chars().count() == 1 => letters,
        None => format!("\\mathit{{{letters}}}"),
    }
}

/// An expression in which slot i is called `names[i]`, in brackets unless it binds as tightly as
/// `least`. One that speaks of lists stands as it was typed.
pub(super) fn expression(expr: &Expr, names: &[String], least: Tightness) -> Result<String> {
    if !expr.short()?.has_lists() {
        return Ok(within(&expr.tree, &|slot| name(&names[slot]), least));
    }
    Ok(format!("({})", verbatim(expr.text())))
}

/// Text as it was typed.
pub fn verbatim(text: &str) -> String {
    let mut typed = String::new();
    text.chars().for_each(|c| latex_character(c, &mut typed));
    format!("\\texttt{{{typed}}}")
}

/// `all` or `any` over numbers and ranges: which it is, its condition and its qualifiers.
fn quantified(list: &ListNode) -> Option<(Fold, &Tree, &[Qualifier])> {
    let ListNode::Fold(fold @ (Fold::All | Fold::Any), over) = list else { return None };
    let ListNode::Over(condition, qualifiers) = over.list()? else { return None };
    let is_plain = |own: &Qualifier| match own {
        Qualifier::For { items, .. } => items
            .iter()
            .all(|item| matches!(item, ForItem::One(_) | ForItem::Range(..) | ForItem::From(_))),
        Qualifier::If(_) => true,
    };
    qualifiers.iter().all(is_plain).then_some((*fold, condition, qualifiers))
}

/// Whether a short tree has no lists but those of calls and of quantifiers.
pub fn can_set(tree: &Tree) -> bool {
    match tree.list() {
        None | Some(ListNode::Call(..)) => tree.children().all(can_set),
        Some(list) => {
            quantified(list).is_some() && tree.children().flat_map(Tree::children).all(can_set)
        }
    }
}

/// Whether its value can only be 1 or 0.
pub fn is_condition(tree: &Tree) -> bool {
    matches!(tree.node, Node::Compare(..) | Node::Not(_) | Node::And(_) | Node::Or(_))
        || matches!(tree.list(), Some(ListNode::Fold(Fold::All | Fold::Any, _)))
}

/// A tree that [`can_set`], for a display. A long `and` or `or` takes several rows.
pub fn statement(tree: &Tree, names: Symbols) -> String {
    let word = match tree.node {
        Node::And(_) if tree.size() > ROW => "and",
        Node::Or(_) if tree.size() > ROW => "or",
        _ => return within(tree, names, Tightness::Quantified),
    };
    let (mut text, mut used) = (String::from("\\begin{gathered}\n"), 0);
    for part in tree.children() {
        if used > 0 && used + part.size() > ROW {
            text += &format!(" \\\\\n\\text{{{word} }} ");
            used = 0;
        } else if used > 0 {
            text += &format!(" \\text{{ {word} }} ");
        }
        text += &match part.size() > ROW && matches!(part.node, Node::And(_) | Node::Or(_)) {
            true => format!("\\left({}\\right)", statement(part, names)),
            false => within(part, names, Tightness::Comparison),
        };
        used += part.size() + 2;
    }
    text + "\n\\end{gathered}"
}

fn quantifiers(fold: Fold, condition: &Tree, qualifiers: &[Qualifier], names: Symbols) -> String {
    let part = |tree: &Tree| within(tree, names, Tightness::Remainder);
    let member = |item: &ForItem| match item {
        ForItem::Range(a, b) => format!("{}, \\dots, {}", part(a), part(b)),
        ForItem::From(a) => format!("{}, \\dots", part(a)),
        other => other.expressions().map(part).collect(),
    };
    let sign = if fold == Fold::All { "\\forall" } else { "\\exists" };
    let each = qualifiers.iter().map(|qualifier| match qualifier {
        Qualifier::For { slot, items } => match (&items[..], names(*slot)) {
            ([ForItem::From(a)], own) => format!("{sign} {own} \\ge {}", part(a)),
            (_, own) => {
                let members = Vec::from_iter(items.iter().map(member)).join(", ");
                format!("{sign} {own} \\in \\{{{members}\\}}")
            }
        },
        Qualifier::If(test) => {
            format!("\\text{{with }} {}", within(test, names, Tightness::Comparison))
        }
    });
    format!(
        "{} \\colon {}",
        Vec::from_iter(each).join(" \\ "),
        within(condition, names, Tightness::Quantified)
    )
}

pub(super) fn within(tree: &Tree, names: Symbols, least: Tightness) -> String {
    let (text, binding) = set(tree, names);
    match binding < least {
        true if text.contains("\\begin{") => format!("\\left({text}\\right)"),
        true => format!("({text})"),
        false => text,
    }
}

fn set(tree: &Tree, names: Symbols) -> (String, Tightness) {
    use Tightness::{And, Atom, Comparison, Or, Power, Product, Quantified, Remainder, Sum};
    let part = |tree: &Tree, least| within(tree, names, least);
    let infix = |sign: &str, [left, right]: [Tightness; 2], binding| {
        let sides = tree
            .children()
            .enumerate()
            .map(|(at, side)| part(side, if at == 0 { left } else { right }));
        (sides.collect::<Vec<_>>().join(sign), binding)
    };
    let call = |function: &str| {
        // `min(a, b, c)` was parsed as `min(min(a, b), c)`.
        let (mut inner, mut arguments) = (tree, Vec::new());
        while let Node::Binary(outer, a, b) = &inner.node
            && matches!(a.node, Node::Binary(same, ..) if same == *outer)
        {
            arguments.insert(0, part(b, Or));
            inner = a;
        }
        arguments.splice(..0, inner.children().map(|argument| part(argument, Or)));
        let function = function.replace('_', "\\_");
        (format!("\\operatorname{{{function}}}({})", arguments.join(", ")), Atom)
    };
    match &tree.node {
        Node::Number(number) => (number.to_string(), if *number < 0 { Sum } else { Atom }),
        Node::Variable(slot) => (names(*slot), Atom),
        Node::Unary(Unary::Abs, a) => (format!("\\lvert {} \\rvert", part(a, Or)), Atom),
        Node::Unary(Unary::Isqrt, a) => {
            (format!("\\lfloor \\sqrt{{{}}} \\rfloor", part(a, Or)), Atom)
        }
        Node::Unary(function, _) => call(function.name()),
        Node::Binary(operation, a, b) => match operation {
            Binary::Add => infix(" + ", [Sum, Sum], Sum),
            Binary::Subtract if a.node == Node::Number(0) => {
                (format!("-{}", part(b, Product)), Sum)
            }
            Binary::Subtract => infix(" - ", [Sum, Product], Sum),
            Binary::Multiply => infix(" \\cdot ", [Product, Product], Product),
            Binary::Divide => {
                (format!("\\lfloor {} / {} \\rfloor", part(a, Product), part(b, Power)), Atom)
            }
            Binary::Remainder => infix(" \\bmod ", [Power, Power], Remainder),
            Binary::Power => (format!("{}^{{{}}}", part(a, Atom), part(b, Or)), Power),
            Binary::Gcd => call("gcd"),
            Binary::Lcm => call("lcm"),
            Binary::Min => call("min"),
            Binary::Max => call("max"),
            Binary::BitAnd => call("bit_and"),
            Binary::BitOr => call("bit_or"),
            Binary::Xor if matches!(a.node, Node::Binary(Binary::Xor, ..)) => {
                infix(" \\oplus ", [Remainder, Power], Remainder)
            }
            Binary::Xor => infix(" \\oplus ", [Power, Power], Remainder),
        },
        Node::Compare(Relation::Equal, a, b) if is_condition(a) && is_condition(b) => {
            infix(" \\iff ", [Comparison, Comparison], Quantified)
        }
        Node::Compare(relation, ..) => {
            let sign = match relation {
                Relation::Less => " < ",
                Relation::AtMost => " \\le ",
                Relation::Equal => " = ",
                Relation::Unequal => " \\ne ",
                Relation::AtLeast => " \\ge ",
                Relation::Greater => " > ",
            };
            infix(sign, [Remainder, Remainder], Comparison)
        }
        Node::Not(a) => (format!("\\lnot {}", part(a, Atom)), Comparison),
        Node::And(..) => infix(" \\text{ and } ", [And, And], And),
        Node::Or(..) => infix(" \\text{ or } ", [Comparison, Comparison], Or),
        Node::When(..) => {
            let (mut rows, mut rest) = (String::from("\\begin{cases}\n"), tree);
            while let Node::When(test, chosen, other) = &rest.node {
                let word = if std::ptr::eq(rest, tree) { "if" } else { "else if" };
                rows += &format!(
                    "{{{}}} & \\text{{{word} }} {}, \\\\\n",
                    part(chosen, Or),
                    part(test, Or)
                );
                rest = other;
            }
            (
                format!("{rows}{{{}}} & \\text{{otherwise}}\n\\end{{cases}}", part(rest, Or)),
                Remainder,
            )
        }
        Node::List(list) if let ListNode::Call(slot, arguments) = &**list => {
            let arguments = Vec::from_iter(arguments.iter().map(|argument| part(argument, Or)));
            (format!("{}({})", names(*slot), arguments.join(", ")), Atom)
        }
        Node::List(list) if let Some((fold, condition, qualifiers)) = quantified(list) => {
            (quantifiers(fold, condition, qualifiers, names), Quantified)
        }
        Node::Run(_) | Node::List(_) => unreachable!("only a tree that `can_set` is set"),
    }
}
