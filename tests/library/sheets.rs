//! Spreadsheets and lists of places, in and out.
#![cfg(feature = "sheets")]

use std::io::{Cursor, Write};

use oitin_engine::model::{Item, Itinerary, Visibility};
use oitin_engine::timeline::Timeline;
use oitin_engine::{Audience, ConvertOptions, ReadOptions, Target};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::{in_lisbon, read, trip};

pub fn parsed(text: &str, start: Option<&str>) -> Result<oitin_engine::Parsed, String> {
    let options = ReadOptions { start: start.map(|it| it.parse().unwrap()), ..Default::default() };
    oitin_engine::parse(text, &options)
        .map_err(|error| format!("{error} ({:?})", error.diagnostics()[0].help))
}

/// Each day as `06-14 09:30-11:00 Market, Inn (night)`.
pub fn outline(trip: &Itinerary) -> String {
    let timeline = Timeline::new(trip);
    let days = timeline.days.iter().map(|day| {
        let items = day.entries.iter().map(|entry| {
            let times = [&entry.start, &entry.end].into_iter().flatten().filter(|it| it.is_stated());
            let times: Vec<String> = times.map(|it| it.clock_on(day.day.date)).collect();
            let name = match (entry.item, entry.subject.leg()) {
                (Item::Note(note), _) => format!("({})", note.txt),
                (_, Some(leg)) => format!("{} {}", leg.route.mode, leg.end_names().join(">")),
                _ => entry.subject.stop().map_or("flex".to_owned(), |stop| stop.name.clone()),
            };
            format!("{} {name}", times.join("-")).trim().to_owned()
        });
        let night = day.night.stop().map(|bed| format!(" [{}]", bed.name)).unwrap_or_default();
        format!("{} {}{night}", day.day.date.strftime("%m-%d"), items.collect::<Vec<_>>().join(", "))
    });
    days.collect::<Vec<_>>().join(" | ")
}

pub fn sheet(text: &str) -> String {
    outline(&parsed(text, None).unwrap_or_else(|error| panic!("{error}\n{text}")).itinerary)
}

const TWO_DAYS: &str = "06-14 09:30 Market, 18:00-19:30 Boat | 06-15 10:00 Tower";

#[test]
fn every_layout_gives_the_same_trip() {
    for text in [
        "Date,Time,Activity\n2027-06-14,9:30,Market\n2027-06-14,18:00-19:30,Boat\n2027-06-15,10:00,Tower",
        "Summer 2027\r\n\r\n DATE ;start_time;ACTIVITIES\r\n14.06.2027;9:30 AM;Market\r\n;6 - 7:30 PM;Boat\r\n;;\r\n15.6.;10am;Tower\r\n",
        "Day\tDate\tTime\tTitle\r1\t6/14/27\t09:30\tMarket\r\t\t18:00 → 19:30\tBoat\r2\t\t10:00\tTower\r",
        "Date,Time,Item\n14 June 2027,,\nMonday,09:30,Market\n,18:00~19:30,Boat\n\"Tue, Jun 15\",,\n,10:00,Tower\nTotal,,12",
        "Coast\nDay 1 - 2027-06-14\nTime,Activity\n9:30,Market\n18:00-19:30,Boat\n\nDay 2: inland\nTime,Activity\n10:00,Tower",
        "2027 旅行\n日期,時間,行程\n6/14(一),09:30,Market\n,下午6:00-下午7:30,Boat\n6/15(二),10:00,Tower",
        "sep=;\nDate;Activty;From;To\n2027-06-14 09:30;Market\n2027-06-14;Boat;18:00;19:30\n2027-06-15T10:00;Tower",
        "\u{feff}Fecha,Hora,Actividad\n14 de junio de 2027,9.30,Market\n,18:00–19:30,Boat\n15/06/2027,10:00,Tower",
    ] {
        assert_eq!(sheet(text), TWO_DAYS, "{text}");
    }
}

