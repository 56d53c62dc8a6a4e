//! What a sheet's cells know, what its columns and its sums settle, and where each cell goes.
#![cfg(feature = "sheets")]

use oitin_engine::model::Itinerary;
use oitin_engine::timeline::Timeline;
use oitin_engine::{Audience, ConvertOptions, ReadOptions, Target};
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Note, Url, Workbook, Worksheet};

use crate::sheets::{outline, parsed, sheet};
use crate::{in_lisbon, trip};

fn notices(text: &str) -> String {
    parsed(text, None).unwrap().notices.words(Default::default()).join("\n")
}

fn totals(text: &str) -> String {
    let trip = trip(text);
    Timeline::new(&trip).costs.totals.iter().map(ToString::to_string).collect::<Vec<_>>().join(" + ")
}

fn json(trip: &Itinerary, audience: Audience) -> String {
    oitin_engine::convert(trip, Target::Json, &ConvertOptions { audience, ..Default::default() })
        .unwrap()
        .text
}

#[test]
fn a_date_is_read_as_its_writer_meant() {
    for (cell, day) in [
        ("mar. 07/09/2027", "09-07"),
        ("mardi 7 septembre 2027", "09-07"),
        ("Mar 7 2027", "03-07"),
        ("7-Sep-27", "09-07"),
        ("７\u{a0}Sep\u{a0}2027", "09-07"),
        ("7-9 Sep 2027", "09-07"),
        ("\"Mar 7-9, 2027\"", "03-07"),
        ("30 Aug - 2 Sep 2027", "08-30"),
    ] {
        let trip = trip(&format!("Season 2025\nDate,Activity\n{cell},Mill"));
        assert_eq!((outline(&trip), trip.days[0].date.year()), (format!("{day} Mill"), 2027), "{cell}");
    }
    assert_eq!(
        sheet("Date,Activity,Hotel\n7-9 Sep 2027,Mill,Inn"),
        "09-07 Mill, Inn [Inn] | 09-08 Inn [Inn]"
    );
    assert_eq!(sheet("Date,Activity\n2027-09-07,Mill\n\"Perhaps again, on 9 October\","), "09-07 Mill");
    assert_eq!(sheet("First day: 7 Sep 2027\nTime,Activity\n10:00,Mill"), "09-07 10:00 Mill");
}

#[test]
fn the_order_of_the_rows_says_which_times_are_after_noon() {
    let day = |times: &[&str]| {
        times.iter().fold("Date,Time,Activity".to_owned(), |all, it| format!("{all}\n2027-09-07,{it},A"))
    };
    assert_eq!(
        sheet(&day(&["10:00", "11:30-1:00", "3:15", "8:00"])),
        "09-07 10:00 A, 11:30-13:00 A, 15:15 A, 20:00 A"
    );
    assert!(notices(&day(&["11:00", "3:15"])).contains("read 3:15 as 15:15"));
    // A clash is no afternoon, and a sheet that writes 14:00 would have written 15:15.
    assert_eq!(sheet(&day(&["10:00", "9:00"])), "09-07 10:00 A, 09:00 A");
    assert_eq!(sheet(&day(&["14:00", "3:15"])), "09-07 14:00 A, 03:15 on 8 Sep A");
}

