//! What a heading means.

use super::cells::Digits;
use super::grid::{Cell, Line, MOST_COLUMNS};
use oitin_core::model::Currency;
use oitin_core::place_names::words::is_among;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Column {
    Date,
    EndDate,
    Day,
    Start,
    End,
    Duration,
    What,
    /// One of several things that a day's row holds, such as its morning.
    Part,
    Place,
    Address,
    Town,
    Lat,
    Lng,
    From,
    To,
    Mode,
    Kind,
    Bed,
    BedCost,
    Cost,
    Currency,
    Status,
    Reference,
    Note,
    Link,
    Hours,
    Zone,
    EndZone,
    Who,
    Choice,
    Visibility,
    /// Yes or no.
    Private,
    /// What oitin knows a row of its own by.
    Mark,
    PrivateNote,
    #[default]
    Unknown,
}

/// Each column, its name for `--column`, and its headings. Of two headings for one column, the earlier wins.
#[rustfmt::skip]
const HEADINGS: &[(Column, &str, &str)] = &[
    (Column::Date, "date", "date|start date|dates|when|date time|日期|날짜|日付|datum|fecha|data"),
    (Column::EndDate, "end-date", "end date|until date|to date"),
    (Column::Day, "day", "day|days|day no|day number|day id|weekday|day week|tag|día|dia|jour|天|天數|일차|요일|星期"),
    (Column::Start, "start", "start time|time|start|departure time|departure|depart|check in|check in date|slot|time slot|time day|時間|时间|시간|uhrzeit|zeit|hora|heure"),
    (Column::End, "end", "end time|end|until|finish|arrival time|arrival|arrive|check out|check out date|ende"),
    (Column::Duration, "duration", "duration|length|dauer|duración|durée"),
    (Column::What, "activity", "activity|activities|title|subject|item|itinerary|event|plan|what|name|attraction|stop|sight|行程|活動|活动|景點|景点|일정|titel|aktivität|programm|actividad|título|titre|activité"),
    (Column::Part, "part-of-day", "morning|afternoon|evening|night|am|pm|breakfast|lunch|dinner|vormittag|nachmittag|abend|mañana|tarde|noche|上午|下午|晚上|오전|오후|저녁"),
    (Column::Place, "place", "location|place|venue|where|destination|地點|地点|場所|장소|ort|lugar|ubicación|lieu"),
    (Column::Address, "address", "address|addr|地址|주소|adresse|dirección"),
    (Column::Town, "town", "city|town|area|region|城市|도시|stadt|ciudad|ville"),
    (Column::Lat, "latitude", "lat|latitude"),
    (Column::Lng, "longitude", "lng|lon|long|longitude"),
    (Column::From, "from", "from|start location|origin|von|desde|origen|出發地|출발지"),
    (Column::To, "to", "to|end location|nach|bis|hasta|destino|目的地|도착지"),
    (Column::Mode, "mode", "mode|transport|transportation|travel mode|transport mode|交通|교통|verkehrsmittel|transporte"),
    (Column::Kind, "type", "type|category|kind|類型|类型|類別|구분|typ|kategorie|tipo|categoría"),
    (Column::Bed, "hotel", "accommodation|hotel|lodging|stay|overnight|sleep|住宿|숙소|unterkunft|alojamiento|hébergement"),
    (Column::BedCost, "hotel-cost", "hotel cost|hotel price|accommodation cost|accommodation price|lodging cost"),
    (Column::Cost, "cost", "cost|price|amount|budget|費用|费用|비용|kosten|preis|precio|coste|costo|prix"),
    (Column::Currency, "currency", "currency|cur|幣別|통화|währung|moneda|devise"),
    (Column::Status, "status", "status|booking status|booked|confirmed|reserved|gebucht|reservado"),
    (Column::Reference, "reference", "confirmation|confirmation number|confirmation no|confirmation code|booking reference|booking ref|booking number|booking id|reference|ref|pnr|buchungsnummer|localizador|예약번호"),
    (Column::Note, "note", "notes|note|description|desc|details|comment|comments|remarks|tips|備註|备注|메모|비고|notiz|notizen|bemerkung|kommentar|notas|nota|comentario"),
    (Column::Link, "link", "url|link|links|website|map|google maps|map link"),
    (Column::Hours, "hours", "opening hours"),
    (Column::Zone, "time-zone", "time zone|timezone|tz"),
    (Column::EndZone, "end-time-zone", "end time zone"),
    (Column::Who, "who", "who|travellers|travelers"),
    (Column::Choice, "one-of", "one of"),
    (Column::Visibility, "visibility", "visibility|sensitivity|privacy"),
    (Column::Private, "private", "private|confidential|secret|hidden|privat|vertraulich|privé|privado"),
    (Column::Mark, "row-mark", "row mark"),
    (Column::PrivateNote, "private-note", "private note|private notes"),
];
/// A shorter heading that is one letter off is another word.
const SHORTEST_MISSPELT: usize = 7;
const LONGEST_HEADING: usize = 40;
/// A heading means the same without these.
const FILLERS: &str = "name of the est estimated approx";
/// These are currencies only in capitals.
const PLAIN_WORDS: &str = "all top try cup pen mad bob sos gel mop rub ron";

