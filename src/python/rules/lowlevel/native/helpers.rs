//! The functions that the new handlers of one file share.

use std::collections::BTreeSet;

use crate::python::patch::Patch;
use crate::python::syntax::Node;

#[derive(Default)]
pub struct Helpers {
    templates: BTreeSet<String>,
}

impl Helpers {
    pub fn add(&mut self, template: String) {
        self.templates.insert(template);
    }

    /// Defines them at the top level, above the file's first handler. Every fix of the file writes the same edits, so
    /// each goes in once. This comes last in a fix, since imports may be inserted at the same place.
    pub fn define<'a>(self, patch: &mut Patch<'a, '_>, first_handler: Node<'a>) -> Option<()> {
        let place = first_handler.top_statement();
        let definitions: Vec<_> = self.templates.iter().map(|template| patch.code(place, template)).collect();
        definitions.into_iter().try_for_each(|definition| patch.define_before(place, &[definition]))
    }
}
