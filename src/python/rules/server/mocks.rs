//! What the project's tests expect of a server that they have replaced with a mock.

use crate::python::model::{Access, Model};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};

/// The members of a mock through which a test sees the arguments of its calls.
const ARGUMENT_CHECKS: [&str; 9] = [
    "assert_any_call",
    "assert_awaited_once_with",
    "assert_awaited_with",
    "assert_called_once_with",
    "assert_called_with",
    "assert_has_calls",
    "await_args",
    "call_args",
    "call_args_list",
];

/// A call in a test that replaces something, such as `patch("app.mcp.run")` or `monkeypatch.setattr(mcp, "run", run)`.
struct Replacement<'a> {
    call: Node<'a>,
    /// The name of what is replaced.
    name: &'a str,
}

fn replacements<'a>(model: &Model<'a>) -> impl Iterator<Item = Replacement<'a>> {
    let patchers = ["patch", "object", "setattr"].into_iter().flat_map(|name| model.named(name));
    let calls = patchers.filter_map(Node::call).filter(|&call| model.is_test(call));
    calls.filter_map(|call| {
        let target = Access::of(call).map(|access| access.name).or_else(|| call.positional(0)?.string())?;
        Some(Replacement { call, name: target.rsplit('.').next()? })
    })
}

/// May a test fail if this call of the server's class gets other arguments?
pub fn watches_construction<'a>(model: &Model<'a>, construction: Node<'a>) -> bool {
    replacements(model).any(|replacement| [construction.callee_name(), "FastMCP"].contains(&replacement.name))
}

/// May a test fail if this method of a server is called with other arguments?
pub fn watches_method<'a>(model: &Model<'a>, server: Type, method: &str) -> bool {
    let may_be_of_server = |replacement: &Replacement<'a>| match Access::of(replacement.call) {
        Some(access) => model.values(access.object).is_empty() || model.has_type(access.object, server),
        None => {
            replacement.call.positional(0).and_then(Node::string).is_some_and(|target| !is_of_other_library(target))
        }
    };
    let has_arguments_checked = |mention: Node<'a>| {
        let check = mention.attribute().filter(|_| mention.is(Kind::Attribute) && model.is_test(mention));
        check.is_some_and(|check| ARGUMENT_CHECKS.contains(&check.name()))
    };
    model.named(method).any(has_arguments_checked)
        || replacements(model).filter(|replacement| replacement.name == method).any(|found| may_be_of_server(&found))
}

/// For a dotted target that ends in `run`, such as `app.subprocess.run`.
fn is_of_other_library(target: &str) -> bool {
    target.rsplit('.').nth(1).is_some_and(|holder| ["anyio", "asyncio", "subprocess", "uvicorn"].contains(&holder))
}