#[derive(Clone, Default)]
pub(super) struct Heading {
    pub text: String,
    pub column: Column,
    /// Its place among the headings for that column, from 1. The user's own choice has 0.
    pub rank: usize,
    /// As in `Cost (EUR)` and `cost_usd`.
    pub currency: Option<Currency>,
    /// As in `Duration (min)`.
    pub unit: Option<&'static str>,
    /// How the prices below it are written.
    pub digits: Digits,
}

impl Column {
    pub fn name(self) -> &'static str {
        HEADINGS.iter().find(|(column, ..)| *column == self).map_or("", |(_, name, _)| name)
    }

    /// By its name, or by one of its headings.
    pub fn named(name: &str) -> Option<Self> {
        let by_name = HEADINGS.iter().find(|(_, own, _)| own.eq_ignore_ascii_case(name));
        by_name.map(|(column, ..)| *column).or_else(|| Some(look_up(&words(name).join(" "))?.0))
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        HEADINGS.iter().filter(|(column, ..)| *column != Self::Mark).map(|(_, name, _)| *name)
    }

    pub fn says_when(self) -> bool {
        matches!(self, Self::Date | Self::Day | Self::Start)
    }

    pub fn says_what(self) -> bool {
        matches!(self, Self::What | Self::Part | Self::To | Self::Bed)
    }

    /// Whether a sheet may have several.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Note | Self::Part | Self::Private | Self::Visibility | Self::PrivateNote)
    }
}

/// The column of a heading, and the heading's rank among those for that column.
fn look_up(heading: &str) -> Option<(Column, usize)> {
    let known = || {
        HEADINGS
            .iter()
            .flat_map(|(column, _, all)| all.split('|').zip(1..).map(|(it, rank)| (it, *column, rank)))
    };
    let is_misspelt = |it: &str| {
        it.len() >= SHORTEST_MISSPELT
            && it.is_ascii()
            && it.len().abs_diff(heading.len()) <= 2
            && strsim::osa_distance(it, heading) == 1
    };
    let found = known().find(|(it, ..)| *it == heading).or_else(|| known().find(|(it, ..)| is_misspelt(it)));
    found.map(|(_, column, rank)| (column, rank))
}

