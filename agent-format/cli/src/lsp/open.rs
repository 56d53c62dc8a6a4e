//! A text that is open in the editor, with the library's answers in the protocol's terms.

use std::cell::OnceCell;

use anyhow::{Result, anyhow};
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{
    CodeAction, CodeActionKind, CompletionItem, CompletionItemKind, Diagnostic, DiagnosticRelatedInformation,
    DiagnosticSeverity, Hover, HoverContents, Location, MarkupContent, MarkupKind, NumberOrString, Position,
    Range, TextEdit, Uri, WorkspaceEdit,
};

use oitin_engine::{Change, Checked, Checker, Edit, Ending, Engine, Outcome, Severity, Span, editor};

use crate::files::Input;
use crate::settings::Finder;

/// An editor grows slow with more, and nobody reads them.
const MOST_FINDINGS: usize = 1000;

pub struct Open {
    uri: Uri,
    lines: LineIndex,
    checker: Checker,
    checked: Checked,
    /// Why its `oitin.toml` could not be followed.
    settings_fault: Option<String>,
    arrangement: OnceCell<Option<CodeAction>>,
}

impl Open {
    /// `None` for a file that is not ours to check. The settings are read each time, so a change to them shows at once.
    pub fn new(uri: Uri, text: String) -> Option<Self> {
        let path = url::Url::parse(uri.as_str()).ok().and_then(|url| url.to_file_path().ok());
        // An editor sends every KDL file, and most of those are other programs' settings.
        if path.as_ref().is_some_and(|path| !crate::discover::is_itinerary(path))
            && !text.contains("itinerary")
        {
            return None;
        }
        let (checker, settings_fault) = match path.map(|path| Finder::default().unless_excluded(&Input(path)))
        {
            Some(Ok(settings)) => (settings?.checker.clone(), None),
            Some(Err(error)) => (Checker::default(), Some(format!("{error:#}"))),
            None => (Checker::default(), None),
        };
        Some(Self {
            uri,
            // The protocol also ends a line at a carriage return alone. This keeps every offset.
            lines: LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n")),
            checked: checker.check("", &text),
            checker,
            settings_fault,
            arrangement: OnceCell::new(),
        })
    }

    fn text(&self) -> &str {
        self.checked.text()
    }

    fn position(&self, offset: usize) -> Position {
        let place = TextSize::try_from(offset).ok().and_then(|offset| self.lines.try_line_col(offset));
        let wide = place.and_then(|place| self.lines.to_wide(WideEncoding::Utf16, place));
        wide.map(|wide| Position::new(wide.line, wide.col)).unwrap_or_default()
    }

    fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start()), self.position(span.end()))
    }

    /// A place past the end of its line is at that end.
    fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(whole) = self.lines.line(line) else { return self.text().len() };
        let length = self.text()[whole].trim_end_matches(['\r', '\n']).len();
        let col = character.min(whole.len().into());
        let column = self
            .lines
            .to_utf8(WideEncoding::Utf16, WideLineCol { line, col })
            .map_or(0, |place| place.col as usize);
        self.text().floor_char_boundary(usize::from(whole.start()) + column.min(length))
    }

    fn edit(&self, edits: Vec<TextEdit>) -> WorkspaceEdit {
        WorkspaceEdit::new([(self.uri.clone(), edits)].into())
    }

    fn edits(&self, edits: &[Edit]) -> WorkspaceEdit {
        self.edit(edits.iter().map(|edit| TextEdit::new(self.range(edit.span), edit.text.clone())).collect())
    }

    fn replacement(&self, text: String) -> Vec<TextEdit> {
        let whole = Range::new(Position::default(), self.position(self.text().len()));
        if text == self.text() { Vec::new() } else { vec![TextEdit::new(whole, text)] }
    }

    fn diagnostic(&self, finding: &oitin_engine::Diagnostic) -> Diagnostic {
        let related = finding.related.iter().map(|label| DiagnosticRelatedInformation {
            location: Location::new(self.uri.clone(), self.range(label.span)),
            message: label.text.clone(),
        });
        Diagnostic {
            range: self.range(finding.span),
            severity: Some(match finding.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                _ => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(finding.rule.name().to_owned())),
            source: Some("oitin".to_owned()),
            message: finding
                .help
                .iter()
                .fold(finding.message.clone(), |message, help| format!("{message}\n{help}")),
            related_information: Some(related.collect()),
            ..Diagnostic::default()
        }
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let fault =
            self.settings_fault.iter().map(|fault| Diagnostic::new_simple(Range::default(), fault.clone()));
        fault
            .chain(self.checked.diagnostics().take(MOST_FINDINGS).map(|finding| self.diagnostic(&finding)))
            .collect()
    }

    pub fn actions(&self, range: Range) -> Vec<CodeAction> {
        let asked = self.offset(range.start)..=self.offset(range.end);
        let is_here = |it: &oitin_engine::Diagnostic| {
            it.span.start() <= *asked.end() && *asked.start() <= it.span.end()
        };
        let here = self.checked.diagnostics().filter(is_here);
        let mut actions = Vec::new();
        for finding in here.take(MOST_FINDINGS) {
            let offered = finding
                .fix
                .iter()
                .map(|fix| (fix, true))
                .chain(finding.suggestion.iter().map(|fix| (&**fix, false)));
            actions.extend(offered.map(|(fix, is_certain)| CodeAction {
                title: fix.title.clone(),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![self.diagnostic(&finding)]),
                edit: Some(self.edits(&fix.edits)),
                is_preferred: Some(is_certain),
                ..CodeAction::default()
            }));
        }
        if self.checked.diagnostics().any(|finding| finding.fix.is_some())
            && let Some(repaired) = self.after(&Change::Repair)
        {
            actions.push(CodeAction {
                title: "repair every slip".to_owned(),
                kind: Some(CodeActionKind::SOURCE_FIX_ALL),
                edit: Some(self.edit(self.replacement(repaired.checked.text().to_owned()))),
                ..CodeAction::default()
            });
        }
        // An editor asks at each move of the cursor, so the search runs only at a fault, and once for a text.
        if self.checked.mendable().any(|it| is_here(&it)) {
            actions.extend(self.arrangement.get_or_init(|| self.arranging()).clone());
        }
        actions
    }

    fn after(&self, change: &Change) -> Option<Outcome> {
        Engine::open("", self.text(), self.checker.clone()).apply(change).ok()
    }

    fn arranging(&self) -> Option<CodeAction> {
        let arranged =
            self.after(&Change::Arrange(Default::default())).filter(|it| it.result == Ending::Arranged)?;
        let said = arranged
            .changes
            .iter()
            .map(|it| it.message.clone())
            .chain(arranged.notices.words(Default::default()));
        Some(CodeAction {
            title: format!("arrange: {}", said.collect::<Vec<_>>().join("; ")),
            kind: Some(CodeActionKind::QUICKFIX),
            edit: Some(self.edit(self.replacement(arranged.checked.text().to_owned()))),
            ..CodeAction::default()
        })
    }

    pub fn completions(&self, position: Position) -> Vec<CompletionItem> {
        let typed = self.range(editor::word_before(self.text(), self.offset(position)));
        let item = |it: editor::Completion| CompletionItem {
            text_edit: Some(TextEdit::new(typed, it.label.clone()).into()),
            kind: Some(if it.is_field { CompletionItemKind::FIELD } else { CompletionItemKind::VALUE }),
            ..CompletionItem::new_simple(it.label, it.detail)
        };
        editor::completions(self.text(), self.offset(position)).into_iter().map(item).collect()
    }

    pub fn formatted(&self) -> Result<Vec<TextEdit>> {
        Ok(self.replacement(oitin_engine::format(self.text())?))
    }

    pub fn definition(&self, position: Position) -> Option<Location> {
        Some(Location::new(
            self.uri.clone(),
            self.range(editor::definition(self.text(), self.offset(position))?),
        ))
    }

    pub fn hover(&self, position: Position) -> Option<Hover> {
        let value = editor::hover(self.text(), self.offset(position))?;
        Some(Hover {
            contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::PlainText, value }),
            range: None,
        })
    }

    pub fn rename(&self, position: Position, name: &str) -> Result<WorkspaceEdit> {
        Ok(self.edits(&editor::rename(self.text(), self.offset(position), name).map_err(|why| anyhow!(why))?))
    }
}
