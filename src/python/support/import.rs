//! Writes the import of a support module, where isort would have it.

use super::placement::{self, Route, Spelling};
use super::{Part, is_from_support};
use crate::python::patch::{List, Patch, free_name, import_line, indent_unit, is_import};
use crate::python::sdk::Type;
use crate::python::sdk::support_file::SCRIPT_COMMENT;
use crate::python::syntax::{Kind, Node};

impl<'a> Patch<'a, '_> {
    /// The expression for a part of the support module at a place.
    pub fn import_support(&mut self, at: Node<'a>, part: Part) -> String {
        let name = part.export();
        let is_wanted = |alias: &Node<'a>| {
            alias.name() == name && is_from_support(self.model, *alias) && is_seen_from(alias.parent(), at)
        };
        if let Some(alias) = at.file.all(Kind::Alias).find(is_wanted) {
            return alias.local_name().to_owned();
        }
        let is_namesake = |alias: &Node<'a>| {
            let import = alias.parent();
            import.is(Kind::ImportFrom)
                && is_seen_from(import, at)
                && self.model.names_sdk(*alias, Type::listed(name).unwrap_or(Type::Unlisted(name)))
        };
        if let Some(alias) = at.file.all(Kind::Alias).find(is_namesake) {
            self.swap_for_support(alias, part);
            return alias.local_name().to_owned();
        }
        let spare = if name.starts_with(char::is_uppercase) { format!("Compat{name}") } else { format!("_{name}") };
        let local = if free_name(at, name) == name { name.to_owned() } else { free_name(at, &spare) };
        // Beside a lazy or guarded import of the SDK, which the support module would otherwise load early.
        let is_sdk = |alias: &Node<'a>| self.model.import_path(*alias).is_some_and(|path| path.starts_with("mcp."));
        let mut of_sdk =
            at.file.all(Kind::Alias).filter(is_sdk).map(Node::parent).filter(|&import| is_seen_from(import, at));
        let lazy = of_sdk.next().filter(|import| import.function().is_some() || import.parent().is(Kind::Try));
        self.add_support_import(at, lazy, None, name, &local);
        local
    }

    /// Imports from the support module, under the same name, what this alias takes from the SDK.
    pub fn swap_for_support(&mut self, alias: Node<'a>, part: Part) {
        let import = alias.parent();
        let reads = alias.reads().map(Node::top_statement).filter(|&statement| statement > import);
        let last = alias.file.root().body().last().unwrap_or(import);
        // In a cycle of imports, another module may want the name before a later line has run.
        let is_taken =
            |other: Node<'a>| other.is(Kind::Alias) && other != alias && self.model.definitions(other).contains(&alias);
        let stays = !import.parent().is(Kind::Module) || self.model.named(alias.local_name()).any(is_taken);
        let beside = stays.then_some(import);
        let at = beside.or(reads.min()).unwrap_or(last);
        let mut list = List::of(import);
        let emptied = list.remove(alias).is_empty().then_some(import);
        if emptied.is_none() {
            self.add(list.edit());
        }
        self.add_support_import(at, beside, emptied, part.export(), alias.local_name());
    }

    /// The new import runs before `at`, follows `beside` if that is given, and does away with `emptied`.
    fn add_support_import(
        &mut self,
        at: Node<'a>,
        beside: Option<Node<'a>>,
        emptied: Option<Node<'a>>,
        name: &str,
        local: &str,
    ) {
        let is_twin = |alias: &Node<'a>| is_from_support(self.model, *alias) && is_seen_from(alias.parent(), at);
        let mut twins: Vec<_> = at.file.all(Kind::Alias).filter(is_twin).map(Node::parent).collect();
        twins.dedup();
        if !twins.is_empty() {
            let code = if name == local { name.to_owned() } else { format!("{name} as {local}") };
            for twin in twins {
                let mut list = List::of(twin);
                let position = list.codes().position(|other| other > code.as_str()).unwrap_or(list.len());
                self.add(list.insert(position, &code).edit());
            }
            return self.remove_statements(emptied.as_slice());
        }
        let leading = at.file.root().body().take_while(|statement| is_import(*statement) || statement.is_docstring());
        let last_leading = leading.filter(|&statement| is_import(statement) && statement <= at).last();
        let usual = beside.or([last_leading, emptied].into_iter().flatten().max());
        let mut route = placement::route(self.model, beside.unwrap_or(at));
        let exemplar =
            route.exemplar.filter(|import| beside.is_none() && import.parent().is(Kind::Module) && *import <= at);
        if exemplar.is_none() {
            route = placement::route(self.model, usual.unwrap_or(at.file.root()));
        }
        let code = code(&route, at, name, local);
        match (exemplar, usual) {
            (Some(exemplar), _) => self.add_among(exemplar, &route, &code),
            (None, Some(usual)) => {
                let is_in_place = Some(usual) == emptied;
                let follows_imports = !is_in_place || usual.previous_sibling().is_some_and(is_import);
                let gap = if follows_imports && beside.is_none() { "\n" } else { "" };
                if is_in_place {
                    return self.replace(usual, inline(usual, &format!("{gap}{code}")));
                }
                self.add_after(usual, &format!("{gap}{code}"));
            }
            (None, None) => self.add_import(at, ".", &code),
        }
        self.remove_statements(emptied.as_slice());
    }

    /// In the exemplar's paragraph, before the first import that sorts later.
    fn add_among(&mut self, exemplar: Node<'a>, route: &Route, code: &str) {
        let Spelling::One(module) = &route.module else { return };
        let key = |module: &str| {
            let name = module.trim_start_matches('.');
            (name.len() == module.len(), std::cmp::Reverse(module.len() - name.len()), name.to_lowercase())
        };
        let sorts_before = |import: &Node| {
            import.is(Kind::Import)
                || import.is(Kind::ImportFrom) && key(&(".".repeat(import.level()) + import.name())) < key(module)
        };
        let is_same_kind = |import: &Node| import.is(exemplar.kind()) && (import.level() > 0) == (exemplar.level() > 0);
        let run = std::iter::successors(Some(exemplar), |import| import.next_sibling().filter(is_same_kind));
        match run.take_while(sorts_before).last() {
            Some(earlier) => self.add_after(earlier, code),
            None if starts_line(exemplar) => {
                let start = above_comments(exemplar);
                self.add(exemplar.file.source.at(start..start).replace(format!("{code}\n")));
            }
            None => self.add(exemplar.location().insert_before(format!("{code}; "))),
        }
    }

    /// Replaces the line's end, so that a second import waits for the next pass and then joins this one.
    fn add_after(&mut self, statement: Node, code: &str) {
        let source = &statement.file.source;
        let end = source.line_at(statement.end()).end;
        let lines = code.split('\n').map(|line| [if line.is_empty() { "" } else { statement.indentation() }, line]);
        let text: String = lines.map(|[indentation, line]| format!("\n{indentation}{line}")).collect();
        self.add(source.at(end..source.text().len().min(end + 1)).replace(text + "\n"));
    }
}

