//! `ts-schema`: the schemas that reach the SDK.

use super::callback_type::is_typed_for_object;
use super::zod::Plans;
use crate::finding::Finding;
use crate::rule::Rule;
use crate::typescript::model::{Model, Offer, Value};
use crate::typescript::patch::{Helper, Patch};
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

const FROM_ZOD3: Helper =
    Helper { name: "fromZod3", code: include_str!("../../../../rules/typescript/helpers/fromZod3.ts") };
const KEYS: [&str; 3] = ["inputSchema", "outputSchema", "argsSchema"];

pub struct Site<'a> {
    pub value: Node<'a>,
    pub form: SiteForm<'a>,
}

pub enum SiteForm<'a> {
    /// An argument of `tool` or `prompt`, which their own fix takes care of.
    Positional,
    /// A property of an object that is used for nothing else.
    Property,
    /// A property of an object from elsewhere. The node is the argument or spread that brings it to the call.
    Shared(Node<'a>),
}

pub fn sites<'a>(model: &Model<'a>) -> Vec<Site<'a>> {
    let mut sites = Vec::new();
    for registration in model.registrations().iter().filter(|found| matches!(found.offer, Offer::Tool | Offer::Prompt))
    {
        if registration.is_positional() {
            let parts = model.positional_parts(registration.call).unwrap_or_default();
            let shapes = parts.into_iter().filter(|(key, _)| KEYS.contains(key));
            sites.extend(shapes.map(|(_, value)| Site { value, form: SiteForm::Positional }));
        } else if let Some(config) = registration.call.argument(1) {
            sites.extend(KEYS.iter().flat_map(|key| in_config(model, config, key)));
        }
        let updates = registration.call.stored_as().into_iter().flat_map(Node::reads).filter_map(Node::accessed);
        for changes in
            updates.filter(|member| member.name() == "update").filter_map(|member| member.called()?.argument(0))
        {
            sites.extend(["paramsSchema", KEYS[1], KEYS[2]].iter().flat_map(|key| in_config(model, changes, key)));
        }
    }
    sites
}

fn in_config<'a>(model: &Model<'a>, config: Node<'a>, key: &str) -> Vec<Site<'a>> {
    let is_only_use = config.references().count() == 1 && config.own_declaration().is_some();
    let is_untyped = config.binding().is_some_and(|name| name.parent().annotation().is_none());
    let literal = config.definition().filter(|_| is_only_use && is_untyped).unwrap_or(config.unwrapped());
    let from_elsewhere = |carrier: Node<'a>| {
        let values = model.objects(carrier).filter_map(|object| object.property(key)?.value());
        Vec::from_iter(values.map(|value| Site {
            value,
            form: if carrier.contains(value) { SiteForm::Property } else { SiteForm::Shared(carrier) },
        }))
    };
    if !literal.is(Kind::ObjectExpression) {
        return from_elsewhere(config);
    }
    match literal.property(key).and_then(Node::value) {
        Some(value) => vec![Site { value, form: SiteForm::Property }],
        None => literal
            .children()
            .filter_map(|spread| spread.only(Kind::SpreadElement)?.first_child())
            .flat_map(from_elsewhere)
            .collect(),
    }
}

pub fn is_adapted(value: Node) -> bool {
    FROM_ZOD3.is_called_by(value.unwrapped())
}

/// The function that a schema or shape must go through, if any.
pub fn wrapper<'a>(patch: &mut Patch<'_, 'a>, zod: &Plans<'a>, value: Node<'a>) -> Option<String> {
    let is_empty = value.is(Kind::ObjectExpression) && value.first_child().is_none();
    if zod.is_three(value.file) {
        return (!is_empty || value.file.is_typescript).then(|| patch.helper(value, FROM_ZOD3));
    }
    let values = patch.model.values(value);
    let is_shape = !values.is_empty() && values.iter().all(|value| matches!(value, Value::Object(_) | Value::Shape));
    // A bare shape still runs, but TypeScript infers less for its handler.
    let is_needed = (is_shape && value.file.is_typescript) || must_be_object(patch.model, value);
    let z = match patch.zod_name(value).filter(|_| is_shape || is_needed) {
        Some(z) => z.to_owned(),
        None => is_needed.then(|| patch.import(value, "zod", "z"))?,
    };
    Some(format!("{z}.object"))
}

