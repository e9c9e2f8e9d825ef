//! The parts of each kind of node, by name.

use super::{Kind, Node};

impl<'a> Node<'a> {
    pub fn is_function(self) -> bool {
        matches!(self.kind(), Kind::Function | Kind::ArrowFunctionExpression)
    }

    pub fn is_async(self) -> bool {
        self.is_function() && self.entry().is_marked
    }

    pub fn is_getter(self) -> bool {
        self.is(Kind::MethodDefinition) && self.entry().is_marked
    }

    pub fn is_block(self) -> bool {
        use Kind::*;
        matches!(self.kind(), Program | BlockStatement | FunctionBody | SwitchCase | StaticBlock | TSModuleBlock)
    }

    pub fn is_loop(self) -> bool {
        use Kind::*;
        matches!(self.kind(), ForStatement | ForInStatement | ForOfStatement | WhileStatement | DoWhileStatement)
    }

    pub fn is_export(self) -> bool {
        use Kind::*;
        matches!(
            self.kind(),
            ExportDeclaration
                | ExportNamedDeclaration
                | ExportFromDeclaration
                | ExportDefaultDeclaration
                | ExportAllDeclaration
        )
    }

    pub fn is_member(self) -> bool {
        use Kind::*;
        matches!(
            self.kind(),
            StaticMemberExpression | ComputedMemberExpression | PrivateFieldExpression | TSQualifiedName
        )
    }

    /// Is this member read with `?.`?
    pub fn is_optional(self) -> bool {
        self.is_member() && self.entry().is_marked
    }

    /// A call, with or without `new`.
    pub fn is_call(self) -> bool {
        matches!(self.kind(), Kind::CallExpression | Kind::NewExpression)
    }

    /// Is this name or member assigned to, counted up or down, or deleted?
    pub fn is_written(self) -> bool {
        if self.is(Kind::IdentifierReference) {
            return self.entry().is_marked;
        }
        let parent = self.parent();
        match parent.kind() {
            Kind::AssignmentExpression => parent.first_child() == Some(self),
            Kind::UpdateExpression => true,
            Kind::UnaryExpression => parent.text().starts_with("delete"),
            _ => false,
        }
    }

    /// Is this the global of that name, and no variable that hides it?
    pub fn is_global(self, name: &str) -> bool {
        self.is(Kind::IdentifierReference) && self.text() == name && self.binding().is_none()
    }

