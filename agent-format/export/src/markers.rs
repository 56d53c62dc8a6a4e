//! A trip with a marker in every field, made from the declarations, so that no new field escapes these tests.

use std::collections::BTreeSet;

use rust_decimal::Decimal;

use crate::audience::Access;
use crate::{Audience, ConvertOptions, Target, convert, show, show_json};
use oitin_core::model::record::{Literal, Record};
use oitin_core::model::shape::{Field, Kind, Seen};
use oitin_core::model::{Item, ItemKind, Itinerary, Key, Visibility};

struct Marker {
    /// Any of these in a copy shows that the value is there.
    forms: Vec<String>,
    /// The fields on the way to it, its own last.
    path: Vec<&'static Field>,
}

#[derive(Default)]
struct Filler {
    markers: Vec<Marker>,
    path: Vec<&'static Field>,
}

impl Filler {
    fn fill(&mut self, record: &mut dyn Record) {
        for (index, field) in record.shape().fields.iter().enumerate() {
            self.path.push(field);
            let slot = record.slot_mut(index);
            match field.kind {
                // A copy keeps these, as the trip's own.
                Kind::Many(_) if self.path.iter().any(|outer| outer.key == Key::Request) => {}
                Kind::One(_) | Kind::Many(_) => self.fill(slot.add_record().unwrap()),
                Kind::Items => {
                    for kind in ItemKind::PLAIN {
                        let mut item = kind.blank();
                        self.fill(item.record_mut());
                        slot.add_item(item);
                    }
                }
                _ => assert!(slot.put(&self.value(field)), "{}", field.name),
            }
            self.path.pop();
        }
    }

    /// A value that is like no other, where the field's kind has room for one.
    fn value(&mut self, field: &Field) -> Literal<'static> {
        let number = 100 + self.markers.len();
        let letters: String =
            number.to_string().bytes().flat_map(|digit| ['o', char::from(digit - b'0' + b'a')]).collect();
        let word = format!("zq{letters}marker");
        let (value, forms) = match field.each.unwrap_or(field.kind) {
            Kind::Text | Kind::Texts => (Literal::text(word.clone()), vec![word]),
            Kind::Url => (Literal::text(format!("https://example.org/{word}")), vec![word]),
            Kind::PlaceId => (Literal::text(format!("osm:{word}")), vec![word]),
            Kind::OpeningHours => (Literal::text(format!("24/7 \"{word}\"")), vec![word]),
            Kind::Amount => (
                Literal::Number((number * 1000 + 777).into()),
                vec![format!("{number}777"), format!("{number},777")],
            ),
            Kind::Time if field.seen != Seen::ByAll => {
                (Literal::text(format!("2{number}-02-03T18:00")), vec![format!("2{number}")])
            }
            Kind::Currency if field.required => return Literal::text("GBP"),
            kind => return plain_value(kind),
        };
        self.markers.push(Marker { forms, path: self.path.clone() });
        value
    }
}

fn plain_value(kind: Kind) -> Literal<'static> {
    match kind {
        Kind::Id => Literal::text("it"),
        Kind::Date => Literal::text("2027-04-16"),
        Kind::Time => Literal::text("10:00"),
        Kind::Timestamp => Literal::text("2027-01-01T00:00:00Z"),
        Kind::Zone => Literal::text("Europe/Lisbon"),
        Kind::Currency => Literal::text("EUR"),
        Kind::Bool => Literal::Bool(true),
        // The last choice is the plainest, but for a status and a visibility, where the first is.
        Kind::Choice(choices) if choices.names().any(|name| name == "other") => Literal::text("other"),
        Kind::Choice(choices) => Literal::text(choices.names().next().unwrap()),
        _ => Literal::Number(Decimal::ONE),
    }
}

fn marked_trip() -> (Itinerary, Vec<Marker>) {
    let mut trip = Itinerary::default();
    let mut filler = Filler::default();
    filler.fill(&mut trip);
    trip.check().unwrap();
    (trip, filler.markers)
}

fn copies(trip: &Itinerary, audience: Audience) -> Vec<String> {
    let options = ConvertOptions { audience, ..ConvertOptions::default() };
    let converted = Target::ALL.iter().map(|target| convert(trip, *target, &options));
    let all = converted.chain([show(trip, &options), show_json(trip, &options)]).map(Result::unwrap);
    let texts =
        all.map(|copy| copy.text.replace("\r\n ", "") + &copy.notices.words(Default::default()).concat());
    #[cfg(feature = "sheets")]
    let texts = texts.chain(
        [crate::to_xlsx(trip, &options).unwrap()]
            .map(|(bytes, notices)| unzipped(bytes) + &notices.words(Default::default()).concat()),
    );
    texts.collect()
}

#[cfg(feature = "sheets")]
fn unzipped(bytes: Vec<u8>) -> String {
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
    (0..archive.len())
        .map(|index| std::io::read_to_string(archive.by_index(index).unwrap()).unwrap())
        .collect()
}

impl Marker {
    fn is_in(&self, text: &str) -> bool {
        self.forms.iter().any(|form| text.contains(form))
    }

    fn name(&self) -> String {
        self.path.iter().map(|field| field.name).collect::<Vec<_>>().join(".")
    }
}

#[test]
fn each_audience_sees_a_field_only_as_it_is_declared() {
    let (trip, markers) = marked_trip();
    for &audience in Audience::ALL {
        let copies = copies(&trip, audience);
        for marker in &markers {
            let may_see = marker.path.iter().all(|field| audience.access(field.seen) == Access::All);
            assert_eq!(
                copies.iter().any(|copy| marker.is_in(copy)),
                may_see,
                "{audience:?}: {}",
                marker.name()
            );
        }
    }
}

#[test]
fn nothing_of_a_private_stop_or_of_a_route_to_it_is_in_any_copy_or_comes_back_shared() {
    let (mut trip, markers) = marked_trip();
    trip.stops[0].visibility = Some(Visibility::Private);
    let back = |target| {
        oitin::parse(&convert(&trip, target, &ConvertOptions::default()).unwrap().text, &Default::default())
            .unwrap()
            .itinerary
    };
    for trip in [&trip, &back(Target::Ics), &back(Target::TripFile), &back(Target::Csv)] {
        for audience in [Audience::Team, Audience::Exec, Audience::Admin] {
            let copies = copies(trip, audience).concat();
            let of_items =
                markers.iter().filter(|marker| matches!(marker.path[0].key, Key::Stop | Key::Route));
            assert_eq!(
                of_items.filter(|marker| marker.is_in(&copies)).map(Marker::name).collect::<Vec<_>>(),
                [""; 0]
            );
        }
    }
}

#[test]
fn a_conversion_holds_each_field_or_names_it() {
    let (mut trip, markers) = marked_trip();
    for lists_the_stop in [true, false] {
        trip.days[0].items.retain(|item| lists_the_stop || !matches!(item, Item::Stop(_)));
        for &target in Target::ALL {
            let copy = convert(&trip, target, &ConvertOptions::default()).unwrap();
            let notices = copy.notices.words(Default::default()).join(" ");
            let named: BTreeSet<&str> = notices.split([' ', ',']).collect();
            let lost = markers.iter().filter(|marker| {
                !marker.is_in(&copy.text.replace("\r\n ", ""))
                    && !marker.path.iter().any(|field| named.contains(field.name))
            });
            assert_eq!(lost.map(Marker::name).collect::<Vec<_>>(), [""; 0], "{target:?}: {notices}");
        }
    }
}
