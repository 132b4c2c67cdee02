//! Numbers and lists as they stand in a sentence.

/// `2187` as `2,187`.
pub fn grouped(number: usize) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev();
    itertools::join(groups.map(String::from_utf8_lossy), ",")
}

/// `1 rule`, `17 rules`, `2 new vertices`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {}", grouped(number), inflect(noun, number != 1))
}

/// The noun, in the plural if there are `many`.
pub fn inflect(noun: &str, many: bool) -> String {
    match noun.strip_suffix("vertex") {
        _ if !many => noun.to_owned(),
        Some(before) => format!("{before}vertices"),
        None => format!("{noun}s"),
    }
}

/// `a, b and c`.
pub fn listed(items: &[String]) -> String {
    joined(items, "and")
}

/// `a, b or c`, with any word for the `or`.
pub fn joined(items: &[String], conjunction: &str) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => {
            format!("{} {conjunction} {last}", first.join(", "))
        }
        _ => items.concat(),
    }
}

/// The answer that says whether something is a member.
pub fn yes_or_no(member: bool) -> &'static str {
    if member { "yes" } else { "no" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_and_their_nouns_agree() {
        assert_eq!(count(1_234_567, "rule"), "1,234,567 rules");
        assert_eq!(count(1, "vertex"), "1 vertex");
        assert_eq!(count(0, "new vertex"), "0 new vertices");
    }
}
