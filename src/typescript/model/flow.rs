//! Says, for each piece of syntax, how values flow through it.

use super::graph::{ANY, Graph, Key, Slot, Use};
use super::value::Value;
use crate::typescript::syntax::{File, Kind, Node};

impl<'a> Graph<'a> {
    pub fn add_file(&mut self, file: &'a File) {
        let exports = self.slot(Key::Itself(file.root()));
        self.add(exports, Value::Module(file.root()));
        for node in file.root().descendants() {
            self.add_node(node);
        }
    }

    pub(super) fn inherit(&mut self, holder: Node<'a>, base: Slot) {
        let bases = self.slot(Key::Bases(holder));
        self.on(base, Use::Copy(bases));
    }

    pub(super) fn copy_to_node(&mut self, source: Slot, node: Node<'a>) {
        let target = self.slot(Key::Node(node.binding().unwrap_or(node)));
        self.on(source, Use::Copy(target));
    }

    pub(super) fn flow(&mut self, expression: Node<'a>, target: Key<'a>) -> Option<()> {
        let source = self.slot_of(expression)?;
        let target = self.slot(target);
        self.on(source, Use::Copy(target));
        Some(())
    }

    fn make(&mut self, node: Node<'a>, value: Value<'a>) -> Slot {
        let slot = self.slot(Key::Node(node));
        self.add(slot, value);
        slot
    }

    fn add_node(&mut self, node: Node<'a>) -> Option<()> {
        use Kind::*;
        match node.kind() {
            Function | ArrowFunctionExpression => self.add_function(node),
            Class => self.add_class(node),
            ObjectExpression => drop(self.make(node, Value::Object(node))),
            ArrayExpression => self.add_array(node),
            ObjectProperty | MethodDefinition | PropertyDefinition => self.add_property(node)?,
            SpreadElement if node.parent().is(ObjectExpression) => {
                self.flow(node.first_child()?, Key::Node(node.parent()))?
            }
            _ if node.is_member() => self.add_member(node)?,
            CallExpression | NewExpression => self.add_call(node)?,
            LogicalExpression | ConditionalExpression => {
                let is_guarded = node.is(ConditionalExpression) || node.operator() == "&&";
                for branch in node.children().skip(usize::from(is_guarded)) {
                    self.flow(branch, Key::Node(node));
                }
            }
            VariableDeclarator | FormalParameter | AssignmentPattern => self.add_declaration(node)?,
            BindingProperty => {
                let (pattern, target) = (self.slot(Key::Node(node.parent())), self.slot_of(node.value()?)?);
                self.on(pattern, Use::Load(name_or_any(node), target));
            }
            ArrayPattern => {
                for element in node.children() {
                    let (list, target) = (self.slot(Key::Node(node)), self.slot_of(element)?);
                    self.on(list, Use::Load(ANY, target));
                }
            }
            AssignmentExpression => self.add_assignment(node)?,
            ReturnStatement => self.flow(node.first_child()?, Key::Result(node.owner()))?,
            ForOfStatement => {
                let target = self.slot_of(node.first_child()?.first_child()?.pattern()?)?;
                self.on_expression(node.children().nth(1)?, Use::Iterate(target));
            }
            TSAsExpression => {
                let cast = self.slot(Key::Node(node));
                self.annotate(node.children().last()?, cast);
                self.flow(node.first_child()?, Key::Node(node))?;
            }
            TSInterfaceBody | TSTypeLiteral if holds_server(node) => self.add_object_type(node)?,
            TSTypeAliasDeclaration => {
                let aliased = node.child(TSTypeReference)?.first_child()?;
                self.flow(aliased, Key::Node(node.first_child()?.binding()?))?;
            }
            TSEnumDeclaration => {
                let (text, name) = (self.slot(Key::Constant(Value::Text)), node.first_child()?.binding()?);
                self.make(name, Value::Object(node));
                for member in node.child(TSEnumBody)?.children().filter(|member| member.child(StringLiteral).is_some())
                {
                    self.store(node, member.first_child()?.text(), text);
                }
            }
            ExportDeclaration | ExportNamedDeclaration | ExportDefaultDeclaration | TSExportAssignment => {
                self.add_export(node)?;
            }
            _ => {}
        }
        Some(())
    }

    fn add_function(&mut self, function: Node<'a>) {
        let slot = self.make(function, Value::Function(function));
        if let Some(name) = function.child(Kind::BindingIdentifier) {
            self.copy_to_node(slot, name);
        }
        if let Some(expression) = function.body().filter(|body| !body.is(Kind::FunctionBody)) {
            self.flow(expression, Key::Result(function));
        }
        if let Some(annotation) = function.annotation() {
            let result = self.slot(Key::Result(function));
            self.annotate(annotation, result);
        }
    }

