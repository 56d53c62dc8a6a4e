use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::record::Record;
use crate::model::{Category, Key, Stop};
use crate::rules::Context;
use crate::timeline::Entry;
use crate::world::holidays::{self, Certainty, Whereabouts};

rule! {
    /// A day that is a public holiday where it is spent.
    ///
    /// The country is that of the day's stops, by their positions. A trip with no positions goes by its zones. A
    /// holiday of only a few regions is not named, and a day with only beds and stations is skipped.
    ///
    /// Bad:
    /// ```kdl
    /// stop bolhao "Mercado do Bolhão" "Buy cheese" lat=41.149 lng=-8.607
    /// day "2027-06-10" { stop bolhao; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop bolhao "Mercado do Bolhão" "Buy cheese" lat=41.149 lng=-8.607
    /// day "2027-06-11" { stop bolhao; }
    /// ```
    RULE = "public-holiday", World, Advice
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let catalogue = &context.timeline.catalogue;
    let has_positions = catalogue.trip.stops.iter().any(|stop| stop.coord.is_some());
    for day in context.timeline.days.iter().filter(|day| !day.day.is_unknown(Key::Date)) {
        let date = day.day.date;
        let is_visited =
            |stop: &&Stop| !matches!(stop.cat, Some(Category::Accommodation | Category::Transport));
        let stops = day.happening().flat_map(Entry::with_options).filter_map(|entry| entry.subject.stop());
        let mut places = stops.filter(is_visited).filter_map(|stop| match catalogue.position(stop) {
            Some(position) => Some(Whereabouts::At(position)),
            None if has_positions => None,
            None => catalogue.zone(day.day, stop).map(Whereabouts::InZone),
        });
        // A day that crosses a border has the other country at its other end.
        let ends = [places.next(), places.next_back().filter(|last| matches!(last, Whereabouts::At(_)))];
        let found = ends.into_iter().flatten().find_map(|place| {
            let holiday =
                holidays::between(place, &(date..=date))?.into_iter().max_by_key(|it| it.certainty)?;
            (holiday.certainty >= Certainty::Likely).then_some((place, holiday))
        });
        let Some((place, holiday)) = found else { continue };
        let there = match place {
            Whereabouts::At(_) => "there".to_owned(),
            Whereabouts::InZone(zone) => format!("in {zone}"),
        };
        let likely = if holiday.certainty == Certainty::Likely { "probably " } else { "" };
        let message = format!("{date} is {likely}a public holiday {there}: {}", holiday.name);
        let finding = Diagnostic::new(&RULE, day.day.locate(Key::Date), message);
        findings.push(finding.help("check what is open, and the timetables"));
    }
}
