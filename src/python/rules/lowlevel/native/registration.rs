//! The two ways of giving a handler to a 1.x decorator that can be rewritten: `@server.call_tool()` above a function,
//! and the statement `server.call_tool()(handler)`.

use std::ops::Range;

use crate::python::model::{Instance, Model};
use crate::python::patch::{Patch, own_lines};
use crate::python::rules::lowlevel::members::Use;
use crate::python::rules::lowlevel::{first_name, mocks};
use crate::python::sdk::Decorator;
use crate::python::syntax::{Kind, Node, Role};
use crate::tree::layout::indented;

pub struct Registration<'a> {
    pub decorator: &'static Decorator,
    /// As in `server.call_tool()`.
    pub call: Node<'a>,
    /// The expression for the server.
    pub server: Node<'a>,
    pub servers: Vec<Instance<'a>>,
    /// The decorated definition, or the statement that applies the decorator.
    pub statement: Node<'a>,
    /// The expression for the handler, in such a statement.
    pub argument: Option<Node<'a>>,
    /// The author's function, if it is known.
    pub function: Option<Node<'a>>,
}

impl<'a> Registration<'a> {
    pub fn of(model: &Model<'a>, found: &Use<'a>) -> Option<Self> {
        let decorator = Decorator::named(found.access.name)?;
        let (call, server) = (found.access.node.only(Kind::Attribute)?.call()?, found.access.object);
        first_name(server)?;
        let is_known = |argument: Node| {
            argument.name() == "validate_input" && argument.value().is_some_and(|value| value.is(Kind::Boolean))
        };
        if !call.children_as(Role::Argument).all(is_known) || mocks::may_be_fake(model, server) {
            return None;
        }
        let (statement, argument, function) = match call.parent_as(Role::Decorator) {
            Some(function) => (decorated(model, function, call)?, None, Some(function)),
            None => {
                let argument = call.call()?.positional(0).filter(|&argument| is_settled(argument))?;
                let function = if let [only] = model.values(argument) { only.function() } else { None };
                (call.call()?.parent().only(Kind::ExpressionStatement)?, Some(argument), function)
            }
        };
        // A function that is defined in a loop sees the variables of the loop's last round.
        let is_in_loop = statement.local_ancestors().any(|outer| matches!(outer.kind(), Kind::For | Kind::While));
        own_lines(statement).filter(|_| !is_in_loop && !statement.scope().is(Kind::Class))?;
        Some(Self { decorator, call, server, servers: found.servers.clone(), statement, argument, function })
    }

    /// How the new handler names the author's.
    pub fn callee(&self) -> &'a str {
        self.argument.map_or(self.statement.name(), Node::text)
    }

    /// The decorated function, if it needs another name: its own is `_`, or is later given to something else.
    pub fn function_to_rename(&self) -> Option<Node<'a>> {
        self.statement.only(Kind::Function).filter(|&function| is_shadowed(function) || is_nameless(function))
    }

    /// What the decorator is told of checking arguments, if anything.
    pub fn validates_input(&self) -> Option<bool> {
        Some(self.call.keyword("validate_input")?.value()?.text() == "True")
    }

    /// The author's function, if no decorator of theirs can change what it takes and returns.
    pub fn plain_function(&self) -> Option<Node<'a>> {
        let is_harmless =
            |decorator: Node| is_registration(decorator) || ["classmethod", "staticmethod"].contains(&decorator.name());
        self.function.filter(|function| function.decorators().all(is_harmless))
    }

    pub fn is_in_block_of(&self, other: &Self) -> bool {
        (self.statement.parent(), self.statement.role()) == (other.statement.parent(), other.statement.role())
    }

    /// The comment at the end of the registration's line. One that only silenced a complaint
    /// about the untyped decorator is left out.
    pub fn comment(&self) -> Option<&'a str> {
        let end = self.written().end();
        let rest = &self.call.file.text()[end..self.call.file.source.line_at(end).end];
        let comment = &rest[rest.find('#')?..];
        let words = comment.trim_start_matches([' ', '#']);
        let is_silencer =
            ["noqa", "pragma:", "pylint:", "pyright:", "type:"].iter().any(|start| words.starts_with(start));
        (!is_silencer).then_some(comment)
    }

    /// Takes the decorator away, and puts these paragraphs where they run as it did.
    pub fn replace_by(&self, patch: &mut Patch<'a, '_>, paragraphs: &[String]) -> Option<()> {
        if self.argument.is_some() {
            let code = indented(&paragraphs.join("\n\n"), self.statement.indentation());
            patch.add(self.call.file.source.at(self.lines()).replace(code.trim_end()));
            return Some(());
        }
        self.remove_decorator(patch);
        patch.define_after(self.statement, paragraphs)
    }

    pub fn remove_decorator(&self, patch: &mut Patch<'a, '_>) {
        let lines = self.lines();
        patch.add(self.call.file.source.at(lines.start..lines.end + 1).delete());
    }

    /// Without the last line end.
    fn lines(&self) -> Range<usize> {
        let (source, written) = (&self.call.file.source, self.written());
        source.line_at(written.start()).start..source.line_at(written.end()).end
    }

    fn written(&self) -> Node<'a> {
        if self.argument.is_some() { self.statement } else { self.call }
    }
}

/// The function, if its name stands for what this decorator was given.
fn decorated<'a>(model: &Model<'a>, function: Node<'a>, decorator: Node<'a>) -> Option<Node<'a>> {
    let mut above = function.decorators().take_while(|&other| other != decorator);
    let can_be_named = !is_shadowed(function) || model.references(function).is_empty();
    (function.is(Kind::Function) && above.all(is_registration) && can_be_named).then_some(function)
}

fn is_registration(decorator: Node) -> bool {
    Decorator::named(decorator.callee_name()).is_some()
}

/// Does this name mean the same when a request comes as it does here?
fn is_settled(name: Node) -> bool {
    first_name(name).is_some_and(|first| {
        first.variable().next_back().is_none_or(|last| last < first || last.owner() != first.owner())
    })
}

fn is_nameless(function: Node) -> bool {
    function.name() == "_" && function.reads().next().is_none()
}

fn is_shadowed(function: Node) -> bool {
    let Some(last) = function.variable().next_back().filter(|&last| last > function) else { return false };
    let branches = last.ancestors().filter(|outer| outer.is(Kind::Branch) && !outer.contains(function));
    !branches.into_iter().any(|branch| branch.parent().contains(function))
}
