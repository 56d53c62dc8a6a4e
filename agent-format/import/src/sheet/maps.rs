//! The placemarks of a KML file and the waypoints of a GPX file.

use encoding_rs::Encoding;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::columns::Column;
use super::dates::DayName;
use super::table::{Row, Table};
use crate::patterns::pattern;
use crate::source::Source;
use oitin_core::diagnostic::Span;
use oitin_core::diagnostic::wording::{counted, quoted};
use oitin_core::syntax::MAX_DEPTH;

pattern!(LINE_BREAK = r"(?i)<(?:br|/p|/div|/li|/tr)\b[^>]*>");
pattern!(LINK = r#"(?i)<(?:a|img)\b[^>]*?\b(href|src)=["']([^"']+)"#);
pattern!(TAG = r"</?[a-zA-Z][^>]*>");

/// Holds a place's day in a map of ours that has several days to a layer.
const DAY_FIELD: &str = "Day";

/// An element that is open.
#[derive(Default)]
struct Open {
    name: String,
    attributes: Vec<(String, String)>,
    text: String,
    start: usize,
    /// What its children have said of a place.
    known: Vec<(Column, String)>,
    others: Vec<(String, String)>,
    /// For a folder, its name and the day that this names.
    title: Option<String>,
    day: Option<usize>,
    is_a_shape: bool,
}

impl Open {
    fn new(tag: &BytesStart<'_>, start: usize) -> Self {
        let attribute = |it: quick_xml::events::attributes::Attribute<'_>| {
            let value: &str = &it.value;
            (it.key.local_name().as_ref().to_owned(), unescape(value).unwrap_or(value.into()).into_owned())
        };
        Self {
            name: tag.local_name().as_ref().to_owned(),
            attributes: tag.attributes().flatten().map(attribute).collect(),
            start,
            ..Self::default()
        }
    }

    fn attribute(&self, name: &str) -> String {
        self.attributes
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value.clone())
            .unwrap_or_default()
    }
}

/// The encoding that an XML file declares, if it is one that ASCII can declare.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let Event::Decl(declaration) = Reader::from_reader(bytes).read_event().ok()? else { return None };
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
}

/// My Maps writes a description as HTML.
fn without_markup(html: &str) -> String {
    let text = TAG.replace_all(&LINE_BREAK.replace_all(html, "\n"), "").replace("&nbsp;", " ");
    unescape(&text).map_or(text.clone(), |text| text.into_owned())
}

/// Our own maps put a place's status and visibility after its name. Any other keeps its name, but what it calls
/// private is so all the same, as it may be ours after a round through a map program.
fn name_and_marks(whole: String, is_ours: bool) -> Vec<(Column, String)> {
    let mut cells = Vec::new();
    let mut name = whole.as_str();
    while let Some((rest, mark)) = name.strip_suffix(')').and_then(|it| it.rsplit_once(" (")) {
        let column = match mark {
            "private" | "admin" => Column::Visibility,
            "cancelled" | "skipped" | "tentative" => Column::Status,
            _ => break,
        };
        cells.push((column, mark.to_owned()));
        name = rest;
    }
    cells.push((Column::What, if is_ours { name.to_owned() } else { whole.clone() }));
    cells
}

#[derive(Default)]
struct Walk {
    table: Table,
    open: Vec<Open>,
    shapes: usize,
    /// The addresses of maps that it only points to.
    linked_maps: Vec<String>,
    /// Whether oitin wrote it.
    is_ours: bool,
}

