//! Moves the values of a server's settings into the calls that serve it.

use super::super::effects;
use super::host_check::{self, Pin};
use super::passing::{Arguments, pass};
use super::uses::Uses;
use super::values::{coerced, means_the_same};
use crate::finding::Fix;
use crate::python::patch::{Patch, reindented};
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};

/// Only if each value means the same where the server is started, and nothing else reads it.
pub fn pass_on<'a>(context: &Context<'a, '_>, uses: &Uses<'a, '_>) -> Option<Fix> {
    let mut patch = context.patch();
    let as_store = |node: Node<'a>| node.assigned().map(|_| node.statement());
    let stores: Vec<_> = uses.accesses.iter().map(|access| as_store(access.node)).collect::<Option<_>>()?;
    if uses.over_http.is_empty() || uses.has_comments() {
        return None;
    }
    let pin = host_check::pin(context, uses)?;
    let pin = if uses.stores("transport_security").next().is_some() { Pin::Needless } else { pin };
    for serving in &uses.over_http {
        if !stores.iter().all(|&store| always_precedes(store, serving.site)) {
            return None;
        }
        let arguments = values_at(&mut patch, uses, serving.site, pin)?;
        pass(&mut patch, serving, &arguments)?;
    }
    if !uses.given.is_empty() {
        patch.add(uses.without_given().edit());
    }
    remove_stores(&mut patch, uses, &stores)?;
    Some(if pin == Pin::Loopback { patch.safe().note(host_check::NOTE) } else { patch.safe() })
}

/// Fails if an effect would be lost, or a comment would be left without what it explains.
fn remove_stores<'a>(patch: &mut Patch<'a, '_>, uses: &Uses<'a, '_>, stores: &[Node<'a>]) -> Option<()> {
    for &store in stores {
        let (source, text) = (&store.file.source, store.file.text());
        let has_one_target = store.children().count() == 2;
        let has_trailing_comment = text[store.end()..source.line_at(store.end()).end].contains('#');
        if !has_one_target || has_trailing_comment || effects::has_effect(patch.model, store) {
            return None;
        }
        let previous_line = text[..source.line_at(store.start()).start].lines().next_back().unwrap_or_default();
        if previous_line.trim_start().starts_with('#') {
            // The comment comes to stand above the next statement, which must be the one that gets the setting.
            let mut later = std::iter::successors(Some(store), |statement| statement.next_sibling());
            let next = later.find(|statement| !stores.contains(statement))?;
            uses.over_http.iter().find(|serving| next.contains(serving.site))?;
            let gap = source.line_at(next.previous_sibling()?.end()).end + 1;
            if text[gap..].starts_with('\n') {
                patch.add(source.at(gap..gap + 1).delete());
            }
        }
    }
    patch.remove_statements(stores);
    Some(())
}

fn values_at<'a>(patch: &mut Patch<'a, '_>, uses: &Uses<'a, '_>, site: Node<'a>, pin: Pin) -> Option<Arguments> {
    let (model, mut arguments) = (patch.model, Arguments::new());
    for setting in uses.class.settings {
        let is_security = setting.name == "transport_security";
        let (given, stored) = (uses.given(setting.name), uses.stores(setting.name).last().and_then(Node::assigned));
        let code = match stored.or(given) {
            Some(value) if !means_the_same(model, value, site) => return None,
            Some(_) if given.is_some_and(|given| effects::has_effect(model, given)) => return None,
            Some(value) if stored.is_none() => coerced(model, setting, value)?,
            Some(value) if is_security && value.is(Kind::None) => patch.code(site, Pin::Off.template()),
            Some(value) => reindented(value),
            None if is_security && pin != Pin::Needless => patch.code(site, pin.template()),
            None => continue,
        };
        arguments.push((setting, code));
    }
    Some(arguments)
}

fn always_precedes(statement: Node, site: Node) -> bool {
    let is_beside = |node: Node| node.parent() == statement.parent() && node.role() == statement.role();
    statement < site && site.local_ancestors().any(is_beside)
}
