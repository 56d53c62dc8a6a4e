//! What there is to know about a stop or a route. It is given where the trip first lists it.

use jiff::civil::Date;

use super::words::{plain_if_any, prose};
use oitin_core::model::{Alt, Booking, StatedTime};
use oitin_core::timeline::Subject;
use oitin_core::timeline::deadlines::dated;
use oitin_core::timeline::durations::spoken_range;
use oitin_core::words::{plain, spoken_time};

#[derive(Default, PartialEq)]
pub(crate) struct About {
    pub(crate) goal: Option<String>,
    pub(crate) addr: Option<String>,
    pub(crate) note: Option<String>,
    /// The bookings extension's fields, each with its label.
    pub(crate) details: Vec<String>,
    /// An address that is safe to link to.
    pub(crate) link: Option<String>,
    pub(crate) alts: Vec<Alternative>,
}

#[derive(PartialEq)]
pub(crate) struct Alternative {
    pub(crate) name: String,
    pub(crate) rest: String,
    /// A link to it on a map.
    pub(crate) map: Option<String>,
}

impl About {
    /// `date` is that of its day, for a deadline that has only a clock time.
    pub(crate) fn of(subject: Subject<'_>, date: Option<Date>) -> Self {
        let stop = subject.stop();
        let deadline = |time: &StatedTime| spoken_time(&dated(time, date));
        let people = |label: &str, names: Option<&[String]>| {
            names.filter(|names| !names.is_empty()).map(|names| format!("{label}: {}", names.join("; ")))
        };
        let mut details = Vec::new();
        details.extend(stop.and_then(|stop| stop.hours.as_ref()).map(|hours| format!("Open: {hours}")));
        details.extend(stop.and_then(|stop| stop.due.as_ref()).map(|due| format!("Due: {}", deadline(due))));
        // A route's title has its number.
        let in_title = subject.leg().and_then(|_| subject.bookings().find_map(|it| it.number.as_ref()));
        for it in subject.bookings() {
            details.extend(booking(it, in_title, &deadline));
            details.extend(it.note.as_deref().map(|note| format!("Booking note: {}", prose(note))));
        }
        details.extend(people("Offers", stop.map(|stop| &stop.offers[..])));
        details.extend(people("Lacks", stop.map(|stop| &stop.lacks[..])));
        details.extend(people("Who", subject.who()));
        details.extend(people("With", subject.with()));
        details.extend(subject.private_note().map(|note| format!("Private: {}", prose(note))));
        Self {
            goal: plain_if_any(stop.filter(|stop| !stop.has_filler_goal()).map(|stop| stop.goal.as_str())),
            addr: plain_if_any(stop.and_then(|stop| stop.whereabouts()).as_deref()),
            note: subject.note().map(prose).filter(|note| !note.is_empty()),
            details: details.iter().map(|detail| plain(detail)).collect(),
            link: subject.url().and_then(|url| url.link()),
            alts: stop.iter().flat_map(|stop| &stop.alts).map(alternative).collect(),
        }
    }
}

fn booking(
    booking: &Booking,
    in_title: Option<&String>,
    deadline: &dyn Fn(&StatedTime) -> String,
) -> Option<String> {
    let parts = [
        booking.reference.clone(),
        booking.provider.clone(),
        booking.number.clone().filter(|number| Some(number) != in_title),
        booking.seat.as_ref().map(|seat| format!("seat {seat}")),
        booking.who.as_ref().map(|who| format!("for {who}")),
        booking
            .refundable
            .map(|refundable| if refundable { "refundable" } else { "not refundable" }.to_owned()),
        booking.cancel_by.as_ref().map(|time| format!("cancel by {}", deadline(time))),
        booking.held_until.as_ref().map(|time| format!("held until {}", deadline(time))),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| format!("Booking: {}", parts.join(", ")))
}

fn alternative(alt: &Alt) -> Alternative {
    let parts =
        [Some(alt.goal.clone()), alt.note.clone(), alt.addr.clone(), alt.dur.as_ref().and_then(spoken_range)];
    let sentence = |part: String| if part.ends_with(['.', '!', '?', '。']) { part } else { part + "." };
    let rest = parts.iter().flatten().map(|part| sentence(plain(part))).collect::<Vec<_>>().join(" ");
    Alternative { name: plain(&alt.name), rest, map: None }
}
