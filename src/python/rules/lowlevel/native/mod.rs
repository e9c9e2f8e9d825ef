//! Gives a low-level server 2.x handlers. Each of the author's functions stays as it is, so tests can still call it,
//! and an `on_*` function beside it does what 1.x's decorator did, for just the shapes that it returns.

mod call_tool;
mod facts;
mod handler;
mod helpers;
mod listings;
mod read_resource;
mod registration;
mod request_context;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::members::{REQUEST_CONTEXT, Use};
use crate::finding::Fix;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};
use facts::Facts;
use handler::Handler;
use helpers::Helpers;
use registration::Registration;
use request_context::ContextUses;

/// For each use, the fix that does away with it, if there is one. The handlers of one server in one file share theirs.
pub fn fixes<'a>(context: &Context<'a, '_>, uses: &[Use<'a>]) -> Vec<Option<Fix>> {
    let model = context.model;
    let registrations: Vec<_> = uses.iter().map(|found| Registration::of(model, found)).collect();
    let facts = Facts::new(context, uses);
    let context_uses = ContextUses::of(model, uses, &registrations);
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (position, (found, registration)) in uses.iter().zip(&registrations).enumerate() {
        let Some(registration) = registration else { continue };
        let origins = Vec::from_iter(found.servers.iter().map(|server| server.origin));
        groups.entry((found.access.node.file.path(), origins)).or_default().push((position, registration));
    }
    let mut fixes = vec![None; uses.len()];
    let mut names = Names::default();
    for group in groups.into_values() {
        let (positions, registrations): (Vec<_>, Vec<_>) = group.into_iter().unzip();
        let fix = port(context, &facts, &context_uses, &mut names, &registrations);
        let reads = registrations.iter().flat_map(|registration| context_uses.positions_in(registration));
        for position in positions.into_iter().chain(reads) {
            fixes[position].clone_from(&fix);
        }
    }
    if context_uses.needs_subclass() {
        let reads = || uses.iter().enumerate().filter(|(_, found)| found.access.name == REQUEST_CONTEXT);
        let fix = request_context::keep_in_subclass(context, reads().flat_map(|(_, found)| &found.servers));
        reads().for_each(|(position, _)| fixes[position].clone_from(&fix));
    }
    fixes
}

fn port<'a>(
    context: &Context<'a, '_>,
    facts: &Facts<'a, '_>,
    context_uses: &ContextUses<'a>,
    names: &mut Names<'a>,
    registrations: &[&Registration<'a>],
) -> Option<Fix> {
    let mut patch = context.patch();
    let mut helpers = Helpers::default();
    let mut handlers = Vec::new();
    for (position, &registration) in registrations.iter().enumerate() {
        if is_replaced(registration, &registrations[position + 1..])
            && context_uses.positions_in(registration).next().is_none()
        {
            registration.remove_decorator(&mut patch);
            continue;
        }
        let callee = match registration.function_to_rename() {
            Some(function) => {
                let name = names.take(function, &format!("handle_{}", registration.decorator.name));
                patch.rename(function, &name);
                name
            }
            None => registration.callee().to_owned(),
        };
        let name = names.take(registration.statement, &registration.decorator.handler_name());
        let context_keyword = context_uses.pass_as_parameter(&mut patch, facts, registration);
        handlers.push(Handler { registration, name, callee, context_keyword });
    }
    // Where nothing runs between two handlers, they are registered together, after the last.
    for run in handlers.chunk_by(|one, other| are_neighbours(one.registration, other.registration)) {
        let mut lines = Vec::new();
        for (position, handler) in run.iter().enumerate() {
            let mut paragraphs = vec![handler.definition(&mut patch, &mut helpers, facts, &handlers)?];
            lines.push(handler.registering_line(&mut patch));
            if position + 1 == run.len() {
                paragraphs.push(lines.join("\n"));
            }
            handler.registration.replace_by(&mut patch, &paragraphs)?;
        }
    }
    helpers.define(&mut patch, facts.first_use_beside(registrations.first()?)?)?;
    Some(facts.with_notes(patch, registrations))
}

/// A server has one handler for each method, so of two decorators in one block only the later counts.
fn is_replaced(registration: &Registration, later: &[&Registration]) -> bool {
    let replaces = |other: &&Registration| {
        other.decorator.name == registration.decorator.name
            && other.server.text() == registration.server.text()
            && other.is_in_block_of(registration)
    };
    let following = std::iter::successors(Some(registration.statement), |statement| statement.next_sibling());
    later.iter().copied().find(replaces).is_some_and(|other| {
        following.take_while(|&statement| statement < other.statement).all(|statement| statement.is(Kind::Function))
    })
}

/// Are there only definitions of functions between these two?
fn are_neighbours(first: &Registration, second: &Registration) -> bool {
    let following = std::iter::successors(first.statement.next_sibling(), |statement| statement.next_sibling());
    let mut between = following.take_while(|&statement| statement < second.statement);
    first.is_in_block_of(second)
        && between.all(|statement| statement.is(Kind::Function) && statement.decorators().next().is_none())
}

/// Hands out names that neither the code nor another fix of this pass has in a scope.
#[derive(Default)]
struct Names<'a> {
    counts: FxHashMap<(Node<'a>, String), usize>,
}

impl<'a> Names<'a> {
    fn take(&mut self, statement: Node<'a>, wanted: &str) -> String {
        let scope = statement.scope();
        let count = self.counts.entry((scope, wanted.to_owned())).or_default();
        loop {
            *count += 1;
            let name = if *count == 1 { wanted.to_owned() } else { format!("{wanted}_{count}") };
            let is_read = scope.named_within(&name).any(|mention| mention.is(Kind::Name));
            if !is_read && scope.bindings(&name).next().is_none() {
                return name;
            }
        }
    }
}
