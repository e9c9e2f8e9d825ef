//! Tests that replace the low-level `Server`, and expect it to have the members of 1.x.

use super::members::behaviour_of;
use crate::finding::Finding;
use crate::python::model::{Access, Model};
use crate::python::planner::{Behaviour, Subject};
use crate::python::rules::Context;
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

/// What a test reads or sets on a mock's method.
const MOCK_MEMBERS: [&str; 5] = ["assert_called", "call_args", "called", "return_value", "side_effect"];

/// True if a test relies on the lost members of a mock. It passes only as long as the code keeps using them.
pub fn check(context: &Context) -> bool {
    let model = context.model;
    let mut is_relied_on = false;
    for file in model.files.iter().filter(|file| model.is_test(file.root()) && file.text().contains("Server")) {
        let expects_members = file.all(Kind::Attribute).chain(file.all(Kind::Function)).any(is_faked_member);
        let mut targets =
            file.all(Kind::String).filter(|string| string.role() == Role::Argument).filter_map(Node::string);
        is_relied_on |= targets.any(|target| match target.rsplit_once("Server.") {
            Some((_, member)) => behaviour_of(member).is_some(),
            None => expects_members && (target == "Server" || target.ends_with(".Server")),
        });
        for alias in file.named("Server").filter(|&alias| alias.is(Kind::Alias) && model.names_sdk(alias, Type::Server))
        {
            let mut reads = alias.reads().filter(|read| read.parent().callee_name() != "hasattr");
            if let Some(read) = reads.find(|&read| is_member_patched(read) || expects_members && is_spec(read)) {
                is_relied_on = true;
                keep_class(context, alias, read);
            }
        }
    }
    is_relied_on
}

/// May this expression be a mock, or a class of the project's that stands in for the SDK's?
pub fn may_be_fake<'a>(model: &Model<'a>, server: Node<'a>) -> bool {
    model.values(server).iter().any(|&value| {
        let is_server = model.instances(value).iter().any(|instance| instance.of == Type::Server);
        !is_server && value.literal().is_none() && value.origin().is_some()
    })
}

fn keep_class<'a>(context: &Context<'a, '_>, alias: Node<'a>, read: Node<'a>) {
    if context.model.paths(alias).any(sdk::is_sdk_path) {
        let message = "this is the SDK's `Server`, which lacks the 1.x members that this test mocks";
        let finding = Finding::error(Rule::LowlevelAttribute, read.location(), message);
        context.keep(
            Behaviour::LowLevel,
            Subject::Import(alias),
            finding.help("import `Server` from the support module"),
        );
    }
}

/// As in `server.call_tool.return_value`, `server.call_tool = capture`, or a fake class's `def call_tool(self)`.
fn is_faked_member(node: Node) -> bool {
    let is_of_mock = |outer: Node| MOCK_MEMBERS.iter().any(|member| outer.name().starts_with(member));
    let is_fake_decorator = node.class().is_some() && !node.is_async();
    behaviour_of(node.name()).is_some()
        && (node.is_stored() || node.attribute().is_some_and(is_of_mock) || is_fake_decorator)
}

fn is_member_patched(class: Node) -> bool {
    Access::of(class.parent()).is_some_and(|access| behaviour_of(access.name).is_some())
}

/// As in `Mock(spec=Server)` and `create_autospec(Server)`.
fn is_spec(class: Node) -> bool {
    ["spec", "spec_set"].contains(&class.parent().name())
        || class.role() == Role::Argument && class.parent().callee_name().ends_with("spec")
}
