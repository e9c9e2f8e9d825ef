//! How values flow from file to file.

use super::graph::{ANY, Graph, Key, Use};
use super::value::Value;
use crate::typescript::syntax::{File, Import, Kind, Node};

impl<'a> Graph<'a> {
    /// `target` is the file that the import leads to, if that is in the project.
    pub fn add_import(&mut self, import: Import<'a>, target: Option<&'a File>) {
        let key = target.map_or(Key::Constant(Value::Package(import.module())), |file| Key::Itself(file.root()));
        let module = self.slot(key);
        let (statement, program) = (import.specifier.parent(), import.specifier.file.root());
        if let Some(expression) = import.expression() {
            self.copy_to_node(module, expression);
            if expression.passed_to().is_some_and(|call| call.callee_name() == "__exportStar") {
                self.inherit(program, module);
            }
            return;
        }
        for item in import.items() {
            let value = self.slot(Key::Node(item.local.binding().unwrap_or(item.local)));
            self.on(module, Use::Load(item.name(), value));
            if statement.is(Kind::ExportFromDeclaration) {
                self.store(program, item.local.text(), value);
            }
        }
        match statement.kind() {
            Kind::ImportDeclaration => {
                if let Some(name) = statement.child(Kind::ImportNamespaceSpecifier).and_then(Node::first_child) {
                    self.copy_to_node(module, name);
                }
                if let Some(name) = statement.child(Kind::ImportDefaultSpecifier).and_then(Node::first_child) {
                    let value = self.slot(Key::Node(name));
                    let is_commonjs = target.is_some_and(|file| !file.has_module_syntax());
                    self.on(module, if is_commonjs { Use::Copy(value) } else { Use::Load("default", value) });
                }
            }
            Kind::ExportAllDeclaration => match statement.child(Kind::IdentifierName) {
                Some(name) => self.store(program, name.text(), module),
                None => self.inherit(program, module),
            },
            Kind::TSExternalModuleReference => {
                self.copy_to_node(module, statement.parent().first_child().unwrap_or(statement))
            }
            Kind::TSImportType => {
                let named = self.slot(Key::Node(statement));
                self.on(module, Use::Load(statement.child(Kind::IdentifierName).map_or(ANY, Node::text), named));
            }
            _ => {}
        }
    }

    pub(super) fn add_export(&mut self, export: Node<'a>) -> Option<()> {
        let (program, first) = (export.file.root(), export.first_child()?);
        let named: Vec<(&str, Node)> = match export.kind() {
            Kind::TSExportAssignment => return self.flow(first, Key::Itself(program)),
            Kind::ExportDefaultDeclaration => vec![("default", first)],
            Kind::ExportNamedDeclaration => export
                .children()
                .filter_map(|item| Some((item.children().last()?.text(), item.first_child()?)))
                .collect(),
            _ if first.is(Kind::VariableDeclaration) => {
                let patterns = first.children().filter_map(Node::pattern).flat_map(Node::descendants);
                patterns.filter(|name| name.is(Kind::BindingIdentifier)).map(|name| (name.text(), name)).collect()
            }
            _ => first.child(Kind::BindingIdentifier).map(|name| (name.text(), name)).into_iter().collect(),
        };
        for (name, value) in named {
            if let Some(value) = self.slot_of(value) {
                self.store(program, name, value);
            }
        }
        Some(())
    }
}
