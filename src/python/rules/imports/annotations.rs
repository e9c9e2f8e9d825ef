//! Annotations that name the SDK's server class, where the server is now built from the support module's.

use crate::finding::Finding;
use crate::python::planner::Behaviour;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const CLASSES: [(Type, Behaviour); 2] = [(Type::Server, Behaviour::LowLevel), (Type::MCPServer, Behaviour::HighLevel)];

pub fn check(context: &Context) {
    for (of, part) in CLASSES.into_iter().filter(|_| context.origin.is_migrating()) {
        let mut mentions = context.model.sdk_mentions(of.name());
        mentions.retain(|&mention| annotates_supported_server(context, mention, of));
        // A file gets one new import in a pass.
        mentions.dedup_by_key(|mention| mention.file.path());
        for mention in mentions {
            let mut patch = context.patch();
            let class = patch.import_support(mention, part);
            patch.replace(mention, class);
            let message = "a type checker refuses the members that the support module adds to this class";
            let finding = Finding::warning(Rule::RenamedImport, mention.location(), message);
            context.report(finding.help("name the support module's class").fix(patch.safe()));
        }
    }
}

fn annotates_supported_server<'a>(context: &Context<'a, '_>, mention: Node<'a>, of: Type) -> bool {
    let model = context.model;
    let Some(holder) = mention.ancestors().find_map(|node| node.parent_as(Role::Annotation)) else { return false };
    let values = match holder.kind() {
        Kind::Function => model.returned(holder),
        _ => model.values(holder.child(Role::Target).unwrap_or(holder)),
    };
    let instances = values.iter().flat_map(|&value| model.instances(value));
    let servers = Vec::from_iter(instances.filter(|server| server.of == of && server.origin.is_some()));
    !servers.is_empty() && servers.into_iter().all(|server| context.planner.has_support_class(server))
}
