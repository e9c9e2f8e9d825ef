//! How values flow through calls, and through the methods that the language itself has.

use super::graph::{ANY, Graph, Invocation, Key, Slot, Use};
use super::value::Value;
use crate::typescript::syntax::{Kind, Node};

/// Methods that give a string, whatever they are called on.
const TEXT_METHODS: [&str; 7] = ["join", "trim", "replace", "replaceAll", "toString", "toLowerCase", "toUpperCase"];

impl<'a> Graph<'a> {
    pub(super) fn add_call(&mut self, call: Node<'a>) -> Option<()> {
        let (callee, result) = (call.callee()?, self.slot(Key::Node(call)));
        let before_spread = call.arguments().take_while(|argument| !argument.is(Kind::SpreadElement));
        let arguments = before_spread.map(|argument| self.slot_of(argument)).collect();
        self.invoke(callee, Invocation { site: call, arguments, result: Some(result) });
        match callee.object() {
            Some(receiver)
                if receiver.is_global("Object") || receiver.is_global("Promise") || receiver.is_global("Array") =>
            {
                self.add_static_builtin(call, result)
            }
            Some(receiver) => self.add_builtin_method(call, receiver, result),
            None if callee.is_global("Map") || callee.is_global("Set") => {
                let is_map = callee.text() == "Map";
                self.add(result, if is_map { Value::Map(call) } else { Value::Array(call) });
                let elements = self.slot(Key::Property(call, ANY));
                let items = if is_map { self.slot(Key::Node(callee)) } else { elements };
                self.on_expression(call.argument(0)?, Use::Iterate(items));
                is_map.then(|| self.on(items, Use::Load(ANY, elements)))
            }
            None => callee.is_global("String").then(|| self.add(result, Value::Text)),
        }
    }

    fn add_static_builtin(&mut self, call: Node<'a>, result: Slot) -> Option<()> {
        let first = call.argument(0)?;
        match call.callee_name() {
            "freeze" | "values" | "assign" | "resolve" | "all" | "from" => {
                call.arguments().for_each(|argument| self.on_expression(argument, Use::Copy(result)));
            }
            "entries" => {
                self.add(result, Value::Map(call));
                let values = self.slot(Key::Property(call, ANY));
                self.on_expression(first, Use::Load(ANY, values));
            }
            "defineProperty" => {
                let getter = self.slot(Key::Result(call.argument(2)?.property("get")?.value()?));
                self.on_expression(first, Use::Store(call.argument(1)?.string()?, getter));
            }
            _ => {}
        }
        Some(())
    }

    /// The methods of arrays, maps, functions and promises. A promise is taken for the value that it gives.
    fn add_builtin_method(&mut self, call: Node<'a>, receiver: Node<'a>, result: Slot) -> Option<()> {
        let method = call.callee_name();
        if TEXT_METHODS.contains(&method) && receiver.chain_root().name() != "z" {
            self.add(result, Value::Text);
        }
        let receiver = self.slot_of(receiver)?;
        match method {
            "bind" | "filter" | "slice" | "sort" | "toSorted" | "flat" | "entries" | "catch" | "finally" => {
                self.on(receiver, Use::Copy(result));
            }
            "concat" => {
                self.on(receiver, Use::Copy(result));
                call.arguments().for_each(|argument| self.on_expression(argument, Use::Copy(result)));
            }
            "get" | "find" | "at" | "pop" | "shift" => self.on(receiver, Use::Element(result)),
            "values" => {
                self.add(result, Value::Array(call));
                let elements = self.slot(Key::Property(call, ANY));
                self.on(receiver, Use::Element(elements));
            }
            "push" | "unshift" | "add" | "set" => {
                let last = call.arguments().last()?;
                let stored = self.slot(Key::Node(call.callee()?.key()?));
                match last.only(Kind::SpreadElement).and_then(Node::first_child) {
                    Some(spread) => self.on_expression(spread, Use::Iterate(stored)),
                    None => self.on_expression(last, Use::Copy(stored)),
                }
                self.on(receiver, Use::Insert(stored));
            }
            "then" => {
                self.invoke(
                    call.argument(0)?,
                    Invocation { site: call, arguments: vec![Some(receiver)], result: Some(result) },
                );
            }
            "call" => {
                let arguments = call.arguments().skip(1).map(|argument| self.slot_of(argument)).collect();
                self.invoke(call.receiver()?, Invocation { site: call, arguments, result: Some(result) });
            }
            "forEach" | "map" | "flatMap" => {
                let element = self.slot(Key::Node(call.callee()?.key()?));
                let is_of_entries = call.receiver()?.calls_global("Object", "entries");
                self.on(receiver, if is_of_entries { Use::Iterate(element) } else { Use::Element(element) });
                self.add(result, Value::Array(call));
                let mapped = Some(self.slot(Key::Property(call, ANY)));
                self.invoke(
                    call.argument(0)?,
                    Invocation { site: call, arguments: vec![Some(element)], result: mapped },
                );
            }
            _ => {}
        }
        Some(())
    }
}
