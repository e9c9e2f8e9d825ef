//! `camel-case-keyword`: a model's constructor takes the old spelling at run time, but type checkers refuse it.

use std::collections::BTreeSet;

use crate::finding::Finding;
use crate::python::model::{Access, Model, Value};
use crate::python::rules::Context;
use crate::python::sdk::{self, snake_case};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

/// One finding for each file, since a server may have hundreds of these.
pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    for file in &model.files {
        let with_class = |keyword: Node<'a>| Some((keyword, class_of(model, keyword)?));
        let keywords: Vec<_> = file.all(Kind::Keyword).filter_map(with_class).collect();
        let Some(&(first, _)) = keywords.first() else { continue };
        let fields: BTreeSet<_> = keywords.iter().map(|(keyword, class)| (keyword.name(), *class)).collect();
        let in_tests = fields.into_iter().flat_map(|(field, class)| mentions_in_tests(model, field, class));
        let mut patch = context.patch();
        for mention in keywords.iter().map(|&(keyword, _)| keyword).chain(in_tests) {
            patch.rename(mention, snake_case(mention.name_location().text()));
        }
        let message = format!("type checkers know `{}` only as `{}` in mcp 2", first.name(), snake_case(first.name()));
        let finding = Finding::warning(Rule::CamelCaseKeyword, first.name_location(), message);
        let help = "here and in the rest of this file, give the models their keywords in snake_case";
        context.report(finding.help(help).fix(patch.safe()));
    }
}

/// The model of the SDK to which this keyword gives a field by its old name.
fn class_of<'a>(model: &Model<'a>, keyword: Node<'a>) -> Option<&'a str> {
    let call = keyword.parent();
    if !sdk::is_camel_field(keyword.name()) || call.keyword(&snake_case(keyword.name())).is_some() {
        return None;
    }
    let made = model.constructed(call)?;
    sdk::fields(made).any(|field| field == keyword.name()).then(|| made.name())
}

/// What must follow a keyword, where tests put a stub or a mock in the place of the SDK's class.
fn mentions_in_tests<'a>(model: &Model<'a>, field: &'a str, class: &str) -> Vec<Node<'a>> {
    let stubs = stubs_of(model, class);
    let is_in_stub = |node: &Node<'a>| stubs.iter().any(|stub| stub.contains(*node));
    let mut mentions: Vec<_> = model.named(field).filter(is_in_stub).collect();
    let constructors = stubs.iter().map(|&stub| model.references(stub));
    mentions.extend(constructors.flatten().filter_map(|reference| reference.call()?.keyword(field)));
    let test_files = model.files.iter().filter(|file| model.is_test(file.root()) && file.text().contains(field));
    for file in test_files.filter(|file| file.all(Kind::Call).any(|call| is_patch_of(call, class))) {
        mentions.extend(file.named(field).filter(|node| node.is(Kind::Keyword) && is_expectation(node.parent())));
        mentions
            .extend(file.all(Kind::String).filter(|&key| key.string() == Some(field) && is_key_of_call(model, key)));
    }
    mentions
}

/// The definitions in tests that are set as an attribute of this name, as in `fake_types.Tool = FakeTool`.
fn stubs_of<'a>(model: &Model<'a>, class: &str) -> Vec<Node<'a>> {
    let mentions = model.named(class).filter(|&mention| model.is_test(mention));
    let given = mentions.filter_map(|mention| mention.assigned().or(mention.only(Kind::Keyword)));
    let definition = |value: Value<'a>| if let Value::Class(stub) = value { Some(stub) } else { value.function() };
    model.values_of(given).into_iter().filter_map(definition).filter(|&stub| model.is_test(stub)).collect()
}

fn is_patch_of(call: Node, class: &str) -> bool {
    let target = call.positional(0).and_then(Node::string).filter(|_| call.callee_name() == "patch");
    target.and_then(|path| path.rsplit('.').next()).or(Access::of(call).map(|access| access.name)) == Some(class)
}

fn is_expectation(call: Node) -> bool {
    call.callee_name().starts_with("assert_") || call.callee_name() == "call"
}

/// `mock.call_args.kwargs["inputSchema"]`, also through a variable.
fn is_key_of_call<'a>(model: &Model<'a>, key: Node<'a>) -> bool {
    let Some(keywords) = key.parent_as(Role::Key).and_then(Node::object) else { return false };
    let written = model.sole_value(keywords).unwrap_or(keywords);
    written.descendants().any(|part| ["call_args", "call_args_list", "kwargs"].contains(&part.name()))
}
