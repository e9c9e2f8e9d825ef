//! Has a server built from the support module's class.

use std::collections::BTreeSet;

use super::Context;
use crate::finding::Fix;
use crate::python::model::Instance;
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
        let (classes, mut edited) = (model.server_class_names(server), BTreeSet::new());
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
        let classes = self.model.server_class_names(server);
        !classes.is_empty()
            && classes.iter().all(|&class| self.model.paths(class).any(|it| it.starts_with(sdk::SUPPORT)))
    }
}
