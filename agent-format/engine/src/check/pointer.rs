//! Where a finding is in a JSON document, as a JSON Pointer.

use oitin_core::diagnostic::Span;
use oitin_core::syntax::{self, Dialect, Node, NodeKind};

/// Empty for a text that is not JSON.
pub(super) struct Pointers<'a>(Option<Node<'a>>);

impl<'a> Pointers<'a> {
    pub(super) fn of(json: Option<&'a str>) -> Self {
        Self(json.and_then(|text| syntax::parse(text, Some(Dialect::Json)).nodes.into_iter().next()))
    }

    pub(super) fn to(&self, span: Span) -> Option<String> {
        let mut node = self.0.as_ref()?;
        let mut pointer = String::new();
        // A finding about a whole record is shown at its first member, key and all.
        while let Some(child) =
            node.child_around(span).filter(|child| node.kind == NodeKind::Array || child.span != span)
        {
            let index = node.children.element_offset(child)?;
            let step = if node.kind == NodeKind::Array {
                index.to_string()
            } else {
                child.name.replace('~', "~0").replace('/', "~1")
            };
            pointer.extend(["/", &step]);
            node = child;
        }
        Some(pointer)
    }
}
