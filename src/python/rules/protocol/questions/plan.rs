//! The functions that ask, directly or through others, and whether their form allows a resolver.

use std::collections::{BTreeMap, BTreeSet};

use super::find::{Question, Receiver, Topic};
use super::{Obstacle, refuse};
use crate::python::model::{HandlerKind, Model, Value};
use crate::python::patch::List;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Passing, Role};

#[derive(Clone, Copy)]
pub enum Asked<'a> {
    Client(Question<'a>),
    Helper(Node<'a>),
}

/// A place that names a question's method, or a helper that leads to one.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub callee: Node<'a>,
    pub asked: Asked<'a>,
}

pub struct Askers<'a> {
    /// By function, in source order.
    sites: BTreeMap<Node<'a>, Vec<Site<'a>>>,
}

impl<'a> Askers<'a> {
    pub fn of(model: &Model<'a>, questions: &[Question<'a>]) -> Self {
        let mut pending: Vec<_> = questions
            .iter()
            .map(|&question| Site { callee: question.method.node, asked: Asked::Client(question) })
            .collect();
        let mut sites: BTreeMap<_, Vec<_>> = BTreeMap::new();
        while let Some(site) = pending.pop() {
            let function = site.callee.owner();
            if !sites.contains_key(&function) && function.is(Kind::Function) && model.handlers_of(function).is_empty() {
                let references = model.references(function).into_iter();
                pending.extend(references.map(|callee| Site { callee, asked: Asked::Helper(function) }));
            }
            sites.entry(function).or_default().push(site);
        }
        sites.values_mut().for_each(|sites| sites.sort_by_key(|site| site.callee));
        Self { sites }
    }

    pub fn sites(&self, function: Node<'a>) -> &[Site<'a>] {
        self.sites.get(&function).map_or(&[], Vec::as_slice)
    }

    /// Is this the call that sends a question?
    pub fn is_question(&self, call: Node<'a>) -> bool {
        let is_it = |site: &Site<'a>| matches!(site.asked, Asked::Client(_)) && site.callee.call() == Some(call);
        call.is(Kind::Call) && self.sites(call.owner()).iter().any(is_it)
    }

    /// The functions that must change together with this one, nearest first, if all of them can.
    pub fn group(&self, model: &Model<'a>, start: Node<'a>) -> Result<Vec<Node<'a>>, Obstacle<'a>> {
        let (mut group, mut seen, mut done) = (vec![start], BTreeSet::from([start]), 0);
        while let Some(&function) = group.get(done) {
            done += 1;
            let sites = self.sites(function);
            sites.iter().try_for_each(|site| site.check(model))?;
            let callers = if is_tool(model, function) {
                check_tool(model, function).map(|()| Vec::new())
            } else {
                check_helper(model, function, sites)
            };
            let helpers = sites
                .iter()
                .filter_map(|site| if let Asked::Helper(helper) = site.asked { Some(helper) } else { None });
            group.extend(callers?.into_iter().chain(helpers).filter(|&other| seen.insert(other)));
        }
        Ok(group)
    }
}

pub fn is_tool<'a>(model: &Model<'a>, function: Node<'a>) -> bool {
    !model.handlers_of(function).is_empty()
}

fn check_signature(function: Node) -> Result<(), Obstacle> {
    let is_variadic = |parameter: &Node| matches!(parameter.passing(), Passing::Args | Passing::Kwargs);
    let has_slash = || function.is(Kind::Function) && List::of(function).codes().any(|code| code == "/");
    let is_plain = function.is(Kind::Function) && !has_slash() && !function.is_generator();
    refuse(function.class().and(Some(function)), "a resolver cannot be given this method's `self`")?;
    refuse((!is_plain).then_some(function), "a resolver can only stand in for part of a plain function")?;
    refuse(function.parameters().find(is_variadic), "a resolver takes only named arguments")?;
    refuse(function.named_within("locals").find_map(Node::call), "this would see the added parameter")
}

fn check_tool<'a>(model: &Model<'a>, tool: Node<'a>) -> Result<(), Obstacle<'a>> {
    let handlers = model.handlers_of(tool);
    let other =
        handlers.iter().find(|handler| handler.kind != HandlerKind::Tool || handler.server.of != Type::MCPServer);
    refuse(other.map(|handler| handler.site), "only a tool of `MCPServer` can have a resolver")?;
    let is_registration = |node: &Node<'a>| handlers.iter().any(|handler| handler.site == *node);
    refuse(
        tool.decorators().find(|decorator| !is_registration(decorator)),
        "a resolver would run before this decorator does",
    )?;
    let caller = model.references(tool).into_iter().find(|reference| !is_registration(reference));
    refuse(caller, "the tool is used directly here, where nothing would run a resolver")?;
    check_signature(tool)?;
    let returned = tool.annotation().and_then(|annotation| annotation.named_within("InputRequiredResult").next());
    refuse(returned, "a tool that returns its own questions cannot have a resolver too")?;
    let renames = ["alias", "validation_alias"].into_iter();
    let renamed =
        renames.filter_map(|name| tool.parameter_list()?.named_within(name).find(|node| node.is(Kind::Keyword))).next();
    refuse(renamed, "a resolver takes an argument by its Python name")?;
    let marker = tool.parameter_list().and_then(|parameters| parameters.named_within("Resolve").next());
    refuse(marker, "the new resolver must be ordered with this one")
}

