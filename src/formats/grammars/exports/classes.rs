//! Classes of characters, for the notations that have none and must list them.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::StringRules;
use super::nltk::LINE_BREAKS;
use crate::formats::grammars::Format;
use crate::model::wording::{count, grouped};
use crate::strings::{CharClass, StringGrammar, Symbol, spelling};

/// The largest class that is listed whole.
const LARGEST_WHOLE: usize = 4096;
/// What is listed of a larger one: enough for ASCII and Latin-1. With more, a fuzzer that picks
/// evenly among the alternatives would hardly ever write an ASCII character.
const FIRST_OF_LARGER: usize = 256;

/// Replaces each class by a nonterminal with one alternative a character.
pub fn list(rules: &mut StringRules, format: Format) {
    let mut heads = FxHashMap::default();
    for class in classes(rules) {
        let head = rules.declare("Class");
        for c in listed(&class, format) {
            rules.add(head, vec![Symbol::Terminal(c.to_string().into())]);
        }
        heads.insert(class, head);
    }
    rules.rewrite(|symbol, body| match symbol {
        Symbol::Class(class) => body.push(Symbol::Nonterminal(heads[&class])),
        other => body.push(other),
    });
}

/// A sentence for each class that is not listed whole.
pub fn caveats(grammar: &StringGrammar, format: Format) -> Vec<String> {
    let caveat = |class: Arc<CharClass>| {
        let usable = class.tokens(grammar.tokens);
        let kept = listed(&usable, format).count();
        (kept < usable.len()).then(|| {
            format!(
                "{} gets {} of the {} in {}, so its language is smaller",
                format.name(),
                grouped(kept),
                count(usable.len(), "character"),
                spelling::class(&class),
            )
        })
    };
    let classes = classes(&grammar.rules).into_iter();
    classes.filter_map(caveat).collect()
}

fn classes(rules: &StringRules) -> Vec<Arc<CharClass>> {
    let classes = (rules.iter().flat_map(|(_, body)| body)).filter_map(|symbol| match symbol {
        Symbol::Class(class) => Some(class.clone()),
        _ => None,
    });
    classes.unique().collect()
}

fn listed(class: &CharClass, format: Format) -> impl Iterator<Item = char> {
    let most = match class.len() > LARGEST_WHOLE {
        true => FIRST_OF_LARGER,
        false => LARGEST_WHOLE,
    };

    let is_writable = move |c: &char| format != Format::Nltk || !LINE_BREAKS.contains(c);
    class.ranges().flatten().take(most).filter(is_writable)
}
