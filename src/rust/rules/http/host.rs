//! `rmcp-allowed-hosts`: since 1.4, the HTTP service refuses every `Host` but the local ones.

use super::is_configured;
use crate::finding::Finding;
use crate::rule::Rule;
use crate::rust::model::{LazyFile, Model};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const SETTINGS: [&str; 3] = ["with_allowed_hosts", "disable_allowed_hosts", "allowed_hosts"];
const HELP: &str = r#"list the names that clients and proxies use, even if those are only the local ones:
config.with_allowed_hosts(["localhost", "127.0.0.1", "::1", "mcp.example.com"])"#;

pub fn check<'a>(model: &Model<'a>, service: Node<'a>) -> Option<Finding> {
    let config = service.arguments().pop().filter(|_| !is_configured(model, service, &SETTINGS))?;
    let (rule, location) = (Rule::RmcpAllowedHosts, config.child(PATH).unwrap_or(config).location());
    let message = |ending| format!("rmcp 3 answers 403 to a `Host` other than localhost, {ending}");
    let address = public_address(model, service);
    let origin = model.origin(service);
    let mut finding = match address {
        _ if origin.precedes(1, 4) => Finding::error(rule, location, message("which this server accepted before")),
        Some(_) => Finding::warning(rule, location, message("though the server listens on every address")),
        None if origin.may_precede(1, 4) => {
            Finding::undecided(rule, location, message("which a release before 1.4 accepted"))
        }
        None => return None,
    };
    if let Some(address) = address {
        finding = finding.label(address.location(), "reachable from other machines");
    }
    Some(finding.help(HELP))
}

/// The address that stands for every interface, in the service's file or in one that opens a socket.
fn public_address<'a>(model: &Model<'a>, service: Node<'a>) -> Option<Node<'a>> {
    let is_public = |node: &Node| match node.kind() {
        STRING => node.text().contains("0.0.0.0") || node.text().contains("[::]"),
        _ => ["UNSPECIFIED", "[0, 0, 0, 0]"].contains(&node.text()),
    };
    let binding_files = model.files().filter(|file| file.contains("bind(")).filter_map(LazyFile::root);
    let roots = [service.file.root()].into_iter().chain(binding_files);
    let own_roots = roots.filter(|&root| model.is_same_package(root, service));
    own_roots.flat_map(Node::descendants).filter(is_public).find(|&address| !model.is_test(address))
}