#[test]
fn beds_and_journeys_are_found_in_rows_and_in_columns() {
    let by_day = "Day,Date,From,To,Morning,Dinner,Accomodation,Hotel cost (EUR)\n0,2027-06-13,Lisbon,Faro,,Tasca,Inn,80\n1,,,,\"Market\nBeach\",,Inn,90\n2,,,,Tower,,,";
    assert_eq!(
        sheet(by_day),
        "06-13 other Lisbon>Faro, Faro, Tasca, Inn [Inn] | 06-14 Market, Beach, Inn [Inn] | 06-15 Tower"
    );
    assert_eq!(Timeline::new(&trip(by_day)).total().unwrap().to_string(), "€170.00");
    let in_the_first_row =
        "Date,Time,Activity,Hotel\n2027-06-14,9:30,Market,Inn\n,13:00,Boat,Inn\n,18:00,Tower,";
    assert_eq!(sheet(in_the_first_row), "06-14 09:30 Market, 13:00 Boat, 18:00 Tower, Inn [Inn]");
    let by_item = "Date,Time,Type,Activity\n2027-06-14,20:55 - 5:35(+1),Flight,JFK → LIS\n2027-06-15,15:00,Hotel,Check in at Inn\n,20:00,Food,Tasca\n2027-06-16,10:00,Hotel,Check-out: Inn\n,,,Train Lisbon to Porto\n,,,Walk to the tower";
    assert_eq!(
        sheet(by_item),
        "06-14 20:55-05:35 on 15 Jun fly JFK>LIS | 06-15 15:00 Inn, 20:00 Tasca, Inn [Inn] | 06-16 10:00 Inn, Lisbon, train Lisbon>Porto, Porto, Walk to the tower"
    );
}

#[test]
fn a_date_is_settled_or_refused_by_name() {
    let dates = |rows: &str, start| {
        parsed(&format!("Date,Day,Activity\n{rows}"), start).map(|it| outline(&it.itinerary))
    };
    assert_eq!(dates("03/04/2027,Thu,A", None).unwrap(), "03-04 A");
    assert_eq!(dates("03/04/2027,,A\n13/04/2027,,B", None).unwrap(), "04-03 A | 04-13 B");
    assert_eq!(dates("03/04/2027,,A\n03/05/2027,,B", None).unwrap(), "03-04 A | 03-05 B");
    assert_eq!(dates("03/04/2027,,A", Some("2027-04-03")).unwrap(), "04-03 A");
    assert_eq!(dates(",day0,A\n,Day 2,B", Some("2027-06-14")).unwrap(), "06-13 A | 06-15 B");
    assert_eq!(dates("Dec 31,,A\nJan 1,Sat,B", Some("2027-12-31")).unwrap(), "12-31 A | 01-01 B");
    assert!(
        dates("03/04/2027,,A", None)
            .unwrap_err()
            .contains("\"03/04/2027\" is ambiguous: it could be 3 April or 4 March")
    );
    assert!(
        dates("13/04/2027,,A\n04/14/2027,,B", None).unwrap_err().contains("is not a day of the calendar")
    );
    assert!(dates(",Day 1,A", None).unwrap_err().contains("--start"));
    assert!(dates("14 June,,A", None).unwrap_err().contains("has no year"));
}

#[test]
fn no_cell_is_lost_and_none_that_is_unknown_is_shared() {
    let text = "Date,Time,Activity,Name,Price,Booked,Confirmation,Notes\n2027-06-14,After dinner,Boat,Wanda,$$,maybe,QW7RTZ,cold, so bring a coat\n\
        Week two\n,,,Olga,,,,\nTBD,,Spa,,45–90,yes,,";
    let parsed = parsed(text, None).unwrap();
    let copy = |audience| {
        let options = ConvertOptions { audience, ..Default::default() };
        oitin_engine::convert(&parsed.itinerary, Target::Json, &options).unwrap().text
    };
    for private in ["Wanda", "$$", "maybe", "QW7RTZ", "Week two", "Olga", "45–90"] {
        assert!(
            copy(Audience::Internal).contains(private) && !copy(Audience::Team).contains(private),
            "{private}"
        );
    }
    assert!(
        ["After dinner", "cold, so bring a coat", "Spa"].iter().all(|it| copy(Audience::Team).contains(it))
    );
    assert_eq!(outline(&parsed.itinerary), "06-14 Boat");
    let notices = parsed.notices.words(Default::default()).join("\n");
    assert!(
        notices.contains("\"Price\" as `cost`") && notices.contains("\"Name\" went to the private note"),
        "{notices}"
    );
    assert!(notices.contains("\"TBD\" is no date"), "{notices}");
}

