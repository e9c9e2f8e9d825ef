//! Has a server built from the support module's class.

use std::collections::BTreeSet;

use super::Context;
use crate::finding::Fix;
use crate::python::model::{Instance, Model, Value};
use crate::python::sdk;
use crate::python::support::{Part, is_from_support};
use crate::python::syntax::{Kind, Node};

pub enum Support {
    /// The server is built from the support module, which will hold the part.
    Present,
    /// This makes it so; `None` if the server's class cannot be found.
    Missing(Option<Fix>),
}

impl<'a> Context<'a, '_> {
    /// Has a server built from the support module's class, with a part. Of unknown origin, it may be any of its type.
    pub fn require(&self, server: Instance<'a>, part: Part) -> Support {
        let (model, mut patch) = (self.model, self.patch());
        let (classes, mut edited) = (class_names(model, server), BTreeSet::new());
        let is_imported_name = |it: &Node| it.is(Kind::Alias) && it.parent().is(Kind::ImportFrom);
        for &class in &classes {
            let aliases: Vec<_> = model.definitions(class).into_iter().filter(is_imported_name).collect();
            // A file gets one new import in a pass, and the next pass adds to it.
            if aliases.is_empty() && edited.insert(class.file.path()) {
                let local = patch.import_support(class, part);
                patch.replace(class, local);
            }
            for alias in aliases {
                if is_from_support(model, alias) {
                    self.needs.borrow_mut().add(model, alias.parent(), part);
                } else if edited.insert(alias.file.path()) {
                    patch.swap_for_support(alias, part);
                }
            }
        }
        match (classes.is_empty(), edited.is_empty()) {
            (true, _) => Support::Missing(None),
            (false, false) => Support::Missing(Some(patch.safe())),
            (false, true) => Support::Present,
        }
    }

    /// Is this server built from the support module's class?
    pub fn is_supported(&self, server: Instance<'a>) -> bool {
        let classes = class_names(self.model, server);
        !classes.is_empty()
            && classes.iter().all(|&class| self.model.paths(class).any(|it| it.starts_with(sdk::SUPPORT)))
    }
}

/// The expressions that name the SDK's class where a server is built from it, or a subclass derived.
fn class_names<'a>(model: &Model<'a>, server: Instance<'a>) -> Vec<Node<'a>> {
    let constructions = server.origin.map_or_else(|| model.constructions(server.of), |origin| vec![origin]);
    let mut names = Vec::new();
    for call in constructions {
        let own = model
            .values_of(call.callee())
            .into_iter()
            .filter_map(|it| if let Value::Class(class) = it { Some(class) } else { None });
        let around =
            call.ancestors().find_map(Node::class).filter(|_| ["__init__", "super"].contains(&call.callee_name()));
        let bases = own.chain(around).flat_map(|class| model.own_lineage(class)).flat_map(Node::arguments);
        names.extend(bases.chain(call.callee()));
    }
    // A library may derive a class and leave it to others to build one.
    names.extend(model.all(Kind::Class).filter(|_| server.origin.is_none()).flat_map(Node::arguments));
    let unaliased = |name: Node<'a>| {
        let given = |&it: &Node<'a>| it.only(Kind::Subscript).and_then(Node::object).or_else(|| model.sole_value(it));
        std::iter::successors(Some(name), given).take(20).filter(|&it| model.names_sdk(it, server.of)).last()
    };
    let mut names: Vec<_> = names.into_iter().filter_map(unaliased).collect();
    names.sort_unstable();
    names.dedup();
    names
}
