//! The agenda for a terminal.

use unicode_width::UnicodeWidthStr;

use super::agenda::{Agenda, Row};
use oitin_core::diagnostic::wording::printable;
use oitin_core::timeline::Subject;

const WIDTH: usize = 80;
/// Room for `~08:35+2` and a space.
const TIME_WIDTH: usize = 9;
const TEXT_COLUMN: usize = 1 + 2 * TIME_WIDTH;

#[derive(Default)]
struct Screen(String);

pub(super) fn write(agenda: &Agenda<'_>) -> String {
    let mut screen = Screen::default();
    screen.line("", 0, &agenda.title, None);
    screen.line("", 0, &agenda.dates, None);
    if agenda.has_estimates() {
        screen.line("", 0, "A time with ~ is inferred: the earliest that the plan allows.", None);
    }
    for day in &agenda.days {
        screen.0.push('\n');
        screen.line("", 0, &day.heading(), None);
        day.note.iter().for_each(|note| screen.line("", 2, note, None));
        day.rows.iter().for_each(|row| screen.row(row, ""));
        agenda.daylight(day).iter().for_each(|sun| screen.line("  Sun", TEXT_COLUMN, sun, None));
        day.night.iter().for_each(|night| screen.line("  Night", TEXT_COLUMN, night, None));
        day.cost.iter().for_each(|cost| screen.line("  Cost", TEXT_COLUMN, cost, None));
    }
    let sections = agenda.sections.iter().map(|section| (section.title(), &section.lines));
    for (title, lines) in sections.chain([("Not checked", &agenda.not_checked)]) {
        screen.0.push('\n');
        screen.line("", 0, title, None);
        lines.iter().for_each(|line| screen.line("  -", 4, line, None));
    }
    screen.0
}

impl Screen {
    /// `text` wrapped from `column` on, with `left` before its first line and `right` at that line's end.
    fn line(&mut self, left: &str, column: usize, text: &str, right: Option<&str>) {
        let text = printable(text);
        let column = column.max(left.width() + usize::from(!left.is_empty()));
        let room = WIDTH.saturating_sub(column + right.map_or(0, |right| right.width() + 2)).max(10);
        let options = textwrap::Options::new(room).word_splitter(textwrap::WordSplitter::NoHyphenation);
        for (index, line) in textwrap::wrap(&text, options).iter().enumerate() {
            let (left, right) = if index == 0 { (left, right) } else { ("", None) };
            self.0 += &format!("{left}{}{line}", " ".repeat(column - left.width()));
            if let Some(right) = right {
                self.0 += &format!(
                    "{}{right}",
                    " ".repeat(WIDTH.saturating_sub(column + line.width() + right.width()).max(1))
                );
            }
            self.0.push('\n');
        }
    }

    fn row(&mut self, row: &Row<'_>, bullet: &str) {
        let [start, end] = [&row.start, &row.end].map(|time| match time {
            // The digits line up, whether or not there is a ~ before them.
            Some(time) => format!("{}{time}", if time.is_stated { " " } else { "" }),
            None => String::new(),
        });
        let kind = match row.subject {
            Subject::Route(_) if bullet.is_empty() => "→",
            Subject::Note(_) if bullet.is_empty() => "·",
            _ => bullet,
        };
        let left = format!(" {start:<TIME_WIDTH$}{end:<TIME_WIDTH$}{kind}");
        let column = TEXT_COLUMN + if kind.is_empty() { 0 } else { kind.width() + 1 };
        self.line(
            left.trim_end(),
            column,
            &(row.title.clone() + &row.marks_in_brackets()),
            row.cost.as_deref(),
        );
        let facts: Vec<&str> =
            row.facts.iter().chain(&row.zone_change).chain(&row.slack).map(String::as_str).collect();
        let details = (!facts.is_empty())
            .then(|| facts.join(", "))
            .into_iter()
            .chain(row.rides.iter().chain(&row.about.details).cloned());
        for detail in details.chain(row.about.alts.iter().map(|alt| format!("or {}", alt.name))) {
            self.line("", column + 2, &detail, None);
        }
        row.options.iter().for_each(|option| self.row(option, "  -"));
    }
}
