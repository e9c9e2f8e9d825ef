//! The parts of calls, definitions, imports and literals, by the names that Python gives them.

use super::{Kind, Node, Passing, Role};

impl<'a> Node<'a> {
    /// The call of which this is an argument, by position or by keyword.
    pub fn call_given(self) -> Option<Self> {
        self.parent().only(Kind::Keyword).unwrap_or(self).parent_as(Role::Argument)?.only(Kind::Call)
    }

    pub fn value(self) -> Option<Self> {
        self.child(Role::Value)
    }

    /// What stands before the dot or the bracket.
    pub fn object(self) -> Option<Self> {
        self.children().next().filter(|first| first.role() == Role::Object)
    }

    pub fn callee(self) -> Option<Self> {
        self.children().next().filter(|first| first.role() == Role::Callee)
    }

    /// For `a.b(...)`, `a`.
    pub fn receiver(self) -> Option<Self> {
        self.callee()?.only(Kind::Attribute)?.object()
    }

    /// For `a.b(...)` and `b(...)`, `b`.
    pub fn callee_name(self) -> &'a str {
        self.callee().map_or("", Self::name)
    }

    /// The call whose callee this is.
    pub fn call(self) -> Option<Self> {
        self.parent_as(Role::Callee)?.only(Kind::Call)
    }

    /// The attribute that is taken of this expression.
    pub fn attribute(self) -> Option<Self> {
        self.parent_as(Role::Object)?.only(Kind::Attribute)
    }

    /// This expression with its `await`, if it has one.
    pub fn with_await(self) -> Self {
        self.parent().only(Kind::Await).unwrap_or(self)
    }

    pub fn without_await(self) -> Self {
        self.only(Kind::Await).and_then(Self::value).unwrap_or(self)
    }

    /// The positional arguments of a call, starred ones included, or the bases of a class.
    pub fn arguments(self) -> impl Iterator<Item = Self> + Clone {
        self.children_as(Role::Argument).filter(|argument| !argument.is(Kind::Keyword))
    }

    /// `**mapping` is a keyword with no name.
    pub fn keywords(self) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(|child| child.is(Kind::Keyword))
    }

    pub fn keyword(self, name: &str) -> Option<Self> {
        self.keywords().find(|keyword| keyword.name() == name)
    }

    pub fn positional(self, position: usize) -> Option<Self> {
        self.arguments().take_while(|argument| !argument.is(Kind::Starred)).nth(position)
    }

    /// The expression that is passed for a parameter, in either way.
    pub fn argument(self, name: &str, position: usize) -> Option<Self> {
        self.keyword(name).filter(|_| !name.is_empty()).and_then(Self::value).or_else(|| self.positional(position))
    }

    pub fn has_unpacked_arguments(self) -> bool {
        self.keyword("").is_some() || self.arguments().any(|argument| argument.is(Kind::Starred))
    }

    pub fn parameter_list(self) -> Option<Self> {
        self.children().find(|child| child.is(Kind::Parameters))
    }

    pub fn parameters(self) -> impl Iterator<Item = Self> + Clone {
        self.parameter_list().into_iter().flat_map(Self::children)
    }

    pub fn passing(self) -> Passing {
        self.entry().passing
    }

    pub fn annotation(self) -> Option<Self> {
        self.child(Role::Annotation)
    }

    pub fn decorators(self) -> impl Iterator<Item = Self> + Clone {
        self.children().take_while(|child| child.role() == Role::Decorator)
    }

    pub fn has_decorator(self, name: &str) -> bool {
        self.decorators().any(|decorator| decorator.callee().unwrap_or(decorator).name() == name)
    }

    pub fn body(self) -> impl Iterator<Item = Self> + Clone {
        self.children_as(Role::Body)
    }

    /// The class of which this function is a method.
    pub fn class(self) -> Option<Self> {
        self.only(Kind::Function)?.scope().only(Kind::Class)
    }

    /// Is the first parameter filled by the object or class before the dot?
    pub fn takes_self(self) -> bool {
        self.class().is_some() && !self.has_decorator("staticmethod")
    }

    /// What this function's own `return` statements give.
    pub fn returned_values(self) -> impl Iterator<Item = Self> + Clone {
        self.executed_of(Kind::Return).filter_map(Self::value)
    }

    pub fn is_generator(self) -> bool {
        self.executed_of(Kind::Yield).next().is_some()
    }

    pub fn is_property(self) -> bool {
        self.has_decorator("property") || self.has_decorator("cached_property")
    }

    /// Where the `def`, `async` or `class` keyword stands.
    pub fn header_start(self) -> usize {
        let (lines, name) = (&self.file.lines.logical, self.entry().name.start());
        let own_line = lines[..lines.partition_point(|line| line.range.start() <= name)].last();
        own_line.map_or(self.start(), |line| line.range.start().into())
    }

    pub fn is_docstring(self) -> bool {
        self.is(Kind::ExpressionStatement) && self.value().is_some_and(|value| value.is(Kind::String))
    }

    /// The content of a string that is written in one piece and without escapes.
    pub fn string(self) -> Option<&'a str> {
        let content = self.only(Kind::String)?.entry().name;
        let is_one_piece = content.start() != self.entry().range.start();
        Some(&self.file.text()[content])
            .filter(|content| is_one_piece && memchr::memchr(b'\\', content.as_bytes()).is_none())
    }

    /// The keys and values of a dictionary display, without `**` items.
    pub fn items(self) -> impl Iterator<Item = (Self, Self)> + Clone {
        self.children_as(Role::Key).filter_map(|key| Some((key, key.next_sibling()?)))
    }

    pub fn item(self, key: &str) -> Option<Self> {
        self.items().find(|(written, _)| written.string() == Some(key)).map(|(_, value)| value)
    }

    /// The first operator of an operation, a comparison or an augmented assignment.
    pub fn operator(self) -> &'a str {
        let mut operands = self.children();
        let between = match (operands.next(), operands.next()) {
            (Some(left), Some(right)) => left.end()..right.start(),
            (Some(only), None) => self.start()..only.start(),
            _ => return "",
        };
        let lines = self.file.text()[between].lines().map(|line| line.split('#').next().unwrap_or(line));
        lines.map(|line| line.trim_matches([' ', '\t', '(', ')', '\\'])).find(|line| !line.is_empty()).unwrap_or("")
    }

    /// The name after the `as` of an alias.
    pub fn alias_name(self) -> Option<&'a str> {
        let is_renamed = self.is(Kind::Alias) && self.entry().name != self.entry().range;
        is_renamed.then(|| self.text().rsplit(char::is_whitespace).next())?
    }

    /// The name that this node binds or mentions in its scope.
    pub fn local_name(self) -> &'a str {
        match self.kind() {
            Kind::Alias => self.alias_name().or_else(|| self.name().split('.').next()).unwrap_or_default(),
            _ => self.name(),
        }
    }

    /// The number of dots after the `from` of an import.
    pub fn level(self) -> usize {
        let after_from = self.only(Kind::ImportFrom).map_or("", |import| &import.text()["from".len()..]);
        after_from
            .chars()
            .take_while(|&letter| letter == '.' || letter.is_whitespace())
            .filter(|&letter| letter == '.')
            .count()
    }

    /// The assignment, loop, `with` item or deletion of which this is a whole target.
    pub fn assignment(self) -> Option<Self> {
        self.parent_as(Role::Target)
    }

    /// For the target of `target = value` or `target := value`, the value.
    pub fn assigned(self) -> Option<Self> {
        self.assignment().filter(|assignment| matches!(assignment.kind(), Kind::Assign | Kind::Walrus))?.value()
    }

    /// For the value of `target = value`, the first target.
    pub fn assigned_to(self) -> Option<Self> {
        self.parent_as(Role::Value)?.only(Kind::Assign)?.child(Role::Target)
    }

    /// Can this expression stand before a dot with no parentheses around it?
    pub fn is_atom(self) -> bool {
        matches!(self.kind(), Kind::Name | Kind::Attribute | Kind::Call | Kind::Subscript | Kind::String)
    }

    pub fn is_in_annotation(self) -> bool {
        self.ancestors().take_while(|node| node.kind().is_expression()).any(|node| node.role() == Role::Annotation)
    }

    /// Is this only read by type checkers, under `if TYPE_CHECKING:`?
    pub fn is_type_checking_only(self) -> bool {
        self.tests_around().any(|test| test.name() == "TYPE_CHECKING")
    }

    /// Is this in the body of `if __name__ == "__main__":`?
    pub fn is_under_main_guard(self) -> bool {
        let names_main = |test: Self| test.children().any(|side| side.string() == Some("__main__"));
        self.tests_around().any(|test| test.operator() == "==" && names_main(test))
    }

    /// Of the `if` and `elif` clauses in whose body this is.
    fn tests_around(self) -> impl Iterator<Item = Self> {
        let holders = self.ancestors().filter_map(|node| node.parent_as(Role::Body));
        holders
            .filter(|holder| matches!(holder.kind(), Kind::If | Kind::Branch))
            .filter_map(|holder| holder.child(Role::Test))
    }
}
