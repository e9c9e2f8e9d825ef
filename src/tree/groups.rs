//! Many short lists in one allocation.

/// A list under each of the keys 0, 1, 2 and so on.
#[derive(Default)]
pub struct Groups<Item> {
    /// Where the list of each key starts in `items`, and then where the last one ends.
    starts: Vec<u32>,
    items: Vec<Item>,
}

impl<Item: Copy + Default> Groups<Item> {
    /// Items of one key keep their order. Every key is below `key_count`.
    pub fn new(key_count: usize, pairs: impl Iterator<Item = (usize, Item)> + Clone) -> Self {
        let mut starts = vec![0; key_count + 1];
        pairs.clone().for_each(|(key, _)| starts[key + 1] += 1);
        for key in 0..key_count {
            starts[key + 1] += starts[key];
        }
        let mut items = vec![Item::default(); starts[key_count] as usize];
        let mut free_places = starts.clone();
        for (key, item) in pairs {
            items[free_places[key] as usize] = item;
            free_places[key] += 1;
        }
        Self { starts, items }
    }

    pub fn get(&self, key: usize) -> &[Item] {
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_gets_its_items_in_their_order() {
        let groups = Groups::new(3, [(2, 'c'), (0, 'b'), (2, 'a')].into_iter());
        assert_eq!([0, 1, 2].map(|key| String::from_iter(groups.get(key))), ["b", "", "ca"]);
    }
}
