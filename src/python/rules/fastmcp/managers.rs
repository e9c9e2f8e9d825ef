//! `removed-member`: the managers in which a 2.x server kept its tools, prompts and resources.

use super::tables::{Dictionary, Manager, TABLES};
use super::{Break, servers};
use crate::finding::{Finding, Fix};
use crate::python::model::{Access, Model};
use crate::python::patch::Patch;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const CHANGING_METHODS: [&str; 5] = ["clear", "pop", "popitem", "setdefault", "update"];

pub fn breaks(model: &Model) -> Vec<Break> {
    // The SDK's own server has managers of the same names, and keeps them.
    let has_sdk_server = !model.constructions(Type::MCPServer).is_empty();
    let mut breaks = Vec::new();
    for manager in &TABLES.managers {
        let mut uses = servers::uses(model, &manager.name);
        if !has_sdk_server {
            uses.extend(servers::untraced_uses(model, &manager.name));
        }
        for access in uses {
            let message = format!("in fastmcp 4, the server no longer has `{}`", manager.name);
            let help = format!("use the server's own `{}()` and its like, or its `local_provider`", manager.methods[0]);
            let finding = Finding::error(Rule::RemovedMember, access.name_location(), message).help(help);
            breaks.push(Break {
                gone_in: 3,
                is_guarded: servers::is_guarded(access),
                finding: finding.fix(fix(model, manager, access)),
            });
        }
    }
    breaks
}

fn fix<'a>(model: &Model<'a>, manager: &Manager, access: Access<'a>) -> Option<Fix> {
    let mut patch = Patch::new(model);
    if access.node.callee_name() == "hasattr" {
        patch.add(access.name_location().replace("local_provider"));
        return Some(patch.safe());
    }
    let member =
        Access::of(access.node.only(Kind::Attribute)?.parent()).filter(|member| member.object == access.node)?;
    let dictionary = manager.dictionaries.iter().find(|dictionary| dictionary.name == member.name);
    match dictionary {
        Some(_) if member.node.callee_name() == "hasattr" => {
            patch.rename(access.node, "local_provider");
            patch.add(member.name_location().replace("_components"));
        }
        Some(dictionary) if is_only_read(member.node) => rebuild(&mut patch, dictionary, access.object, member.node),
        None if manager.methods.iter().any(|method| method == member.name) && !is_replaced(member) => {
            patch.add(
                access
                    .node
                    .file
                    .source
                    .at(access.node.name_location().range.start..member.name_location().range.start)
                    .delete(),
            );
        }
        _ => return None,
    }
    Some(patch.safe())
}

fn is_replaced(member: Access) -> bool {
    member.is_by_string() || member.node.is_stored()
}

/// A copy can stand in for a dictionary only if nothing changes it.
fn is_only_read(dictionary: Node) -> bool {
    let is_changed = |holder: Node| {
        let part = holder.parent_as(Role::Object);
        part.is_some_and(|part| part.is_stored() || CHANGING_METHODS.contains(&part.name()))
    };
    let mut aliases = dictionary.assigned_to().into_iter().flat_map(Node::reads);
    dictionary.is(Kind::Attribute) && !dictionary.is_stored() && !is_changed(dictionary) && !aliases.any(is_changed)
}

/// The public listings are coroutines, so only the provider's own dictionary can be read from any code.
fn rebuild<'a>(patch: &mut Patch<'a, '_>, dictionary: &Dictionary, server: Node<'a>, read: Node<'a>) {
    let Dictionary { class, item, keyed_by, .. } = dictionary;
    let condition = patch.code(read, &format!(" if isinstance({item}, @{{{class}}})"));
    let (before, after) = servers::keyed(read, item, keyed_by, &format!(" {}", condition.trim_start()));
    patch.replace(read, format!("{before}{}.local_provider._components.values(){after}", server.text()));
}