fn zipped(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default().compression_level(Some(1)))
            .unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_reads_as_its_cells_show() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Packing").unwrap().write(0, 0, "Socks").unwrap();
    let plan = workbook.add_worksheet();
    let (day, clock) = (Format::new().set_num_format("d/m/yy"), Format::new().set_num_format("h:mm"));
    plan.write_row(2, 1, ["Date", "Time", "Activity", "Cost", "Hotel"]).unwrap();
    plan.write_with_format(3, 1, ExcelDateTime::from_ymd(2027, 3, 4).unwrap(), &day).unwrap();
    plan.write_with_format(3, 2, ExcelDateTime::from_hms(9, 20, 0).unwrap(), &clock).unwrap();
    plan.write(3, 3, "Market")
        .unwrap()
        .write(3, 4, 0.1 + 0.2)
        .unwrap()
        .write_row(4, 1, ["2027-03-05", "", "Tower"])
        .unwrap();
    plan.merge_range(3, 5, 4, 5, "Inn", &Format::new()).unwrap().write_blank(900_000, 16_000, &day).unwrap();
    let decoded = oitin_engine::decode(workbook.save_to_buffer().unwrap()).unwrap();
    let parsed = parsed(decoded.text(), None).unwrap();
    assert_eq!(outline(&parsed.itinerary), "03-04 09:20 Market, Inn [Inn] | 03-05 Tower, Inn [Inn]");
    assert_eq!(parsed.itinerary.stops[0].cost.as_ref().unwrap().amt.to_string(), "0.3");
    assert!(parsed.notices[0].contains("left out \"Packing\""));
}

#[test]
fn what_is_not_read_is_named_with_the_way_on() {
    let refusal = |bytes: Vec<u8>| {
        let error = oitin_engine::decode(bytes)
            .and_then(|it| oitin_engine::parse(it.text(), &Default::default()))
            .unwrap_err();
        format!("{error} {:?}", error.diagnostics()[0].help)
    };
    for (bytes, kind) in [
        (b"%PDF-1.7\n".to_vec(), "a PDF"),
        (zipped(&[("pass.json", b"{}")]), "a Wallet pass"),
        (zipped(&[("word/document.xml", b"<a/>")]), "a Word file"),
        (b"# Lisbon\n\n- Tram, then lunch\n".to_vec(), "Markdown"),
        (b"Dear guest,\n\nwe expect you on 14 June, at noon.\n".to_vec(), "prose"),
    ] {
        let refusal = refusal(bytes);
        assert!(refusal.contains(kind) && refusal.contains("oitin prompt --transcribe"), "{refusal}");
    }
    let blanks = vec![b' '; oitin_engine::MAX_INPUT_BYTES + 1];
    assert!(
        ["doc.kml", "xl/workbook.xml"]
            .iter()
            .all(|name| refusal(zipped(&[(name, &blanks)])).contains("limit of 16 MiB"))
    );
    assert!(refusal(zipped(&[("doc.kml", b"<kml><Document>")])).contains("cut short"));
}

#[test]
fn merge_takes_what_the_guide_for_transcribing_shows() {
    let guide = oitin_engine::prompt_to_transcribe();
    let example = &guide[guide.find("// oitin").unwrap()..guide.find("\nFields").unwrap()];
    let into = trip(&in_lisbon("stop a A Go; day \"2027-04-16\" { stop a; }"));
    let merged = oitin_engine::change::merge(Some(&into), example, &ReadOptions::default()).unwrap();
    assert_eq!((merged.reports.len(), merged.notices.len()), (2, 0), "{merged:?}");
}

