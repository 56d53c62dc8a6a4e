//! What a heading means.

use oitin_core::model::Currency;
use oitin_core::place_names::words::is_among;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Column {
    Date,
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
    Unknown,
}

/// Each column, what a notice calls it, and its headings. Of two headings for one column, the earlier wins.
#[rustfmt::skip]
const HEADINGS: &[(Column, &str, &str)] = &[
    (Column::Date, "the date", "date|start date|dates|when|date time|日期|날짜|日付|datum|fecha|data"),
    (Column::Day, "the day", "day|day no|day number|day id|weekday|day of week|tag|día|dia|jour|天|天數|일차|요일|星期"),
    (Column::Start, "the time", "start time|time|start|departure time|departure|depart|slot|time slot|時間|时间|시간|uhrzeit|zeit|hora|heure"),
    (Column::End, "the end", "end time|end|until|finish|arrival time|arrival|arrive|ende"),
    (Column::Duration, "the length", "duration|length|dauer|duración|durée"),
    (Column::What, "what happens", "activity|activities|title|subject|item|itinerary|event|plan|what|name|attraction|stop|sight|行程|活動|活动|景點|景点|일정|titel|aktivität|programm|actividad|título|titre|activité"),
    (Column::Part, "things to do", "morning|afternoon|evening|night|am|pm|breakfast|lunch|dinner|vormittag|nachmittag|abend|mañana|tarde|noche|上午|下午|晚上|오전|오후|저녁"),
    (Column::Place, "the place", "location|place|venue|where|destination|地點|地点|場所|장소|ort|lugar|ubicación|lieu"),
    (Column::Address, "the address", "address|addr|地址|주소|adresse|dirección"),
    (Column::Town, "the town", "city|town|area|region|城市|도시|stadt|ciudad|ville"),
    (Column::Lat, "the latitude", "lat|latitude"),
    (Column::Lng, "the longitude", "lng|lon|long|longitude"),
    (Column::From, "where a journey starts", "from|from name|start location|origin|von|desde|origen|出發地|출발지"),
    (Column::To, "where it ends", "to|to name|end location|nach|bis|hasta|destino|目的地|도착지"),
    (Column::Mode, "the mode", "mode|transport|transportation|travel mode|transport mode|交通|교통|verkehrsmittel|transporte"),
    (Column::Kind, "the kind", "type|category|kind|類型|类型|類別|구분|typ|kategorie|tipo|categoría"),
    (Column::Bed, "the bed", "accommodation|hotel|lodging|stay|overnight|sleep|住宿|숙소|unterkunft|alojamiento|hébergement"),
    (Column::BedCost, "the bed's price", "hotel cost|hotel price|accommodation cost|accommodation price|lodging cost"),
    (Column::Cost, "the price", "cost|price|amount|estimated cost|est cost|budget|費用|费用|비용|kosten|preis|precio|coste|costo|prix"),
    (Column::Currency, "the currency", "currency|cur|幣別|통화|währung|moneda|devise"),
    (Column::Status, "the status", "status|booked|confirmed|reserved|gebucht|reservado"),
    (Column::Reference, "the booking's reference", "confirmation|confirmation number|confirmation no|confirmation code|booking reference|booking ref|booking number|booking id|reference|ref|pnr|buchungsnummer|localizador|예약번호"),
    (Column::Note, "a note", "notes|note|description|details|comment|comments|remarks|tips|備註|备注|메모|비고|notiz|notizen|bemerkung|kommentar|notas|nota|comentario"),
    (Column::Link, "a link", "url|link|links|website|map|google maps|map link"),
    (Column::Hours, "the opening hours", "opening hours"),
    (Column::Zone, "the time zone", "time zone|timezone|tz"),
    (Column::EndZone, "the time zone at the end", "end time zone"),
    (Column::Who, "who goes", "who|travellers|travelers"),
    (Column::Choice, "a choice", "one of"),
    (Column::Visibility, "who may see it", "visibility|sensitivity|privacy"),
    (Column::Private, "whether it is private", "private|confidential|secret|hidden|privat|vertraulich|privé|privado"),
    (Column::Mark, "oitin's mark", "row mark"),
    (Column::PrivateNote, "the private note", "private note|private notes"),
];
/// A shorter heading that is one letter off is another word.
const SHORTEST_MISSPELT: usize = 7;
const LONGEST_HEADING: usize = 40;

