//! `ts-outdated-mock`: stand-ins in tests that no longer fit the code under test.

use std::collections::BTreeSet;

use crate::finding::Finding;
use crate::rule::Rule;
use crate::typescript::model::{Model, Sdk};
use crate::typescript::sdk;
use crate::typescript::syntax::{Form, Import, Kind, Node};

const METHODS: [(&str, &str); 3] =
    [("tool", "registerTool"), ("prompt", "registerPrompt"), ("resource", "registerResource")];

pub fn check<'a>(model: &Model<'a>, findings: &mut Vec<Finding>) {
    if !model.is_moving {
        return;
    }
    let mut stand_ins = BTreeSet::new();
    for (old, new) in METHODS {
        let calls = model
            .registrations()
            .iter()
            .map(|found| found.call)
            .filter(|call| [old, new].contains(&call.callee_name()));
        let objects = calls.filter_map(Node::receiver).flat_map(|server| model.objects(server));
        let lacking = objects.filter(|object| model.is_test(object.file) && object.property(new).is_none());
        let spies =
            model.members("spyOn").filter_map(Node::called).filter_map(|call| call.argument(0).zip(call.argument(1)));
        let spied = spies.filter(|&(server, name)| name.string() == Some(old) && model.is(server, Sdk::McpServer));
        stand_ins.extend(
            lacking
                .filter_map(|object| object.property(old))
                .chain(spied.map(|(_, name)| name))
                .map(|place| (place, new)),
        );
    }
    for request in model.members_of(Sdk::Context, "mcpReq") {
        let objects = request.object().into_iter().flat_map(|context| model.objects(context));
        let lacking = objects.filter(|object| model.is_test(object.file) && object.property("mcpReq").is_none());
        stand_ins.extend(lacking.map(|object| (object, "mcpReq")));
    }
    for (place, new) in stand_ins {
        let message = format!("on v2 the code under test uses `{new}`, which this stand-in does not cover");
        findings.push(
            Finding::error(Rule::TsOutdatedMock, place.location(), message).help(format!("stand in for `{new}`")),
        );
    }
    findings.extend(model.imports().filter_map(|import| incomplete_module(model, import)));
}

/// A mock replaces a whole module, and one of v2 holds what several of 1.x did.
fn incomplete_module<'a>(model: &Model<'a>, mock: Import<'a>) -> Option<Finding> {
    let Form::Mock(call) = mock.form else { return None };
    let factory = call.argument(1).filter(|_| sdk::is_sdk(mock.module()) && !sdk::is_old(mock.module()))?;
    let exports = factory.returned().next()?.unwrapped().only(Kind::ObjectExpression)?;
    let imports = model.imports().filter(|import| import.module() == mock.module() && !import.is_type_only());
    let items = imports.filter(|import| !model.is_test(import.specifier.file)).flat_map(Import::items);
    let is_value = |name: Node| name.references().any(|reference| !reference.parent().is(Kind::TSTypeReference));
    let missing =
        items.filter(|item| is_value(item.local) && exports.property(item.name()).is_none()).map(|item| item.name());
    let missing = Vec::from_iter(BTreeSet::from_iter(missing));
    if missing.is_empty() || exports.child(Kind::SpreadElement).is_some() {
        return None;
    }
    let message =
        format!("this mock lacks `{}`, which the code imports from the same module on v2", missing.join("`, `"));
    let finding = Finding::undecided(Rule::TsOutdatedMock, mock.specifier.location(), message);
    Some(finding.help("if the test reaches that code, spread the real module into the mock, or add what it lacks"))
}