const MAP: &str = r#"<?xml version="1.0"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>Coast</name>
    <Folder><name>DAY 2 (6/5): west</name><Placemark><name>Salt &amp; Sardine</name>
    <description><![CDATA[<b>Terrace</b><br>Cash only]]></description><Point><coordinates> -9.4,38.7,0 </coordinates></Point></Placemark>
    <Placemark><name>Line</name><LineString><coordinates>-9,38 -9.1,38</coordinates></LineString></Placemark></Folder></Document></kml>"#;

#[test]
fn a_list_gives_stops_on_no_day_unless_its_days_can_be_dated() {
    let gpx = r#"<gpx><wpt lat="38.7" lon="-9.4"><name>Salt &amp; Sardine</name><desc>Terrace
Cash only</desc></wpt><trk><trkseg><trkpt lat="1" lon="2"/></trkseg></trk></gpx>"#;
    let saved = r#"{"type": "FeatureCollection", "features": [{"geometry": {"type": "Point", "coordinates": [-9.4, 38.7]},
        "properties": {"Published": "2024-01-01", "Location": {"Business Name": "Salt & Sardine"}, "Comment": "Terrace\nCash only"}}]}"#;
    let takeout = "Titel,Notiz,URL,lat,lng\n,,,,\nSalt & Sardine,\"Terrace\nCash only\",https://example.org/a,38.7,-9.4";
    for text in [MAP, gpx, saved, takeout] {
        let list = trip(text);
        let [stop] = &list.stops[..] else { panic!("{list:?}") };
        assert_eq!(
            (stop.name.as_str(), stop.note.as_deref()),
            ("Salt & Sardine", Some("Terrace\nCash only"))
        );
        assert_eq!(
            (stop.coord.as_ref().unwrap().lng.to_string().as_str(), outline(&list).as_str()),
            ("-9.4", "01-01 ")
        );
    }
    assert_eq!(outline(&parsed(MAP, Some("2027-06-04")).unwrap().itinerary), "06-05 Salt & Sardine");
}

#[test]
fn merging_a_list_or_a_sheet_twice_adds_each_place_once() {
    let mut into = trip(&in_lisbon("stop a Boat Go; day \"2027-06-14\" { stop a arr=\"10:00\"; }"));
    let sheet = "Date,Time,Activity\n2027-06-14,10:00,Boat\n2027-06-14,15:00,Tower";
    for text in [MAP, sheet, MAP, sheet] {
        into = oitin_engine::change::merge(Some(&into), text, &ReadOptions::default()).unwrap().trip;
    }
    assert_eq!((into.stops.len(), outline(&into).as_str()), (3, "06-14 10:00 Boat, 15:00 Tower"));
}

#[test]
fn its_own_sheets_read_back_with_the_same_days_times_and_costs() {
    let summary = |trip: &Itinerary| {
        let timeline = Timeline::new(trip);
        let days = timeline.days.iter().map(|day| {
            let times =
                day.entries.iter().flat_map(|it| [&it.start, &it.end]).flatten().filter(|it| it.is_stated());
            (
                day.day.date,
                times.map(ToString::to_string).collect::<Vec<_>>(),
                day.night.stop().map(|it| it.name.clone()),
            )
        });
        let mut totals = timeline.costs.totals.clone();
        totals.sort_by_key(|it| it.currency.as_str());
        (days.collect::<Vec<_>>(), totals)
    };
    let examples = ["copenhagen-booked", "iceland-south-coast", "porto-weekend", "vancouver-tokyo"];
    for name in examples {
        let original = trip(&read(&format!("examples/{name}.oitinerary.kdl")));
        let csv = oitin_engine::convert(&original, Target::Csv, &ConvertOptions::default()).unwrap().text;
        let workbook =
            oitin_engine::decode(oitin_engine::to_xlsx(&original, &ConvertOptions::default()).unwrap().0)
                .unwrap();
        for text in [csv.as_str(), workbook.text()] {
            assert_eq!(summary(&trip(text)), summary(&original), "{name}\n{text}");
            assert_eq!(crate::rules(text), [""; 0], "{name}");
        }
    }
}

