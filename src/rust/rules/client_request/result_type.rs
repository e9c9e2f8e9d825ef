//! Gives a tool a result type that can also be a question.

use crate::finding::Edit;
use crate::rust::model::Model;
use crate::rust::patch::{Patch, layout, with_argument};
use crate::rust::rules::exits::{exits, is_async_block};
use crate::rust::rules::response::hides_exit;
use crate::rust::rules::value;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub struct ResultType<'a> {
    tool: Node<'a>,
    /// The type of a successful result, such as the `String` of `Result<String, ErrorData>`.
    success: Node<'a>,
    is_in_result: bool,
    /// The success is a `CallToolResult`, for which rmcp has `CallToolResponse`.
    pub has_response_type: bool,
}

impl<'a> ResultType<'a> {
    /// `None` if the type, or a place that gives a value of it, cannot be seen.
    pub fn of(model: &Model<'a>, tool: Node<'a>) -> Option<Self> {
        let (declared, body) = (tool.declared_type()?.only(PATH_TYPE)?, tool.body()?);
        let first_argument = declared.type_arguments().first().copied().filter(|_| declared.name().ends_with("Result"));
        let success = first_argument.unwrap_or(declared);
        let is_boundary = |node: Node| node.is(CLOSURE_EXPR) || is_async_block(node);
        let may_return_early = body.descendants_of(TRY_EXPR).any(|step| !step.outer_nodes().any(is_boundary));
        let is_alias = declared.path().is_some_and(|path| model.alias_target(path).is_some());
        if hides_exit(model, body) || (first_argument.is_none() && (may_return_early || is_alias)) {
            return None;
        }
        let has_response_type = success.path().is_some_and(|path| model.is(path, "CallToolResult"));
        Some(Self { tool, success, is_in_result: first_argument.is_some(), has_response_type })
    }

    /// The expression by which the tool returns the `InputRequiredResult` in the variable `question`.
    pub fn returned_question(&self, outcome: &str) -> String {
        let value = if self.has_response_type {
            "question.into()".to_owned()
        } else {
            format!("{outcome}::InputRequired(question)")
        };
        if self.is_in_result { format!("Ok({value})") } else { value }
    }

    /// Changes the declared type and each result. `outcome` names the enum of a question and a success.
    pub fn change(&self, patch: &mut Patch<'_, 'a>, outcome: &str) -> Option<()> {
        let success = self.success;
        if self.has_response_type {
            patch.add([success.replace(outcome)]);
        } else {
            patch.add([success.location().insert_before(format!("{outcome}<")), success.location().insert_after(">")]);
        }
        // The macro takes the schema from a type that is spelled `Json<T>`.
        let attribute = self.tool.attribute("tool")?;
        if success.name() == "Json" && attribute.setting("output_schema").is_none() {
            let function = patch.path("handler::server::tool::schema_for_output");
            let setting = format!("output_schema = {function}::<{}>()", success.type_arguments().first()?.text());
            patch.add(with_argument(attribute, &setting));
        }
        for exit in exits(self.tool.body()?, false) {
            patch.add(self.converted(exit.value, outcome));
        }
        Some(())
    }

    fn converted(&self, result: Node, outcome: &str) -> Vec<Edit> {
        let success = match result.wrapped_in("Ok") {
            _ if !self.is_in_result => result,
            Some(success) => success,
            None if result.wrapped_in("Err").is_some() => return Vec::new(),
            None => return layout::suffixed(result, &format!(".map({outcome}::Complete)")),
        };
        if self.has_response_type && value::has_own_type(success) && layout::is_operand(success) {
            return layout::suffixed(success, ".into()");
        }
        vec![success.location().insert_before(format!("{outcome}::Complete(")), success.location().insert_after(")")]
    }
}
