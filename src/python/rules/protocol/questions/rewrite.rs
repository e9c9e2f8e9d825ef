//! Moves questions into resolvers. A tool gets each answer as a parameter. A helper gets it from its caller, and a
//! twin that only builds the question.

use std::collections::BTreeMap;

use super::effects::Effects;
use super::find::Topic;
use super::plan::{Asked, Askers, Site, is_tool};
use super::resolver::{Slice, bound_by};
use super::spelling::{self, Shape};
use super::{Obstacle, REPLICA_NOTE};
use crate::finding::{Edit, Fix, Safety};
use crate::python::model::Model;
use crate::python::patch::{List, Patch, free_name};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Passing, Role};

const CAPABILITY_NOTE: &str =
    "Questions now come from resolvers: a client that cannot answer one gets error -32021 before the tool runs.";

pub fn fix<'a>(context: &Context<'a, '_>, askers: &Askers<'a>, function: Node<'a>) -> Result<Fix, Obstacle<'a>> {
    let model = context.model;
    let mut rewrite =
        Rewrite { model, askers, effects: Effects::new(model, askers), patch: context.patch(), done: BTreeMap::new() };
    askers.group(model, function)?.into_iter().try_for_each(|function| rewrite.function(function))?;
    // Code for 2.x may serve only old clients on purpose.
    let is_safe = !rewrite.effects.is_unsure && context.origin.is_migrating();
    let fix = rewrite.patch.fix(if is_safe { Safety::Safe } else { Safety::Unsafe }).note(CAPABILITY_NOTE);
    Ok(if model.serves_http() { fix.note(REPLICA_NOTE.as_str()) } else { fix })
}

struct Rewrite<'a, 'm> {
    model: &'m Model<'a>,
    askers: &'m Askers<'a>,
    effects: Effects<'a, 'm>,
    patch: Patch<'a, 'm>,
    /// The last question of each rewritten function; a helper has just one.
    done: BTreeMap<Node<'a>, Answer<'a>>,
}

#[derive(Clone)]
struct Answer<'a> {
    site: Site<'a>,
    shape: Shape<'a>,
    /// The parameter that holds it, and how that is declared.
    name: String,
    declaration: String,
    resolver: String,
    /// The parameters that the resolver takes, and those that the function no longer does.
    needed: Vec<Node<'a>>,
    removed: Vec<Node<'a>>,
    may_not_ask: bool,
}

/// What the questions of one function have changed in it so far.
#[derive(Default)]
struct Progress<'a> {
    answers: Vec<Answer<'a>>,
    edits: Vec<Edit>,
    /// What is no longer evaluated, and the statements that go with it.
    spent: Vec<Node<'a>>,
    removed: Vec<Node<'a>>,
    /// What the resolvers run.
    slices: Vec<Slice<'a>>,
    resolvers: Vec<String>,
}

