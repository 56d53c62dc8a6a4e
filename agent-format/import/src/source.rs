//! Walking another format's tree, keeping track of what has been read so that the rest can be named.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};

use crate::ReadOptions;
use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::format_rules::{DUPLICATE_FIELD, INPUT_LIMIT, INVALID_VALUE, MISSING_FIELD};
use oitin_core::diagnostic::wording::{quoted, shortened};
use oitin_core::diagnostic::{Diagnostic, Span};
use oitin_core::model::Revision;
use oitin_core::model::record::{HasKind, Leaf, Literal, Spans};
use oitin_core::model::shape::same_word;
use oitin_core::read::Contents;
use oitin_core::read::spelling::{self, Spelling};
use oitin_core::syntax::{Node, NodeKind, Scalar};

/// What an import has to say, and the nodes that it has read.
#[derive(Default)]
pub(super) struct Source {
    findings: RefCell<Vec<Diagnostic>>,
    notices: RefCell<Notices>,
    /// By address, as the copies of a YAML anchor share one span.
    read: RefCell<HashSet<usize>>,
    /// How many dates its stays and ranges have been expanded to.
    dates: Cell<usize>,
    /// How many bytes of text its series have been expanded to.
    repeated_text: Cell<usize>,
    pub(super) revisions: RefCell<Vec<Revision>>,
    pub(super) contents: RefCell<Contents>,
    pub(super) needs_the_trip: Cell<bool>,
    pub(super) options: ReadOptions,
}

/// A short line can stand for a year of nights. This is 270 years of them.
const MOST_DATES: usize = 100_000;

impl Source {
    pub(super) fn new(options: &ReadOptions) -> Self {
        Self { options: options.clone(), ..Self::default() }
    }

    pub(super) fn is_for_merging(&self) -> bool {
        self.options.merging_into.is_some()
    }

    pub(super) fn report(&self, finding: Diagnostic) {
        self.findings.borrow_mut().push(finding);
    }

    pub fn notice(&self, text: impl Into<Notice>) {
        self.notices.borrow_mut().push(text.into().printable());
    }

    pub(super) fn has_errors(&self) -> bool {
        self.findings.borrow().iter().any(Diagnostic::blocks_reading)
    }

    pub(super) fn missing(&self, span: Span, message: impl Into<String>, help: impl Into<Notice>) {
        self.report(Diagnostic::new(&MISSING_FIELD, span, message).help(help));
    }

    pub(super) fn invalid(&self, span: Span, message: impl Into<String>, help: impl Into<Notice>) {
        self.report(Diagnostic::new(&INVALID_VALUE, span, message).help(help));
    }

    /// Adds to the first error what the file was taken for, in case it is no such file.
    pub(super) fn tell_the_format(&self, format: crate::Format) {
        let mut findings = self.findings.borrow_mut();
        let Some(first) = findings.iter_mut().find(|finding| finding.blocks_reading()) else { return };
        let help = format!(
            "{}. The file was taken for the format {}; if the layout is your own, have a model write it down",
            first.help.as_deref().unwrap_or("correct it"),
            format.name()
        );
        *first = first.clone().help(Notice::with(help, oitin_core::diagnostic::Remedy::Transcribe));
    }

    pub(super) fn over_limit(&self, span: Span, message: &str) {
        self.report(
            Diagnostic::new(&INPUT_LIMIT, span, message)
                .help("correct its dates, or split it into several trips"),
        );
    }

    /// What the trip knows, if the text is read to be merged into one.
    pub(super) fn known(&self) -> Option<&crate::KnownTrip> {
        self.options.merging_into.as_ref()
    }

    pub(super) fn dates_spent(&self) -> usize {
        self.dates.get()
    }

    /// Counts dates towards the limit. False once that is passed, which is reported once.
    pub(super) fn spend_dates(&self, count: usize, span: Span) -> bool {
        let before = self.dates.replace(self.dates.get() + count);
        if before <= MOST_DATES && self.dates.get() > MOST_DATES {
            self.over_limit(
                span,
                "the days, stays and date ranges add up to more than the limit of 100,000 dates",
            );
        }
        self.dates.get() <= MOST_DATES
    }

