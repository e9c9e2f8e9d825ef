//! The body of a resolver: a copy of the code that leads to a question, less what the question does not need.

use super::Obstacle;
use super::effects::{self, Effects};
use super::plan::Site;
use super::prefix::Prefix;
use crate::finding::Edit;
use crate::python::model::Model;
use crate::python::patch::{Patch, indent_unit};
use crate::python::syntax::{Kind, Node, Role};

pub struct Slice<'a> {
    site: Site<'a>,
    prefix: Prefix<'a>,
    /// The arguments that the question is made of, and its guards.
    sent: Vec<Node<'a>>,
    /// What earlier questions no longer evaluate.
    spent: Vec<Node<'a>>,
    dropped: Vec<Node<'a>>,
}

impl<'a> Slice<'a> {
    pub fn of(
        model: &Model<'a>,
        effects: &mut Effects<'a, '_>,
        site: Site<'a>,
        arguments: &[Node<'a>],
        spent: &[Node<'a>],
    ) -> Result<Self, Obstacle<'a>> {
        let prefix = Prefix::before(site.callee.owner(), site.callee.statement());
        let guards = site.guards();
        let own = site.call().children_as(Role::Argument).filter(|argument| argument.name() != "related_request_id");
        prefix
            .run
            .iter()
            .chain(&guards)
            .copied()
            .chain(site.call().receiver())
            .chain(own)
            .try_for_each(|part| effects.examine(part))?;
        if let Some(&exit) = prefix.run.iter().find(|statement| statement.is(Kind::Return)) {
            return Err(Obstacle::new(exit, "a resolver cannot tell whether this returns or is caught"));
        }
        let mut slice =
            Self { site, prefix, sent: [arguments, &guards].concat(), spent: spent.to_vec(), dropped: Vec::new() };
        slice.prune(model);
        Ok(slice)
    }

    /// Does this node run on the way to the question?
    pub fn runs(&self, node: Node<'a>) -> bool {
        self.prefix.run.iter().chain(&self.site.guards()).any(|part| part.contains(node))
    }

    /// Is this node copied into the resolver?
    pub fn holds(&self, node: Node<'a>) -> bool {
        let is_in = |parts: &[Node<'a>]| parts.iter().any(|part| part.contains(node));
        (is_in(&self.sent) || is_in(&self.prefix.run)) && !is_in(&self.dropped) && !is_in(&self.spent)
    }

    /// Does the resolver read this variable?
    pub fn needs(&self, binding: Node<'a>) -> bool {
        let updates = binding.variable().filter(|other| other.parent().is(Kind::AugmentedAssign));
        binding.reads().chain(updates).any(|read| self.holds(read))
    }

    /// A statement that may raise stays even if nothing reads its result, so that the tool still fails before asking.
    fn prune(&mut self, model: &Model<'a>) {
        let earlier = self
            .site
            .callee
            .owner()
            .descendants()
            .filter(|node| node.kind().is_statement() && node.end() <= self.site.callee.start());
        let is_exit = |statement: &Node<'a>| self.prefix.exits.iter().flatten().any(|exit| exit.contains(*statement));
        let mut candidates: Vec<Node<'a>> = Vec::new();
        for statement in earlier.rev().filter(|statement| !is_exit(statement)) {
            let is_idle = match statement.kind() {
                Kind::If => statement.descendants().skip(1).all(|part| {
                    if part.kind().is_statement() {
                        candidates.contains(&part)
                    } else {
                        part.role() != Role::Test || cannot_raise(part)
                    }
                }),
                _ => self.prefix.run.contains(&statement) && self.is_idle(model, statement),
            };
            candidates.extend(is_idle.then_some(statement));
        }
        self.dropped = candidates;
        loop {
            let is_needed = |statement: &Node<'a>| match statement.kind() {
                Kind::If => {
                    statement.descendants().any(|part| part.kind().is_statement() && !self.dropped.contains(&part))
                }
                _ => bound_by(*statement).any(|binding| self.needs(binding)),
            };
            let Some(position) = self.dropped.iter().position(is_needed) else { return };
            self.dropped.remove(position);
        }
    }

    fn is_idle(&self, model: &Model<'a>, statement: Node<'a>) -> bool {
        let value = statement.value();
        match statement.kind() {
            Kind::Class | Kind::Function | Kind::Global | Kind::Import | Kind::ImportFrom | Kind::Nonlocal => true,
            Kind::Assign => {
                statement.children_as(Role::Target).all(|target| target.is(Kind::Name))
                    && value.is_none_or(cannot_raise)
            }
            Kind::ExpressionStatement => {
                statement.is_docstring()
                    || value.is_some_and(|call| effects::log_audience(model, call.without_await()).is_some())
            }
            _ => false,
        }
    }

    /// Is there a way to the end of the function that asks nothing?
    pub fn may_not_ask(&self) -> bool {
        self.is_nested() || !self.prefix.exits.is_empty() || !self.site.guards().is_empty()
    }

    fn is_nested(&self) -> bool {
        self.site.callee.statement().parent() != self.site.callee.owner()
    }

    /// The lines of the body, indented as those of the function are. `answered` holds the edits that put the answers
    /// in place of the earlier questions, and `question` is what to return.
    pub fn body(&self, model: &Model<'a>, answered: &[Edit], question: &str) -> String {
        let (statement, function) = (self.site.callee.statement(), self.site.callee.owner());
        let (source, unit) = (&statement.file.source, indent_unit(statement));
        let first = function.body().find(|statement| !statement.is_docstring()).unwrap_or(statement);
        let mut patch = Patch::new(model);
        for exit in &self.prefix.exits {
            patch.add(source.at(exit[0].start()..exit[exit.len() - 1].end()).replace("return None"));
        }
        patch.remove_statements(&self.dropped);
        let edits: Vec<_> = patch.into_edits().into_iter().chain(answered.iter().cloned()).collect();
        let mut body = spliced(source.text(), source.line_at(first.start()).start..statement.start(), &edits);
        let indentation = statement.indentation();
        for guard in self.site.guards() {
            let text = spliced(source.text(), guard.range(), answered);
            let test = match guard.parent().operator() {
                "or" if !text.contains('\n') => text,
                "or" => format!("({text})"),
                _ if text.contains('\n') => format!("not ({text})"),
                _ if guard.is(Kind::Unary) && guard.operator() == "not" => text["not".len()..].trim_start().to_owned(),
                _ if guard.is_atom() => format!("not {text}"),
                _ => format!("not ({text})"),
            };
            body += &format!("if {test}:\n{indentation}{unit}return None\n{indentation}");
        }
        let comment = &source.text()[statement.end()..source.line_at(statement.end()).end];
        let is_moved = statement.value() == Some(self.site.awaited()) && comment.trim_start().starts_with('#');
        body += &format!("return {question}{}\n", if is_moved { comment } else { "" });
        if self.is_nested() {
            body += &format!("{}return None\n", first.indentation());
        }
        body.trim_start_matches('\n').to_owned()
    }
}

/// The names that a simple statement binds.
pub fn bound_by(statement: Node) -> impl Iterator<Item = Node> {
    let is_definition = matches!(statement.kind(), Kind::Class | Kind::Function);
    let parts = statement.children().filter(move |part| {
        !is_definition
            && (part.is(Kind::Alias)
                || part.is(Kind::Name) && part.role() != Role::Value && part.role() != Role::Annotation)
    });
    parts.chain(is_definition.then_some(statement))
}

fn cannot_raise(expression: Node) -> bool {
    use Kind::{BooleanOperation, Dict, FString, List, Name, Tuple};
    let is_harmless = |node: Node| match node.kind() {
        Kind::Attribute => ["get_context", "request_context", "session"].contains(&node.name()),
        Kind::Call => node.callee_name() == "get_context",
        Kind::Unary => node.operator() == "not",
        kind => kind.is_constant() || matches!(kind, BooleanOperation | Dict | FString | List | Name | Tuple),
    };
    expression.descendants().all(is_harmless)
}

/// A range of a text with the edits that start in it. An edit inside another is left out.
fn spliced(text: &str, range: std::ops::Range<usize>, edits: &[Edit]) -> String {
    let mut edits: Vec<_> = edits
        .iter()
        .filter(|edit| edit.location.range.end > range.start && edit.location.range.start < range.end)
        .collect();
    edits.sort_by_key(|edit| (edit.location.range.start, std::cmp::Reverse(edit.location.range.end)));
    let (mut written, mut done) = (String::new(), range.start);
    for edit in edits {
        let edited = &edit.location.range;
        if edited.end > done {
            written += &text[done..edited.start.max(done)];
            written += &edit.text;
            done = edited.end.min(range.end);
        }
    }
    written + &text[done..range.end]
}
