//! Remembered answers, which also break cycles.
//!
//! A question that comes up again while it is being answered gets an empty placeholder. An answer that used a
//! placeholder is provisional: it is remembered only until that outer question has its own answer.

use std::cell::{Cell, RefCell};
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A provisional answer becomes final after this many tries, so that a large cycle costs no more than linear time.
const MAX_TRIES: u8 = 3;

/// The questions that are being answered, in all the memos of one model.
#[derive(Default)]
pub struct OpenQuestions {
    /// Their serial numbers, outermost first.
    stack: RefCell<Vec<u32>>,
    next_serial: Cell<u32>,
    /// The outermost question whose placeholder the answer in progress has used.
    outermost_used: Cell<Option<Question>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Question {
    /// Its position in the stack.
    depth: u32,
    serial: u32,
}

impl OpenQuestions {
    pub fn depth(&self) -> usize {
        self.stack.borrow().len()
    }

    fn push(&self) -> Question {
        let serial = self.next_serial.replace(self.next_serial.get() + 1);
        let question = Question { depth: self.depth() as u32, serial };
        self.stack.borrow_mut().push(serial);
        question
    }

    fn is_open(&self, question: Question) -> bool {
        self.stack.borrow().get(question.depth as usize) == Some(&question.serial)
    }

    fn note_use_of(&self, question: Option<Question>) {
        self.outermost_used.set(self.outermost_used.get().into_iter().chain(question).min());
    }
}

#[derive(Clone, Copy)]
struct Entry<Answer> {
    answer: Answer,
    /// For a placeholder or a provisional answer: it holds while this question is open.
    depends_on: Option<Question>,
    tries: u8,
}

pub struct Memo<Key, Answer> {
    /// Into `entries`, so that a question is looked up once although it is stored twice.
    indices: RefCell<FxHashMap<Key, u32>>,
    entries: RefCell<Vec<Entry<Answer>>>,
}

impl<Key, Answer> Default for Memo<Key, Answer> {
    fn default() -> Self {
        Self { indices: RefCell::default(), entries: RefCell::default() }
    }
}

impl<Key: Copy + Eq + Hash, Answer: Copy + Default> Memo<Key, Answer> {
    pub fn get(&self, open: &OpenQuestions, key: Key, work: impl FnOnce() -> Answer) -> Answer {
        let next_index = self.entries.borrow().len() as u32;
        let index = *self.indices.borrow_mut().entry(key).or_insert(next_index) as usize;
        let known = self.entries.borrow().get(index).copied();
        if let Some(entry) = known.filter(|entry| entry.depends_on.is_none_or(|question| open.is_open(question))) {
            open.note_use_of(entry.depends_on);
            return entry.answer;
        }
        let tries = known.map_or(1, |entry| entry.tries + 1);
        let question = open.push();
        let placeholder = Entry { answer: Answer::default(), depends_on: Some(question), tries };
        match known {
            Some(_) => self.entries.borrow_mut()[index] = placeholder,
            None => self.entries.borrow_mut().push(placeholder),
        }

        let used_by_caller = open.outermost_used.take();
        let answer = work();
        let used = open.outermost_used.replace(used_by_caller);
        open.stack.borrow_mut().pop();

        let depends_on = used.filter(|used| used.depth < question.depth && tries < MAX_TRIES);
        open.note_use_of(depends_on);
        self.entries.borrow_mut()[index] = Entry { answer, depends_on, tries };
        answer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two questions, each of which adds its own bit to the other's answer.
    fn ask(memo: &Memo<u8, u8>, open: &OpenQuestions, bit: u8) -> u8 {
        memo.get(open, bit, || bit | ask(memo, open, 3 - bit))
    }

    #[test]
    fn an_answer_from_within_a_cycle_is_worked_out_again() {
        let (memo, open) = (Memo::default(), OpenQuestions::default());
        assert_eq!([ask(&memo, &open, 1), ask(&memo, &open, 2)], [3, 3]);
    }
}
