//! `fastmcp-description`: fastmcp 4 ends the description of a tool or prompt at its docstring's first section.

use super::{docstring, servers};
use crate::finding::{Finding, Fix};
use crate::python::model::{Handler, HandlerKind, Model};
use crate::python::patch::{List, Patch, quoted};
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

/// Up to this many lines of a server's docstrings are repeated in `description=`. More get one transform.
const MOST_REPEATED_LINES: usize = 12;
const TRANSFORM: &str = "WholeDocstrings";
const TRANSFORM_CODE: &str = r#"class WholeDocstrings(@{fastmcp.server.transforms.Transform}):
    """Describes each tool by its whole docstring, and not only its start."""

    async def list_tools(self, tools: @{collections.abc.Sequence}[@{fastmcp.tools.Tool}]) -> @{collections.abc.Sequence}[@{fastmcp.tools.Tool}]:
        """Put back what was cut."""  # if D102
        for tool in tools:
            if isinstance(tool, @{fastmcp.tools.FunctionTool}):
                parsed = @{fastmcp.utilities.docstring_parsing.parse_docstring}(tool.fn)
                if tool.description == parsed.descriptionCONDITION:
                    tool.description = @{inspect}.getdoc(tool.fn)
        return tools"#;

struct Cut<'a> {
    handler: Handler<'a>,
    docstring: Node<'a>,
    text: String,
}

pub fn check(context: &Context) {
    if !context.origin.ran_fastmcp_before(4) {
        return;
    }
    let model = context.model;
    let handlers = [HandlerKind::Tool, HandlerKind::Prompt].into_iter().flat_map(|kind| servers::handlers(model, kind));
    let undescribed = handlers.filter(|handler| !is_described(model, handler) && !model.is_test(handler.site));
    let mut cuts = Vec::from_iter(undescribed.filter_map(|handler| cut(context, handler)));
    cuts.sort_by_key(|cut| (cut.handler.kind.noun(), cut.handler.server.origin));
    let are_alike = |one: &Cut, other: &Cut| {
        one.handler.kind == other.handler.kind && one.handler.server.origin == other.handler.server.origin
    };
    for of_one_server in cuts.chunk_by(are_alike) {
        let shared_fix = add_transform(context, of_one_server);
        for cut in of_one_server {
            let message = format!(
                "fastmcp 4 ends this {}'s description at the docstring's first section",
                cut.handler.kind.noun()
            );
            let finding = Finding::error(Rule::FastmcpDescription, cut.handler.function.name_location(), message);
            let fix = shared_fix.clone().or_else(|| add_description(model, cut));
            context.report(finding.help("pass the text that the model should read as `description=`").fix(fix));
        }
    }
}

fn is_described<'a>(model: &Model<'a>, handler: &Handler<'a>) -> bool {
    let has_transform = |construction: Node| {
        construction.keyword("transforms").is_some_and(|list| list.named_within(TRANSFORM).next().is_some())
    };
    handler.registration.keyword("description").is_some()
        || handler.kind == HandlerKind::Tool
            && model.server_constructions(handler.server).into_iter().any(has_transform)
}

fn cut<'a>(context: &Context<'a, '_>, handler: Handler<'a>) -> Option<Cut<'a>> {
    let (docstring, text) = docstring_of(handler.function)?;
    let sections = docstring::sections(&text);
    let was_cut = sections.has_parameters && !showed_whole_docstrings(context);
    (sections.has_lost_text && !was_cut).then_some(Cut { handler, docstring, text })
}

/// From 3.2.4 on, fastmcp cut the docstrings that document parameters.
fn showed_whole_docstrings(context: &Context) -> bool {
    context.origin.ran_fastmcp_before(3) || context.origin.declared.holds_fastmcp_below(&[3, 2, 4])
}

/// The string, and its text without the margin.
fn docstring_of(function: Node) -> Option<(Node, String)> {
    let string = function.body().next().filter(|first| first.is_docstring())?.children().next()?;
    Some((string, docstring::cleaned(string.name_location().text())))
}

fn add_description<'a>(model: &Model<'a>, cut: &Cut<'a>) -> Option<Fix> {
    let (mut patch, site) = (Patch::new(model), cut.handler.site);
    let is_plain_name = site.role() != Role::Decorator && matches!(site.kind(), Kind::Name | Kind::Attribute);
    let description = if is_plain_name {
        format!("{}.getdoc({})", patch.import_module(site, "inspect"), site.text())
    } else {
        // An escape would have to be read first.
        cut.docstring.name_location().text().find('\\').is_none().then_some(())?;
        let pieces = cut.text.split_inclusive('\n').map(|line| quoted(site, line));
        Vec::from_iter(pieces).join(" ")
    };
    patch.add_keyword(&cut.handler, &format!("description={description}"))?;
    Some(patch.safe())
}

fn add_transform<'a>(context: &Context<'a, '_>, cuts: &[Cut<'a>]) -> Option<Fix> {
    let (model, first) = (context.model, cuts.first()?.handler);
    let is_short = cuts.iter().map(|cut| cut.text.lines().count()).sum::<usize>() <= MOST_REPEATED_LINES;
    let can_be_repeated = cuts.iter().all(|cut| add_description(model, cut).is_some());
    let is_passed_by_name = cuts.iter().all(|cut| cut.handler.site.role() != Role::Decorator);
    if first.kind != HandlerKind::Tool || can_be_repeated && (is_short || is_passed_by_name) || repeats_a_summary(model)
    {
        return None;
    }
    let constructions = model.server_constructions(first.server);
    let mut patch = context.patch();
    for &construction in constructions.iter().filter(|&&construction| !model.is_test(construction)) {
        // The servers of one file share the class, so each of their fixes puts it in the same place.
        let in_file =
            servers::constructions(model).into_iter().filter(|other| other.file.path() == construction.file.path());
        let home = in_file.min()?.top_statement();
        if construction.file.root().bindings(TRANSFORM).next().is_none() {
            let condition = if showed_whole_docstrings(context) { "" } else { " and not parsed.parameters" };
            let class = patch.code(home, &TRANSFORM_CODE.replace("CONDITION", condition));
            patch.define_before(home, &[class])?;
        }
        match construction.keyword("transforms") {
            Some(keyword) => patch.wrap(keyword.value()?, format!("[{TRANSFORM}(), *"), "]"),
            None => patch.add(List::of(construction).push(format!("transforms=[{TRANSFORM}()]")).edit()),
        }
    }
    (!constructions.is_empty()).then(|| patch.safe())
}

/// The transform could not tell such a `description=` from one that was cut.
fn repeats_a_summary(model: &Model) -> bool {
    servers::handlers(model, HandlerKind::Tool).any(|handler| {
        let given = handler.registration.keyword("description").and_then(Node::value);
        let description = given.and_then(|given| model.constant(given)?.string());
        description.zip(docstring_of(handler.function)).is_some_and(|(description, (_, text))| {
            let rest = text.strip_prefix(description).map(str::trim_start).unwrap_or_default();
            let first_section = Vec::from_iter(rest.lines().take(2)).join("\n");
            docstring::sections(&first_section) != docstring::Sections::default()
        })
    })
}
