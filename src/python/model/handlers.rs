//! The functions that a server calls to answer a request.

use rustc_hash::FxHashSet;

use super::{Instance, Model, Value};
use crate::protocol::method;
use crate::python::sdk::{self, DECORATORS, Decorator, Type};
use crate::python::syntax::{Kind, Node, Role};

#[derive(Clone, Copy, Debug)]
pub struct Handler<'a> {
    pub kind: HandlerKind<'a>,
    pub function: Node<'a>,
    /// The call that names the server: `mcp.tool(...)`, `mcp.add_tool(...)`, or a 2.x low-level constructor.
    pub registration: Node<'a>,
    /// Where the function is given: its decorator, or the argument of a call.
    pub site: Node<'a>,
    /// Of `MCPServer`, `Server` or `fastmcp.FastMCP`.
    pub server: Instance<'a>,
    /// Registered through the support module's `on_event_loop`.
    pub is_kept_on_loop: bool,
    /// The site's function is not known, and this is one that it could be.
    pub is_guessed: bool,
}

#[derive(Default)]
pub(super) struct Registered<'a> {
    known: Vec<Handler<'a>>,
    /// Sites whose function is not known; each stands in for its own function.
    pub(super) unknown: Vec<Handler<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandlerKind<'a> {
    Tool,
    Resource,
    Prompt,
    Completion,
    /// By the name of the 1.x decorator, such as `call_tool`.
    LowLevel(&'a str),
}

impl HandlerKind<'_> {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Tool | Self::LowLevel("call_tool") => "tool",
            Self::Resource => "resource",
            Self::Prompt => "prompt",
            Self::Completion | Self::LowLevel(_) => "handler",
        }
    }
}

impl<'a> Model<'a> {
    pub fn handlers(&self) -> &[Handler<'a>] {
        &self.registered().known
    }

