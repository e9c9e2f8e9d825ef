//! `httpx-object`, for an object that another library made, or that cannot be traced.

use std::sync::LazyLock;

use serde::Deserialize;

use super::calls;
use super::httpx::OBJECTS;
use crate::finding::Finding;
use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

#[derive(Deserialize)]
struct Libraries {
    built_on_httpx: Vec<String>,
}

static LIBRARIES: LazyLock<Libraries> =
    LazyLock::new(|| sdk::table(include_str!("../../../../rules/python/httpx.toml")));

const HELP: &str =
    "use a release of that library for `httpx2`, pass the credentials in `headers=`, or derive from `httpx2.Auth`";

pub fn check(context: &Context) {
    let model = context.model;
    let mut given: Vec<_> =
        calls::http_transports(model).into_iter().flat_map(|call| calls::given(model, call, &OBJECTS)).collect();
    let clients = given
        .iter()
        .flat_map(|&client| model.types(client))
        .filter(|client| client.of.name().ends_with(".AsyncClient"));
    let parts =
        clients.filter_map(|client| client.origin).flat_map(|made| calls::given(model, made, &["auth", "transport"]));
    given.extend(parts.collect::<Vec<_>>());
    given.sort_unstable();
    given.dedup();
    for object in given {
        let foreign = foreign_classes(model, object);
        if let Some(&(path, made)) = foreign.iter().find(|(path, _)| is_built_on_httpx(path)) {
            let message = format!(
                "mcp 2 works with `httpx2`, which refuses this object of `{}`, built on `httpx`",
                library(path)
            );
            let finding = Finding::error(Rule::HttpxObject, object.location(), message).help(HELP);
            let elsewhere = made.filter(|&made| !object.contains(made));
            context.report(
                elsewhere.into_iter().fold(finding, |finding, made| finding.label(made.location(), "made here")),
            );
        } else if context.origin.is_migrating()
            && !model.is_test(object)
            && (!foreign.is_empty() || is_untraced(model, object))
        {
            let message = "cannot tell whether this is built on `httpx`, whose objects mcp 2 refuses";
            context.report(
                Finding::undecided(Rule::HttpxObject, object.location(), message)
                    .help("if it is, make it with `httpx2`"),
            );
        }
    }
}

/// The types from other libraries that an object may have, each with the call that made it.
fn foreign_classes<'a>(model: &Model<'a>, object: Node<'a>) -> Vec<(&'a str, Option<Node<'a>>)> {
    let external = model.types(object).into_iter().filter_map(|made| Some((made.of.external_path()?, made.origin)));
    let is_known = |library| {
        ["httpx", "httpx2"].contains(&library) || ruff_python_stdlib::sys::is_known_standard_library(11, library)
    };
    external.filter(|&(path, _)| !is_known(library(path))).collect()
}

fn library(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}

fn is_built_on_httpx(path: &str) -> bool {
    let lower = path.to_lowercase();
    lower.contains("httpx") && !lower.contains("httpx2")
        || LIBRARIES.built_on_httpx.iter().any(|listed| listed == library(path))
}

/// Nothing is known of it, but that it may be `None`.
fn is_untraced<'a>(model: &Model<'a>, object: Node<'a>) -> bool {
    let is_open_parameter = |binding: Node| binding.is(Kind::Parameter) && binding.annotation().is_none();
    let values = model.values(object);
    let is_only_none = values.iter().all(|value| value.literal().is_some_and(|literal| literal.is(Kind::None)));
    values.is_empty() || is_only_none && object.is(Kind::Name) && object.variable().any(is_open_parameter)
}