/// A shape whose handler is typed for the object made from it.
fn must_be_object<'a>(model: &Model<'a>, shape: Node<'a>) -> bool {
    let handler = shape.local_ancestors().skip(1).find(|node| node.is_call()).and_then(|call| call.arguments().last());
    let is_input = shape.parent().name() != "outputSchema" && !model.values(shape).contains(&Value::Schema);
    is_input && handler.is_some_and(|handler| is_typed_for_object(model, handler))
}

pub fn check<'a>(model: &Model<'a>, zod: &Plans<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut sites = sites(model);
    sites.retain(|site| may_be_zod(model, site.value));
    let mut carriers = Vec::new();
    for Site { value, form } in &sites {
        let mut patch = Patch::new(model);
        let is_three = zod.is_three(value.file);
        let place = match *form {
            SiteForm::Property
                if is_three
                    || (model.is_moving && (value.is(Kind::ObjectExpression) || must_be_object(model, *value))) =>
            {
                let Some(function) = wrapper(&mut patch, zod, *value) else { continue };
                patch.wrap(*value, &format!("{function}("), ")");
                *value
            }
            SiteForm::Shared(carrier) if is_three && !carriers.contains(&carrier) => {
                carriers.push(carrier);
                let is_of_carrier = |site: &&Site| matches!(site.form, SiteForm::Shared(other) if other == carrier);
                let mut keys =
                    Vec::from_iter(sites.iter().filter(is_of_carrier).map(|site| site.value.parent().name()));
                keys.sort_unstable();
                keys.dedup();
                if adapt_at_call(&mut patch, carrier, &keys).is_none() {
                    let help = "put the configuration in a variable, or write it in the call";
                    findings.push(Finding::error(Rule::TsSchema, carrier.location(), CANNOT_LIST).help(help));
                    continue;
                }
                carrier
            }
            _ => continue,
        };
        let finding = if is_three {
            Finding::error(Rule::TsSchema, place.location(), CANNOT_LIST)
        } else {
            Finding::warning(Rule::TsSchema, place.location(), "a bare shape is deprecated in v2")
        };
        findings.push(finding.fix(patch.safe()));
    }
    findings.extend(model.sdk_calls("completable").filter_map(|call| optional_inside_completable(model, call)));
    findings
}

const CANNOT_LIST: &str = "v2 cannot list a schema of zod 3";

/// On 1.x nothing else could stand there. On v2 it may be another library's schema, or an adapter.
fn may_be_zod<'a>(model: &Model<'a>, schema: Node<'a>) -> bool {
    let values = model.values(schema);
    let is_adapter = |value: &Value| {
        value.package().is_some_and(sdk::is_sdk)
            || value.holder().is_some_and(|object| object.property("~standard").is_some())
    };
    let is_zod = |value: &Value<'a>| {
        value.is_zod()
            || value.holder().is_some_and(|shape| model.property_values(shape, "*").iter().any(|field| field.is_zod()))
    };
    let is_absent = schema.is_global("undefined");
    !is_absent
        && !is_adapted(schema)
        && !values.iter().any(is_adapter)
        && (model.is_moving || values.iter().any(is_zod))
}

/// `config` becomes `{ ...config, inputSchema: fromZod3(config.inputSchema) }`.
fn adapt_at_call<'a>(patch: &mut Patch<'_, 'a>, carrier: Node<'a>, keys: &[&str]) -> Option<()> {
    let config = Some(carrier.unwrapped()).filter(|config| config.is_plain_path())?.text();
    let adapter = patch.helper(carrier, FROM_ZOD3);
    let properties: String = keys.iter().map(|key| format!(", {key}: {adapter}({config}.{key})")).collect();
    let space = carrier.file.style().brace_space;
    match carrier.parent().only(Kind::SpreadElement) {
        Some(spread) => patch.insert_after(spread, properties),
        None => patch.replace(carrier, format!("{{{space}...{}{properties}{space}}}", carrier.text())),
    }
    Some(())
}

fn optional_inside_completable<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let optional = call.argument(0).filter(|schema| schema.callee_name() == "optional")?;
    let mut patch = Patch::new(model);
    patch.replace_range(call.file, optional.receiver()?.end()..optional.end(), "");
    patch.insert_after(call, ".optional()");
    let message = "v2 offers no completions for an argument that is optional inside `completable`";
    Some(Finding::error(Rule::TsSchema, optional.location(), message).fix(patch.safe()))
}
