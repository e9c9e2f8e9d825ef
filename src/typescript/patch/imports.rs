//! Gets a name into a file.

use super::{Patch, free_name};
use crate::typescript::model::{Model, Value};
use crate::typescript::sdk;
use crate::typescript::syntax::{File, Form, Import, Kind, Node};

impl<'a> Patch<'_, 'a> {
    /// How the code at `place` spells an export of `module`. It is imported if it is not yet.
    pub fn import(&mut self, place: Node<'a>, module: &str, name: &str) -> String {
        self.import_as(place, module, name, false)
    }

    /// The same for a type, in TypeScript.
    pub fn import_type(&mut self, place: Node<'a>, module: &str, name: &str) -> String {
        self.import_as(place, module, name, true)
    }

    fn import_as(&mut self, place: Node<'a>, module: &str, name: &str, is_type: bool) -> String {
        let file = place.file;
        let mut local = None;
        for import in file.imports() {
            let is_old = sdk::is_old(import.module()) && sdk::is_sdk(module);
            for item in import.items().into_iter().filter(|item| item.local.is(Kind::BindingIdentifier)) {
                let is_same = item.name() == name && (is_old || import.module() == module);
                let is_usable = is_type || !(import.is_type_only() || item.is_type_only());
                if is_same && is_usable && item.local.is_visible_at(place) {
                    return item.local.text().to_owned();
                }
                // The name is, or is about to be, that of the same export. `tidy` drops one of the two imports.
                if is_same && !item.is_aliased() {
                    local = Some(name.to_owned());
                }
            }
        }
        let local = local.unwrap_or_else(|| free_name(file, name));
        let statement = import_statement(file, is_commonjs(self.model, file), module, name, &local, is_type);
        self.add_import_statement(file, module, &statement);
        local
    }

    /// The SDK's imports stand together, and others after the last one of their kind.
    fn add_import_statement(&mut self, file: &'a File, module: &str, code: &str) {
        let at_top = |import: Import<'a>| {
            let statement =
                import.statement().filter(|statement| statement.parent().is_root() && !statement.is_export())?;
            let is_in_head =
                || std::iter::successors(statement.previous_sibling(), |node| node.previous_sibling()).all(is_preamble);
            (statement.is(Kind::ImportDeclaration) || is_in_head()).then_some((import.module(), statement))
        };
        let imports = Vec::from_iter(file.imports().filter_map(at_top));
        let of_sdk = imports.iter().rfind(|(imported, _)| sdk::is_sdk(imported) && sdk::is_sdk(module));
        let of_kind = || imports.iter().rfind(|(imported, _)| module.starts_with('.') || !imported.starts_with('.'));
        let is_opening = |node: &Node| matches!(node.kind(), Kind::Hashbang | Kind::Directive);
        let previous = of_sdk.or_else(of_kind).or(imports.last()).map(|&(_, statement)| statement);
        match previous.or_else(|| file.root().children().take_while(is_opening).last()) {
            Some(previous) => {
                let end = previous.end_with_comment();
                self.replace_range(file, end..end, format!("\n{code}"));
            }
            None => self.replace_range(file, 0..0, format!("{code}\n")),
        }
    }

    /// How the code at `place` spells zod's `z`, if the file has it.
    pub fn zod_name(&self, place: Node<'a>) -> Option<&'a str> {
        let is_zod =
            |name: &Node<'a>| matches!(self.model.values(*name), [value @ Value::Package(_)] if value.is_zod());
        let imports = place.file.imports().filter(|import| !import.is_type_only());
        let names = imports.flat_map(|import| match import.form {
            Form::Namespace(name) => vec![name],
            Form::Named(list) => list.descendants().filter(|node| node.is(Kind::BindingIdentifier)).collect(),
            _ => Vec::new(),
        });
        names.filter(is_zod).find(|name| name.is_visible_at(place)).map(Node::text)
    }
}

/// Is this a statement that calls none of the project's code, so that a `require` after it is in time for all of that?
fn is_preamble(statement: Node) -> bool {
    let is_harmless = |call: Node| {
        call.callee_name().starts_with('_')
            || call.callee().is_none_or(|callee| callee.chain_root().binding().is_none())
    };
    let is_loading = |call: Node| call.callee().is_some_and(|callee| callee.text().starts_with("require"));
    let is_declaration = matches!(statement.kind(), Kind::Function | Kind::Class);
    is_declaration
        || statement.executed().filter(|node| node.is_call()).all(|call| is_harmless(call) || is_loading(call))
}

pub fn is_commonjs(model: &Model, file: &File) -> bool {
    let extension = file.path().extension().unwrap_or_default();
    let is_module = extension == "mjs" || (extension != "cjs" && model.packages.is_module(file.path()));
    let requires = || file.imports().any(|import| import.specifier.parent().is(Kind::CallExpression));
    !file.has_module_syntax() && if file.is_typescript { requires() } else { !is_module }
}

pub fn import_statement(
    file: &File,
    is_commonjs: bool,
    module: &str,
    name: &str,
    local: &str,
    is_type: bool,
) -> String {
    let alias = if is_commonjs { ": " } else { " as " };
    let item = if name == local { name.to_owned() } else { format!("{name}{alias}{local}") };
    file.style().restyled(&match (is_type, is_commonjs) {
        (true, _) => format!("import type {{ {} }} from \"{module}\";", item.replace(": ", " as ")),
        (false, true) => format!("const {{ {item} }} = require(\"{module}\");"),
        (false, false) => format!("import {{ {item} }} from \"{module}\";"),
    })
}
