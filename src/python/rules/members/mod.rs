//! `renamed-member` and `removed-member`: attributes and keywords of the SDK's objects, by `rules/python/members.toml`.

mod arguments;

use std::sync::LazyLock;

use serde::Deserialize;

use super::Context;
use crate::finding::{Finding, Location, Severity};
use crate::python::model::{Access, Model, Value};
use crate::python::patch::quoted;
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    members: Vec<Row>,
    keywords: Vec<Row>,
    contexts: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    of: Type<'static>,
    #[serde(default)]
    method: String,
    #[serde(default)]
    name: String,
    to: Option<String>,
    expression: Option<String>,
    #[serde(default)]
    advice: String,
    #[serde(default)]
    stored: bool,
    #[serde(default)]
    anywhere: bool,
    #[serde(default)]
    distinctive: bool,
    #[serde(default)]
    called: bool,
    #[serde(default)]
    unused: bool,
    #[serde(default)]
    position: usize,
}

impl Row {
    fn is_distinctive(&self) -> bool {
        !self.stored && (self.distinctive || self.name.starts_with('_'))
    }
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| sdk::table(include_str!("../../../../rules/python/members.toml")));

pub fn check(context: &Context) {
    let model = context.model;
    for row in &TABLES.members {
        let uses = uses(model, row);
        uses.iter().for_each(|&access| check_member(context, row, access));
        if context.origin.is_migrating() && !row.stored && uses.iter().any(|used| !model.is_test(used.node)) {
            check_doubles(context, row, &uses);
        }
        let is_first_of_its_name =
            TABLES.members.iter().find(|other| other.name == row.name).is_some_and(|first| std::ptr::eq(first, row));
        if row.is_distinctive() && is_first_of_its_name {
            check_untraced(context, row, &uses);
        }
        check_overrides(context, row);
    }
    TABLES.keywords.iter().for_each(|row| arguments::check_keyword(context, row));
    TABLES.contexts.iter().for_each(|row| arguments::check_context(context, row));
}

fn uses<'a>(model: &Model<'a>, row: &Row) -> Vec<Access<'a>> {
    let mut uses = model.accesses_of(row.of, &row.name);
    let is_own = |node: Node<'a>| node.is_stored() || !node.is(Kind::Attribute) && !node.is(Kind::Keyword);
    if row.anywhere && !model.named(&row.name).any(|mention| is_own(mention) && !model.is_test(mention)) {
        let is_unknown = |access: &Access<'a>| {
            let mut values = model.values(access.object).iter();
            values.all(|&value| !model.is_test(access.node) && model.is_double(value))
        };
        let is_beside_sdk = |access: &Access| {
            !access.node.file.all(Kind::ImportFrom).any(|import| sdk::is_within(import.name(), "fastmcp"))
        };
        uses.extend(model.named(&row.name).filter_map(Access::of).filter(is_unknown).filter(is_beside_sdk));
    }
    // A project may hang an attribute of its own on the SDK's object.
    let is_added = |access: &Access| !row.stored && !row.name.starts_with('_') && access.node.is_stored();
    if uses.iter().any(is_added) {
        return Vec::new();
    }
    uses.retain(|access| !row.stored || access.node.is_stored());
    uses
}

fn check_member<'a>(context: &Context<'a, '_>, row: &Row, access: Access<'a>) {
    let subject = if row.stored { format!("a writable `{}`", row.name) } else { format!("`{}`", row.name) };
    let mut finding = changed(context, row, access.name_location(), &subject);
    if is_tentative(access) && !context.origin.is_migrating() {
        // Code that asks for the new name too is written for both versions.
        let has_new_name = |new: &String| access.node.owner().text().contains(new.as_str());
        if row.to.as_ref().is_some_and(|new| !has_new_name(new)) {
            context.report(Finding { severity: Severity::Warning, fix: None, ..finding });
        }
        return;
    }
    if let Some(expression) = &row.expression {
        let spelled = expression.replace('$', access.object.text());
        let spelled = spelled.replace('"', &quoted(access.node, "")[..1]);
        let mut patch = context.patch();
        let replaced = if row.called { access.node.call() } else { Some(access.node) };
        let fix = replaced.map(|replaced| {
            patch.replace(replaced, &spelled);
            patch.safe()
        });
        finding = finding.help(format!("write `{spelled}`")).fix(fix);
        finding.rule = Rule::RenamedMember;
    }
    context.report(finding);
}

