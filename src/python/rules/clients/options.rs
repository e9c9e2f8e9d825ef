//! Arguments that reach a call in a dictionary.

use crate::python::model::Model;
use crate::python::syntax::{Kind, Node, Role};

/// What `**options` gives a call for these keywords: what the dictionary is made with, and what is stored in it.
pub fn unpacked<'a>(model: &Model<'a>, call: Node<'a>, names: &[&str]) -> Vec<Node<'a>> {
    let mut given = Vec::new();
    for options in call.keywords().filter(|keyword| keyword.name().is_empty()).filter_map(Node::value) {
        let made = model.sole_value(options).unwrap_or(options);
        let stores = model.aliases_of(made).into_iter().map(Node::parent);
        let entries = made.items().chain(stores.filter_map(|store| store.child(Role::Key).zip(store.assigned())));
        given.extend(
            entries.filter(|(key, _)| key.string().is_some_and(|name| names.contains(&name))).map(|(_, value)| value),
        );
        given.extend(made.keywords().filter(|keyword| names.contains(&keyword.name())).filter_map(Node::value));
    }
    given
}

/// Whatever goes by this name anywhere, as a keyword or under a key of a dictionary.
pub fn anywhere<'a>(model: &Model<'a>, name: &str) -> Vec<Node<'a>> {
    let keywords = model.named(name).filter_map(|node| node.only(Kind::Keyword)?.value());
    let keys = model.all(Kind::String).filter(|key| key.role() == Role::Key && key.string() == Some(name));
    keywords.chain(keys.filter_map(|key| key.parent().item(name).or_else(|| key.parent().assigned()))).collect()
}