#[test]
fn text_stays_text_and_private_stays_private() {
    let original = trip(&in_lisbon(
        r#"stop a "=1+1, <b>Bar</b>" Go lat=38.7 lng=-9.1 note="<img src=x>" visibility=private; day "2027-06-14" { stop a; }"#,
    ));
    let [csv, kml] = [Target::Csv, Target::Kml]
        .map(|it| oitin_engine::convert(&original, it, &ConvertOptions::default()).unwrap().text);
    assert!(csv.contains("\"'=1+1, <b>Bar</b>\"") && csv.contains(",38.7,-9.1,"), "{csv}");
    let back = &trip(&csv).stops[0];
    assert_eq!((&back.name, back.visibility), (&original.stops[0].name, Some(Visibility::Private)));
    assert!(kml.contains("&#38;#60;img") && !kml.contains("<b>"), "{kml}");
    assert_eq!(outline(&trip(&kml)), "06-14 =1+1, <b>Bar</b>");
}

#[test]
fn a_map_reads_the_same_with_other_line_ends_or_quoted_numbers() {
    let gpx = "<gpx version=\"1.1\"><wpt lat=\"41.1\" lon=\"-8.6\"><name>Pier</name><desc>One\r\nTwo</desc></wpt></gpx>";
    assert_eq!(parsed(gpx, None).unwrap().itinerary.stops[0].note.as_deref(), Some("One\nTwo"));
    let point = r#"{"type": "Feature", "geometry": {"type": "Point", "coordinates": ["-8.6", "41.1"]}}"#;
    let trip = parsed(point, None).unwrap().itinerary;
    assert_eq!(trip.stops[0].coord.as_ref().unwrap().lat.value().to_string(), "41.1");
}

#[test]
fn a_sheet_or_a_map_in_a_reply_reads_as_it_does_alone() {
    for (language, text) in [
        ("csv", "Date,Time,Activity\n2027-06-14,9:30,Market"),
        ("", "Date\tTime\tActivity\n2027-06-14\t9:30\tMarket"),
        ("xml", "<?xml version=\"1.0\"?>\n<kml><Placemark><name>Pier</name></Placemark></kml>"),
        ("json", r#"{"type": "Feature", "geometry": null, "properties": {"name": "Pier"}}"#),
    ] {
        for (above, below) in [("", ""), ("Voilà, your plan:\n\n", "\nEnjoy it, and ask for more.\n")] {
            let reply = parsed(&format!("{above}```{language}\n{text}\n```\n{below}"), None).unwrap();
            assert_eq!(reply.itinerary, trip(text), "{above}{text}");
            assert!(reply.notices[0].contains("left out the text around it"));
        }
    }
}

#[test]
fn a_fence_hides_neither_the_sheet_around_it_nor_a_trip_below_it() {
    let text = "Date,Activity,Notes\n2027-06-14,Market,\"Bring:\n```\na bag\n```\n\"\n2027-06-15,Tower,";
    assert_eq!(sheet(text), "06-14 Market | 06-15 Tower");
    let plan = in_lisbon("stop pier Pier Go\nday \"2027-06-14\" { stop pier; }");
    let reply = format!("```csv\nDate,Time,Activity\n2027-06-14,9:30,Market\n```\n```kdl\n{plan}\n```\n");
    assert_eq!(
        oitin_engine::Document::read(&reply, &ReadOptions::default()).format(),
        oitin_engine::Format::Kdl
    );
}

#[test]
fn an_unread_cell_of_a_row_that_names_nothing_is_kept_once() {
    for date in ["2027-06-14", "TBD"] {
        let plan = trip(&format!("Date,Time,Activity\n2027-06-14,9:30,Market\n{date},Late,"));
        let text = oitin_engine::convert(&plan, Target::Json, &ConvertOptions::default()).unwrap().text;
        assert_eq!(text.matches("Time: Late").count(), 1, "{text}");
    }
}