    /// The content of a string, or of a template with no expression. Escapes stay as they are written.
    pub fn string(self) -> Option<&'a str> {
        let is_plain_template = self.is(Kind::TemplateLiteral) && self.children().count() == 1;
        (self.is(Kind::StringLiteral) || is_plain_template).then(|| &self.text()[1..self.text().len() - 1])
    }

    /// The node that spells the name of a member or property.
    pub fn key(self) -> Option<Self> {
        use Kind::*;
        match self.kind() {
            _ if self.is_member() => self.children().nth(1),
            ObjectProperty | BindingProperty | MethodDefinition | PropertyDefinition | TSPropertySignature => {
                self.children().find(|child| !child.is(Decorator))
            }
            _ => None,
        }
    }

    /// The name of a variable, member or property. Empty if it has none, or a computed one.
    pub fn name(self) -> &'a str {
        use Kind::*;
        let is_computed = match self.kind() {
            IdentifierReference | BindingIdentifier | IdentifierName | PrivateIdentifier => return self.text(),
            ComputedMemberExpression => true,
            ObjectProperty | BindingProperty => self.entry().is_marked,
            _ => false,
        };
        let Some(key) = self.key() else { return "" };
        key.string().unwrap_or(if is_computed { "" } else { key.text() })
    }

    /// What a member is read from.
    pub fn object(self) -> Option<Self> {
        self.first_child().filter(|_| self.is_member())
    }

    /// The member that is read from this expression, as `a.b` is from `a`.
    pub fn accessed(self) -> Option<Self> {
        let outer = self.wrapped();
        Some(outer.parent()).filter(|parent| parent.object() == Some(outer))
    }

    /// The first name of a chain of members and calls, or `this`.
    pub fn chain_root(self) -> Self {
        let mut node = self.unwrapped();
        while let Some(inner) = node.object().or(node.callee()) {
            node = inner.unwrapped();
        }
        node
    }

    /// Is this a name, or a chain of properties such as `this.config.tool`, which can be written twice?
    pub fn is_plain_path(self) -> bool {
        matches!(self.kind(), Kind::IdentifierReference | Kind::ThisExpression)
            || self.object().is_some_and(Self::is_plain_path)
    }

    pub fn callee(self) -> Option<Self> {
        self.first_child().filter(|_| self.is_call()).map(Self::unwrapped)
    }

    /// The call of this expression.
    pub fn called(self) -> Option<Self> {
        Some(self.wrapped().parent()).filter(|call| call.callee() == Some(self))
    }

    /// The object whose method this call calls.
    pub fn receiver(self) -> Option<Self> {
        self.callee()?.object()
    }

    /// The name of the function or method that this call calls.
    pub fn callee_name(self) -> &'a str {
        self.callee().map_or("", Self::name)
    }

    /// Is this a call of `object.method`, where `object` is a global?
    pub fn calls_global(self, object: &str, method: &str) -> bool {
        self.callee_name() == method && self.receiver().is_some_and(|receiver| receiver.is_global(object))
    }

    pub fn arguments(self) -> impl Iterator<Item = Self> + Clone {
        let is_call = self.is_call();
        self.children().skip(1).filter(move |child| is_call && !child.is(Kind::TSTypeParameterInstantiation))
    }

    pub fn argument(self, index: usize) -> Option<Self> {
        self.arguments().nth(index)
    }

    /// The call that this expression is passed to.
    pub fn passed_to(self) -> Option<Self> {
        let outer = self.wrapped();
        Some(outer.parent()).filter(|call| call.is_call() && call.first_child() != Some(outer))
    }

    /// The operand of `await`, of a cast, or of the `(0, f)` that compilers write.
    fn wrapped_operand(self) -> Option<Self> {
        use Kind::*;
        match self.kind() {
            AwaitExpression
            | TSAsExpression
            | TSSatisfiesExpression
            | TSNonNullExpression
            | TSInstantiationExpression => self.first_child(),
            SequenceExpression | TSTypeAssertion => self.children().last(),
            _ => None,
        }
    }

    /// The expression inside any `await` and casts.
    pub fn unwrapped(self) -> Self {
        std::iter::successors(Some(self), |node| node.wrapped_operand()).last().unwrap_or(self)
    }

    /// The expression with any `await` and casts around it.
    pub fn wrapped(self) -> Self {
        let outer = |node: &Self| Some(node.parent()).filter(|parent| parent.wrapped_operand() == Some(*node));
        std::iter::successors(Some(self), outer).last().unwrap_or(self)
    }

    /// The operator of a binary, logical or assignment expression.
    pub fn operator(self) -> &'a str {
        let Some((left, right)) = self.operands() else { return "" };
        let between = &self.file.text()[left.end()..right.start()];
        let mut words = between.split(|letter: char| letter.is_whitespace() || "()".contains(letter));
        words.find(|word| !word.is_empty()).unwrap_or_default()
    }

    pub fn operands(self) -> Option<(Self, Self)> {
        use Kind::*;
        let has_two = matches!(self.kind(), BinaryExpression | LogicalExpression | AssignmentExpression);
        self.first_child().zip(self.children().nth(1)).filter(|_| has_two)
    }

    /// What a declarator or parameter binds: a name, or a pattern of names.
    pub fn pattern(self) -> Option<Self> {
        self.children().find(|child| !child.is(Kind::Decorator))
    }

    /// The value of a declarator or property, or the default of a parameter.
    pub fn value(self) -> Option<Self> {
        self.children().filter(|child| !matches!(child.kind(), Kind::Decorator | Kind::TSTypeAnnotation)).nth(1)
    }

    /// The declared type of a variable, parameter or field, or of a function's result.
    pub fn annotation(self) -> Option<Self> {
        self.child(Kind::TSTypeAnnotation)?.first_child()
    }

    pub fn property(self, name: &str) -> Option<Self> {
        self.children().find(|property| property.key().is_some() && property.name() == name)
    }

    /// Is this property written as `{ name }`?
    pub fn is_shorthand(self) -> bool {
        let is_property = matches!(self.kind(), Kind::ObjectProperty | Kind::BindingProperty);
        is_property && self.key().zip(self.value()).is_some_and(|(key, value)| key.start() == value.start())
    }

    pub fn parameters(self) -> impl Iterator<Item = Self> + Clone {
        self.child(Kind::FormalParameters).into_iter().flat_map(Self::children)
    }

    /// A function's block, or the expression of an arrow function.
    pub fn body(self) -> Option<Self> {
        match self.kind() {
            Kind::ArrowFunctionExpression => self.children().last(),
            _ => self.child(Kind::FunctionBody),
        }
    }

    /// The expressions that a function returns.
    pub fn returned(self) -> impl Iterator<Item = Self> {
        let expression = self.body().filter(|body| !body.is(Kind::FunctionBody));
        let statements = self.executed().filter(|node| node.is(Kind::ReturnStatement));
        expression.into_iter().chain(statements.filter_map(Self::first_child))
    }

    pub fn superclass(self) -> Option<Self> {
        self.children().find(|child| child.is(Kind::IdentifierReference) || child.is_member() || child.is_call())
    }
}
