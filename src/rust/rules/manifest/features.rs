//! `rmcp-feature`: cargo features that rmcp 3 lacks, or that it needs for what used to come without them.

use crate::finding::{Finding, Fix, Location};
use crate::rule::Rule;
use crate::rust::cargo::{Dependency, Package};
use crate::rust::model::{LazyFile, Model};
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;
use crate::tree::list;

const HTTP_SERVER: &str = "transport-streamable-http-server";
const HTTP_CLIENT: &str = "transport-streamable-http-client-reqwest";
/// Each feature that is gone, and the one that its users need now.
const REMOVED: [(&str, &str); 5] = [
    ("axum", HTTP_SERVER),
    ("transport-sse-server", HTTP_SERVER),
    ("transport-sse", HTTP_CLIENT),
    ("transport-sse-client", HTTP_CLIENT),
    ("transport-sse-client-reqwest", HTTP_CLIENT),
];
const TLS: [&str; 2] = ["reqwest-native-tls", "reqwest-tls-no-provider"];
const TIME_TYPES: [&str; 6] = ["DateTime", "NaiveDate", "NaiveDateTime", "NaiveTime", "Utc", "Weekday"];

pub fn check(context: &Context) {
    let model = context.model;
    for (package, dependency) in model.cargo.declarations("rmcp") {
        let forwarded = package
            .forwarded_features
            .iter()
            .filter(|feature| feature.text()[1..].starts_with(&dependency.import_name));
        context.report_all(
            dependency.features.iter().chain(forwarded).filter_map(|feature| removed(model, dependency, feature)),
        );
        context.report_all(missing(model, package, dependency));
    }
}

fn removed(model: &Model, dependency: &Dependency, feature: &Location) -> Option<Finding> {
    let name = feature.text().trim_matches(['"', '\'']).rsplit('/').next()?;
    let &(_, successor) = REMOVED.iter().find(|(old, _)| *old == name)?;
    let types: &[_] = if successor == HTTP_SERVER { &["SseServer"] } else { &["SseClientTransport", "SseTransport"] };
    let is_used = types.iter().any(|name| model.uses_of(name, None).next().is_some());
    let edit = match is_used && !dependency.has_feature(successor) {
        true => feature.clone().replace(feature.text().replace(name, successor)),
        false => list::removal_without_trailing_comma(feature),
    };
    let finding = Finding::error(Rule::RmcpFeature, feature.clone(), format!("rmcp 3 has no feature `{name}`"));
    Some(finding.help(format!("remove it; Streamable HTTP is in `{successor}`")).fix(Fix::safe([edit])))
}

/// The features that rmcp used to turn on by itself.
fn missing(model: &Model, package: &Package, rmcp: &Dependency) -> Vec<Finding> {
    let origin = model.origin_of_package(package);
    let has = |feature| rmcp.has_feature(feature);
    // rmcp turned on chrono's features until 3.12.
    let crosses_3_12 = origin.may_precede(3, 12) && !rmcp.allowed().may_precede(3, 12);
    let chrono = package.dependency("chrono").filter(|_| origin.may_precede(3, 0) || crosses_3_12);
    let had_http_client = has("transport-streamable-http-client") && has("reqwest") && origin.precedes(0, 7);
    let had_tls = has(HTTP_CLIENT) && origin.precedes(0, 13);
    let needs = [
        (had_http_client.then_some(rmcp), HTTP_CLIENT, "the HTTP client on reqwest"),
        ((had_tls && !TLS.into_iter().any(has)).then_some(rmcp), "reqwest", "`https` URLs"),
        (chrono.and(rmcp.no_defaults.as_ref()).map(|_| rmcp), "chrono", "schemas and timestamps of chrono's types"),
        (chrono.filter(|_| may_serialize_time(model, package)), "serde", "serializing dates and times"),
    ];
    let finding = |(dependency, feature, purpose): (Option<&Dependency>, &str, &str)| {
        let dependency = dependency.filter(|dependency| !dependency.has_feature(feature))?;
        let message = format!("with rmcp 3, `{}` needs the feature `{feature}` for {purpose}", dependency.package);
        let finding = Finding::error(Rule::RmcpFeature, dependency.key.clone(), message);
        let fix = dependency.with_feature(feature).map(|edit| Fix::safe([edit]));
        Some(finding.help(format!("add `\"{feature}\"` to `features`")).fix(fix))
    };
    needs.into_iter().filter_map(finding).collect()
}

/// Whether one of chrono's types is in a field or a `json!` that serde writes or reads.
fn may_serialize_time(model: &Model, package: &Package) -> bool {
    let is_own = |file: &&LazyFile| file.source.path().starts_with(&package.folder) && file.contains("chrono");
    let roots = model.files().filter(is_own).filter_map(LazyFile::root);
    let mentions = roots.flat_map(|root| TIME_TYPES.into_iter().flat_map(move |name| root.mentions_of(name)));
    let derives_serde =
        |item: Node| item.children_of(ATTR).any(|derive| derive.mentions(&["Serialize", "Deserialize"]));
    mentions.flat_map(Node::outer_nodes).any(|outer| match outer.kind() {
        STRUCT | ENUM => derives_serde(outer),
        kind => kind == MACRO_CALL && outer.name() == "json",
    })
}
