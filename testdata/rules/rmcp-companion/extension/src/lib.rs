pub fn notes() {}
