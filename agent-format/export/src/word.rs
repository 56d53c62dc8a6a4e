//! A Word file, with real headings, lists, tables and links.

use docx_rs::{
    AbstractNumbering, Docx, Hyperlink, HyperlinkType, IndentLevel, Level, LevelJc, LevelText, LineSpacing,
    NumberFormat, Numbering, NumberingId, PageMargin, Paragraph, Run, RunFonts, Shading, SpecialIndentType,
    Start, Style, StyleType, Table, TableCell, TableCellMargins, TableLayoutType, TableRow, WidthType,
};

use super::sheet::{Block, Text};

/// Lengths are in twentieths of a point, and sizes of type in half points. The page is A4.
const MARGIN: i32 = 1134;
const TEXT_WIDTH: usize = 11906 - 2 * 1134;
const INDENT: i32 = 320;
const ACCENT: &str = "0B6B6B";
/// The id of the bullets. The crate keeps 1 for its own numbering.
const BULLETS: usize = 2;

/// `None` only if the crate cannot write to memory.
pub(super) fn write(blocks: &[Block]) -> Option<Vec<u8>> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    blocks.iter().fold(blank(), add).build().pack(&mut bytes).ok()?;
    Some(bytes.into_inner())
}

fn blank() -> Docx {
    let style = |id: &str, name: &str, size: usize| {
        Style::new(id, StyleType::Paragraph).name(name).based_on("Normal").size(size).bold().color(ACCENT)
    };
    let level = |depth: usize| {
        let bullet = LevelText::new(if depth == 0 { "•" } else { "–" });
        Level::new(depth, Start::new(1), NumberFormat::new("bullet"), bullet, LevelJc::new("left")).indent(
            Some(INDENT * (depth as i32 + 1)),
            Some(SpecialIndentType::Hanging(INDENT)),
            None,
            None,
        )
    };
    Docx::new()
        .page_margin(PageMargin::new().top(MARGIN).bottom(MARGIN).left(MARGIN).right(MARGIN))
        .default_fonts(RunFonts::new().ascii("Calibri").hi_ansi("Calibri"))
        .default_size(21)
        .add_style(style("Title", "Title", 44).line_spacing(LineSpacing::new().after(120)))
        .add_style(
            style("Heading1", "heading 1", 28)
                .outline_lvl(0)
                .line_spacing(LineSpacing::new().before(300).after(80)),
        )
        .add_abstract_numbering(
            (0..3).map(level).fold(AbstractNumbering::new(BULLETS), AbstractNumbering::add_level),
        )
        .add_numbering(Numbering::new(BULLETS, BULLETS))
}

fn add(document: Docx, block: &Block) -> Docx {
    let spaced = |paragraph: Paragraph, before: u32, after: u32| {
        paragraph.line_spacing(LineSpacing::new().before(before).after(after))
    };
    match block {
        Block::Title(text) => document.add_paragraph(paragraph(&[text.into()]).style("Title")),
        Block::Heading(text) => {
            document.add_paragraph(paragraph(&[text.into()]).style("Heading1").keep_next(true))
        }
        Block::Paragraph(line) => document.add_paragraph(spaced(paragraph(line), 80, 80)),
        Block::List(items) => items.iter().fold(document, |document, (depth, line)| {
            let item = paragraph(line).numbering(NumberingId::new(BULLETS), IndentLevel::new(*depth));
            document.add_paragraph(spaced(item, if *depth == 0 { 60 } else { 0 }, 0))
        }),
        Block::Table(columns, rows) => document.add_table(table(columns, rows)),
    }
}

fn paragraph(line: &[Text]) -> Paragraph {
    line.iter().fold(Paragraph::new(), |paragraph, text| {
        let mut run = Run::new().add_text(&text.text);
        if text.is_bold {
            run = run.bold();
        }
        if text.is_struck {
            run = run.strike();
        }
        match &text.link {
            Some(url) => paragraph.add_hyperlink(
                Hyperlink::new(url, HyperlinkType::External).add_run(run.color(ACCENT).underline("single")),
            ),
            None => paragraph.add_run(run),
        }
    })
}

fn table(columns: &[(&str, usize)], rows: &[Vec<Text>]) -> Table {
    let shares: usize = columns.iter().map(|(_, share)| share).sum();
    let widths: Vec<usize> = columns.iter().map(|(_, share)| TEXT_WIDTH * share / shares).collect();
    let cell = |text: &Text, width: usize| {
        TableCell::new().add_paragraph(paragraph(std::slice::from_ref(text))).width(width, WidthType::Dxa)
    };
    let head = columns.iter().zip(&widths).map(|((name, _), width)| {
        cell(&Text { is_bold: true, ..name.into() }, *width).shading(Shading::new().fill("E9F2F0"))
    });
    let body =
        rows.iter().map(|texts| texts.iter().zip(&widths).map(|(text, width)| cell(text, *width)).collect());
    let rows = std::iter::once(head.collect()).chain(body).map(|cells| TableRow::new(cells).cant_split());
    Table::new(rows.collect())
        .layout(TableLayoutType::Fixed)
        .width(TEXT_WIDTH, WidthType::Dxa)
        .margins(TableCellMargins::new().margin(50, 80, 50, 80))
        .set_grid(widths.clone())
}
