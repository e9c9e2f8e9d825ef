//! The few functions that a fix adds where v2 has no call to do the job. They are in `rules/typescript/helpers`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::imports::{import_statement, is_commonjs};
use super::{Patch, rewritten};
use crate::source::Source;
use crate::tree::Tree;
use crate::typescript::package::Package;
use crate::typescript::sdk;
use crate::typescript::syntax::{File, Kind, Node};
use crate::wording::portable_path;

pub const MODULE_NAME: &str = "mcp-compat";
const HEADER: &str = "// What version 1 of the MCP SDK did and version 2 does not.\n";

#[derive(Clone, Copy)]
pub struct Helper {
    pub name: &'static str,
    /// TypeScript: named imports, then declarations, of which only functions of this name are exported.
    pub code: &'static str,
}

/// A helper in the language and style of the file that gets it.
struct Rendered {
    /// Each module, name, and whether that is a type.
    imports: Vec<(String, String, bool)>,
    code: String,
}

impl Helper {
    pub fn is_called_by(self, call: Node) -> bool {
        call.callee_name().trim_end_matches(char::is_numeric) == self.name.trim_end_matches(char::is_numeric)
    }

    fn rendered(self, like: &File, is_exported: bool) -> Rendered {
        let template = File::parse(&Source::new("helper.ts", self.code)).expect("a helper is valid TypeScript");
        let mut imports = Vec::new();
        for import in template.imports() {
            for item in import.items() {
                let is_type = import.is_type_only() || item.is_type_only();
                imports.extend(
                    (like.is_typescript || !is_type)
                        .then(|| (import.module().to_owned(), item.name().to_owned(), is_type)),
                );
            }
        }
        let mut code = String::new();
        for statement in template.root().children().filter(|statement| !statement.is(Kind::ImportDeclaration)) {
            let start = statement.start_with_comments();
            let declared = statement.first_child().filter(|_| statement.is_export()).unwrap_or(statement);
            let has_code =
                declared.descendants().any(|node| matches!(node.kind(), Kind::FunctionBody | Kind::VariableDeclarator));
            let mut removed = Vec::from_iter((!is_exported).then(|| statement.start()..declared.start()));
            if !like.is_typescript {
                removed.extend(types_in(declared));
            }
            if like.is_typescript || has_code {
                let follows_gap = self.code[..start].ends_with("\n\n") || !like.is_typescript;
                let removed = Vec::from_iter(removed.into_iter().map(|range| (range, String::new())));
                code += if follows_gap { "\n" } else { "" };
                code += &(rewritten(statement, start..statement.end(), "", &removed) + "\n");
            }
        }
        Rendered { imports, code: like.style().restyled(&code) }
    }
}

/// What must go for TypeScript to be JavaScript, in order.
fn types_in(code: Node) -> Vec<Range<usize>> {
    let of_node = |node: Node| match node.kind() {
        Kind::TSTypeAnnotation if node.file.text()[..node.start()].ends_with('?') => Some(node.start() - 1..node.end()),
        Kind::TSTypeAnnotation | Kind::TSTypeParameterDeclaration | Kind::TSTypeParameterInstantiation => {
            Some(node.range())
        }
        Kind::TSAsExpression => Some(node.first_child()?.end()..node.end()),
        _ => None,
    };
    let mut ranges = Vec::from_iter(code.descendants().filter_map(of_node));
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|inner, outer| inner.start < outer.end);
    ranges
}

