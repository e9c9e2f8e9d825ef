//! Collects the edits of one fix, and imports the names that they use.

use crate::finding::{Edit, Fix};
use crate::rust::api::NAMES;
use crate::rust::model::Model;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub struct Patch<'m, 'a> {
    model: &'m Model<'a>,
    place: Node<'a>,
    edits: Vec<Edit>,
    imports: Vec<Edit>,
    is_possible: bool,
}

impl<'m, 'a> Patch<'m, 'a> {
    pub fn at(model: &'m Model<'a>, place: Node<'a>) -> Self {
        Self { model, place, edits: Vec::new(), imports: Vec::new(), is_possible: true }
    }

    pub fn add(&mut self, edits: impl IntoIterator<Item = Edit>) {
        self.edits.extend(edits);
    }

    /// The safe fix, with these last edits. `None` if the code could not name something that it needs.
    pub fn safe(mut self, edits: impl IntoIterator<Item = Edit>) -> Option<Fix> {
        self.add(edits);
        // Imports that go to the same place stand in the order of their edits.
        self.imports.sort_by(|first, second| first.text.cmp(&second.text));
        self.edits.append(&mut self.imports);
        self.is_possible.then(|| Fix::safe(self.edits))
    }

    /// The full path of something in rmcp, such as `model::Tool`.
    pub fn path(&mut self, path: &str) -> String {
        let Some(package) = self.model.package(self.place) else { return format!("rmcp::{path}") };
        let dependency = package.dependency("rmcp");
        self.is_possible &= dependency.is_some();
        format!("{}::{path}", dependency.map_or("rmcp", |dependency| &dependency.import_name))
    }

    /// The shortest way to name it here.
    pub fn name(&mut self, path: &'a str) -> String {
        let (module, name) = path.rsplit_once("::").unwrap_or(("", path));
        self.name_in(module, name)
    }

    pub fn model_name(&mut self, name: &'a str) -> String {
        self.name_in("model", name)
    }

    pub fn name_in(&mut self, module: &str, name: &'a str) -> String {
        let found = self.model.lookup(self.place, name);
        let found_api = found.as_ref().and_then(|found| found.api());
        if found_api.is_some_and(|api| api.written == name || api.name == NAMES.canonical(name)) {
            return name.to_owned();
        }
        let full = self.path([module, name].join("::").trim_start_matches("::"));
        let is_free = found.is_none() && !self.model.is_taken(self.place, name);
        if is_free && self.import(&full).is_some() { name.to_owned() } else { full }
    }

    /// Adds a `use` beside one of rmcp. Without one that is free of conditions, rmcp may not be there to import.
    fn import(&mut self, path: &str) -> Option<()> {
        let root = format!("{}::", path.split("::").next()?);
        let is_anchor = |item: &Node| {
            item.child(ATTR).is_none() && item.child(USE_TREE).is_some_and(|tree| tree.text().starts_with(&root))
        };
        let module = self.model.module_around(self.place);
        // Text in a macro is expanded elsewhere.
        let scopes = self.place.outer_nodes().take_while(|&scope| module.contains(scope) && !scope.is(MACRO_RULES));
        let scopes = scopes.filter(|&scope| scope == module || scope.is(STMT_LIST));
        let anchors =
            scopes.map(|scope| Vec::from_iter(scope.children_of(USE).filter(is_anchor))).find(|all| !all.is_empty())?;
        let line = format!("use {path};");
        let later = anchors.iter().find(|item| item.text() > line.as_str() && item.text().starts_with("use"));
        self.imports.push(match (later, anchors.last()?) {
            (Some(item), _) => item.location().insert_before(format!("{line}\n{}", item.indentation())),
            (None, item) => item.location().insert_after(format!("\n{}{line}", item.indentation())),
        });
        Some(())
    }
}