    /// Counts text that is about to be copied towards the limit. False, with a finding, once that is passed.
    pub(super) fn spend_text(&self, bytes: usize, span: Span) -> bool {
        self.repeated_text.set(self.repeated_text.get().saturating_add(bytes));
        let is_within = self.repeated_text.get() <= oitin_core::write::MAX_OUTPUT_BYTES;
        if !is_within {
            self.over_limit(
                span,
                "with each repeating event written out, this trip is over the limit of 64 MiB",
            );
        }
        is_within
    }

    /// Names what was left out, each with how often.
    pub(super) fn no_place_for(&self, counts: &BTreeMap<String, usize>) {
        let named = counts
            .iter()
            .map(|(name, count)| if *count > 1 { format!("{name} ({count} times)") } else { name.clone() });
        if !counts.is_empty() {
            self.notice(format!("no place for: {}", named.collect::<Vec<_>>().join(", ")));
        }
    }

    /// The first few notices, to go at the end of a message, as an import that fails gives none.
    pub(super) fn remarks(&self) -> String {
        self.notices.borrow().iter().take(3).map(|notice| format!("; {notice}")).collect()
    }

    /// Runs `read`, and takes back the errors that it reports, so that they need not cost the whole file.
    pub(super) fn attempt<T>(&self, read: impl FnOnce() -> Option<T>) -> Result<Option<T>, Vec<Diagnostic>> {
        let before = self.findings.borrow().len();
        let value = read();
        let errors = self.findings.borrow_mut().split_off(before);
        if errors.is_empty() { Ok(value) } else { Err(errors) }
    }

    /// [`Self::attempt`], for a trip that is only tried out. It leaves no notice, and counts towards no limit.
    pub(super) fn aside<T>(&self, read: impl FnOnce() -> Option<T>) -> Result<Option<T>, Vec<Diagnostic>> {
        let notices = self.notices.borrow().len();
        let dates = self.dates.get();
        let was_read = self.read.take();
        let result = self.attempt(read);
        self.notices.borrow_mut().truncate(notices);
        self.dates.set(dates);
        self.read.replace(was_read);
        result
    }

    pub(super) fn into_parts(self) -> (Vec<Diagnostic>, Notices) {
        (self.findings.into_inner(), self.notices.into_inner())
    }
}

/// A place in the tree, which may hold nothing. `""`, null and absence are all the same.
#[derive(Clone, Copy)]
pub(super) struct At<'n> {
    node: Option<&'n Node<'n>>,
    /// Its own place, or that of the nearest node above it.
    pub(super) span: Span,
    pub(super) source: &'n Source,
}

fn address(node: &Node<'_>) -> usize {
    std::ptr::from_ref(node).addr()
}

fn is_empty(node: &Node<'_>) -> bool {
    node.value().map_or(node.children.is_empty(), |value| {
        value.scalar == Scalar::Null || value.as_text().is_some_and(|text| text.trim().is_empty())
    })
}

impl<'n> At<'n> {
    pub(super) fn root(node: &'n Node<'n>, source: &'n Source) -> Self {
        report_duplicate_keys(node, source);
        Self { node: None, span: node.head, source }.at(Some(node))
    }

    fn at(self, node: Option<&'n Node<'n>>) -> Self {
        Self {
            node: node.filter(|node| !is_empty(node)),
            span: node.map_or(self.span, |node| node.head),
            ..self
        }
    }

    pub(super) fn exists(self) -> bool {
        self.node.is_some()
    }

    pub(super) fn is(self, kind: NodeKind) -> bool {
        self.node.is_some_and(|node| node.kind == kind)
    }

    pub(super) fn spans(self) -> Spans {
        Spans::at(self.span)
    }

    /// The node, if it is of this kind. One of another kind is reported, once.
    fn expect(self, kind: NodeKind, what: &str) -> Option<&'n Node<'n>> {
        let node = self.node?;
        if node.kind != kind && self.source.read.borrow_mut().insert(address(node)) {
            let name =
                if node.name.is_empty() { "this".to_owned() } else { format!("`{}`", shortened(&node.name)) };
            self.source.invalid(node.head, format!("{name} has the wrong type"), format!("write {what}"));
        }
        (node.kind == kind).then_some(node)
    }

