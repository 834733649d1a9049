//! The sums that can be typed into a number field.

/// Longer text is read only as one number. That bounds the recursion, whatever is pasted in.
const LONGEST_SUM: usize = 200;

/// The value of a number, or of arithmetic such as `1.15 * 2 + 0.5`, if it is finite.
pub(super) fn evaluate(text: &str) -> Option<f64> {
    let value = match outermost_operator(text) {
        Some(at) => {
            let left = evaluate(&text[..at])?;
            let right = evaluate(&text[at + 1..])?;
            match &text[at..=at] {
                "+" => left + right,
                "-" => left - right,
                "*" => left * right,
                _ => left / right,
            }
        }
        // A length may be typed with its unit.
        None => text.trim().trim_end_matches(['m', ' ']).parse().ok()?,
    };
    value.is_finite().then_some(value)
}

/// Where the operator is that applies last: the rightmost of those that bind least tightly.
fn outermost_operator(text: &str) -> Option<usize> {
    if text.len() >= LONGEST_SUM {
        return None;
    }
    last_operator(text, ['+', '-']).or_else(|| last_operator(text, ['*', '/']))
}

/// A sign is an operator only if a number comes before it, so those in `2 * -3` and `1e-3` are not.
fn last_operator(text: &str, signs: [char; 2]) -> Option<usize> {
    let mut places = text.rmatch_indices(signs).map(|(at, _)| at);
    places.find(|&at| ends_with_number(&text[..at]))
}

fn ends_with_number(text: &str) -> bool {
    text.trim_end()
        .ends_with(|last: char| last.is_ascii_digit() || last == '.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_take_arithmetic_and_refuse_nonsense() {
        assert_eq!(evaluate("-2.5"), Some(-2.5));
        assert_eq!(evaluate("1+1"), Some(2.0));
        assert_eq!(evaluate("8 - 2 - 1"), Some(5.0));
        assert_eq!(evaluate("1 + 2 * -3"), Some(-5.0));
        assert_eq!(evaluate("1e-3"), Some(0.001));
        assert_eq!(evaluate("3 m"), Some(3.0));
        for nonsense in ["1/0", "nan", "2 +", "é"] {
            assert_eq!(evaluate(nonsense), None, "{nonsense}");
        }
    }
}
