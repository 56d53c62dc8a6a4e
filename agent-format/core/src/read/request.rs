//! A request in a file of its own, and the values of a request or a rate that cannot be meant.

use std::collections::HashMap;

use super::Reader;
use crate::diagnostic::format_rules::{DUPLICATE_FIELD, INVALID_VALUE, MISSING_FIELD, UNKNOWN_FIELD};
use crate::diagnostic::{Diagnostic, Error};
use crate::model::record::Record;
use crate::model::{Itinerary, Key, Rate, TripRequest};
use crate::syntax::{self, Dialect};

/// `request { … }`, or `{"request": {…}}`. `None` if the text is something else.
pub fn read_request(text: &str) -> Option<Result<TripRequest, Error>> {
    let tree = syntax::parse(text, None);
    let nodes = match tree.dialect {
        Dialect::Kdl => &tree.nodes,
        Dialect::Json => &tree.nodes.first().filter(|root| root.children.len() == 1)?.children,
    };
    let (node, others) = nodes.split_first().filter(|(node, _)| node.name == Key::Request.name())?;
    let mut reader = Reader::new(text, tree.dialect, false);
    let mut request = TripRequest::default();
    match tree.dialect {
        Dialect::Kdl => reader.kdl_record(&mut request, node, None),
        Dialect::Json => reader.json_record(&mut request, node, &[]),
    }
    for other in others {
        reader.report(Diagnostic::new(&UNKNOWN_FIELD, other.head, "this stands outside the request"));
    }
    reader.check_limits(&request);
    reader.check_rates(request.rates.iter());
    let findings = tree.findings.diagnostics().chain(reader.findings.diagnostics());
    let errors: Vec<Diagnostic> = findings.filter(Diagnostic::blocks_reading).collect();
    Some(if errors.is_empty() { Ok(request) } else { Err(Error::new(errors)) })
}

fn is_read(rate: &&Rate) -> bool {
    !rate.is_unknown(Key::Cur) && !rate.is_unknown(Key::Value)
}

impl Reader<'_> {
    pub(super) fn check_request(&mut self, trip: &Itinerary) {
        trip.request.iter().for_each(|request| self.check_limits(request));
        self.check_rates(trip.all_rates());
        for rate in trip.all_rates().filter(is_read) {
            if trip.cur == Some(rate.cur) {
                let message = format!("{} is the trip's own currency, and needs no rate", rate.cur);
                self.report(
                    Diagnostic::new(&INVALID_VALUE, rate.locate(Key::Cur), message).help("remove it"),
                );
            } else if trip.cur.is_none() && !trip.is_unknown(Key::Cur) {
                let message =
                    format!("the rate for {} is in the trip's currency, and the trip has no `cur`", rate.cur);
                return self.report(
                    Diagnostic::new(&MISSING_FIELD, rate.span(), message)
                        .help("give the itinerary its `cur`"),
                );
            }
        }
    }

    fn check_rates<'r>(&mut self, rates: impl Iterator<Item = &'r Rate>) {
        let mut seen = HashMap::new();
        for rate in rates.filter(is_read) {
            if rate.value.value().is_zero() {
                let finding = Diagnostic::new(
                    &INVALID_VALUE,
                    rate.locate(Key::Value),
                    format!("the rate for {} is zero", rate.cur),
                );
                self.report(
                    finding.help(format!("write what one {} is worth in the trip's currency", rate.cur)),
                );
            }
            if let Some(other) = seen.insert(rate.cur, rate.span()) {
                let finding =
                    Diagnostic::new(&DUPLICATE_FIELD, rate.span(), format!("{} has two rates", rate.cur));
                self.report(finding.related(other, "the other").help("keep one"));
            }
        }
    }

    fn check_limits(&mut self, request: &TripRequest) {
        for (key, count) in [(Key::Days, request.days), (Key::Travellers, request.travellers)] {
            if count == Some(0) {
                let finding =
                    Diagnostic::new(&INVALID_VALUE, request.locate(key), format!("`{key}` cannot be 0"));
                self.report(finding.help("write 1 or more, or leave it out"));
            }
        }
        if request.start.zip(request.end).is_some_and(|(start, end)| end < start) {
            self.report(Diagnostic::new(
                &INVALID_VALUE,
                request.locate(Key::End),
                "the request ends before it starts",
            ));
        }
    }
}
