//! `ts-error`: errors that have another class, code or text in v2.

use super::imports::shared_package;
use crate::finding::Finding;
use crate::rule::Rule;
use crate::typescript::model::Model;
use crate::typescript::patch::Patch;
use crate::typescript::sdk;
use crate::typescript::syntax::{File, Import, Kind, Node};

/// The codes that moved to `SdkErrorCode`, with the numbers that they had.
const LOCAL_CODES: [(&str, &str); 2] = [("ConnectionClosed", "-32000"), ("RequestTimeout", "-32001")];
const MATCHING_METHODS: [&str; 11] = [
    "includes",
    "startsWith",
    "match",
    "test",
    "toBe",
    "toEqual",
    "toContain",
    "toMatch",
    "toThrow",
    "toThrowError",
    "equal",
];

pub fn check<'a>(model: &Model<'a>, findings: &mut Vec<Finding>) {
    for (name, number) in LOCAL_CODES {
        let is_of_sdk =
            |code: &Node<'a>| code.object().and_then(|codes| model.sdk_name(codes)) == Some("ProtocolErrorCode");
        for code in model.members(name).filter(is_of_sdk) {
            let message = format!("in v2 this is `SdkErrorCode.{name}`, on an `SdkError`");
            let finding = Finding::error(Rule::TsError, code.location(), message);
            let mut patch = Patch::new(model);
            findings.push(match move_code(&mut patch, code, number) {
                Some(()) => finding.fix(patch.safe()),
                None => {
                    finding.help(format!("test for `error instanceof SdkError && error.code === SdkErrorCode.{name}`"))
                }
            });
        }
    }
    findings.extend(model.files().flat_map(|file| oauth_classes(model, file)));
    let files = model
        .files()
        .filter(|file| model.is_moving && (file.text().contains("MCP error") || file.text().contains("McpError")));
    findings.extend(files.flat_map(|file| file.root().descendants()).filter_map(|node| old_text(model, node)));
}

fn move_code<'a>(patch: &mut Patch<'_, 'a>, code: Node<'a>, number: &str) -> Option<()> {
    let model = patch.model;
    let is_comparison = code.parent().is(Kind::BinaryExpression);
    if !is_comparison {
        // What a server sends keeps its number.
        let is_sent =
            code.passed_to().is_some_and(|call| call.is(Kind::NewExpression)) || code.parent().is(Kind::ObjectProperty);
        let is_returned = code.parent().is(Kind::ReturnStatement) || code.parent().is(Kind::AssignmentExpression);
        return (is_sent || is_returned).then(|| patch.replace(code, number));
    }
    let is_class_test = |node: &Node<'a>| {
        node.operator() == "instanceof"
            && node.operands().and_then(|(_, class)| model.sdk_name(class)) == Some("ProtocolError")
    };
    let condition = code.parent().ancestors().take_while(|node| node.operands().is_some()).last()?;
    let is_other_code = |node: Node<'a>| {
        let is_code = node.object().and_then(|codes| model.sdk_name(codes)) == Some("ProtocolErrorCode");
        is_code && LOCAL_CODES.iter().all(|(name, _)| *name != node.name())
    };
    let class_test = condition.descendants().find(is_class_test);
    let is_tested_outside =
        code.owner().executed().any(|node| is_class_test(&node) && node.start() < condition.start());
    if class_test.map_or(is_tested_outside, |_| condition.descendants().any(is_other_code)) {
        return None;
    }
    let package = shared_package(model, code.file);
    if let Some((_, class)) = class_test.and_then(Node::operands) {
        let new_class = patch.import(code, package, "SdkError");
        patch.replace(class, new_class);
    }
    let codes = patch.import(code, package, "SdkErrorCode");
    patch.replace(code.object()?, codes);
    Some(())
}

/// The old classes live on for servers, but a client of v2 never throws them.
fn oauth_classes<'a>(model: &Model<'a>, file: &'a File) -> Vec<Finding> {
    let imports = file.imports().filter(|import| sdk::is_sdk(import.module()));
    let has_classes =
        |import: &Import| import.module().contains("/server/auth/errors") || import.module().ends_with("legacy/auth");
    let names = imports.filter(has_classes).flat_map(Import::items).flat_map(|item| item.local.reads());
    let is_client = || file.imports().any(|import| sdk::is_sdk(import.module()) && import.module().contains("/client"));
    let tested = names.filter(|name| name.parent().operator() == "instanceof" && model.is_moving && is_client());
    let finding = |name: Node| {
        let message = format!("a client of v2 never throws this `{}`", name.text());
        Finding::error(Rule::TsError, name.location(), message)
            .help("test for the client's own `OAuthError`, and for its `code`")
    };
    tested.map(finding).collect()
}

fn old_text<'a>(model: &Model<'a>, node: Node<'a>) -> Option<Finding> {
    let text = node
        .string()
        .or(node.only(Kind::RegExpLiteral).map(|pattern| pattern.text().trim_start_matches(['/', '^'])))?;
    let has_prefix = text.strip_prefix("MCP error ").is_some_and(|rest| rest.starts_with(['-', '\\', '(']));
    let is_own_class = || {
        model
            .files()
            .flat_map(|file| file.all(Kind::Class))
            .any(|class| class.first_child().is_some_and(|name| name.text() == text))
    };
    let message = match text {
        _ if has_prefix => "v2's messages no longer start with `MCP error` and the code",
        "McpError" if !is_own_class() => "the name of this error is `ProtocolError` in v2",
        _ => return None,
    };
    let call = node.passed_to().or(node.accessed().and_then(Node::called));
    let is_matched = node.parent().operator().contains("==")
        || call.is_some_and(|call| MATCHING_METHODS.contains(&call.callee_name()));
    let finding = Finding::error(Rule::TsError, node.location(), message);
    is_matched.then(|| finding.help("test the error's class and its `code`"))
}
