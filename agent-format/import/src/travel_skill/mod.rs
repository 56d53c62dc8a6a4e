//! The travel-itinerary skill's YAML: a business trip as days of nodes, with links between them.

mod fields;
mod nodes;

use std::collections::HashMap;

use jiff::civil::Date;

use super::builder::{Builder, Order, dates};
use super::parts::{self, note};
use super::source::At;
use nodes::{Built, Node};
use oitin_core::diagnostic::wording::{counted, quoted};
use oitin_core::model::{
    Booking, Category, Id, Item, Itinerary, Person, Route, StatedTime, Stop, Visibility,
};
use oitin_core::syntax::NodeKind;
use oitin_core::timeline::questions::DOUBTFUL_SCAN;

pub(super) fn import(root: At<'_>) -> Option<Itinerary> {
    let at = root.require("trip", "a travel-skill file");
    let source = root.source;
    let mut builder = Builder::default();
    builder.trip = header(at);
    let range = at.get("date_range");
    if let Some((start, end)) = range.get("start").value().zip(range.get("end").value()) {
        dates(start, end, range.span, source).into_iter().for_each(|date| _ = builder.day(date, range.span));
    }

    let days: Vec<(Date, At<'_>)> = at
        .get("days")
        .list()
        .filter_map(|day| Some((day.require("date", "this day").value()?, day)))
        .collect();
    let scans = doubtful_scans(at.get("source_items"));
    let nodes: Vec<Vec<Node>> =
        days.iter().map(|(date, day)| nodes::read_day(*day, *date, &scans, &mut builder)).collect();
    count_visibilities(nodes.iter().flatten(), at);
    let by_uid: HashMap<&str, &Node> =
        nodes.iter().flatten().filter_map(|node| Some((node.uid.as_deref()?, node))).collect();
    let predecessors = predecessors(&nodes);
    let mut links: HashMap<&str, Vec<Route>> = HashMap::new();
    for (from, to, route) in
        days.iter().flat_map(|(_, day)| day.get("links").list()).filter_map(|link| read_link(link, &by_uid))
    {
        let follows = predecessors.get(to).is_none_or(|previous| previous.span == from.span);
        if follows || matches!(from.built, Built::Stay(..)) {
            links.entry(to).or_default().push(route);
        } else {
            source.notice(format!("the link to {} skips a node, so its route is on no day", quoted(to)));
            builder.add_route(route);
        }
    }

    for ((date, day), nodes) in days.iter().zip(&nodes) {
        let plan = builder.day(*date, day.span);
        plan.tz = day.get("local_timezone").value().or(plan.tz.take());
        plan.note = note(plan.note.take().into_iter().chain(day.get("title").text()));
        day.get("day_notes")
            .texts()
            .into_iter()
            .for_each(|text| builder.list(*date, Order::First, Item::note(text), day.span));
        for node in nodes {
            let ways_there = node.uid.as_deref().and_then(|uid| links.remove(uid)).unwrap_or_default();
            ways_there.into_iter().for_each(|route| builder.travel(*date, node.start.clone().into(), route));
            list(node, *date, &mut builder, *day);
        }
    }
    let mut stays_by_name = HashMap::new();
    days.iter().for_each(|(date, day)| {
        overnight_stay(day.get("overnight_stay"), *date, &by_uid, &mut stays_by_name, &mut builder)
    });
    builder.finish(at.span, source)
}

/// For each source that could not be read well, a line that says what is in doubt.
fn doubtful_scans(sources: At<'_>) -> HashMap<String, String> {
    let doubt = |source: At<'_>| {
        let fields = source.get("ocr_uncertain_fields");
        let fields: Vec<String> = if fields.is(NodeKind::Array) { fields.texts() } else { Vec::new() };
        let is_poor = source.get("ocr_quality").peek().as_deref() == Some("low");
        let what = if fields.is_empty() {
            is_poor.then_some("all of it".to_owned())?
        } else {
            fields.join(", ").replace('_', " ")
        };
        Some((source.get("source_id").peek()?, format!("{DOUBTFUL_SCAN}{what}")))
    };
    if sources.is(NodeKind::Array) {
        sources.list().filter(|it| it.is(NodeKind::Object)).filter_map(doubt).collect()
    } else {
        HashMap::new()
    }
}

fn header(at: At<'_>) -> Itinerary {
    let destination = at.get("destination");
    let tags = match destination.is(NodeKind::Object) {
        true => ["cities", "country", "rough"].iter().flat_map(|key| destination.get(key).texts()).collect(),
        false => destination.texts(),
    };
    let mut tags: Vec<String> = tags
        .iter()
        .flat_map(|text| text.split(','))
        .map(|tag| tag.trim().to_owned())
        .filter(|tag| !tag.is_empty())
        .collect();
    let mut seen = std::collections::HashSet::new();
    tags.retain(|tag| seen.insert(tag.clone()));
    let person = |at: At<'_>| match at.is(NodeKind::Object) {
        true => {
            let [role, email, phone] = ["role", "email", "phone"].map(|key| at.get(key).text());
            Some(Person {
                name: at.require("name", "this traveller").text()?,
                role,
                email,
                phone,
                note: note(at.get("notes").prose().into_iter().chain(at.leftovers())),
                spans: at.spans(),
            })
        }
        false => Some(Person { name: at.text()?, ..Person::default() }),
    };
    Itinerary {
        name: at
            .any(&["title", "id"])
            .text()
            .or(tags.first().cloned())
            .or_else(|| at.require("title", "the trip").text())
            .unwrap_or_default(),
        summary: at.get("purpose").text(),
        tz: at.get("timezone_default").value(),
        people: at.get("travel_party").list().filter_map(person).collect(),
        tags,
        ..Itinerary::default()
    }
}