#[test]
fn a_column_is_what_its_values_are() {
    for (text, expected) in [
        ("Date,Stop,Arrival,Departure\n2027-09-07,Quay,07:30,16:00", "09-07 07:30-16:00 Quay"),
        ("Start,End,What\n2027-09-07 07:30,2027-09-07 16:00,Quay", "09-07 07:30-16:00 Quay"),
        ("Dag,Tijd,Tot,Wat\n7.9.2027,07:30,16:00,Quay", "09-07 07:30-16:00 Quay"),
        (
            "2027-09-07,07:30,16:00,Quay\n2027-09-08,09:00,10:00,Mill",
            "09-07 07:30-16:00 Quay | 09-08 09:00-10:00 Mill",
        ),
        ("Date,From (time),To (time),ActivityName\n2027-09-07,07:30,16:00,Quay", "09-07 07:30-16:00 Quay"),
        ("\"Date,Time,Activity\"\n\"2027-09-07,07:30,Quay\"", "09-07 07:30 Quay"),
        ("Check-in,Check-out,Hotel\n2027-09-07,2027-09-09,Inn", "09-07 Inn [Inn] | 09-08 Inn [Inn]"),
        ("Date,Activity,Flight time\n2027-09-07,Quay,2:30", "09-07 Quay"),
        ("Arrival,Departure,City\n7 Sep 2027,9 Sep 2027,Ghent", "09-07 Ghent"),
        ("Date,Start,End date,End,Item\n2027-09-07,07:30,2027-09-10,16:00,Car hire", "09-07 07:30 Car hire"),
        ("Date,Time,Item\n2027-09-07,6:10 PM PDT,Quay\n,Overnight,Inn", "09-07 18:10 Quay, Inn [Inn]"),
        (
            "Date,Item,Hotel\n2027-09-07,A,Inn\n2027-09-08,B,ditto\n2027-09-09,C,n/a",
            "09-07 A, Inn [Inn] | 09-08 B, Inn [Inn] | 09-09 C",
        ),
        (
            "Date,Item,Transport\n2027-09-07,Stairway to the Stars,Bus\n,Walk down to Quay,",
            "09-07 Stairway to the Stars, Walk down to Quay",
        ),
        ("Date,Type,Item\n2027-09-07,Transit,OSL -> BGO", "09-07 fly OSL>BGO"),
    ] {
        assert_eq!(sheet(text), expected, "{text}");
    }
    let minutes = trip("Date,Item,Duration in minutes\n2027-09-07,Quay,45");
    assert_eq!(minutes.stops[0].dur.as_ref().unwrap().min.unwrap().to_string(), "0.75");
}

#[test]
fn its_owner_says_what_the_columns_are() {
    let text = "Nap,Mit,Szállás\n2027.09.07,Vár,Fogadó\n2027.09.08,Piac,";
    let refusal = parsed(text, None).unwrap_err();
    assert!(
        ["this is a sheet", "\"Mit\" and \"Szállás\"", "--column"].iter().all(|it| refusal.contains(it)),
        "{refusal}"
    );
    let with = |text: &str, columns: &[(&str, &str)]| {
        let columns =
            columns.iter().map(|(heading, field)| (heading.to_string(), field.to_string())).collect();
        let read = oitin_engine::parse(text, &ReadOptions { columns, ..Default::default() });
        read.map_or_else(|error| error.to_string(), |it| outline(&it.itinerary))
    };
    assert_eq!(with(text, &[("mit", "activity"), ("C", "hotel")]), "09-07 Vár, Fogadó [Fogadó] | 09-08 Piac");
    assert_eq!(with("Date,Activity,Notes\n2027-09-07,A,B", &[("Notes", "activity")]), "09-07 B");
    assert_eq!(with("Nap,Mit,Hol,Mikor\n2027.09.07,Vár,Eger,10:00", &[("B", "activity")]), "09-07 10:00 Vár");
    assert!(with(text, &[("Ár", "cost")]).contains("no column \"Ár\""));
    assert!(with(text, &[("B", "fun")]).contains("\"fun\" is no field"));
}

