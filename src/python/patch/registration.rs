//! Edits of the call or decorator that registers a handler.

use super::{List, Patch};
use crate::python::model::Handler;
use crate::python::syntax::Kind;

impl<'a> Patch<'a, '_> {
    /// A bare decorator becomes a call. Fails where the keyword may be given already, or has no call to go in.
    pub fn add_keyword(&mut self, handler: &Handler<'a>, keyword: &str) -> Option<()> {
        let registration = handler.registration;
        match registration.kind() {
            Kind::Call if registration.has_unpacked_arguments() || registration.callee_name() == "add_tool" => {
                return None;
            }
            Kind::Call => self.add(List::of(registration).push(keyword).edit()),
            // Replacing the name keeps two fixes from each adding their own parentheses.
            _ => self.rename(registration, format!("{}({keyword})", registration.name())),
        }
        Some(())
    }
}
