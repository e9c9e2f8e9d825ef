//! The calls that may run before a stdio server starts, and after it stops.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::branches::{may_lead_to, statements_after};
use crate::python::model::{Model, Serving, Transport};
use crate::python::syntax::{File, Kind, Node, Role, conditions};

pub struct Call<'a> {
    pub call: Node<'a>,
    pub serving: Node<'a>,
    /// No condition of its own stands between start-up and this call.
    pub is_certain: bool,
    pub is_after: bool,
}

/// In source order.
pub fn calls<'a>(model: &Model<'a>) -> Vec<Call<'a>> {
    let is_on_stdio =
        |serving: &&Serving<'a>| serving.transports.contains(&Transport::Stdio) && !model.is_test(serving.site);
    let (mut found, mut entered) = (BTreeMap::new(), FxHashSet::default());
    for serving in model.servings().iter().filter(is_on_stdio).map(|serving| serving.site) {
        let (found, entered) = (&mut found, &mut entered);
        let mut search = Search { model, serving, found, entered, pending: Vec::new(), is_after: false };
        let goals = search.visit_start();
        search.visit_stop(&goals);
    }
    found.into_values().collect()
}

/// The search around one serving. What it has found and entered is shared with those of the others.
struct Search<'a, 's> {
    model: &'s Model<'a>,
    serving: Node<'a>,
    found: &'s mut BTreeMap<Node<'a>, Call<'a>>,
    entered: &'s mut FxHashSet<Node<'a>>,
    /// Functions and modules that run whole, and whether they certainly do.
    pending: Vec<(Node<'a>, bool)>,
    is_after: bool,
}

impl<'a> Search<'a, '_> {
    /// Gives the goals: the serving, and each mention of a function that leads to it.
    fn visit_start(&mut self) -> Vec<Node<'a>> {
        let model = self.model;
        let (mut goals, mut seen, mut done) = (vec![self.serving], FxHashSet::default(), 0);
        while let Some(&goal) = goals.get(done) {
            done += 1;
            let owner = goal.owner();
            // Only what precedes the goal runs of it, so it is never entered whole.
            self.entered.insert(owner);
            let before = owner.executed().filter(|&node| node.end() <= goal.start() && runs_code(node));
            self.visit(before.filter(|&node| may_lead_to(node, Some(goal))), Some(goal), true);
            if owner.kind().is_function() && seen.insert(owner) {
                goals.extend(model.references(owner).into_iter().filter(|&mention| !model.is_test(mention)));
                goals.extend(owner.only(Kind::Lambda));
                self.pending.push((owner.file.root(), true));
                self.pending.extend(group_callbacks(model, owner).into_iter().map(|callback| (callback, false)));
            }
            let folders = owner.file.path().ancestors().skip(1);
            let packages = folders.map_while(|folder| model.file(&folder.join("__init__.py")));
            self.pending.extend(packages.map(|package| (package.root(), true)));
        }
        self.visit_pending();
        goals
    }

    fn visit_stop(&mut self, goals: &[Node<'a>]) {
        self.is_after = true;
        let statements = goals.iter().flat_map(|&goal| statements_after(goal));
        for statement in statements.filter(|statement| !statement.kind().is_function()) {
            self.visit(statement.executed_of(Kind::Call), None, false);
        }
        self.pending.extend(exit_functions(self.model).into_iter().map(|function| (function, false)));
        self.visit_pending();
    }

    fn visit_pending(&mut self) {
        while let Some((whole, is_certain)) = self.pending.pop() {
            if self.entered.insert(whole) {
                let runs = |&node: &Node| runs_code(node) && may_lead_to(node, None) && !node.is_under_main_guard();
                self.visit(whole.executed().filter(runs), None, is_certain);
            }
        }
    }

    /// `nodes` are calls and imports. `is_reached` says that their function or module certainly runs.
    fn visit(&mut self, nodes: impl Iterator<Item = Node<'a>>, goal: Option<Node<'a>>, is_reached: bool) {
        let model = self.model;
        for node in nodes {
            let is_certain = is_reached && is_unconditional(node, goal);
            if node.is(Kind::Call) {
                self.pending.extend(imported_by_name(model, node).into_iter().map(|file| (file.root(), false)));
                self.pending.extend(model.run_by(node).into_iter().map(|function| (function, is_certain)));
                let call = Call { call: node, serving: self.serving, is_certain, is_after: self.is_after };
                self.found.entry(node).or_insert(call);
            } else if !node.is_type_checking_only() {
                let files = model.modules.loaded_by(node).into_iter().filter_map(|path| model.file(path));
                self.pending.extend(files.map(|file| (file.root(), is_certain)));
            }
        }
    }
}

fn runs_code(node: Node) -> bool {
    matches!(node.kind(), Kind::Call | Kind::Alias)
}

/// A condition that the goal is under too does not count.
fn is_unconditional(node: Node, goal: Option<Node>) -> bool {
    let is_own = |outer: &Node| goal.is_none_or(|goal| !outer.contains(goal));
    let is_choice =
        |outer: Node| matches!(outer.kind(), Kind::If | Kind::For | Kind::While | Kind::Except | Kind::Match);
    !node.local_ancestors().filter(is_own).any(is_choice) && (goal.is_some() || conditions(node).is_empty())
}

/// For a command of click or typer, the functions of its group, which run first.
fn group_callbacks<'a>(model: &Model<'a>, command: Node<'a>) -> Vec<Node<'a>> {
    let registrations = command.decorators().filter(|decorator| decorator.callee_name() == "command");
    let groups = model.values_of(registrations.filter_map(Node::receiver));
    let is_of_group = |method: &Node<'a>| model.values_of(method.object()).iter().any(|group| groups.contains(group));
    let decorators = model.named("callback").filter(is_of_group).filter_map(Node::call);
    let callbacks = decorators.filter_map(|decorator| decorator.parent_as(Role::Decorator));
    groups.iter().filter_map(|group| group.function()).chain(callbacks).collect()
}

/// The functions that the project gives to `atexit.register`.
fn exit_functions<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    let is_at_exit =
        |name: &Node<'a>| model.paths(*name).any(|path| path == "atexit.register") && !model.is_test(*name);
    let registered = |name: Node<'a>| name.call().map_or(name.parent_as(Role::Decorator), |call| call.positional(0));
    let given = model.values_of(model.named("register").filter(is_at_exit).filter_map(registered));
    given.into_iter().filter_map(|value| value.function()).collect()
}

/// What `import_module` loads: the named module or, if only the package is spelled, each module in it.
fn imported_by_name<'a>(model: &Model<'a>, call: Node<'a>) -> Vec<&'a File> {
    let Some(name) = call.positional(0).filter(|_| call.callee_name() == "import_module") else { return Vec::new() };
    let written = model.sole_value(name).unwrap_or(name).text();
    let unquoted = written.trim_start_matches('f').trim_start_matches(['"', '\'']);
    let relative = unquoted.replace("{__name__}", "").replace("{__package__}", "");
    let fixed_start = relative.split(['"', '\'', '{', '%']).next().unwrap_or_default();
    let level = fixed_start.len() - fixed_start.trim_start_matches('.').len();
    let Some(place) = model.modules.resolve(call.file.path(), level, fixed_start.trim_matches('.')) else {
        return Vec::new();
    };
    let is_in_package = |file: &&File| fixed_start.ends_with('.') && file.path().parent() == place.folder;
    let named = place.file.and_then(|path| model.file(path));
    model.files.iter().copied().filter(is_in_package).chain(named).collect()
}
