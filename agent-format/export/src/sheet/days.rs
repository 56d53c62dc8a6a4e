//! The layout with everything, day by day.

use super::blocks::{Block, Line, Text, sections};
use crate::agenda::{Agenda, Purpose, Row};

pub(super) fn blocks(agenda: &Agenda<'_>) -> Vec<Block> {
    let labelled =
        |label: &str, text: &String| Block::Paragraph(vec![Text::bold(label), " ".into(), text.into()]);
    let list = |rows: &[Row<'_>]| {
        (!rows.is_empty()).then(|| Block::List(rows.iter().flat_map(|row| item(row, 0)).collect()))
    };
    let mut blocks = Vec::new();
    for day in &agenda.days {
        blocks.push(Block::Heading(day.heading()));
        blocks.extend(day.note.as_ref().map(|note| Block::Paragraph(vec![note.into()])));
        blocks.extend(list(&day.rows));
        blocks.extend(
            list(&day.to_schedule)
                .into_iter()
                .flat_map(|list| [Block::Paragraph(vec![Text::bold("To schedule")]), list]),
        );
        blocks.extend(day.night.as_ref().map(|night| labelled("Night:", night)));
        blocks.extend(day.cost.as_ref().map(|cost| labelled("Cost:", cost)));
    }
    blocks.extend(sections(agenda, |_| true));
    blocks
}

fn item(row: &Row<'_>, depth: usize) -> Vec<(usize, Line)> {
    let about = &row.about;
    let is_struck = row.is_called_off();
    let is_bold = row.subject.stop().is_some() && row.purpose == Purpose::Item;
    let mut line: Line = row.times().map(|times| (times + " ").into()).into_iter().collect();
    line.push(Text { text: row.title.clone(), is_bold, is_struck, link: about.link.clone() });
    line.extend((!row.marks.is_empty()).then(|| format!(" ({})", row.marks.join(", ")).into()));
    let facts = row.ending.iter().chain(&row.facts).chain(&row.zone_change).map(Text::from);
    let cost = row.cost.iter().map(|cost| Text { is_struck, ..cost.into() });
    let links = row
        .directions
        .iter()
        .map(|url| Text::link("Directions", url))
        .chain(row.maps.iter().map(|(label, url)| Text::link(label, url)));
    line.extend(facts.chain(cost).chain(links).flat_map(|fact| [" · ".into(), fact]));

    let mut items = vec![(depth, line)];
    items.extend(row.rides.iter().map(|ride| (depth + 1, vec![Text::from(ride)])));
    let texts = about.goal.iter().chain(&about.addr).chain(&about.note).chain(&about.details);
    items.extend(texts.map(|text| (depth + 1, vec![text.into()])));
    for alt in &about.alts {
        let name = Text { link: alt.map.clone(), ..Text::bold(&alt.name) };
        items.push((depth + 1, vec!["Or ".into(), name, format!(": {}", alt.rest).into()]));
    }
    items.extend(row.options.iter().flat_map(|option| item(option, depth + 1)));
    items
}
