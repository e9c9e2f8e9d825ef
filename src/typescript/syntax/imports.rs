//! One view of the ways to name a module: `import`, `export from`, `require`, `import()` and test mocks.

use super::{Kind, Node};

/// The functions of Vitest and Jest whose first argument names a module.
const MOCKING: [&str; 11] = [
    "mock",
    "doMock",
    "unmock",
    "doUnmock",
    "dontMock",
    "importActual",
    "importMock",
    "requireActual",
    "requireMock",
    "unstable_mockModule",
    "createMockFromModule",
];

/// What compilers put around `require`.
const INTEROP: [&str; 5] =
    ["__importDefault", "__importStar", "__toESM", "_interopRequireDefault", "_interopRequireWildcard"];

#[derive(Clone, Copy)]
pub struct Import<'a> {
    pub specifier: Node<'a>,
    pub form: Form<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form<'a> {
    /// Names in braces. The node is the statement or pattern whose children they are.
    Named(Node<'a>),
    /// The whole module under this name.
    Namespace(Node<'a>),
    /// One name, taken at once, as in `require("m").name`. The node spells the name.
    Member(Node<'a>),
    /// A test replaces the module. The node is the call.
    Mock(Node<'a>),
    /// The module goes somewhere that is not followed, as in `export * from "m"`.
    Whole,
}

/// One name between the braces of an import.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub node: Node<'a>,
    /// Spells the name as the module exports it.
    pub imported: Node<'a>,
    /// The name that it gets here.
    pub local: Node<'a>,
}

pub fn is_specifier(node: Node) -> bool {
    use Kind::*;
    if !matches!(node.kind(), StringLiteral | TemplateLiteral) || node.string().is_none() {
        return false;
    }
    let parent = node.parent();
    match parent.kind() {
        ImportDeclaration | ExportFromDeclaration | ExportAllDeclaration | TSExternalModuleReference => true,
        ImportExpression | TSImportType => parent.first_child() == Some(node),
        CallExpression if parent.argument(0) == Some(node) => {
            let is_require = parent.receiver().is_none() && matches!(parent.callee_name(), "require" | "__require");
            let is_of_test_runner = parent.receiver().is_some_and(|runner| matches!(runner.name(), "vi" | "jest"));
            is_require || (is_of_test_runner && MOCKING.contains(&parent.callee_name()))
        }
        _ => false,
    }
}

impl<'a> Import<'a> {
    pub(super) fn of(specifier: Node<'a>) -> Self {
        let parent = specifier.parent();
        let form = match parent.kind() {
            Kind::ImportDeclaration => match parent.child(Kind::ImportNamespaceSpecifier) {
                Some(namespace) => namespace.first_child().map_or(Form::Whole, Form::Namespace),
                None => Form::Named(parent),
            },
            Kind::ExportFromDeclaration => Form::Named(parent),
            Kind::TSExternalModuleReference => parent.parent().first_child().map_or(Form::Whole, Form::Namespace),
            Kind::TSImportType => parent.child(Kind::IdentifierName).map_or(Form::Whole, Form::Member),
            Kind::CallExpression if parent.receiver().is_some() && !is_load(parent) => Form::Mock(parent),
            Kind::CallExpression | Kind::ImportExpression => form_of_expression(parent),
            _ => Form::Whole,
        };
        Self { specifier, form }
    }

    pub fn module(self) -> &'a str {
        self.specifier.string().unwrap_or_default()
    }

    /// The expression that gives the module, with what a compiler put around it.
    pub fn expression(self) -> Option<Node<'a>> {
        let load = self.specifier.parent();
        let is_expression = matches!(load.kind(), Kind::CallExpression | Kind::ImportExpression);
        (is_expression && !matches!(self.form, Form::Mock(_))).then(|| with_interop(load))
    }

    pub fn items(self) -> Vec<Item<'a>> {
        let Form::Named(list) = self.form else { return Vec::new() };
        let is_item =
            |node: &Node| matches!(node.kind(), Kind::ImportSpecifier | Kind::ExportSpecifier | Kind::BindingProperty);
        let item = |node: Node<'a>| Some(Item { node, imported: node.first_child()?, local: node.children().last()? });
        list.children().filter(is_item).filter_map(item).collect()
    }

    /// The statement, if it does nothing but this import.
    pub fn statement(self) -> Option<Node<'a>> {
        match self.form {
            Form::Named(list) if list.parent().is_block() => Some(list),
            Form::Named(target) | Form::Namespace(target) => {
                let statement = target.statement();
                let declares_one = statement.is(Kind::VariableDeclaration) && statement.children().count() == 1;
                let is_own = declares_one && target.parent().parent() == statement;
                (is_own || statement.is(Kind::ImportDeclaration)).then_some(statement)
            }
            _ => None,
        }
    }

    /// The statement again, with other items between its braces and another module.
    pub fn restated(self, items: &[String], module: &str) -> Option<String> {
        let statement = self.statement()?;
        let (text, space) = (statement.file.text(), statement.file.style().brace_space);
        let (first, last) = (self.items().first()?.node, self.items().last()?.node);
        let open = statement.start() + text[statement.start()..first.start()].find('{')?;
        let close = last.end() + text[last.end()..self.specifier.start()].rfind('}')?;
        Some(format!(
            "{}{space}{}{space}{}{module}{}",
            &text[statement.start()..=open],
            items.join(", "),
            &text[close..=self.specifier.start()],
            &text[self.specifier.end() - 1..statement.end()]
        ))
    }

    pub fn is_type_only(self) -> bool {
        let statement = self.specifier.parent();
        statement.is(Kind::TSImportType) || statement.text().split_whitespace().nth(1) == Some("type")
    }
}

