//! The calls that may run on the way to serving stdio, and on the way out again.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::python::model::{Model, Transport};
use crate::python::syntax::{File, Kind, Node, Role, conditions, leaves};

pub struct Unserved<'a> {
    pub call: Node<'a>,
    pub serving: Node<'a>,
    /// No condition of its own stands between start-up and this call.
    pub is_certain: bool,
    pub is_after: bool,
}

pub fn calls<'a>(model: &Model<'a>) -> Vec<Unserved<'a>> {
    let (found, entered) = (BTreeMap::new(), FxHashSet::default());
    let mut search = Search { model, found, entered, pending: Vec::new(), is_after: false };
    let over_stdio = model.servings().iter().filter(|it| it.transports.contains(&Transport::Stdio));
    for serving in over_stdio.filter(|serving| !model.is_test(serving.site)) {
        let goals = search.lead_up_to(serving.site);
        search.lead_out_of(&goals, serving.site);
    }
    search.found.into_values().collect()
}

struct Search<'a, 'm> {
    model: &'m Model<'a>,
    found: BTreeMap<Node<'a>, Unserved<'a>>,
    entered: FxHashSet<Node<'a>>,
    /// Functions and modules that run whole, and whether they certainly do.
    pending: Vec<(Node<'a>, bool)>,
    is_after: bool,
}

impl<'a> Search<'a, '_> {
    /// Gives the goals: the serving call, and each mention of a function that leads to it.
    fn lead_up_to(&mut self, serving: Node<'a>) -> Vec<Node<'a>> {
        let (mut goals, mut seen, mut done) = (vec![serving], FxHashSet::default(), 0);
        self.is_after = false;
        while let Some(&goal) = goals.get(done) {
            done += 1;
            let owner = goal.owner();
            // Only what precedes the goal runs of it, so it is never entered whole.
            self.entered.insert(owner);
            let before = owner.executed().filter(|&node| node.end() <= goal.start() && may_lead_to(node, Some(goal)));
            self.run(before, Some(goal), serving, true);
            if owner.kind().is_function() && seen.insert(owner) {
                goals.extend(self.model.references(owner).into_iter().filter(|&it| !self.model.is_test(it)));
                goals.extend(owner.only(Kind::Lambda));
                self.pending.push((owner.file.root(), true));
                self.pending.extend(self.run_before_command(owner).into_iter().map(|it| (it, false)));
            }
            self.pending.extend(self.packages_of(owner.file).map(|package| (package.root(), true)));
        }
        self.run_pending(serving);
        goals
    }

    fn lead_out_of(&mut self, goals: &[Node<'a>], serving: Node<'a>) {
        self.is_after = true;
        for statement in goals.iter().flat_map(|&goal| statements_after(goal)) {
            self.run(
                statement.executed().filter(|it| !statement.kind().is_function() && !it.is(Kind::Alias)),
                None,
                serving,
                false,
            );
        }
        let at_exit = self.model.named("register").filter(|&it| self.model.paths(it).any(|it| it == "atexit.register"));
        let given = at_exit.filter_map(|it| it.call().map_or(it.parent_as(Role::Decorator), |it| it.positional(0)));
        let functions = self.model.values_of(given.filter(|&it| !self.model.is_test(it)));
        self.pending.extend(functions.into_iter().filter_map(|it| Some((it.function()?, false))));
        self.run_pending(serving);
    }

    fn run_pending(&mut self, serving: Node<'a>) {
        while let Some((whole, is_certain)) = self.pending.pop() {
            if self.entered.insert(whole) {
                let runs = |node: &Node| may_lead_to(*node, None) && !node.is_under_main_guard();
                self.run(whole.executed().filter(runs), None, serving, is_certain);
            }
        }
    }

    /// For a command of click or typer, the function of its group.
    fn run_before_command(&self, command: Node<'a>) -> Vec<Node<'a>> {
        let model = self.model;
        let registrations = command.decorators().filter(|it| it.callee_name() == "command");
        let groups = model.values_of(registrations.filter_map(Node::receiver));
        let is_of_group = |it: &Node<'a>| model.values_of(it.object()).iter().any(|group| groups.contains(group));
        let callbacks =
            model.named("callback").filter(is_of_group).filter_map(|it| it.call()?.parent_as(Role::Decorator));
        groups.iter().filter_map(|group| group.function()).chain(callbacks).collect()
    }

    /// What `import_module` loads: the named module or, if only the package is spelled, each module in it.
    fn imported_by_name(&self, call: Node<'a>) -> Vec<&'a File> {
        let model = self.model;
        let Some(name) = call.positional(0).filter(|_| call.callee_name() == "import_module") else {
            return Vec::new();
        };
        let name = model.sole_value(name).unwrap_or(name);
        let spelled = name.text().trim_start_matches('f').trim_start_matches(['"', '\'']);
        let spelled = spelled.replace("{__name__}", "").replace("{__package__}", "");
        let dotted = spelled.split(['"', '\'', '{', '%']).next().unwrap_or_default();
        let level = dotted.len() - dotted.trim_start_matches('.').len();
        let Some(place) = model.modules.resolve(call.file.path(), level, dotted.trim_matches('.')) else {
            return Vec::new();
        };
        let is_in_package = |file: &&File| dotted.ends_with('.') && file.path().parent() == place.folder;
        model.files.iter().copied().filter(is_in_package).chain(place.file.and_then(|it| model.file(it))).collect()
    }

    fn packages_of(&self, file: &'a File) -> impl Iterator<Item = &'a File> + use<'a> {
        let folders = file.path().ancestors().skip(1);
        let packages: Vec<_> = folders.map_while(|folder| self.model.file(&folder.join("__init__.py"))).collect();
        packages.into_iter()
    }

    fn run(
        &mut self,
        nodes: impl Iterator<Item = Node<'a>>,
        goal: Option<Node<'a>>,
        serving: Node<'a>,
        is_certain: bool,
    ) {
        for node in nodes.filter(|it| matches!(it.kind(), Kind::Call | Kind::Alias)) {
            let is_own = |outer: &Node| goal.is_none_or(|goal| !outer.contains(goal));
            let is_choice =
                |outer: Node| matches!(outer.kind(), Kind::If | Kind::For | Kind::While | Kind::Except | Kind::Match);
            let is_certain = is_certain
                && !node.local_ancestors().filter(is_own).any(is_choice)
                && (goal.is_some() || conditions(node).is_empty());
            if node.is(Kind::Alias) {
                let files = self.model.modules.loaded_by(node).into_iter().filter_map(|path| self.model.file(path));
                self.pending.extend(files.filter(|_| !node.is_type_checking_only()).map(|it| (it.root(), is_certain)));
                continue;
            }
            self.pending.extend(self.imported_by_name(node).into_iter().map(|file| (file.root(), false)));
            self.pending.extend(self.model.run_by(node).into_iter().map(|function| (function, is_certain)));
            self.found.entry(node).or_insert(Unserved { call: node, serving, is_certain, is_after: self.is_after });
        }
    }
}

/// What runs when the goal returns. Outside a branch that other commands pass by, only a `finally` counts.
fn statements_after(goal: Node) -> Vec<Node> {
    let (mut after, mut goes_on) = (Vec::new(), true);
    for outer in goal.local_ancestors().filter(|it| it.kind().is_statement()) {
        goes_on &= !matches!(outer.kind(), Kind::Return | Kind::Match) && !is_command_choice(outer);
        after.extend(outer.children_as(Role::Finally).filter(|it| it.start() > goal.start()));
        let later = std::iter::successors(outer.next_sibling(), |it| it.next_sibling());
        for statement in later.filter(|it| it.role() == outer.role() && it.kind().is_statement()) {
            after.extend(goes_on.then_some(statement));
            goes_on &= !leaves(statement);
        }
    }
    after
}

fn is_command_choice(statement: Node) -> bool {
    let is_about_serving = |name: &str| name == "__main__" || Transport::named(name).is_some();
    let test = statement.only(Kind::If).and_then(|it| it.child(Role::Test));
    test.is_some_and(|test| !test.descendants().filter_map(Node::string).any(is_about_serving))
}

/// False in a branch that excludes the goal, that ends the program or the way to the goal, or that is for HTTP.
fn may_lead_to(node: Node, goal: Option<Node>) -> bool {
    if !matches!(node.kind(), Kind::Call | Kind::Alias) {
        return false;
    }
    let ends_the_way = |last: Node| {
        leaves(last)
            && !matches!(last.kind(), Kind::Break | Kind::Continue)
            && (goal.is_some() || !last.is(Kind::Return))
    };
    let is_dead_end = |inner: Node| {
        let holder = inner.parent();
        let holds_goal = |block: Node| goal.is_some_and(|goal| block.contains(goal));
        let mut block = holder.children_as(inner.role());
        let is_branch = inner.kind().is_statement() && !holder.is(Kind::Module) && !block.clone().any(holds_goal);
        let is_alternative = matches!(holder.kind(), Kind::If | Kind::Branch | Kind::Case);
        let choice = if holder.is(Kind::If) { holder } else { holder.parent() };
        is_branch
            && (block.by_ref().last().is_some_and(ends_the_way)
                || is_alternative && inner.role() == Role::Body && holds_goal(choice))
    };
    let is_for_http = |(test, holds): (Node, bool)| {
        let strings: Vec<_> = test.descendants().filter_map(Node::string).filter_map(Transport::named).collect();
        let is_positive = ["==", "in"].contains(&test.operator()) == holds;
        test.is(Kind::Compare)
            && !strings.is_empty()
            && strings.contains(&Transport::Stdio) != is_positive
            && (is_positive || strings == [Transport::Stdio])
    };
    !node.local_ancestors().any(is_dead_end) && !conditions(node).into_iter().any(is_for_http)
}
