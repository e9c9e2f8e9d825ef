//! Names: where they are declared, and where they are used.

use super::{Kind, Node};

impl<'a> Node<'a> {
    /// Where this name is declared. `None` for a global.
    pub fn binding(self) -> Option<Self> {
        Some(Self::new(self.file, self.file.symbols[self.entry().symbol? as usize].binding?))
    }

    /// Every use, in this file, of the name that this node declares or uses.
    pub fn references(self) -> impl Iterator<Item = Self> + Clone {
        let symbol = self.entry().symbol.map(|symbol| &self.file.symbols[symbol as usize]);
        symbol.into_iter().flat_map(|symbol| &symbol.references).map(move |&index| Self::new(self.file, index))
    }

    pub fn reads(self) -> impl Iterator<Item = Self> + Clone {
        self.references().filter(|reference| !reference.is_written())
    }

    /// The declarations, outside this node, of the names that it uses.
    pub fn free_names(self) -> impl Iterator<Item = Self> + Clone {
        let used = self.descendants().filter(|node| node.is(Kind::IdentifierReference));
        used.filter_map(Self::binding).filter(move |&binding| !self.contains(binding))
    }

    /// The names that this statement declares for those that follow it.
    pub fn declared_names(self) -> impl Iterator<Item = Self> + Clone {
        let names = self.descendants().filter(|node| node.is(Kind::BindingIdentifier));
        names.filter(move |name| name.is_visible_at(self.parent()))
    }

    /// The class or object that `this` stands for here.
    pub fn this_owner(self) -> Option<Self> {
        let member = self.ancestors().find(|node| matches!(node.kind(), Kind::Function | Kind::PropertyDefinition))?;
        let holder = if member.is(Kind::Function) { member.parent().parent() } else { member.parent() };
        holder.only(Kind::ObjectExpression).or(holder.parent().only(Kind::Class))
    }

    /// The value that this name is given where it is declared, if it is never given another.
    pub fn definition(self) -> Option<Self> {
        let binding = self.binding()?;
        let declarator = binding.parent().only(Kind::VariableDeclarator)?;
        declarator.value().filter(|_| !binding.references().any(Self::is_written)).map(Self::unwrapped)
    }

    /// The name that is declared with this expression as its value.
    pub fn stored_as(self) -> Option<Self> {
        let outer = self.wrapped();
        let declarator =
            outer.parent().only(Kind::VariableDeclarator).filter(|parent| parent.value() == Some(outer))?;
        declarator.pattern()?.only(Kind::BindingIdentifier)
    }

    /// The statement that declares this name and no other, unless it is exported.
    pub fn own_declaration(self) -> Option<Self> {
        let declaration = self.binding()?.parent().only(Kind::VariableDeclarator)?.parent();
        (declaration.children().count() == 1 && declaration.parent().is_block()).then_some(declaration)
    }

    /// The statement that does nothing but evaluate this expression.
    pub fn own_statement(self) -> Option<Self> {
        let outer = self.wrapped();
        let is_voided = outer.parent().is(Kind::UnaryExpression) && outer.parent().text().starts_with("void");
        let statement = if is_voided { outer.parent().parent() } else { outer.parent() };
        statement.only(Kind::ExpressionStatement).filter(|statement| statement.parent().is_block())
    }

    /// Can code at `place` use the name that this node declares?
    pub fn is_visible_at(self, place: Self) -> bool {
        let starts_at = if self.parent().is_function() { self.parent().parent() } else { self };
        let is_scope =
            |node: &Self| node.is_block() || node.is_function() || node.is_loop() || node.is(Kind::CatchClause);
        starts_at.ancestors().find(is_scope).is_some_and(|scope| scope.contains(place))
    }
}
