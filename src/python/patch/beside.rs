//! Refers to a new definition that stands beside one of the project's variables, from wherever that variable is used.

use super::{Patch, free_name};
use crate::python::model::Value;
use crate::python::syntax::{Kind, Node};

impl<'a> Patch<'a, '_> {
    /// The expression for `name`, which is bound where `variable` is, at a `mention` of that variable.
    pub fn name_beside(&mut self, variable: Node<'a>, mention: Node<'a>, name: &str) -> Option<String> {
        let model = self.model;
        if model.definitions(mention) != [variable] {
            return None;
        }
        if let Some(holder) = mention.object() {
            let is_home =
                |value: &Value| matches!(value, Value::Module(place) if place.file == Some(variable.file.path()));
            let holds_both = variable.is(Kind::Attribute) || model.values(holder).iter().any(is_home);
            let can_repeat = holder.descendants().all(|part| !part.is(Kind::Call));
            return (holds_both && can_repeat).then(|| format!("{}.{name}", holder.text()));
        }
        let binding = mention.reaching().into_iter().next()?;
        if binding != variable {
            let import = binding.parent().only(Kind::ImportFrom)?;
            self.import_beside(variable, import, name)?;
        }
        Some(name.to_owned())
    }

    /// `import` takes the variable from its module, or from that module's package.
    fn import_beside(&mut self, variable: Node<'a>, import: Node<'a>, name: &str) -> Option<()> {
        let (model, home) = (self.model, variable.file.path());
        if free_name(import, name) != name {
            let is_from_home =
                |binding: Node<'a>| model.definitions(binding).iter().all(|made| made.file.path() == home);
            return import.scope().bindings(name).next().filter(|&binding| is_from_home(binding)).map(|_| ());
        }
        let stem = home.file_stem()?.to_str()?;
        let in_package = if import.name().is_empty() { stem.to_owned() } else { format!("{}.{stem}", import.name()) };
        let leads_home = |module: &String| {
            let place = model.modules.resolve(import.file.path(), import.level(), module);
            place.is_some_and(|place| place.file == Some(home))
        };
        let module = [import.name().to_owned(), in_package].into_iter().find(leads_home)?;
        self.insert_after(import, &format!("from {}{module} import {name}", ".".repeat(import.level())))
    }
}
