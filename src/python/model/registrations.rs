//! Finds the places where a server is given its handlers.

use rustc_hash::FxHashSet;

use super::handlers::Registered;
use super::{Handler, HandlerKind, Instance, Model};
use crate::python::sdk::{self, DECORATORS, Decorator, Type};
use crate::python::syntax::{Kind, Node, Role};

const METHODS: [&str; 6] = ["tool", "add_tool", "resource", "prompt", "from_function", "add_request_handler"];
/// A value is followed to at most this many expressions.
const MAX_EXPRESSIONS: usize = 10_000;

/// A call or a decorator that gives a server functions of one kind.
#[derive(Clone, Copy)]
struct Registration<'a> {
    kind: HandlerKind<'a>,
    server: Instance<'a>,
    node: Node<'a>,
}

impl<'a> Model<'a> {
    pub(super) fn find_registered(&self) -> Registered<'a> {
        let mut handlers = Registered::default();
        let names = METHODS.into_iter().chain(DECORATORS.map(|decorator| decorator.name));
        for method in
            names.flat_map(|name| self.named(name)).filter(|name| name.is(Kind::Attribute) && !name.is_stored())
        {
            self.add_registered_by(method, &mut handlers);
        }
        for construction in self.constructions(Type::Server) {
            let server = Instance { of: Type::Server, origin: Some(construction) };
            for keyword in construction.keywords() {
                if let Some((name, site)) = keyword.name().strip_prefix("on_").zip(keyword.value()) {
                    let registration = Registration { kind: HandlerKind::LowLevel(name), server, node: construction };
                    self.add(registration, site, &mut handlers);
                }
            }
        }
        for construction in self.constructions(Type::FunctionResource) {
            let server = Instance { of: Type::MCPServer, origin: None };
            if let Some(site) = construction.keyword("fn").and_then(Node::value) {
                self.add(Registration { kind: HandlerKind::Resource, server, node: construction }, site, &mut handlers);
            }
        }
        handlers.known.sort_by_key(|handler| (handler.function, handler.site));
        handlers.known.dedup_by_key(|handler| (handler.function, handler.site));
        handlers
    }

    /// `attribute` is a method such as `mcp.tool`, which may be kept in a variable or passed on before it is used.
    fn add_registered_by(&self, attribute: Node<'a>, handlers: &mut Registered<'a>) {
        let Some((kind, server)) = self.kind_and_server(attribute) else { return };
        for method in self.flows_to(attribute) {
            if method.role() == Role::Decorator {
                self.add(Registration { kind, server, node: method }, method, handlers);
            }
            let Some(call) = method.call() else { continue };
            let is_function = |given: &Node<'a>| self.values(*given).iter().any(|value| value.function().is_some());
            let given = match attribute.name() {
                "add_request_handler" => call.argument("handler", 2),
                // fastmcp's own `add_tool` also takes what `Tool.from_function` made.
                "add_tool" if server.of == Type::FastmcpServer => call.positional(0).filter(is_function),
                "add_tool" | "from_function" => call.argument("fn", 0),
                "prompt" | "tool" if call.parent().is(Kind::ExpressionStatement) => call.positional(0),
                _ => call.positional(0).filter(is_function),
            };
            let applied_to = |decorator: Node<'a>| match decorator.role() {
                Role::Decorator => Some(decorator),
                _ => decorator.call()?.positional(0),
            };
            let sites = match given {
                Some(function) => vec![function],
                None => self.flows_to(call).into_iter().filter_map(applied_to).collect(),
            };
            for site in sites.into_iter().filter(|&site| !is_passed_to_base(attribute, site)) {
                self.add(Registration { kind, server, node: call }, site, handlers);
            }
        }
    }

    /// What this method registers, and on which server.
    fn kind_and_server(&self, attribute: Node<'a>) -> Option<(HandlerKind<'a>, Instance<'a>)> {
        if let Some((class, of)) = self.paths(attribute).find_map(class_of_from_function) {
            let kind = match class.name() {
                name if name.ends_with("Tool") => HandlerKind::Tool,
                name if name.ends_with("Prompt") => HandlerKind::Prompt,
                _ => HandlerKind::Resource,
            };
            return Some((kind, Instance { of, origin: None }));
        }
        let name = attribute.name();
        self.types(attribute.object()?).into_iter().chain(self.assumed_server(attribute)).find_map(|server| {
            let kind = match (server.of, name) {
                (Type::ToolManager, "add_tool") => {
                    return Some((HandlerKind::Tool, Instance { of: Type::MCPServer, ..server }));
                }
                (Type::MCPServer | Type::FastmcpServer, "tool" | "add_tool") => HandlerKind::Tool,
                (Type::MCPServer | Type::FastmcpServer, "resource") => HandlerKind::Resource,
                (Type::MCPServer | Type::FastmcpServer, "prompt") => HandlerKind::Prompt,
                (Type::MCPServer, "completion") => HandlerKind::Completion,
                (Type::Server, "add_request_handler") => {
                    let method =
                        attribute.call()?.argument("method", 0).and_then(|given| self.constant(given)?.string());
                    let decorator = method.and_then(Decorator::for_method);
                    HandlerKind::LowLevel(decorator.map_or("other", |decorator| decorator.name))
                }
                (Type::Server, _) if Decorator::named(name).is_some() => HandlerKind::LowLevel(name),
                _ => return None,
            };
            Some((kind, server))
        })
    }

    /// For `@app.tool()` and its like on an object of which nothing is known, as in a plugin: the project's own server.
    fn assumed_server(&self, attribute: Node<'a>) -> Option<Instance<'a>> {
        let call = attribute.call();
        let is_applied = call.unwrap_or(attribute).role() == Role::Decorator || call.and_then(Node::call).is_some();
        let registers = match attribute.name() {
            "tool" | "resource" | "prompt" => is_applied,
            name => name == "add_tool" && !self.has_method_named(name),
        };
        let is_untraced = |object: Node<'a>| self.values(object).iter().all(|value| value.literal().is_some());
        if !registers || !is_untraced(attribute.object()?) {
            return None;
        }
        [Type::MCPServer, Type::FastmcpServer].into_iter().find_map(|of| {
            let mut built = self.constructions(of).into_iter().filter(|&call| !self.is_test(call));
            let first = built.next()?;
            Some(Instance { of, origin: built.next().is_none().then_some(first) })
        })
    }

    /// The expression, and those that get its value by an assignment, an argument, a return or the support module.
    pub(super) fn flows_to(&self, start: Node<'a>) -> Vec<Node<'a>> {
        let (mut found, mut seen, mut done) = (vec![start], FxHashSet::from_iter([start]), 0);
        while let Some(&node) = found.get(done).filter(|_| done < MAX_EXPRESSIONS) {
            done += 1;
            let next = if node.parent().is(Kind::Conditional) && node.role() != Role::Test {
                vec![node.parent()]
            } else if let Some(target) = node.assigned_to() {
                let reads_target = |read: &Node<'a>| !read.is_stored() && self.definitions(*read).contains(&target);
                self.named(target.name()).filter(|read| read.kind().is_expression()).filter(reads_target).collect()
            } else if node.parent().is(Kind::Return) {
                self.callers(node.owner())
            } else if self.is_on_event_loop(node.parent()) {
                Vec::from_iter(node.parent_as(Role::Argument))
            } else {
                self.receiving_parameters(node).into_iter().flat_map(Node::reads).collect()
            };
            found.extend(next.into_iter().filter(|&node| seen.insert(node)));
        }
        found
    }

    /// The parameters of the project's functions that get this argument.
    pub fn receiving_parameters(&self, argument: Node<'a>) -> Vec<Node<'a>> {
        let Some(call) = argument.call_given() else { return Vec::new() };
        let parameters = self.run_by(call).into_iter().flat_map(Node::parameters);
        parameters.filter(|&parameter| self.passed_by(call, parameter) == Some(argument)).collect()
    }

    fn is_on_event_loop(&self, call: Node<'a>) -> bool {
        let mut paths = call.callee().into_iter().flat_map(|callee| self.paths(callee));
        paths.any(|path| path.strip_prefix(sdk::SUPPORT) == Some(".on_event_loop"))
    }

    fn add(&self, Registration { kind, server, node }: Registration<'a>, site: Node<'a>, to: &mut Registered<'a>) {
        let is_kept_on_loop = node.local_ancestors().any(|call| self.is_on_event_loop(call));
        let given = site.parent_as(Role::Decorator).unwrap_or(site);
        let functions = self.values(given).iter().filter_map(|value| value.function());
        let handler =
            Handler { kind, function: site, registration: node, site, server, is_kept_on_loop, is_guessed: false };
        to.unknown.extend(functions.clone().next().is_none().then_some(handler));
        to.known.extend(functions.map(|function| Handler { function, ..handler }));
    }
}

/// For the path of `Tool.from_function` and its like, the class and the type of the server that takes it.
fn class_of_from_function(path: &str) -> Option<(Type<'_>, Type<'static>)> {
    let class = path.strip_suffix(".from_function")?;
    let of_fastmcp = sdk::is_within(class, "fastmcp").then_some(Type::FastmcpServer);
    let server = sdk::is_sdk_path(class).then_some(Type::MCPServer).or(of_fastmcp)?;
    Some((sdk::type_of(class), server))
}

/// An override such as `def add_tool(self, fn): super().add_tool(fn)` registers nothing that its caller did not.
fn is_passed_to_base(method: Node, site: Node) -> bool {
    let is_of_base = method.object().is_some_and(|object| object.callee_name() == "super");
    let is_parameter = site.is(Kind::Name) && site.variable().next_back().is_some_and(|last| last.is(Kind::Parameter));
    is_of_base && is_parameter && method.owner().name() == method.name()
}
