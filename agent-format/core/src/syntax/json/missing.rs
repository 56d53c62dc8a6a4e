//! Counting the closing brackets that a JSON text lacks.

use crate::syntax::node::NodeKind;

#[derive(Clone, Copy, Default)]
pub(super) struct Missing {
    braces: isize,
    brackets: isize,
}

impl Missing {
    pub(super) fn count(text: &str) -> Self {
        let mut missing = Self::default();
        let mut is_in_string = false;
        let mut bytes = text.bytes();
        while let Some(byte) = bytes.next() {
            match byte {
                b'\\' => _ = bytes.next(),
                b'"' => is_in_string = !is_in_string,
                b'\n' => is_in_string = false,
                _ if is_in_string => {}
                b'{' => missing.braces += 1,
                b'}' => missing.braces -= 1,
                b'[' => missing.brackets += 1,
                b']' => missing.brackets -= 1,
                _ => {}
            }
        }
        missing
    }

    /// Whether closers of this kind are missing, and none of the other kind is extra.
    pub(super) fn is_short_of(self, kind: NodeKind) -> bool {
        let (own, other) = if kind == NodeKind::Object {
            (self.braces, self.brackets)
        } else {
            (self.brackets, self.braces)
        };
        own > 0 && other >= 0
    }
}