impl<'a> Rewrite<'a, '_> {
    fn function(&mut self, function: Node<'a>) -> Result<(), Obstacle<'a>> {
        if self.done.contains_key(&function) {
            return Ok(());
        }
        let mut progress = Progress::default();
        for &site in self.askers.sites(function) {
            let helper = match site.asked {
                Asked::Helper(helper) => self.function(helper).map(|()| self.done.get(&helper).cloned())?,
                Asked::Client(_) => None,
            };
            let answer = self.add_resolver(site, helper.as_ref(), &mut progress)?;
            self.use_answer(&answer, helper.as_ref(), &mut progress);
            progress.answers.push(answer);
        }
        remove_dead_code(function, &mut progress)?;
        let is_tool = is_tool(self.model, function);
        let is_removed = |&parameter: &Node<'a>| {
            is_dead(parameter, &progress.spent) && (!is_tool || self.model.has_type(parameter, Type::Context))
        };
        let removed: Vec<_> = function.parameters().filter(is_removed).collect();
        self.patch.add(spelling::signature(
            function,
            &removed,
            progress.answers.iter().map(|answer| answer.declaration.as_str()),
        ));
        let is_copied = |node| progress.slices.iter().any(|slice| slice.holds(node));
        self.patch.add(spelling::placed(self.model, function, &progress.resolvers, is_copied)?);
        self.patch.remove_statements(&progress.removed);
        progress.edits.into_iter().for_each(|edit| self.patch.add(edit));
        self.done.extend(progress.answers.pop().map(|last| (function, Answer { removed, ..last })));
        Ok(())
    }

    fn add_resolver(
        &mut self,
        site: Site<'a>,
        helper: Option<&Answer<'a>>,
        progress: &mut Progress<'a>,
    ) -> Result<Answer<'a>, Obstacle<'a>> {
        let (model, function, call) = (self.model, site.callee.owner(), site.call());
        let (shape, arguments, question) = match (helper, site.asked) {
            (Some(helper), _) => {
                let twin =
                    spelling::twin_at(&mut self.patch, site.callee, helper.site.callee.owner(), &helper.resolver)?;
                let given: Vec<_> = helper
                    .needed
                    .iter()
                    .filter_map(|&parameter| Some((parameter, model.passed_by(call, parameter)?)))
                    .collect();
                let question = spelling::twin_call(&twin, &given);
                (helper.shape.given(model, call), given.into_iter().map(|(_, argument)| argument).collect(), question)
            }
            (None, asked) => {
                let topic = if let Asked::Client(question) = asked { question.topic } else { Topic::Other };
                let shape = Shape::of(topic, call);
                let (arguments, question) = shape.question(&mut self.patch, call);
                (shape, arguments, question)
            }
        };
        let slice = Slice::of(model, &mut self.effects, site, &arguments, &progress.spent)?;
        let is_tool = is_tool(model, function);
        let name = own_variable(site)
            .map_or_else(|| fresh_name(function, &progress.answers), |variable| variable.name().to_owned());
        let wanted = if is_tool {
            format!("_ask_{}_{name}", function.name().trim_start_matches('_'))
        } else {
            format!("{}_question", function.name())
        };
        let resolver = free_name(function, &wanted);
        let may_not_ask = slice.may_not_ask() || helper.is_some_and(|helper| helper.may_not_ask);
        let needed: Vec<_> = function.parameters().filter(|&parameter| slice.needs(parameter)).collect();
        // Taking the earlier answers, read or not, keeps the questions in order.
        let earlier = progress
            .answers
            .iter()
            .filter(|answer| slice.runs(answer.site.callee))
            .map(|answer| answer.declaration.clone());
        let star = (!is_tool && needed.iter().any(|parameter| parameter.passing() == Passing::KeywordOnly))
            .then(|| "*".to_owned());
        let parameters: Vec<_> = star
            .into_iter()
            .chain(needed.iter().map(|&parameter| spelling::parameter(parameter, !is_tool)))
            .chain(earlier)
            .collect();
        let returns = shape.marker_type(&mut self.patch, function) + if may_not_ask { " | None" } else { "" };
        let mut removals = Patch::new(model);
        removals.remove_statements(&progress.removed);
        let answered: Vec<_> = removals.into_edits().into_iter().chain(progress.edits.iter().cloned()).collect();
        let body = slice.body(model, &answered, &question);
        progress.resolvers.push(spelling::definition(function, &resolver, &parameters, &returns, &body));
        progress.slices.push(slice);
        let declaration = shape.declaration(&mut self.patch, function, &name, is_tool.then_some(&resolver));
        Ok(Answer { site, shape, name, declaration, resolver, needed, removed: Vec::new(), may_not_ask })
    }

    fn use_answer(&self, answer: &Answer<'a>, helper: Option<&Answer<'a>>, progress: &mut Progress<'a>) {
        let (call, awaited) = (answer.site.call(), answer.site.awaited());
        if let Some(helper) = helper {
            let mut list = List::of(call);
            for argument in helper.removed.iter().filter_map(|&parameter| self.model.passed_by(call, parameter)) {
                list.remove(argument.parent().only(Kind::Keyword).unwrap_or(argument));
                progress.spent.push(argument);
            }
            progress.edits.push(list.push(format!("{}={}", helper.name, answer.name)).edit());
            return;
        }
        progress.spent.push(awaited);
        if own_variable(answer.site).is_some() || awaited.parent().is(Kind::ExpressionStatement) {
            progress.removed.push(awaited.parent());
        } else {
            progress.edits.push(spelling::with_parentheses(awaited).replace(&answer.name));
        }
    }
}

/// The variable that holds nothing but this answer, and so can become the parameter.
fn own_variable(site: Site) -> Option<Node> {
    let target = site.awaited().assigned_to().filter(|_| matches!(site.asked, Asked::Client(_)))?.only(Kind::Name)?;
    let is_sole = target.variable().count() == 1 && target.parent().children_as(Role::Target).count() == 1;
    // pydantic refuses a tool parameter whose name starts with an underscore.
    (is_sole && target.is_local() && !target.name().starts_with('_')).then_some(target)
}

fn fresh_name(function: Node, answers: &[Answer]) -> String {
    let is_free = |name: &String| {
        function.named_within(name).next().is_none() && answers.iter().all(|answer| answer.name != *name)
    };
    let names =
        ["answer", "reply"].map(str::to_owned).into_iter().chain((2..).map(|number| format!("answer_{number}")));
    names.into_iter().find(is_free).unwrap_or_default()
}

/// Was this variable read, and only by code that is gone?
fn is_dead<'a>(binding: Node<'a>, spent: &[Node<'a>]) -> bool {
    let is_spent = |read: Node<'a>| spent.iter().any(|gone| gone.contains(read));
    binding.variable().count() == 1 && binding.reads().next().is_some() && binding.reads().all(is_spent)
}

/// Removes the definitions that only the questions used.
fn remove_dead_code<'a>(function: Node<'a>, progress: &mut Progress<'a>) -> Result<(), Obstacle<'a>> {
    let statements = function.descendants().filter(|node| node.scope() == function && node.kind().is_statement());
    for statement in statements.rev() {
        let is_moved = progress.slices.iter().any(|slice| slice.runs(statement));
        let is_definition = matches!(statement.kind(), Kind::Class | Kind::Import | Kind::ImportFrom)
            || statement.is(Kind::Assign) && statement.children_as(Role::Target).all(|target| target.is(Kind::Name));
        // An assignment in a `try` may be there to raise.
        let is_tried = statement.local_ancestors().any(|outer| outer.is(Kind::Try));
        let asks = statement.descendants().any(|part| part.is(Kind::Await));
        if is_moved
            && is_definition
            && !is_tried
            && !asks
            && bound_by(statement).all(|binding| is_dead(binding, &progress.spent))
        {
            progress.spent.push(statement);
            progress.removed.push(statement);
        } else if is_moved && statement.is(Kind::Class) {
            return Err(Obstacle::new(statement, "move this class out of the function, then run `--fix` again"));
        }
    }
    Ok(())
}