/// Gives the functions that call it.
fn check_helper<'a>(model: &Model<'a>, helper: Node<'a>, sites: &[Site<'a>]) -> Result<Vec<Node<'a>>, Obstacle<'a>> {
    check_signature(helper)?;
    refuse(helper.decorators().next(), "a resolver would run before this decorator does")?;
    refuse(sites.get(1).map(|site| site.callee), "each question of this helper needs a resolver of its own")?;
    let references = model.references(helper);
    refuse(references.is_empty().then_some(helper), "no tool is known to call this")?;
    let test = references.iter().copied().find(|&reference| model.is_test(reference));
    // A test that patches the helper names it in a string.
    let is_patch = |string: &Node<'a>| {
        model.is_test(*string) && string.string().is_some_and(|path| path.rsplit('.').next() == Some(helper.name()))
    };
    refuse(test.or_else(|| model.all(Kind::String).find(is_patch)), "this test relies on the helper asking")?;
    Ok(references.into_iter().map(Node::owner).collect())
}

impl<'a> Site<'a> {
    pub fn call(self) -> Node<'a> {
        self.callee.parent()
    }

    pub fn awaited(self) -> Node<'a> {
        self.call().with_await()
    }

    /// The operands of `and` and `or` that decide whether the question is asked, outermost first.
    pub fn guards(self) -> Vec<Node<'a>> {
        let operations = self.awaited().ancestors().take_while(|outer| outer.kind().is_expression());
        let operands = operations.filter(|outer| outer.is(Kind::BooleanOperation)).flat_map(Node::children);
        let mut guards: Vec<_> = operands.filter(|operand| operand.end() <= self.awaited().start()).collect();
        guards.sort_unstable();
        guards
    }

    fn check(self, model: &Model<'a>) -> Result<(), Obstacle<'a>> {
        let is_awaited = self.callee.call().is_some() && self.awaited().is(Kind::Await);
        refuse(
            (!is_awaited).then_some(self.callee.parent()),
            "a resolver can only replace a call that is awaited on the spot",
        )?;
        refuse(
            Some(self.call()).filter(|call| call.has_unpacked_arguments()),
            "these arguments are not known one by one",
        )?;
        let statement = self.callee.statement();
        for holder in statement.local_ancestors().skip(1) {
            match holder.kind() {
                Kind::If | Kind::Branch | Kind::Match | Kind::Case => {}
                Kind::For | Kind::While => refuse(Some(holder), "a resolver asks once, and this repeats")?,
                _ => refuse(Some(holder), "a resolver would ask outside this block")?,
            }
        }
        let is_early = self.awaited().ancestors().take_while(|&part| part != statement).all(is_evaluated_first);
        let starts_line =
            statement.start() == statement.file.source.line_at(statement.start()).start + statement.indentation().len();
        refuse(
            (!is_early || !starts_line).then_some(statement),
            "give the question a statement of its own, then run `--fix` again",
        )?;
        match self.asked {
            Asked::Client(question) => self.check_question(model, question),
            Asked::Helper(_) => {
                let is_ambiguous = model.values(self.callee).len() > 1;
                refuse(is_ambiguous.then_some(self.callee), "this may be one of several functions")
            }
        }
    }

    fn check_question(self, model: &Model<'a>, question: Question<'a>) -> Result<(), Obstacle<'a>> {
        refuse(
            (question.receiver != Receiver::Sdk).then_some(question.method.object),
            "this is not known to be the SDK's own object",
        )?;
        let is_class = |schema: Node<'a>| {
            !schema.is(Kind::Dict) && !model.values(schema).iter().any(|value| matches!(value, Value::Literal(_)))
        };
        match question.topic {
            Topic::Sampling | Topic::Roots => Ok(()),
            Topic::Form if self.call().argument("schema", 1).is_some_and(is_class) => Ok(()),
            Topic::Form | Topic::RawForm => {
                refuse(Some(self.call()), "a resolver needs the schema as a pydantic model")
            }
            Topic::Url | Topic::Other => refuse(Some(self.call()), "no resolver can send this kind of request"),
        }
    }
}

/// Does the parent evaluate this part before anything that could have an effect, the guards aside?
fn is_evaluated_first(part: Node) -> bool {
    let is_first = part.previous_sibling().is_none();
    match part.parent().kind() {
        Kind::Assign | Kind::Walrus => part.role() == Role::Value,
        Kind::BooleanOperation => true,
        Kind::Attribute | Kind::Binary | Kind::Call | Kind::Compare | Kind::Subscript | Kind::Unary => is_first,
        Kind::ExpressionStatement | Kind::If | Kind::Match | Kind::Return => is_first,
        _ => false,
    }
}
