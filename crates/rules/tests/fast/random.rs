//! Random rules: those of a known shape, those that miss one by a little, and those of none.

use fastrand::Rng;

/// Replaces each `{a|b|c}` with one of its choices, the innermost first.
pub fn chosen(rng: &mut Rng, template: &str) -> String {
    let mut text = template.to_owned();
    while let Some(end) = text.find('}') {
        let start = text[..end].rfind('{').unwrap();
        let choices: Vec<_> = text[start + 1..end].split('|').collect();
        let choice = choices[rng.usize(..choices.len())].to_owned();
        text.replace_range(start..=end, &choice);
    }
    text
}

/// One to `most` clauses, each from one of the templates.
pub fn clauses(rng: &mut Rng, templates: &[&str], most: usize) -> String {
    let count = rng.usize(1..=most);
    let clause = |_| {
        let template = templates[rng.usize(..templates.len())];
        chosen(rng, template)
    };
    (0..count).map(clause).collect::<Vec<_>>().join("; ")
}

/// Any expression in the names. It may overflow, or divide by zero.
pub fn expression(rng: &mut Rng, names: &[&str], depth: u32) -> String {
    let shape = match depth {
        0 => "{N|N|N|N|N|N|0|1|2|2|3|4|7|(-3)|46341|2147483647|(-2147483648)|4000000000000}",
        _ => {
            "{(@ + @)|(@ - @)|(@ * @)|(@ / @)|(@ % @)|(@ / {2|3|8|(-5)})|(@ % {2|4|7|(-3)})|(@ ^ {2|3})\
             |(2 ^ (@ % {9|40}))|{gcd|lcm|min|max|xor}(@, @)|{abs|isqrt|popcount|bit_length}(@)\
             |{is_prime|phi}(@ % 1000)|(@ {<|<=|==|!=|>=|>} @)|(@ > @ {and|or} @ != @)|(not @ < @)\
             |when(@ {<|!=} @, @, @)}"
        }
    };
    let mut text = String::new();
    for letter in chosen(rng, shape).chars() {
        match letter {
            'N' => text += names[rng.usize(..names.len())],
            '@' => {
                let depth = rng.u32(..depth);
                text += &expression(rng, names, depth);
            }
            _ => text.push(letter),
        }
    }
    text
}