fn code(route: &Route, near: Node, name: &str, local: &str) -> String {
    match &route.module {
        Spelling::One(module) => import_line(module, name, local),
        Spelling::ByPackage(module) => {
            let (line, unit) = (import_line(module, name, local), indent_unit(near));
            let relative = import_line(&format!(".{module}"), name, local);
            format!("if __package__:\n{unit}{relative}\nelse:  {SCRIPT_COMMENT}\n{unit}{line}")
        }
    }
}

/// Where the comments on a top-level statement begin. Those that open a file are not about its first statement.
fn above_comments(statement: Node) -> usize {
    let floor = statement.previous_sibling().map_or(statement.start(), Node::end);
    let lines = statement.file.text()[floor..statement.start()].split_inclusive('\n').rev();
    statement.start() - lines.take_while(|line| line.starts_with('#')).map(str::len).sum::<usize>()
}

/// Code to stand where a statement does.
fn inline(statement: Node, code: &str) -> String {
    code.replace('\n', &format!("\n{}", statement.indentation()))
}

fn starts_line(statement: Node) -> bool {
    let line = statement.file.source.line_at(statement.start());
    statement.file.text()[line.start..statement.start()].trim().is_empty()
}

/// Does this import come before `at`, in a scope that `at` sees?
fn is_seen_from(import: Node, at: Node) -> bool {
    import.end() <= at.start() && import.scope().contains(at) && !import.is_type_checking_only()
}
