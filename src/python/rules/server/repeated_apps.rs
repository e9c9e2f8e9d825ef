//! `repeated-http-app`: in 1.x every app of a server had the same session manager, and now each has its own.

use super::direct_calls::uses_of;
use super::effects;
use crate::finding::{Finding, Fix};
use crate::python::model::{Instance, Link, Model};
use crate::python::patch::{free_name, reindented};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role, conditions};
use crate::rule::Rule;

/// A call that gives a new app of a server.
#[derive(Clone, Copy)]
struct Build<'a> {
    server: Instance<'a>,
    call: Node<'a>,
}

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let builds = builds(model);
    if builds.is_empty() || !is_only_one_started(model, &builds) {
        return;
    }
    for &Build { server, call } in &builds {
        let comes_first = |other: &&Build<'a>| {
            let is_thrown_away = other.call.parent().is(Kind::ExpressionStatement);
            other.server == server && !is_thrown_away && runs_before(model, other.call, call)
        };
        let message = "a second `streamable_http_app()` now makes a second session manager, and only one is started";
        let finding = Finding::error(Rule::RepeatedHttpApp, call.location(), message)
            .help("build the app once, and use it twice");
        if let Some(first) = builds.iter().find(comes_first) {
            let fix = build_once(context, &[first.call, call], first.call.statement());
            context.report(finding.label(first.call.location(), "built here first").fix(fix));
        } else if let Some(repetition) = loop_around(call) {
            context.report(finding.fix(build_once(context, &[call], repetition.statement())));
        }
    }
}

fn builds<'a>(model: &Model<'a>) -> Vec<Build<'a>> {
    let mut builds = Vec::new();
    for (server, call) in model.app_builds().filter_map(|serving| serving.server.zip(serving.site.call())) {
        // A function that builds an app of a lasting server stands for the build, wherever it is called.
        let builder = call.function().filter(|&function| !is_of_local_server(call, function));
        let mut callers = builder.map(|function| model.callers(function)).unwrap_or_default();
        callers.retain(|&caller| !model.is_test(caller));
        builds.extend(callers.iter().filter(|_| callers.len() > 1).map(|&call| Build { server, call }));
        builds.push(Build { server, call });
    }
    builds
}

/// Is the object before the dot one that this function or loop binds?
fn is_of_local_server<'a>(call: Node<'a>, holder: Node<'a>) -> bool {
    call.callee().into_iter().flat_map(Node::descendants).any(|part| match part.kind() {
        Kind::Name => part.variable().any(|binding| holder.contains(binding)),
        kind => kind != Kind::Attribute,
    })
}

/// False where the lifespan of each app may be entered, which starts each manager.
fn is_only_one_started<'a>(model: &Model<'a>, builds: &[Build<'a>]) -> bool {
    let is_built = |holder: Node<'a>| {
        let app = holder.object().filter(|_| holder.name() == "router").unwrap_or(holder);
        let source = model.sole_value(app).unwrap_or(app);
        builds.iter().any(|build| build.call == source)
    };
    let mut managers = model.accesses_of(Type::MCPServer, "session_manager");
    managers.retain(|access| !model.is_test(access.node));
    let lifespans = model.named("lifespan_context").chain(model.named("lifespan")).filter_map(Node::object);
    let (of_builds, of_others): (Vec<_>, Vec<_>) = lifespans.partition(|&holder| is_built(holder));
    let may_enter_any = of_others.iter().any(|holder| holder.name() == "router");
    match of_builds.len() {
        _ if !managers.is_empty() => true,
        // The lifespan of a mounted app is not entered by itself.
        0 => !may_enter_any && builds.iter().any(|build| uses_of(build.call).into_iter().any(is_mounted)),
        entered => entered == 1 && builds.iter().all(|build| loop_around(build.call).is_none()),
    }
}

/// Does `earlier` run, and then `later`, in one start of the program?
fn runs_before<'a>(model: &Model<'a>, earlier: Node<'a>, later: Node<'a>) -> bool {
    let on_the_way = conditions(later);
    let is_unavoidable = conditions(earlier).iter().all(|condition| on_the_way.contains(condition));
    if earlier.owner() == later.owner() {
        let is_left_behind = |node: Node| matches!(node.kind(), Kind::Case | Kind::Return) && !node.contains(later);
        return earlier < later && is_unavoidable && !earlier.local_ancestors().any(is_left_behind);
    }
    let is_at_import = earlier.function().is_none() && earlier.file.path() == later.file.path();
    let calls_it = || model.reach([earlier.owner()], |edge| edge.link == Link::Call).contains(later.owner());
    let is_the_same_build = model.run_by(earlier).contains(&later.owner());
    is_unavoidable && !is_the_same_build && (is_at_import && !earlier.is_under_main_guard() || calls_it())
}

/// The loop or comprehension that mounts a new app of the same server in each round.
fn loop_around(call: Node<'_>) -> Option<Node<'_>> {
    let mut repeated = call.local_ancestors().filter_map(|node| node.parent_as(Role::Body));
    let repetition = repeated.find(|holder| matches!(holder.kind(), Kind::For | Kind::Comprehension))?;
    (!is_of_local_server(call, repetition) && uses_of(call).into_iter().any(is_mounted)).then_some(repetition)
}

fn is_mounted(app: Node) -> bool {
    app.call_given().is_some_and(|call| ["Mount", "Route", "mount"].contains(&call.callee_name()))
}

/// Builds the app above a statement. Only for apps that are mounted as they are: one that is given a route or
/// middleware must stay apart.
fn build_once<'a>(context: &Context<'a, '_>, calls: &[Node<'a>], statement: Node<'a>) -> Option<Fix> {
    let (first, mut patch) = (*calls.first()?, context.patch());
    let follows_statement = |node: Node| node.parent() == statement.parent() && node.role() == statement.role();
    let can_share = |&call: &Node<'a>| {
        call.text() == first.text() && is_mounted(call) && call.local_ancestors().any(follows_statement)
    };
    let is_bound_there = |part: Node| part.is(Kind::Name) && part.variable().any(|bound| statement.contains(bound));
    let can_move = !first.children_as(Role::Argument).any(|argument| effects::has_effect(context.model, argument))
        && !first.descendants().any(|part| is_bound_there(part) || part.is(Kind::String) && part.text().contains('\n'));
    if !can_move || !calls.iter().all(can_share) {
        return None;
    }
    let name = free_name(first, "mcp_app");
    patch.insert_before(statement, &format!("{name} = {}", reindented(first)))?;
    calls.iter().for_each(|&call| patch.replace(call, &name));
    Some(patch.safe())
}