#[test]
fn a_price_has_one_reading_or_is_named() {
    let priced = |heading: &str, cells: &[&str]| {
        cells.iter().fold(format!("Date;Activity;{heading}"), |all, it| format!("{all}\n2027-09-07;A;{it}"))
    };
    for (heading, cells, expected) in [
        ("Cost", &["8,500 JPY"][..], "¥8,500"),
        ("Cost (eur)", &["1.200", "12,50"], "€1,212.50"),
        ("Cost", &["3.250 BHD"], "BHD 3.250"),
        ("Cost", &["3,000", "800"], "3,800"),
        ("Cost (JPY)", &["500", "$4.5"], "¥500 + 4.50"),
        ("Cost (all)", &["7"], "7"),
    ] {
        assert_eq!(totals(&priced(heading, cells)), expected, "{cells:?}");
    }
    for cells in [&["1,200"][..], &["€1.125", "€12.50"], &["3,250 BHD"]] {
        assert!(notices(&priced("Cost", cells)).contains("two readings"), "{cells:?}");
    }
    assert!(notices("Date,Item,Cost\n,Visa,€80\n2027-09-07,A,€5").contains("on no day: \"Visa\" (€80)"));
}

#[test]
fn a_row_that_adds_up_is_a_total_in_any_language() {
    let rows = "Date,Activity,Cost\n2027-09-07,A,€15\n,B,€20\n,Yhteensä,€35\n2027-09-08,C,€6\n";
    assert_eq!(totals(&format!("{rows},Kaikki,€41")), "€41.00");
    assert_eq!(sheet(&format!("{rows},Kaikki,€41")), "09-07 A, B | 09-08 C");
    assert_eq!(totals(&format!("{rows},D,€1\n,Yhteensä,€7\n,Kaikki,€42")), "€42.00");
    // With no sum at its end, a sheet has none in its middle.
    assert_eq!(totals(&rows.replace("Yhteensä", "Boat")), "€76.00");
    assert!(notices(&format!("{rows},Total,€45")).contains("add up to 41"));
    assert_eq!(totals("Date,Time,Activity,Cost\n2027-09-07,,A,€15\n,,B,€20\n,19:00,Dinner,€35"), "€70.00");
}

#[test]
fn the_tables_of_a_reply_are_a_sheet_and_its_prose_is_private() {
    let reply = "Sure, Wanda!\n\n# Coast\n\n## Day 1: 7 September 2027\n\n| Time | Activity |\n|--|--|\n| 10:00 | *[Mill](https://mill.example)* |\n\n\
        ## Day 2\n\n| Time | Activity |\n|--|--|\n| 11:00 | Quay |\n\n## Budget\n\n| Item | Cost |\n|--|--|\n| Food | €90 |\n";
    let trip = trip(reply);
    assert_eq!(
        (trip.name.as_str(), outline(&trip).as_str()),
        ("Coast", "09-07 10:00 Mill | 09-08 11:00 Quay")
    );
    assert_eq!(trip.stops[0].url.as_ref().unwrap().to_string(), "https://mill.example");
    assert!(["Wanda", "Food €90"].iter().all(|it| trip.private_note.as_ref().unwrap().contains(it)));
}

#[test]
fn what_cannot_be_read_is_told_what_it_was_taken_for() {
    for (text, told) in [
        ("Date,Activity,Notes\n2027-09-07,A,\"early\n2027-09-08,B,late", "quote"),
        ("Date,Activity,Notes\n2027-09-07,A,\"early\n2027-09-08,B,\"late\"\n2027-09-09,C,", "quote"),
        ("Hello Jo, thanks\nSee you soon, Ann\n", "prose"),
        ("title: Coast\ndays:\n  - place: Mill\n", "YAML"),
        ("trip: Coast\nplan: []\n", "taken for the format trip-file"),
        ("{\"title\": \"Coast\"}", "taken for Open Itinerary"),
        (
            "<kml><NetworkLink><Link><href>https://maps.example/a</href></Link></NetworkLink></kml>",
            "only a link",
        ),
    ] {
        let refusal = parsed(text, None).unwrap_err();
        assert!(refusal.contains(told), "{refusal}");
    }
}

fn workbook(fill: impl FnOnce(&mut Worksheet, &Format)) -> String {
    let mut book = Workbook::new();
    let (sheet, day) = (book.add_worksheet(), Format::new().set_num_format("d mmm"));
    sheet.write_row(0, 0, ["Date", "Time", "Activity", "Cost", "Reference"]).unwrap();
    sheet.write_with_format(1, 0, ExcelDateTime::from_ymd(2027, 9, 7).unwrap(), &day).unwrap();
    fill(sheet, &day);
    oitin_engine::decode(book.save_to_buffer().unwrap()).unwrap().text().to_owned()
}

