//! Where each server's class comes from: the SDK or a support module.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::finding::Fix;
use crate::python::model::{Instance, Model};
use crate::python::patch::Patch;
use crate::python::sdk::Type;
use crate::python::support::{Part, is_from_support};
use crate::python::syntax::{Kind, Node};

type ServerKey<'a> = (Type<'a>, Option<Node<'a>>);

pub struct Classes<'a, 'm> {
    model: &'m Model<'a>,
    by_server: RefCell<FxHashMap<ServerKey<'a>, Rc<Class<'a>>>>,
}

#[derive(Default)]
pub struct Class<'a> {
    /// The statements that import it from a support module.
    pub support_imports: Vec<Node<'a>>,
    /// The aliases that import it from the SDK, and expressions such as `mcp.server.Server`.
    sdk_names: Vec<Node<'a>>,
    move_to_support: OnceCell<Option<Fix>>,
}

impl Class<'_> {
    /// False for a server that is built outside the project.
    pub fn is_found(&self) -> bool {
        !self.support_imports.is_empty() || !self.sdk_names.is_empty()
    }

    pub fn is_supported(&self) -> bool {
        self.is_found() && self.sdk_names.is_empty()
    }
}

impl<'a, 'm> Classes<'a, 'm> {
    pub fn new(model: &'m Model<'a>) -> Self {
        Self { model, by_server: RefCell::default() }
    }

    pub fn of(&self, server: Instance<'a>) -> Rc<Class<'a>> {
        let mut by_server = self.by_server.borrow_mut();
        Rc::clone(by_server.entry((server.of, server.origin)).or_insert_with(|| Rc::new(self.find(server))))
    }

    fn find(&self, server: Instance<'a>) -> Class<'a> {
        let is_imported_name = |binding: &Node| binding.is(Kind::Alias) && binding.parent().is(Kind::ImportFrom);
        let mut class = Class::default();
        for name in self.model.server_class_names(server) {
            let aliases: Vec<_> = self.model.definitions(name).into_iter().filter(is_imported_name).collect();
            if aliases.is_empty() {
                class.sdk_names.push(name);
            }
            for alias in aliases {
                if is_from_support(self.model, alias) {
                    class.support_imports.push(alias.parent());
                } else {
                    class.sdk_names.push(alias);
                }
            }
        }
        class.support_imports.dedup();
        class
    }

    /// The fix that builds the server from the support module's class. `None` if it is already, or cannot be.
    pub fn move_to_support(&self, server: Instance<'a>) -> Option<Fix> {
        let class = self.of(server);
        let part = if server.of == Type::Server { Part::LowLevel } else { Part::HighLevel };
        let fix = || {
            let (mut patch, mut edited_files) = (Patch::new(self.model), BTreeSet::new());
            // A file gets one new import in a pass, and the next pass adds to it.
            for &name in class.sdk_names.iter().filter(|name| edited_files.insert(name.file.path())) {
                if name.is(Kind::Alias) {
                    patch.swap_for_support(name, part);
                } else {
                    let local = patch.import_support(name, part);
                    patch.replace(name, local);
                }
            }
            (!class.sdk_names.is_empty()).then(|| patch.safe())
        };
        class.move_to_support.get_or_init(fix).clone()
    }
}
