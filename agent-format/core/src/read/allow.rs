//! `// oitin: allow` comments, and the text that each one covers.

use crate::diagnostic::Span;
use crate::syntax::Node;

pub struct Allow {
    pub comment: Span,
    /// The rules and groups that it names.
    pub names: Vec<String>,
    /// `None` where no node follows it.
    pub covers: Option<Span>,
    pub covers_file: bool,
    pub reason: Option<String>,
}

impl Allow {
    /// The rules and groups that these comments allow for the whole file.
    pub fn file_wide(allows: &[Self]) -> impl Iterator<Item = &str> {
        allows.iter().filter(|allow| allow.covers_file).flat_map(|allow| &allow.names).map(String::as_str)
    }

    pub fn whole_file(name: &str) -> Self {
        let covers = Some(Span::new(0, usize::MAX));
        Self {
            comment: Span::default(),
            names: vec![name.to_owned()],
            covers,
            covers_file: true,
            reason: None,
        }
    }
}

pub(super) fn collect(text: &str, comments: &[Span], nodes: &[Node<'_>]) -> Vec<Allow> {
    let directives = comments.iter().filter_map(|&comment| {
        let content = comment.of(text).trim_start_matches(['/', '*', '#']).trim_end_matches("*/").trim();
        let rest = content.strip_prefix("oitin:")?.trim_start().strip_prefix("allow")?;
        let (names, reason) = rest.split_once("--").or_else(|| rest.split_once('—')).unwrap_or((rest, ""));
        let names = names
            .split([' ', '\t', ',', '(', ')'])
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect();
        let covers_file = nodes.first().is_some_and(|first| comment.end() <= first.span.start());
        let trails = !text[..comment.start()].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
        let covers =
            if covers_file { Some(Span::new(0, text.len())) } else { covered(nodes, None, comment, trails) };
        Some(Allow {
            comment,
            names,
            covers,
            covers_file,
            reason: Some(reason.trim().to_owned()).filter(|it| !it.is_empty()),
        })
    });
    directives.collect()
}

fn covered(siblings: &[Node<'_>], parent: Option<Span>, comment: Span, trails: bool) -> Option<Span> {
    let next = siblings.partition_point(|node| node.span.start() < comment.start());
    match next.checked_sub(1).map(|index| &siblings[index]) {
        Some(node) if node.span.contains(comment) => {
            covered(&node.children, Some(node.span), comment, trails)
        }
        previous if trails => previous.map(|node| node.span).or(parent),
        _ => siblings.get(next).map(|node| node.span),
    }
}