impl<'a> Item<'a> {
    pub fn name(self) -> &'a str {
        self.imported.string().unwrap_or(self.imported.text())
    }

    /// Is it written as `type Name`?
    pub fn is_type_only(self) -> bool {
        self.node.start() < self.imported.start()
    }

    /// The item's text without `type`.
    pub fn unmarked(self) -> &'a str {
        &self.node.file.text()[self.imported.start()..self.node.end()]
    }

    pub fn is_aliased(self) -> bool {
        self.imported.start() != self.local.start()
    }
}

fn is_load(call: Node) -> bool {
    call.callee_name().starts_with("import") || call.callee_name().starts_with("require")
}

fn with_interop(load: Node) -> Node {
    load.passed_to().filter(|call| INTEROP.contains(&call.callee_name())).unwrap_or(load)
}

fn form_of_expression(load: Node) -> Form {
    let module = with_interop(load).wrapped();
    let parent = module.parent();
    let target = match module.accessed() {
        Some(member) if member.name() == "then" => {
            let callback = member.called().and_then(|call| call.argument(0));
            callback.and_then(|callback| callback.parameters().next()?.pattern())
        }
        Some(member) => {
            return member.key().filter(|key| key.is(Kind::IdentifierName)).map_or(Form::Whole, Form::Member);
        }
        None if parent.is(Kind::VariableDeclarator) => parent.pattern(),
        None => return load.passed_to().filter(|call| is_mock_of_promise(*call)).map_or(Form::Whole, Form::Mock),
    };
    match target {
        Some(name) if name.is(Kind::BindingIdentifier) => Form::Namespace(name),
        Some(pattern) if pattern.is(Kind::ObjectPattern) && pattern.child(Kind::BindingRestElement).is_none() => {
            Form::Named(pattern)
        }
        _ => Form::Whole,
    }
}

/// `vi.mock(import("m"))`
fn is_mock_of_promise(call: Node) -> bool {
    call.receiver().is_some_and(|runner| runner.name() == "vi") && MOCKING.contains(&call.callee_name())
}