/// In lower case. `StartTime` is two.
fn words(text: &str) -> Vec<String> {
    let spaced = heck::AsSnakeCase(text).to_string();
    spaced.split('_').filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

fn read(text: &str) -> Heading {
    let short = if text.len() > LONGEST_HEADING { String::new() } else { text.replace('€', " eur ") };
    let (all, mut main) = (words(&short), words(short.split(['(', '（', '[']).next().unwrap_or_default()));
    if !main.iter().all(|word| is_among(word, FILLERS)) {
        main.retain(|word| !is_among(word, FILLERS));
    }
    let is_a_code = |word: &&String| {
        !is_among(word, PLAIN_WORDS)
            || (text.contains(&word.to_uppercase()) && text.contains(char::is_lowercase))
    };
    let currency: Option<Currency> =
        all.iter().skip(1).filter(is_a_code).find_map(|word| word.to_uppercase().parse().ok());
    let unit_of = |word: &String| match word.as_str() {
        "min" | "mins" | "minutes" | "minuten" | "minutos" => Some("min"),
        "h" | "hr" | "hrs" | "hours" | "stunden" | "horas" | "heures" => Some("h"),
        _ => None,
    };
    let is_its_unit = |word: &&String| {
        currency.is_some_and(|it| it.as_str().eq_ignore_ascii_case(word))
            || unit_of(word).is_some()
            || *word == "in"
    };
    let measured: Vec<&str> = main.iter().filter(|word| !is_its_unit(word)).map(String::as_str).collect();
    let has_a_unit =
        |(column, _): &(Column, usize)| matches!(column, Column::Cost | Column::BedCost | Column::Duration);
    let numbered = || {
        let (_, rest) = main.split_last().filter(|(last, _)| last.parse::<u8>().is_ok())?;
        look_up(&rest.join(" ")).filter(|(column, _)| *column == Column::What).map(|_| (Column::Part, 1))
    };
    let (column, rank) = look_up(&main.join(" "))
        .or_else(|| look_up(&measured.join(" ")).filter(has_a_unit))
        .or_else(numbered)
        .or_else(|| {
            look_up(&words(short.split_once('/')?.0).join(" ")).map(|(column, rank)| (column, rank + 100))
        })
        .unwrap_or((Column::Unknown, usize::MAX));
    let unit = all.iter().find_map(unit_of);
    Heading { text: text.to_owned(), column, rank, currency, unit, digits: Digits::default() }
}

/// What the cells of a line would mean as headings. `chosen` has the user's own meanings.
pub(super) fn headings(line: &Line, chosen: &[(String, Column)]) -> Vec<Heading> {
    let heading = |(index, cell): (usize, &Cell)| {
        let mut heading = read(if index < MOST_COLUMNS { &cell.text } else { "" });
        if let Some((_, column)) = chosen.iter().rfind(|(text, _)| is_named(text, &cell.text)) {
            (heading.column, heading.rank) = (*column, 0);
        }
        Heading { text: cell.text.clone(), ..heading }
    };
    line.cells.iter().enumerate().map(heading).collect()
}

pub(super) fn is_named(name: &str, heading: &str) -> bool {
    !heading.is_empty()
        && name.to_lowercase().split_whitespace().eq(heading.to_lowercase().split_whitespace())
}

pub(super) fn known(headings: &[Heading]) -> usize {
    headings.iter().filter(|heading| heading.column != Column::Unknown).count()
}

/// Whether a line has several cells, and no date or time among them.
pub(super) fn could_be_a_header(line: &Line) -> bool {
    let is_a_value = |cell: &Cell| {
        cell.text.starts_with(|c: char| c.is_ascii_digit()) && cell.text.contains([':', '/', '-', '.'])
    };
    line.filled().count() >= 2 && !line.filled().any(is_a_value)
}

/// `None` unless enough of a line's cells are headings that we know.
pub(super) fn header(line: &Line, chosen: &[(String, Column)]) -> Option<Vec<Heading>> {
    let headings = could_be_a_header(line).then(|| headings(line, chosen))?;
    let has = |columns: &[Column]| headings.iter().any(|heading| columns.contains(&heading.column));
    let (known, filled) = (known(&headings), line.filled().count());
    let is_a_list = has(&[Column::Link, Column::Lat, Column::Address])
        || (has(&[Column::What, Column::Place]) && has(&[Column::Note, Column::Kind, Column::Town]));
    let is_a_header = (is_a_list || headings.iter().any(|it| it.column.says_when()))
        && (known >= 3 || (known == 2 && filled <= 5) || (has(&[Column::Date]) && filled <= 3));
    (is_a_header || headings.iter().any(|it| it.rank == 0)).then_some(headings)
}
