//! A support module as a list of definitions. Each has a digest, which an edit changes and a formatter does not.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{Part, template};
use crate::python::patch::is_import;
use crate::python::sdk;
use crate::python::syntax::{File, Kind, Node, Role};
use crate::source::Source;

/// The digests that the definition of each name may have.
pub type Digests = BTreeMap<String, Vec<String>>;

#[derive(Deserialize)]
struct Retired {
    imports: Vec<String>,
    parts: BTreeMap<String, Digests>,
    earlier_forms: Digests,
}

static RETIRED: LazyLock<Retired> =
    LazyLock::new(|| sdk::table(include_str!("../../../rules/python/support-retired.toml")));

/// A statement of the module, a member of one of its two server classes, or the head of such a class.
pub struct Definition<'a> {
    /// As in `_validate` and `Server.call_tool`. Empty for a statement that defines nothing.
    pub name: String,
    pub digest: String,
    /// Its lines, with the comments and blank lines above them.
    pub lines: Range<usize>,
    nodes: Vec<Node<'a>>,
}

impl Definition<'_> {
    /// Is this as an earlier release wrote it, where this one writes something else?
    pub fn is_earlier_form(&self) -> bool {
        RETIRED.earlier_forms.get(&self.name).is_some_and(|digests| digests.contains(&self.digest))
    }

    /// Does it use this variable or attribute?
    pub fn mentions(&self, name: &str) -> bool {
        let mut mentions = self.nodes.iter().flat_map(|node| node.named_within(name));
        mentions.any(|mention| mention.kind().is_expression())
    }
}

/// False for a part that an earlier release wrote, and of which only the digests are left.
pub fn is_still_written(part: Part) -> bool {
    !RETIRED.parts.contains_key(part.name())
}

/// What an unedited module with these parts defines.
pub fn expected(parts: &BTreeSet<Part>) -> Digests {
    let mut digests = Digests::new();
    for definition in definitions(&parse(&template::render(parts))) {
        let earlier = RETIRED.earlier_forms.get(&definition.name).into_iter().flatten().cloned();
        digests.entry(definition.name).or_default().extend(earlier.chain([definition.digest]));
    }
    for retired in parts.iter().filter_map(|part| RETIRED.parts.get(part.name())) {
        digests.extend(retired.clone());
    }
    digests
}

/// The imports of a module that no part has ever needed.
pub fn added_imports(file: &File) -> Vec<Node<'_>> {
    let known = parse(&format!("{}{}", template::preamble(), RETIRED.imports.join("\n")));
    let is_known = |alias: &Node| {
        known
            .all(Kind::Alias)
            .any(|other| (other.parent().name(), other.text()) == (alias.parent().name(), alias.text()))
    };
    file.all(Kind::Alias).filter(|alias| !is_known(alias)).collect()
}

pub fn definitions(file: &File) -> Vec<Definition<'_>> {
    let mut definitions = Vec::new();
    let mut start = 0;
    for (position, statement) in file.root().body().enumerate() {
        let is_preamble = is_import(statement) || position == 0 && statement.is_docstring();
        let is_server_class = statement.is(Kind::Class) && ["MCPServer", "Server"].contains(&statement.name());
        let mut add = |name: String, nodes: Vec<_>| {
            let end = nodes.last().map_or(start, |&last| end_of_line(last));
            definitions.push(Definition {
                name,
                digest: digest(&nodes, &file.text()[start..end]),
                lines: start..end,
                nodes,
            });
            start = end;
        };
        if is_preamble {
            start = end_of_line(statement);
        } else if is_server_class {
            let is_member = |child: &Node| child.role() == Role::Body && !child.is_docstring();
            add(statement.name().to_owned(), statement.children().take_while(|child| !is_member(child)).collect());
            for member in statement.children().skip_while(|child| !is_member(child)) {
                add(format!("{}.{}", statement.name(), defined_name(member)), vec![member]);
            }
        } else {
            add(defined_name(statement).to_owned(), vec![statement]);
        }
    }
    definitions
}

/// The text after the `#` of each line that has one.
pub fn comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| Some(line.split_once('#')?.1.trim()))
}

fn parse(text: &str) -> File {
    File::parse(&Source::new("support.py", text)).expect("the template is tested")
}

fn end_of_line(node: Node) -> usize {
    node.file.text().len().min(node.file.source.line_at(node.end()).end + 1)
}

fn defined_name(statement: Node<'_>) -> &str {
    statement.only(Kind::Assign).and_then(|assign| assign.child(Role::Target)).unwrap_or(statement).name()
}

/// Of the shape of the code, its names, its strings and its comments. Layout, brackets and quotes are left out.
fn digest(nodes: &[Node], text: &str) -> String {
    let described = nodes.iter().flat_map(|node| node.descendants()).map(describe);
    let lines: Vec<_> = described.chain(comments(text).map(str::to_owned)).collect();
    format!("{:016x}", seahash::hash(lines.join("\n").as_bytes()))
}

fn describe(node: Node) -> String {
    let detail = match node.kind() {
        Kind::String | Kind::FString => Vec::from_iter(node.text().replace('\'', "\"").split_whitespace()).join(" "),
        Kind::AugmentedAssign | Kind::Binary | Kind::BooleanOperation | Kind::Compare | Kind::Unary => {
            node.operator().to_owned()
        }
        Kind::Parameter => format!("{:?} {}", node.passing(), node.name()),
        Kind::Comprehension => node.text().chars().take(1).filter(|bracket| "[{".contains(*bracket)).collect(),
        kind if kind.is_constant() => node.text().to_owned(),
        _ => node.name().to_owned(),
    };
    format!("{:?} {:?} {} {} {detail}", node.kind(), node.role(), node.is_async(), node.children().count())
}