pub(super) struct Heading {
    pub text: String,
    pub column: Column,
    /// As in `Cost (EUR)` and `cost_usd`.
    pub currency: Option<Currency>,
}

impl Column {
    pub fn meaning(self) -> &'static str {
        HEADINGS.iter().find(|(column, ..)| *column == self).map_or("", |(_, meaning, _)| meaning)
    }
}

/// The column of a heading, and the heading's rank among those for that column.
fn look_up(heading: &str) -> Option<(Column, usize)> {
    let known = || {
        HEADINGS
            .iter()
            .flat_map(|(column, _, all)| all.split('|').enumerate().map(|(rank, it)| (it, *column, rank)))
    };
    let is_misspelt =
        |it: &str| it.len() >= SHORTEST_MISSPELT && it.is_ascii() && strsim::osa_distance(it, heading) == 1;
    let found = known().find(|(it, ..)| *it == heading).or_else(|| known().find(|(it, ..)| is_misspelt(it)));
    found.map(|(_, column, rank)| (column, rank))
}

fn read(text: &str) -> (Heading, usize) {
    let lower = if text.len() > LONGEST_HEADING {
        String::new()
    } else {
        text.to_lowercase().replace('€', " eur ")
    };
    let words = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric())
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let (all, main) = (words(&lower), words(lower.split(['(', '（', '[']).next().unwrap_or_default()));
    let currency: Option<Currency> = all.iter().skip(1).find_map(|word| word.to_uppercase().parse().ok());
    let is_its_currency = |word: &&String| {
        currency.is_some_and(|it| it.as_str().eq_ignore_ascii_case(word)) || is_among(word, "in")
    };
    let priced: Vec<&str> = main.iter().filter(|word| !is_its_currency(word)).map(String::as_str).collect();
    let numbered = main
        .split_last()
        .filter(|(last, _)| last.parse::<u8>().is_ok())
        .and_then(|(_, rest)| look_up(&rest.join(" ")));
    let (column, rank) = look_up(&main.join(" "))
        .or_else(|| {
            look_up(&priced.join(" ")).filter(|(column, _)| matches!(column, Column::Cost | Column::BedCost))
        })
        .or(numbered.filter(|(column, _)| *column == Column::What).map(|_| (Column::Part, 0)))
        .unwrap_or((Column::Unknown, 0));
    (Heading { text: text.to_owned(), column, currency }, rank)
}

/// `None` unless enough of these cells are headings that we know.
pub(super) fn header(cells: &[String]) -> Option<Vec<Heading>> {
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    let is_a_value =
        |cell: &String| cell.starts_with(|c: char| c.is_ascii_digit()) && cell.contains([':', '/', '-', '.']);
    if filled < 2 || cells.iter().any(is_a_value) {
        return None;
    }
    let (mut headings, ranks): (Vec<Heading>, Vec<usize>) = cells.iter().map(|cell| read(cell)).unzip();
    // A second heading for one column may be something private, such as a traveller's name beside an activity.
    for index in 0..headings.len() {
        let column = headings[index].column;
        let is_outranked = (0..headings.len())
            .any(|other| headings[other].column == column && (ranks[other], other) < (ranks[index], index));
        if is_outranked
            && !matches!(column, Column::Note | Column::Part | Column::Private | Column::Visibility)
        {
            headings[index].column = Column::Unknown;
        }
    }
    let has = |column: Column| headings.iter().any(|heading| heading.column == column);
    let known = headings.iter().filter(|heading| heading.column != Column::Unknown).count();
    let says_when = has(Column::Date) || has(Column::Day) || has(Column::Start);
    let is_a_list = has(Column::Link)
        || has(Column::Lat)
        || has(Column::Address)
        || (has(Column::Note) && has(Column::What));
    let is_a_header = (says_when || is_a_list)
        && (known >= 3 || (known == 2 && filled <= 5) || (has(Column::Date) && filled <= 3));
    is_a_header.then_some(headings)
}