#[test]
fn a_cell_keeps_what_it_knows() {
    let shown = |format: &str| Format::new().set_num_format(format);
    let text = workbook(|sheet, _| {
        sheet.write_column(1, 1, ["09:00", "10:00", "11:00", "12:00", "13:00"]).unwrap();
        sheet.merge_range(1, 2, 2, 2, "Class", &Format::new()).unwrap();
        sheet.write_with_format(1, 3, 9000, &shown("[$¥-411]#,##0")).unwrap();
        sheet.write_with_format(1, 4, 7312, &shown("000000")).unwrap();
        sheet.write(3, 2, Url::new("https://mill.example/in").set_text("Mill")).unwrap();
        sheet.write_with_format(3, 3, 1.125, &shown("0.00\\ \"€\"")).unwrap();
        sheet.insert_note(3, 2, &Note::new("Side door & bell")).unwrap();
        sheet.write_column(4, 2, ["Quay", "Pier"]).unwrap().write(4, 3, Formula::new("D4*2")).unwrap();
        sheet.write_with_format(5, 3, Formula::new("D4*4").set_result("4.5"), &shown("[$EUR] 0.00")).unwrap();
        sheet.write(6, 2, "Summa").unwrap().write(6, 3, Formula::new("SUM(D2:D6)")).unwrap();
    });
    let read = trip(&text);
    assert_eq!(outline(&read), "09-07 09:00 Class, 11:00 Mill, 12:00 Quay, 13:00 Pier");
    assert_eq!(totals(&text), "¥9,000 + €5.625");
    assert_eq!(read.stops[0].booking.as_ref().unwrap().reference.as_deref(), Some("007312"));
    assert_eq!(read.stops[1].url.as_ref().unwrap().to_string(), "https://mill.example/in");
    assert!(read.stops[1].private_note.as_ref().unwrap().contains("Side door & bell"));
    assert!(notices(&text).contains("formulas with no result under \"Cost\" (1)"));

    let undated = workbook(|sheet, day| {
        sheet
            .write_column(1, 2, ["Mill", "Quay"])
            .unwrap()
            .write_with_format(2, 0, Formula::new("A2+1"), day)
            .unwrap();
    });
    assert!(parsed(&undated, None).unwrap_err().contains("\"=A2+1\" is a formula with no result"));
}