    /// A member, by a path of keys with dots between them.
    pub(super) fn get(self, path: &str) -> Self {
        path.split('.').fold(self, |at, key| {
            let object = at.expect(NodeKind::Object, "keys with values");
            at.at(object.and_then(|object| {
                object
                    .child(key)
                    .or_else(|| object.children.iter().find(|member| same_word(&member.name, key)))
            }))
        })
    }

    /// The first of these members that has a value.
    pub(super) fn any(self, paths: &[&str]) -> Self {
        paths.iter().map(|path| self.get(path)).find(|at| at.exists()).unwrap_or(self.at(None))
    }

    /// The elements of a list, empty ones included so that indices hold.
    pub(super) fn elements(self) -> impl Iterator<Item = Self> {
        self.expect(NodeKind::Array, "a list")
            .into_iter()
            .flat_map(|list| &list.children)
            .map(move |element| self.at(Some(element)))
    }

    pub(super) fn list(self) -> impl Iterator<Item = Self> {
        self.elements().filter(|element| element.exists())
    }

    /// Marks all of it as dealt with.
    pub(super) fn skip(self) {
        self.source.read.borrow_mut().extend(self.node.map(address));
    }

    /// A scalar's text, without counting as having read it.
    pub(super) fn peek(self) -> Option<String> {
        match &self.node?.value()?.scalar {
            Scalar::Literal(literal) => Some(literal.to_string().trim().to_owned()),
            _ => None,
        }
    }

    pub(super) fn text(self) -> Option<String> {
        self.expect(NodeKind::Scalar, "a single value")?;
        self.peek().inspect(|_| self.skip())
    }

    /// A list of strings, or a single one.
    pub(super) fn texts(self) -> Vec<String> {
        if self.is(NodeKind::Array) {
            self.list().filter_map(Self::prose).collect()
        } else {
            self.prose().into_iter().collect()
        }
    }

    /// Whatever it holds, as text.
    pub(super) fn prose(self) -> Option<String> {
        let node = self.node?;
        let parts: Vec<String> = match node.kind {
            NodeKind::Array => self.texts(),
            NodeKind::Object => node
                .children
                .iter()
                .filter_map(|member| self.at(Some(member)).labelled(&member.name))
                .collect(),
            _ => return self.text(),
        };
        self.skip();
        Some(parts.join("; ")).filter(|text| !text.is_empty())
    }

    fn labelled(self, key: &str) -> Option<String> {
        let mut label = key.replace('_', " ");
        label.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        Some(format!("{label}: {}", self.prose()?))
    }

    /// `Dress code: casual`, for each of these members that has a value.
    pub(super) fn facts(self, keys: &[&str]) -> Vec<String> {
        keys.iter().filter_map(|key| self.get(key).labelled(key.rsplit('.').next().unwrap_or(key))).collect()
    }

    /// The members that nothing has read, as [`Self::facts`] gives them.
    pub(super) fn leftovers(self) -> Vec<String> {
        self.leftovers_except("")
    }

    /// `key` stays unread, and so is named as having no place.
    pub(super) fn leftovers_except(self, key: &str) -> Vec<String> {
        let members = self
            .node
            .filter(|node| node.kind == NodeKind::Object)
            .into_iter()
            .flat_map(|node| &node.children);
        members
            .filter(|member| member.name != key && !self.is_touched(member))
            .filter_map(|member| self.at(Some(member)).labelled(&member.name))
            .collect()
    }

    fn is_touched(self, node: &Node<'_>) -> bool {
        self.source.read.borrow().contains(&address(node))
            || node.children.iter().any(|child| self.is_touched(child))
    }

    fn judged<T: Leaf + HasKind>(self, may_suggest: bool) -> Option<Result<T, Spelling>> {
        let text = Literal::text(self.peek()?);
        let exact = if let Scalar::Literal(literal) = &self.node?.value()?.scalar {
            T::from_literal(literal).filter(|_| !T::KIND.lacks_its_time(literal))
        } else {
            None
        };
        Some(exact.map_or_else(
            || match spelling::judge(T::KIND, &text, "", may_suggest) {
                Spelling::Respelt(meant) | Spelling::Synonym(meant, _) => {
                    T::from_literal(&meant).ok_or_else(|| Spelling::Invalid {
                        why: "is out of range".to_owned(),
                        help: format!("write {}", spelling::expectation(T::KIND)),
                        likely: None,
                    })
                }
                invalid => Err(invalid),
            },
            Ok,
        ))
    }

