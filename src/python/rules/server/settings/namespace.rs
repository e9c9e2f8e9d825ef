//! Keeps a server's settings in a namespace beside it, where they are evaluated, changed and read as before.

use super::host_check::{self, Pin};
use super::passing::{Arguments, pass};
use super::uses::Uses;
use super::values::coerced;
use crate::finding::Fix;
use crate::python::patch::{List, Patch, free_name, indent_unit};
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};

struct Namespace<'a> {
    /// The variable, or the attribute of `self`, that holds the server.
    server: Node<'a>,
    name: String,
}

pub fn keep<'a>(context: &Context<'a, '_>, uses: &Uses<'a, '_>) -> Option<Fix> {
    let mut patch = context.patch();
    let namespace = Namespace::beside(&patch, uses.construction.assigned_to()?)?;
    let pin = host_check::pin(context, uses)?;
    let fields = fields(&mut patch, uses, pin)?;
    for access in &uses.accesses {
        let holder = access.object.only(Kind::Attribute).filter(|holder| holder.name() == "settings")?;
        let spelled = patch.name_beside(namespace.server, holder.object()?, &namespace.name)?;
        patch.replace(holder, spelled);
        let is_switched_off = |value: &Node| access.name == "transport_security" && value.is(Kind::None);
        if let Some(none) = access.node.assigned().filter(is_switched_off) {
            let off = patch.code(none, Pin::Off.template());
            patch.replace(none, off);
        }
    }
    let is_set = |name| {
        let is_pinned = name == "transport_security" && pin != Pin::Needless;
        uses.given(name).is_some() || uses.stores(name).next().is_some() || is_pinned
    };
    for serving in &uses.over_http {
        let spelled = patch.name_beside(namespace.server, serving.site.object()?, &namespace.name)?;
        let settings = fields.iter().map(|&(setting, _)| setting).filter(|setting| is_set(setting.name));
        let arguments = settings.map(|setting| (setting, format!("{spelled}.{}", setting.name)));
        pass(&mut patch, serving, &arguments.collect())?;
    }
    if !uses.given.is_empty() {
        patch.add(uses.without_given().edit());
    }
    let holder = namespace.server.object().map(|object| format!("{}.", object.text())).unwrap_or_default();
    let definition = format!("{holder}{} = {}", namespace.name, construction(&mut patch, uses, &fields));
    patch.insert_after(namespace.server.statement(), &definition)?;
    let is_noteworthy = pin == Pin::Loopback && uses.stores("transport_security").next().is_none();
    Some(if is_noteworthy { patch.safe().note(host_check::NOTE) } else { patch.safe() })
}

fn fields<'a>(patch: &mut Patch<'a, '_>, uses: &Uses<'a, '_>, pin: Pin) -> Option<Arguments> {
    let spans_lines = |node: Node| node.is(Kind::String) && node.text().contains('\n');
    let mut fields = Arguments::new();
    for setting in uses.class.settings {
        let code = match uses.given(setting.name) {
            Some(value) if value.descendants().any(spans_lines) => return None,
            Some(value) => coerced(patch.model, setting, value)?,
            None if setting.name == "transport_security" && pin != Pin::Needless => {
                patch.code(uses.construction, pin.template())
            }
            None if uses.is_accessed(setting.name) => setting.default(uses.construction),
            None => continue,
        };
        fields.push((setting, code));
    }
    Some(fields)
}

/// The call that makes the namespace. Each setting takes its comments along.
fn construction<'a>(patch: &mut Patch<'a, '_>, uses: &Uses<'a, '_>, fields: &Arguments) -> String {
    let (at, list) = (uses.construction, List::of(uses.construction));
    let class = patch.import(at, "types", "SimpleNamespace");
    let arguments: Vec<_> = fields.iter().map(|(setting, code)| format!("{}={code}", setting.name)).collect();
    if !uses.has_comments() {
        return format!("{class}({})", arguments.join(", "));
    }
    let mut lines = String::new();
    for ((setting, _), argument) in fields.iter().zip(arguments) {
        let keyword = at.keyword(setting.name);
        let above = keyword.map_or(&[][..], |keyword| list.comments_above(keyword));
        lines.extend(above.iter().map(|comment| format!("\n{comment}")));
        lines += &format!("\n{argument},{}", keyword.map_or("", |keyword| list.comment(keyword)));
    }
    format!("{class}({}\n)", lines.replace('\n', &format!("\n{}", indent_unit(at))))
}

impl<'a> Namespace<'a> {
    fn beside(patch: &Patch<'a, '_>, server: Node<'a>) -> Option<Self> {
        let wanted = format!("{}_settings", server.name());
        let name = match server.kind() {
            Kind::Name if !server.scope().is(Kind::Class) && server.variable().count() == 1 => {
                free_name(server, &wanted)
            }
            Kind::Attribute if patch.model.named(&wanted).next().is_none() && !has_slots(server) => wanted,
            _ => return None,
        };
        Some(Self { server, name })
    }
}

/// Could the class whose method sets this attribute refuse one more?
fn has_slots(attribute: Node) -> bool {
    let class = attribute.function().and_then(Node::class);
    class.is_none_or(|class| {
        class.bindings("__slots__").next().is_some()
            || class.decorators().next().is_some()
            || class.arguments().next().is_some()
    })
}