#[test]
fn a_map_keeps_its_own_words() {
    let kml = "<?xml version='1.0' encoding='windows-1252'?><kml><Document><description>Pass first</description><Placemark>\
        <name>Caf\u{e9}</name><description>Shut <i>on</i> <a href='https://cafe.example/'>Mondays</a></description></Placemark></Document></kml>";
    let read = trip(oitin_engine::decode(kml.chars().map(|it| it as u8).collect()).unwrap().text());
    let stop = &read.stops[0];
    assert_eq!((stop.name.as_str(), stop.note.as_deref()), ("Café", Some("Shut on Mondays")));
    assert_eq!(
        (stop.url.as_ref().unwrap().to_string().as_str(), read.private_note.as_deref()),
        ("https://cafe.example/", Some("Pass first"))
    );
    let gpx = "<gpx><wpt lat='1' lon='2'><name>Hut</name><desc>Ask &lt;here&gt;</desc></wpt></gpx>";
    assert_eq!(trip(gpx).stops[0].note.as_deref(), Some("Ask <here>"));
    for properties in [
        r#""by": {"name": "Jo"}, "title": "Old Mill""#,
        r#""url": "https://maps.google.com/?q=Old+Mill&z=1""#,
    ] {
        assert_eq!(
            trip(&format!(r#"{{"type": "Feature", "properties": {{{properties}}}}}"#)).stops[0].name,
            "Old Mill"
        );
    }
}

#[test]
fn a_long_trip_fits_ten_layers_and_reads_back_with_its_days() {
    let day = |day: u8| {
        format!("stop s{day} S{day} Go lat=38.7 lng=-9.{day}; day \"2027-09-{day}\" {{ stop s{day}; }}\n")
    };
    let original = trip(&in_lisbon(&(10..=30).map(day).collect::<String>()));
    let kml = oitin_engine::convert(&original, Target::Kml, &ConvertOptions::default()).unwrap().text;
    assert_eq!((kml.matches("<Folder>").count(), outline(&trip(&kml))), (10, outline(&original)));
}

#[test]
fn a_position_far_from_its_neighbours_may_be_a_namesake() {
    let day =
        |lng: f32| format!("Date,Activity,Lat,Lng\n2027-09-07,A,41.14,-8.61\n,B,41.15,{lng}\n,C,41.16,-8.63");
    assert_eq!((crate::rules(&day(-6.9)), crate::rules(&day(-8.6)).len()), (vec!["misplaced-stop"], 0));
}

/// Each heading, and cells of its kind. `#` stands for a word that no other cell has.
const COLUMNS: [(&str, &[&str]); 19] = [
    ("Activity", &["#", "#", "#\n#", "# → #", "Train # to #", "Check in at #", "# check-out"]),
    ("Time", &["#", "Overnight"]),
    ("End", &["#"]),
    ("Type", &["#", "Hotel", "Note", "Train", "Train #"]),
    ("Place", &["#", "# → #"]),
    ("Address", &["#"]),
    ("From", &["#"]),
    ("To", &["#"]),
    ("Mode", &["Bus", "#", "Bus #"]),
    ("Hotel", &["#", "Inn"]),
    ("Hotel cost", &["#"]),
    ("Cost", &["#"]),
    ("Currency", &["#"]),
    ("Link", &["#", "https://example.org/#"]),
    ("Confirmation", &["#"]),
    ("Opening hours", &["#"]),
    ("Evening", &["#"]),
    ("Notes", &["#"]),
    ("Surprise", &["secret#"]),
];

#[test]
fn every_cell_goes_somewhere_and_no_guess_raises_a_finding() {
    let mut read = 0;
    for seed in 0..300 {
        let (mut dice, mut words) = (fastrand::Rng::with_seed(seed), Vec::new());
        let mut columns: Vec<_> =
            COLUMNS.iter().filter(|it| it.0 == "Activity" || dice.u8(0..3) == 0).collect();
        dice.shuffle(&mut columns);
        let mut text = columns.iter().fold("Date".to_owned(), |all, it| format!("{all},{}", it.0));
        for row in 0..dice.u8(1..8) {
            text += &format!(
                "\n{}",
                if row == 0 || dice.bool() { format!("2027-09-1{row}") } else { String::new() }
            );
            for (_, cells) in &columns {
                let mut cell = dice
                    .choice(cells.iter())
                    .filter(|_| dice.u8(0..4) > 0)
                    .map_or(String::new(), |it| it.to_string());
                while cell.contains('#') {
                    words.push(format!(
                        "Q{}z",
                        words.len().to_string().bytes().map(|it| char::from(it + 49)).collect::<String>()
                    ));
                    cell = cell.replacen('#', &words[words.len() - 1], 1);
                }
                text += &format!(",\"{cell}\"");
            }
        }
        let Ok(import) = parsed(&text, None) else { continue };
        read += 1;
        let whole = json(&import.itinerary, Audience::Internal);
        assert_eq!(words.iter().find(|word| !whole.contains(*word)), None, "{text}\n{whole}");
        assert!(!json(&import.itinerary, Audience::Team).contains("secret"), "{text}");
        assert!(!crate::rules(&text).contains(&"route-disconnected"), "{text}");
    }
    assert!(read > 250, "{read}");
}
