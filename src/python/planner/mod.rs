//! Chooses how each behaviour of 1.x is kept: by a native fix, by the support module, or by a report.
//!
//! Rules only say what is to be kept, and offer their native fix if they have one. The choice waits until all of them
//! have spoken, since one use of a low-level server's internals decides for all of that server's handlers.

mod classes;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::model::{Instance, Model};
use super::patch::Patch;
use super::sdk::Type;
use super::support::{self, Modules, Needs, is_from_support};
use super::syntax::{Kind, Node};
use crate::finding::{Finding, Fix, Safety};
use classes::Classes;
pub use support::Part as Behaviour;

/// What is to keep a behaviour.
pub enum Subject<'a> {
    /// One of unknown origin stands for every server of its type.
    Server(Instance<'a>),
    /// All the servers that an expression may be.
    Servers(Vec<Instance<'a>>),
    /// A name that the SDK no longer has, where it is imported or read.
    Import(Node<'a>),
}

struct Request<'a> {
    behaviour: Behaviour,
    subject: Subject<'a>,
    finding: Finding,
}

pub struct Planner<'a, 'm> {
    model: &'m Model<'a>,
    modules: Modules<'a>,
    classes: Classes<'a, 'm>,
    requests: RefCell<Vec<Request<'a>>>,
}

#[derive(Default)]
pub struct Plan {
    pub findings: Vec<Finding>,
    pub needs: Needs,
}

impl<'a> Request<'a> {
    fn servers(&self) -> &[Instance<'a>] {
        match &self.subject {
            Subject::Server(server) => std::slice::from_ref(server),
            Subject::Servers(servers) => servers,
            Subject::Import(_) => &[],
        }
    }

    fn safe_fix(&self) -> Option<&Fix> {
        self.finding.fix.as_ref().filter(|fix| fix.safety == Safety::Safe)
    }
}

impl<'a, 'm> Planner<'a, 'm> {
    pub fn new(model: &'m Model<'a>) -> Self {
        Self { model, modules: Modules::of(model), classes: Classes::new(model), requests: RefCell::default() }
    }

    /// The finding says what breaks, and its fix, if it has one, is the native form.
    pub fn keep(&self, behaviour: Behaviour, subject: Subject<'a>, finding: Finding) {
        self.requests.borrow_mut().push(Request { behaviour, subject, finding });
    }

    /// Does the server get this behaviour from a support module that the project has?
    pub fn is_supported(&self, server: Instance<'a>, behaviour: Behaviour) -> bool {
        self.modules.all().next().is_some()
            && !self.holders(&self.classes.of(server).support_imports, behaviour).is_empty()
    }

    /// Is the server built from the support module's class, whether or not that file is written yet?
    pub fn has_support_class(&self, server: Instance<'a>) -> bool {
        self.classes.of(server).is_supported()
    }

    pub fn plan(&self) -> Plan {
        let requests = self.requests.take();
        let unportable = self.unportable_servers(&requests);
        let mut plan = Plan { findings: Vec::new(), needs: Needs::of_imports(self.model, &self.modules) };
        let mut replacements: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
        for request in requests {
            let imports = self.support_imports(&request);
            let holders = self.holders(&imports, request.behaviour);
            let is_overruled = request.behaviour.is_of_low_level_server() && unportable.has_any_of(request.servers());
            let native = request.safe_fix().filter(|_| !is_overruled && !self.is_edited(&holders, request.behaviour));
            match (native, holders.first()) {
                (Some(_), None) => plan.findings.push(request.finding),
                (Some(fix), Some(&holder)) => {
                    replacements.entry(holder).or_default().push((request.behaviour, fix.clone()));
                    self.add_needs(&request, &imports, &mut plan.needs);
                }
                (None, Some(_)) if self.move_to_support(&request).is_none() => {
                    self.add_needs(&request, &imports, &mut plan.needs);
                }
                (None, _) => self.support_or_report(request, &imports, &mut plan),
            }
        }
        for module in self.modules.all() {
            let replacements = replacements.remove(module.file.path()).unwrap_or_default();
            plan.findings.extend(support::retirement(self.model, &self.modules, module, &plan.needs, &replacements));
        }
        plan
    }

    fn support_or_report(&self, request: Request<'a>, imports: &[Node<'a>], plan: &mut Plan) {
        if !support::is_still_written(request.behaviour) {
            return plan.findings.push(request.finding);
        }
        self.add_needs(&request, imports, &mut plan.needs);
        match self.move_to_support(&request) {
            Some(fix) => plan.findings.push(request.finding.fix(fix)),
            None if imports.is_empty() => plan.findings.push(request.finding),
            None => {}
        }
    }

    /// The low-level servers that need the support module's class. Their decorators then stay too: its
    /// `request_context` and `request_handlers` work through them.
    fn unportable_servers(&self, requests: &[Request<'a>]) -> Servers<'a> {
        let mut low_level: Vec<_> =
            requests.iter().filter(|request| request.behaviour.is_of_low_level_server()).collect();
        let has_no_native_form = |request: &Request<'a>| {
            let holders = self.holders(&self.support_imports(request), request.behaviour);
            request.safe_fix().is_none() || self.is_edited(&holders, request.behaviour)
        };
        let mut unportable = Servers::default();
        loop {
            let is_unportable =
                |request: &&Request<'a>| has_no_native_form(request) || unportable.has_any_of(request.servers());
            let (found, rest): (Vec<_>, Vec<_>) = low_level.into_iter().partition(is_unportable);
            if found.is_empty() {
                return unportable;
            }
            let servers = found.iter().flat_map(|request| request.servers());
            // Where the class is out of reach, a native form for some handlers is better than none.
            unportable
                .origins
                .extend(servers.filter(|&&server| self.classes.of(server).is_found()).map(|server| server.origin));
            low_level = rest;
        }
    }

    /// The import statements by which the subject comes from a support module already.
    fn support_imports(&self, request: &Request<'a>) -> Vec<Node<'a>> {
        if let Subject::Import(name) = request.subject {
            let aliases = self.model.definitions(name).into_iter().filter(|binding| binding.is(Kind::Alias));
            return aliases.filter(|&alias| is_from_support(self.model, alias)).map(Node::parent).collect();
        }
        request.servers().iter().flat_map(|&server| self.classes.of(server).support_imports.clone()).collect()
    }

    /// Of the modules behind these imports, those that hold the part.
    fn holders(&self, imports: &[Node<'a>], behaviour: Behaviour) -> Vec<&'a Path> {
        let modules =
            imports.iter().filter_map(|&import| self.modules.at(&self.modules.path_of(self.model, import)?));
        modules.filter(|module| module.parts.contains(&behaviour)).map(|module| module.file.path()).collect()
    }

    fn is_edited(&self, holders: &[&Path], behaviour: Behaviour) -> bool {
        holders.iter().filter_map(|path| self.modules.at(path)).any(|module| module.edited_parts.contains(&behaviour))
    }

    fn add_needs(&self, request: &Request<'a>, imports: &[Node<'a>], needs: &mut Needs) {
        let is_high_level = request.servers().iter().any(|server| server.of == Type::MCPServer);
        let inner = (is_high_level && request.behaviour.is_of_low_level_server()).then_some(Behaviour::InnerServer);
        for part in inner.into_iter().chain([request.behaviour]) {
            imports.iter().for_each(|&import| needs.add(self.model, &self.modules, import, part));
        }
    }

    /// The fix that imports the subject from the support module. `None` if it is already, or cannot be.
    fn move_to_support(&self, request: &Request<'a>) -> Option<Fix> {
        let Subject::Import(name) = request.subject else {
            // One server at a time: the next pass takes the next.
            return request.servers().iter().find_map(|&server| self.classes.move_to_support(server));
        };
        let mut patch = Patch::new(self.model);
        if !self.support_imports(request).is_empty() {
            return None;
        } else if name.is(Kind::Alias) {
            patch.swap_for_support(name, request.behaviour);
        } else {
            let local = patch.import_support(name, request.behaviour);
            patch.replace(name, local);
        }
        Some(patch.safe())
    }
}

/// Servers by the call that built each. `None` stands for any server.
#[derive(Default)]
struct Servers<'a> {
    origins: FxHashSet<Option<Node<'a>>>,
}

impl<'a> Servers<'a> {
    fn has_any_of(&self, servers: &[Instance<'a>]) -> bool {
        servers.iter().any(|server| match server.origin {
            Some(_) => self.origins.contains(&server.origin) || self.origins.contains(&None),
            None => !self.origins.is_empty(),
        })
    }
}
