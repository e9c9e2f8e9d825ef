//! Lists of names that the code spells, such as headers or methods: what they hold, and how to add to them.

use super::literals;
use crate::finding::{Fix, Safety};
use crate::python::model::Model;
use crate::python::patch::quoted;
use crate::python::syntax::{Kind, Node};
use crate::tree::layout::starts_line;

/// These give back the names that they are given.
const CONVERSIONS: [&str; 6] = ["frozenset", "join", "list", "set", "sorted", "tuple"];

/// The display or string behind a variable or a conversion.
pub fn written<'a>(model: &Model<'a>, list: Node<'a>) -> Node<'a> {
    let converted = |call: Node<'a>| call.positional(0).filter(|_| CONVERSIONS.contains(&call.callee_name()));
    let inner = |&outer: &Node<'a>| model.sole_value(outer).or_else(|| converted(outer));
    std::iter::successors(Some(list), inner).take(6).last().unwrap_or(list)
}

/// The displays that hold this word, spelled out or through a constant.
pub fn holding<'a>(model: &Model<'a>, word: &str) -> Vec<Node<'a>> {
    let holders = literals::mentions(model, word).into_iter().map(Node::parent);
    holders.filter(|holder| matches!(holder.kind(), Kind::List | Kind::Set | Kind::Tuple)).collect()
}

/// The names of a display or of a string with commas, if all of them are known.
pub fn names<'a>(model: &Model<'a>, list: Node<'a>) -> Option<Vec<&'a str>> {
    match list.kind() {
        Kind::List | Kind::Tuple | Kind::Set => {
            list.children().map(|element| literals::text_of(model.constant(element)?)).collect()
        }
        _ => literals::text_of(list).map(|text| text.split(',').map(str::trim).collect()),
    }
}

/// The expressions that may stand for a list, or for a larger one that is made from it.
pub fn uses<'a>(model: &Model<'a>, list: Node<'a>) -> Vec<Node<'a>> {
    let larger = |part: Node<'a>| {
        let conversion = part.call_given().filter(|call| CONVERSIONS.contains(&call.callee_name()));
        conversion.or(part.parent().only(Kind::Binary))
    };
    model.spread([list], larger)
}

/// For the `list` of `name in list` or `name not in list`, the comparison.
pub fn membership_test(list: Node<'_>) -> Option<Node<'_>> {
    let test = list.parent().only(Kind::Compare).filter(|test| test.operator().ends_with("in"));
    test.filter(|_| list.previous_sibling().is_some())
}

/// Adds names in the letter case of the last one. Unsafe, since such a list is a security setting.
pub fn extended(list: Node, added: &[&str]) -> Option<Fix> {
    let last = if list.kind().is_constant() { list } else { list.children().last()? };
    let is_lower = literals::text_of(last).is_some_and(|name| !name.contains(char::is_uppercase));
    let names = added.iter().map(|&name| if is_lower { name.to_lowercase() } else { name.to_owned() });
    let edit = if last == list {
        let text: String = names.map(|name| format!(", {name}")).collect();
        list.only(Kind::String)?.name_location().insert_after(text)
    } else {
        let has_own_line = starts_line(&last.file.source, last.start());
        let gap = if has_own_line { format!("\n{}", last.indentation()) } else { " ".to_owned() };
        let prefix = if last.is(Kind::Bytes) { "b" } else { "" };
        let text: String = names.map(|name| format!(",{gap}{prefix}{}", quoted(last, &name))).collect();
        last.location().insert_after(text)
    };
    Some(Fix::new(Safety::Unsafe, [edit]))
}