    fn add_class(&mut self, class: Node<'a>) {
        let slot = self.make(class, Value::Class(class));
        if let Some(name) = class.child(Kind::BindingIdentifier) {
            self.copy_to_node(slot, name);
        }
        let this = self.slot(Key::Itself(class));
        self.add(this, Value::Instance(class));
        if let Some(base) = class.superclass().and_then(|base| self.slot_of(base)) {
            self.inherit(class, base);
            self.on(base, Use::Extend(class));
        }
    }

    /// An object type is taken for a class whose fields have their types and no values.
    fn add_object_type(&mut self, body: Node<'a>) -> Option<()> {
        let this = self.slot(Key::Itself(body));
        self.add(this, Value::Instance(body));
        body.children().for_each(|field| _ = self.add_property(field));
        let name = body.parent().child(Kind::BindingIdentifier)?.binding()?;
        self.make(name, Value::Class(body));
        Some(())
    }

    fn add_array(&mut self, array: Node<'a>) {
        self.make(array, Value::Array(array));
        for element in array.children() {
            let elements = self.slot(Key::Property(array, ANY));
            match element.only(Kind::SpreadElement).and_then(Node::first_child) {
                Some(spread) => self.on_expression(spread, Use::Iterate(elements)),
                None => self.on_expression(element, Use::Copy(elements)),
            }
        }
    }

    fn add_property(&mut self, property: Node<'a>) -> Option<()> {
        let list = property.parent();
        let holder = if list.is(Kind::ClassBody) { list.parent() } else { list };
        let name = name_or_any(property);
        if let Some(annotation) = property.annotation() {
            let field = self.slot(Key::Property(holder, name));
            self.annotate(annotation, field);
        }
        let value = property.value()?;
        let value = if property.is_getter() { self.slot(Key::Result(value)) } else { self.slot_of(value)? };
        self.store(holder, name, value);
        Some(())
    }

    fn add_member(&mut self, member: Node<'a>) -> Option<()> {
        let object = self.slot_of(member.object()?)?;
        let target = self.slot(Key::Node(member));
        let is_index = member.key()?.is(Kind::NumericLiteral);
        self.on(object, Use::Load(if is_index { ANY } else { name_or_any(member) }, target));
        Some(())
    }

    fn add_declaration(&mut self, declaration: Node<'a>) -> Option<()> {
        let target = self.slot_of(declaration.pattern()?)?;
        if let Some(value) = declaration.value() {
            self.on_expression(value, Use::Copy(target));
        }
        if let Some(annotation) = declaration.annotation() {
            self.annotate(annotation, target);
        }
        if declaration.is(Kind::AssignmentPattern) {
            let matched = self.slot(Key::Node(declaration));
            self.on(matched, Use::Copy(target));
        }
        // `constructor(private server: Server)` declares a field too.
        let has_modifier =
            declaration.is(Kind::FormalParameter) && declaration.pattern()?.start() > declaration.start();
        if has_modifier {
            self.store(declaration.this_owner()?, declaration.pattern()?.text(), target);
        }
        Some(())
    }

    fn annotate(&mut self, annotation: Node<'a>, target: Slot) {
        match (annotation.kind(), annotation.first_child()) {
            (Kind::TSStringKeyword, _) => self.add(target, Value::Text),
            (Kind::TSTypeLiteral, _) if holds_server(annotation) => self.add(target, Value::Instance(annotation)),
            (Kind::TSUnionType | Kind::TSIntersectionType | Kind::TSTypeParameterInstantiation, _) => {
                annotation.children().for_each(|part| self.annotate(part, target));
            }
            (Kind::TSTypeQuery, Some(name)) => self.on_expression(name, Use::Copy(target)),
            (Kind::TSImportType, _) => self.on_expression(annotation, Use::Instantiate(target)),
            (Kind::TSTypeReference, Some(name))
                if matches!(name.text(), "Promise" | "Pick" | "Partial" | "Readonly") =>
            {
                let inner = annotation.child(Kind::TSTypeParameterInstantiation).and_then(Node::first_child);
                inner.into_iter().for_each(|inner| self.annotate(inner, target));
            }
            (Kind::TSTypeReference, Some(name)) => self.on_expression(name, Use::Instantiate(target)),
            _ => {}
        }
    }

    fn add_assignment(&mut self, assignment: Node<'a>) -> Option<()> {
        let (target, value) = assignment.operands()?;
        let value = self.slot_of(value)?;
        match target.unwrapped().object() {
            Some(object) if target.text() != "module.exports" => {
                self.on_expression(object, Use::Store(name_or_any(target.unwrapped()), value));
            }
            _ => {
                let target = self.slot_of(target)?;
                self.on(value, Use::Copy(target));
            }
        }
        Some(())
    }
}

fn name_or_any(node: Node<'_>) -> &str {
    Some(node.name()).filter(|name| !name.is_empty()).unwrap_or(ANY)
}

/// Other object types are left out, since they would only blur what is known of the values.
fn holds_server(body: Node) -> bool {
    body.children()
        .filter_map(Node::annotation)
        .any(|written| matches!(written.text(), "McpServer" | "Server" | "Client"))
}
