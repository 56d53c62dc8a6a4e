//! Our tree against the kdl crate's, on whole documents.

use kdl::{KdlDocument, KdlValue};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::scan::Tolerance;
use crate::model::record::Literal;
use crate::syntax::node::{Node, Scalar};

#[derive(Debug, PartialEq)]
struct Plain {
    name: String,
    /// Each with its key, if it is a property.
    entries: Vec<(Option<String>, String)>,
    children: Vec<Plain>,
}

fn ours(nodes: &[Node<'_>]) -> Vec<Plain> {
    let value = |scalar: &Scalar<'_>| match scalar {
        Scalar::Literal(Literal::Text(text)) => format!("{text:?}"),
        Scalar::Literal(other) => other.to_string(),
        other => format!("{other:?}"),
    };
    let plain = |node: &Node<'_>| Plain {
        name: node.name.to_string(),
        entries: node
            .entries
            .iter()
            .map(|it| (it.key.as_ref().map(|(key, _)| key.to_string()), value(&it.value.scalar)))
            .collect(),
        children: ours(&node.children),
    };
    nodes.iter().map(plain).collect()
}

fn theirs(document: &KdlDocument) -> Vec<Plain> {
    let value = |value: &KdlValue| match value {
        KdlValue::String(text) => format!("{text:?}"),
        KdlValue::Integer(number) => number.to_string(),
        KdlValue::Float(number) if number.is_finite() => number.to_string(),
        KdlValue::Float(_) => "Inexact".to_owned(),
        KdlValue::Bool(flag) => flag.to_string(),
        KdlValue::Null => "Null".to_owned(),
    };
    let plain = |node: &kdl::KdlNode| Plain {
        name: node.name().value().to_owned(),
        entries: node
            .entries()
            .iter()
            .map(|it| (it.name().map(|key| key.value().to_owned()), value(it.value())))
            .collect(),
        children: node.children().map(theirs).unwrap_or_default(),
    };
    document.nodes().iter().map(plain).collect()
}

const STRINGS: &[&str] = &[
    "stop",
    "a-b",
    "京都",
    "x:y",
    "-",
    "\"\"",
    "\"a b\"",
    r#""\n\"\u{e9}\s""#,
    "\"a\\\n  b\"",
    r##"#"a"\b"#"##,
    "\"\"\"\n  two\n   lines\n  \"\"\"",
    "\"// {\"",
];
const OTHER_VALUES: &[&str] =
    &["1", "-0.25", "+7", "1_000", "0x1F", "0b11", "1e3", "2.5E-2", "#true", "#null", "#inf"];
const SPACES: &[&str] = &[" ", " ", " ", "\t", " /* c /* d */ */ ", " \\\n ", " \\ // c\n", "\u{a0}"];
const ENDS: &[&str] = &["\n", "\n", "\r\n", ";", "; ", " // c\n", "\n\n"];

fn entry() -> impl Strategy<Value = String> {
    let value = prop_oneof![select(STRINGS), select(OTHER_VALUES)];
    let parts = (
        select(SPACES),
        select(&["", "", "", "/-"][..]),
        option::of(select(STRINGS)),
        select(&["", "", "(t)"][..]),
        value,
    );
    parts.prop_map(|(space, dash, key, annotation, value)| {
        format!("{space}{dash}{}{annotation}{value}", key.map(|key| format!("{key}=")).unwrap_or_default())
    })
}

fn nodes(blocks: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let node = (
        select(&["", "", "", "/-", "/- ", "(t)"][..]),
        select(STRINGS),
        vec(entry(), 0..4),
        blocks,
        select(ENDS),
    );
    let text = node.prop_map(|(prefix, name, entries, block, end)| {
        // The crate refuses a `;` after a node that is commented out, although KDL allows it.
        let end = if prefix.starts_with("/-") { "\n" } else { end };
        format!("{prefix}{name}{}{block}{end}", entries.concat())
    });
    vec(text, 0..4).prop_map(|nodes| nodes.concat())
}

fn document() -> impl Strategy<Value = String> {
    nodes(Just(String::new())).prop_recursive(3, 12, 3, |inner| {
        let block = (select(&[" {", " {\n", " /-{"][..]), inner)
            .prop_map(|(opening, inner)| format!("{opening}{inner}}}"));
        nodes(prop_oneof![Just(String::new()), block])
    })
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(20_270_416), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_valid_document_gives_the_same_tree(text in document()) {
        let tree = super::parse(&text, 0, Tolerance::AnyKdl);
        prop_assert_eq!(tree.findings.diagnostics().collect::<Vec<_>>(), []);
        prop_assert_eq!(ours(&tree.nodes), theirs(&KdlDocument::parse_v2(&text).unwrap()));
    }

    #[test]
    fn a_valid_document_is_laid_out_and_keeps_its_tree(text in document()) {
        let formatted = oitin::format(&text).unwrap();
        let tree = |text: &str| ours(&super::parse(text, 0, Tolerance::AnyKdl).nodes);
        prop_assert_eq!(tree(&formatted), tree(&text));
    }

    #[test]
    fn what_both_take_with_a_character_missing_gives_the_same_tree(mut text in document(), at in any::<Index>()) {
        if !text.is_empty() {
            text.remove(text.floor_char_boundary(at.index(text.len())));
        }
        let tree = super::parse(&text, 0, Tolerance::AnyKdl);
        if let Ok(document) = KdlDocument::parse_v2(&text) && tree.findings.is_empty() {
            prop_assert_eq!(ours(&tree.nodes), theirs(&document));
        }
    }
}
