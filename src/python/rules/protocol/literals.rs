//! The protocol's names where code spells them itself.

use crate::python::model::Model;
use crate::python::syntax::{Kind, Node, Role};

/// The content of a plain string or bytes literal.
pub fn text_of(node: Node<'_>) -> Option<&str> {
    node.string()
        .or_else(|| Some(node.only(Kind::Bytes)?.text().trim_start_matches(['b', 'B']).trim_matches(['"', '\''])))
}

/// The literals outside tests that are this word, in any letter case.
pub fn spellings<'a>(model: &Model<'a>, word: &str) -> Vec<Node<'a>> {
    let is_it = |node: &Node| {
        let has_its_length = (word.len()..word.len() + 9).contains(&node.range().len());
        has_its_length && text_of(*node).is_some_and(|text| text.eq_ignore_ascii_case(word))
    };
    model.all(Kind::String).chain(model.all(Kind::Bytes)).filter(is_it).filter(|&node| !model.is_test(node)).collect()
}

/// Those literals, and the constants and enum members that stand for them.
pub fn mentions<'a>(model: &Model<'a>, word: &str) -> Vec<Node<'a>> {
    model.spread(spellings(model, word), |node| {
        let attribute = node.attribute()?;
        attribute
            .call()
            .filter(|_| ["encode", "lower"].contains(&attribute.name()))
            .or((attribute.name() == "value").then_some(attribute))
    })
}

/// The `get` call or the subscript that reads with this key.
pub fn read_with(key: Node) -> Option<Node> {
    let getter = key.call_given().filter(|call| call.callee_name() == "get" && call.positional(0) == Some(key));
    getter.or_else(|| key.parent_as(Role::Key)?.only(Kind::Subscript).filter(|subscript| !subscript.is_stored()))
}

/// The value that is written under this key, in a display, a pair or an assignment.
pub fn written_under(key: Node) -> Option<Node> {
    match key.parent().kind() {
        Kind::Dict if key.role() == Role::Key => key.next_sibling(),
        Kind::Tuple if key.parent().children().count() == 2 => key.next_sibling(),
        Kind::Subscript if key.role() == Role::Key => key.parent().assigned(),
        Kind::Call
            if ["add_header", "send_header", "set_header", "setdefault"].contains(&key.parent().callee_name()) =>
        {
            key.next_sibling()
        }
        _ => None,
    }
}