impl<'a> Patch<'_, 'a> {
    /// How the code at `place` calls a helper. It is added to the project if it is not there.
    pub fn helper(&mut self, place: Node<'a>, helper: Helper) -> String {
        let key = (place.file.root(), helper.name);
        let known = self.model.additions.borrow().helpers.get(&key).cloned();
        let (name, edits) = known.unwrap_or_else(|| {
            let mut patch = Patch::new(self.model);
            let added = (patch.add_helper(place.file, helper), patch.edits);
            self.model.additions.borrow_mut().helpers.insert(key, added.clone());
            added
        });
        self.edits.extend(edits);
        name
    }

    fn add_helper(&mut self, file: &'a File, helper: Helper) -> String {
        let declares =
            |file: &File| file.bindings().any(|name| name.text() == helper.name && name.parent().is_function());
        if declares(file) || self.add_to_own_file(file, helper) {
            return helper.name.to_owned();
        }
        let (path, like) = self.module_for(file);
        let existing = self.model.file(&path);
        if !existing.is_some_and(declares) {
            let is_commonjs = is_commonjs(self.model, like);
            let Rendered { imports, mut code } = helper.rendered(like, !is_commonjs);
            if is_commonjs {
                code += &like.style().restyled(&format!("\nexports.{0} = {0};\n", helper.name));
            }
            // Every fix of a pass inserts at the same two places, and equal insertions are made once.
            let source = self.model.project.sources.get(&path).cloned().unwrap_or_else(|| Source::new(&path, ""));
            let (top, end) = (source.text().find('\n').map_or(0, |line_end| line_end + 1), source.text().len());
            self.edits.extend((end == 0).then(|| source.at(0..0).replace(HEADER)));
            for (module, name, is_type) in imports {
                let statement = import_statement(like, is_commonjs, &module, &name, &name, is_type);
                self.edits.push(source.at(top..top).replace(statement + "\n"));
            }
            self.edits.push(source.at(end..end).replace(code));
        }
        self.import(file.root(), &self.specifier(file, &path), helper.name)
    }

    /// A script beside its `package.json` is often shipped alone, so it gets its helpers itself.
    fn add_to_own_file(&mut self, file: &'a File, helper: Helper) -> bool {
        let package = self.model.packages.of(file.path());
        if package.is_some_and(|package| Some(package.folder()) != file.path().parent()) {
            return false;
        }
        let Rendered { imports, code } = helper.rendered(file, false);
        let mut trial = Patch::new(self.model);
        for (module, name, is_type) in imports {
            let root = file.root();
            if name
                != if is_type { trial.import_type(root, &module, &name) } else { trial.import(root, &module, &name) }
            {
                return false;
            }
        }
        self.edits.append(&mut trial.edits);
        let end = file.text().len();
        self.replace_range(
            file,
            end..end,
            if file.text().ends_with('\n') { code } else { format!("\n{}", code.trim_end()) },
        );
        true
    }

    /// The module of helpers for a file, and the file whose style it takes. It lies with the code of the same
    /// top-level folder, so that it is built and shipped with that.
    fn module_for(&self, file: &'a File) -> (PathBuf, &'a File) {
        let package = self.model.packages.of(file.path()).map_or(self.model.project.root.as_path(), Package::folder);
        let folder = file.path().parent().unwrap_or(package);
        let top = folder.ancestors().find(|above| above.parent() == Some(package)).unwrap_or(folder);
        let extension = file.path().extension().unwrap_or("js".as_ref()).to_string_lossy().replace('x', "");
        let is_peer = |peer: &&File| peer.path().starts_with(top) && peer.path().extension() == file.path().extension();
        let peers = Vec::from_iter(self.model.files().filter(is_peer).filter(|peer| !self.model.is_test(peer)));
        let users = peers.iter().filter(|peer| peer.imports().any(|import| sdk::is_sdk(import.module())));
        let is_helpers = |peer: &File| peer.path().file_stem().is_some_and(|stem| stem == MODULE_NAME);
        let like = users
            .filter(|peer| !is_helpers(peer))
            .min_by_key(|peer| peer.path().iter().count())
            .copied()
            .unwrap_or(file);
        let new = || like.path().with_file_name(format!("{MODULE_NAME}.{extension}"));
        (peers.iter().find(|peer| is_helpers(peer)).map_or_else(new, |peer| peer.path().to_owned()), like)
    }

    /// Spelled with the ending that the project's own imports have.
    fn specifier(&self, file: &'a File, target: &Path) -> String {
        let relative = portable_path(&target.with_extension(""), file.path().parent().unwrap_or(target));
        let extension = target.extension().unwrap_or_default().to_string_lossy();
        let mut own = file.imports().chain(self.model.imports()).filter(|import| {
            import.module().starts_with('.')
                && import.specifier.file.is_typescript
                && !import.module().ends_with("json")
        });
        let ending = match own.next().map(|import| Path::new(import.module()).extension().unwrap_or_default()) {
            Some(usual) if usual == "ts" || usual == "mts" => format!(".{extension}"),
            Some(usual) if extension == "ts" && usual != "js" => String::new(),
            None if extension == "ts" && !self.model.packages.is_module(target) => String::new(),
            _ => format!(".{}", extension.replace("ts", "js")),
        };
        format!("{}{relative}{ending}", if relative.starts_with('.') { "" } else { "./" })
    }
}
