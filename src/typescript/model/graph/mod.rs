//! Where values flow. Each variable, expression and property is a slot, and values are passed on until none is new.
//! The order of statements plays no part.

mod link;

use rustc_hash::{FxHashMap, FxHashSet};

use super::value::Value;
use crate::typescript::syntax::{Kind, Node};

/// The property that stands for all elements of a list, and for any property of an object.
pub const ANY: &str = "*";
/// A slot with more values than this is searched through an index.
const SHORT: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'a> {
    /// An expression, a pattern, or the declaration of a name.
    Node(Node<'a>),
    Property(Node<'a>, &'a str),
    Result(Node<'a>),
    /// What `this` is in a class, or what importing a program gives.
    Itself(Node<'a>),
    /// The class that a class extends, or the modules that a module exports whole.
    Bases(Node<'a>),
    Constant(Value<'a>),
}

/// What is done with each value of a slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Use<'a> {
    Copy(Slot),
    Load(&'a str, Slot),
    Store(&'a str, Slot),
    Iterate(Slot),
    /// Like loading and storing any property, but only if the value is a collection.
    Element(Slot),
    Insert(Slot),
    Invoke(usize),
    /// The value is a type, and the slot holds one of that type.
    Instantiate(Slot),
    /// The value is the superclass of this class.
    Extend(Node<'a>),
}

pub struct Invocation<'a> {
    pub site: Node<'a>,
    pub arguments: Vec<Option<Slot>>,
    pub result: Option<Slot>,
}

#[derive(Default)]
struct Contents<'a> {
    values: Vec<Value<'a>>,
    uses: Vec<Use<'a>>,
    /// How many values and uses have met each other.
    done: (usize, usize),
    is_queued: bool,
}

#[derive(Default)]
pub struct Graph<'a> {
    slots: FxHashMap<Key<'a>, Slot>,
    contents: Vec<Contents<'a>>,
    long_values: FxHashSet<(Slot, Value<'a>)>,
    inherited_loads: FxHashSet<(Slot, Use<'a>)>,
    invocations: Vec<Invocation<'a>>,
    linked: FxHashSet<(usize, Node<'a>)>,
    queue: Vec<Slot>,
    pub callers: FxHashMap<Node<'a>, Vec<Node<'a>>>,
    pub callees: FxHashMap<Node<'a>, Vec<Node<'a>>>,
}

impl<'a> Graph<'a> {
    pub fn slot(&mut self, key: Key<'a>) -> Slot {
        let next = Slot(self.contents.len() as u32);
        let slot = *self.slots.entry(key).or_insert(next);
        if slot == next {
            self.contents.push(Contents::default());
            if let Key::Constant(value) = key {
                self.add(slot, value);
            }
        }
        slot
    }

    /// `None` for an expression whose value is of no interest, such as a number.
    pub fn slot_of(&mut self, expression: Node<'a>) -> Option<Slot> {
        key_of(expression).map(|key| self.slot(key))
    }

    pub fn values(&self, key: Key<'a>) -> &[Value<'a>] {
        match key {
            Key::Constant(Value::Text) => &[Value::Text],
            _ => self.slots.get(&key).map_or(&[], |slot| &self.contents[slot.0 as usize].values),
        }
    }

    pub fn add(&mut self, slot: Slot, value: Value<'a>) {
        let values = &mut self.contents[slot.0 as usize].values;
        let is_among_first = values.iter().take(SHORT).any(|&known| known == value);
        if is_among_first || (values.len() >= SHORT && !self.long_values.insert((slot, value))) {
            return;
        }
        values.push(value);
        self.enqueue(slot);
    }

    pub fn on(&mut self, slot: Slot, action: Use<'a>) {
        self.contents[slot.0 as usize].uses.push(action);
        self.enqueue(slot);
    }

    pub fn on_expression(&mut self, expression: Node<'a>, action: Use<'a>) {
        if let Some(slot) = self.slot_of(expression) {
            self.on(slot, action);
        }
    }

    pub fn invoke(&mut self, callee: Node<'a>, invocation: Invocation<'a>) {
        self.invocations.push(invocation);
        self.on_expression(callee, Use::Invoke(self.invocations.len() - 1));
    }

    pub fn store(&mut self, holder: Node<'a>, name: &'a str, value: Slot) {
        for name in [name, ANY] {
            let property = self.slot(Key::Property(holder, name));
            self.on(value, Use::Copy(property));
        }
    }

    fn enqueue(&mut self, slot: Slot) {
        let contents = &mut self.contents[slot.0 as usize];
        if !contents.is_queued && !contents.values.is_empty() && !contents.uses.is_empty() {
            contents.is_queued = true;
            self.queue.push(slot);
        }
    }

    pub fn solve(&mut self) {
        // In rounds, so that a slot which many others feed passes their values on together.
        while !self.queue.is_empty() {
            for slot in std::mem::take(&mut self.queue) {
                self.pass_on(slot.0 as usize);
            }
        }
    }

    fn pass_on(&mut self, slot: usize) {
        let contents = &mut self.contents[slot];
        let (values, uses) = (contents.values.len(), contents.uses.len());
        let (old_values, old_uses) = std::mem::replace(&mut contents.done, (values, uses));
        contents.is_queued = false;
        let first_use = if old_values == values { old_uses } else { 0 };
        for use_index in first_use..uses {
            let first_value = if use_index < old_uses { old_values } else { 0 };
            for value_index in first_value..values {
                let contents = &self.contents[slot];
                self.apply(contents.uses[use_index], contents.values[value_index]);
            }
        }
    }

    fn apply(&mut self, action: Use<'a>, value: Value<'a>) {
        match (action, value) {
            (Use::Copy(target), _) => self.add(target, value),
            (Use::Load(name, target), _) => self.load(value, name, target),
            (Use::Store(name, stored), _) => {
                if let Some(holder) = value.holder() {
                    self.store(holder, name, stored);
                }
            }
            // An entry of a map is a list that holds its values.
            (Use::Iterate(target), Value::Map(map)) => self.add(target, Value::Array(map)),
            (Use::Iterate(target), _) => self.load(value, ANY, target),
            (Use::Element(target), Value::Array(_) | Value::Map(_) | Value::Object(_)) => self.load(value, ANY, target),
            (Use::Insert(stored), Value::Array(list) | Value::Map(list)) => self.store(list, ANY, stored),
            (Use::Element(_) | Use::Insert(_), _) => {}
            (Use::Invoke(invocation), _) => self.call(invocation, value),
            (Use::Instantiate(target), Value::Class(class)) => self.copy(Key::Itself(class), target),
            (Use::Instantiate(target), Value::Export(module, name)) => {
                if let Some(value) = Value::of_type(module, name) {
                    self.add(target, value);
                }
            }
            (Use::Instantiate(_), _) => {}
            (Use::Extend(class), Value::Class(base)) => {
                let this_of_base = self.slot(Key::Itself(base));
                self.copy(Key::Itself(class), this_of_base);
            }
            (Use::Extend(class), _) => {
                if let Some(inherited) = value.result(class) {
                    let this = self.slot(Key::Itself(class));
                    self.add(this, inherited);
                }
            }
        }
    }

    fn copy(&mut self, from: Key<'a>, target: Slot) {
        let source = self.slot(from);
        self.on(source, Use::Copy(target));
    }

    fn load(&mut self, value: Value<'a>, name: &'a str, target: Slot) {
        let Some(holder) = value.holder() else {
            return value.member(name).into_iter().for_each(|member| self.add(target, member));
        };
        self.copy(Key::Property(holder, name), target);
        if let Some(&bases) = self.slots.get(&Key::Bases(holder))
            && self.inherited_loads.insert((bases, Use::Load(name, target)))
        {
            self.on(bases, Use::Load(name, target));
        }
    }
}

pub fn key_of(expression: Node) -> Option<Key> {
    use Kind::*;
    // A cast to one of the SDK's types says something of its own.
    let is_cast = expression.is(TSAsExpression) && expression.child(TSTypeReference).is_some();
    let node = if is_cast { expression } else { expression.unwrapped() };
    match node.kind() {
        IdentifierReference | BindingIdentifier => match node.binding() {
            None if node.text() == "exports" => Some(Key::Itself(node.file.root())),
            binding => binding.map(Key::Node),
        },
        ThisExpression => {
            node.this_owner().map(|owner| if owner.is(Class) { Key::Itself(owner) } else { Key::Node(owner) })
        }
        Super => node.this_owner().map(Key::Bases),
        StringLiteral | TemplateLiteral => Some(Key::Constant(Value::Text)),
        StaticMemberExpression if node.text() == "module.exports" => Some(Key::Itself(node.file.root())),
        AssignmentExpression => key_of(node.operands()?.1),
        BinaryExpression => {
            let is_text = |operand: Node| matches!(operand.kind(), StringLiteral | TemplateLiteral);
            node.executed()
                .take(50)
                .any(is_text)
                .then_some(Key::Constant(Value::Text))
                .filter(|_| node.operator() == "+")
        }
        NumericLiteral | BooleanLiteral | NullLiteral | RegExpLiteral | UnaryExpression | UpdateExpression => None,
        _ => Some(Key::Node(node)),
    }
}