    /// A value in any spelling that has one reading. Any other is an error.
    pub(super) fn value<T: Leaf + HasKind>(self) -> Option<T> {
        let node = self.expect(NodeKind::Scalar, "a single value")?;
        let is_first_reading = self.source.read.borrow_mut().insert(address(node));
        let may_suggest = self.source.findings.borrow().len() < 100;
        match self.judged(may_suggest)? {
            Err(Spelling::Invalid { why, help, .. }) if is_first_reading => {
                self.source.invalid(
                    node.head,
                    format!("invalid `{}`: {} {why}", node.name, quoted(self.peek()?)),
                    help,
                );
                None
            }
            judged => judged.ok(),
        }
    }

    /// Like [`Self::value`], but text that is no such value is left unread, to be kept as text or named.
    pub(super) fn value_if_clear<T: Leaf + HasKind>(self) -> Option<T> {
        self.judged(false)?.ok().inspect(|_| self.skip())
    }

    /// One of a fixed set of words.
    pub(super) fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Option<T> {
        let text = self.text()?;
        let chosen = choices.iter().find(|(word, _)| same_word(word, &text)).map(|(_, value)| *value);
        if chosen.is_none() {
            let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
            self.source.invalid(
                self.span,
                format!("invalid `{}`: {} is not an allowed value", self.node?.name, quoted(text)),
                format!("write one of {}", words.join(", ")),
            );
        }
        chosen
    }

    /// A member that must be there.
    pub(super) fn require(self, path: &str, owner: &str) -> Self {
        let member = self.get(path);
        if !member.exists() && self.node.is_none_or(|node| node.kind == NodeKind::Object) {
            self.source.missing(
                member.span,
                format!("{owner} has no `{path}`"),
                "add it; an import guesses nothing",
            );
        }
        member
    }

    pub(super) fn report_unread(self) {
        // By convention, such a key only holds YAML anchors, which are read where they are used.
        let members = self.node.into_iter().flat_map(|root| &root.children);
        members
            .filter(|it| it.name.starts_with(['.', '_']) || it.name.starts_with("x-"))
            .for_each(|it| self.at(Some(it)).skip());
        let mut counts = BTreeMap::new();
        self.node.into_iter().for_each(|root| self.collect_unread(root, "", &mut counts));
        self.source.no_place_for(&counts);
    }

    fn collect_unread(self, node: &Node<'_>, path: &str, counts: &mut BTreeMap<String, usize>) {
        if self.source.read.borrow().contains(&address(node)) || !has_content(node) {
            return;
        }
        if node.kind == NodeKind::Scalar || (!path.is_empty() && !self.is_touched(node)) {
            return *counts.entry(path.trim_start_matches('.').to_owned()).or_default() += 1;
        }
        for child in &node.children {
            let step = if node.kind == NodeKind::Array {
                "[]".to_owned()
            } else {
                format!(".{}", shortened(&child.name))
            };
            self.collect_unread(child, &format!("{path}{step}"), counts);
        }
    }
}

fn has_content(node: &Node<'_>) -> bool {
    !is_empty(node) && (node.kind == NodeKind::Scalar || node.children.iter().any(has_content))
}

fn report_duplicate_keys(node: &Node<'_>, source: &Source) {
    let mut seen = HashMap::new();
    for child in &node.children {
        if let Some(first) =
            (node.kind == NodeKind::Object).then(|| seen.insert(&child.name, child.name_span)).flatten()
        {
            let finding = Diagnostic::new(
                &DUPLICATE_FIELD,
                child.name_span,
                format!("`{}` is given twice", shortened(&child.name)),
            );
            source.report(
                finding
                    .related(first, "first given here")
                    .help("join the two, or keep the one that is right"),
            );
        }
        report_duplicate_keys(child, source);
    }
}