fn count_visibilities<'n>(nodes: impl Iterator<Item = &'n Node> + Clone, at: At<'_>) {
    let count = |visibility| nodes.clone().filter(|node| node.visibility == visibility).count();
    at.source.notice(format!(
        "{} shared, {} admin and {} private (`internal`, `private` or no visibility)",
        counted(count(Visibility::Shared), "node"),
        count(Visibility::Admin),
        count(Visibility::Private),
    ));
}

/// For each node's id, the node that comes just before it in its day. A stay is listed at the day's end.
fn predecessors(days: &[Vec<Node>]) -> HashMap<&str, &Node> {
    let mut found = HashMap::new();
    for nodes in days {
        let mut latest = None;
        let mut listed = Vec::new();
        for node in
            nodes.iter().filter(|node| !node.is_called_off() && !matches!(node.built, Built::Stay(..)))
        {
            latest = node.start.as_ref().map(StatedTime::time).or(latest);
            listed.push((latest, node));
        }
        listed.sort_by_key(|(time, _)| *time);
        found.extend(listed.windows(2).filter_map(|pair| Some((pair[1].1.uid.as_deref()?, pair[0].1))));
    }
    found
}

/// The node that a link leaves, the id of the one that it leads to, and its route. A link with no route stays unread.
fn read_link<'n>(at: At<'_>, nodes: &HashMap<&'n str, &'n Node>) -> Option<(&'n Node, &'n str, Route)> {
    let node = |key: &str| nodes.get_key_value(at.get(key).peek()?.as_str());
    if !at.get("route").exists() {
        return None;
    }
    let (_, from) = node("from_node_id")?;
    let (uid, to) = node("to_node_id")?;
    ["from_node_id", "to_node_id"].iter().for_each(|key| at.get(key).skip());
    let mut route = Route {
        from: from.ends()[1].clone(),
        to: to.ends()[0].clone(),
        spans: at.spans(),
        ..Route::default()
    };
    let remarks = fields::way(at.get("route"), None, &mut route);
    let relationship =
        at.get("relationship").text().filter(|kind| !matches!(kind.as_str(), "sequence" | "transfer"));
    route.note = note(remarks.into_iter().chain(relationship.map(|kind| format!("Relationship: {kind}"))));
    route.visibility =
        Some(from.visibility.max(to.visibility)).filter(|visibility| *visibility != Visibility::Shared);
    route.status = [from.status, to.status].into_iter().flatten().find(|status| status.is_called_off());
    Some((from, uid, route))
}

fn list(node: &Node, date: Date, builder: &mut Builder, day: At<'_>) {
    let order = node.start.clone().into();
    match &node.built {
        Built::Route(route) => builder.travel(date, order, (**route).clone()),
        Built::Stay(id, nights) if !node.is_called_off() => {
            builder.lodge(id, nights.0, nights.1, node.span, day.source)
        }
        Built::Stop(id) | Built::Stay(id, _) => builder.list(date, order, Item::stop(id.clone()), node.span),
    }
}

/// A night points at its stay's node. Without one, the night is all that is known of the stay.
fn overnight_stay(
    at: At<'_>,
    date: Date,
    nodes: &HashMap<&str, &Node>,
    by_name: &mut HashMap<String, Id>,
    builder: &mut Builder,
) {
    let name = at.get("hotel_name").text();
    let id = match at.get("node_id").peek().and_then(|uid| nodes.get(uid.as_str())).map(|node| &node.built) {
        Some(Built::Stay(id, _)) => {
            ["node_id", "shareable"].iter().for_each(|key| at.get(key).skip());
            id.clone()
        }
        _ => {
            let Some(name) = name else { return };
            let known =
                builder.shared(&name).filter(|stop| stop.is_accommodation()).map(|stop| stop.id.clone());
            let visibility = (at.get("shareable").value() != Some(true)).then_some(Visibility::Private);
            let stop =
                Stop { visibility, ..parts::stop(&name, "Stay", Some(Category::Accommodation), at.span) };
            known.unwrap_or_else(|| by_name.entry(name).or_insert_with(|| builder.add_stop(stop)).clone())
        }
    };
    builder.list(date, Order::Last, Item::stop(id.clone()), at.span);
    let Some(stop) = builder.stop_mut(&id) else { return };
    // A detail that contradicts the node stays unread, and so is named.
    let fill = |known: &mut Option<String>, at: At<'_>| {
        if known.is_none() || *known == at.peek() {
            *known = at.text();
        }
    };
    fill(&mut stop.addr, at.get("address"));
    let mut booking = stop.booking.take().unwrap_or(Booking { spans: at.spans(), ..Booking::default() });
    fill(&mut booking.reference, at.get("confirmation_ref"));
    stop.booking = parts::booking(booking);
    for (known, key) in [(&mut stop.arr, "check_in"), (&mut stop.dep, "check_out")] {
        let time: Option<StatedTime> = at.get(key).value();
        *known = known.take().or(time);
    }
}