pub(super) fn table(text: &str, source: &Source) -> Option<Table> {
    let text = text
        .strip_prefix('\u{feff}')
        .map_or(text.into(), |rest| std::borrow::Cow::from(format!("   {rest}")));
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    let is_ours = ["<!-- Written by oitin. -->", r#"creator="oitin""#].iter().any(|mark| text.contains(mark));
    let mut walk = Walk { is_ours, ..Walk::default() };
    let fault = loop {
        let start = reader.buffer_position() as usize;
        let text = match reader.read_event() {
            Ok(Event::Start(_)) if walk.open.len() >= MAX_DEPTH => {
                break format!("it is nested over {MAX_DEPTH} deep");
            }
            Ok(Event::Start(tag)) => {
                walk.open.push(Open::new(&tag, start));
                continue;
            }
            Ok(Event::End(_)) => {
                walk.close(reader.buffer_position() as usize);
                continue;
            }
            Ok(Event::Text(text)) => text.to_string(),
            Ok(Event::CData(text)) => text.to_string(),
            Ok(Event::GeneralRef(name)) => {
                let written = format!("&{};", &*name);
                unescape(&written).map_or(written.clone(), |text| text.into_owned())
            }
            Ok(Event::Eof) if walk.open.is_empty() => return walk.finish(source),
            Ok(Event::Eof) => break "it is cut short".to_owned(),
            Ok(_) => continue,
            Err(error) => break error.to_string(),
        };
        walk.open.last_mut().into_iter().for_each(|open| open.text += &text);
    };
    let at = Span::at(text.floor_char_boundary(reader.buffer_position() as usize));
    source.invalid(at, format!("this map cannot be read: {fault}"), "export it again");
    None
}

impl Walk {
    fn close(&mut self, end: usize) {
        let Some(mut closed) = self.open.pop() else { return };
        let span = Span::new(closed.start, end);
        let text = closed.text.trim().replace("\r\n", "\n").replace('\r', "\n");
        let parent = self.open.last().map(|it| it.name.clone()).unwrap_or_default();
        let of_parent = self.open.last().map(|it| it.attribute("name")).unwrap_or_default();
        // HTML that stands in a description as elements is a part of its text.
        if self.open.iter().any(|it| it.name == "description") {
            let link = Some(closed.attribute("href"))
                .filter(|it| !it.is_empty())
                .map(|it| format!(" href=\"{it}\""));
            let written = format!("<{0}{1}>{2}</{0}>", closed.name, link.unwrap_or_default(), closed.text);
            return self.open.last_mut().into_iter().for_each(|parent| parent.text += &written);
        }
        let is_a_link_to_a_map = self.open.iter().any(|it| it.name == "NetworkLink");
        let place = self.open.iter_mut().rfind(|it| matches!(it.name.as_str(), "Placemark" | "wpt"));
        match (parent.as_str(), closed.name.as_str(), place) {
            (_, "Placemark" | "wpt", _) => {
                closed
                    .known
                    .extend([(Column::Lat, closed.attribute("lat")), (Column::Lng, closed.attribute("lon"))]);
                self.place(closed, span);
            }
            ("Placemark" | "wpt", "name", Some(place)) => {
                place.known.extend(name_and_marks(text, self.is_ours))
            }
            ("wpt", "cmt", Some(place)) if self.is_ours => place.known.push((Column::Address, text)),
            ("wpt", "desc" | "cmt", Some(place)) => place.known.push((Column::Note, text)),
            ("Placemark", "description", Some(place)) => {
                place.known.push((Column::Note, without_markup(&text)));
                for link in LINK.captures_iter(&text) {
                    let address = without_markup(&link[2]);
                    if link[1].eq_ignore_ascii_case("href") {
                        place.known.push((Column::Link, address))
                    } else {
                        place.others.push(("Picture".to_owned(), address))
                    }
                }
            }
            (_, "href", None) if is_a_link_to_a_map => self.linked_maps.push(text),
            ("Document" | "Folder" | "metadata" | "gpx", "description" | "desc", None) if !self.is_ours => {
                let links = LINK.captures_iter(&text).map(|link| without_markup(&link[2]));
                self.table
                    .asides
                    .extend([without_markup(&text)].into_iter().chain(links).filter(|it| !it.is_empty()));
            }
            ("Data", "value", Some(place)) if of_parent == DAY_FIELD && self.is_ours => {
                place.day = DayName::read(&text, span).map(|name| self.table.begin_day(name.titled()));
            }
            ("Placemark", "address", Some(place)) => place.known.push((Column::Address, text)),
            ("wpt", "type", Some(place)) => place.known.push((Column::Kind, text)),
            ("wpt" | "Placemark", "link", Some(place)) => {
                place.known.push((Column::Link, closed.attribute("href")))
            }
            ("wpt", "url", Some(place)) => place.known.push((Column::Link, text)),
            ("Point", "coordinates", Some(place)) => {
                place
                    .known
                    .extend([Column::Lng, Column::Lat].into_iter().zip(text.split(',').map(str::to_owned)));
            }
            ("Data", "value", Some(place)) => place.others.push((of_parent, text)),
            (_, "SimpleData", Some(place)) => place.others.push((closed.attribute("name"), text)),
            (_, "LineString" | "Polygon" | "Track", Some(place)) => place.is_a_shape = true,
            ("gpx", "trk" | "rte", _) => self.shapes += 1,
            ("Document" | "metadata" | "gpx", "name", None) if self.table.title.is_none() => {
                self.table.title = Some(text)
            }
            ("Folder", "name", None) => {
                let name = DayName::read(&text, span)
                    .filter(|name| name.is_dated() && !(self.is_ours && text.starts_with("Days ")));
                let day = name.map(|name| self.table.begin_day(name.titled()));
                self.open
                    .last_mut()
                    .into_iter()
                    .for_each(|folder| (folder.title, folder.day) = (Some(text.clone()), day));
            }
            _ => {}
        }
    }

    fn place(&mut self, Open { mut known, mut others, is_a_shape, day, .. }: Open, span: Span) {
        if is_a_shape && !known.iter().any(|(column, cell)| *column == Column::Lat && !cell.is_empty()) {
            self.shapes += 1;
            return;
        }
        if !known.iter().any(|(column, name)| *column == Column::What && !name.is_empty()) {
            known.push((Column::What, format!("Place {}", self.table.rows.len() + 1)));
        }
        others.extend(self.open.iter().rev().find_map(|it| Some(("Layer".to_owned(), it.title.clone()?))));
        let day = day.or(self.open.iter().rev().find_map(|folder| folder.day));
        self.table.rows.push(Row::of(known, others, day, span));
    }

    fn finish(self, source: &Source) -> Option<Table> {
        if let Some(address) = self.linked_maps.first().map(quoted) {
            let help = "export the map itself; in My Maps, untick the box that keeps it up to date";
            if self.table.rows.is_empty() {
                source.missing(
                    Span::at(0),
                    format!("this holds no places, only a link to a map at {address}"),
                    help,
                );
                return None;
            }
            source.notice(format!("left out the map that it links to, at {address}; {help}"));
        }
        if self.shapes > 0 {
            source.notice(format!("left out {} other than points", counted(self.shapes, "shape")));
        }
        Some(Table { is_a_list: true, ..self.table })
    }
}