    /// The handlers of one class of servers, and if wanted the functions that they may find at run time.
    pub fn handlers_on(&self, server: Type, with_guesses: bool) -> Vec<Handler<'a>> {
        let guessed = if with_guesses { self.guessed_handlers() } else { Vec::new() };
        self.handlers().iter().copied().chain(guessed).filter(|handler| handler.server.of == server).collect()
    }

    /// The registrations whose function is not known. Each one's site stands in for its function.
    pub fn unknown_handlers(&self) -> &[Handler<'a>] {
        &self.registered().unknown
    }

    pub(super) fn registered(&self) -> &Registered<'a> {
        self.handlers.get_or_init(|| {
            let mut handlers = Registered::default();
            let names = ["tool", "add_tool", "resource", "prompt", "from_function", "add_request_handler"];
            for attribute in
                names.into_iter().chain(DECORATORS.map(|decorator| decorator.name)).flat_map(|name| self.named(name))
            {
                if attribute.is(Kind::Attribute) && !attribute.is_stored() {
                    self.add_registered(attribute, &mut handlers);
                }
            }
            for construction in self.constructions(Type::Server) {
                let server = Instance { of: Type::Server, origin: Some(construction) };
                for keyword in construction.keywords() {
                    if let Some((name, site)) = keyword.name().strip_prefix("on_").zip(keyword.value()) {
                        self.add(HandlerKind::LowLevel(name), server, construction, site, &mut handlers);
                    }
                }
            }
            handlers.known.sort_by_key(|handler| (handler.function, handler.site));
            handlers.known.dedup_by_key(|handler| (handler.function, handler.site));
            handlers
        })
    }

    /// The handlers that one function is.
    pub fn handlers_of(&self, function: Node<'a>) -> &[Handler<'a>] {
        let all = self.handlers();
        &all[all.partition_point(|it| it.function < function)..all.partition_point(|it| it.function <= function)]
    }

    fn add_registered(&self, attribute: Node<'a>, handlers: &mut Registered<'a>) {
        let Some((kind, server)) = self.registrar(attribute) else { return };
        for method in self.carriers(attribute) {
            if method.role() == Role::Decorator {
                self.add(kind, server, method, method, handlers);
            }
            let Some(call) = method.call() else { continue };
            let is_function = |&given: &Node<'a>| self.values(given).iter().any(|value| value.function().is_some());
            let given = match attribute.name() {
                "add_request_handler" => call.argument("handler", 2),
                // fastmcp's own `add_tool` also takes what `Tool.from_function` made.
                "add_tool" if server.of == Type::FastmcpServer => call.positional(0).filter(is_function),
                "add_tool" | "from_function" => call.argument("fn", 0),
                "prompt" | "tool" if call.parent().is(Kind::ExpressionStatement) => call.positional(0),
                _ => call.positional(0).filter(is_function),
            };
            let applied = |decorator: Node<'a>| match decorator.role() {
                Role::Decorator => Some(decorator),
                _ => decorator.call()?.positional(0),
            };
            let sites =
                given.map_or_else(|| self.carriers(call).into_iter().filter_map(applied).collect(), |it| vec![it]);
            sites.into_iter().for_each(|site| self.add(kind, server, call, site, handlers));
        }
    }

    fn registrar(&self, attribute: Node<'a>) -> Option<(HandlerKind<'a>, Instance<'a>)> {
        let of_call = |call: Node<'a>| {
            let method = call.argument("method", 0).and_then(|method| self.constant(method)?.string());
            method.and_then(Decorator::for_method).map_or("other", |decorator| decorator.name)
        };
        let object = self.values(attribute.object()?).iter().copied();
        let overridden = object.flat_map(|value| self.instances(value)).map(|it| Value::Member(it, attribute.name()));
        let assumed = self.assumed_server(attribute).map(|it| Value::Member(it, attribute.name()));
        self.values(attribute).iter().copied().chain(overridden).chain(assumed).find_map(|value| {
            let (server, name) = match value {
                Value::Member(server, name) => (server, name),
                Value::External(path) if sdk::is_sdk_path(path) || sdk::is_within(path, "fastmcp") => {
                    let class = sdk::type_of(path.strip_suffix(".from_function")?);
                    let kind = [("Tool", HandlerKind::Tool), ("Prompt", HandlerKind::Prompt)];
                    let kind =
                        kind.iter().find(|it| class.name().ends_with(it.0)).map_or(HandlerKind::Resource, |it| it.1);
                    let of = if sdk::is_sdk_path(path) { Type::MCPServer } else { Type::FastmcpServer };
                    return Some((kind, Instance { of, origin: None }));
                }
                _ => return None,
            };
            let kind = match (server.of, name) {
                (Type::ToolManager, "add_tool") => {
                    return Some((HandlerKind::Tool, Instance { of: Type::MCPServer, ..server }));
                }
                (Type::MCPServer | Type::FastmcpServer, "tool" | "add_tool") => HandlerKind::Tool,
                (Type::MCPServer | Type::FastmcpServer, "resource") => HandlerKind::Resource,
                (Type::MCPServer | Type::FastmcpServer, "prompt") => HandlerKind::Prompt,
                (Type::MCPServer, "completion") => HandlerKind::Completion,
                (Type::Server, "add_request_handler") => HandlerKind::LowLevel(of_call(attribute.call()?)),
                (Type::Server, _) if Decorator::named(name).is_some() => HandlerKind::LowLevel(name),
                _ => return None,
            };
            Some((kind, server))
        })
    }

    /// For `@app.tool()` on a parameter that no known caller fills, as in a plugin: the project's own server.
    fn assumed_server(&self, attribute: Node<'a>) -> Option<Instance<'a>> {
        attribute.call().unwrap_or(attribute).parent_as(Role::Decorator).filter(|_| attribute.name() == "tool")?;
        let object = attribute.object().filter(|&it| it.is(Kind::Name) && self.values(it).is_empty())?;
        object.variable().find(|binding| binding.is(Kind::Parameter))?;
        let classes = ["FastMCP", "MCPServer"].into_iter().flat_map(|name| self.named(name));
        let mut built = classes.filter_map(Node::call).filter(|&call| !self.is_test(call));
        let origin = built.next()?;
        let of = self.constructed(origin).filter(|of| matches!(of, Type::MCPServer | Type::FastmcpServer))?;
        Some(Instance { of, origin: built.next().is_none().then_some(origin) })
    }

    /// The expression, and those that get its value by an assignment, a return or the support module.
    pub(super) fn carriers(&self, start: Node<'a>) -> Vec<Node<'a>> {
        let (mut found, mut seen, mut done) = (vec![start], FxHashSet::default(), 0);
        while let Some(&node) = found.get(done).filter(|_| done < 10_000) {
            done += 1;
            let next = if node.parent().is(Kind::Conditional) && node.role() != Role::Test {
                vec![node.parent()]
            } else if let Some(target) = node.assigned_to() {
                let is_it = |read: &Node<'a>| !read.is_stored() && self.definitions(*read).contains(&target);
                self.named(target.name()).filter(|read| read.kind().is_expression()).filter(is_it).collect()
            } else if node.parent().is(Kind::Return) {
                self.callers(node.owner())
            } else {
                Vec::from_iter(node.parent_as(Role::Argument).filter(|&call| self.is_on_event_loop(call)))
            };
            found.extend(next.into_iter().filter(|&node| node != start && seen.insert(node)));
        }
        found
    }

    fn is_on_event_loop(&self, call: Node<'a>) -> bool {
        call.callee()
            .is_some_and(|it| self.paths(it).any(|path| path.strip_prefix(sdk::SUPPORT) == Some(".on_event_loop")))
    }

    fn add(
        &self,
        kind: HandlerKind<'a>,
        server: Instance<'a>,
        registration: Node<'a>,
        site: Node<'a>,
        to: &mut Registered<'a>,
    ) {
        let is_decorator = site.role() == Role::Decorator;
        let is_kept_on_loop = registration.local_ancestors().any(|call| self.is_on_event_loop(call));
        let functions =
            self.values(if is_decorator { site.parent() } else { site }).iter().filter_map(|it| it.function());
        let handler = Handler { kind, function: site, registration, site, server, is_kept_on_loop, is_guessed: false };
        to.unknown.extend(functions.clone().next().is_none().then_some(handler));
        to.known.extend(functions.map(|function| Handler { function, ..handler }));
    }
}