/// Does this use carry on if the attribute is missing?
fn is_tentative(access: Access) -> bool {
    match access.node.callee_name() {
        "getattr" => access.node.positional(2).is_some(),
        name => ["hasattr", "setattr"].contains(&name),
    }
}

/// A name that little else has, on an object that cannot be traced.
fn check_untraced<'a>(context: &Context<'a, '_>, row: &Row, uses: &[Access<'a>]) {
    let model = context.model;
    let is_own = |mention: Node<'a>| !model.is_test(mention) && (mention.is_stored() || mention.is(Kind::Function));
    // The standalone `fastmcp` has members of the same names, and keeps them.
    if context.origin.fastmcp.is_some() || model.named(&row.name).any(is_own) {
        return;
    }
    let is_untraced = |access: &Access<'a>| {
        model.values(access.object).is_empty()
            && !model.is_test(access.node)
            && uses.iter().all(|known| known.node != access.node)
    };
    for access in model.named(&row.name).filter_map(Access::of).filter(is_untraced) {
        context.report(undecided(changed(context, row, access.name_location(), &format!("`{}`", row.name))));
    }
}

/// The same finding for an object that may be of the type.
fn undecided(known: Finding) -> Finding {
    let message = format!("{}, and this object may be one", known.message);
    Finding::undecided(known.rule, known.location, message).help(known.help.unwrap_or_default())
}

/// A double that stands in for the SDK's object must have what the code now reads.
fn check_doubles<'a>(context: &Context<'a, '_>, row: &Row, uses: &[Access<'a>]) {
    let model = context.model;
    let made_by = |value: Value<'a>| match value {
        Value::Object { class, .. } => Some(class),
        _ => value.origin(),
    };
    let given: Vec<_> = model.values_of(uses.iter().map(|used| used.object)).into_iter().filter_map(made_by).collect();
    let is_for_it = |maker: Node<'a>| row.name.starts_with('_') || row.anywhere || given.contains(&maker);
    for mention in
        model.named(&row.name).filter(|&mention| model.is_test(mention) && uses.iter().all(|used| used.node != mention))
    {
        let is_of_double = match mention.object() {
            Some(object) => model
                .values(object)
                .iter()
                .any(|&value| model.is_double(value) && made_by(value).is_some_and(is_for_it)),
            None => model.is_definition(mention) && (is_for_it(mention.parent()) || is_for_it(mention.scope())),
        };
        if is_of_double && row.to.is_some() {
            context.report(changed(context, row, mention.name_location(), &format!("`{}`", row.name)));
        } else if let Some(expression) = row.expression.as_ref().filter(|_| is_of_double) {
            let message =
                format!("in mcp 2, `{}` no longer has `{}`, so the code will not read this", row.of, row.name);
            let finding = Finding::warning(Rule::RenamedMember, mention.name_location(), message);
            context.report(finding.help(format!("set what `{}` reads", expression.replace('$', "double"))));
        }
    }
}

fn changed(context: &Context, row: &Row, name: Location, subject: &str) -> Finding {
    let message = format!("in mcp 2, `{}` no longer has {subject}", row.of.name().trim_start_matches("server."));
    let Some(new) = &row.to else { return Finding::error(Rule::RemovedMember, name, message).help(&row.advice) };
    let mut patch = context.patch();
    patch.add(name.clone().replace(new));
    Finding::error(Rule::RenamedMember, name, message).help(format!("write `{new}`")).fix(patch.safe())
}

/// An override of a private method that is gone is never called.
fn check_overrides(context: &Context, row: &Row) {
    let model = context.model;
    for method in model.named(&row.name).filter(|_| row.name.starts_with('_') && row.to.is_none()) {
        let bases = method.class().map(|class| model.instances(Value::Object { class, origin: None }));
        if bases.is_some_and(|bases| bases.iter().any(|base| base.of == row.of)) {
            let message = format!("mcp 2 never calls `{}`, so this override does nothing", row.name);
            let finding =
                Finding::new(Rule::RemovedMember, context.severity_of_change(), method.name_location(), message);
            context.report(finding.help(&row.advice));
        }
    }
}
