//! What the two removed client helpers share. Each call gets its 2.x form. If one cannot, as when a test patches the
//! helper, the file gets a short function of the same name.

use std::collections::BTreeMap;

use crate::finding::{Finding, Fix, Location};
use crate::python::patch::{Patch, free_name};
use crate::python::planner::{Behaviour, Subject};
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node, Role};

pub struct Helper {
    pub name: &'static str,
    /// The part of an older support module that held a copy of it.
    pub behaviour: Behaviour,
    pub finding: fn(Location) -> Finding,
    /// Gives a call its 2.x form, if it has one.
    pub rewrite: for<'a, 'm> fn(&mut Patch<'a, 'm>, Node<'a>) -> Option<()>,
    /// Writes the function that stands in for the helper.
    pub define: for<'a, 'm> fn(&mut Patch<'a, 'm>, &StandIn<'a>) -> String,
}

/// A function that is to take the place of a helper.
pub struct StandIn<'a> {
    pub name: String,
    /// The statement beside which it goes.
    pub place: Node<'a>,
    /// `None` if it may be called in ways that are out of sight.
    pub calls: Option<Vec<Node<'a>>>,
}

pub fn replace<'a>(context: &Context<'a, '_>, helper: &Helper) {
    let model = context.model;
    let is_import = |alias: &Node<'a>| {
        let path = alias.only(Kind::Alias).and_then(|alias| model.import_path(alias));
        path.is_some_and(|path| sdk::is_sdk_path(&path))
    };
    for alias in model.named(helper.name).filter(is_import) {
        let fix = rewritten_import(context, helper, alias).or_else(|| replaced_import(context, helper, alias));
        context.keep(helper.behaviour, Subject::Import(alias), (helper.finding)(alias.location()).fix(fix));
    }
    let mut reads_by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for read in
        model.sdk_mentions(helper.name).into_iter().filter(|&read| !model.definitions(read).iter().any(is_import))
    {
        reads_by_file.entry(read.file.path()).or_default().push(read);
    }
    for reads in reads_by_file.into_values() {
        let fix =
            rewritten(context, helper, &reads).map(Patch::safe).or_else(|| replaced_reads(context, helper, &reads));
        reads.iter().for_each(|read| context.report((helper.finding)(read.location()).fix(fix.clone())));
    }
}

fn rewritten<'a, 'm>(context: &Context<'a, 'm>, helper: &Helper, reads: &[Node<'a>]) -> Option<Patch<'a, 'm>> {
    let mut patch = context.patch();
    reads.iter().try_for_each(|read| (helper.rewrite)(&mut patch, read.call()?))?;
    Some(patch)
}

fn rewritten_import<'a>(context: &Context<'a, '_>, helper: &Helper, alias: Node<'a>) -> Option<Fix> {
    let reads: Vec<_> = alias.reads().collect();
    let mut patch = rewritten(context, helper, &reads).filter(|_| !context.model.is_exported(alias))?;
    if reads.is_empty() {
        patch.remove_import(alias);
    }
    Some(patch.safe())
}

fn replaced_import<'a>(context: &Context<'a, '_>, helper: &Helper, alias: Node<'a>) -> Option<Fix> {
    let (model, mut patch) = (context.model, context.patch());
    let is_taken = |other: Node<'a>| other != alias && other.file.path() != alias.file.path() && !model.is_test(other);
    let is_shared = model.is_exported(alias) && model.named(alias.local_name()).any(is_taken);
    let calls: Option<Vec<_>> = alias.reads().map(Node::call).collect();
    let following = std::iter::successors(Some(alias.parent()), |statement| statement.next_sibling());
    let place =
        following.take_while(|&statement| is_import(statement) && statement.role() == alias.parent().role()).last()?;
    let stand_in = StandIn { name: alias.local_name().to_owned(), place, calls: calls.filter(|_| !is_shared) };
    let definition = (helper.define)(&mut patch, &stand_in);
    patch.define_after(place, &[definition])?;
    if alias.parent().children().count() > 1 {
        patch.remove_import(alias);
    } else {
        // Only the lines themselves: the definition goes into the gap below them.
        let source = &alias.file.source;
        let (first, last) = (source.line_at(alias.parent().start()), source.line_at(alias.parent().end()));
        patch.add(source.at(first.start..source.text().len().min(last.end + 1)).delete());
    }
    Some(patch.safe())
}

/// For `module.helper`, which no import of its own names.
fn replaced_reads<'a>(context: &Context<'a, '_>, helper: &Helper, reads: &[Node<'a>]) -> Option<Fix> {
    let (first, mut patch) = (*reads.first()?, context.patch());
    let calls = reads.iter().map(|read| read.call()).collect();
    let stand_in = StandIn { name: free_name(first, helper.name), place: first.top_statement(), calls };
    let definition = (helper.define)(&mut patch, &stand_in);
    patch.define_before(stand_in.place, &[definition])?;
    reads.iter().for_each(|&read| patch.replace(read, &stand_in.name));
    Some(patch.safe())
}

fn is_import(statement: Node) -> bool {
    matches!(statement.kind(), Kind::Import | Kind::ImportFrom)
}

impl<'a> StandIn<'a> {
    /// A node before which the imports of the new function must have run.
    pub fn scope(&self) -> Node<'a> {
        let next = self.place.next_sibling().filter(|next| next.role() == self.place.role());
        next.filter(|_| is_import(self.place)).unwrap_or(self.place)
    }
}

pub enum Entry<'a> {
    With(Node<'a>),
    /// The call of `enter_async_context`.
    Stack(Node<'a>),
}

/// How the context manager that a call makes is entered on the spot.
pub fn entry(call: Node<'_>) -> Option<Entry<'_>> {
    let holder = call.parent();
    match call.role() {
        Role::Value if holder.is(Kind::WithItem) => Some(Entry::With(holder)),
        Role::Argument if holder.callee_name() == "enter_async_context" && holder.parent().is(Kind::Await) => {
            Some(Entry::Stack(holder))
        }
        _ => None,
    }
}
