//! What the new handlers have to allow for in this project. Each fact is worked out once, for all of its servers.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;

use super::helpers::Helpers;
use super::registration::Registration;
use crate::finding::Fix;
use crate::python::model::{Instance, Model};
use crate::python::patch::Patch;
use crate::python::rules::Context;
use crate::python::rules::exceptions::{Audience, ErrorText, Escapes, HIDDEN_OVER_HTTP};
use crate::python::rules::lowlevel::arguments::{FIRST_VALIDATING_MINOR, STAYS_UNCHECKED};
use crate::python::rules::lowlevel::members::Use;
use crate::python::rules::lowlevel::{mentions_any, schemas};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};

pub struct Facts<'a, 'm> {
    pub model: &'m Model<'a>,
    pub escapes: Escapes<'a, 'm>,
    /// The type of the `ctx` parameter, as a template.
    pub context_type: &'static str,
    pub lists_tools: bool,
    pub has_untyped_schemas: bool,
    pub has_output_schemas: bool,
    /// A resource may be listed under a URI that 1.x would have spelled otherwise.
    pub has_unparsed_uris: bool,
    pub has_resource_meta: bool,
    validates_by_default: bool,
    serves_http: bool,
    low_level_audience: OnceCell<Audience>,
    high_level_audience: OnceCell<Audience>,
    error_text: OnceCell<ErrorText<'a>>,
    first_uses: BTreeMap<&'a Path, Node<'a>>,
    mentioned: RefCell<BTreeMap<&'static str, bool>>,
}

impl<'a, 'm> Facts<'a, 'm> {
    pub fn new(context: &Context<'a, 'm>, uses: &[Use<'a>]) -> Self {
        let model = context.model;
        let is_used = |member| uses.iter().any(|found| found.access.name == member);
        let is_generic = |class: Node| class.parent().is(Kind::Subscript);
        let has_lifespan = mentions_any(model, &["lifespan"]) || model.named("Server").any(is_generic);
        let has_meta = |contents: Node| contents.argument("meta", 2).is_some();
        let output_schemas = schemas::output_schemas(model);
        let mut all_schemas = schemas::input_schemas(model);
        all_schemas.extend(output_schemas.iter().copied().map(Some));
        let is_typed = |schema: &Option<Node<'a>>| schema.is_some_and(|schema| schemas::has_type(model, schema));
        Self {
            model,
            escapes: Escapes::new(model),
            context_type: if has_lifespan {
                "@{mcp.server.ServerRequestContext}[@{typing.Any}]"
            } else {
                "@{mcp.server.ServerRequestContext}"
            },
            lists_tools: is_used("list_tools")
                || mentions_any(model, &["_mcp_server", "_lowlevel_server", "on_list_tools"]),
            has_untyped_schemas: all_schemas.is_empty() || !all_schemas.iter().all(is_typed),
            has_output_schemas: !output_schemas.is_empty(),
            has_unparsed_uris: is_used("list_resources") && has_unparsed_uris(model),
            has_resource_meta: model.named("ReadResourceContents").filter_map(Node::call).any(has_meta),
            validates_by_default: !context.origin.ran_before(FIRST_VALIDATING_MINOR),
            serves_http: model.serves_http(),
            low_level_audience: OnceCell::new(),
            high_level_audience: OnceCell::new(),
            error_text: OnceCell::new(),
            first_uses: uses.iter().rev().map(|found| (found.access.node.file.path(), found.access.node)).collect(),
            mentioned: RefCell::default(),
        }
    }

    /// Does the project mention this name outside its tests?
    pub fn mentions(&self, name: &'static str) -> bool {
        *self.mentioned.borrow_mut().entry(name).or_insert_with(|| mentions_any(self.model, &[name]))
    }

    pub fn validates_input(&self, registration: &Registration) -> bool {
        self.lists_tools && registration.validates_input().unwrap_or(self.validates_by_default)
    }

    pub fn is_only_on_stdio(&self, registration: &Registration<'a>) -> bool {
        let is_on_stdio = |server: &Instance<'a>| {
            let known = if server.of == Type::Server { &self.low_level_audience } else { &self.high_level_audience };
            *known.get_or_init(|| Audience::of(self.model, server.of)) == Audience::Stdio
        };
        // No stranger reaches a server that a test sets up.
        self.model.is_test(registration.statement) || registration.servers.iter().all(is_on_stdio)
    }

    /// The expression for what a client is told of the exception `error`.
    pub fn error_text(&self, helpers: &mut Helpers, registration: &Registration<'a>) -> String {
        if self.is_only_on_stdio(registration) {
            return "str(error)".to_owned();
        }
        // The new handlers raise errors of their own, whether or not the project does.
        let writer = self.error_text.get_or_init(|| ErrorText::of(self.model).with_own_messages());
        let (name, template) = writer.function(registration.statement, "_describe_error", "ctx.request is None");
        helpers.add(template);
        format!("{name}(error, ctx)")
    }

    /// The first use of a lost member in the same file.
    pub fn first_use_beside(&self, registration: &Registration<'a>) -> Option<Node<'a>> {
        self.first_uses.get(registration.statement.file.path()).copied()
    }

    pub fn with_notes(&self, patch: Patch<'a, '_>, registrations: &[&Registration<'a>]) -> Fix {
        let mut fix = patch.safe();
        for registration in registrations.iter().filter(|registration| registration.decorator.name == "call_tool") {
            if !self.is_only_on_stdio(registration) && self.serves_http {
                fix = fix.note(HIDDEN_OVER_HTTP);
            }
            if !self.validates_by_default && registration.validates_input().is_none() {
                fix = fix.note(STAYS_UNCHECKED);
            }
        }
        fix
    }
}

fn has_unparsed_uris<'a>(model: &Model<'a>) -> bool {
    let is_parsed = |uri: Node<'a>| {
        let uri = uri.positional(0).filter(|_| uri.callee_name() == "str").unwrap_or(uri);
        uri.callee_name().ends_with("Url") || model.constant(uri).and_then(Node::string).is_some_and(is_normal_uri)
    };
    let resources = model.constructions(Type::Resource).into_iter().filter(|&resource| !model.is_test(resource));
    resources.into_iter().any(|resource| !resource.keyword("uri").and_then(Node::value).is_some_and(is_parsed))
}

/// Would a URL parser give this text back as it is?
fn is_normal_uri(uri: &str) -> bool {
    let has_own_rules = ["file:", "ftp:", "http", "ws"].iter().any(|scheme| uri.starts_with(scheme));
    let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || ":/-_.".contains(letter);
    !has_own_rules && uri.chars().all(is_plain) && !uri.contains("/.")
}
